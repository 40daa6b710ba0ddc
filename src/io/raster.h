/* A heightmap as its file stores it, and the readers of each format. */
#ifndef FWI_RASTER_H
#define FWI_RASTER_H

#include "io/file.h"
#include "io/settings.h"

typedef struct fwi_raster {
    float *samples; /* row by row from the north-west; NaN is a void */
    uint32_t width, height;
    bool has_cells;
    double cell_x, cell_z; /* metres */
    double unit, offset;   /* metres = sample * unit + offset; the unit is 0 if unknown */
    double top_level;      /* for levels from 0 to this, such as 255; else 0 */
} fwi_raster;

typedef struct fwi_raster_source {
    fwi_file file;
    const fwi_heightmap_settings *settings;
    const fw_load_desc *desc;
} fwi_raster_source;

/* Each is given a zeroed raster. The caller frees its samples, even after a failure. */
fw_result fwi_raster_read_png(const fwi_raster_source *source, fwi_raster *raster, fw_error *error);
fw_result fwi_raster_read_raw(const fwi_raster_source *source, fwi_raster *raster, fw_error *error);
fw_result fwi_raster_read_hgt(const fwi_raster_source *source, fwi_raster *raster, fw_error *error);
fw_result fwi_raster_read_tiff(const fwi_raster_source *source, fwi_raster *raster,
                               fw_error *error);

/* Refuses a size outside the limits. */
fw_result fwi_raster_set_size(const fwi_raster_source *source, fwi_raster *raster, uint64_t width,
                              uint64_t height, fw_error *error);

fw_result fwi_raster_allocate(const fwi_raster_source *source, fwi_raster *raster, fw_error *error);

static inline size_t fwi_raster_count(const fwi_raster *raster)
{
    return (size_t)raster->width * raster->height;
}

#endif
