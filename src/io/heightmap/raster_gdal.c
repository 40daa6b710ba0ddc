/* The first band of a geographic raster, through GDAL. gdal_place.c reads what it means. */
#include "io/heightmap/gdal_place.h"

#include "base/memory.h"
#include "gis/gdal_tiff.h"
#include "gis/gdal_warp.h"
#include "io/heightmap/gdal_open.h"
#include "io/load.h"

#include <inttypes.h>
#include <math.h>

/* Writers round FLT_MAX, the usual nodata value, in many ways. Any sample this large is a void. */
#define HUGE_SAMPLE 1e38

#define MAX_BLOCK_BYTES ((uint64_t)1 << 30)

enum { MIN_HELD_ROWS = 32 };

typedef struct gdal_reader {
    GDALDatasetH dataset, warped; /* the second is NULL unless the first is resampled */
    GDALRasterBandH band, mask;   /* the mask is NULL if only nodata marks voids */
    double nodata;
    bool signed_bytes;
    bool streamed;                   /* libtiff unpacks the rows, and GDAL holds no block */
    uint32_t rows_per_run, held_run; /* GDAL caches the blocks of one run of rows at a time */
    double *samples;
    uint8_t *validity;
} gdal_reader;

static fw_result failure(const fwi_raster *raster, const fwi_gdal_scope *scope, fw_error *error)
{
    if (scope->out_of_memory)
        return FWI_NO_MEMORY(error, raster->source.path);
    if (scope->is_intact)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: %s", raster->source.path, scope->problem);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is truncated, damaged or of another kind: %s",
                    raster->source.path, *scope->problem ? scope->problem : "GDAL gives no cause");
}

static bool fetch(const fwi_raster *raster, uint32_t row)
{
    gdal_reader *r = raster->reader;
    const int width = (int)raster->width;
    if (r->streamed)
        return fwi_gdal_tiff_read_row(r->dataset, row, r->samples);
    if (row / r->rows_per_run != r->held_run) {
        fwi_gdal.GDALFlushCache(r->dataset);
        if (r->warped)
            fwi_gdal.GDALFlushCache(r->warped);
    }
    r->held_run = row / r->rows_per_run;
    return fwi_gdal.GDALRasterIO(r->band, GF_Read, 0, (int)row, width, 1, r->samples, width, 1,
                                 GDT_Float64, 0, 0) == CE_None &&
           (!r->mask || fwi_gdal.GDALRasterIO(r->mask, GF_Read, 0, (int)row, width, 1, r->validity,
                                              width, 1, GDT_Byte, 0, 0) == CE_None);
}

static fw_result read_row(fwi_raster *raster, uint32_t z, float *out, fw_error *error)
{
    const gdal_reader *r = raster->reader;
    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    const bool fetched = fetch(raster, raster->place.y_per_row > 0 ? raster->height - 1 - z : z);
    fwi_gdal_leave(&scope);
    if (!fetched || *scope.problem)
        return failure(raster, &scope, error);
    const bool mirrored = raster->place.x_per_column < 0;
    for (uint32_t x = 0; x < raster->width; x++) {
        const double value = r->samples[x] - (r->signed_bytes && r->samples[x] > 127 ? 256 : 0);
        const bool valid =
            fabs(value) < HUGE_SAMPLE && value != r->nodata && (!r->mask || r->validity[x]);
        out[mirrored ? raster->width - 1 - x : x] = valid ? (float)value : NAN;
    }
    return FW_OK;
}

static void close_dataset(GDALDatasetH dataset)
{
    if (dataset)
        fwi_gdal.GDALClose(dataset);
}

static void release(fwi_raster *raster)
{
    const gdal_reader *r = raster->reader;
    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    close_dataset(r->warped);
    close_dataset(r->dataset);
    fwi_gdal_leave(&scope);
    fwi_free(raster->source.desc.allocator, r->samples);
}

static void read_sample_type(fwi_raster *raster)
{
    gdal_reader *r = raster->reader;
    const GDALDataType type = fwi_gdal.GDALGetRasterDataType(r->band);
    const char *sign = fwi_gdal.GDALGetMetadataItem(r->band, "PIXELTYPE", "IMAGE_STRUCTURE");
    r->signed_bytes = sign && strcmp(sign, "SIGNEDBYTE") == 0;
    if ((type == GDT_Byte && !r->signed_bytes) || type == GDT_UInt16)
        raster->top_level = type == GDT_Byte ? UINT8_MAX : UINT16_MAX;

    int has_nodata;
    const double nodata = fwi_gdal.GDALGetRasterNoDataValue(r->band, &has_nodata);
    r->nodata = has_nodata ? nodata : NAN;
    if (type == GDT_Float32 && fabs(r->nodata) < HUGE_SAMPLE)
        r->nodata = (float)r->nodata;

    /* GDAL makes a mask of an alpha band only if its samples are unsigned. */
    const int bands = fwi_gdal.GDALGetRasterCount(r->dataset);
    GDALRasterBandH last = fwi_gdal.GDALGetRasterBand(r->dataset, bands);
    const bool has_alpha =
        bands > 1 && fwi_gdal.GDALGetRasterColorInterpretation(last) == GCI_AlphaBand;
    const int mask = fwi_gdal.GDALGetMaskFlags(r->band);
    if (mask != GMF_ALL_VALID && mask != GMF_NODATA)
        r->mask = fwi_gdal.GDALGetMaskBand(r->band);
    else if (has_alpha)
        r->mask = last;
    if (bands > 1 + has_alpha)
        FWI_WARN(&raster->source.desc, "%s: has %d bands, and the first is taken as height",
                 raster->source.path, bands);
}

/* Reading the last sample reveals most truncated files at once. Only in a TIFF is that cheap. */
static bool has_last_sample(const fwi_raster *raster)
{
    const gdal_reader *r = raster->reader;
    return strcmp(raster->format, "geotiff") != 0 ||
           fwi_gdal.GDALRasterIO(r->band, GF_Read, (int)raster->width - 1, (int)raster->height - 1,
                                 1, 1, &(double){0}, 1, 1, GDT_Float64, 0, 0) == CE_None;
}

/*
 * ENVI and classic netCDF are not compressed, and GDAL reads the missing part of such a file as 0.
 */
static bool may_hide_truncation(const fwi_raster *raster)
{
    const gdal_reader *r = raster->reader;
    if (!raster->file.stream || fwi_raster_is_archive(raster->source.path))
        return false;
    if (fwi_gdal_has_driver(r->dataset, "ENVI"))
        return !fwi_gdal.GDALGetMetadataItem(r->dataset, "file_compression", "ENVI");
    char magic[3];
    return fwi_gdal_has_driver(r->dataset, "netCDF") &&
           fwi_file_read_at(&raster->file, 0, magic, sizeof magic, NULL) == FW_OK &&
           memcmp(magic, "CDF", sizeof magic) == 0;
}

static bool is_smaller_than_its_samples(const fwi_raster *raster)
{
    const gdal_reader *r = raster->reader;
    const int bytes = fwi_gdal.GDALGetDataTypeSizeBytes(fwi_gdal.GDALGetRasterDataType(r->band));
    return raster->file.size < (uint64_t)raster->width * raster->height * (uint64_t)bytes *
                                   (uint64_t)fwi_gdal.GDALGetRasterCount(r->dataset);
}

static fw_result plan_reading(fwi_raster *raster, const fwi_gdal_scope *scope, fw_error *error)
{
    gdal_reader *r = raster->reader;
    int across, down;
    fwi_gdal.GDALGetBlockSize(r->band, &across, &down);
    const uint64_t padded_width =
        (raster->width + (uint64_t)across - 1) / (uint64_t)across * (uint64_t)across;
    raster->block_bytes =
        padded_width * (uint64_t)down *
        (uint64_t)fwi_gdal.GDALGetDataTypeSizeBytes(fwi_gdal.GDALGetRasterDataType(r->band));
    if (raster->block_bytes > MAX_BLOCK_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: a strip or a row of its tiles has %" PRIu64 " bytes, over the limit "
                        "of 1 GiB; save it with smaller tiles",
                        raster->source.path, raster->block_bytes);
    r->streamed = !r->warped && !r->mask && raster->place.y_per_row <= 0 &&
                  fwi_gdal_tiff_can_stream(r->dataset);
    if (r->streamed)
        raster->block_bytes = raster->file.size; /* libtiff holds a strip as it is stored */
    else if (!has_last_sample(raster))
        return failure(raster, scope, error);
    r->rows_per_run = (uint32_t)((MIN_HELD_ROWS + down - 1) / down * down);
    const size_t spare_rows = r->streamed ? (size_t)fwi_gdal.GDALGetRasterCount(r->dataset) : 1;
    r->samples = fwi_alloc(&raster->source.desc.allocator,
                           (1 + spare_rows) * raster->width * sizeof *r->samples);
    if (!r->samples)
        return FWI_NO_MEMORY(error, raster->source.path);
    r->validity = (uint8_t *)(r->samples + raster->width);
    return FW_OK;
}

static fw_result take_size(fwi_raster *raster, GDALDatasetH dataset, fw_error *error)
{
    ((gdal_reader *)raster->reader)->band = fwi_gdal.GDALGetRasterBand(dataset, 1);
    return fwi_raster_set_size(raster, (uint64_t)fwi_gdal.GDALGetRasterXSize(dataset),
                               (uint64_t)fwi_gdal.GDALGetRasterYSize(dataset), error);
}

static bool is_rotated(GDALDatasetH dataset)
{
    double t[6] = {0};
    fwi_gdal.GDALGetGeoTransform(dataset, t);
    return fwi_placement_is_rotated(&(fwi_placement){.x_per_column = t[1], .y_per_column = t[4]});
}

static fw_result resample(fwi_raster *raster, fwi_gdal_scope *scope, fw_error *error)
{
    gdal_reader *r = raster->reader;
    const char *grid_path = raster->source.grid_path;

    /* The warper needs the corners of cells, so the files are opened in GDAL's usual way. */
    fwi_gdal.CPLSetThreadLocalConfigOption("GTIFF_POINT_GEO_IGNORE", "NO");
    close_dataset(r->dataset);
    r->dataset = fwi_gdal_open(raster->source.path, scope);
    GDALDatasetH grid = grid_path ? fwi_gdal_open(grid_path, scope) : NULL;
    GDALDatasetH upright = grid && is_rotated(grid) ? fwi_gdal_warp(grid, NULL, false) : NULL;
    if (r->dataset && (grid || !grid_path))
        r->warped = fwi_gdal_warp(r->dataset, upright ? upright : grid,
                                  raster->place.coordinates == FWI_SRTM);
    close_dataset(upright);
    close_dataset(grid);
    if (!r->warped)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: cannot be resampled to %s: %s",
                        raster->source.path, grid_path ? grid_path : "north up", scope->problem);
    r->mask = NULL;
    r->nodata = NAN;
    (void)fwi_gdal_place_only(r->warped, raster);
    return take_size(raster, r->warped, error);
}

static fw_result open_dataset(fwi_raster *raster, fwi_gdal_scope *scope, fw_error *error)
{
    gdal_reader *r = raster->reader;
    const char *path = raster->source.path;
    r->dataset = fwi_gdal_open(path, scope);
    if (!r->dataset && !fwi_raster_format(path) && !fwi_gdal_recognises(path) &&
        strstr(scope->problem, "not recognized"))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: unknown kind of file: it is no raster that GDAL reads from a disk, "
                        "and a world file ends in .ini",
                        path);
    if (!r->dataset)
        return failure(raster, scope, error);
    raster->format = fwi_gdal_has_driver(r->dataset, "GTiff")     ? "geotiff"
                     : fwi_gdal_has_driver(r->dataset, "SRTMHGT") ? "hgt"
                                                                  : "gdal";
    fw_result result = take_size(raster, r->dataset, error);
    if (result != FW_OK)
        return result;
    if (may_hide_truncation(raster) && is_smaller_than_its_samples(raster))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is truncated: its header declares more", path);
    read_sample_type(raster);
    fwi_gdal_place(r->dataset, raster);
    if (strstr(scope->problem, "IO error"))
        return failure(raster, scope, error);
    if (raster->source.grid_path || fwi_placement_is_rotated(&raster->place))
        result = resample(raster, scope, error);
    return result == FW_OK ? plan_reading(raster, scope, error) : result;
}

bool fwi_raster_is_recognised(const char *path)
{
    if (fwi_gdal_load(path, NULL) != FW_OK)
        return false;
    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    const bool recognised = fwi_gdal_recognises(path);
    fwi_gdal_leave(&scope);
    return recognised;
}

fw_result fwi_raster_open_gdal(fwi_raster *raster, fw_error *error)
{
    fw_result result = fwi_gdal_load(raster->source.path, error);
    if (result != FW_OK)
        return result;
    if (!fwi_raster_add_reader(raster, sizeof(gdal_reader)))
        return FWI_NO_MEMORY(error, raster->source.path);
    raster->read_row = read_row;
    raster->release = release;
    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    result = open_dataset(raster, &scope, error);
    fwi_gdal_leave(&scope);
    return result;
}
