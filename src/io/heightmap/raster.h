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
    const char *grid_path; /* GDAL resamples the raster to this tile's grid; or NULL */
} fwi_raster_source;

typedef struct fwi_raster fwi_raster;

/* An open raster must not move, since its reader may point into it. */
struct fwi_raster {
    fwi_raster_source source;
    fwi_file file; /* not open for a folder */
    const char *format;
    fwi_height_encoding encoding; /* of a PNG */
    uint32_t width, height;
    fwi_placement place;
    fwi_system_text system;
    double unit, offset;  /* metres = sample * unit + offset; the unit is 0 if unknown */
    double top_level;     /* for levels from 0 to this, such as 255; else 0 */
    uint64_t block_bytes; /* the most that the reader holds at once, if that can be much */

    /*
     * Reads a row from west to east. Call it for each row in turn, from the north. NaN is a void.
     */
    fw_result (*read_row)(fwi_raster *raster, uint32_t z, float *out, fw_error *error);
    void (*release)(fwi_raster *raster); /* frees what `reader` owns; may be NULL */
    void *reader;                        /* freed on closing */
};

/* The format that a file's extension implies, as fw_heightmap_file names it; or NULL. */
const char *fwi_raster_format(const char *path);

bool fwi_raster_is_archive(const char *path);

/* False for the name of a sidecar, a picture or a document, which often lie beside heightmaps. */
bool fwi_raster_may_be_named(const char *name);

/* Whether opening the path may call GDAL, and so must happen in the sandbox. */
bool fwi_raster_may_need_gdal(const char *path);

/* Whether a driver of GDAL's claims the file or folder. */
bool fwi_raster_is_recognised(const char *path);

/*
 * Opens a file or a folder of tiles. Close the raster even after a failure; closing twice is safe.
 */
fw_result fwi_raster_open(const fwi_raster_source *source, fwi_raster *out, fw_error *error);
void fwi_raster_close(fwi_raster *raster);

/* Opens a closed raster again, without repeating its warnings. Fails if its size has changed. */
fw_result fwi_raster_reopen(fwi_raster *raster, fw_error *error);

/* The opener of each format. It is given a raster in which only `source` and `file` are set. */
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
