/* The species of a description that names none. The world-file reader starts from them too. */
#ifndef FWI_DEFAULT_SPECIES_H
#define FWI_DEFAULT_SPECIES_H

#include <farwood/world.h>

#include "base/memory.h"

/*
 * How many of the shapes a species gets by its name alone. Generator 1 has worlds with species
 * such as "spruce" from before there was that shape, and their trees must not change.
 */
static inline uint32_t fwi_named_shape_count(uint32_t generator)
{
    return generator >= 2 ? UINT32_MAX : 11;
}

/* Returns how many there are. */
static inline uint32_t fwi_default_species(uint32_t generator, fw_ground ground,
                                           const fw_species_desc **out)
{
    static const fw_species_desc plain[] = {{"pine", .clumping = 0.7, .altitude = 0.7},
                                            {"oak", .clumping = 0.7, .altitude = -0.5},
                                            {"birch", .density = 0.35, .clumping = 0.9},
                                            {.name = "cactus"}};
    /* Among blocks, a biome's plants take the place of undergrowth. */
    enum { UNDERGROWTH = 5 };
    static const fw_species_desc by_biome[] = {
        {"spruce", .clumping = 0.6, .max_slope = 42},
        {"pine", .clumping = 0.8, .max_slope = 42},
        {"oak", .clumping = 0.6, .max_slope = 40},
        {"birch", .clumping = 0.9, .max_slope = 40},
        {"poplar", .clumping = 0.8, .max_slope = 30},
        {"willow", .clumping = 0.5, .max_slope = 30},
        {"acacia", .max_slope = 30},
        {"kapok", .max_scale = 1.2, .clumping = 0.3, .max_slope = 42},
        {"palm", .clumping = 0.7, .lowest = {true, 0.9}, .max_slope = 35},
        {"cactus", .max_slope = 28},
        {"dead_tree", .max_slope = 35},
        {"bush", .min_scale = 0.6, .spacing = 11, .density = 0.3, .clumping = 0.6, .max_slope = 38},
        {"rock", .min_scale = 0.4, .max_scale = 1.8, .spacing = 17, .density = 0.4, .clumping = 0.8,
         .max_slope = 45},
        {"sagebrush", .spacing = 5, .density = 0.5, .clumping = 0.4, .max_slope = 34},
        {"fern", .spacing = 4, .density = 0.6, .clumping = 0.6, .max_slope = 38},
        {"reeds", .spacing = 3, .density = 0.9, .clumping = 0.8, .max_slope = 20}};
    const bool is_blocks = ground == FW_GROUND_BLOCKS;
    *out = generator >= 2 ? by_biome : plain;
    return generator >= 2 ? (uint32_t)FWI_COUNT(by_biome) - (is_blocks ? UNDERGROWTH : 0)
                          : (uint32_t)FWI_COUNT(plain) - (is_blocks ? 0 : 1);
}

#endif
