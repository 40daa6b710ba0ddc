/*
 * Quads that are drawn by vertex pulling: the vertex shader reads each quad from a buffer texture,
 * at an index that it derives from gl_VertexID. No other C file creates a buffer texture.
 */
#ifndef FWI_GL_QUAD_BUFFER_H
#define FWI_GL_QUAD_BUFFER_H

#include "gl/device/buffer_pool.h"

enum { FWI_GL_QUAD_TEXEL_BYTES = 8, FWI_GL_MAX_QUADS_PER_DRAW = 16384 };

/* Start from zero. Only quad_buffer.c uses these fields. */
typedef struct fwi_gl_quads {
    fwi_gl_pool pool;
    GLuint texture, indices, vertex_array;
    /* Tells when `texture` must be attached again. GL reuses names, so the buffer's cannot. */
    uint32_t attached_capacity;
} fwi_gl_quads;

/* Does nothing if already open. `quad_bytes` is a multiple of FWI_GL_QUAD_TEXEL_BYTES. */
fw_result fwi_gl_quads_open(fwi_gl_quads *quads, const fwi_gl_device *device, uint32_t quad_bytes,
                            fw_error *error);

/* These work as fwi_gl_pool_add() and fwi_gl_pool_remove() do. */
fw_result fwi_gl_quads_add(fwi_gl_quads *quads, const fwi_gl_device *device, const void *data,
                           uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error);
void fwi_gl_quads_remove(fwi_gl_quads *quads, fwi_gl_range range);

/* Whether any quad was ever added. */
bool fwi_gl_quads_have_storage(const fwi_gl_quads *quads);

/* Binds the vertex array, and the buffer texture to FWI_GL_UNIT_QUADS. */
void fwi_gl_quads_bind(fwi_gl_quads *quads);

uint64_t fwi_gl_quads_bytes(const fwi_gl_quads *quads);
void fwi_gl_quads_destroy(fwi_gl_quads *quads, const fwi_gl_device *device);

#endif
