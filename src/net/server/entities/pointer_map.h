/* A hash table from numbers to pointers. */
#ifndef FWI_NET_SERVER_ENTITIES_POINTER_MAP_H
#define FWI_NET_SERVER_ENTITIES_POINTER_MAP_H

#include "base/memory.h"

typedef struct fwi_pointer_entry {
    uint64_t key;
    void *value; /* NULL where the table has no entry */
} fwi_pointer_entry;

/* Start from {0}, and free `entries`. */
typedef struct fwi_pointer_map {
    fwi_pointer_entry *entries;
    size_t capacity, count;
} fwi_pointer_map;

/* NULL if the key is not there. */
void *fwi_pointer_map_find(const fwi_pointer_map *map, uint64_t key);

/* The key must not be there yet. False when out of memory. */
bool fwi_pointer_map_add(fwi_pointer_map *map, const fw_allocator *allocator, uint64_t key,
                         void *value);

/* The key must be there. */
void fwi_pointer_map_remove(fwi_pointer_map *map, uint64_t key);

#endif
