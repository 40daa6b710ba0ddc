/* The velocity of flowing liquids, which follows from their levels alone. */
#ifndef FWI_CURRENTS_H
#define FWI_CURRENTS_H

#include "motion/collider.h"
#include "world/ground/water.h"

/* For the columns under `cells`, at most FWI_ENTRY_SIDE a side. False if the land is not to be had.
 */
FWI_MUST_CHECK bool fwi_river_columns_sample(const fw_world *world, const fwi_cells *cells,
                                             fwi_river_column *out, bool *out_any);

/* As fw_world_current(), from the collider's cache. */
fw_vec3 fwi_current_at(fw_collider *c, fw_vec3 place);

/* The river or lake over a place on smooth ground. The ground there may be above it. */
fwi_water_surface fwi_inland_water_at(fw_collider *c, double x, double z);

/* The level of that water, or else of the sea. -INFINITY if there is neither. */
static inline double fwi_water_level_at(fw_collider *c, double x, double z)
{
    const double sea = c->sea_level.enabled ? c->sea_level.height : -(double)INFINITY;
    return c->has_inland_water ? fwi_max(fwi_inland_water_at(c, x, z).level, sea) : sea;
}

/* How much of the upright line from `bottom`, `height` long, lies in any liquid: from 0 to 1. */
double fwi_immersed_share(fw_collider *c, fw_vec3 bottom, double height);

#endif
