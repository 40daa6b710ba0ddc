/* A PNG's pixels as heights. */
#include "io/raster.h"

#include "io/load.h"
#include "io/png_rows.h"

#include <math.h>

typedef struct png_reader {
    fwi_png_rows *rows;
    bool told_of_colour;
    fwi_png_pixel pixels[];
} png_reader;

/* The weights are the luma of Rec. 709. */
static fw_result read_row(fwi_raster *raster, uint32_t z, float *out, fw_error *error)
{
    (void)z;
    png_reader *reader = raster->reader;
    const fw_result result = fwi_png_rows_next(reader->rows, reader->pixels, error);
    if (result != FW_OK)
        return result;
    bool coloured = false;
    for (size_t x = 0; x < raster->width; x++) {
        const uint16_t *p = reader->pixels[x];
        if (p[3] == 0 || (p[0] == p[1] && p[1] == p[2])) {
            out[x] = p[3] ? (float)p[0] : NAN;
            continue;
        }
        out[x] = (float)((2126 * p[0] + 7152 * p[1] + 722 * p[2]) / 10000.0);
        coloured = true;
    }
    if (coloured && !reader->told_of_colour)
        FWI_WARN(&raster->source.desc, "%s: is in colour, so its luminance is taken as height",
                 raster->file.path);
    reader->told_of_colour |= coloured;
    return FW_OK;
}

static void release(fwi_raster *raster)
{
    fwi_png_rows_close(((png_reader *)raster->reader)->rows);
}

fw_result fwi_raster_open_png(fwi_raster *raster, fw_error *error)
{
    fwi_png_header header;
    fw_result result = fwi_png_header_read(&raster->file, &header, error);
    if (result == FW_OK)
        result = fwi_raster_set_size(raster, header.width, header.height, error);
    if (result != FW_OK)
        return result;
    png_reader *reader =
        fwi_raster_add_reader(raster, sizeof *reader + header.width * sizeof *reader->pixels);
    if (!reader)
        return FWI_NO_MEMORY(error, raster->file.path);
    raster->top_level = header.depth == 16 ? UINT16_MAX : UINT8_MAX;
    raster->read_row = read_row;
    raster->release = release;
    return fwi_png_rows_open(&raster->file, &header, &raster->source.desc.allocator, &reader->rows,
                             error);
}
