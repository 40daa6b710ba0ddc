#include "io/heightmap.h"

#include "base/memory.h"
#include "io/load.h"
#include "io/number.h"
#include "io/raster.h"
#include "io/voids.h"

#include <inttypes.h>
#include <math.h>

/* For a file with no scale: its relief is a share of its longer side, up to a cap. */
#define DEFAULT_CELL 10.0
#define DEFAULT_RELIEF_SHARE 0.125
#define DEFAULT_RELIEF_CAP 4000.0

typedef struct file_format {
    const char *extension, *name;
    fw_result (*read)(const fwi_raster_source *source, fwi_raster *raster, fw_error *error);
} file_format;

static const file_format formats[] = {
    {"png", "png", fwi_raster_read_png},      {"r16", "raw", fwi_raster_read_raw},
    {"raw", "raw", fwi_raster_read_raw},      {"hgt", "hgt", fwi_raster_read_hgt},
    {"tif", "geotiff", fwi_raster_read_tiff}, {"tiff", "geotiff", fwi_raster_read_tiff},
};

typedef struct loaded_heightmap {
    fw_heightmap_file file; /* first, so that the caller's pointer is ours */
    fwi_raster raster;
    fw_allocator allocator;
} loaded_heightmap;

static const file_format *format_of(const char *path)
{
    for (size_t i = 0; i < FWI_COUNT(formats); i++)
        if (fwi_span_is(fwi_path_extension(path), formats[i].extension))
            return &formats[i];
    return NULL;
}

bool fwi_is_heightmap_path(const char *path)
{
    return format_of(path) != NULL;
}

static fw_result read_raster(const fwi_raster_source *source, loaded_heightmap *loaded,
                             fw_error *error)
{
    const file_format *format = format_of(source->file.path);
    if (!format)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: unknown kind of file: a heightmap ends in " FWI_HEIGHTMAP_EXTENSIONS,
                        source->file.path);
    if (source->settings->raw_origin.source && format->read != fwi_raster_read_raw)
        return fwi_origin_fail(&source->settings->raw_origin,
                               "only .r16 and .raw heightmaps take this key", error);
    loaded->file.format = format->name;
    return format->read(source, &loaded->raster, error);
}

static fw_result survey(const char *path, const fwi_raster *raster, fw_heightmap_file *file,
                        fw_error *error)
{
    const size_t count = fwi_raster_count(raster);
    float min = INFINITY, max = -INFINITY;
    size_t voids = 0;
    for (size_t i = 0; i < count; i++) {
        const float sample = raster->samples[i];
        voids += isnan(sample) != 0;
        min = sample < min ? sample : min;
        max = sample > max ? sample : max;
    }
    if (voids == count)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: every sample is a void", path);
    file->stored_min = min;
    file->stored_max = max;
    file->voids = voids;
    return FW_OK;
}

static bool is_cell_size(double size)
{
    return size >= FWI_MIN_CELL && size <= FWI_MAX_CELL;
}

static fw_result choose_cells(const fwi_raster_source *source, const fwi_raster *raster,
                              fw_heightmap_file *file, fw_error *error)
{
    fw_heightmap *map = &file->map;
    *map = (fw_heightmap){raster->samples, raster->width, raster->height, source->settings->cell_x,
                          source->settings->cell_z};
    if (map->cell_x > 0)
        return FW_OK;
    file->assumed_cell_size = !raster->has_cells;
    map->cell_x = raster->has_cells ? raster->cell_x : DEFAULT_CELL;
    map->cell_z = raster->has_cells ? raster->cell_z : DEFAULT_CELL;
    if (is_cell_size(map->cell_x) && is_cell_size(map->cell_z))
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%s: cells of %s x %s m are outside the limit of %s to %s m; set "
                    "heightmap.cell_size",
                    source->file.path, FWI_NUMBER(map->cell_x), FWI_NUMBER(map->cell_z),
                    FWI_NUMBER(FWI_MIN_CELL), FWI_NUMBER(FWI_MAX_CELL));
}

static double default_relief(const fw_heightmap *map)
{
    const double side = fmax((map->width - 1) * map->cell_x, (map->height - 1) * map->cell_z);
    return fmin(side * DEFAULT_RELIEF_SHARE, DEFAULT_RELIEF_CAP);
}

/* Stored values from `first` to `first + levels` become heights from `low` to `low + metres`. */
typedef struct height_scale {
    double first, levels, low, metres;
} height_scale;

static double to_metres(const height_scale *scale, double stored)
{
    return scale->low + (stored - scale->first) * scale->metres / scale->levels;
}

static height_scale choose_heights(const fwi_heightmap_settings *settings, const fwi_raster *raster,
                                   fw_heightmap_file *file)
{
    const bool given = settings->low < settings->high;
    if (!given && raster->unit != 0)
        return (height_scale){.levels = 1, .low = raster->offset, .metres = raster->unit};

    file->assumed_height_range = !given;
    height_scale scale = {.levels = raster->top_level,
                          .low = settings->low,
                          .metres =
                              given ? settings->high - settings->low : default_relief(&file->map)};
    if (raster->top_level == 0) {
        scale.first = file->stored_min;
        scale.levels = file->stored_max > scale.first ? file->stored_max - scale.first : 1;
    }
    return scale;
}

static fw_result scale_heights(const fwi_raster_source *source, const fwi_raster *raster,
                               fw_heightmap_file *file, fw_error *error)
{
    const height_scale scale = choose_heights(source->settings, raster, file);
    const double ends[] = {to_metres(&scale, file->stored_min),
                           to_metres(&scale, file->stored_max)};
    for (size_t i = 0; i < FWI_COUNT(ends); i++)
        if (!(fabs(ends[i]) < 1e38 && fabsf((float)ends[i]) <= FW_MAX_HEIGHT))
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "%s: a height of %s m is beyond the limit of %s m; if it marks voids, "
                            "make it the file's nodata value, or else set heightmap.height_range",
                            source->file.path, FWI_NUMBER(ends[i]), FWI_NUMBER(FW_MAX_HEIGHT));
    file->min_height = (float)fmin(ends[0], ends[1]);
    file->max_height = (float)fmax(ends[0], ends[1]);

    const size_t count = fwi_raster_count(raster);
    for (size_t i = 0; i < count; i++)
        raster->samples[i] = (float)to_metres(&scale, raster->samples[i]);
    return FW_OK;
}

static void report(const char *path, const fw_load_desc *desc, const fw_heightmap_file *file)
{
    const fwi_number_text cell = fwi_number_format(DEFAULT_CELL);
    const fwi_number_text relief = fwi_number_format(default_relief(&file->map));
    if (file->assumed_cell_size && file->assumed_height_range)
        FWI_WARN(desc,
                 "%s: has no scale, so %s m cells and a height range of 0 to %s m are "
                 "assumed; set heightmap.cell_size and heightmap.height_range",
                 path, cell.text, relief.text);
    else if (file->assumed_cell_size)
        FWI_WARN(desc, "%s: has no scale, so %s m cells are assumed; set heightmap.cell_size", path,
                 cell.text);
    else if (file->assumed_height_range)
        FWI_WARN(desc,
                 "%s: has no scale, so a height range of 0 to %s m is assumed; set "
                 "heightmap.height_range",
                 path, relief.text);
    if (file->voids > 0)
        FWI_WARN(desc, "%s: filled %" PRIu64 " void%s from the ground around", path, file->voids,
                 file->voids == 1 ? "" : "s");
}

static fw_result load(const fwi_raster_source *source, loaded_heightmap *loaded, fw_error *error)
{
    const fwi_raster *raster = &loaded->raster;
    fw_heightmap_file *file = &loaded->file;
    fw_result result = read_raster(source, loaded, error);
    if (result == FW_OK)
        result = survey(source->file.path, raster, file, error);
    if (result == FW_OK)
        result = choose_cells(source, raster, file, error);
    if (result == FW_OK)
        result = scale_heights(source, raster, file, error);
    if (result != FW_OK)
        return result;
    if (file->voids > 0 &&
        !fwi_voids_fill(raster->samples, raster->width, raster->height, &loaded->allocator))
        return FWI_NO_MEMORY(error, source->file.path);
    report(source->file.path, source->desc, file);
    return FW_OK;
}

fw_result fwi_heightmap_load(const char *path, const fwi_heightmap_settings *settings,
                             const fw_load_desc *desc, fw_heightmap_file **out_file,
                             fw_error *error)
{
    loaded_heightmap *loaded = fwi_alloc(&desc->allocator, sizeof *loaded);
    if (!loaded)
        return FWI_NO_MEMORY(error, path);
    *loaded = (loaded_heightmap){.allocator = desc->allocator};

    fwi_raster_source source = {.settings = settings, .desc = desc};
    fw_result result = fwi_file_open(path, &source.file, error);
    if (result == FW_OK) {
        result = load(&source, loaded, error);
        fwi_file_close(&source.file);
    }
    if (result == FW_OK)
        *out_file = &loaded->file;
    else
        fw_heightmap_file_destroy(&loaded->file);
    return result;
}

fw_result fw_heightmap_file_load(const char *path, const fw_load_desc *desc,
                                 fw_heightmap_file **out_file, fw_error *error)
{
    if (!out_file)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_file is NULL");
    *out_file = NULL;
    fw_load_desc checked;
    fwi_settings settings = {0};
    fw_result result = fwi_load_begin(path, desc, &checked, error);
    if (result == FW_OK)
        result = fwi_settings_override(&settings, &checked, error);
    if (result == FW_OK)
        result = fwi_heightmap_load(path, &settings.heightmap, &checked, out_file, error);
    return result;
}

void fw_heightmap_file_destroy(fw_heightmap_file *file)
{
    if (!file)
        return;
    loaded_heightmap *loaded = (loaded_heightmap *)file;
    fwi_free(loaded->allocator, loaded->raster.samples);
    fwi_free(loaded->allocator, loaded);
}
