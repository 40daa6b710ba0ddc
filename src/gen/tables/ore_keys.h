/* The keys of fw_ore_desc, and so of a [ore.NAME] section. Saves store them by name. */
#ifndef FWI_ORE_KEYS_H
#define FWI_ORE_KEYS_H

#include <farwood/world.h>

#include "base/keys.h"

#define KEY(field, kind)                                                                           \
    .name = #field, .offset = offsetof(fw_ore_desc, field), .type = FWI_KEY_##kind

static const fwi_key fwi_ore_keys[] = {
    {KEY(block, TEXT)},
    {KEY(lowest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(highest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(share, LEVEL), .min = 0, .max = 1},
    {KEY(size, NUMBER), .min = 1, .max = 1000},
    {KEY(min_depth, LEVEL), .min = 0, .max = FW_MAX_HEIGHT},
    {KEY(max_depth, LEVEL), .min = 0, .max = FW_MAX_HEIGHT},
};

#undef KEY

#endif
