/* A binary heap of items by priority. Ties go to the higher item, so the order is total. */
#ifndef FWI_HEAP_H
#define FWI_HEAP_H

#include "base/memory.h"

typedef struct fwi_heap {
    fwi_buffer entries; /* the bits of a priority, above those of the item's complement */
    size_t count;
} fwi_heap;

static inline bool fwi_heap_reserve(fwi_heap *heap, const fw_allocator *allocator, size_t more)
{
    return fwi_reserve(allocator, &heap->entries, (heap->count + more) * sizeof(uint64_t));
}

/* Needs reserved room. The lowest rank comes first. */
static inline void fwi_heap_push_rank(fwi_heap *heap, uint32_t rank, uint32_t item)
{
    const uint64_t entry = (uint64_t)rank << 32 | ~item;
    uint64_t *entries = heap->entries.data;
    size_t at = heap->count++;
    for (; at > 0 && entries[(at - 1) / 2] > entry; at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

/* The priority is not negative, so that its bits sort as it does. */
static inline void fwi_heap_push(fwi_heap *heap, float priority, uint32_t item)
{
    uint32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    fwi_heap_push_rank(heap, bits, item);
}

/* These two need a heap that is not empty. */
static inline uint32_t fwi_heap_first(const fwi_heap *heap)
{
    return ~(uint32_t) * (const uint64_t *)heap->entries.data;
}

static inline float fwi_heap_first_priority(const fwi_heap *heap)
{
    const uint32_t bits = (uint32_t)(*(const uint64_t *)heap->entries.data >> 32);
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

static inline void fwi_heap_pop(fwi_heap *heap)
{
    uint64_t *entries = heap->entries.data;
    const size_t count = --heap->count;
    const uint64_t last = entries[count];
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += entries[child + 1] < entries[child];
        if (entries[child] >= last)
            break;
        entries[at] = entries[child];
        at = child;
    }
    entries[at] = last;
}

#endif
