/* The answers of `query` about water and rivers, and the limit on regions of continents. */
#ifndef GEOGRAPHY_REPORT_H
#define GEOGRAPHY_REPORT_H

#include <farwood/geography.h>

#include "common/report.h"

/* Commands work through a region in parts, so the library's own limit would not stop them. */
bool check_region_of_continents(const fw_world *world, fw_region region, fw_error *error);

bool report_water(const fw_world *world, double x, double z, cJSON *report, fw_error *error);

/* The list is printed as it is made. As plain text it gives only the ends of each stretch. */
bool list_rivers(const fw_world *world, fw_region region, bool json, cJSON *report,
                 fw_error *error);

#endif
