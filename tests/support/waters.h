/* Hollows and rivers for the tests of inland water. Generated places are found by search. */
#ifndef WATERS_H
#define WATERS_H

#include "support/hooks.h"
#include "support/test.h"
#include "support/worlds.h"

static inline fw_water water_at(const fw_world *world, double x, double z)
{
    fw_water water;
    assert_ok(fw_world_water(world, x, z, &water, NULL));
    return water;
}

static inline fw_result fill_lake(fw_world *world, double x, double z, double level,
                                  fw_error *error)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_LAKE, .lake = {x, z, .level = level}}, 1, error);
}

static inline fw_result drain_lake(fw_world *world, double x, double z)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_LAKE, .lake = {x, z, .drain = true}}, 1, NULL);
}

/* A cone of a crater at the origin: its floor is at 100, and its rim at 120 and 60 m out. */
static inline void crater_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)fmax(120 - fabs(hypot(fw_axis_at(x, i), fw_axis_at(z, j)) - 60) / 3, 0);
}

static inline fw_world_desc crater(void)
{
    return (fw_world_desc){.source = {.heights = crater_heights}};
}

/* A place in the middle of a generated river. */
typedef struct reach {
    fw_vec3 at, downstream, across; /* the last two are level, and of length 1 */
    double width;
} reach;

static inline fw_vec3 beside_reach(reach r, double across)
{
    return (fw_vec3){r.at.x + r.across.x * across, r.at.y, r.at.z + r.across.z * across};
}

static inline bool has_low_banks(const fw_world *world, reach r)
{
    for (int side = -1; side <= 1; side += 2) {
        const fw_vec3 at = beside_reach(r, side * (r.width / 2 + 5));
        const double rise = fw_world_height(world, at.x, at.z) - r.at.y;
        if (rise < 0 || rise > 2)
            return false;
    }
    return true;
}

typedef struct reach_search {
    const fw_world *world;
    double least_depth, most_depth, least_slope, most_slope;
    reach found;
} reach_search;

static inline bool try_river(void *user, const fw_river *river)
{
    reach_search *s = user;
    for (uint32_t n = river->point_count / 2; n + 1 < river->point_count; n += 2) {
        const fw_vec3 a = river->points[n], b = river->points[n + 1];
        const double run = hypot(b.x - a.x, b.z - a.z), slope = (a.y - b.y) / run;
        if (!(a.y > 20 && slope >= s->least_slope && slope <= s->most_slope))
            continue;
        const fw_water water = water_at(s->world, a.x, a.z);
        if (water.kind != FW_WATER_RIVER || water.depth < s->least_depth ||
            water.depth > s->most_depth)
            continue;
        const fw_vec3 way = {(b.x - a.x) / run, 0, (b.z - a.z) / run};
        const reach r = {{a.x, water.level, a.z}, way, {-way.z, 0, way.x}, river->width};
        if (s->least_slope < 0.1 && !has_low_banks(s->world, r))
            continue;
        s->found = r;
        return false;
    }
    return true;
}

static inline reach find_reach(const fw_world *world, double least_depth, double most_depth,
                               double least_slope, double most_slope)
{
    reach_search s = {world, least_depth, most_depth, least_slope, most_slope, .found.width = 0};
    assert_ok(fw_world_rivers(world, (fw_region){-3e4, -3e4, 3e4, 3e4}, try_river, &s, NULL));
    if (s.found.width == 0)
        FAIL("there is no river that is %g to %g m deep", least_depth, most_depth);
    return s.found;
}

static inline reach find_deep_reach(const fw_world *world)
{
    return find_reach(world, 2, 10, 0.0005, 0.01);
}

#endif
