#include "sim/paths/guide.h"

#include "sim/paths/cells.h"
#include "sim/paths/guide_tiles.h"
#include "world/blocks/footprint.h"

enum { MOST_VERTICES_TO_GOAL = 256 }; /* a longer way has a coarser grid */

#define LEAST_GUIDED 48.0    /* metres to the goal */
#define MOST_GUIDED 100000.0 /* beyond this no search would get there */
#define FINEST_SPACING 8.0

enum {
    VERTICES_PER_WORK = 4,
    LEAST_WASTED = 500,      /* expansions before a new plan */
    VERTICES_PER_WASTED = 8, /* a larger plan lasts longer */
    PATIENT_AFTER = 200000   /* discarded vertices, after which a plan lasts twice as long */
};

/* The heights know nothing of caves, so a search that has gone astray keeps to the surface. */
#define CAVE_TOLL 4.0      /* for each metre of depth */
#define ROUGHNESS 4.0      /* how far open ground may lie below the grid */
#define DEEPEST_NOTED 16.0 /* a deeper node tells nothing of the ground above it */

static fw_vec3 guide_place(const fwi_guide *g, int64_t x, int64_t z, float height)
{
    return (fw_vec3){(double)(g->west + x) * g->spacing, height,
                     (double)(g->north + z) * g->spacing};
}

static void offer_vertex(fwi_guide *g, int64_t x, int64_t z, double cost)
{
    fwi_guide_tile *tile = *fwi_guide_tile_of(g, x, z);
    const int64_t n = fwi_in_guide_tile(x, z);
    if (tile->closed[n] || tile->costs[n] <= (float)cost)
        return;
    tile->costs[n] = (float)cost;
    const double rest = fwi_lattice_distance(guide_place(g, x, z, tile->heights[n]), g->target);
    fwi_heap_push(&g->open, (float)(cost + rest), (uint32_t)(z << 16 | x));
}

/* Samples the vertices around one, and makes room to queue them. */
static bool prepare_vertices(fwi_guide *g, fwi_agent *agent, int64_t x, int64_t z)
{
    fw_collider *c = agent->walker.collider;
    for (int n = 4; n < FWI_NEIGHBOUR_CELLS; n++) {
        const int64_t i = (int64_t)fwi_clamp((double)(x + fwi_directions[n][0]), 0,
                                             g->width * FWI_GUIDE_SIDE - 1);
        const int64_t j = (int64_t)fwi_clamp((double)(z + fwi_directions[n][1]), 0,
                                             g->depth * FWI_GUIDE_SIDE - 1);
        if (!fwi_guide_tile_sample(g, agent, i, j))
            return false;
    }
    if (!fwi_heap_reserve(&g->open, &c->allocator, FWI_NEIGHBOUR_CELLS))
        fwi_collider_lacks_memory(c);
    return c->result == FW_OK;
}

/* The north-west corner of the goal's square. */
static void goal_vertex(const fwi_guide *g, int64_t *out_x, int64_t *out_z)
{
    *out_x = fwi_floor(g->goal.x / g->spacing) - g->west;
    *out_z = fwi_floor(g->goal.z / g->spacing) - g->north;
}

static void begin_plan(fwi_guide *g)
{
    int64_t x, z;
    goal_vertex(g, &x, &z);
    for (int n = 0; n < 4; n++)
        offer_vertex(g, x + n % 2, z + n / 2,
                     fwi_level_distance(guide_place(g, x + n % 2, z + n / 2, 0), g->goal));
}

void fwi_guide_start(fwi_guide *g, fwi_agent *agent, fw_vec3 start, fw_vec3 goal)
{
    fw_collider *c = agent->walker.collider;
    fwi_guide_free(g, c->allocator);
    const double distance = fwi_level_distance(start, goal);
    if (distance < LEAST_GUIDED || distance > MOST_GUIDED || agent->walker.rules.flies ||
        (c->has_blocks && !fwi_blocks_have_columns(c->world)))
        return;
    double spacing = FINEST_SPACING;
    while (distance > MOST_VERTICES_TO_GOAL * spacing)
        spacing *= 2;
    const double margin = MOST_VERTICES_TO_GOAL * spacing, side = FWI_GUIDE_SIDE * spacing;
    const int64_t west = fwi_floor((fwi_min(start.x, goal.x) - margin) / side);
    const int64_t north = fwi_floor((fwi_min(start.z, goal.z) - margin) / side);
    *g = (fwi_guide){
        .spacing = spacing,
        .west = west * FWI_GUIDE_SIDE,
        .north = north * FWI_GUIDE_SIDE,
        .width = (int32_t)(fwi_floor((fwi_max(start.x, goal.x) + margin) / side) - west + 1),
        .depth = (int32_t)(fwi_floor((fwi_max(start.z, goal.z) + margin) / side) - north + 1),
        .goal = goal,
        .target = start};
    g->tiles = fwi_alloc_zeroed(&c->allocator, (size_t)(g->width * g->depth) * sizeof(void *));
    if (!g->tiles) {
        fwi_collider_lacks_memory(c);
        return;
    }
    int64_t x, z;
    goal_vertex(g, &x, &z);
    if (!prepare_vertices(g, agent, x, z))
        return;
    const double surface = (*fwi_guide_tile_of(g, x, z))->heights[fwi_in_guide_tile(x, z)];
    g->free_depth = ROUGHNESS + fwi_max(surface - goal.y, 0);
    begin_plan(g);
}

/* The tile of the vertex that is nearest to a node, or NULL if the node tells it nothing. */
static fwi_guide_tile *tile_to_note(const fwi_guide *g, fw_vec3 place, int64_t *out_vertex)
{
    if (!g->tiles)
        return NULL;
    const int64_t x = fwi_floor(place.x / g->spacing + 0.5) - g->west;
    const int64_t z = fwi_floor(place.z / g->spacing + 0.5) - g->north;
    *out_vertex = fwi_in_guide_tile(x, z);
    fwi_guide_tile *tile = fwi_guide_has(g, x, z) ? *fwi_guide_tile_of(g, x, z) : NULL;
    return tile && place.y > tile->heights[*out_vertex] - DEEPEST_NOTED ? tile : NULL;
}

void fwi_guide_note_reached(fwi_guide *g, fw_vec3 place)
{
    int64_t n;
    fwi_guide_tile *tile = tile_to_note(g, place, &n);
    if (tile && tile->waiting[n] < UINT16_MAX)
        tile->waiting[n]++;
}

void fwi_guide_note_expanded(fwi_guide *g, fw_vec3 place)
{
    int64_t n;
    fwi_guide_tile *tile = tile_to_note(g, place, &n);
    if (!tile || !tile->waiting[n])
        return;
    tile->searched[n] = true;
    g->has_news |= --tile->waiting[n] == 0;
}

/* Where no plan helps, as beside a river without a ford, the search keeps most of the work. */
bool fwi_guide_needs_correcting(const fwi_guide *g, uint32_t wasted)
{
    const uint64_t patience = (uint64_t)g->planned * (PATIENT_AFTER + g->discarded) / PATIENT_AFTER;
    return g->has_news && wasted > LEAST_WASTED + patience / VERTICES_PER_WASTED;
}

void fwi_guide_correct(fwi_guide *g, fwi_agent *agent, fw_vec3 target)
{
    for (int32_t t = 0; t < g->width * g->depth; t++) {
        fwi_guide_tile *tile = g->tiles[t];
        for (int n = 0; tile && n < FWI_GUIDE_VERTICES; n++) {
            tile->costs[n] = INFINITY;
            tile->closed[n] = false;
            tile->exhausted[n] = tile->searched[n] && !tile->waiting[n];
        }
    }
    agent->work += 1 + g->tile_count / 2;
    g->target = target;
    g->open.count = 0;
    g->corrected = true;
    g->has_news = false;
    g->discarded += g->planned;
    g->planned = 0;
    begin_plan(g);
}

void fwi_guide_step(fwi_guide *g, fwi_agent *agent)
{
    const uint32_t first = fwi_heap_first(&g->open);
    const int64_t x = first & 0xffff, z = first >> 16, n = fwi_in_guide_tile(x, z);
    fwi_guide_tile *tile = *fwi_guide_tile_of(g, x, z);
    if (!tile->closed[n] && !prepare_vertices(g, agent, x, z))
        return;
    fwi_heap_pop(&g->open);
    if (tile->closed[n])
        return;
    tile->closed[n] = true;
    agent->work += ++g->planned % VERTICES_PER_WORK == 0;
    for (int k = 0; k < FWI_NEIGHBOUR_CELLS; k++) {
        const int64_t i = x + fwi_directions[k][0], j = z + fwi_directions[k][1];
        if (!fwi_guide_has(g, i, j))
            continue;
        const fwi_guide_tile *other = *fwi_guide_tile_of(g, i, j);
        const int64_t m = fwi_in_guide_tile(i, j);
        if (other->closed[m])
            continue;
        const double rise = (double)other->heights[m] - tile->heights[n];
        const double length = sqrt((k < 4 ? 1 : 2) * g->spacing * g->spacing + rise * rise);
        double toll = tile->exhausted[n] ? FWI_CLOSED_TOLL : (tile->tolls[n] + other->tolls[m]) / 2;
        if (agent->walker.collider->has_blocks && !tile->built_on[n])
            toll = fwi_max(toll, fwi_guide_stair_toll(g, agent, i, j, x, z));
        offer_vertex(g, i, j, tile->costs[n] + length * toll);
    }
}

/* Infinite if a corner of the place's square has not been reached, and NaN beyond the grid. */
static double interpolate_cost(const fwi_guide *g, fw_vec3 place)
{
    if (!g->tiles)
        return NAN;
    const double u = place.x / g->spacing - (double)g->west,
                 v = place.z / g->spacing - (double)g->north;
    const int64_t x = fwi_floor(u), z = fwi_floor(v);
    if (!fwi_guide_has(g, x, z) || !fwi_guide_has(g, x + 1, z + 1))
        return NAN;
    double sum = 0, depth = 0;
    for (int n = 0; n < 4; n++) {
        const int64_t i = x + n % 2, j = z + n / 2;
        const fwi_guide_tile *tile = *fwi_guide_tile_of(g, i, j);
        const int64_t m = fwi_in_guide_tile(i, j);
        if (!tile || isinf(tile->costs[m]))
            return INFINITY;
        const double share = (1 - fabs(u - (double)i)) * (1 - fabs(v - (double)j));
        sum += share * tile->costs[m];
        depth += tile->built_on[m] ? 0 : share * (tile->heights[m] - place.y);
    }
    return g->corrected ? sum + CAVE_TOLL * fwi_max(depth - g->free_depth, 0) : sum;
}

bool fwi_guide_is_behind(const fwi_guide *g, fw_vec3 place)
{
    return g->open.count && isinf(interpolate_cost(g, place));
}

double fwi_guide_estimate(const fwi_guide *g, fw_vec3 place)
{
    const double cost = interpolate_cost(g, place);
    return isfinite(cost) ? cost : -1;
}

size_t fwi_guide_bytes(const fwi_guide *g)
{
    return g->tile_count * sizeof(fwi_guide_tile) + g->open.entries.size +
           (size_t)(g->width * g->depth) * sizeof(void *);
}

void fwi_guide_free(fwi_guide *g, fw_allocator allocator)
{
    for (int32_t n = 0; g->tiles && n < g->width * g->depth; n++)
        fwi_free(allocator, g->tiles[n]);
    fwi_free(allocator, (void *)g->tiles);
    fwi_free(allocator, g->open.entries.data);
    *g = (fwi_guide){0};
}
