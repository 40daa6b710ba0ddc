/* The block mesher proper: one chunk, with a layer of its neighbours around it, into quads. */
#ifndef FWI_QUADS_H
#define FWI_QUADS_H

#include <farwood/mesher.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "world/cells.h"

enum {
    FWI_MOST_QUADS = 6 * FWI_CHUNK_BLOCKS, /* of a chunk full of unlike leaves */
    FWI_LOOK_AHEAD = 4, /* layers that measuring a quad may read beyond its end */
    FWI_SIDES = 6,
    FWI_CUBE_LOOKS = FW_LOOK_CROSS /* the looks before it have sides */
};

/*
 * Eight bytes. A face's `u` axis is x, or z if it faces along x; its `v` axis is y, or z if it
 * faces along y. The corner at u, v (each 0 or 1) has its occlusion in bits 2 * (u + 2 * v) and the
 * next.
 */
typedef struct fwi_quad {
    uint32_t
        shape; /* from the lowest bit, 5 each: x, y, z, length along u less 1, the same along v */
    uint16_t block;
    uint8_t occlusion;
    uint8_t face;
} fwi_quad;

static inline int fwi_face_u(unsigned face)
{
    return face / 2 == 0 ? 2 : 0;
}

static inline int fwi_face_v(unsigned face)
{
    return face / 2 == 1 ? 2 : 1;
}

/* Four bits for a rise over run, with finer steps near 0. The code 0 is left for "none". */
static inline float fwi_slope_of(unsigned code)
{
    const float c = (float)code - 8;
    return c * (fabsf(c) + 5) / 48;
}

static inline unsigned fwi_slope_code(float slope)
{
    const float c = fwi_minf((sqrtf(25 + 192 * fabsf(slope)) - 5) / 2, 7);
    return (unsigned)(copysignf(c, slope) + 8.5f);
}

static inline fw_quad fwi_quad_unpack(fwi_quad packed)
{
    const uint32_t shape = packed.shape;
    fw_quad quad = {{shape & 31, shape >> 5 & 31, shape >> 10 & 31},
                    packed.block,
                    {1, 1, 1},
                    packed.face,
                    packed.occlusion,
                    0,
                    0};
    quad.size[fwi_face_u(packed.face)] = (uint8_t)((shape >> 15 & 31) + 1);
    quad.size[fwi_face_v(packed.face)] = (uint8_t)((shape >> 20 & 31) + 1);
    return quad;
}

/* The quads of a face and a look end at `ends[face][look]`, and start where those before end. */
typedef struct fwi_quad_groups {
    uint32_t ends[FWI_SIDES][FWI_CUBE_LOOKS];
    uint32_t count; /* after the sides come the crosses */
} fwi_quad_groups;

typedef struct fwi_mesh_job {
    const uint16_t *blocks; /* FWI_PADDED a side, with x fastest and z slowest */
    const fw_block_look *looks;
    uint32_t look_count;
    bool occlusion;
} fwi_mesh_job;

/* A bit for each block of a row along x, without the padding; row y, z is at z * FWI_PADDED + y. */
typedef uint32_t fwi_row_masks[FWI_PADDED_ROWS + FWI_LOOK_AHEAD * FWI_PADDED];

/* Zero it once; it can then serve any number of chunks. */
typedef struct fwi_mesh_scratch {
    fwi_row_masks
        opaque[3]; /* of the block to the west, the block itself, and the one to the east */
    fwi_row_masks leafy[3]; /* the same with cut-out blocks, if there are any */
    bool has_leaves;
    fwi_row_masks looks[FW_LOOK_INVISIBLE + 1], cubes;
    unsigned present;                 /* the looks whose masks are not empty */
    fwi_row_masks same[3], same_west; /* as the next block along each axis; as the one before */

    /* For one direction at a time. */
    fwi_row_masks faces, flat_u, flat_v, joins, starts, grows, heads;
    fwi_row_masks occlusion[8];
    uint16_t busy_rows[FWI_CHUNK * FWI_CHUNK + 8]; /* z << 5 | y */
    uint16_t places[FWI_CHUNK_BLOCKS + 8];         /* as in `shape` */
} fwi_mesh_scratch;

/* `quads` has room for FWI_MOST_QUADS. */
FWI_DECLARE_KERNEL(void, fwi_quads_build,
                   (const fwi_mesh_job *job, fwi_mesh_scratch *scratch, fwi_quad *quads,
                    fwi_quad_groups *groups));

#endif
