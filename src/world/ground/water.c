#include "world/ground/water.h"

#include "base/maths.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"

bool fwi_may_have_inland_water(const fw_world *world)
{
    return world->generator->ops->land || fwi_edits_summary(world->edits).has_top[FWI_LAKE_RECORD];
}

bool fwi_water_sample(const fw_world *world, const fw_axis *x, const fw_axis *z,
                      const fwi_water_grid *out)
{
    const fwi_generator *generator = world->generator;
    const size_t count = (size_t)x->count * z->count;
    const fwi_land land = {.heights = out->heights,
                           .water = out->levels,
                           .flow_x = out->flow_x,
                           .flow_z = out->flow_z};
    if (!(generator->ops->land ? generator->ops->land(generator, x, z, &land)
                               : fwi_ground_generate(world, x, z, out->heights)) ||
        !fwi_relief_apply(world, x, z, out->heights))
        return false;
    for (size_t n = 0; !generator->ops->land && n < count; n++)
        out->levels[n] = -INFINITY;
    fwi_lakes_apply(world, x, z, out->levels, out->flow_x, out->flow_z);
    const float sea = fwi_sea_height(world);
    for (size_t n = 0; n < count; n++)
        if (!fwi_is_wet(out->levels[n], out->heights[n], sea))
            out->levels[n] = -INFINITY;
    return true;
}

/*
 * Bilinear weights, shared out among the wet corners, agree along the edges of cells. Levels are
 * summed as differences, so that a lake's is exact.
 */
fwi_water_surface fwi_water_in_cell(const float *levels, const float *flow_x, const float *flow_z,
                                    size_t pitch, double u, double v)
{
    const size_t corners[4] = {0, 1, pitch, pitch + 1};
    const double weights[4] = {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v};
    const double highest =
        fwi_maxf(fwi_maxf(levels[0], levels[1]), fwi_maxf(levels[pitch], levels[pitch + 1]));
    double sum = 0, drop = 0, east = 0, south = 0;
    for (int k = 0; k < 4; k++) {
        const size_t n = corners[k];
        if (levels[n] == -INFINITY)
            continue;
        sum += weights[k];
        drop += weights[k] * (highest - levels[n]);
        east += weights[k] * flow_x[n];
        south += weights[k] * flow_z[n];
    }
    return sum > 0 ? (fwi_water_surface){highest - drop / sum, east / sum, south / sum}
                   : (fwi_water_surface){.level = -INFINITY};
}

bool fwi_water_at(const fw_world *world, double x, double z, fw_water *out)
{
    const fw_axis across = {0, world->cell_x, fwi_floor(x / world->cell_x), 2};
    const fw_axis down = {0, world->cell_z, fwi_floor(z / world->cell_z), 2};
    float heights[4], levels[4], flow_x[4], flow_z[4];
    *out = (fw_water){0};
    if (!fwi_water_sample(world, &across, &down,
                          &(fwi_water_grid){heights, levels, flow_x, flow_z}))
        return false;
    const double u = x / world->cell_x - (double)across.first;
    const double v = z / world->cell_z - (double)down.first;
    const bool even = fwi_cell_is_even(across.first, down.first);
    const fwi_facet facet = fwi_cell_facet(heights, 2, even, fwi_diagonal_side(even, u, v));
    const double ground = facet.height + facet.du * u + facet.dv * v;

    const fwi_water_surface inland = fwi_water_in_cell(levels, flow_x, flow_z, 2, u, v);
    const fw_vec3 flow = {inland.flow_x, 0, inland.flow_z};
    const fw_level sea = world->desc->sea_level;
    if (inland.level > ground)
        *out = (fw_water){fwi_is_zero(flow) ? FW_WATER_LAKE : FW_WATER_RIVER, inland.level,
                          inland.level - ground, flow};
    else if (sea.enabled && sea.height > ground)
        *out = (fw_water){.kind = FW_WATER_SEA, .level = sea.height, .depth = sea.height - ground};
    return true;
}
