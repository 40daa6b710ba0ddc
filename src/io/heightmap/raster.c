#include "io/heightmap/raster.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/heightmap/png_sidecar.h"

#include <inttypes.h>

typedef struct file_format {
    const char *extension, *name;
    fw_result (*open)(fwi_raster *raster, fw_error *error);
} file_format;

static const file_format formats[] = {
    {"png", "png", fwi_raster_open_png},      {"r16", "raw", fwi_raster_open_raw},
    {"raw", "raw", fwi_raster_open_raw},      {"hgt", "hgt", fwi_raster_open_hgt},
    {"tif", "geotiff", fwi_raster_open_gdal}, {"tiff", "geotiff", fwi_raster_open_gdal},
    {"asc", "gdal", fwi_raster_open_gdal},    {"xyz", "gdal", fwi_raster_open_gdal},
    {"img", "gdal", fwi_raster_open_gdal},    {"vrt", "gdal", fwi_raster_open_gdal},
    {"bil", "gdal", fwi_raster_open_gdal},    {"flt", "gdal", fwi_raster_open_gdal},
    {"dem", "gdal", fwi_raster_open_gdal},    {"dt0", "gdal", fwi_raster_open_gdal},
    {"dt1", "gdal", fwi_raster_open_gdal},    {"dt2", "gdal", fwi_raster_open_gdal},
    {"sdat", "gdal", fwi_raster_open_gdal},   {"bt", "gdal", fwi_raster_open_gdal},
    {"gz", "gdal", fwi_raster_open_gdal},     {"zip", "gdal", fwi_raster_open_gdal},
};

static const file_format *format_of(const char *path)
{
    for (size_t i = 0; i < FWI_COUNT(formats); i++)
        if (fwi_span_is(fwi_path_extension(path), formats[i].extension))
            return &formats[i];
    return NULL;
}

const char *fwi_raster_format(const char *path)
{
    const file_format *format = format_of(path);
    return format ? format->name : NULL;
}

bool fwi_raster_is_archive(const char *path)
{
    const fwi_span extension = fwi_path_extension(path);
    return fwi_span_is(extension, "gz") || fwi_span_is(extension, "zip");
}

bool fwi_raster_may_be_named(const char *name)
{
    static const char *const others[] = {
        "aux",  "xml", "ovr", "rrd", "msk",  "hdr", "prj", "stx", "sta", "clr", "rdc", "gri",
        "sgrd", "vrt", "png", "jpg", "jpeg", "gif", "pdf", "kml", "kmz", "csv", "ini", "farwood"};
    for (size_t i = 0; i < FWI_COUNT(others); i++)
        if (fwi_span_is(fwi_path_extension(name), others[i]))
            return false;
    return *name && *name != '.';
}

bool fwi_raster_may_need_gdal(const char *path)
{
    const file_format *format = format_of(path);
    return !format || format->open == fwi_raster_open_gdal || fwi_path_is_folder(path) ||
           (format->open == fwi_raster_open_png && fwi_png_has_sidecar(path));
}

fw_result fwi_raster_open(const fwi_raster_source *source, fwi_raster *out, fw_error *error)
{
    static const file_format folder = {.open = fwi_raster_open_folder};
    static const file_format any = {.name = "gdal", .open = fwi_raster_open_gdal};
    *out = (fwi_raster){.source = *source};
    const file_format *format = &folder;
    if (!fwi_path_is_folder(source->path)) {
        const fw_result result = fwi_file_open(source->path, &out->file, error);
        if (result != FW_OK)
            return result;
        format = format_of(source->path);
    }
    if (!format || source->grid_path)
        format = &any;
    if (source->settings->raw_given_at.source && format->open != fwi_raster_open_raw)
        return fwi_key_fail(&source->settings->raw_given_at,
                            "only .r16 and .raw heightmaps take this key", error);
    if (source->settings->encoding && format->open != fwi_raster_open_png)
        return fwi_key_fail(&source->settings->encoding_given_at,
                            "only .png heightmaps take this key", error);
    out->format = format->name;
    const fw_result result = format->open(out, error);
    if (result == FW_OK && format->open == fwi_raster_open_png && fwi_png_has_sidecar(source->path))
        fwi_png_place(out);
    return result;
}

void fwi_raster_close(fwi_raster *raster)
{
    if (raster->release)
        raster->release(raster);
    fwi_free(raster->source.desc.allocator, raster->reader);
    if (raster->file.stream)
        fwi_file_close(&raster->file);
    raster->release = NULL;
    raster->reader = NULL;
    raster->file.stream = NULL;
}

fw_result fwi_raster_reopen(fwi_raster *raster, fw_error *error)
{
    const uint32_t width = raster->width, height = raster->height;
    fwi_raster_source source = raster->source;
    source.desc.logger = (fw_logger){0};
    const fw_result result = fwi_raster_open(&source, raster, error);
    if (result == FW_OK && (raster->width != width || raster->height != height))
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: changed while it was being read", source.path);
    return result;
}

fw_result fwi_raster_set_size(fwi_raster *raster, uint64_t width, uint64_t height, fw_error *error)
{
    if (width < 2 || height < 2 || width > FW_MAX_HEIGHTMAP_SIDE || height > FW_MAX_HEIGHTMAP_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: %" PRIu64 " x %" PRIu64
                        " is outside the heightmap limit of 2 to %d samples a side",
                        raster->source.path, width, height, FW_MAX_HEIGHTMAP_SIDE);
    raster->width = (uint32_t)width;
    raster->height = (uint32_t)height;
    return FW_OK;
}

void *fwi_raster_add_reader(fwi_raster *raster, size_t size)
{
    raster->reader = fwi_alloc_zeroed(&raster->source.desc.allocator, size);
    return raster->reader;
}
