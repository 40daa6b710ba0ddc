/* Fills the gaps in measured ground. */
#ifndef FWI_VOIDS_H
#define FWI_VOIDS_H

#include <farwood/base.h>

/*
 * Replaces each NaN with a smooth blend of the other heights, of which there must be one, in time
 * proportional to the area. False if memory ran out.
 */
bool fwi_voids_fill(float *heights, uint32_t width, uint32_t height, const fw_allocator *allocator);

#endif
