/* Allocation through the host's hooks. */
#ifndef FWI_MEMORY_H
#define FWI_MEMORY_H

#include <farwood/base.h>

#include <stdlib.h>
#include <string.h>

#define FWI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __GNUC__
#define FWI_PREFETCH_LINE(address) __builtin_prefetch(address)
#else
#define FWI_PREFETCH_LINE(address) (void)(address)
#endif

static inline bool fwi_allocator_is_valid(const fw_allocator *allocator)
{
    return !allocator->allocate == !allocator->release;
}

static inline void *fwi_alloc(const fw_allocator *allocator, size_t size)
{
    size = size ? size : 1;
    return allocator->allocate ? allocator->allocate(allocator->user, size) : malloc(size);
}

static inline void *fwi_alloc_zeroed(const fw_allocator *allocator, size_t size)
{
    void *block = fwi_alloc(allocator, size);
    if (block)
        memset(block, 0, size ? size : 1);
    return block;
}

/* The allocator is passed by value, because it often lives inside the block that is freed. */
static inline void fwi_free(fw_allocator allocator, void *block)
{
    if (!block)
        return;
    if (allocator.release)
        allocator.release(allocator.user, block);
    else
        free(block);
}

/* A block that only grows, so that steady use stops allocating. */
typedef struct fwi_buffer {
    void *data;
    size_t size;
} fwi_buffer;

/* Keeps the contents, and zeroes what is new. On failure the buffer is as it was. */
static inline bool fwi_reserve(const fw_allocator *allocator, fwi_buffer *buffer, size_t size)
{
    if (size <= buffer->size)
        return true;
    size += size / 2;
    char *data = (char *)fwi_alloc(allocator, size);
    if (!data)
        return false;
    if (buffer->data)
        memcpy(data, buffer->data, buffer->size);
    memset(data + buffer->size, 0, size - buffer->size);
    fwi_free(*allocator, buffer->data);
    *buffer = (fwi_buffer){data, size};
    return true;
}

#endif
