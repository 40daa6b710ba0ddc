/* A PNG's pixels as heights. They are read a row at a time, since a map may be very large. */
#include "io/heightmap/raster.h"

#include "base/memory.h"
#include "io/heightmap/height_colours.h"
#include "io/image/png_input.h"
#include "io/load.h"

#include <math.h>

typedef struct png_reader {
    png_structp png;
    png_infop info;
    fwi_png_input input;
    bool told_of_colour;
    int passes;
    size_t row_bytes;
    uint8_t *pixels; /* one row, or all of an interlaced file */
} png_reader;

/* Any call into libpng may jump back here. */
static fw_result guard(fw_result (*step)(fwi_raster *, uint32_t), fwi_raster *raster, uint32_t z,
                       fw_error *error)
{
    png_reader *const r = raster->reader;
    r->input.error = error;
    if (setjmp(png_jmpbuf(r->png)))
        return r->input.result;
    return step(raster, z);
}

static fw_result read_header(fwi_raster *raster, uint32_t unused)
{
    (void)unused;
    png_reader *r = raster->reader;
    fwi_png_read_header(r->png, r->info);
    const fw_result result =
        fwi_raster_set_size(raster, png_get_image_width(r->png, r->info),
                            png_get_image_height(r->png, r->info), r->input.error);
    if (result != FW_OK)
        return result;
    fwi_png_check_length(r->png, r->info);

    raster->top_level = png_get_bit_depth(r->png, r->info) == 16 ? UINT16_MAX : UINT8_MAX;
    png_set_expand(r->png);
    r->passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    r->row_bytes = png_get_rowbytes(r->png, r->info);
    const uint64_t bytes = (uint64_t)r->row_bytes * (r->passes > 1 ? raster->height : 1);
    raster->block_bytes = bytes;
    r->pixels = bytes <= SIZE_MAX ? fwi_alloc(&raster->source.desc.allocator, (size_t)bytes) : NULL;
    return r->pixels ? FW_OK : FWI_NO_MEMORY(r->input.error, raster->file.path);
}

static fw_result unpack_row(fwi_raster *raster, uint32_t z)
{
    const png_reader *r = raster->reader;
    if (r->passes == 1)
        png_read_row(r->png, r->pixels, NULL);
    else if (z == 0)
        for (size_t i = 0; i < (size_t)r->passes * raster->height; i++)
            png_read_row(r->png, r->pixels + i % raster->height * r->row_bytes, NULL);
    if (z + 1 == raster->height)
        png_read_end(r->png, NULL);
    return FW_OK;
}

/* The weights are the luma of Rec. 709. */
static fw_result read_row(fwi_raster *raster, uint32_t z, float *out, fw_error *error)
{
    const fw_result result = guard(unpack_row, raster, z, error);
    if (result != FW_OK)
        return result;
    png_reader *r = raster->reader;
    const uint8_t *next = r->pixels + (r->passes > 1 ? z * r->row_bytes : 0);
    const size_t channels = png_get_channels(r->png, r->info);
    const bool wide = raster->top_level == UINT16_MAX;
    bool coloured = false;
    for (size_t x = 0; x < raster->width; x++) {
        int32_t p[4] = {0};
        for (size_t c = 0; c < channels; c++, next += 1 + wide)
            p[c] = wide ? next[0] << 8 | next[1] : next[0];
        const bool grey = channels < 3 || (p[0] == p[1] && p[1] == p[2]);
        const bool clear = (channels == 2 && p[1] == 0) || (channels == 4 && p[3] == 0);
        if (raster->encoding != FWI_GREY) {
            out[x] = clear ? NAN : (float)(p[0] << 16 | p[1] << 8 | p[2]);
            continue;
        }
        coloured |= !grey && !clear;
        out[x] = clear  ? NAN
                 : grey ? (float)p[0]
                        : (float)((2126 * p[0] + 7152 * p[1] + 722 * p[2]) / 10000.0);
    }
    if (coloured && !r->told_of_colour)
        FWI_WARN(&raster->source.desc, "%s: is in colour, so its luminance is taken as height",
                 raster->file.path);
    r->told_of_colour |= coloured;
    return FW_OK;
}

static void release(fwi_raster *raster)
{
    png_reader *r = raster->reader;
    png_destroy_read_struct(&r->png, &r->info, NULL);
    fwi_free(raster->source.desc.allocator, r->pixels);
}

/*
 * Detects the encoding in a pass of its own. Most ordinary pictures are ruled out by their first
 * row.
 */
static fw_result recognise(fwi_raster *raster, fw_error *error)
{
    fwi_heightmap_settings settings = *raster->source.settings;
    settings.encoding = FWI_GREY;
    fwi_raster_source source = raster->source;
    source.settings = &settings;
    source.desc.logger = (fw_logger){0};
    fwi_raster scout;
    fwi_colour_evidence evidence = {0};
    fw_result result = fwi_raster_open(&source, &scout, error);
    for (uint32_t z = 0; result == FW_OK && z < scout.height; z++) {
        const png_reader *r = scout.reader;
        result = guard(unpack_row, &scout, z, error);
        if (result == FW_OK &&
            !fwi_colour_evidence_add(&evidence, r->pixels + (r->passes > 1 ? z * r->row_bytes : 0),
                                     scout.width, png_get_channels(r->png, r->info)))
            break;
    }
    fwi_raster_close(&scout);
    raster->encoding = fwi_colour_evidence_verdict(&evidence);
    if (result == FW_OK && raster->encoding != FWI_GREY)
        FWI_WARN(&raster->source.desc,
                 "%s: its colours are taken as heights in the %s encoding; if that is wrong, set "
                 "heightmap.encoding",
                 raster->file.path, fwi_encoding_names[raster->encoding - FWI_GREY]);
    return result;
}

static fw_result choose_encoding(fwi_raster *raster, fw_error *error)
{
    const png_reader *r = raster->reader;
    const fwi_height_encoding stated = raster->source.settings->encoding;
    const bool has_three_bytes =
        raster->top_level == UINT8_MAX && png_get_channels(r->png, r->info) >= 3;
    raster->encoding = stated ? stated : FWI_GREY;
    const fw_result result = !stated && has_three_bytes ? recognise(raster, error) : FW_OK;
    if (result != FW_OK || raster->encoding == FWI_GREY)
        return result;
    if (!has_three_bytes)
        return fwi_key_fail(&raster->source.settings->encoding_given_at,
                            "that encoding needs a PNG in 8-bit colour", error);
    raster->top_level = 0;
    raster->unit = raster->encoding == FWI_TERRARIUM ? 1.0 / 256 : 0.1;
    raster->offset = raster->encoding == FWI_TERRARIUM ? -32768 : -10000;
    return FW_OK;
}

fw_result fwi_raster_open_png(fwi_raster *raster, fw_error *error)
{
    png_reader *r = fwi_raster_add_reader(raster, sizeof *r);
    if (!r)
        return FWI_NO_MEMORY(error, raster->file.path);
    raster->read_row = read_row;
    raster->release = release;
    r->input = (fwi_png_input){.file = &raster->file, .allocator = &raster->source.desc.allocator};
    r->png = fwi_png_create(&r->input);
    r->info = png_create_info_struct(r->png);
    if (!r->info)
        return FWI_NO_MEMORY(error, raster->file.path);
    const fw_result result = guard(read_header, raster, 0, error);
    return result == FW_OK ? choose_encoding(raster, error) : result;
}
