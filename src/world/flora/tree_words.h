/* The 64-bit words of listed trees, held without the bits that those of a block have in common. */
#ifndef FWI_TREE_WORDS_H
#define FWI_TREE_WORDS_H

#include <farwood/base.h>

enum { FWI_TREE_FIELDS = 6, FWI_BLOCK_OF_TREES = 1 << 18 };

/* A field is stored less its least value, in as many bits as that needs. */
typedef struct fwi_tree_block {
    uint64_t *bits;
    uint64_t least; /* as a word */
    uint8_t widths[FWI_TREE_FIELDS], width;
} fwi_tree_block;

/* Start from {0}, and free it even after a failure. */
typedef struct fwi_tree_words {
    fwi_tree_block *blocks;
    uint32_t count;
} fwi_tree_words;

/* These return false when out of memory. All words start as 0, and unpacked. */
bool fwi_tree_words_init(fwi_tree_words *words, uint32_t count, const fw_allocator *allocator);
bool fwi_tree_words_pack(const fwi_tree_words *words, const fw_allocator *allocator);

/* Before packing. The words up to the end of its block follow it. */
static inline uint64_t *fwi_tree_word_place(const fwi_tree_words *words, uint32_t index)
{
    return &words->blocks[index / FWI_BLOCK_OF_TREES].bits[index % FWI_BLOCK_OF_TREES];
}

/* After packing. */
uint64_t fwi_tree_word(const fwi_tree_words *words, uint32_t index);

void fwi_tree_words_free(const fwi_tree_words *words, const fw_allocator *allocator);

#endif
