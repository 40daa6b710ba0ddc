/*
 * The properties that a block type takes straight from its description. One row here gives a
 * property its range, its key in world files and saves, and its part in the fingerprint.
 *
 * `look` and `passable` are older, and each has its own spelling in those formats. Shape, falling,
 * emitted light and absorbed light belong here.
 */
#ifndef FWI_PROPERTY_KEYS_H
#define FWI_PROPERTY_KEYS_H

#include <farwood/blocks.h>

#include "base/keys.h"

/*
 * ROW(field, kind, the rest of its fwi_key). fw_block_desc and fw_block_type both have the field.
 * Zero must keep the old behaviour, since a zero is neither saved nor hashed. A property that only
 * changes the picture is cosmetic.
 */
#define FWI_BLOCK_PROPERTIES(ROW) ROW(liquid, FLAG, .cosmetic = false)

#define KEY(field, kind, ...)                                                                      \
    {.name = #field, .offset = offsetof(fw_block_desc, field), .type = FWI_KEY_##kind, __VA_ARGS__},
static const fwi_key fwi_block_property_keys[] = {FWI_BLOCK_PROPERTIES(KEY)};
#undef KEY

enum { FWI_BLOCK_PROPERTY_COUNT = sizeof fwi_block_property_keys / sizeof(fwi_key) };

#endif
