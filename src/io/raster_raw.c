/* The two formats that are bare 16-bit samples: .r16 or .raw, and SRTM's .hgt. */
#include "io/raster.h"

#include "io/earth.h"
#include "io/load.h"

#include <inttypes.h>
#include <math.h>

enum { HGT_VOID = 0x8000, HGT_COARSE_SIDE = 1201, HGT_FINE_SIDE = 3601, ASSUMED_LATITUDE = 45 };

/* Reads unsigned words. */
static fw_result read_words(const fwi_raster_source *source, fwi_raster *raster, bool big_endian,
                            fw_error *error)
{
    fw_result result = fwi_raster_allocate(source, raster, error);
    const size_t count = fwi_raster_count(raster);
    uint8_t words[4096][2];
    for (size_t done = 0; done < count && result == FW_OK;) {
        const size_t batch = count - done < sizeof words / 2 ? count - done : sizeof words / 2;
        result = fwi_file_read(&source->file, words, 2 * batch, error);
        for (size_t i = 0; i < batch && result == FW_OK; i++)
            raster->samples[done++] = (float)(words[i][!big_endian] << 8 | words[i][big_endian]);
    }
    return result;
}

/* The mean step along the middle row as a share of its range: about 1/3 for noise. */
static double roughness(const fwi_raster *raster, bool swapped)
{
    const float *row = raster->samples + (size_t)(raster->height / 2) * raster->width;
    double steps = 0, min = INFINITY, max = -INFINITY, previous = 0;
    for (uint32_t x = 0; x < raster->width; x++) {
        const uint32_t word = (uint32_t)row[x];
        const double value = swapped ? (word & 0xff) << 8 | word >> 8 : word;
        steps += x > 0 ? fabs(value - previous) : 0;
        min = fmin(min, value);
        max = fmax(max, value);
        previous = value;
    }
    return max > min ? steps / (raster->width - 1) / (max - min) : 0;
}

fw_result fwi_raster_read_raw(const fwi_raster_source *source, fwi_raster *raster, fw_error *error)
{
    const fwi_file *file = &source->file;
    const fwi_heightmap_settings *settings = source->settings;
    const uint64_t width =
        settings->width ? settings->width : (uint64_t)sqrt((double)file->size / 2);
    if (!settings->width && 2 * width * width != file->size)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: %" PRIu64 " bytes are not a square of 16-bit samples: the file is "
                        "truncated, or is not 16-bit, or needs heightmap.width",
                        file->path, file->size);
    if (file->size % (2 * width) != 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: %" PRIu64 " bytes are not whole rows of %" PRIu64 " 16-bit samples: "
                        "the file is truncated, or heightmap.width is wrong",
                        file->path, file->size, width);

    raster->top_level = UINT16_MAX;
    fw_result result = fwi_raster_set_size(source, raster, width, file->size / (2 * width), error);
    if (result == FW_OK)
        result = read_words(source, raster, settings->byte_order == FWI_ORDER_BIG, error);
    if (result == FW_OK && settings->byte_order == FWI_ORDER_UNSTATED &&
        roughness(raster, false) > 3 * roughness(raster, true))
        FWI_WARN(source->desc,
                 "%s: was read as little-endian, but looks big-endian; set "
                 "heightmap.byte_order",
                 file->path);
    return result;
}

/* A name such as N44W072 gives the south-west corner of a tile one degree across. */
static bool parse_centre_latitude(const char *name, double *out_latitude)
{
    for (const char *c = name; strlen(c) >= sizeof "N44W072" - 1; c++) {
        const int half = fwi_lower(c[0]), side = fwi_lower(c[3]);
        if ((half != 'n' && half != 's') || (side != 'e' && side != 'w') || !fwi_is_digit(c[1]) ||
            !fwi_is_digit(c[2]) || !fwi_is_digit(c[4]))
            continue;
        const int degrees = 10 * (c[1] - '0') + (c[2] - '0');
        *out_latitude = (half == 'n' ? degrees : -degrees) + 0.5;
        return fabs(*out_latitude) < 90;
    }
    return false;
}

static void set_hgt_cells(const fwi_raster_source *source, fwi_raster *raster)
{
    double latitude;
    if (!parse_centre_latitude(fwi_path_name(source->file.path), &latitude)) {
        latitude = ASSUMED_LATITUDE;
        if (source->settings->cell_x == 0)
            FWI_WARN(source->desc,
                     "%s: the name gives no place, so a latitude of %d degrees is assumed; "
                     "name it like N44W072.hgt, or set heightmap.cell_size",
                     source->file.path, ASSUMED_LATITUDE);
    }
    const fwi_ground_scale degree = fwi_earth_degree(latitude);
    raster->has_cells = true;
    raster->cell_x = degree.east / (raster->width - 1);
    raster->cell_z = degree.north / (raster->height - 1);
}

fw_result fwi_raster_read_hgt(const fwi_raster_source *source, fwi_raster *raster, fw_error *error)
{
    const uint64_t coarse_size = 2 * HGT_COARSE_SIDE * HGT_COARSE_SIDE;
    const uint64_t fine_size = 2 * HGT_FINE_SIDE * HGT_FINE_SIDE;
    const uint64_t size = source->file.size;
    if (size != coarse_size && size != fine_size)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: is truncated, or no SRTM tile: it has %" PRIu64 " bytes, not %" PRIu64
                        " (%d samples a side) or %" PRIu64 " (%d)",
                        source->file.path, size, coarse_size, HGT_COARSE_SIDE, fine_size,
                        HGT_FINE_SIDE);

    raster->width = raster->height = size == coarse_size ? HGT_COARSE_SIDE : HGT_FINE_SIDE;
    raster->unit = 1;
    const fw_result result = read_words(source, raster, true, error);
    if (result != FW_OK)
        return result;
    for (size_t i = 0; i < fwi_raster_count(raster); i++) {
        const float word = raster->samples[i];
        if (word >= HGT_VOID)
            raster->samples[i] = word == HGT_VOID ? NAN : word - 0x10000;
    }
    set_hgt_cells(source, raster);
    return FW_OK;
}
