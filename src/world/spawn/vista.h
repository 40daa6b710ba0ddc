/* What can be seen from a place, under a generator that has a geography. */
#ifndef FWI_VISTA_H
#define FWI_VISTA_H

#include "world/world.h"

/* All but `skyline` are shares of the picture. */
typedef struct fwi_vista {
    float depth; /* each part of the land counts by how far off it is, up to 1 */
    float wall;  /* land that is close, and above the eye */
    float lake, river, sea, cliffs, level;
    float peaks;   /* far land that is high enough for snow */
    float skyline; /* the rise over run of the highest far land */
} fwi_vista;

/* `east` and `south` are the unit heading. False if the terrain failed. */
FWI_MUST_CHECK bool fwi_vista_measure(const fw_world *world, fw_vec3 eye, double east, double south,
                                      fwi_vista *out);

#endif
