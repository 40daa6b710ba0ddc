/* One continent's rivers, as lines in the world. */
#ifndef FWI_RIVER_LISTS_H
#define FWI_RIVER_LISTS_H

#include "gen/land.h"
#include "gen/v2/land/continent.h"

/* The ends of a piece are on the river's middle, from which it strays by a few metres between. */
void fwi_list_river_pieces(const fwi_globe *globe, const fwi_continent *continent, fw_region region,
                           float min_width, fwi_river_piece_visitor visit, void *user);

/* Returns false when out of memory. Sets `*out_stopped` if the visitor asks for that. */
bool fwi_list_rivers(const fwi_globe *globe, const fwi_continent *continent, fw_region region,
                     fw_river_visitor visit, void *user, bool *out_stopped);

#endif
