#include "io/heightmap/heightmap.h"

#include "base/maths.h"
#include "base/memory.h"
#include "gis/sandbox.h"
#include "io/heightmap/georeference.h"
#include "io/heightmap/sentinels.h"
#include "io/heightmap/voids.h"
#include "io/load.h"
#include "io/text/number.h"

#include <inttypes.h>
#include <math.h>

/* For a file with no scale: its relief is a share of its longer side, up to a cap. */
#define DEFAULT_CELL 10.0
#define DEFAULT_RELIEF_SHARE 0.125
#define DEFAULT_RELIEF_CAP 4000.0

/* Larger maps get a warning: of the default 1024 MB, a view and its renderer need the rest. */
#define WARNING_BYTES 800e6

typedef struct loaded_heightmap {
    fw_heightmap_file file; /* first, so that the public pointer converts back */
    fw_packed_heights *heights;
    fw_allocator allocator;
} loaded_heightmap;

/* Stored values from `first` to `first + levels` become heights from `low` to `low + metres`. */
typedef struct height_scale {
    double first, levels, low, metres;
} height_scale;

/* What a load needs only while it runs. */
typedef struct loader {
    fwi_raster raster;
    fw_heightmap_file *file;
    height_scale scale;
    fwi_voids voids;
    float *row;
    float sentinel; /* the last untagged void value that was met, or 0 */
} loader;

bool fwi_is_heightmap_path(const char *path)
{
    const fwi_span extension = fwi_path_extension(path);
    return fwi_raster_format(path) || fwi_path_is_folder(path) ||
           (fwi_path_exists(path) && !fwi_span_is(extension, "ini") &&
            !fwi_span_is(extension, "farwood"));
}

static fw_result all_void(const fwi_raster *raster, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: every sample is a void", raster->source.path);
}

/* Reads a row, and widens the file's stored range to take it in. */
static fw_result read_row(loader *l, uint32_t z, fw_error *error)
{
    const fw_result result = l->raster.read_row(&l->raster, z, l->row, error);
    if (result != FW_OK)
        return result;
    if (l->raster.top_level == 0 && l->raster.offset == 0) { /* otherwise any value may be real */
        const float sentinel = fwi_sentinels_clear(l->row, l->raster.width);
        l->sentinel = sentinel != 0 ? sentinel : l->sentinel;
    }
    float min = (float)l->file->stored_min, max = (float)l->file->stored_max;
    for (uint32_t x = 0; x < l->raster.width; x++) {
        min = fwi_minf(l->row[x], min);
        max = fwi_maxf(l->row[x], max);
    }
    l->file->stored_min = min;
    l->file->stored_max = max;
    if (z + 1 == l->raster.height && min > max)
        return all_void(&l->raster, error);
    return FW_OK;
}

/* Finds the stored range, and goes back to the first row. */
static fw_result scan_stored_range(loader *l, fw_error *error)
{
    fw_result result = FW_OK;
    for (uint32_t z = 0; z < l->raster.height && result == FW_OK; z++)
        result = read_row(l, z, error);
    if (result != FW_OK)
        return result;
    fwi_raster_close(&l->raster);
    return fwi_raster_reopen(&l->raster, error);
}

static bool is_cell_size(double size)
{
    return size >= FWI_MIN_CELL && size <= FWI_MAX_CELL;
}

static fw_result choose_cells(const fwi_raster *raster, fw_heightmap_file *file, fw_error *error)
{
    const fwi_raster_source *source = &raster->source;
    fw_heightmap *map = &file->map;
    *map = (fw_heightmap){.width = raster->width,
                          .height = raster->height,
                          .cell_x = source->settings->cell_x,
                          .cell_z = source->settings->cell_z};
    if (map->cell_x > 0)
        return FW_OK;
    map->cell_x = map->cell_z = DEFAULT_CELL;
    file->assumed_cell_size = raster->place.coordinates == FWI_UNPLACED;
    if (file->assumed_cell_size)
        return FW_OK;
    const char *problem =
        fwi_placement_cells(&raster->place, map->width, map->height, &map->cell_x, &map->cell_z);
    if (problem)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: %s; set heightmap.cell_size", source->path,
                        problem);
    if (is_cell_size(map->cell_x) && is_cell_size(map->cell_z))
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%s: cells of %s x %s m are outside the limit of %s to %s m; set "
                    "heightmap.cell_size",
                    source->path, FWI_NUMBER(map->cell_x), FWI_NUMBER(map->cell_z),
                    FWI_NUMBER(FWI_MIN_CELL), FWI_NUMBER(FWI_MAX_CELL));
}

static double default_relief(const fw_heightmap *map)
{
    const double side = fmax((map->width - 1) * map->cell_x, (map->height - 1) * map->cell_z);
    return fmin(side * DEFAULT_RELIEF_SHARE, DEFAULT_RELIEF_CAP);
}

static double to_metres(height_scale scale, double stored)
{
    return scale.low + (stored - scale.first) * scale.metres / scale.levels;
}

static fw_result choose_heights(loader *l, fw_error *error)
{
    const fwi_raster *raster = &l->raster;
    const fwi_heightmap_settings *settings = raster->source.settings;
    fw_heightmap_file *file = l->file;
    const bool given = settings->low < settings->high;
    if (!given && raster->unit != 0) {
        l->scale = (height_scale){.levels = 1, .low = raster->offset, .metres = raster->unit};
        return FW_OK;
    }
    file->assumed_height_range = !given;
    l->scale = (height_scale){.levels = raster->top_level,
                              .low = settings->low,
                              .metres = given ? settings->high - settings->low
                                              : default_relief(&file->map)};
    if (raster->top_level != 0)
        return FW_OK;
    const fw_result result = scan_stored_range(l, error);
    l->scale.first = file->stored_min;
    l->scale.levels = file->stored_max > file->stored_min ? file->stored_max - file->stored_min : 1;
    return result;
}

/* Sets the file's range in metres from the samples read so far, and checks it against the limit. */
static fw_result find_height_range(const loader *l, fw_error *error)
{
    fw_heightmap_file *file = l->file;
    if (file->stored_min > file->stored_max)
        return FW_OK;
    const double ends[] = {to_metres(l->scale, file->stored_min),
                           to_metres(l->scale, file->stored_max)};
    for (size_t i = 0; i < FWI_COUNT(ends); i++)
        if (!(fabs(ends[i]) < 1e38 && fabsf((float)ends[i]) <= FW_MAX_HEIGHT))
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "%s: a height of %s m is beyond the limit of %s m; if it marks voids, "
                            "make it the file's nodata value, or else set heightmap.height_range",
                            l->raster.source.path, FWI_NUMBER(ends[i]), FWI_NUMBER(FW_MAX_HEIGHT));
    file->min_height = (float)fmin(ends[0], ends[1]);
    file->max_height = (float)fmax(ends[0], ends[1]);
    return FW_OK;
}

static fw_result pack_row(loader *l, uint32_t z, fw_packed_heights *heights, fw_error *error)
{
    fw_result result = read_row(l, z, error);
    if (result == FW_OK)
        result = find_height_range(l, error);
    if (result != FW_OK)
        return result;
    for (uint32_t x = 0; x < heights->width; x++)
        l->row[x] = (float)to_metres(l->scale, l->row[x]);
    if (!fwi_voids_note(&l->voids, heights, z, l->row) ||
        fwi_packed_write(heights, l->row, heights->width, NULL) != FW_OK)
        return FWI_NO_MEMORY(error, l->raster.source.path);
    return FW_OK;
}

static void report_memory(const char *path, const fw_load_desc *desc,
                          const fw_packed_heights *heights, uint64_t block_bytes)
{
    double bytes = 0;
    for (uint32_t i = 0; i < fwi_squares_along(heights->height); i++)
        bytes += (double)heights->bands[i].bytes;
    if (bytes > WARNING_BYTES)
        FWI_WARN(desc,
                 "%s: its heights take %.0f MB, which view.memory_mb does not limit; none was "
                 "rounded, so crop the map or save it as 16-bit if that is too much",
                 path, bytes / 1e6);
    else if (bytes + (double)block_bytes > WARNING_BYTES)
        FWI_WARN(desc,
                 "%s: loading took %.0f MB; if that is too much, save it with smaller strips or "
                 "tiles, or without interlacing",
                 path, (bytes + (double)block_bytes) / 1e6);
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

static fw_result load(loader *l, loaded_heightmap *loaded, fw_error *error)
{
    fwi_raster *raster = &l->raster;
    const char *path = raster->source.path;
    l->row = fwi_alloc(&loaded->allocator, raster->width * sizeof *l->row);
    if (!l->row)
        return FWI_NO_MEMORY(error, path);
    l->file->format = raster->format;
    l->file->encoding = raster->encoding ? fwi_encoding_names[raster->encoding - FWI_GREY] : NULL;
    fw_result result = choose_cells(raster, l->file, error);
    if (result == FW_OK)
        result = choose_heights(l, error);
    if (result != FW_OK)
        return result;
    l->file->georeference = fwi_georeference_of_raster(raster, &l->file->map);

    const fwi_ladder ladder = {l->scale.low, l->scale.metres / l->scale.levels};
    loaded->heights = fwi_packed_create(raster->width, raster->height, ladder, &loaded->allocator);
    if (!loaded->heights)
        return FWI_NO_MEMORY(error, path);
    for (uint32_t z = 0; z < raster->height && result == FW_OK; z++)
        result = pack_row(l, z, loaded->heights, error);
    fwi_raster_close(raster);
    if (result == FW_OK && !fwi_voids_fill(&l->voids, loaded->heights))
        return FWI_NO_MEMORY(error, path);
    l->file->map.packed = loaded->heights;
    l->file->voids = l->voids.count;
    return result;
}

static fw_result load_file(const char *path, const fwi_heightmap_settings *settings,
                           const fw_load_desc *desc, fw_heightmap_file **out_file, fw_error *error)
{
    loaded_heightmap *loaded = fwi_alloc(&desc->allocator, sizeof *loaded);
    if (!loaded)
        return FWI_NO_MEMORY(error, path);
    *loaded = (loaded_heightmap){.file = {.stored_min = INFINITY, .stored_max = -INFINITY},
                                 .allocator = desc->allocator};

    loader l = {.file = &loaded->file};
    fw_result result =
        fwi_raster_open(&(fwi_raster_source){path, settings, *desc, NULL}, &l.raster, error);
    if (result == FW_OK)
        result = load(&l, loaded, error);
    fwi_raster_close(&l.raster);
    fwi_free(desc->allocator, l.voids.mask);
    fwi_free(desc->allocator, l.row);
    if (result != FW_OK) {
        fw_heightmap_file_destroy(&loaded->file);
        return result;
    }
    if (l.sentinel != 0)
        FWI_WARN(desc, "%s: samples of %s are taken as voids, though the file does not say so",
                 path, FWI_NUMBER(l.sentinel));
    report(path, desc, &loaded->file);
    report_memory(path, desc, loaded->heights, l.raster.block_bytes);
    *out_file = &loaded->file;
    return FW_OK;
}

typedef struct load_call {
    const char *path;
    const fwi_heightmap_settings *settings;
    fw_load_desc desc;
    fw_heightmap_file **out_file;
    fw_error *error;
    fw_result result;
} load_call;

static void make_call(void *user)
{
    load_call *c = user;
    c->result = load_file(c->path, c->settings, &c->desc, c->out_file, c->error);
}

fw_result fwi_heightmap_load(const char *path, const fwi_heightmap_settings *settings,
                             const fw_load_desc *desc, fw_heightmap_file **out_file,
                             fw_error *error)
{
    if (!fwi_raster_may_need_gdal(path))
        return load_file(path, settings, desc, out_file, error);
    load_call call = {path, settings, *desc, out_file, error, FW_OK};
    return fwi_sandbox_run(make_call, &call, &call.desc.logger) ? call.result
                                                                : FWI_NO_MEMORY(error, path);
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
    fwi_packed_release(loaded->heights);
    fwi_free(loaded->allocator, loaded);
}
