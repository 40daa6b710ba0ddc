/* The keys of fw_structure_desc, and so of a [structure.NAME] section. Saves store them by name. */
#ifndef FWI_STRUCTURE_KEYS_H
#define FWI_STRUCTURE_KEYS_H

#include <farwood/world.h>

#include "base/keys.h"

static const char *const fwi_structure_place_names[] = {"land", "underground", "sea_bed", NULL};

#define KEY(field, kind)                                                                           \
    .name = #field, .offset = offsetof(fw_structure_desc, field), .type = FWI_KEY_##kind

static const fwi_key fwi_structure_keys[] = {
    {.name = "model",
     .offset = offsetof(fw_structure_desc, voxels),
     .type = FWI_KEY_VOXELS,
     .max = 300},
    {KEY(spacing, NUMBER), .min = 16, .max = 1e6},
    {KEY(chance, NUMBER), .min = 0, .max = 1},
    {KEY(max_slope, NUMBER), .min = 1, .max = 90},
    {KEY(biomes, TEXT)},
    {KEY(lowest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(highest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {KEY(place, CHOICE), .choices = fwi_structure_place_names},
    {KEY(depth, NUMBER), .min = 4, .max = 10000},
    {KEY(sink, COUNT), .min = 0, .max = 255},
    {KEY(blocks, TEXT)},
    {KEY(foundation, TEXT)},
};

#undef KEY

#endif
