/* A heightmap as its file stores it, read a row at a time, and the readers of each format. */
#ifndef FWI_RASTER_H
#define FWI_RASTER_H

#include "gis/gdal_systems.h"
#include "gis/placement.h"
#include "io/file.h"
#include "io/worldfile/settings.h"

typedef struct fwi_raster_source {
    const char *path;
    const fwi_heightmap_settings *settings;
    fw_load_desc desc;
    const char *grid_path; /* a tile to whose grid GDAL resamples this one, or NULL */
} fwi_raster_source;

typedef struct fwi_raster fwi_raster;

/* It must not move while it is open. */
struct fwi_raster {
    fwi_raster_source source;
    fwi_file file; /* a folder has none */
    const char *format;
    fwi_height_encoding encoding; /* of a PNG */
    uint32_t width, height;
    fwi_placement place;
    fwi_system_text system;
    double unit, offset;  /* metres = sample * unit + offset; the unit is 0 if unknown */
    double top_level;     /* for levels from 0 to this, such as 255; else 0 */
    uint64_t block_bytes; /* what the format makes a reader hold at once, if that can be much */

    /* Each row in turn from the north, with its samples from the west. NaN is a void. */
    fw_result (*read_row)(fwi_raster *raster, uint32_t z, float *out, fw_error *error);
    void (*release)(fwi_raster *raster); /* what `reader` owns; may be NULL */
    void *reader;                        /* freed on closing */
};

/* Of a file, by its extension: as fw_heightmap_file names it, or NULL if that does not tell. */
const char *fwi_raster_format(const char *path);

bool fwi_raster_is_archive(const char *path);

/* False for the name of a sidecar, a picture or a document, as lie beside heights. */
bool fwi_raster_may_be_named(const char *name);

/* Whether opening it may call GDAL, and so must happen in the sandbox. */
bool fwi_raster_may_need_gdal(const char *path);

/* Whether a driver of GDAL's claims the file or folder. */
bool fwi_raster_is_recognised(const char *path);

/* Opens a file or a folder of tiles. Close it even after a failure, and as often as you like. */
fw_result fwi_raster_open(const fwi_raster_source *source, fwi_raster *out, fw_error *error);
void fwi_raster_close(fwi_raster *raster);

/* Starts a closed one again from its first row, without its warnings. Its size is the same. */
fw_result fwi_raster_reopen(fwi_raster *raster, fw_error *error);

/* Each is given a raster that has only its source and its file. */
fw_result fwi_raster_open_png(fwi_raster *raster, fw_error *error);
fw_result fwi_raster_open_raw(fwi_raster *raster, fw_error *error);
fw_result fwi_raster_open_hgt(fwi_raster *raster, fw_error *error);
fw_result fwi_raster_open_gdal(fwi_raster *raster, fw_error *error);
fw_result fwi_raster_open_folder(fwi_raster *raster, fw_error *error);

/* Refuses a size outside the limits. */
fw_result fwi_raster_set_size(fwi_raster *raster, uint64_t width, uint64_t height, fw_error *error);

/* Gives the raster a zeroed `reader`, and returns it. */
void *fwi_raster_add_reader(fwi_raster *raster, size_t size);

#endif
