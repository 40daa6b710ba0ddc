/*
 * Listed trees, each a 64-bit word, stored in batches without the bits that a batch has in common.
 */
#ifndef FWI_FLORA_PACKED_TREES_H
#define FWI_FLORA_PACKED_TREES_H

#include <farwood/base.h>

enum { FWI_TREE_FIELDS = 6, FWI_TREE_BATCH = 1 << 18 };

/* A field is stored less its least value, in as many bits as that needs. */
typedef struct fwi_tree_batch {
    uint64_t *bits;
    uint64_t least; /* as a word */
    uint8_t widths[FWI_TREE_FIELDS], width;
} fwi_tree_batch;

/* Start from {0}, and free it even after a failure. */
typedef struct fwi_packed_trees {
    fwi_tree_batch *blocks;
    uint32_t count;
} fwi_packed_trees;

/* These return false when out of memory. All words start as 0, and unpacked. */
bool fwi_packed_trees_init(fwi_packed_trees *words, uint32_t count, const fw_allocator *allocator);
bool fwi_packed_trees_pack(const fwi_packed_trees *words, const fw_allocator *allocator);

/* Where to write a tree before packing. The rest of its batch follows it in memory. */
static inline uint64_t *fwi_packed_tree_place(const fwi_packed_trees *words, uint32_t index)
{
    return &words->blocks[index / FWI_TREE_BATCH].bits[index % FWI_TREE_BATCH];
}

/* Reads a tree after packing. */
uint64_t fwi_packed_tree(const fwi_packed_trees *words, uint32_t index);

void fwi_packed_trees_free(const fwi_packed_trees *words, const fw_allocator *allocator);

#endif
