/* Hands out ranges of a buffer or a texture. It makes no GL call. */
#ifndef FWI_GL_FREE_LIST_H
#define FWI_GL_FREE_LIST_H

#include "base/memory.h"

typedef struct fwi_gl_range {
    uint32_t first, count; /* in elements */
} fwi_gl_range;

/* Start from zero. Only free_list.c changes these fields. */
typedef struct fwi_gl_free_list {
    uint32_t capacity;
    fwi_buffer gaps; /* fwi_gl_range, sorted, and never adjacent */
    uint32_t gap_count, range_count;
} fwi_gl_free_list;

/* Call it before each take, so that nothing else needs memory. Returns false if there is none. */
bool fwi_gl_free_list_reserve(fwi_gl_free_list *list, const fw_allocator *allocator);

/* Returns false if no gap is large enough. */
bool fwi_gl_free_list_take(fwi_gl_free_list *list, uint32_t count, fwi_gl_range *out);

/* Accepts an empty range. */
void fwi_gl_free_list_give(fwi_gl_free_list *list, fwi_gl_range range);

/* Raises the capacity. */
void fwi_gl_free_list_extend(fwi_gl_free_list *list, uint32_t capacity);

void fwi_gl_free_list_destroy(fwi_gl_free_list *list, const fw_allocator *allocator);

#endif
