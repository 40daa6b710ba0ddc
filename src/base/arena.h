/* Many small pieces of memory that never move, and are all freed at once. */
#ifndef FWI_ARENA_H
#define FWI_ARENA_H

#include "base/memory.h"

/* Starts zeroed, but for the allocator. */
typedef struct fwi_arena {
    fw_allocator allocator;
    void *newest; /* each block starts with a pointer to the one before */
    char *next;
    size_t left;
} fwi_arena;

/* Zeroed, and aligned for pointers and doubles. NULL without memory. */
static inline void *fwi_arena_alloc(fwi_arena *arena, size_t size)
{
    const size_t alignment = 8, least_block = 64 << 10;
    size = (size + alignment - 1) / alignment * alignment;
    if (size > arena->left || !arena->newest) {
        const size_t room = size > least_block ? size : least_block;
        char *block = (char *)fwi_alloc_zeroed(&arena->allocator, alignment + room);
        if (!block)
            return NULL;
        memcpy(block, &arena->newest, sizeof arena->newest);
        arena->newest = block;
        arena->next = block + alignment;
        arena->left = room;
    }
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

static inline void *fwi_arena_copy(fwi_arena *arena, const void *bytes, size_t size)
{
    void *copy = fwi_arena_alloc(arena, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static inline void fwi_arena_destroy(fwi_arena *arena)
{
    while (arena->newest) {
        void *block = arena->newest;
        memcpy(&arena->newest, block, sizeof arena->newest);
        fwi_free(arena->allocator, block);
    }
}

#endif
