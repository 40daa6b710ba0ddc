#include "world/chunk_map.h"

#include "base/hash.h"
#include "base/memory.h"

typedef struct fwi_chunk_slot {
    int32_t key[4]; /* x, y, z and the level plus 1, so that a zeroed slot is free */
    fwi_chunk chunk;
} slot;

/* The slot that holds the key, or the free one where it would go. */
static slot *probe(const fwi_chunk_map *map, const int32_t key[4])
{
    uint64_t at = fwi_hash((uint64_t)(uint32_t)key[0] << 32 | (uint32_t)key[2],
                           (uint64_t)(uint32_t)key[1] << 32 | (uint32_t)key[3]);
    for (;; at++) {
        slot *s = &map->slots[at & (map->capacity - 1)];
        if (!s->key[3] || memcmp(s->key, key, sizeof s->key) == 0)
            return s;
    }
}

fwi_chunk *fwi_chunk_map_find(const fwi_chunk_map *map, int64_t x, int64_t y, int64_t z,
                              uint32_t level)
{
    if (!map->count)
        return NULL;
    slot *s = probe(map, (int32_t[]){(int32_t)x, (int32_t)y, (int32_t)z, (int32_t)level + 1});
    return s->key[3] ? &s->chunk : NULL;
}

static bool grow(fwi_chunk_map *map, const fw_allocator *allocator)
{
    fwi_chunk_map larger = {.capacity = map->capacity ? 2 * map->capacity : 256, map->count};
    larger.slots = fwi_alloc_zeroed(allocator, larger.capacity * sizeof(slot));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key[3])
            *probe(&larger, map->slots[i].key) = map->slots[i];
    fwi_free(*allocator, map->slots);
    *map = larger;
    return true;
}

fwi_chunk *fwi_chunk_map_add(fwi_chunk_map *map, const fw_allocator *allocator, int64_t x,
                             int64_t y, int64_t z, uint16_t blank)
{
    if (3 * (map->count + FWI_BLOCK_LEVELS) > 2 * map->capacity && !grow(map, allocator))
        return NULL;
    for (int32_t level = 0; level < FWI_BLOCK_LEVELS; level++) {
        const slot fresh = {
            {(int32_t)(x >> level), (int32_t)(y >> level), (int32_t)(z >> level), level + 1},
            {.uniform = blank}};
        slot *s = probe(map, fresh.key);
        if (s->key[3])
            break;
        *s = fresh;
        map->count++;
    }
    return fwi_chunk_map_find(map, x, y, z, 0);
}

void fwi_chunk_map_destroy(fwi_chunk_map *map, const fw_allocator *allocator)
{
    for (size_t i = 0; i < map->capacity; i++)
        fwi_free(*allocator, map->slots[i].chunk.words);
    fwi_free(*allocator, map->slots);
}
