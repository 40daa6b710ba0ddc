#include "tally.h"

#include <stddef.h>
#include <stdlib.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t size)
{
    tally *t = user;
    header *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->size = size;
    t->bytes += size;
    t->peak = t->bytes > t->peak ? t->bytes : t->peak;
    return block + 1;
}

static void release(void *user, void *memory)
{
    header *block = (header *)memory - 1;
    ((tally *)user)->bytes -= block->size;
    free(block);
}

fw_allocator tally_allocator(tally *t)
{
    return (fw_allocator){allocate, release, t};
}
