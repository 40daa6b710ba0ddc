#include "world/spawn/scenes.h"

#include "world/blocks/blocks.h"
#include "world/flora/trees.h"
#include "world/spawn/landmarks.h"
#include "world/spawn/vista.h"

enum { SCENE_HEADINGS = 12, STANCE_POINTS = 5 };

#define STANCE_REACH 5.0     /* metres around a spawn that must be dry and fairly level */
#define STEEPEST_STANCE 0.5f /* rise over run */

/* How a kind of landmark is best seen. */
typedef struct scene {
    double distance, hover; /* metres */
    fwi_vista wants;        /* the worth of each part of the view */
} scene;

static const scene scenes[FWI_LANDMARK_KINDS] = {
    [FWI_LANDMARK_CANYON] = {800, 70, {.depth = 3, .cliffs = 3, .river = 3, .skyline = 1}},
    [FWI_LANDMARK_LAKE] = {1000, 110, {.depth = 2, .lake = 3, .peaks = 6, .skyline = 3}},
    [FWI_LANDMARK_COAST] = {1900,
                            130,
                            {.depth = 2, .sea = 2, .cliffs = 2, .peaks = 6, .skyline = 6}},
    [FWI_LANDMARK_PLAIN] = {500,
                            55,
                            {.depth = 2, .level = 1, .river = 1, .peaks = 8, .skyline = 8}},
    [FWI_LANDMARK_SUMMIT] = {5500, 160, {.depth = 3, .lake = 2, .peaks = 14, .skyline = 2}},
    [FWI_LANDMARK_RIVER] = {280, 90, {.depth = 3, .river = 3, .skyline = 4}},
    [FWI_LANDMARK_FALL] = {190, 45, {.depth = 2, .river = 2, .cliffs = 1, .skyline = 1}},
    [FWI_LANDMARK_ANY_LAND] = {0, 80, {.depth = 3, .lake = 2, .river = 2, .skyline = 3}}};

typedef struct scene_search {
    const fw_world *world;
    fwi_landmark_kind kind;
    double distance, hover;
    double east[SCENE_HEADINGS], south[SCENE_HEADINGS];
    double best;
    fw_spawn *spawn;
} scene_search;

/* Where to stand for each heading: a place, and four around it. */
typedef struct stances {
    fwi_points points;
    float heights[FWI_MOST_POINTS], water[FWI_MOST_POINTS];
} stances;

static bool sample_stances(const scene_search *s, const fwi_landmark *landmark, stances *out)
{
    static const double around[STANCE_POINTS][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (uint32_t heading = 0, n = 0; heading < SCENE_HEADINGS; heading++) {
        const double x = trunc(landmark->at.x - s->east[heading] * s->distance);
        const double z = trunc(landmark->at.z - s->south[heading] * s->distance);
        for (uint32_t k = 0; k < STANCE_POINTS; k++, n++) {
            out->points.x.at[n] = x + STANCE_REACH * around[k][0];
            out->points.z.at[n] = z + STANCE_REACH * around[k][1];
        }
    }
    fwi_points_finish(&out->points, SCENE_HEADINGS * STANCE_POINTS);
    const fwi_generator *generator = s->world->generator;
    return generator->ops->land_at(generator, &out->points,
                                   &(fwi_land){.heights = out->heights, .water = out->water});
}

static bool can_stand_at(const fw_world *world, const stances *s, uint32_t first)
{
    for (uint32_t n = first; n < first + STANCE_POINTS; n++)
        if (s->heights[n] < fwi_maxf(s->water[n], 0) + 1 ||
            fabsf(s->heights[n] - s->heights[first]) > STEEPEST_STANCE * STANCE_REACH ||
            !fwi_region_has(world->bounds, s->points.x.at[n], s->points.z.at[n]))
            return false;
    return true;
}

/* Each part counts only up to a share of the picture, so that a shore beats the open sea. */
static double worth_of_vista(const fwi_vista *wants, const fwi_vista *v)
{
    return wants->depth * v->depth + wants->lake * fwi_minf(v->lake, 0.25f) +
           wants->river * fwi_minf(v->river, 0.2f) + wants->sea * fwi_minf(v->sea, 0.25f) +
           wants->cliffs * fwi_minf(v->cliffs, 0.2f) + wants->level * fwi_minf(v->level, 0.4f) +
           wants->peaks * fwi_minf(v->peaks, 0.08f) + wants->skyline * fwi_minf(v->skyline, 0.2f) -
           2.5 * v->wall - 2 * fwi_maxf(v->sea + v->lake - 0.4f, 0);
}

static bool try_landmark(scene_search *s, const fwi_landmark *landmark)
{
    stances at;
    if (!sample_stances(s, landmark, &at))
        return false;
    for (uint32_t heading = 0; heading < SCENE_HEADINGS; heading++) {
        const uint32_t n = heading * STANCE_POINTS;
        const double east = s->east[heading], south = s->south[heading];
        const double downstream = east * landmark->downstream[0] + south * landmark->downstream[1];
        if (!can_stand_at(s->world, &at, n) || (s->kind == FWI_LANDMARK_FALL && downstream > -0.6))
            continue;
        const fw_vec3 eye = {at.points.x.at[n], at.heights[n] + s->hover, at.points.z.at[n]};
        fwi_vista vista;
        if (!fwi_vista_measure(s->world, eye, east, south, &vista))
            return false;

        /* The default sun is in the south-west, and land looks best lit from the side. */
        const double glare = fabs((south - east) * 0.707 + 0.25);
        const double dip = s->distance > 0 ? (eye.y - landmark->at.y) / s->distance : 0.3;
        const double score = worth_of_vista(&scenes[s->kind].wants, &vista) +
                             1.5 * landmark->merit - 0.4 * glare - 3 * fwi_max(dip - 0.55, 0);
        if (score <= s->best)
            continue;
        s->best = score;
        *s->spawn = (fw_spawn){{eye.x, s->hover, eye.z},
                               heading * 360.0 / SCENE_HEADINGS,
                               trunc(fwi_clamp(35 * vista.skyline - 22 * dip - 6, -16, -3))};
    }
    return true;
}

bool fwi_scene_spawn(const fw_world *world, double clearance, fw_spawn *out)
{
    scene_search s = {.world = world, .best = -INFINITY, .spawn = out};
    for (uint32_t heading = 0; heading < SCENE_HEADINGS; heading++) {
        s.east[heading] = fwi_sin(heading * 360.0 / SCENE_HEADINGS);
        s.south[heading] = -fwi_cos(heading * 360.0 / SCENE_HEADINGS);
    }
    /* Seeds in a row get different kinds. A continent that lacks one falls back on the next. */
    const uint32_t first = (uint32_t)(world->desc->seed % FWI_LANDMARK_ANY_LAND);
    for (uint32_t n = 0; n < FWI_LANDMARK_KINDS && isinf(s.best); n++) {
        s.kind =
            n < FWI_LANDMARK_ANY_LAND ? (first + n) % FWI_LANDMARK_ANY_LAND : FWI_LANDMARK_ANY_LAND;
        s.distance = fwi_min(scenes[s.kind].distance, world->bounds.x1 / 2);
        /* Blocks are to be seen from close by. */
        s.hover = fwi_max(clearance, fwi_is_blocks(world) ? 0 : scenes[s.kind].hover);
        fwi_landmarks landmarks;
        if (!fwi_landmarks_find(world, s.kind, &landmarks))
            return false;
        for (uint32_t i = 0; i < landmarks.count; i++)
            if (!try_landmark(&s, &landmarks.best[i]))
                return false;
    }
    return true;
}
