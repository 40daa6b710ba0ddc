/* Biomes and woods on small grids, under a generator that has a geography. */
#ifndef FWI_COVER_H
#define FWI_COVER_H

#include "world/world.h"

enum { FWI_COVER_PLACES = 144 };

/* As in fwi_land and fwi_cover. */
typedef struct fwi_cover_grid {
    float heights[FWI_COVER_PLACES], banks[FWI_COVER_PLACES], woods[FWI_COVER_PLACES];
    uint8_t biomes[FWI_COVER_PLACES];
} fwi_cover_grid;

/* The axes give at most FWI_COVER_PLACES places. False if the terrain failed. */
FWI_MUST_CHECK bool fwi_cover_sample(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                     fwi_cover_grid *out);

#endif
