/* What the renderer holds for blocks: quads, which shaders read as a texture, and their tiles. */
#ifndef FWI_GL_BLOCKS_H
#define FWI_GL_BLOCKS_H

#include <farwood/frame.h>

#include "gl/quads.h"

/* Zeroed until a view of blocks sends its registry. */
typedef struct fwi_gl_blocks {
    fwi_gl_quads quads;
    fwi_range materials; /* in the same pool: eight for each kind of block, one a face */
    GLuint tiles;
    GLint min_filter;
    uint64_t bytes; /* of the tiles */
} fwi_gl_blocks;

/* Replaces those of any earlier view. */
fw_result fwi_gl_blocks_set_types(fwi_gl_blocks *blocks, const fw_allocator *allocator,
                                  const fw_registry *registry, fw_error *error);

/* `staging` has FWI_GL_QUAD_BYTES for each. `coming` is as for a pool. */
fw_result fwi_gl_blocks_add(fwi_gl_blocks *blocks, const fw_allocator *allocator,
                            const fw_mesh_info *mesh, void *staging, uint64_t coming,
                            fwi_range *out, fw_error *error);

/* Binds the vertex array, and the textures to units 0 and 1. */
void fwi_gl_blocks_bind(fwi_gl_blocks *blocks, fw_quality quality);

void fwi_gl_blocks_destroy(fwi_gl_blocks *blocks, const fw_allocator *allocator);

#endif
