/* The keys of fw_species_desc and fw_site_desc. The world-file reader has its own copy of these. */
#ifndef FWI_SPECIES_KEYS_H
#define FWI_SPECIES_KEYS_H

#include <farwood/world.h>

#include "base/keys.h"

#define SPECIES(field, kind)                                                                       \
    .name = #field, .offset = offsetof(fw_species_desc, field), .type = FWI_KEY_##kind
#define SITE(field, kind)                                                                          \
    .name = #field, .offset = offsetof(fw_site_desc, field), .type = FWI_KEY_##kind

static const char *const fwi_collision_names[] = {"auto", "trunk", "box", "mesh", NULL};

static const fwi_key fwi_species_keys[] = {
    {SPECIES(height, NUMBER), .min = 0.1, .max = 200},
    {SPECIES(min_scale, NUMBER), .min = 0.1, .max = 4},
    {SPECIES(max_scale, NUMBER), .min = 0.1, .max = 4},
    {SPECIES(trunk_radius, NUMBER), .min = 0.001, .max = 50},
    {SPECIES(passable, FLAG)},
    {SPECIES(rigid, FLAG), .cosmetic = true},
    {SPECIES(spacing, NUMBER), .min = 0.5, .max = 1024},
    {SPECIES(density, NUMBER), .min = 0.0001, .max = 100, .fallback = 1},
    {SPECIES(unscattered, FLAG)},
    {SPECIES(clumping, NUMBER), .min = 0, .max = 1},
    {SPECIES(altitude, NUMBER), .min = -1, .max = 1},
    {SPECIES(lowest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {SPECIES(highest, LEVEL), .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT},
    {SPECIES(min_slope, NUMBER), .min = 0, .max = 90},
    {SPECIES(max_slope, NUMBER), .min = 1, .max = 90, .fallback = 90},
    {SPECIES(collision, CHOICE), .choices = fwi_collision_names},
};

static const fwi_key fwi_site_keys[] = {
    {SITE(spacing, NUMBER), .min = 16, .max = 1e6, .fallback = 1000},
    {SITE(chance, NUMBER), .min = 0.0001, .max = 1, .fallback = 0.5},
    {SITE(radius, NUMBER), .min = 1, .max = 1000, .fallback = 20},
    {SITE(max_slope, NUMBER), .min = 1, .max = 90, .fallback = 12},
    {SITE(ring_count, COUNT), .min = 1, .max = 15, .fallback = 5},
};

#undef SPECIES
#undef SITE

#endif
