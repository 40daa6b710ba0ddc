/* Generator 2's land and water. Each call is that of the same name in fwi_generator_ops. */
#ifndef FWI_GEOGRAPHY_H
#define FWI_GEOGRAPHY_H

#include "gen/land.h"
#include "gen/noise/points.h"

/* All ground lies within these, in metres from the sea's level. */
#define FWI_DEEPEST_SEA (-240.0f)
#define FWI_HIGHEST_PEAK 4200.0f

typedef struct fwi_geography fwi_geography;

/* Returns NULL when out of memory. */
fwi_geography *fwi_geography_create(const fw_world_desc *desc, bool simd);

/* Accepts NULL. */
void fwi_geography_destroy(fwi_geography *geography);

bool fwi_geography_land(fwi_geography *geography, const fw_axis *x, const fw_axis *z,
                        const fwi_land *out);
bool fwi_geography_land_at(fwi_geography *geography, const fwi_points *points, const fwi_land *out);
bool fwi_geography_river_pieces(fwi_geography *geography, fw_region region, float min_width,
                                fwi_river_piece_visitor visit, void *user);
bool fwi_geography_rivers(fwi_geography *geography, fw_region region, fw_river_visitor visit,
                          void *user);
bool fwi_geography_is_ready(fwi_geography *geography, fw_region region);
bool fwi_geography_prepare(fwi_geography *geography, fw_region region);
void fwi_geography_hold(fwi_geography *geography, fwi_land_hold *hold, const fw_region *region);

#endif
