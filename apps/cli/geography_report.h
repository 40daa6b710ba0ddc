/* The answers of `query` about water and rivers. */
#ifndef GEOGRAPHY_REPORT_H
#define GEOGRAPHY_REPORT_H

#include <farwood/geography.h>

#include "common/report.h"

bool report_water(const fw_world *world, double x, double z, cJSON *report, fw_error *error);

/* The list is printed as it is made. As plain text it gives only the ends of each stretch. */
bool list_rivers(const fw_world *world, fw_region region, bool json, cJSON *report,
                 fw_error *error);

#endif
