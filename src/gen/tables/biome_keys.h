/* The keys of fw_biome_desc, and so of a [biome.NAME] section. Saves store them by name. */
#ifndef FWI_BIOME_KEYS_H
#define FWI_BIOME_KEYS_H

#include <farwood/world.h>

#include "base/keys.h"

#define KEY(field, kind)                                                                           \
    .name = #field, .offset = offsetof(fw_biome_desc, field), .type = FWI_KEY_##kind

static const fwi_key fwi_biome_keys[] = {
    {KEY(removed, FLAG)},
    {KEY(temperature, LEVEL), .min = -50, .max = 50},
    {KEY(rain, LEVEL), .min = 0, .max = 10000},
    {KEY(advantage, LEVEL), .min = 0, .max = 100},
    {KEY(lowest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(highest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(river, LEVEL), .min = 0, .max = 60},
    {KEY(mesas, LEVEL), .min = 0, .max = 1},
    {KEY(color, COLOR), .cosmetic = true},
    {KEY(surface, TEXT)},
    {KEY(soil, TEXT)},
    {KEY(woods, LEVEL), .min = 0, .max = 1},
    {KEY(lone_trees, LEVEL), .min = 0, .max = 1},
    {KEY(species, TEXT)},
    {KEY(plants, TEXT)},
    {KEY(plant_cover, LEVEL), .min = 0, .max = 10},
};

#undef KEY

#endif
