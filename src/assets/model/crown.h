/* A crown of leaves: lumpy masses in the first two tiers, and one skin over them in the last. */
#ifndef FWI_CROWN_H
#define FWI_CROWN_H

#include "assets/model/sketch.h"

typedef struct fwi_mass {
    fw_vec3 centre;
    double radius, half_height;
} fwi_mass;

typedef struct fwi_crown {
    fwi_mass whole; /* roughly; its centre lies inside one of the masses */
    const fwi_mass *masses;
    uint32_t mass_count;
    fwi_paint paint;
    uint64_t seed;
    double swell[FW_MODEL_TIERS]; /* factors that give all tiers the same cover */
    double light[FW_MODEL_TIERS]; /* and the same colour */
} fwi_crown;

void fwi_sketch_crown(fwi_sketch *s, const fwi_crown *crown);

#endif
