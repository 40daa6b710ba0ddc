/* The two formats that are bare 16-bit samples: .r16 or .raw, and SRTM's .hgt. */
#include "io/heightmap/raster.h"

#include "io/load.h"

#include <inttypes.h>
#include <math.h>

enum { HGT_VOID = 0x8000, HGT_COARSE_SIDE = 1201, HGT_FINE_SIDE = 3601, ASSUMED_LATITUDE = 45 };

/* Leaves the row's bytes in `reader`. */
static fw_result fetch_row(const fwi_raster *raster, uint32_t z, fw_error *error)
{
    const size_t size = 2 * (size_t)raster->width;
    return fwi_file_read_at(&raster->file, (uint64_t)z * size, raster->reader, size, error);
}

static int32_t word_at(const fwi_raster *raster, size_t x, bool big_endian)
{
    const uint8_t *bytes = (const uint8_t *)raster->reader + 2 * x;
    return big_endian ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static fw_result read_raw_row(fwi_raster *raster, uint32_t z, float *out, fw_error *error)
{
    const fw_result result = fetch_row(raster, z, error);
    const bool big_endian = raster->source.settings->byte_order == FWI_ORDER_BIG;
    for (size_t x = 0; x < raster->width; x++)
        out[x] = (float)word_at(raster, x, big_endian);
    return result;
}

static fw_result read_hgt_row(fwi_raster *raster, uint32_t z, float *out, fw_error *error)
{
    const fw_result result = fetch_row(raster, z, error);
    for (size_t x = 0; x < raster->width; x++) {
        const int32_t word = word_at(raster, x, true);
        out[x] = word == HGT_VOID ? NAN : (float)(word > HGT_VOID ? word - 0x10000 : word);
    }
    return result;
}

/* The mean step along the fetched row as a share of its range: about 1/3 for noise. */
static double roughness(const fwi_raster *raster, bool big_endian)
{
    double steps = 0, min = INFINITY, max = -INFINITY, previous = 0;
    for (uint32_t x = 0; x < raster->width; x++) {
        const double value = word_at(raster, x, big_endian);
        steps += x > 0 ? fabs(value - previous) : 0;
        min = fmin(min, value);
        max = fmax(max, value);
        previous = value;
    }
    return max > min ? steps / (raster->width - 1) / (max - min) : 0;
}

static fw_result set_size(fwi_raster *raster, uint64_t width, fw_error *error)
{
    const fw_result result =
        fwi_raster_set_size(raster, width, raster->file.size / (2 * width), error);
    if (result == FW_OK && !fwi_raster_add_reader(raster, 2 * (size_t)width))
        return FWI_NO_MEMORY(error, raster->file.path);
    return result;
}

fw_result fwi_raster_open_raw(fwi_raster *raster, fw_error *error)
{
    const fwi_file *file = &raster->file;
    const fwi_heightmap_settings *settings = raster->source.settings;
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
    raster->read_row = read_raw_row;
    fw_result result = set_size(raster, width, error);
    if (result == FW_OK)
        result = fetch_row(raster, raster->height / 2, error);
    if (result == FW_OK && settings->byte_order == FWI_ORDER_UNSTATED &&
        roughness(raster, false) > 3 * roughness(raster, true))
        FWI_WARN(&raster->source.desc,
                 "%s: was read as little-endian, but looks big-endian; set "
                 "heightmap.byte_order",
                 file->path);
    return result;
}

static int two_digits(const char *text)
{
    return 10 * (text[0] - '0') + (text[1] - '0');
}

/* A name such as N44W072 gives the south-west corner of a tile one degree across. */
static bool place_by_name(const char *name, fwi_placement *place)
{
    for (const char *c = name; strlen(c) >= sizeof "N44W072" - 1; c++) {
        const int half = fwi_lower(c[0]), side = fwi_lower(c[3]);
        if ((half != 'n' && half != 's') || (side != 'e' && side != 'w') || !fwi_is_digit(c[1]) ||
            !fwi_is_digit(c[2]) || !fwi_is_digit(c[4]))
            continue;
        const int south = (half == 'n' ? 1 : -1) * two_digits(c + 1);
        if (south < -90 || south >= 90)
            return false;
        place->first_y = south + 1;
        if (fwi_is_digit(c[5]) && fwi_is_digit(c[6]))
            place->first_x = (side == 'e' ? 1 : -1) * (100 * (c[4] - '0') + two_digits(c + 5));
        return true;
    }
    return false;
}

fw_result fwi_raster_open_hgt(fwi_raster *raster, fw_error *error)
{
    const uint64_t coarse_size = 2 * HGT_COARSE_SIDE * HGT_COARSE_SIDE;
    const uint64_t fine_size = 2 * HGT_FINE_SIDE * HGT_FINE_SIDE;
    const fwi_file *file = &raster->file;
    if (file->size != coarse_size && file->size != fine_size)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: is truncated, or no SRTM tile: it has %" PRIu64 " bytes, not %" PRIu64
                        " (%d samples a side) or %" PRIu64 " (%d)",
                        file->path, file->size, coarse_size, HGT_COARSE_SIDE, fine_size,
                        HGT_FINE_SIDE);

    const uint32_t side = file->size == coarse_size ? HGT_COARSE_SIDE : HGT_FINE_SIDE;
    raster->unit = 1;
    raster->read_row = read_hgt_row;
    raster->place = (fwi_placement){.coordinates = FWI_SRTM,
                                    .unit = 1,
                                    .x_per_column = 1.0 / (side - 1),
                                    .y_per_row = -1.0 / (side - 1),
                                    .first_x = NAN,
                                    .first_y = ASSUMED_LATITUDE + 0.5,
                                    .points = true};
    if (!place_by_name(fwi_path_name(file->path), &raster->place) &&
        raster->source.settings->cell_x == 0)
        FWI_WARN(&raster->source.desc,
                 "%s: the name gives no place, so a latitude of %d degrees is assumed; "
                 "name it like N44W072.hgt, or set heightmap.cell_size",
                 file->path, ASSUMED_LATITUDE);
    return set_size(raster, side, error);
}
