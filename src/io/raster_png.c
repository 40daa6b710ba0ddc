#include "io/raster.h"

#include "base/memory.h"
#include "io/load.h"
#include "io/png_codec.h"

#include <math.h>
#include <zlib.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_OVERHEAD = 12, /* length, type and checksum */
    HEADER_BYTES = SIGNATURE_BYTES + CHUNK_OVERHEAD + 13,
    MAX_BYTES = 1 << 30, /* of the file, and of its pixels: stb counts in ints */
    BEST_DEFLATE_RATIO = 1032
};

enum { HAS_COLOUR = 2, HAS_ALPHA = 4 }; /* bits of the colour type */

typedef struct pixel_layout {
    uint32_t depth; /* bits a value */
    bool colour, alpha;
} pixel_layout;

static uint32_t big_endian_at(const uint8_t *b)
{
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static uint32_t channel_count(const pixel_layout *layout)
{
    return (layout->colour ? 3u : 1u) + layout->alpha;
}

static fw_result damaged(const fwi_file *file, const char *how, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the PNG is %s", file->path, how);
}

static fw_result read_header(const fwi_raster_source *source, fwi_raster *raster,
                             uint8_t header[HEADER_BYTES], pixel_layout *out_layout,
                             fw_error *error)
{
    const fwi_file *file = &source->file;
    if (file->size < HEADER_BYTES)
        return damaged(file, "truncated", error);
    const fw_result result = fwi_file_read(file, header, HEADER_BYTES, error);
    if (result != FW_OK)
        return result;
    if (memcmp(header, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16) != 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a PNG", file->path);
    *out_layout = (pixel_layout){header[24], header[25] & HAS_COLOUR, header[25] & HAS_ALPHA};
    return fwi_raster_set_size(source, raster, big_endian_at(header + 16),
                               big_endian_at(header + 20), error);
}

/* stb skips checksums, and would turn a flipped bit into wrong ground. */
static fw_result check_chunks(const fwi_file *file, const uint8_t *png, pixel_layout *layout,
                              fw_error *error)
{
    for (uint64_t at = SIGNATURE_BYTES; at + CHUNK_OVERHEAD <= file->size;) {
        const uint32_t length = big_endian_at(png + at);
        const uint8_t *type = png + at + 4;
        at += CHUNK_OVERHEAD + (uint64_t)length;
        if (at > file->size)
            break;
        if (crc32(0, type, 4 + length) != big_endian_at(type + 4 + length))
            return damaged(file, "damaged: a checksum is wrong", error);
        layout->alpha |= memcmp(type, "tRNS", 4) == 0;
        if (memcmp(type, "IEND", 4) == 0)
            return FW_OK;
    }
    return damaged(file, "truncated", error);
}

static fw_result too_large(const fwi_file *file, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%s: exceeds the limit of 1 GiB for a PNG, packed or unpacked; convert it to "
                    ".r16 or GeoTIFF",
                    file->path);
}

static fw_result decode(const fwi_file *file, const uint8_t *png, const fwi_raster *raster,
                        const pixel_layout *layout, void **out_pixels, fw_error *error)
{
    const uint64_t count = fwi_raster_count(raster);
    const bool wide = layout->depth == 16;
    if (count * channel_count(layout) * (wide ? 2 : 1) > MAX_BYTES)
        return too_large(file, error);
    if (count * layout->depth / 8 > file->size * BEST_DEFLATE_RATIO)
        return damaged(file, "damaged: it is too short for the size that it declares", error);

    const fw_result result =
        fwi_png_decode(png, (int)file->size, (int)channel_count(layout), wide, out_pixels);
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_NO_MEMORY(error, file->path);
    return result == FW_OK ? FW_OK : damaged(file, "damaged: it cannot be unpacked", error);
}

static fw_result read_pixels(const fwi_raster_source *source, fwi_raster *raster,
                             pixel_layout *out_layout, void **out_pixels, fw_error *error)
{
    const fwi_file *file = &source->file;
    uint8_t header[HEADER_BYTES];
    fw_result result = read_header(source, raster, header, out_layout, error);
    if (result != FW_OK)
        return result;
    if (file->size > MAX_BYTES)
        return too_large(file, error);

    uint8_t *png = fwi_alloc(&source->desc->allocator, (size_t)file->size);
    if (!png)
        return FWI_NO_MEMORY(error, file->path);
    memcpy(png, header, HEADER_BYTES);
    result = fwi_file_read(file, png + HEADER_BYTES, (size_t)file->size - HEADER_BYTES, error);
    if (result == FW_OK)
        result = check_chunks(file, png, out_layout, error);
    if (result == FW_OK)
        result = decode(file, png, raster, out_layout, out_pixels, error);
    fwi_free(source->desc->allocator, png);
    return result;
}

static uint32_t value_at(const void *pixels, const pixel_layout *layout, size_t at)
{
    return layout->depth == 16 ? ((const uint16_t *)pixels)[at] : ((const uint8_t *)pixels)[at];
}

/* Says whether every pixel was grey. The weights are the luma of Rec. 709. */
static bool convert(const void *pixels, const pixel_layout *layout, const fwi_raster *raster)
{
    const size_t channels = channel_count(layout);
    const size_t step = layout->colour ? 1 : 0;
    bool grey = true;
    for (size_t i = 0; i < fwi_raster_count(raster); i++) {
        const size_t at = i * channels;
        if (layout->alpha && value_at(pixels, layout, at + channels - 1) == 0) {
            raster->samples[i] = NAN;
            continue;
        }
        const uint32_t r = value_at(pixels, layout, at);
        const uint32_t g = value_at(pixels, layout, at + step);
        const uint32_t b = value_at(pixels, layout, at + 2 * step);
        grey &= r == g && g == b;
        raster->samples[i] = (float)((2126 * r + 7152 * g + 722 * b) / 10000.0);
    }
    return grey;
}

fw_result fwi_raster_read_png(const fwi_raster_source *source, fwi_raster *raster, fw_error *error)
{
    pixel_layout layout = {0};
    void *pixels = NULL;
    fw_result result = read_pixels(source, raster, &layout, &pixels, error);
    if (result == FW_OK)
        result = fwi_raster_allocate(source, raster, error);
    if (result == FW_OK && !convert(pixels, &layout, raster))
        FWI_WARN(source->desc, "%s: is in colour, so its luminance is taken as height",
                 source->file.path);
    raster->top_level = layout.depth == 16 ? UINT16_MAX : UINT8_MAX;
    free(pixels);
    return result;
}
