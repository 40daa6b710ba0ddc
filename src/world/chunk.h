/* 32³ blocks, each stored as an index into the chunk's palette, in as few bits as that needs. */
#ifndef FWI_CHUNK_H
#define FWI_CHUNK_H

#include <farwood/base.h>

#include "world/cells.h"

typedef struct fwi_chunk {
    uint32_t *words; /* the indices, and then the palette; NULL if all is `uniform` */
    uint16_t uniform;
    uint16_t palette_count;
    uint8_t bits; /* 0, 1, 2, 4 or 8; at 16 there is no palette */
} fwi_chunk;

static inline uint32_t fwi_chunk_place(int64_t x, int64_t y, int64_t z)
{
    const uint32_t mask = FWI_CHUNK - 1;
    return ((uint32_t)z & mask) << 10 | ((uint32_t)y & mask) << 5 | ((uint32_t)x & mask);
}

static inline uint16_t *fwi_chunk_palette(const fwi_chunk *chunk)
{
    return (uint16_t *)(chunk->words + FWI_CHUNK_BLOCKS / 32 * chunk->bits);
}

static inline uint16_t fwi_chunk_get(const fwi_chunk *chunk, uint32_t place)
{
    if (!chunk->words)
        return chunk->uniform;
    const uint32_t bit = place * chunk->bits;
    const uint32_t index = chunk->words[bit / 32] >> bit % 32 & ((1u << chunk->bits) - 1);
    return chunk->bits == 16 ? (uint16_t)index : fwi_chunk_palette(chunk)[index];
}

/* Makes room for a block, and changes none. False when out of memory. */
bool fwi_chunk_admit(fwi_chunk *chunk, const fw_allocator *allocator, uint16_t block);

/* Sets `count` places from `first`. The block must be the last that was admitted. */
void fwi_chunk_set(fwi_chunk *chunk, uint32_t first, uint32_t count, uint16_t block);

/* Makes it all one block, which needs no memory. */
void fwi_chunk_reset(fwi_chunk *chunk, const fw_allocator *allocator, uint16_t block);

#endif
