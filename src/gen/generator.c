#include "gen/generator.h"

#include "base/maths.h"
#include "gen/host/host.h"
#include "gen/v1/v1.h"

fw_result fwi_generator_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                               fw_error *error)
{
    *out_generator = NULL;
    const fw_result result = fwi_host_check(desc, error);
    if (result != FW_OK)
        return result;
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
        high = fwi_maxf(high, column->height + column->overhang);
        lowest_water = fwi_minf(lowest_water, column->water);
        highest_water = fwi_maxf(highest_water, column->water);
    }
    return (fwi_column_bounds){fwi_floor(low) - 1, fwi_floor(high) + 1, lowest_water,
                               highest_water};
}
