#include "counting_allocator.h"

#include <stddef.h>
#include <stdlib.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t size)
{
    byte_counter *t = user;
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
    ((byte_counter *)user)->bytes -= block->size;
    free(block);
}

fw_allocator counting_allocator(byte_counter *t)
{
    return (fw_allocator){allocate, release, t};
}
