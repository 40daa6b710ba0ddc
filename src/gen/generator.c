#include "gen/generator.h"

#include "base/maths.h"
#include "gen/host/host.h"
#include "gen/v1/v1.h"
#include "gen/v2/v2.h"

fw_result fwi_generator_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                               fw_error *error)
{
    *out_generator = NULL;
    const fw_result result = fwi_host_check(desc, error);
    if (result != FW_OK)
        return result;
    if (desc->generator == 2)
        return fwi_v2_create(desc, simd, out_generator, error);
    return fwi_block_source_is_given(&desc->blocks.source)
               ? fwi_host_blocks_create(desc, simd, out_generator, error)
               : fwi_v1_create(desc, simd, out_generator, error);
}

void fwi_generator_destroy(fwi_generator *generator)
{
    if (generator)
        generator->ops->destroy(generator);
}

fwi_column_bounds fwi_columns_bounds(const fwi_column *columns, size_t count)
{
    float low = INFINITY, high = -INFINITY, lowest_water = INFINITY, highest_water = -INFINITY;
    for (const fwi_column *column = columns; column < columns + count; column++) {
        low = fwi_minf(low, column->height - column->overhang - (float)column->soil_depth);
        high = fwi_maxf(high, fwi_column_top(column));
        lowest_water = fwi_minf(lowest_water, column->water);
        highest_water = fwi_maxf(highest_water, column->water);
    }
    return (fwi_column_bounds){fwi_floor(low) - 1, fwi_floor(high) + 1, lowest_water,
                               highest_water};
}

uint32_t fwi_small_grids_gather(fwi_small_grid *grids, uint32_t count, fwi_points *out_points,
                                float *out_targets[FWI_MOST_POINTS])
{
    uint32_t taken = 0, n = 0;
    for (; taken < count && n + FWI_SMALL_GRID <= FWI_MOST_POINTS; taken++) {
        fwi_small_grid *grid = &grids[taken];
        for (uint32_t j = 0, at = 0; j < grid->z.count; j++) {
            for (uint32_t i = 0; i < grid->x.count; i++, at++) {
                if (grid->unused >> at & 1)
                    continue;
                out_points->x.at[n] = fwi_axis_at(&grid->x, i);
                out_points->z.at[n] = fwi_axis_at(&grid->z, j);
                out_targets[n++] = &grid->heights[at];
            }
        }
    }
    fwi_points_finish(out_points, n);
    return taken;
}
