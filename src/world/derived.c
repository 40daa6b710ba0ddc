#include "world/derived.h"

#include "base/hash.h"
#include "base/memory.h"

enum { SIDE = 64, LAYERS = 8, SLOTS = SIDE * SIDE * LAYERS, MOST_BYTES = 14 << 20 };

struct fwi_derived_cache {
    fw_allocator allocator;
    atomic_size_t bytes; /* of the items in the slots */
    atomic_uint hand;    /* the slot that is emptied next */
    _Atomic(void *) spare;
    _Atomic(fwi_derived *) slots[SLOTS];
};

fwi_derived_cache *fwi_derived_cache_create(const fw_allocator *allocator)
{
    fwi_derived_cache *cache = fwi_alloc_zeroed(allocator, sizeof *cache);
    if (cache)
        cache->allocator = *allocator;
    return cache;
}

void fwi_derived_cache_destroy(fwi_derived_cache *cache)
{
    if (!cache)
        return;
    fwi_derived_cache_empty(cache);
    fwi_free(cache->allocator, cache);
}

void fwi_derived_release(const fwi_derived_cache *cache, const void *item)
{
    fwi_derived *header = (fwi_derived *)item;
    if (header && atomic_fetch_sub(&header->holders, 1) == 1)
        fwi_free(cache->allocator, header);
}

/* Neighbours of one kind seldom share a slot. A newer stamp takes the older one's. */
static _Atomic(fwi_derived *) *slot_of(fwi_derived_cache *cache, fwi_derived_key key)
{
    const uint32_t y = (uint32_t)key.y;
    const uint32_t place =
        (y % LAYERS * SIDE + (uint32_t)key.z % SIDE) * SIDE + (uint32_t)key.x % SIDE;
    return &cache->slots[(place + fwi_hash((uint64_t)key.kind << 8 | key.level, y / LAYERS)) %
                         SLOTS];
}

static void put(fwi_derived_cache *cache, _Atomic(fwi_derived *) *slot, fwi_derived *item)
{
    const fwi_derived *old = atomic_exchange(slot, item);
    if (old)
        atomic_fetch_sub(&cache->bytes, old->bytes);
    fwi_derived_release(cache, old);
}

void fwi_derived_cache_empty(fwi_derived_cache *cache)
{
    for (size_t i = 0; i < SLOTS; i++)
        if (atomic_load(&cache->slots[i]))
            put(cache, &cache->slots[i], NULL);
    fwi_free(cache->allocator, fwi_derived_swap_spare(cache, NULL));
}

/* An item leaves its slot while it is counted, so that no other thread can free it meanwhile. */
void *fwi_derived_find(fwi_derived_cache *cache, fwi_derived_key key)
{
    _Atomic(fwi_derived *) *slot = slot_of(cache, key);
    fwi_derived *item = atomic_exchange(slot, NULL);
    if (!item)
        return NULL;
    const bool is_same = memcmp(&item->key, &key, sizeof key) == 0;
    if (is_same)
        atomic_fetch_add(&item->holders, 1);
    put(cache, slot, item);
    return is_same ? item : NULL;
}

void *fwi_derived_create(const fwi_derived_cache *cache, fwi_derived_key key, size_t bytes)
{
    fwi_derived *item = fwi_alloc(&cache->allocator, bytes);
    if (item) {
        item->key = key;
        atomic_init(&item->holders, 1);
        item->bytes = (uint32_t)bytes;
    }
    return item;
}

void fwi_derived_share(fwi_derived_cache *cache, fwi_derived *item)
{
    enum { STRIDE = 2731 }; /* odd, so the hand visits every slot; large, so it spares neighbours */
    for (uint32_t n = 0; n < SLOTS && atomic_load(&cache->bytes) > MOST_BYTES; n++)
        put(cache, &cache->slots[atomic_fetch_add(&cache->hand, STRIDE) % SLOTS], NULL);
    atomic_fetch_add(&item->holders, 1);
    atomic_fetch_add(&cache->bytes, item->bytes);
    put(cache, slot_of(cache, item->key), item);
}

void *fwi_derived_swap_spare(fwi_derived_cache *cache, void *block)
{
    return atomic_exchange(&cache->spare, block);
}
