#include "base/slabs.h"

#include "base/memory.h"

enum { SLAB_BYTES = 32768, HEADER = sizeof(max_align_t) };

static void push(void **list, void *item)
{
    memcpy(item, list, sizeof *list);
    *list = item;
}

static void *pop(void **list)
{
    void *item = *list;
    memcpy(list, item, sizeof *list);
    return item;
}

void *fwi_slabs_take(fwi_slabs *slabs, const fw_allocator *allocator)
{
    if (!slabs->free_blocks) {
        size_t left = SLAB_BYTES / slabs->block_size + 1;
        char *slab = fwi_alloc(allocator, HEADER + left * slabs->block_size);
        if (!slab)
            return NULL;
        push(&slabs->slabs, slab);
        do
            push(&slabs->free_blocks, slab + HEADER + --left * slabs->block_size);
        while (left > 0);
    }
    return memset(pop(&slabs->free_blocks), 0, slabs->block_size);
}

void fwi_slabs_give(fwi_slabs *slabs, void *block)
{
    push(&slabs->free_blocks, block);
}

void fwi_slabs_destroy(fwi_slabs *slabs, const fw_allocator *allocator)
{
    while (slabs->slabs)
        fwi_free(*allocator, pop(&slabs->slabs));
}
