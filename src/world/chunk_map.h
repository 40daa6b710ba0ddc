/* Chunks by place and level. Whenever one is in it, so are all those above it. */
#ifndef FWI_CHUNK_MAP_H
#define FWI_CHUNK_MAP_H

#include "world/chunk.h"

typedef struct fwi_chunk_map {
    struct fwi_chunk_slot *slots;
    size_t capacity, count;
} fwi_chunk_map;

/* NULL if there is none. It stays where it is until the next is added. */
fwi_chunk *fwi_chunk_map_find(const fwi_chunk_map *map, int64_t x, int64_t y, int64_t z,
                              uint32_t level);

/* Finds one at level 0, or adds it and those above it, full of `blank`. NULL when out of memory. */
fwi_chunk *fwi_chunk_map_add(fwi_chunk_map *map, const fw_allocator *allocator, int64_t x,
                             int64_t y, int64_t z, uint16_t blank);

void fwi_chunk_map_destroy(fwi_chunk_map *map, const fw_allocator *allocator);

#endif
