/* How deep the liquid is in a mover's column of blocks. */
#ifndef FWI_BLOCK_LIQUIDS_H
#define FWI_BLOCK_LIQUIDS_H

#include "motion/mover.h"

/* How far its feet are under the surface, or 0. It looks only a little beyond wading depth. */
double fwi_liquid_depth(const fwi_walker *w);

/* Whether its middle is in deep water at that place, or would fall into some. */
bool fwi_is_over_deep_water(const fwi_walker *w, fw_vec3 at);

#endif
