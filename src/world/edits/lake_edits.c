/* Fills and drains lakes. */
#include "world/edits/edit_kinds.h"

#include "base/heap.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/flood_map.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"

static float no_lake(const void *user, const fwi_flood_chunk *chunk, uint32_t index)
{
    (void)user, (void)chunk, (void)index;
    return -INFINITY;
}

/*
 * Marks the lake at a corner, with what raised ground has buried of it. Water beyond that ground is
 * another lake. False if it reaches farther than `radius`, unless that is 0.
 */
static bool mark_lake(fwi_flood_map *map, fwi_corner start, double radius)
{
    fwi_flood_chunk *first = fwi_flood_chunk_of(map, start);
    const uint32_t at = fwi_corner_index(start);
    if (!first || !(first->lakes[at] > first->heights[at]))
        return true;
    const fw_world *world = map->editor->world;
    first->marked[at] = true;
    fwi_flood_push(map, start);
    while (map->list_count > 0 && map->result == FW_OK) {
        const fwi_corner c = ((const fwi_corner *)map->list.data)[--map->list_count];
        const fwi_flood_chunk *own = fwi_flood_chunk_of(map, c);
        const bool is_wet =
            own && own->lakes[fwi_corner_index(c)] > own->heights[fwi_corner_index(c)];
        if (radius > 0 && fwi_max(fabs((double)(c.x - start.x)) * world->cell_x,
                                  fabs((double)(c.z - start.z)) * world->cell_z) > radius)
            return false;
        for (int k = 0; k < FWI_NEIGHBOUR_CORNERS; k++) {
            const fwi_corner next = fwi_corner_beside(c, k);
            fwi_flood_chunk *chunk = fwi_flood_chunk_of(map, next);
            const uint32_t n = fwi_corner_index(next);
            if (!chunk || chunk->marked[n] || chunk->lakes[n] == -INFINITY ||
                (!is_wet && chunk->lakes[n] > chunk->heights[n]))
                continue;
            chunk->marked[n] = true;
            fwi_flood_push(map, next);
        }
    }
    return true;
}

static fw_result drain_lake(fwi_editor *editor, const fw_lake_edit *lake, fwi_corner start,
                            bool *out_found, fw_error *error)
{
    fwi_flood_map map = {.editor = editor, .error = error};
    if (!mark_lake(&map, start, lake->max_radius) && map.result == FW_OK)
        map.result = FWI_FAIL(error, FW_ERROR_LIMIT,
                              "the lake at %g,%g reaches farther than %g m, so it stays as it is",
                              lake->x, lake->z, lake->max_radius);
    const fwi_flood_chunk *first = fwi_flood_chunk_of(&map, start);
    *out_found = first && first->marked[fwi_corner_index(start)];
    const fw_result result = fwi_flood_write(&map, FWI_LAKE_RECORD, no_lake, NULL);
    fwi_flood_destroy(&map);
    return result;
}

/*
 * A priority flood (Barnes, Lehman and Mulla, 2014). The water rises to the lowest corner of its
 * shore, and then takes all that is no higher. So if it gets out, `risen` is where it first could.
 */
typedef struct hollow {
    fwi_flood_map map;
    fwi_heap shore;    /* by an order-keeping code of the height */
    fwi_cells allowed; /* the corners that may be wet */
    fwi_corner start;
    float level, risen;
} hollow;

enum { SHORE_BITS = 12, SHORE_BIAS = 1 << (SHORE_BITS - 1) };
_Static_assert(FW_MAX_LAKE_CELLS + 1 < SHORE_BIAS, "a corner of the shore fits in a heap's item");

/* The heap orders by the bits of a priority, so the bits of negative heights are turned round. */
static uint32_t ordered_bits(float height)
{
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    return bits >> 31 ? ~bits : bits | UINT32_C(1) << 31;
}

static void reach_corner(hollow *h, fwi_corner c)
{
    fwi_flood_chunk *chunk = fwi_flood_chunk_of(&h->map, c);
    const uint32_t n = fwi_corner_index(c);
    if (!chunk || chunk->marked[n] || !(chunk->heights[n] < h->level))
        return;
    chunk->marked[n] = true;
    if (chunk->heights[n] <= h->risen)
        fwi_flood_push(&h->map, c);
    else if (fwi_heap_reserve(&h->shore, h->map.editor->allocator, 1))
        fwi_heap_push_rank(&h->shore, ordered_bits(chunk->heights[n]),
                           (uint32_t)(c.z - h->start.z + SHORE_BIAS) << SHORE_BITS |
                               (uint32_t)(c.x - h->start.x + SHORE_BIAS));
    else
        h->map.result = FWI_NO_MEMORY(h->map.error, "the lake");
}

static fwi_corner rise_to_shore(hollow *h)
{
    const uint32_t item = fwi_heap_first(&h->shore);
    fwi_heap_pop(&h->shore);
    const fwi_corner c = {h->start.x + (item & ((1 << SHORE_BITS) - 1)) - SHORE_BIAS,
                          h->start.z + (item >> SHORE_BITS) - SHORE_BIAS};
    const fwi_flood_chunk *chunk = fwi_flood_chunk_of(&h->map, c);
    h->risen = chunk ? chunk->heights[fwi_corner_index(c)] : h->risen;
    return c;
}

/* Marks the corners that the lake covers. False if it spills. */
static bool mark_hollow(hollow *h)
{
    fwi_flood_map *map = &h->map;
    reach_corner(h, h->start);
    while ((map->list_count > 0 || h->shore.count > 0) && map->result == FW_OK) {
        const fwi_corner c = map->list_count > 0
                                 ? ((const fwi_corner *)map->list.data)[--map->list_count]
                                 : rise_to_shore(h);
        if (c.x < h->allowed.low[0] || c.x >= h->allowed.high[0] || c.z < h->allowed.low[2] ||
            c.z >= h->allowed.high[2])
            return false;
        for (int k = 0; k < FWI_NEIGHBOUR_CORNERS; k++)
            reach_corner(h, fwi_corner_beside(c, k));
    }
    return true;
}

/* Water that reaches the edge of a bounded world spills over it. */
static fwi_cells allowed_corners(const fw_world *world, fwi_corner start, double radius)
{
    const int64_t x = fwi_floor(fwi_min(radius / world->cell_x, FW_MAX_LAKE_CELLS));
    const int64_t z = fwi_floor(fwi_min(radius / world->cell_z, FW_MAX_LAKE_CELLS));
    const fw_region b = world->bounds;
    const fwi_cells within = {
        {fwi_floor(b.x0 / world->cell_x) + 1, 0, fwi_floor(b.z0 / world->cell_z) + 1},
        {-fwi_floor(-b.x1 / world->cell_x), 1, -fwi_floor(-b.z1 / world->cell_z)},
        0};
    return fwi_cells_common(
        (fwi_cells){{start.x - x, 0, start.z - z}, {start.x + x + 1, 1, start.z + z + 1}, 0},
        &within);
}

static float level_of_hollow(const void *user, const fwi_flood_chunk *chunk, uint32_t index)
{
    (void)chunk, (void)index;
    return ((const hollow *)user)->level;
}

static fw_result refuse_spill(const hollow *h, const fw_lake_edit *lake, double radius, float top,
                              fw_error *error)
{
    const fw_world *world = h->map.editor->world;
    const double holds = floor(h->risen * 100.0) / 100;
    const char *edge = world->bounded ? " or off the world" : "";
    if (!(holds > top))
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "water at %g,%g would run farther than %g m%s; no level holds, since the "
                        "place is in no hollow of that size",
                        lake->x, lake->z, radius, edge);
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "a lake at the level %g would spill farther than %g m%s; the highest level "
                    "that holds is %.2f",
                    lake->level, radius, edge, holds);
}

static fw_result fill_lake(fwi_editor *editor, const fw_lake_edit *lake, fwi_corner start,
                           fw_error *error)
{
    const fw_world *world = editor->world;
    const fw_axis x = {0, world->cell_x, start.x, 1}, z = {0, world->cell_z, start.z, 1};
    float ground, generated;
    if (!fwi_water_sample(world, &x, &z, &(fwi_water_grid){.heights = &ground, &generated}))
        return FWI_GENERATOR_FAILED(world, error);
    const float level = (float)lake->level, sea = fwi_sea_height(world);
    const float top = fwi_maxf(fwi_maxf(ground, generated), sea);
    if (!(level > top))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the lake's level is %g, but must be above %s at %g,%g, which is at %.2f",
                        lake->level,
                        top == ground ? "the ground"
                        : top == sea  ? "the sea"
                                      : "the water",
                        lake->x, lake->z, top);

    const double widest = FW_MAX_LAKE_CELLS * fwi_max(world->cell_x, world->cell_z);
    const double radius = lake->max_radius > 0 ? fwi_min(lake->max_radius, widest) : widest;
    hollow h = {.map = {.editor = editor, .error = error, .without_water = true},
                .allowed = allowed_corners(world, start, radius),
                .start = start,
                .level = level,
                .risen = ground};
    const fw_result result = mark_hollow(&h) || h.map.result != FW_OK
                                 ? fwi_flood_write(&h.map, FWI_LAKE_RECORD, level_of_hollow, &h)
                                 : refuse_spill(&h, lake, radius, top, error);
    fwi_free(*editor->allocator, h.shore.entries.data);
    fwi_flood_destroy(&h.map);
    return result;
}

static fw_result check_lake(const fw_world *world, const fw_lake_edit *lake, fw_error *error)
{
    if (fwi_is_blocks(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only smooth ground has lakes, and world.ground is blocks");
    const double farthest =
        fwi_min(FW_MAX_COORDINATE, 0x1p35 * fwi_min(world->cell_x, world->cell_z));
    if (!(fabs(lake->x) <= farthest && fabs(lake->z) <= farthest))
        return FWI_FAIL(error, FW_ERROR_LIMIT, "lakes are made only within %g m of the origin",
                        farthest);
    if (!lake->drain && !(fabs(lake->level) <= FW_MAX_HEIGHT))
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the lake's level is %g, but must be within %.0f m of 0", lake->level,
                        FW_MAX_HEIGHT);
    if (!(lake->max_radius >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the lake's max_radius is %g, but must not be negative", lake->max_radius);
    return FW_OK;
}

/* Of the corners of the cell under a place, the lowest is wet if any is. */
static bool find_lowest_corner(const fw_world *world, const fw_lake_edit *lake, fwi_corner *out)
{
    const fw_axis x = {0, world->cell_x, fwi_floor(lake->x / world->cell_x), 2};
    const fw_axis z = {0, world->cell_z, fwi_floor(lake->z / world->cell_z), 2};
    float heights[4];
    if (!fwi_ground_grid(world, &x, &z, heights))
        return false;
    int lowest = 0;
    for (int k = 1; k < 4; k++)
        lowest = heights[k] < heights[lowest] ? k : lowest;
    *out = (fwi_corner){x.first + (lowest & 1), z.first + (lowest >> 1)};
    return true;
}

fw_result fwi_edit_lake(fwi_editor *editor, const fw_lake_edit *lake, fw_error *error)
{
    fw_result result = check_lake(editor->world, lake, error);
    if (result != FW_OK)
        return result;
    fwi_corner start;
    if (!find_lowest_corner(editor->world, lake, &start))
        return FWI_GENERATOR_FAILED(editor->world, error);
    bool was_there;
    result = drain_lake(editor, lake, start, &was_there, error);
    if (result != FW_OK || (lake->drain && was_there))
        return result;
    if (lake->drain)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no edit has put a lake at %g,%g", lake->x,
                        lake->z);

    /* A full hollow has sound banks, so only what was drained need be looked at again. */
    const size_t unsettled = editor->scratch->unsettled_count;
    result = fill_lake(editor, lake, start, error);
    editor->scratch->unsettled_count = unsettled;
    return result;
}
