/*
 * A bounded cache of what is worked out from a world's blocks, such as light. Views and queries
 * share it. Any number of threads use it at once, and none waits for another.
 *
 * An item never changes. Its key has a stamp of all that it was made from, so an edit need not
 * find the items that it outdates.
 */
#ifndef FWI_DERIVED_H
#define FWI_DERIVED_H

#include <farwood/base.h>

#include <stdatomic.h>

typedef enum fwi_derived_kind {
    FWI_DERIVED_BLOCKS,
    FWI_DERIVED_OPTICS,
    FWI_DERIVED_SKY_FLOORS,
    FWI_DERIVED_LIGHT
} fwi_derived_kind;

typedef struct fwi_derived_key {
    int32_t x, y, z;
    uint16_t kind, level;
    uint64_t stamp;
} fwi_derived_key;

/* Each item is one allocation that starts with this. */
typedef struct fwi_derived {
    fwi_derived_key key;
    atomic_uint holders;
    uint32_t bytes;
} fwi_derived;

typedef struct fwi_derived_cache fwi_derived_cache;

/* NULL when out of memory. */
fwi_derived_cache *fwi_derived_cache_create(const fw_allocator *allocator);

/* Accepts NULL. */
void fwi_derived_cache_destroy(fwi_derived_cache *cache);

void fwi_derived_cache_empty(fwi_derived_cache *cache);

/* The caller releases the item. NULL if there is none. */
void *fwi_derived_find(fwi_derived_cache *cache, fwi_derived_key key);

/* The caller fills in the rest of the item, shares it, and releases it. NULL when out of memory. */
void *fwi_derived_create(const fwi_derived_cache *cache, fwi_derived_key key, size_t bytes);
void fwi_derived_share(fwi_derived_cache *cache, fwi_derived *item);

/* Accepts NULL. */
void fwi_derived_release(const fwi_derived_cache *cache, const void *item);

/*
 * Keeps one block of working memory between queries, and returns the block that was kept before.
 * Either may be NULL.
 */
void *fwi_derived_swap_spare(fwi_derived_cache *cache, void *block);

#endif
