/* Checks the host's descriptions of block types, and copies them for the world to keep. */
#ifndef FWI_BLOCK_DESCS_H
#define FWI_BLOCK_DESCS_H

#include <farwood/blocks.h>

#include "base/arena.h"

#define FWI_NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_-:"

/* Whether a text is a block's name, with or without a state. */
bool fwi_is_block_name(const char *text);

/* Points `blocks->types` at the copies, in which boxes or a model have set the shape. */
fw_result fwi_block_descs_copy(fw_blocks_desc *blocks, fwi_arena *arena, fw_error *error);

#endif
