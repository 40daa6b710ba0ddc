/* Rectangles of the map. */
#ifndef FWI_REGIONS_H
#define FWI_REGIONS_H

#include "base/maths.h"

/* More than the distance from a place at which its height, block or light samples the land. */
#define FWI_QUERY_REACH 500.0

/* The square that reaches so far from a place, as far as coordinates go. */
static inline fw_region fwi_square_around(fw_vec3 place, double reach)
{
    const double most = FW_MAX_COORDINATE;
    return (fw_region){
        fwi_clamp(place.x - reach, -most, most), fwi_clamp(place.z - reach, -most, most),
        fwi_clamp(place.x + reach, -most, most), fwi_clamp(place.z + reach, -most, most)};
}

static inline fw_region fwi_region_hull(fw_region a, fw_region b)
{
    return (fw_region){fwi_min(a.x0, b.x0), fwi_min(a.z0, b.z0), fwi_max(a.x1, b.x1),
                       fwi_max(a.z1, b.z1)};
}

#endif
