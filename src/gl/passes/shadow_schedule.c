#include "gl/passes/shadow_schedule.h"

#include "base/maths.h"

#define SNAP 0.125      /* the spacing of the lattice of centres, as a share of a map's radius */
#define RECENTRE 0.6    /* the urgency at which a map follows the eye */
#define HURRY 0.85      /* the urgency at which a frame draws twice as much */
#define LONGEST_LAG 0.1 /* radians that a far map's light may lag while it waits for its turn */
#define NOTICEABLE_LAG 0.005

enum {
    FRAME_TRIANGLES = 600000, /* of far maps, in one frame */
    /* A map that is only stale rests for this many frames, and for twenty times its own. */
    LEAST_REST = 3,
    REST_PER_FRAME = 20,
    /* Frames. Two cameras can pull one map to and fro for ever, and leave no turn to the others. */
    LONGEST_WAIT = 240
};

static double snap(double coordinate, double radius)
{
    const double cell = SNAP * radius;
    return fwi_clamp(round(coordinate / cell) * cell, -FW_MAX_COORDINATE, FW_MAX_COORDINATE);
}

/* 1 where the eye leaves what the map covers. */
static double drift_of(const fwi_gl_map_state *map, fw_vec3 eye)
{
    return fwi_distance(eye, map->centre) / ((1 - FWI_GL_USABLE_RADIUS) * map->radius);
}

bool fwi_gl_map_serves(const fwi_gl_map_state *map, fw_vec3 eye)
{
    return map->is_drawn && drift_of(map, eye) <= 1;
}

static bool has_rested(const fwi_gl_map_state *map)
{
    uint64_t triangles = 0;
    for (int strip = 0; strip < FWI_GL_STRIPS; strip++)
        triangles += map->triangles[strip];
    return map->age >= LEAST_REST + REST_PER_FRAME * triangles / FRAME_TRIANGLES;
}

fwi_gl_map_wish fwi_gl_map_wish_of(const fwi_gl_map_state *map, uint32_t index, fw_vec3 eye,
                                   fw_vec3 rays, bool still)
{
    const fw_vec3 centre = {snap(eye.x, map->radius), snap(eye.y, map->radius),
                            snap(eye.z, map->radius)};
    const double drift = drift_of(map, eye), lag = fwi_distance(map->rays, rays);
    const bool moves =
        !map->is_drawn || drift > RECENTRE || (still && fwi_distance(centre, map->centre) > 0);
    fwi_gl_map_wish wish = {FWI_GL_MAP_KEEP, moves ? centre : map->centre, rays,
                            fwi_max(drift, lag / LONGEST_LAG)};
    const bool is_stale = map->is_stale || lag > 1e-9;
    const bool cannot_wait = !map->is_drawn || wish.urgency > 1 || still ||
                             fwi_gl_map_is_near(index) || map->waited >= LONGEST_WAIT;
    if (moves || lag > NOTICEABLE_LAG || (is_stale && (index == 0 || still || has_rested(map))))
        wish.need = cannot_wait ? FWI_GL_MAP_NOW : FWI_GL_MAP_LATER;
    /* Maps that need not move take turns. */
    if (!moves)
        wish.urgency = lag / LONGEST_LAG + fwi_min(map->age, 1000) * 1e-4;
    return wish;
}

uint32_t fwi_gl_map_strips_end(const fwi_gl_map_state *map, uint32_t first, double urgency)
{
    const uint64_t most = urgency > HURRY ? 2 * FRAME_TRIANGLES : FRAME_TRIANGLES;
    uint32_t end = first + 1;
    for (uint64_t sum = map->triangles[first]; end < FWI_GL_STRIPS; end++)
        if ((sum += map->triangles[end]) > most)
            break;
    return end;
}

void fwi_gl_map_note_triangles(fwi_gl_map_state *map, uint32_t first, uint32_t end,
                               uint64_t triangles)
{
    /* Detail is finest around the eye, so the middle of a whole map has more than its share. */
    const bool is_whole = end - first == FWI_GL_STRIPS;
    for (uint32_t strip = first; strip < end; strip++) {
        const double middle = 1 - fabs(2 * (strip + 0.5) / FWI_GL_STRIPS - 1);
        const double share = (is_whole ? 0.25 + 1.5 * middle : 1) / (end - first);
        map->triangles[strip] = (uint32_t)fwi_min((double)triangles * share, UINT32_MAX);
    }
}
