/* Measured heights as a function of place. */
#ifndef FWI_HEIGHTMAP_H
#define FWI_HEIGHTMAP_H

#include <farwood/world.h>

typedef struct fwi_heightmap {
    float *heights;
    uint32_t width, height;
    double cell_x, cell_z;
    float lowest, highest;
    double apron; /* beyond the edge, ground eases down to `lowest` over this many metres */
} fwi_heightmap;

/* Checks and copies `source`. The caller frees `heights`. */
fw_result fwi_heightmap_init(fwi_heightmap *map, const fw_heightmap *source,
                             const fw_allocator *allocator, fw_error *error);

void fwi_heightmap_grid(const fwi_heightmap *map, const fw_axis *x, const fw_axis *z, float *out);

#endif
