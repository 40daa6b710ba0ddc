#include "sim/paths/guide_tiles.h"

#include "sim/paths/cells.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"
#include "world/props/props.h"

enum { GUIDE_PITCH = FWI_GUIDE_SIDE + 2, GUIDE_TILE_WORK = 12 };

/*
 * A toll is the cost of a metre. It rises from a slope that is this share of the most that the
 * character can take, since the ground between two vertices is rougher than they show.
 */
#define EASY_SLOPE 0.8
#define TOLL_RATE 6.0
#define CLIFF_STEPS 2.2 /* among blocks, a slope of so many steps is hard in every direction */
#define DROP_SHARE 0.6  /* of its deepest drop, that it can keep up on a long descent */

/* `steepness` is a share of the most that the character can take. */
static double slope_toll(double steepness)
{
    return fwi_clamp(1 + TOLL_RATE * (steepness - EASY_SLOPE), 1, FWI_CLOSED_TOLL);
}

/* The ground of a tile with a rim around it. */
typedef struct rimmed_ground {
    float heights[GUIDE_PITCH * GUIDE_PITCH];
    float levels[GUIDE_PITCH * GUIDE_PITCH]; /* of inland water, if the collider may have any */
} rimmed_ground;

static double rimmed_water(const fw_collider *c, const rimmed_ground *ground, int n)
{
    const double sea = c->sea_level.enabled ? c->sea_level.height : -(double)INFINITY;
    return c->has_inland_water ? fwi_max(ground->levels[n], sea) : sea;
}

/* What holds in every direction. `h` points into heights with a rim around them. */
static double toll_of(const fwi_guide *g, const fwi_agent *agent, const float *h, double water)
{
    const double spacing = g->spacing;
    const fwi_walker *w = &agent->walker;
    const bool blocks = w->collider->has_blocks;
    const double wade = blocks ? floor(w->rules.wade_depth) + 0.5 : w->rules.wade_depth;
    if (*h < water - wade)
        return w->rules.swims ? fwi_clamp(w->rules.speed / w->rules.swim_speed, 1, 16)
                              : FWI_CLOSED_TOLL;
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
                            fw_vec3 corner, const rimmed_ground *rimmed, fwi_guide_tile *tile)
{
    const fw_collider *c = agent->walker.collider;
    const double half = g->spacing / 2, side = FWI_GUIDE_SIDE * g->spacing, reach = 32;
    double lowest = INFINITY, highest = -INFINITY;
    for (int n = 0; n < GUIDE_PITCH * GUIDE_PITCH; n++) {
        const double top = fwi_max(rimmed->heights[n], rimmed_water(c, rimmed, n));
        lowest = fwi_min(lowest, top);
        highest = fwi_max(highest, top);
    }
    const bool built_on = may_be_built_on(
        agent, world,
        (fw_region){corner.x - half, corner.z - half, corner.x + side, corner.z + side},
        lowest - reach, highest + reach);
    for (int n = 0; n < FWI_GUIDE_VERTICES; n++) {
        const int i = n % FWI_GUIDE_SIDE, j = n / FWI_GUIDE_SIDE;
        const int at = (j + 1) * GUIDE_PITCH + i + 1;
        const float *h = &rimmed->heights[at];
        const double x = corner.x + i * g->spacing, z = corner.z + j * g->spacing;
        const double water = rimmed_water(c, rimmed, at), y = fwi_max(*h, water);
        tile->built_on[n] =
            built_on &&
            may_be_built_on(agent, world, (fw_region){x - half, z - half, x + half, z + half},
                            y - reach, y + reach);
        double toll = tile->built_on[n] ? 1 : toll_of(g, agent, h, water);
        if (!fwi_lattice_in_bounds(agent, fwi_floor(x), fwi_floor(z)))
            toll = FWI_CLOSED_TOLL;
        tile->heights[n] = (float)y;
        tile->tolls[n] = (float)toll;
        tile->costs[n] = INFINITY;
    }
}

fwi_guide_tile *fwi_guide_tile_sample(fwi_guide *g, fwi_agent *agent, int64_t x, int64_t z)
{
    fwi_guide_tile **tile = fwi_guide_tile_of(g, x, z);
    if (*tile)
        return *tile;
    fw_collider *c = agent->walker.collider;
    const fw_axis east = {0, g->spacing, g->west + (x & -FWI_GUIDE_SIDE) - 1, GUIDE_PITCH};
    const fw_axis south = {0, g->spacing, g->north + (z & -FWI_GUIDE_SIDE) - 1, GUIDE_PITCH};
    rimmed_ground rimmed;
    const fwi_water_grid grid = {.heights = rimmed.heights, .levels = rimmed.levels};
    fwi_snapshot snapshot;
    const fw_world *world = fwi_snapshot_take(c->world, &snapshot);
    if (!(c->has_inland_water ? fwi_water_sample(world, &east, &south, &grid)
                              : (c->has_blocks ? fwi_ground_generate : fwi_ground_grid)(
                                    world, &east, &south, rimmed.heights))) {
        c->result = FWI_GENERATOR_FAILED(world, c->error);
    } else {
        *tile = fwi_alloc_zeroed(&c->allocator, sizeof **tile);
        if (!*tile)
            fwi_collider_lacks_memory(c);
    }
    if (*tile) {
        fill_guide_tile(g, agent, world,
                        (fw_vec3){fwi_axis_at(&east, 1), 0, fwi_axis_at(&south, 1)}, &rimmed,
                        *tile);
        g->tile_count++;
        c->sampling_work += GUIDE_TILE_WORK;
    }
    fwi_snapshot_release(&snapshot);
    return *tile;
}

static double vertex_height(const fwi_guide *g, int64_t x, int64_t z)
{
    return (*fwi_guide_tile_of(g, x, z))->heights[fwi_in_guide_tile(x, z)];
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
double fwi_guide_stair_toll(const fwi_guide *g, const fwi_agent *agent, int64_t from_x,
                            int64_t from_z, int64_t to_x, int64_t to_z)
{
    const double from = vertex_height(g, from_x, from_z), to = vertex_height(g, to_x, to_z);
    const double a = vertex_height(g, to_x, from_z), b = vertex_height(g, from_x, to_z);
    return slope_toll(
        fwi_min(fwi_max(stair_steepness(agent, from, a), stair_steepness(agent, a, to)),
                fwi_max(stair_steepness(agent, from, b), stair_steepness(agent, b, to))) /
        g->spacing);
}
