#include "gl/figures/light_cache.h"

#include <farwood/geography.h>

#include "base/light_levels.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/regions.h"
#include "gl/shaders/block_light.h"

#include <farwood/edit.h>

enum { SHIFT = 3, SIDE = 1 << SHIFT, CELLS = SIDE * SIDE * SIDE };

/* A brick lies in one of the PROBES slots from where its hash points. */
enum { SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS, PROBES = 8 };

/* Of bricks, in one frame. */
enum { FIRST_READS = 8, REREADS = 2 };

/* Metres from the camera. */
#define URGENT_DISTANCE 24.0f   /* a first read never waits */
#define GRADIENT_DISTANCE 40.0f /* light has a direction */
#define FARTHEST 256.0f         /* it is read at all */

typedef enum sea_state { SEA_UNKNOWN, IN_SEA, OUT_OF_SEA } sea_state;

/* Cells are in the layout of fw_volume. */
typedef struct brick {
    uint16_t lights[CELLS];
    uint8_t sea[CELLS];    /* a sea_state */
    uint8_t inland[CELLS]; /* 1 more than fwi_gl_dimness_inland(), or 0 until it is known */
} brick;

typedef struct slot {
    brick *brick; /* NULL until the slot is first used */
    int32_t at[3];
    uint32_t used, read; /* the numbers of frames */
    float distance;      /* of its nearest sample in that frame */
} slot;

struct fwi_gl_light_cache {
    const fw_allocator *allocator;
    slot *slots;           /* NULL until the first sample among blocks */
    const fw_frame *frame; /* NULL unless it shows blocks */
    double seconds;        /* of that frame */
    uint64_t revision;     /* of its world */
    uint32_t now;          /* the frame's number */
    uint32_t changed;      /* a brick that was read before this frame is stale */
    uint32_t first_reads;  /* that this frame has left */
    bool still, uses_stale;
};

fwi_gl_light_cache *fwi_gl_light_cache_create(const fw_allocator *allocator)
{
    fwi_gl_light_cache *cache = fwi_alloc(allocator, sizeof *cache);
    if (cache)
        *cache = (fwi_gl_light_cache){.allocator = allocator};
    return cache;
}

void fwi_gl_light_cache_drop(fwi_gl_light_cache *cache)
{
    for (size_t i = 0; cache->slots && i < SLOTS; i++)
        fwi_free(*cache->allocator, cache->slots[i].brick);
    fwi_free(*cache->allocator, cache->slots);
    *cache = (fwi_gl_light_cache){.allocator = cache->allocator};
}

void fwi_gl_light_cache_destroy(fwi_gl_light_cache *cache)
{
    if (!cache)
        return;
    fwi_gl_light_cache_drop(cache);
    fwi_free(*cache->allocator, cache);
}

/* If the world cannot tell its light, the brick has that of the open air until the next edit. */
static void read_brick(const fwi_gl_light_cache *cache, slot *s)
{
    const fw_block_place low = {s->at[0] * SIDE, s->at[1] * SIDE, s->at[2] * SIDE};
    const fw_block_box box = {low, {low.x + SIDE - 1, low.y + SIDE - 1, low.z + SIDE - 1}};
    fw_light lights[CELLS];
    const bool is_read = fw_world_lights(cache->frame->world, box, lights, NULL) == FW_OK;
    for (size_t i = 0; i < CELLS; i++)
        s->brick->lights[i] = is_read ? fwi_light_pack(lights[i]) : FWI_DAYLIGHT;
    memset(s->brick->sea, SEA_UNKNOWN, sizeof s->brick->sea);
    memset(s->brick->inland, 0, sizeof s->brick->inland);
    s->read = cache->now;
}

/* Of the stale bricks that the last frame used, reads the one that is oldest for its distance. */
static void reread_most_urgent(const fwi_gl_light_cache *cache)
{
    slot *chosen = NULL;
    float most = 0;
    for (slot *s = cache->slots; s < cache->slots + SLOTS; s++) {
        if (s->used + 1 != cache->now || s->read >= cache->changed || !s->brick)
            continue;
        const float nearness = 1 / (s->distance + SIDE);
        const float urgency = (float)fwi_minu(cache->now - s->read, 600) * nearness * nearness;
        chosen = urgency > most ? s : chosen;
        most = fwi_maxf(most, urgency);
    }
    if (chosen)
        read_brick(cache, chosen);
}

void fwi_gl_light_cache_begin(fwi_gl_light_cache *cache, const fw_frame *frame, bool still)
{
    const bool has_blocks =
        frame->world && fw_world_description(frame->world)->ground == FW_GROUND_BLOCKS;
    cache->frame = has_blocks ? frame : NULL;
    cache->still = still;
    if (!has_blocks)
        return;
    const uint64_t revision = fw_world_edit_statistics(frame->world).revision;
    const bool has_changed = revision != cache->revision;
    if (cache->now > 0 && frame->seconds == cache->seconds && !has_changed)
        return; /* another pass or model of the same frame shares its reads */
    cache->now++;
    cache->seconds = frame->seconds;
    cache->revision = revision;
    cache->changed = has_changed ? cache->now : cache->changed;
    cache->first_reads = FIRST_READS;
    for (int n = 0; n < REREADS && cache->slots && (has_changed || cache->uses_stale); n++)
        reread_most_urgent(cache);
    cache->uses_stale = false;
}

bool fwi_gl_light_cache_has_blocks(const fwi_gl_light_cache *cache)
{
    return cache->frame != NULL;
}

static slot *replace(fwi_gl_light_cache *cache, slot *s, const int32_t at[3], float distance)
{
    if (!cache->still && distance > URGENT_DISTANCE) {
        if (cache->first_reads == 0 || s->used == cache->now)
            return NULL;
        cache->first_reads--;
    }
    const fw_vec3 corner = {at[0] * SIDE, 0, at[2] * SIDE};
    if (!fw_world_is_ready(cache->frame->world, fwi_square_around(corner, FWI_QUERY_REACH)))
        return NULL;
    s->brick = s->brick ? s->brick : fwi_alloc(cache->allocator, sizeof *s->brick);
    if (!s->brick)
        return NULL;
    memcpy(s->at, at, sizeof s->at);
    read_brick(cache, s);
    return s;
}

static slot *find_slot(fwi_gl_light_cache *cache, const int32_t at[3], float distance)
{
    const uint32_t hash = (uint32_t)at[0] * 0x9e3779b1u + (uint32_t)at[1] * 0x7feb352du +
                          (uint32_t)at[2] * 0x6c8e9cf5u;
    slot *oldest = NULL;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        slot *s = &cache->slots[((hash >> (32 - SLOT_BITS)) + probe) % SLOTS];
        if (s->at[0] == at[0] && s->at[1] == at[1] && s->at[2] == at[2] && s->brick)
            return s;
        oldest = !oldest || s->used < oldest->used ? s : oldest;
    }
    return replace(cache, oldest, at, distance);
}

/* The brick that holds a cell, or NULL if it is not read yet. */
static brick *find_brick(fwi_gl_light_cache *cache, const int32_t cell[3], float distance)
{
    const int32_t at[3] = {cell[0] >> SHIFT, cell[1] >> SHIFT, cell[2] >> SHIFT};
    slot *s = find_slot(cache, at, distance);
    if (!s)
        return NULL;
    if (s->read < cache->changed) {
        /* A brick that was out of use has had no turn, and may be very old. */
        const bool is_back = s->used + 1 < cache->now && distance <= URGENT_DISTANCE;
        if (cache->still || is_back)
            read_brick(cache, s);
        else
            cache->uses_stale = true;
    }
    s->distance = s->used == cache->now ? fwi_minf(s->distance, distance) : distance;
    s->used = cache->now;
    return s->brick;
}

static size_t index_in_brick(const int32_t cell[3])
{
    return ((size_t)cell[2] % SIDE * SIDE + (size_t)cell[1] % SIDE) * SIDE + (size_t)cell[0] % SIDE;
}

/* Returns false if one of the eight cells from `low` is not read yet. */
static bool read_corners(fwi_gl_light_cache *cache, const int32_t low[3], float distance,
                         uint16_t out[8])
{
    unsigned crossings = 0;
    for (unsigned k = 0; k < 3; k++)
        crossings |= (unsigned)((low[k] & (SIDE - 1)) == SIDE - 1) << k;
    const brick *bricks[8] = {0};
    for (unsigned corner = 0; corner < 8; corner++) {
        const int32_t cell[3] = {low[0] + (int32_t)(corner & 1),
                                 low[1] + (int32_t)(corner >> 1 & 1),
                                 low[2] + (int32_t)(corner >> 2)};
        const brick **holder = &bricks[corner & crossings];
        if (!*holder)
            *holder = find_brick(cache, cell, distance);
        if (!*holder)
            return false;
        out[corner] = (*holder)->lights[index_in_brick(cell)];
    }
    return true;
}

static bool read_levels(fwi_gl_light_cache *cache, fw_vec3 place, float distance, float out[4])
{
    const fwi_gl_light_cells cells = fwi_gl_light_cells_at(place);
    uint16_t corners[8];
    if (!read_corners(cache, cells.low, distance, corners))
        return false;
    fwi_gl_interpolate_light(&cells, corners, out);
    return true;
}

static float brightest_color(const float levels[4])
{
    return fwi_maxf(levels[1], fwi_maxf(levels[2], levels[3]));
}

/* Light falls by one level in a metre. Inside a wall, it counts as that of the place itself. */
static void find_gradient(fwi_gl_light_cache *cache, fw_vec3 place, float distance,
                          fwi_gl_model_light *light)
{
    static const fw_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const float own = brightest_color(light->levels);
    float *gradient = light->gradient, squared = 0;
    for (int k = 0; k < 3; k++) {
        for (int side = -1; side <= 1; side += 2) {
            float levels[4];
            if (read_levels(cache, fwi_along(place, axes[k], 0.5 * side), distance, levels) &&
                levels[0] + brightest_color(levels) > 0)
                gradient[k] += (float)side * (brightest_color(levels) - own) * FW_MAX_LIGHT;
        }
        squared += gradient[k] * gradient[k];
    }
    const float fade = fwi_minf(4 * (1 - distance / GRADIENT_DISTANCE), 1);
    for (int k = 0; k < 3; k++)
        gradient[k] *= fade / sqrtf(fwi_maxf(squared, 1));
}

static bool is_in_sea(fwi_gl_light_cache *cache, fw_vec3 place, float distance)
{
    const int32_t cell[3] = {(int32_t)fwi_floor(place.x), (int32_t)fwi_floor(place.y),
                             (int32_t)fwi_floor(place.z)};
    brick *holder = find_brick(cache, cell, distance);
    uint8_t *state = holder ? &holder->sea[index_in_brick(cell)] : &(uint8_t){OUT_OF_SEA};
    if (*state == SEA_UNKNOWN)
        *state = fwi_gl_is_in_sea(cache->frame->world, place) ? IN_SEA : OUT_OF_SEA;
    return *state == IN_SEA;
}

static float sky_inland(fwi_gl_light_cache *cache, fw_vec3 place, float distance)
{
    const int32_t cell[3] = {(int32_t)fwi_floor(place.x), (int32_t)fwi_floor(place.y),
                             (int32_t)fwi_floor(place.z)};
    const fw_world *world = cache->frame->world;
    brick *holder =
        fw_world_description(world)->generator < 2 ? NULL : find_brick(cache, cell, distance);
    if (!holder)
        return 0;
    uint8_t *known = &holder->inland[index_in_brick(cell)];
    if (!*known)
        *known = (uint8_t)(1 + fwi_gl_dimness_inland(world, place));
    return 1 - (float)(*known - 1) / FWI_DIMMEST;
}

void fwi_gl_light_cache_sample(fwi_gl_light_cache *cache, fw_vec3 place, float distance,
                               fwi_gl_model_light *out_light)
{
    *out_light = (fwi_gl_model_light){.levels = {1}};
    if (!cache->frame || distance > FARTHEST || !fwi_gl_has_block_light(place))
        return;
    if (!cache->slots)
        cache->slots = fwi_alloc_zeroed(cache->allocator, SLOTS * sizeof *cache->slots);
    if (!cache->slots || !read_levels(cache, place, distance, out_light->levels))
        return;
    if (out_light->levels[0] < 1) {
        const float in_sea = fwi_gl_sky_in_sea(cache->frame, place);
        if (in_sea > out_light->levels[0] && is_in_sea(cache, place, distance))
            out_light->levels[0] = in_sea;
        out_light->levels[0] = fwi_maxf(out_light->levels[0], sky_inland(cache, place, distance));
    }
    if (distance < GRADIENT_DISTANCE && brightest_color(out_light->levels) > 0)
        find_gradient(cache, place, distance, out_light);
}
