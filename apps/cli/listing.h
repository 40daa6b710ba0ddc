/* The trees or the sites of a region, for `query`. Memory does not grow with their number. */
#ifndef LISTING_H
#define LISTING_H

#include "common/report.h"

#include <farwood/world.h>

bool count_trees(const fw_world *world, fw_region region, cJSON *report, fw_error *error);

/* These print entry by entry, but start only once they know that the whole list can be given. */
bool list_trees(const fw_world *world, fw_region region, bool json, cJSON *report, fw_error *error);
bool list_sites(const fw_world *world, fw_region region, bool json, cJSON *report, fw_error *error);

#endif
