/* The rules of light, as plainly as they can be written, and scenes to try them on. */
#ifndef PLAIN_LIGHT_H
#define PLAIN_LIGHT_H

#include <farwood/farwood.h>

/* The light of a box, in the layout of fw_volume. All is air above `top`. The caller frees it. */
fw_light *plain_light(const fw_world *world, fw_block_box box, int top);

/* rugged_blocks(), with `smoke` and `tar`, which absorb more than water. `smoke` glows too. */
fw_world_desc rugged_with_smoke(void);

/* Makes one random edit in the box: a block, a wall, a roof or a hole. Returns its box. */
fw_block_box edit_for_light(fw_world *world, fw_block_box within, int largest, uint64_t *dice);

#endif
