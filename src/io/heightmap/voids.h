/* Fills the gaps in measured ground. */
#ifndef FWI_VOIDS_H
#define FWI_VOIDS_H

#include "gen/heightmap/packed_heights.h"

/* Starts zeroed. The caller frees `mask` with the heights' allocator. */
typedef struct fwi_voids {
    uint64_t count;
    uint8_t *mask; /* a bit for each sample, once there is a void */
    float last_height;
} fwi_voids;

/*
 * Notes each NaN in a row on its way into `heights`, and puts a nearby height in its place, which
 * packs well. False if memory ran out.
 */
bool fwi_voids_note(fwi_voids *voids, const fw_packed_heights *heights, uint32_t z, float *row);

/*
 * Replaces each void with a smooth blend of the other heights, of which there must be one, in time
 * proportional to the area. False if memory ran out.
 */
bool fwi_voids_fill(const fwi_voids *voids, fw_packed_heights *heights);

#endif
