/*
 * The properties that a block type takes straight from its description. One row here gives a
 * property its range, its key in world files and saves, and its part in the fingerprint.
 *
 * `look` and `passable` are older, and each has its own spelling in those formats.
 */
#ifndef FWI_PROPERTY_KEYS_H
#define FWI_PROPERTY_KEYS_H

#include <farwood/blocks.h>

#include "base/keys.h"

static const char *const fwi_block_shape_names[] = {"cube", "slab",   "stairs", "fence",
                                                    "pane", "door",   "ladder", "torch",
                                                    "log",  "custom", "plant",  NULL};
static const char *const fwi_tint_faces_names[] = {"all", "top", "sides", NULL};

/* The last is FW_NO_ABSORPTION. */
static const char *const fwi_absorption_names[] = {"auto", "1",  "2",  "3",  "4",  "5",
                                                   "6",    "7",  "8",  "9",  "10", "11",
                                                   "12",   "13", "14", "15", "0",  NULL};

/*
 * Zero must keep the old behaviour, since a zero is neither saved nor hashed. A property that only
 * changes the picture is cosmetic, and only those can be given for a block that is restyled.
 */
#define KEY(field, kind)                                                                           \
    .name = #field, .offset = offsetof(fw_block_desc, field), .type = FWI_KEY_##kind
static const fwi_key fwi_block_property_keys[] = {
    {KEY(shape, CHOICE), .choices = fwi_block_shape_names},
    {KEY(liquid, FLAG)},
    {KEY(flow_reach, COUNT), .min = 1, .max = FW_SOURCE_LEVEL - 1},
    {KEY(flow_delay, COUNT), .min = 1, .max = UINT8_MAX},
    {KEY(renews, FLAG)},
    {KEY(falls, FLAG)},
    {KEY(fragile, FLAG)},
    {KEY(climbable, FLAG)},
    {KEY(light, LIGHT), .max = FW_MAX_LIGHT},
    {KEY(absorption, CHOICE), .choices = fwi_absorption_names},
    {KEY(tint, COLOR), .cosmetic = true},
    {KEY(tint_faces, CHOICE), .choices = fwi_tint_faces_names, .cosmetic = true},
    {KEY(restyles, FLAG), .cosmetic = true}};
#undef KEY

enum { FWI_BLOCK_PROPERTY_COUNT = sizeof fwi_block_property_keys / sizeof(fwi_key) };

#endif
