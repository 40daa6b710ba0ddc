/* Writes a region of a world into an open file, and adds what a reader needs to the report. */
#ifndef EXPORT_H
#define EXPORT_H

#include "common/errors.h"
#include "common/files.h"
#include "common/report.h"

#include <farwood/farwood.h>

typedef struct export_job {
    const fw_world *world;
    fw_region region;
    uint32_t width, height; /* samples of ground; 0 for the world's own spacing */
    atomic_file file;
    cJSON *report;
    fw_error *error;
} export_job;

bool export_trees(export_job *job);
bool export_heights(export_job *job);
bool export_scene(export_job *job);

/* In heights.c. The grid reaches all four edges of the region. */
typedef struct height_grid {
    fw_axis x, z;
    float *heights; /* the caller frees them, even after a failure */
    float lowest, highest;
} height_grid;

bool sample_heights(const export_job *job, uint32_t longest_side, height_grid *out);

#endif
