/*
 * A hash table by record key, with linear probing. An entry is any struct that starts with its
 * fwi_record_key, and each call is told its size, so that the compiler sees a constant.
 */
#ifndef FWI_RECORD_MAP_H
#define FWI_RECORD_MAP_H

#include "world/edits/record.h"

/* Starts zeroed. The owner frees `entries`. */
typedef struct fwi_record_map {
    void *entries;
    size_t capacity, count;
} fwi_record_map;

enum { FWI_FREE_ENTRY = 0xff }; /* as a key's kind */

static inline void *fwi_map_place(const fwi_record_map *map, size_t size, size_t index)
{
    return (char *)map->entries + (index & (map->capacity - 1)) * size;
}

/* The entry at an index below the capacity, or NULL if that place is free. */
static inline void *fwi_map_at(const fwi_record_map *map, size_t size, size_t index)
{
    fwi_record_key *key = fwi_map_place(map, size, index);
    return key->kind == FWI_FREE_ENTRY ? NULL : key;
}

/* The entry that has the key, or the free place where it would go. */
static inline fwi_record_key *fwi_map_probe(const fwi_record_map *map, size_t size,
                                            fwi_record_key key)
{
    for (size_t at = (size_t)fwi_key_hash(key);; at++) {
        fwi_record_key *entry = fwi_map_place(map, size, at);
        if (entry->kind == FWI_FREE_ENTRY || fwi_keys_are_equal(*entry, key))
            return entry;
    }
}

/* NULL if there is none. An entry stays where it is until one is added or removed. */
static inline void *fwi_map_find(const fwi_record_map *map, size_t size, fwi_record_key key)
{
    fwi_record_key *entry = map->count ? fwi_map_probe(map, size, key) : NULL;
    return entry && entry->kind != FWI_FREE_ENTRY ? entry : NULL;
}

static inline bool fwi_map_is_full(const fwi_record_map *map)
{
    return 3 * (map->count + 1) > 2 * map->capacity;
}

/* A copy whose capacity is a larger power of two. Its `entries` are NULL when out of memory. */
static inline fwi_record_map fwi_map_resized(const fwi_record_map *map, size_t size,
                                             size_t capacity, const fw_allocator *allocator)
{
    fwi_record_map larger = {NULL, capacity, map->count};
    larger.entries = fwi_alloc(allocator, larger.capacity * size);
    if (!larger.entries)
        return larger;
    memset(larger.entries, FWI_FREE_ENTRY, larger.capacity * size);
    for (size_t i = 0; i < map->capacity; i++) {
        const fwi_record_key *entry = fwi_map_at(map, size, i);
        if (entry)
            memcpy(fwi_map_probe(&larger, size, *entry), entry, size);
    }
    return larger;
}

static inline fwi_record_map fwi_map_doubled(const fwi_record_map *map, size_t size,
                                             const fw_allocator *allocator)
{
    return fwi_map_resized(map, size, map->capacity ? 2 * map->capacity : 256, allocator);
}

/* Finds the entry, or adds one that is zero but for its key. NULL when out of memory. */
static inline void *fwi_map_put(fwi_record_map *map, size_t size, fwi_record_key key,
                                const fw_allocator *allocator)
{
    if (fwi_map_is_full(map)) {
        const fwi_record_map larger = fwi_map_doubled(map, size, allocator);
        if (!larger.entries)
            return NULL;
        fwi_free(*allocator, map->entries);
        *map = larger;
    }
    fwi_record_key *entry = fwi_map_probe(map, size, key);
    if (entry->kind == FWI_FREE_ENTRY) {
        memset(entry, 0, size);
        *entry = key;
        map->count++;
    }
    return entry;
}

/* The entries that follow it move up, so that no probe ends early. */
static inline void fwi_map_remove(fwi_record_map *map, size_t size, const void *entry)
{
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)((const char *)entry - (const char *)map->entries) / size;
    const fwi_record_key *next;
    for (size_t at = (gap + 1) & mask; (next = fwi_map_at(map, size, at)); at = (at + 1) & mask) {
        if (fwi_may_move_up(at, (size_t)fwi_key_hash(*next) & mask, gap, mask)) {
            memcpy(fwi_map_place(map, size, gap), next, size);
            gap = at;
        }
    }
    ((fwi_record_key *)fwi_map_place(map, size, gap))->kind = FWI_FREE_ENTRY;
    map->count--;
}

#endif
