#include "sim/paths/guide.h"

#include "sim/paths/cells.h"
#include "world/blocks/footprint.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"
#include "world/props/props.h"

enum { GUIDE_SHIFT = 4, GUIDE_SIDE = 1 << GUIDE_SHIFT, GUIDE_VERTICES = GUIDE_SIDE * GUIDE_SIDE };
enum { GUIDE_PITCH = GUIDE_SIDE + 2, GUIDE_TILE_WORK = 12 };

enum { MOST_VERTICES_TO_GOAL = 256 }; /* a longer way has a coarser grid */

#define LEAST_GUIDED 48.0    /* metres to the goal */
#define MOST_GUIDED 100000.0 /* beyond this no search would get there */
#define FINEST_SPACING 8.0

/*
 * A toll is the cost of a metre. It rises from a slope that is this share of the most that the
 * character can take, since the ground between two vertices is rougher than they show.
 */
#define EASY_SLOPE 0.8
#define TOLL_RATE 6.0
#define CLOSED_TOLL 16.0
#define CLIFF_STEPS 2.2 /* among blocks, a slope of so many steps is hard in every direction */
#define DROP_SHARE 0.6  /* of its deepest drop, that it can keep up on a long descent */

typedef struct fwi_guide_tile {
    float heights[GUIDE_VERTICES];
    float tolls[GUIDE_VERTICES]; /* the cost of a metre there */
    float costs[GUIDE_VERTICES]; /* to the goal; infinite until the vertex is reached */
    bool closed[GUIDE_VERTICES], built_on[GUIDE_VERTICES];
} fwi_guide_tile;

/* Vertices count from the guide's north-west corner. */
static bool guide_has(const fwi_guide *g, int64_t x, int64_t z)
{
    return x >= 0 && z >= 0 && x < g->width * GUIDE_SIDE && z < g->depth * GUIDE_SIDE;
}

static fwi_guide_tile **guide_tile_of(const fwi_guide *g, int64_t x, int64_t z)
{
    return &g->tiles[(z >> GUIDE_SHIFT) * g->width + (x >> GUIDE_SHIFT)];
}

static int64_t in_guide_tile(int64_t x, int64_t z)
{
    return (z & (GUIDE_SIDE - 1)) * GUIDE_SIDE + (x & (GUIDE_SIDE - 1));
}

/* `steepness` is a share of the most that the character can take. */
static double slope_toll(double steepness)
{
    return fwi_clamp(1 + TOLL_RATE * (steepness - EASY_SLOPE), 1, CLOSED_TOLL);
}

/* What holds in every direction. `h` points into heights with a rim around them. */
static double toll_of(const fwi_guide *g, const fwi_agent *agent, const float *h)
{
    const double spacing = g->spacing;
    const fwi_walker *w = &agent->walker;
    const fw_level sea = w->collider->sea_level;
    const bool blocks = w->collider->has_blocks;
    const double wade = blocks ? floor(w->rules.wade_depth) + 0.5 : w->rules.wade_depth;
    if (sea.enabled && *h < sea.height - wade)
        return w->rules.swims ? fwi_clamp(w->rules.speed / w->rules.swim_speed, 1, 16)
                              : CLOSED_TOLL;
    const double dx = fwi_maxf(fabsf(h[1] - *h), fabsf(h[-1] - *h)) / spacing;
    const double dz = fwi_maxf(fabsf(h[GUIDE_PITCH] - *h), fabsf(h[-GUIDE_PITCH] - *h)) / spacing;
    return slope_toll(sqrt(dx * dx + dz * dz) /
                      (blocks ? CLIFF_STEPS * fwi_max(floor(agent->climb), 0.5) : w->steepest));
}

static bool stop_at_any_prop(void *user, const fwi_prop_shape *shape)
{
    (void)user, (void)shape;
    return false;
}

/* Whether a bridge, a stair or a tunnel might have been made near the square. */
static bool may_be_built_on(const fwi_agent *agent, const fw_world *world, fw_region r, double low,
                            double high)
{
    const fw_collider *c = agent->walker.collider;
    const fwi_bounds box = {{r.x0, low, r.z0}, {r.x1, high, r.z1}};
    if (c->has_props && !fwi_props_visit(world->props, &box, stop_at_any_prop, NULL))
        return true;
    const fwi_cells cells = {{fwi_floor(r.x0), fwi_floor(low) - c->base, fwi_floor(r.z0)},
                             {fwi_floor(r.x1), fwi_floor(high) - c->base, fwi_floor(r.z1)},
                             0};
    return c->has_blocks && fwi_edits_touch(world->edits, &cells);
}

static void fill_guide_tile(const fwi_guide *g, const fwi_agent *agent, const fw_world *world,
                            fw_vec3 corner, const float *rimmed, fwi_guide_tile *tile)
{
    const fw_collider *c = agent->walker.collider;
    const double sea = c->sea_level.enabled ? c->sea_level.height : -(double)INFINITY;
    const double half = g->spacing / 2, side = GUIDE_SIDE * g->spacing, reach = 32;
    double lowest = INFINITY, highest = -INFINITY;
    for (int n = 0; n < GUIDE_PITCH * GUIDE_PITCH; n++) {
        lowest = fwi_min(lowest, fwi_max(rimmed[n], sea));
        highest = fwi_max(highest, fwi_max(rimmed[n], sea));
    }
    const bool built_on = may_be_built_on(
        agent, world,
        (fw_region){corner.x - half, corner.z - half, corner.x + side, corner.z + side},
        lowest - reach, highest + reach);
    for (int n = 0; n < GUIDE_VERTICES; n++) {
        const int i = n % GUIDE_SIDE, j = n / GUIDE_SIDE;
        const float *h = &rimmed[(j + 1) * GUIDE_PITCH + i + 1];
        const double x = corner.x + i * g->spacing, z = corner.z + j * g->spacing;
        const double y = fwi_max(*h, sea);
        tile->built_on[n] =
            built_on &&
            may_be_built_on(agent, world, (fw_region){x - half, z - half, x + half, z + half},
                            y - reach, y + reach);
        double toll = tile->built_on[n] ? 1 : toll_of(g, agent, h);
        if (!fwi_lattice_in_bounds(agent, fwi_floor(x), fwi_floor(z)))
            toll = CLOSED_TOLL;
        tile->heights[n] = (float)y;
        tile->tolls[n] = (float)toll;
        tile->costs[n] = INFINITY;
        tile->closed[n] = false;
    }
}

/* Samples the tile that holds a vertex, if that is still to do. NULL on failure. */
static fwi_guide_tile *reach_guide_tile(fwi_guide *g, fwi_agent *agent, int64_t x, int64_t z)
{
    fwi_guide_tile **tile = guide_tile_of(g, x, z);
    if (*tile)
        return *tile;
    fw_collider *c = agent->walker.collider;
    const fw_axis east = {0, g->spacing, g->west + (x & -GUIDE_SIDE) - 1, GUIDE_PITCH};
    const fw_axis south = {0, g->spacing, g->north + (z & -GUIDE_SIDE) - 1, GUIDE_PITCH};
    float rimmed[GUIDE_PITCH * GUIDE_PITCH];
    fwi_snapshot snapshot;
    const fw_world *world = fwi_snapshot_take(c->world, &snapshot);
    if (!(c->has_blocks ? fwi_ground_generate : fwi_ground_grid)(world, &east, &south, rimmed)) {
        c->result = FWI_TERRAIN_FAILED(c->error);
    } else {
        *tile = fwi_alloc(&c->allocator, sizeof **tile);
        if (!*tile)
            fwi_collider_lacks_memory(c);
    }
    if (*tile) {
        fill_guide_tile(g, agent, world,
                        (fw_vec3){fwi_axis_at(&east, 1), 0, fwi_axis_at(&south, 1)}, rimmed, *tile);
        g->tile_count++;
        c->sampling_work += GUIDE_TILE_WORK;
    }
    fwi_snapshot_release(&snapshot);
    return *tile;
}

static fw_vec3 guide_place(const fwi_guide *g, int64_t x, int64_t z, float height)
{
    return (fw_vec3){(double)(g->west + x) * g->spacing, height,
                     (double)(g->north + z) * g->spacing};
}

static void offer_vertex(fwi_guide *g, int64_t x, int64_t z, double cost)
{
    fwi_guide_tile *tile = *guide_tile_of(g, x, z);
    const int64_t n = in_guide_tile(x, z);
    if (tile->closed[n] || tile->costs[n] <= (float)cost)
        return;
    tile->costs[n] = (float)cost;
    const double rest = fwi_lattice_distance(guide_place(g, x, z, tile->heights[n]), g->start);
    fwi_heap_push(&g->open, (float)(cost + rest), (uint32_t)(z << 16 | x));
}

/* Samples the vertices around one, and makes room to queue them. */
static bool prepare_vertices(fwi_guide *g, fwi_agent *agent, int64_t x, int64_t z)
{
    fw_collider *c = agent->walker.collider;
    for (int n = 4; n < FWI_NEIGHBOUR_CELLS; n++) {
        const int64_t i =
            (int64_t)fwi_clamp((double)(x + fwi_directions[n][0]), 0, g->width * GUIDE_SIDE - 1);
        const int64_t j =
            (int64_t)fwi_clamp((double)(z + fwi_directions[n][1]), 0, g->depth * GUIDE_SIDE - 1);
        if (!reach_guide_tile(g, agent, i, j))
            return false;
    }
    if (!fwi_heap_reserve(&g->open, &c->allocator, FWI_NEIGHBOUR_CELLS))
        fwi_collider_lacks_memory(c);
    return c->result == FW_OK;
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
    const double margin = MOST_VERTICES_TO_GOAL * spacing, side = GUIDE_SIDE * spacing;
    const int64_t west = fwi_floor((fwi_min(start.x, goal.x) - margin) / side);
    const int64_t north = fwi_floor((fwi_min(start.z, goal.z) - margin) / side);
    *g = (fwi_guide){
        .spacing = spacing,
        .west = west * GUIDE_SIDE,
        .north = north * GUIDE_SIDE,
        .width = (int32_t)(fwi_floor((fwi_max(start.x, goal.x) + margin) / side) - west + 1),
        .depth = (int32_t)(fwi_floor((fwi_max(start.z, goal.z) + margin) / side) - north + 1),
        .start = start};
    g->tiles = fwi_alloc_zeroed(&c->allocator, (size_t)(g->width * g->depth) * sizeof(void *));
    if (!g->tiles) {
        fwi_collider_lacks_memory(c);
        return;
    }
    const int64_t x = fwi_floor(goal.x / spacing) - g->west,
                  z = fwi_floor(goal.z / spacing) - g->north;
    if (!prepare_vertices(g, agent, x, z))
        return;
    for (int n = 0; n < 4; n++)
        offer_vertex(g, x + n % 2, z + n / 2,
                     fwi_level_distance(guide_place(g, x + n % 2, z + n / 2, 0), goal));
}

static double vertex_height(const fwi_guide *g, int64_t x, int64_t z)
{
    return (*guide_tile_of(g, x, z))->heights[in_guide_tile(x, z)];
}

static double stair_steepness(const fwi_agent *agent, double from, double to)
{
    return to > from ? (to - from) / fwi_max(floor(agent->climb), 0.1)
                     : (from - to) / fwi_max(DROP_SHARE * floor(agent->drop), 1);
}

/*
 * Blocks can be walked along a slope that is too steep to climb, and down it. A diagonal there is a
 * staircase, so both of its axes count.
 */
static double stair_toll(const fwi_guide *g, const fwi_agent *agent, int64_t from_x, int64_t from_z,
                         int64_t to_x, int64_t to_z)
{
    const double from = vertex_height(g, from_x, from_z), to = vertex_height(g, to_x, to_z);
    const double a = vertex_height(g, to_x, from_z), b = vertex_height(g, from_x, to_z);
    return slope_toll(
        fwi_min(fwi_max(stair_steepness(agent, from, a), stair_steepness(agent, a, to)),
                fwi_max(stair_steepness(agent, from, b), stair_steepness(agent, b, to))) /
        g->spacing);
}

void fwi_guide_step(fwi_guide *g, fwi_agent *agent)
{
    const uint32_t first = fwi_heap_first(&g->open);
    const int64_t x = first & 0xffff, z = first >> 16, n = in_guide_tile(x, z);
    fwi_guide_tile *tile = *guide_tile_of(g, x, z);
    if (!tile->closed[n] && !prepare_vertices(g, agent, x, z))
        return;
    fwi_heap_pop(&g->open);
    if (tile->closed[n])
        return;
    tile->closed[n] = true;
    agent->work++;
    for (int k = 0; k < FWI_NEIGHBOUR_CELLS; k++) {
        const int64_t i = x + fwi_directions[k][0], j = z + fwi_directions[k][1];
        if (!guide_has(g, i, j))
            continue;
        const fwi_guide_tile *other = *guide_tile_of(g, i, j);
        const int64_t m = in_guide_tile(i, j);
        if (other->closed[m])
            continue;
        const double rise = (double)other->heights[m] - tile->heights[n];
        const double length = sqrt((k < 4 ? 1 : 2) * g->spacing * g->spacing + rise * rise);
        double toll = (tile->tolls[n] + other->tolls[m]) / 2;
        if (agent->walker.collider->has_blocks && !tile->built_on[n])
            toll = fwi_max(toll, stair_toll(g, agent, i, j, x, z));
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
    if (!guide_has(g, x, z) || !guide_has(g, x + 1, z + 1))
        return NAN;
    double sum = 0;
    for (int n = 0; n < 4; n++) {
        const int64_t i = x + n % 2, j = z + n / 2;
        const fwi_guide_tile *tile = *guide_tile_of(g, i, j);
        const double cost = tile ? tile->costs[in_guide_tile(i, j)] : INFINITY;
        if (isinf(cost))
            return cost;
        sum += cost * (1 - fabs(u - (double)i)) * (1 - fabs(v - (double)j));
    }
    return sum;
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
