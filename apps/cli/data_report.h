/* The game's own bytes on blocks, for `query`. */
#ifndef DATA_REPORT_H
#define DATA_REPORT_H

#include "common/report.h"

#include <farwood/world.h>

bool report_block_data(const fw_world *world, fw_block_place place, cJSON *report, fw_error *error);

/* It prints entry by entry, but starts only once it knows that the whole list can be given. */
bool list_block_data(const fw_world *world, fw_block_box box, bool json, cJSON *report,
                     fw_error *error);

#endif
