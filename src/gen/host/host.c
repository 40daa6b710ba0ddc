#include "gen/host/host.h"

#include "base/maths.h"
#include "gen/heightmap/heightmap.h"

#define REFUSE(...) FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static fw_result check_heights(fw_world_desc *desc, fw_error *error)
{
    fw_height_source *source = &desc->source;
    if (!fwi_height_source_is_given(source))
        return source->is_empty ? REFUSE("source.is_empty needs heights or try_heights") : FW_OK;
    if (source->heights && source->try_heights)
        return REFUSE("a height source takes heights or try_heights, not both");
    if (fwi_heightmap_is_given(&desc->heightmap))
        return REFUSE("a world takes a heightmap or a height source, not both");
    if (source->min_height == 0 && source->max_height == 0) {
        source->min_height = -16384;
        source->max_height = 16384;
    }
    if (!(-FW_MAX_HEIGHT <= source->min_height && source->min_height <= source->max_height &&
          source->max_height <= FW_MAX_HEIGHT))
        return REFUSE("the height source's range is %g to %g, but must ascend within %.0f m of 0",
                      source->min_height, source->max_height, FW_MAX_HEIGHT);
    return FW_OK;
}

static fw_result check_blocks(fw_world_desc *desc, fw_error *error)
{
    fw_block_source *source = &desc->blocks.source;
    if (!fwi_block_source_is_given(source))
        return source->is_empty ? REFUSE("blocks.source.is_empty needs blocks or try_blocks")
                                : FW_OK;
    if (source->blocks && source->try_blocks)
        return REFUSE("a block source takes blocks or try_blocks, not both");
    if (desc->ground != FW_GROUND_BLOCKS)
        return REFUSE("a block source needs world.ground to be blocks");
    if (fwi_heightmap_is_given(&desc->heightmap) || fwi_height_source_is_given(&desc->source))
        return REFUSE("a world takes its own blocks or heights, not both");
    if (source->min_height == 0 && source->max_height == 0) {
        source->min_height = -1024;
        source->max_height = 1024;
    }
    if (!(-FW_MAX_HEIGHT <= source->min_height && source->min_height < source->max_height &&
          source->max_height <= FW_MAX_HEIGHT))
        return REFUSE("the block source's range is %g to %g, but must ascend within %.0f m of 0",
                      source->min_height, source->max_height, FW_MAX_HEIGHT);
    return FW_OK;
}

fw_result fwi_host_check(fw_world_desc *desc, fw_error *error)
{
    const fw_result result = check_heights(desc, error);
    return result == FW_OK ? check_blocks(desc, error) : result;
}

static fw_region region_around(const fw_axis *x, const fw_axis *z)
{
    return (fw_region){fwi_axis_at(x, 0), fwi_axis_at(z, 0),
                       nextafter(fwi_axis_at(x, x->count - 1), INFINITY),
                       nextafter(fwi_axis_at(z, z->count - 1), INFINITY)};
}

bool fwi_host_heights(const fw_height_source *source, const fw_axis *x, const fw_axis *z,
                      float *out)
{
    const bool empty = source->is_empty && source->is_empty(source->user, region_around(x, z));
    if (!empty && source->heights) {
        source->heights(source->user, x, z, out);
        return true;
    }
    if (!empty && source->try_heights(source->user, x, z, out))
        return true;
    for (size_t i = 0; i < (size_t)x->count * z->count; i++)
        out[i] = (float)source->min_height;
    return empty;
}
