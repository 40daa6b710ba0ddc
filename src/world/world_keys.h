/* The keys of fw_world_desc. The world-file reader has its own copy of this table. */
#ifndef FWI_WORLD_KEYS_H
#define FWI_WORLD_KEYS_H

#include <farwood/world.h>

#include "base/keys.h"

static const char *const fwi_ground_names[] = {"smooth", "blocks", NULL};
static const char *const fwi_shape_names[] = {"mountains", "hills", "diamond_square", NULL};
static const char *const fwi_noise_names[] = {"perlin", "value", NULL};
static const char *const fwi_shading_names[] = {"smooth", "flat", NULL};

#define WORLD(field, kind)                                                                         \
    .name = "world." #field, .offset = offsetof(fw_world_desc, field), .type = FWI_KEY_##kind
#define PART(field, kind)                                                                          \
    .name = #field, .offset = offsetof(fw_world_desc, field), .type = FWI_KEY_##kind
#define PAINT(name, color) PART(materials.name, COLOR), .fallback = (color), .cosmetic = true
#define ANY_HEIGHT .min = -FW_MAX_HEIGHT, .max = FW_MAX_HEIGHT

static const fwi_key fwi_world_keys[] = {
    {WORLD(seed, SEED)},
    {WORLD(generator, COUNT), .min = 1, .max = 2, .fallback = 1},
    {WORLD(ground, CHOICE), .choices = fwi_ground_names},
    {WORLD(size, NUMBER), .min = 0, .max = 2 * FW_MAX_COORDINATE},
    {WORLD(sea_level, LEVEL), ANY_HEIGHT},

    {PART(terrain.shape, CHOICE), .choices = fwi_shape_names},
    {PART(terrain.cell_size, NUMBER), .min = 0.125, .max = 256, .fallback = 2},
    {PART(terrain.wavelength, NUMBER), .min = 1, .max = 1e6},
    {PART(terrain.amplitude, NUMBER), .min = 0.001, .max = 1e5},
    {PART(terrain.base, NUMBER), .min = -1e5, .max = 1e5},
    {PART(terrain.cliffs, NUMBER), .min = 0, .max = 1e4},
    {PART(terrain.island, FLAG)},
    {PART(terrain.noise, CHOICE), .choices = fwi_noise_names},
    {PART(terrain.octaves, COUNT), .min = 1, .max = FW_MAX_OCTAVES, .fallback = 6},
    {PART(terrain.gain, NUMBER), .min = 0.01, .max = 1, .fallback = 0.5},
    {PART(terrain.ridges, FLAG)},
    {PART(terrain.shading, CHOICE), .choices = fwi_shading_names, .cosmetic = true},
    {PART(terrain.rock_line, LEVEL), ANY_HEIGHT, .cosmetic = true},
    {PART(terrain.snow_line, LEVEL), ANY_HEIGHT, .cosmetic = true},

    {PAINT(grass, 0x5c8a3a)},
    {PAINT(dry_grass, 0x849648)},
    {PAINT(forest_floor, 0x46592e)},
    {PAINT(rock, 0x7e7a73)},
    {PAINT(sand, 0xd6c696)},
    {PAINT(snow, 0xe8ecf4)},
    {PAINT(shallows, 0x2c8a92)},
    {PAINT(deeps, 0x143e5c)},

    {PART(trees.density, NUMBER), .min = 0, .max = 100},
    {PART(trees.spacing, NUMBER), .min = 1, .max = 1024, .fallback = 8},
    {PART(trees.margin, NUMBER), .min = 0, .max = 0.5},
    {PART(trees.min_chance, NUMBER), .min = 0, .max = 1},
    {PART(trees.max_chance, NUMBER), .min = 0.001, .max = 1, .fallback = 0.95},
    {PART(trees.patch_size, NUMBER), .min = 1, .max = 1e6, .fallback = 600},
    {PART(trees.octaves, COUNT), .min = 1, .max = FW_MAX_OCTAVES, .fallback = 3},
    {PART(trees.lowest, LEVEL), ANY_HEIGHT},
    {PART(trees.highest, LEVEL), ANY_HEIGHT},
    {PART(trees.thinning, NUMBER), .min = 0, .max = FW_MAX_HEIGHT},
    {PART(trees.max_slope, NUMBER), .min = 1, .max = 90, .fallback = 90},
    {PART(trees.clearing, NUMBER), .min = 0, .max = 1e6},
    {PART(trees.height, NUMBER), .min = 0.1, .max = 200, .fallback = 14},
    {PART(trees.min_scale, NUMBER), .min = 0.1, .max = 4, .fallback = 0.8},
    {PART(trees.max_scale, NUMBER), .min = 0.1, .max = 4, .fallback = 1.4},

    {PART(blocks.caves, NUMBER), .min = 0, .max = 3},
    {PART(blocks.overhangs, NUMBER), .min = 0, .max = 16},
    {PART(blocks.biome_size, NUMBER), .min = 0, .max = 1e6},
    {PART(blocks.plants, NUMBER), .min = 0, .max = 1},
};

#undef WORLD
#undef PART
#undef PAINT
#undef ANY_HEIGHT

/* Zeroes the keys that shape the land of generator 1, if the generator is another. */
static inline void fwi_unused_keys_clear(fw_world_desc *desc, uint32_t generator)
{
    const fw_terrain_desc given = desc->terrain;
    if (generator != 2)
        return;
    desc->terrain = (fw_terrain_desc){.cell_size = given.cell_size, .shading = given.shading};
    desc->blocks.biome_size = 0;
}

#endif
