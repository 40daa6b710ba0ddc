/* The climate of the open ocean, which follows latitude alone. */
#ifndef FWI_CLIMATE_H
#define FWI_CLIMATE_H

#include "gen/v2/land/continent.h"

#define FWI_OCEAN_RAIN 1200.0f
#define FWI_LAPSE 0.0062f /* degrees cooler for each metre of height */

/* Where the equator lies. The origin is neither polar nor tropical. */
double fwi_climate_equator(uint64_t seed);

float fwi_ocean_temperature(const fwi_globe *globe, double z);

#endif
