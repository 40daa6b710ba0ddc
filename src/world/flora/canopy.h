/* Woods as they count from afar, on a grid of samples: no single trees, only how thick they stand.
 */
#ifndef FWI_CANOPY_H
#define FWI_CANOPY_H

#include "world/world.h"

/* From 0 to 1: what the bounds, the mask and the clearings leave of the chance of a tree. */
void fwi_canopy_room(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out);

/* The squared heights of the listed trees around each sample, summed for a square metre. */
void fwi_canopy_listed(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out);

#endif
