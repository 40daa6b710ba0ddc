/*
 * The mesher's second stream: shapes, and liquids that are not whole still cubes. They are meshed
 * cell by cell, and each face is one quad (see shaped_quads.h).
 *
 * The mesher of cubes treats these blocks as air. It then lets this module hide and shade the faces
 * near them.
 */
#ifndef FWI_MESH_SHAPES_H
#define FWI_MESH_SHAPES_H

#include <farwood/blocks.h>

#include "base/memory.h"
#include "base/shaped_quads.h"
#include "mesh/blocks/quads.h"

/* Zero its `memory` once. It can then serve any number of chunks. */
typedef struct fwi_shapes {
    fwi_buffer memory; /* of the quads */
    uint32_t count;
    bool any; /* false if the arrays below are stale, since no block was shaped */
    const fw_registry *registry;

    /* For each padded cell of this stream. A bit of `halves` is x + 2 * y + 4 * z. */
    uint8_t variants[FWI_PADDED_BLOCKS], halves[FWI_PADDED_BLOCKS];

    /* By z and y, a bit for each x: the cells of this stream, and the cells that touch one. */
    uint32_t own[FWI_CHUNK * FWI_CHUNK], near[FWI_CHUNK * FWI_CHUNK];

    /* By face and v, a bit for each u: the opaque faces on the border that shapes hide. */
    uint32_t hidden[FWI_SIDES][FWI_CHUNK];
} fwi_shapes;

/* A quad of this stream. */
typedef struct fwi_shaped_quad {
    uint16_t cell; /* 5 bits each for x, y and z */
    uint16_t block, detail;
    uint8_t occlusion;
    uint8_t kind_and_face;
} fwi_shaped_quad;

static inline const fwi_shaped_quad *fwi_shapes_quads(const fwi_shapes *shapes)
{
    return shapes->memory.data;
}

static inline fw_quad fwi_shaped_quad_unpack(fwi_shaped_quad packed)
{
    return (fw_quad){.position = {packed.cell & 31, packed.cell >> 5 & 31, packed.cell >> 10 & 31},
                     .block = packed.block,
                     .size = {1, 1, 1},
                     .face = packed.kind_and_face & 7,
                     .occlusion = packed.occlusion,
                     .slope = packed.kind_and_face & 0xf0,
                     .dimness = packed.detail};
}

/* Call it before each chunk. */
static inline void fwi_shapes_begin(fwi_shapes *shapes, const fw_registry *registry)
{
    shapes->count = 0;
    shapes->any = false;
    shapes->registry = registry;
}

/* fwi_quads_build() calls these two, if the chunk or its padding has a shaped block. */
void fwi_shapes_find(const fwi_mesh_job *job, const fwi_rows *rows);
void fwi_shapes_amend(const fwi_mesh_job *job, const fwi_rows *rows, unsigned face, fwi_side *side);

/* Makes the quads, after fwi_quads_build() has had the same job. False when out of memory. */
bool fwi_shapes_mesh(const fwi_mesh_job *job, const fw_allocator *allocator);

/* Frees the quads' memory if a rare chunk made it large, so that an idle mesher stays small. */
void fwi_shapes_trim(fwi_shapes *shapes, const fw_allocator *allocator);

/* In shape_corners.c. */

/* Moves a corner of a liquid's quad from where it would be on a cube. */
void fwi_lower_liquid_corner(const fw_quad *quad, fw_corner *corner);

/* These two give what a quad of the kind FWI_SHAPE_QUAD shows. */
const fw_block_geometry *fwi_shape_variant_of(const fw_registry *registry, const fw_quad *quad,
                                              uint32_t *out_face);
const fw_shape_face *fwi_shape_face_of(const fw_registry *registry, const fw_quad *quad);

#endif
