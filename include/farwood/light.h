/*
 * The light among blocks. It follows from the blocks alone, so it is never saved, and it is the
 * same on every machine, whatever is loaded. docs/reference/light.md has the rules.
 */
#ifndef FARWOOD_LIGHT_H
#define FARWOOD_LIGHT_H

#include <farwood/world.h>

/** Each level is from 0 to FW_MAX_LIGHT. */
typedef struct fw_light {
    uint8_t sky;      /**< How much of the sky reaches the place. The hour does not change it. */
    uint8_t color[3]; /**< Red, green and blue, from blocks that emit light. */
} fw_light;

/**
 * Returns the light in one block. An opaque block has only the light that it emits. On smooth
 * ground a block has the whole sky unless it lies wholly under the ground. Beyond the limits, and
 * on failure, all is 0.
 *
 * The first call at a place that no view has loaded takes some milliseconds. Later calls near it
 * are cached. Threads: any.
 */
FW_API fw_light fw_world_light(const fw_world *world, fw_block_place place);

/** Reads the light of a box into the caller's array, in the layout of fw_volume. Threads: any. */
FW_API fw_result fw_world_lights(const fw_world *world, fw_block_box box, fw_light *out_lights,
                                 fw_error *error);

#endif
