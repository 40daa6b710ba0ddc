/* Measured heights as a function of place. */
#ifndef FWI_HEIGHTMAP_H
#define FWI_HEIGHTMAP_H

#include "gen/heightmap/packed_heights.h"

typedef struct fwi_heightmap {
    fw_packed_heights *heights;
    uint32_t width, height;
    double cell_x, cell_z;
    float lowest, highest;
    double apron; /* beyond the edge, ground eases down to `lowest` over this many metres */
} fwi_heightmap;

static inline bool fwi_heightmap_is_given(const fw_heightmap *map)
{
    return map->heights || map->packed;
}

/* Checks `source`, and packs or shares its heights. The caller releases `heights`. */
fw_result fwi_heightmap_init(fwi_heightmap *map, const fw_heightmap *source,
                             const fw_allocator *allocator, fw_error *error);

uint64_t fwi_heightmap_hash(const fwi_heightmap *map, uint64_t hash);

void fwi_heightmap_grid(const fwi_heightmap *map, const fw_axis *x, const fw_axis *z, float *out);

#endif
