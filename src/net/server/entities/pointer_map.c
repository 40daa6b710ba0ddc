#include "net/server/entities/pointer_map.h"

#include "base/hash.h"

/* The key's entry, or else the empty one where it would go. */
static fwi_pointer_entry *entry_of(const fwi_pointer_map *map, uint64_t key)
{
    const size_t mask = map->capacity - 1;
    size_t at = fwi_mix(key) & mask;
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

void *fwi_pointer_map_find(const fwi_pointer_map *map, uint64_t key)
{
    return map->count ? entry_of(map, key)->value : NULL;
}

bool fwi_pointer_map_add(fwi_pointer_map *map, const fw_allocator *allocator, uint64_t key,
                         void *value)
{
    if (2 * map->count >= map->capacity) {
        fwi_pointer_map grown = {NULL, map->capacity ? 2 * map->capacity : 64, map->count};
        grown.entries = fwi_alloc_zeroed(allocator, grown.capacity * sizeof *grown.entries);
        if (!grown.entries)
            return false;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].value)
                *entry_of(&grown, map->entries[i].key) = map->entries[i];
        fwi_free(*allocator, map->entries);
        *map = grown;
    }
    *entry_of(map, key) = (fwi_pointer_entry){key, value};
    map->count++;
    return true;
}

void fwi_pointer_map_remove(fwi_pointer_map *map, uint64_t key)
{
    fwi_pointer_entry *entries = map->entries;
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(entry_of(map, key) - entries);
    for (size_t at = (gap + 1) & mask; entries[at].value; at = (at + 1) & mask) {
        if (fwi_may_move_up(at, fwi_mix(entries[at].key) & mask, gap, mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap].value = NULL;
    map->count--;
}
