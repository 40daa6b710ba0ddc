/* The keys of fw_material_desc, and so of a [material.NAME] section. Saves store them by name. */
#ifndef FWI_MATERIAL_KEYS_H
#define FWI_MATERIAL_KEYS_H

#include <farwood/world.h>

#include "base/keys.h"

static const char *const fwi_switch_names[] = {"auto", "true", "false", NULL};

#define KEY(field, kind)                                                                           \
    .name = #field, .offset = offsetof(fw_material_desc, field), .type = FWI_KEY_##kind

static const fwi_key fwi_material_keys[] = {
    {KEY(color, COLOR), .cosmetic = true},
    {KEY(texture, IMAGE), .max = 8192, .cosmetic = true},
    {KEY(texture_size, NUMBER), .min = 0.01, .max = 10000, .cosmetic = true},
    {KEY(regular, CHOICE), .choices = fwi_switch_names, .cosmetic = true},
    {KEY(bare, CHOICE), .choices = fwi_switch_names},
    {KEY(cover, NUMBER), .min = 0, .max = 1},
    {KEY(lowest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(highest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(min_slope, NUMBER), .min = 0, .max = 90},
    {KEY(max_slope, NUMBER), .min = 1, .max = 90},
    {KEY(biomes, TEXT)},
    {KEY(patch_size, NUMBER), .min = 1, .max = 1e6},
};

#undef KEY

#endif
