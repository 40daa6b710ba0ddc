#include "io/raster.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>

fw_result fwi_raster_set_size(const fwi_raster_source *source, fwi_raster *raster, uint64_t width,
                              uint64_t height, fw_error *error)
{
    if (width < 2 || height < 2 || width > FW_MAX_HEIGHTMAP_SIDE || height > FW_MAX_HEIGHTMAP_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: %" PRIu64 " x %" PRIu64
                        " is outside the heightmap limit of 2 to %d samples a side",
                        source->file.path, width, height, FW_MAX_HEIGHTMAP_SIDE);
    raster->width = (uint32_t)width;
    raster->height = (uint32_t)height;
    return FW_OK;
}

fw_result fwi_raster_allocate(const fwi_raster_source *source, fwi_raster *raster, fw_error *error)
{
    const size_t count = fwi_raster_count(raster);
    if (count <= SIZE_MAX / sizeof(float))
        raster->samples = fwi_alloc(&source->desc->allocator, count * sizeof(float));
    if (!raster->samples)
        return FWI_FAIL(error, FW_ERROR_OUT_OF_MEMORY, "%s: out of memory for %u x %u samples",
                        source->file.path, raster->width, raster->height);
    return FW_OK;
}
