/*
 * How quads of merged blocks stand in for the shading of the blocks themselves.
 *
 * Occlusion at corners would stripe distant ground, and keep its faces from merging. So a far quad
 * has one mean occlusion, which keeps it as dark as the blocks that it replaces. A quad of ground
 * also has the slope of its hillside, from which a shader can tell how much of each face would
 * show.
 */
#ifndef FWI_FAR_SHADING_H
#define FWI_FAR_SHADING_H

#include "base/maths.h"
#include "base/shaped_quads.h"

enum {
    FWI_FIRST_FAR_LEVEL = 2,
    /* A far quad's `slope` is never 0. It holds a code for x and one for z, or else this. */
    FWI_NO_HILLSIDE = 0x10,
    /*
     * Two more slopes mark water that is never occluded or dim. On a river's top, `occlusion` is a
     * code from fwi_flow_code(). On a far lake it is how far the top edge is lowered to the lake's
     * true level, in 256ths of a cell, so that all levels of detail meet.
     */
    FWI_RIVER_SURFACE = 0x30,
    FWI_LOWERED_SURFACE = 0x50,
    FWI_OCCLUSION_UNIT = 64, /* a far quad's `occlusion` is its mean, times this */
    /*
     * Marks the `dimness` of a wooded hillside, which is never dim. The low byte then has a code
     * for its crowns, and above that the built-in block that it is mixed with, less the next value.
     */
    FWI_WOODED = 1 << 12,
    FWI_FIRST_MIXED = 2,
    FWI_FIRST_MIXED_LEAVES = 15 /* from this block on, the quad is the ground and not the crowns */
};

/* Four bits for how many crowns cover a place, on average. */
static inline uint8_t fwi_crowns_code(float cover)
{
    return (uint8_t)fwi_minf(12 * sqrtf(cover), 15);
}

/* The share of a wood that is crowns, seen from 25 degrees above. Must match block.vert.glsl. */
static inline float fwi_crowns_share(unsigned code)
{
    const float depth = (float)(code * code) / 144 * 3.7f;
    return depth / (1 + depth);
}

/* Four bits for a rise over run, with finer steps near 0. The code 0 is never used. */
static inline unsigned fwi_slope_code(float slope)
{
    const float c = fwi_minf((sqrtf(25 + 192 * fabsf(slope)) - 5) / 2, 7);
    return (unsigned)(copysignf(c, slope) + 8.5f);
}

/*
 * The mean occlusion of the tops or the sides of steps. Each has a dark strip, one block wide,
 * where it meets the other. Must match block.vert.glsl.
 */
static inline float fwi_step_occlusion(float slope_x, float slope_z, bool top)
{
    const float steepest = fwi_maxf(fabsf(slope_x), fabsf(slope_z));
    return 1.2f * (top ? fwi_minf(steepest, 1) : 1 / fwi_maxf(steepest, 1));
}

/* The mean occlusion of a lone crown. It is slight, since merged leaves hide more bright ground. */
#define FWI_CROWN_OCCLUSION 0.25f

static inline bool fwi_quad_is_inland_surface(const fw_quad *quad)
{
    return quad->slope == FWI_RIVER_SURFACE || quad->slope == FWI_LOWERED_SURFACE;
}

static inline bool fwi_quad_is_far(const fw_quad *quad)
{
    return quad->slope && !fwi_quad_is_shaped(quad) && !fwi_quad_is_inland_surface(quad);
}

static inline bool fwi_quad_is_wooded(const fw_quad *quad)
{
    return quad->dimness & FWI_WOODED && !fwi_quad_is_shaped(quad);
}

static inline float fwi_corner_occlusion(const fw_quad *quad, unsigned corner)
{
    if (fwi_quad_is_inland_surface(quad))
        return 0;
    return fwi_quad_is_far(quad) ? (float)quad->occlusion / FWI_OCCLUSION_UNIT
                                 : (float)(quad->occlusion >> 2 * corner & 3);
}

static inline uint8_t fwi_corner_dimness(const fw_quad *quad, unsigned corner)
{
    return quad->dimness & FWI_WOODED || fwi_quad_is_shaped(quad) ? 0
                                                                  : quad->dimness >> 3 * corner & 7;
}

#endif
