/* Rays. They hit the exact triangles of the finest mesh, whatever a view has loaded. */
#include "base/error.h"
#include "base/maths.h"
#include "motion/sweep.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/flora/species_solids.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"
#include "world/props/props.h"

enum { STRETCH = 12, SIDE = STRETCH + 5 }; /* cells that one grid of samples covers */

typedef struct march {
    const fw_world *world;
    fw_vec3 origin, direction;
    double clearance; /* of the ray above the ground, where it was last measured; NaN at first */
    fw_hit hit;
    double limit; /* the distance of the nearest hit so far, or the ray's end */
    bool failed;  /* the host's terrain callback failed */
    bool no_trunks, hits_water;
} march;

static void record(march *m, fw_hit_kind kind, double distance, fw_vec3 normal, uint64_t tree)
{
    if (m->hit.kind && distance >= m->limit)
        return; /* a trunk from the stretch before can reach into this one */
    m->limit = distance;
    m->hit = (fw_hit){kind,
                      fwi_along(m->origin, m->direction, distance),
                      fwi_unit(normal),
                      distance,
                      .tree = tree,
                      .fixture = fwi_id_is_fixture(tree)};
}

/* A ray within one cell, in that cell's coordinates. */
typedef struct cell_ray {
    double u, v, du, dv;
} cell_ray;

/*
 * Tests the part from t0 to t1, which lies over one triangle. The clearance carries over from the
 * part before, so rounding cannot let a ray slip between two triangles.
 */
static bool cross_facet(march *m, fwi_facet facet, cell_ray ray, double t0, double t1)
{
    const double at_origin = m->origin.y - (facet.height + facet.du * ray.u + facet.dv * ray.v);
    const double rate = m->direction.y - (facet.du * ray.du + facet.dv * ray.dv);
    const double before = isnan(m->clearance) ? at_origin + rate * t0 : m->clearance;
    const double after = at_origin + rate * t1;
    m->clearance = after;
    /* A ray that starts on the ground may leave it upwards. */
    if (before >= 0 ? after >= 0 : after < 0)
        return false;
    const fw_vec3 normal = {-facet.du / m->world->cell_x, 1, -facet.dv / m->world->cell_z};
    record(m, FW_HIT_GROUND, t0 + (t1 - t0) * before / (before - after), normal, 0);
    return true;
}

static bool cross_cell(march *m, const float *corner, size_t pitch, bool even, cell_ray ray,
                       double t0, double t1)
{
    const double side0 = fwi_diagonal_side(even, ray.u + ray.du * t0, ray.v + ray.dv * t0);
    const double side1 = fwi_diagonal_side(even, ray.u + ray.du * t1, ray.v + ray.dv * t1);
    if (side0 * side1 >= 0)
        return cross_facet(m, fwi_cell_facet(corner, pitch, even, side0 + side1), ray, t0, t1);
    const double middle = t0 + (t1 - t0) * side0 / (side0 - side1);
    return cross_facet(m, fwi_cell_facet(corner, pitch, even, side0), ray, t0, middle) ||
           cross_facet(m, fwi_cell_facet(corner, pitch, even, side1), ray, middle, t1);
}

/* A short part of the ray, with the ground under it and one cell more on every side. */
typedef struct stretch {
    double t0, t1;
    fw_axis x, z;
    float heights[SIDE * SIDE];
    float levels[SIDE * SIDE], flow_x[SIDE * SIDE], flow_z[SIDE * SIDE]; /* with `hits_water` */
} stretch;

static double depth_of_ray(const march *m, const stretch *s, size_t n, cell_ray ray, double t)
{
    /* On the very edge of a cell whose corners there are dry, the water would have no level. */
    const double u = fwi_clamp(ray.u + ray.du * t, 1e-9, 1 - 1e-9);
    const double v = fwi_clamp(ray.v + ray.dv * t, 1e-9, 1 - 1e-9);
    const fw_level sea = m->world->desc->sea_level;
    const double inland =
        fwi_water_in_cell(&s->levels[n], &s->flow_x[n], &s->flow_z[n], s->x.count, u, v).level;
    return (sea.enabled ? fwi_max(inland, sea.height) : inland) -
           (m->origin.y + m->direction.y * t);
}

/* Where the ray goes under water within cell `n`, unless it is under the ground there too. */
static bool cross_water(march *m, const stretch *s, size_t n, bool even, cell_ray ray, double t0,
                        double t1)
{
    double t = depth_of_ray(m, s, n, ray, t0) > 0 ? t0 : t1;
    if (!(depth_of_ray(m, s, n, ray, t) > 0))
        return false;
    for (int halvings = 0; halvings < 48; halvings++) { /* a river's surface is no plane */
        const double middle = (t0 + t) / 2;
        *(depth_of_ray(m, s, n, ray, middle) > 0 ? &t : &t0) = middle;
    }
    const double u = ray.u + ray.du * t, v = ray.v + ray.dv * t;
    const fwi_facet facet =
        fwi_cell_facet(&s->heights[n], s->x.count, even, fwi_diagonal_side(even, u, v));
    if (m->origin.y + m->direction.y * t <= facet.height + facet.du * u + facet.dv * v)
        return false;
    record(m, FW_HIT_WATER, t, (fw_vec3){0, 1, 0}, 0);
    return true;
}

static fw_axis cover(double start, double rate, const stretch *s, double step)
{
    const int64_t a = fwi_floor((start + rate * s->t0) / step);
    const int64_t b = fwi_floor((start + rate * s->t1) / step);
    const int64_t first = a < b ? a : b, last = a < b ? b : a;
    return (fw_axis){.step = step, .first = first - 1, .count = (uint32_t)(last - first + 4)};
}

static double leave_cell(double within, double rate)
{
    return rate == 0 ? (double)INFINITY : ((rate > 0 ? 1 : 0) - within) / rate;
}

static void cross_ground(march *m, const stretch *s)
{
    const fw_world *world = m->world;
    const double u = m->origin.x / world->cell_x, du = m->direction.x / world->cell_x;
    const double v = m->origin.z / world->cell_z, dv = m->direction.z / world->cell_z;
    const fw_axis x = s->x, z = s->z;

    uint32_t i = du < 0 ? x.count - 3 : 1, j = dv < 0 ? z.count - 3 : 1;
    const uint32_t last_i = x.count - 2 - i, last_j = z.count - 2 - j;
    for (double t0 = s->t0;;) {
        const cell_ray ray = {u - (double)(x.first + i), v - (double)(z.first + j), du, dv};
        const double next_i = i == last_i ? (double)INFINITY : leave_cell(ray.u, du);
        const double next_j = j == last_j ? (double)INFINITY : leave_cell(ray.v, dv);
        const double t = fwi_clamp(fwi_min(next_i, next_j), t0, s->t1);
        const size_t n = j * x.count + i;
        const bool even = fwi_cell_is_even(x.first + i, z.first + j);
        const bool wet = m->hits_water && cross_water(m, s, n, even, ray, t0, t);
        if (cross_cell(m, &s->heights[n], x.count, even, ray, t0, t) || wet || t == s->t1)
            return;
        if (next_i < next_j)
            i = du < 0 ? i - 1 : i + 1;
        else
            j = dv < 0 ? j - 1 : j + 1;
        t0 = t;
    }
}

static bool cross_trunk(void *user, const fwi_tree *found)
{
    march *m = user;
    if (fwi_species_is_prop(&m->world->flora->species[found->species])) {
        const fwi_prop_shape shape = fwi_tree_shape(m->world, found);
        fwi_line line = {m->origin, m->direction, .length = m->limit};
        if (fwi_prop_shape_cut(&shape, &line, &m->hit))
            m->limit = line.length;
        return true;
    }
    if (m->no_trunks)
        return true;
    const fw_tree *tree = &found->tree;
    const double size = tree->height, radius = tree->trunk_radius;
    const fw_vec3 from = fwi_along(m->origin, tree->position, -1), d = m->direction;

    double enter = -INFINITY, leave = INFINITY;
    fwi_clip(from.y, d.y, 0, size * FWI_TRUNK_HEIGHT, &enter, &leave);
    fw_vec3 normal = {0, d.y > 0 ? -1 : 1, 0};

    const double level = d.x * d.x + d.z * d.z;
    const double nearest = level > 0 ? -(from.x * d.x + from.z * d.z) / level : 0;
    const fw_vec3 closest = fwi_along(from, d, nearest);
    const double inside = radius * radius - (closest.x * closest.x + closest.z * closest.z);
    if (inside <= 0)
        return true;
    if (level > 0) {
        const double half = sqrt(inside / level);
        leave = fwi_min(leave, nearest + half);
        if (nearest - half > enter) {
            enter = nearest - half;
            normal = (fw_vec3){from.x + d.x * enter, 0, from.z + d.z * enter};
        }
    }
    if (enter >= 0 && enter <= leave && enter < m->limit)
        record(m, FW_HIT_TREE, enter, normal, tree->id);
    return true;
}

static void cross_trunks(march *m, double t0, double t1)
{
    const double reach = m->world->flora->reaches[0].trunk;
    const fw_vec3 a = fwi_along(m->origin, m->direction, t0);
    const fw_vec3 b = fwi_along(m->origin, m->direction, t1);
    const fw_region swept = {fwi_min(a.x, b.x) - reach, fwi_min(a.z, b.z) - reach,
                             fwi_max(a.x, b.x) + reach, fwi_max(a.z, b.z) + reach};
    const fwi_flora *flora = m->world->flora;
    for (uint32_t stand = 0; stand < flora->stand_count; stand++)
        if (!stand || !flora->species[flora->stands[stand].species].desc->passable)
            m->failed |=
                fwi_trees_visit(m->world, stand, swept, cross_trunk, m) == FWI_VISIT_FAILED;
}

/* Scattering trees costs far more than sampling the ground, so it is kept to where they can be. */
static bool may_meet_trunks(const march *m, const stretch *s)
{
    const double tallest = fwi_flora_top(m->world->flora);
    if (m->world->flora->reaches[0].trunk > fwi_min(m->world->cell_x, m->world->cell_z))
        return true; /* a trunk could reach in from ground that was not sampled */
    float top = -INFINITY;
    for (uint32_t n = 0; n < s->x.count * s->z.count; n++)
        top = fwi_maxf(top, s->heights[n]);
    return m->origin.y + fwi_min(m->direction.y * s->t0, m->direction.y * s->t1) <= top + tallest;
}

static void walk(march *m, bool with_trees)
{
    const fw_world *world = m->world;
    const double tallest = with_trees ? fwi_flora_top(world->flora) : 0;
    double t0 = 0, t1 = m->limit;
    fwi_range ground = fwi_relief_range(world);
    if (m->hits_water) {
        fw_water water;
        m->failed = !fwi_water_at(world, m->origin.x, m->origin.z, &water);
        m->hits_water = !(water.kind && m->origin.y < water.level);
        ground.high = fwi_max(ground.high, fwi_sea_height(world));
    }
    fwi_clip(m->origin.y, m->direction.y, ground.low - tallest - 1, ground.high + tallest + 1, &t0,
             &t1);
    const double length = STRETCH / fwi_max(fabs(m->direction.x) / world->cell_x,
                                            fwi_max(fabs(m->direction.z) / world->cell_z, 1e-9));
    stretch s = {.t1 = t0};
    const fwi_water_grid grid = {s.heights, s.levels, s.flow_x, s.flow_z};
    while (!m->failed && s.t1 < fwi_min(t1, m->limit)) {
        s.t0 = s.t1;
        s.t1 = fwi_min(s.t0 + length, t1);
        s.x = cover(m->origin.x, m->direction.x, &s, world->cell_x);
        s.z = cover(m->origin.z, m->direction.z, &s, world->cell_z);
        m->failed = !(m->hits_water ? fwi_water_sample(world, &s.x, &s.z, &grid)
                                    : fwi_ground_grid(world, &s.x, &s.z, s.heights));
        if (m->failed)
            return;
        cross_ground(m, &s);
        if (with_trees && may_meet_trunks(m, &s))
            cross_trunks(m, s.t0, s.t1);
    }
}

/* The heights between which a ray or a swept sphere can meet anything. */
static fwi_range occupied_heights(const fw_world *world)
{
    const double margin = FW_MAX_RADIUS + 1;
    if (fwi_is_blocks(world)) {
        int64_t low, high;
        fwi_blocks_edited_span(world, &low, &high);
        return (fwi_range){(double)(low + fwi_blocks_base(world)) - margin,
                           (double)(high + fwi_blocks_base(world)) + margin};
    }
    const fwi_range ground = fwi_relief_range(world);
    const double tallest = fwi_flora_top(world->flora);
    return (fwi_range){ground.low - tallest - margin, ground.high + tallest + margin};
}

/* A part of a ray, as distances from its origin. */
typedef struct extent {
    double start, end;
} extent;

/*
 * The part to follow of a ray that has no length of its own. Its way through empty sky costs
 * nothing, so only its way across the map at occupied heights counts towards FW_MAX_DISTANCE.
 */
static extent default_extent(const fw_world *world, fw_vec3 origin, fw_vec3 direction)
{
    const fwi_range land = occupied_heights(world);
    const fwi_bounds props = fwi_props_bounds(world->props);
    const fwi_range heights = {fwi_min(land.low, props.low.y - FW_MAX_RADIUS - 1),
                               fwi_max(land.high, props.high.y + FW_MAX_RADIUS + 1)};
    double t0 = 0, t1 = INFINITY;
    fwi_clip(origin.y, direction.y, heights.low, heights.high, &t0, &t1);
    fwi_clip(origin.x, direction.x, -FW_MAX_COORDINATE, FW_MAX_COORDINATE, &t0, &t1);
    fwi_clip(origin.z, direction.z, -FW_MAX_COORDINATE, FW_MAX_COORDINATE, &t0, &t1);
    if (t0 > t1)
        return (extent){0, FW_MAX_DISTANCE};
    const double across = sqrt(direction.x * direction.x + direction.z * direction.z);
    if (across > 0)
        t1 = fwi_min(t1, t0 + FW_MAX_DISTANCE / across);
    return (extent){t0, fwi_max(t1, FW_MAX_DISTANCE)};
}

/* A sweep takes time all along its way, so it is moved up to the start of `part`. */
static fw_result sweep(const fw_world *world, fw_ray ray, extent part, fw_hit *out_hit,
                       fw_error *error)
{
    ray.origin = fwi_along(ray.origin, fwi_unit(ray.direction), part.start);
    ray.max_distance = part.end - part.start;
    const fw_result result = fwi_sweep_once(world, &ray, out_hit, error);
    if (out_hit->kind != FW_HIT_NONE)
        out_hit->distance += part.start;
    return result;
}

static fw_result cast_ray(const fw_world *world, const fw_ray *ray, fw_hit *out_hit,
                          fw_error *error)
{
    if (!fwi_in_range(ray->origin))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a ray must start within %g m of the origin", FW_MAX_COORDINATE);
    if (!fwi_is_finite(ray->direction) || fwi_is_zero(ray->direction))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a ray's direction must be finite and not zero");
    if (!(ray->max_distance >= 0 && ray->max_distance <= FW_MAX_DISTANCE))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a ray's length is %g, but must be from 0 to %.0f", ray->max_distance,
                        FW_MAX_DISTANCE);
    const fw_vec3 direction = fwi_unit(ray->direction);
    const extent part = ray->max_distance > 0 ? (extent){0, ray->max_distance}
                                              : default_extent(world, ray->origin, direction);
    if (ray->radius != 0)
        return sweep(world, *ray, part, out_hit, error);

    march m = {.world = world,
               .origin = ray->origin,
               .direction = direction,
               .clearance = NAN,
               .limit = part.end,
               .no_trunks = ray->no_trunks,
               .hits_water = ray->hits_liquids};
    fw_hit prop = {0};
    if (fwi_props_cut(world->props, (fwi_line){m.origin, direction, .length = m.limit}, &prop))
        m.limit = fwi_max(prop.distance, 1e-9);
    fw_ray whole = *ray;
    whole.direction = direction;
    whole.max_distance = m.limit;
    if (fwi_is_blocks(world))
        m.failed = !fwi_blocks_ray(world, &whole, &m.hit);
    else
        walk(&m, !ray->no_trees && !fwi_stand_is_empty(world, 0));
    if (m.failed)
        return FWI_GENERATOR_FAILED(world, error);
    if (prop.kind && !(m.hit.kind && m.hit.distance < prop.distance))
        m.hit = prop;
    const fw_vec3 a = m.origin,
                  b = fwi_along(a, m.direction, m.hit.kind ? m.hit.distance : m.limit);
    const fw_region crossed = {fwi_min(a.x, b.x), fwi_min(a.z, b.z), fwi_max(a.x, b.x),
                               fwi_max(a.z, b.z)};
    const fw_result result = fwi_edits_fault(world->edits, crossed, error);
    if (result == FW_OK)
        *out_hit = m.hit;
    return result;
}

fw_result fw_world_ray(const fw_world *world, const fw_ray *ray, fw_hit *out_hit, fw_error *error)
{
    *out_hit = (fw_hit){0};
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result = cast_ray(fwi_snapshot_take(world, &snapshot), ray, out_hit, error);
    fwi_snapshot_release(&snapshot);
    return result;
}
