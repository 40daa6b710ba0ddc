/* The looks by which the mesher of cubes treats each block. */
#ifndef FWI_MESHER_LOOKS_H
#define FWI_MESHER_LOOKS_H

#include <farwood/blocks.h>

/* At level 0. Shapes and flowing liquids get FWI_LOOK_SHAPED. */
fw_block_look fwi_near_look(const fw_block_type *type);

/* At the other levels, where a block is a whole cube or nothing. It is never cut-out or a cross. */
fw_block_look fwi_far_look(const fw_block_type *type);

#endif
