/* Suballocates one GL buffer among many meshes, so that one call can draw them all. */
#ifndef FWI_GL_BUFFER_POOL_H
#define FWI_GL_BUFFER_POOL_H

#include "gl/device/device.h"
#include "gl/device/free_list.h"

/* Only buffer_pool.c changes these fields. */
typedef struct fwi_gl_pool {
    GLuint buffer; /* 0 until the first add, and replaced whenever the pool grows */
    GLenum target;
    uint32_t element_size;
    fwi_gl_free_list room;
} fwi_gl_pool;

/* A pool of indices binds its buffer to the vertex array that is bound when it grows. */
void fwi_gl_pool_init(fwi_gl_pool *pool, GLenum target, uint32_t element_size);

/* Uploads `count` elements. `pending` is how many more will follow, so that it grows only once. */
fw_result fwi_gl_pool_add(fwi_gl_pool *pool, const fwi_gl_device *device, const void *data,
                          uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error);

/* Never allocates. Accepts an empty range. */
void fwi_gl_pool_remove(fwi_gl_pool *pool, fwi_gl_range range);

uint64_t fwi_gl_pool_bytes(const fwi_gl_pool *pool);
void fwi_gl_pool_destroy(fwi_gl_pool *pool, const fwi_gl_device *device);

#endif
