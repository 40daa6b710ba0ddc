#include "io/raster.h"

#include "base/memory.h"
#include "io/load.h"
#include "io/png_file.h"

#include <math.h>

static uint32_t channel_count(const fwi_png *png)
{
    return (png->colour ? 3u : 1u) + png->alpha;
}

static uint32_t value_at(const void *pixels, const fwi_png *png, size_t at)
{
    return png->depth == 16 ? ((const uint16_t *)pixels)[at] : ((const uint8_t *)pixels)[at];
}

/* Says whether every pixel was grey. The weights are the luma of Rec. 709. */
static bool convert(const void *pixels, const fwi_png *png, const fwi_raster *raster)
{
    const size_t channels = channel_count(png);
    const size_t step = png->colour ? 1 : 0;
    bool grey = true;
    for (size_t i = 0; i < fwi_raster_count(raster); i++) {
        const size_t at = i * channels;
        if (png->alpha && value_at(pixels, png, at + channels - 1) == 0) {
            raster->samples[i] = NAN;
            continue;
        }
        const uint32_t r = value_at(pixels, png, at);
        const uint32_t g = value_at(pixels, png, at + step);
        const uint32_t b = value_at(pixels, png, at + 2 * step);
        grey &= r == g && g == b;
        raster->samples[i] = (float)((2126 * r + 7152 * g + 722 * b) / 10000.0);
    }
    return grey;
}

fw_result fwi_raster_read_png(const fwi_raster_source *source, fwi_raster *raster, fw_error *error)
{
    fwi_contents file = {0};
    fwi_png png = {0};
    void *pixels = NULL;
    fw_result result = fwi_picture_read(&source->file, &source->desc->allocator, &file, error);
    if (result == FW_OK)
        result = fwi_png_open(&file, &png, error);
    if (result == FW_OK)
        result = fwi_raster_set_size(source, raster, png.width, png.height, error);
    if (result == FW_OK)
        result = fwi_png_check(&png, error);
    if (result == FW_OK)
        result = fwi_png_unpack(&png, channel_count(&png), png.depth == 16, &pixels, error);
    fwi_free(source->desc->allocator, file.bytes);

    if (result == FW_OK)
        result = fwi_raster_allocate(source, raster, error);
    if (result == FW_OK && !convert(pixels, &png, raster))
        FWI_WARN(source->desc, "%s: is in colour, so its luminance is taken as height",
                 source->file.path);
    raster->top_level = png.depth == 16 ? UINT16_MAX : UINT8_MAX;
    free(pixels);
    return result;
}
