/*
 * Quads that are drawn by vertex pulling. Each is one texel of an integer texture, in rows. A
 * draw's instance names its first quad, and the vertex shader counts on from there by gl_VertexID.
 */
#ifndef FWI_GL_QUAD_BUFFER_H
#define FWI_GL_QUAD_BUFFER_H

#include "gl/device/device.h"
#include "gl/device/free_list.h"

/* One quad more would need the index 65,535, at which WebGL always restarts a primitive. */
enum { FWI_GL_MAX_QUADS_PER_DRAW = 16383 };

/* Start from zero. Only quad_buffer.c uses these fields. */
typedef struct fwi_gl_quads {
    fwi_gl_free_list room;
    uint32_t quad_bytes;
    GLuint texture; /* 0 until the first add, and replaced whenever it grows */
    GLuint indices, vertex_array;
    float row_height; /* in texture coordinates */
} fwi_gl_quads;

/* Does nothing if already open. `quad_bytes` is 8 or 16, or 0 if only the indices are used. */
fw_result fwi_gl_quads_open(fwi_gl_quads *quads, const fwi_gl_device *device, uint32_t quad_bytes,
                            fw_error *error);

/* These work as fwi_gl_pool_add() and fwi_gl_pool_remove() do. */
fw_result fwi_gl_quads_add(fwi_gl_quads *quads, const fwi_gl_device *device, const void *data,
                           uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error);
void fwi_gl_quads_remove(fwi_gl_quads *quads, fwi_gl_range range);

/* Whether any quad was ever added. */
bool fwi_gl_quads_have_storage(const fwi_gl_quads *quads);

/* Binds the vertex array, and the texture to FWI_GL_UNIT_QUADS. */
void fwi_gl_quads_bind(const fwi_gl_quads *quads);

uint64_t fwi_gl_quads_bytes(const fwi_gl_quads *quads);
void fwi_gl_quads_destroy(fwi_gl_quads *quads, const fwi_gl_device *device);

#endif
