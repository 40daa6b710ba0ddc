/* One GL buffer that many meshes share, so that one call can draw them all. It grows as needed. */
#ifndef FWI_GL_POOL_H
#define FWI_GL_POOL_H

#include "base/memory.h"

#include <epoxy/gl.h>

typedef struct fwi_range {
    uint32_t first, count; /* in elements */
} fwi_range;

typedef struct fwi_pool {
    GLuint buffer;
    uint32_t element_size, capacity;
    uint32_t limit;  /* on the capacity; 0 for none */
    fwi_buffer gaps; /* fwi_range, in order, never touching */
    uint32_t gap_count, range_count;
} fwi_pool;

/* `coming` is how many more elements are about to be added, so that it grows only once. */
fw_result fwi_pool_add(fwi_pool *pool, const fw_allocator *allocator, const void *data,
                       uint32_t count, uint64_t coming, fwi_range *out, fw_error *error);

/* Never allocates. Accepts an empty range. */
void fwi_pool_remove(fwi_pool *pool, fwi_range range);

void fwi_pool_destroy(fwi_pool *pool, const fw_allocator *allocator);

#endif
