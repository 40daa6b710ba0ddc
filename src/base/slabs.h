/* Blocks of one size, cut from larger ones so that they lie close together in memory. */
#ifndef FWI_SLABS_H
#define FWI_SLABS_H

#include <farwood/base.h>

/*
 * Start from {0} with `block_size` set to a multiple of a pointer's size. Slabs are freed only at
 * the end.
 */
typedef struct fwi_slabs {
    size_t block_size;
    void *free_blocks, *slabs; /* lists, linked through their first bytes */
} fwi_slabs;

/* Returns a zeroed block, or NULL when out of memory. */
void *fwi_slabs_take(fwi_slabs *slabs, const fw_allocator *allocator);
void fwi_slabs_give(fwi_slabs *slabs, void *block);
void fwi_slabs_destroy(fwi_slabs *slabs, const fw_allocator *allocator);

#endif
