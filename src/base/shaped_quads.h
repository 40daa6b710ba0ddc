/*
 * Quads that are not the faces of cubes. Each lies in one cell, and is never far or wooded. So its
 * `slope` can tell its kind, and its `dimness` holds its detail:
 *
 * - A shape's quad has the number of a face, counted through all the variants of its block.
 * - A liquid's quad has the heights of the surface at the corners of its cell. The corner at x, z
 *   has 4 bits from 4 * (x + 2 * z), which count sixteenths less 1.
 */
#ifndef FWI_SHAPED_QUADS_H
#define FWI_SHAPED_QUADS_H

#include <farwood/mesher.h>

/* In a registry's table of looks, for the blocks that have such quads. */
#define FWI_LOOK_SHAPED ((fw_block_look)(FW_LOOK_INVISIBLE + 1))

/* far_shading.h uses none of these slopes. */
typedef enum fwi_quad_kind {
    FWI_SHAPE_QUAD = 0x20,
    FWI_STILL_QUAD = 0x40, /* of the water around a waterlogged shape */
    FWI_FLOWING_QUAD = 0x60
} fwi_quad_kind;

enum { FWI_FULL_HEIGHTS = 0xffff };

static inline bool fwi_quad_is_shaped(const fw_quad *quad)
{
    return quad->slope && !(quad->slope & 0x1f);
}

static inline uint16_t fwi_quad_detail(const fw_quad *quad)
{
    return quad->dimness;
}

/* In blocks. */
static inline float fwi_surface_height(uint16_t heights, unsigned x, unsigned z)
{
    return (float)((heights >> 4 * (x + 2 * z) & 15) + 1) / 16;
}

/* Whether the corners u, v of a face go 00, 01, 11, 10 to be anticlockwise from outside. */
static inline bool fwi_face_goes_up_first(unsigned face)
{
    return face == FW_FACE_EAST || face == FW_FACE_TOP || face == FW_FACE_NORTH;
}

/* Turns an index into fw_shape_face.corners into u + 2 * v, by which a quad keeps its shading. */
static inline unsigned fwi_corner_number(unsigned face, unsigned index)
{
    static const uint8_t numbers[2][4] = {{0, 1, 3, 2}, {0, 2, 3, 1}};
    return numbers[fwi_face_goes_up_first(face)][index];
}

#endif
