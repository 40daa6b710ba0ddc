/* A pool that vertex shaders read as a texture, and the indices that make quads of it. */
#ifndef FWI_GL_QUADS_H
#define FWI_GL_QUADS_H

#include "gl/pool.h"

enum { FWI_GL_QUAD_BYTES = 8, FWI_GL_MESH_QUADS = 16384 };

/* Zeroed until it is needed. */
typedef struct fwi_gl_quads {
    fwi_pool pool;
    GLuint texture, indices, vertex_array;
    uint32_t attached; /* the capacity of the buffer that `texture` reads; names are reused */
} fwi_gl_quads;

/* Does nothing if it is open. `element_size` is a multiple of FWI_GL_QUAD_BYTES. */
fw_result fwi_gl_quads_open(fwi_gl_quads *quads, const fw_allocator *allocator,
                            uint32_t element_size, fw_error *error);

/* Binds the vertex array, and the pool to texture unit 1. */
void fwi_gl_quads_bind(fwi_gl_quads *quads);

uint64_t fwi_gl_quads_bytes(const fwi_gl_quads *quads);
void fwi_gl_quads_destroy(fwi_gl_quads *quads, const fw_allocator *allocator);

#endif
