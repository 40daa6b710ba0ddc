/* The GL copy of a world of blocks: packed quads, a table of materials, and the block textures. */
#ifndef FWI_GL_BLOCK_STORE_H
#define FWI_GL_BLOCK_STORE_H

#include "gl/device/quad_buffer.h"

enum { FWI_GL_BLOCK_QUAD_BYTES = 8 };

/* Start from zero. Only block_store.c changes these fields. */
typedef struct fwi_gl_blocks {
    fwi_gl_quads quads;
    GLuint materials;          /* and the faces of shapes; 0 until types are set */
    float material_row_height; /* in texture coordinates */
    GLuint tiles;
    bool packed_tiles; /* the driver has too few layers, so each holds 4 by 4 cells */
    GLint min_filter;
    uint64_t material_bytes, tile_bytes;
} fwi_gl_blocks;

/* Uploads the materials and the textures, and replaces those of any earlier view. */
fw_result fwi_gl_blocks_set_types(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                                  const fw_registry *registry, fw_error *error);

static inline uint32_t fwi_gl_block_texels(const fw_mesh_info *mesh)
{
    return mesh->lights ? 2 * mesh->quad_count : mesh->quad_count;
}

/* `staging` has FWI_GL_BLOCK_QUAD_BYTES for each texel. `pending` is as in fwi_gl_pool_add(). */
fw_result fwi_gl_blocks_add(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                            const fw_mesh_info *mesh, void *staging, uint64_t pending,
                            fwi_gl_range *out, fw_error *error);
void fwi_gl_blocks_remove(fwi_gl_blocks *blocks, fwi_gl_range range);

/* Binds the vertex array and the textures. Returns false if no types have been set. */
bool fwi_gl_blocks_bind(fwi_gl_blocks *blocks, fw_quality quality);

uint64_t fwi_gl_blocks_bytes(const fwi_gl_blocks *blocks);
void fwi_gl_blocks_destroy(fwi_gl_blocks *blocks, const fwi_gl_device *device);

#endif
