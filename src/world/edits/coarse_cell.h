/*
 * The value of a coarse cell in a block record.
 *
 * Its low half is a block. Above that comes the height within the cell of its highest edit. Up to
 * FWI_LAST_GLOWING_LEVEL that leaves room for a glow: the brightest light that its edited blocks
 * emit, which shows a town at night. A cell that only glows has FW_NO_BLOCK, and the height of its
 * highest light.
 */
#ifndef FWI_COARSE_CELL_H
#define FWI_COARSE_CELL_H

#include "base/light_levels.h"

enum { FWI_LAST_GLOWING_LEVEL = 7, FWI_GLOW_SHIFT = 16 + FWI_LAST_GLOWING_LEVEL };

static inline uint32_t fwi_coarse_height(uint32_t value, uint32_t level)
{
    return level > FWI_LAST_GLOWING_LEVEL ? value >> 16
                                          : value >> 16 & ((1u << FWI_LAST_GLOWING_LEVEL) - 1);
}

/* A glow keeps the upper 3 bits of each colour's level. */
static inline uint16_t fwi_coarse_glow(uint32_t value, uint32_t level)
{
    const uint32_t glow = level <= FWI_LAST_GLOWING_LEVEL ? value >> FWI_GLOW_SHIFT : 0;
    return (uint16_t)((glow & 7) << 5 | (glow >> 3 & 7) << 9 | glow >> 6 << 13);
}

static inline uint32_t fwi_coarse_value(uint16_t block, uint32_t height, uint16_t glow)
{
    const uint32_t bits = (glow >> 5 & 7u) | (glow >> 9 & 7u) << 3 | (uint32_t)glow >> 13 << 6;
    return bits << FWI_GLOW_SHIFT | height << 16 | block;
}

/* Whether the upper half of a value could come from a cell of that level. */
static inline bool fwi_coarse_is_valid(uint32_t value, uint32_t level)
{
    const uint16_t glow = fwi_coarse_glow(value, level);
    return level < 32 && fwi_coarse_height(value, level) >> level == 0 && value != UINT32_MAX &&
           (level > 0 || !glow) && (glow || (uint16_t)value != FW_NO_BLOCK);
}

#endif
