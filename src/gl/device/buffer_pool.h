/* Suballocates one GL buffer among many meshes, so that one call can draw them all. */
#ifndef FWI_GL_BUFFER_POOL_H
#define FWI_GL_BUFFER_POOL_H

#include "base/memory.h"
#include "gl/device/device.h"

typedef struct fwi_gl_range {
    uint32_t first, count; /* in elements */
} fwi_gl_range;

/* Only buffer_pool.c changes these fields. */
typedef struct fwi_gl_pool {
    GLuint buffer; /* 0 until the first add, and replaced whenever the pool grows */
    uint32_t element_size, capacity;
    uint32_t limit;  /* on the capacity; 0 for none */
    fwi_buffer gaps; /* the free list: fwi_gl_range, sorted, and never adjacent */
    uint32_t gap_count, range_count;
} fwi_gl_pool;

/* `limit` is the most elements that the pool may hold, or 0 for no limit. */
void fwi_gl_pool_init(fwi_gl_pool *pool, uint32_t element_size, uint32_t limit);

/* Uploads `count` elements. `pending` is how many more will follow, so that it grows only once. */
fw_result fwi_gl_pool_add(fwi_gl_pool *pool, const fwi_gl_device *device, const void *data,
                          uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error);

/* Never allocates. Accepts an empty range. */
void fwi_gl_pool_remove(fwi_gl_pool *pool, fwi_gl_range range);

uint64_t fwi_gl_pool_bytes(const fwi_gl_pool *pool);
void fwi_gl_pool_destroy(fwi_gl_pool *pool, const fwi_gl_device *device);

#endif
