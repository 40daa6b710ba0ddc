#ifndef FWI_BLOCK_MAP_H
#define FWI_BLOCK_MAP_H

#include "world/world.h"

/* fw_world_map() for block ground, once the arguments are checked. */
fw_result fwi_block_map(const fw_world *world, fw_region region, uint32_t width, uint32_t height,
                        uint8_t *out_rgba, fw_error *error);

/* How bright a slope is on a map. */
double fwi_map_light(fw_vec3 normal);

#endif
