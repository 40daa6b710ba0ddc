/* One frame of a texture, resized into its cell at every mip level. */
#ifndef FWI_CELL_H
#define FWI_CELL_H

#include "assets/texture/atlas.h"

/* Reads and writes no other cell, which is why nothing bleeds. */
void fwi_cell_fill(fwi_owned_atlas *owned, uint32_t cell, fw_image frame, bool cut_out);

/* Colour weighted by alpha, and the mean of alpha. */
void fwi_mean_color(fw_image image, uint8_t out[4]);

#endif
