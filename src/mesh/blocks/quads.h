/* The block mesher proper: one chunk, with a layer of its neighbours around it, into quads. */
#ifndef FWI_QUADS_H
#define FWI_QUADS_H

#include "base/maths.h"
#include "mesh/blocks/rows.h"

enum {
    FWI_MOST_QUADS = 6 * FWI_CHUNK_BLOCKS, /* of a chunk full of unlike leaves */
    FWI_SIDES = 6,
    FWI_SIDE_GUARD = FWI_CHUNK + FWI_BAND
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

static inline fw_quad fwi_quad_unpack(fwi_quad packed)
{
    const uint32_t shape = packed.shape;
    const uint8_t along_u = (uint8_t)((shape >> 15 & 31) + 1),
                  along_v = (uint8_t)((shape >> 20 & 31) + 1);

    /* Indexing `size` by an axis would put the quad in memory, and stall the next read of it. */
    const bool u_is_x = fwi_face_u(packed.face) == 0, v_is_y = fwi_face_v(packed.face) == 1;
    return (fw_quad){.position = {shape & 31, shape >> 5 & 31, shape >> 10 & 31},
                     .block = packed.block,
                     .size = {u_is_x ? along_u : 1, v_is_y ? along_v : 1,
                              !u_is_x  ? along_u
                              : v_is_y ? 1
                                       : along_v},
                     .face = packed.face,
                     .occlusion = packed.occlusion};
}

/* The part of a side that starts `u` and `v` faces from its corner. */
static inline fwi_quad fwi_quad_part(fwi_quad whole, uint32_t u, uint32_t v, uint32_t width,
                                     uint32_t height)
{
    whole.shape = ((whole.shape & 0x7fff) + (u << 5 * fwi_face_u(whole.face)) +
                   (v << 5 * fwi_face_v(whole.face))) |
                  (width - 1) << 15 | (height - 1) << 20;
    return whole;
}

/* The quads of a face and a look end at `ends[face][look]`, and start where those before end. */
typedef struct fwi_quad_groups {
    uint32_t ends[FWI_SIDES][FWI_CUBE_LOOKS];
    uint32_t count; /* after the sides come the crosses */
} fwi_quad_groups;

/* A bit for each x, by z and then y. Zeros come before it, and a vector may overrun it. */
typedef uint32_t fwi_side_masks[FWI_SIDE_GUARD + FWI_CHUNK * FWI_CHUNK + 2 * FWI_BAND];

/* The faces of one direction. */
typedef struct fwi_side {
    fwi_side_masks faces, flat_u, flat_v;
    fwi_side_masks along_u; /* where runs start along x; what joins the face before along z */
    fwi_side_masks repeats; /* runs that equal the one before along v */
    fwi_side_masks heads;   /* the others, each of which starts a quad */
    fwi_side_masks turned;  /* `along_u` or `repeats` by y and then z, with no guard */
    fwi_side_masks busy_heads, busy_rows; /* a list: z * 32 + y, and from bit 16 the first block */
    uint32_t occlusion[FWI_CHUNK * FWI_CHUNK][8];
} fwi_side;

/* Zero it once; it can then serve any number of chunks. */
typedef struct fwi_mesh_scratch {
    fwi_side side;
    fwi_rows rows;
} fwi_mesh_scratch;

/* `quads` has room for FWI_MOST_QUADS. */
FWI_DECLARE_KERNEL(void, fwi_quads_build,
                   (const fwi_mesh_job *job, fwi_mesh_scratch *scratch, fwi_quad *quads,
                    fwi_quad_groups *groups));

#endif
