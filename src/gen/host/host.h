/* The host's two terrain callbacks. Only this folder calls them. */
#ifndef FWI_HOST_H
#define FWI_HOST_H

#include "gen/generator.h"

/* Checks the description's two sources, and fills in their default ranges. */
fw_result fwi_host_check(fw_world_desc *desc, fw_error *error);

/* The heights as the host gives them, which may be out of range or NaN. False if it failed. */
bool fwi_host_heights(const fw_height_source *source, const fw_axis *x, const fw_axis *z,
                      float *out);

/* fwi_generator_create() for a description that has a block source. */
fw_result fwi_host_blocks_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                                 fw_error *error);

#endif
