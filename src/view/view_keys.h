/* The keys of fw_view_desc. The world-file reader has its own copy of this table. */
#ifndef FWI_VIEW_KEYS_H
#define FWI_VIEW_KEYS_H

#include <farwood/view.h>

#include "base/keys.h"

static const char *const fwi_quality_names[] = {"auto", "low", "medium", "high", NULL};

#define VIEW(field, kind)                                                                          \
    .name = "view." #field, .offset = offsetof(fw_view_desc, field), .type = FWI_KEY_##kind

static const fwi_key fwi_view_keys[] = {
    {VIEW(distance, NUMBER), .min = 1, .max = FW_MAX_DISTANCE, .fallback = 32000},
    {VIEW(quality, CHOICE), .choices = fwi_quality_names},
    {VIEW(memory_mb, COUNT), .min = 2, .max = 1048576, .fallback = 1024},
    {VIEW(tree_distance, NUMBER), .min = 1, .max = 16384},
    {VIEW(tree_cell, NUMBER), .min = 32, .max = 4096},
    {VIEW(no_wind, FLAG)},
    {VIEW(no_ambient_occlusion, FLAG)},
    {VIEW(detail_distance, NUMBER), .min = 0, .max = 2048},
};

#undef VIEW

#endif
