#include "gl/device/buffer_pool.h"

#include "base/error.h"

void fwi_gl_pool_init(fwi_gl_pool *pool, uint32_t element_size, uint32_t limit)
{
    *pool = (fwi_gl_pool){.element_size = element_size, .limit = limit};
}

/* Puts a range on the free list, and merges it with the gaps that it touches. */
static void open_gap(fwi_gl_pool *pool, fwi_gl_range range)
{
    fwi_gl_range *gaps = pool->gaps.data;
    uint32_t from = 0;
    while (from < pool->gap_count && gaps[from].first + gaps[from].count < range.first)
        from++;
    uint32_t to = from;
    for (; to < pool->gap_count && gaps[to].first <= range.first + range.count; to++) {
        range.first = gaps[to].first < range.first ? gaps[to].first : range.first;
        range.count += gaps[to].count;
    }
    memmove(&gaps[from + 1], &gaps[to], (pool->gap_count - to) * sizeof *gaps);
    gaps[from] = range;
    pool->gap_count = pool->gap_count + 1 - (to - from);
}

static bool grow(fwi_gl_pool *pool, uint64_t more)
{
    uint64_t capacity = (pool->capacity + more) * 3 / 2;
    capacity = pool->limit && capacity > pool->limit ? pool->limit : capacity;
    if (capacity < pool->capacity + more || capacity * pool->element_size > INT32_MAX)
        return false;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    if (!fwi_gl_fill_buffer(GL_COPY_WRITE_BUFFER, capacity * pool->element_size, NULL,
                            GL_DYNAMIC_DRAW)) {
        glDeleteBuffers(1, &buffer);
        return false;
    }
    if (pool->buffer) {
        glBindBuffer(GL_COPY_READ_BUFFER, pool->buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                            (GLsizeiptr)pool->capacity * pool->element_size);
        glDeleteBuffers(1, &pool->buffer);
    }
    open_gap(pool, (fwi_gl_range){pool->capacity, (uint32_t)capacity - pool->capacity});
    pool->buffer = buffer;
    pool->capacity = (uint32_t)capacity;
    return true;
}

fw_result fwi_gl_pool_add(fwi_gl_pool *pool, const fwi_gl_device *device, const void *data,
                          uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error)
{
    /* A pool has at most one more gap than ranges. Reserving now lets a removal never fail. */
    if (!fwi_reserve(&device->allocator, &pool->gaps,
                     (pool->range_count + 3) * sizeof(fwi_gl_range)))
        return FWI_NO_MEMORY(error, "the renderer's buffers");
    fwi_gl_range *gaps = pool->gaps.data;
    uint32_t i = 0;
    while (i < pool->gap_count && gaps[i].count < count)
        i++;
    if (i == pool->gap_count) {
        if (!grow(pool, count + pending))
            return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for a buffer above %u MB",
                            pool->capacity * pool->element_size / 1000000);
        i = pool->gap_count - 1;
    }

    *out = (fwi_gl_range){gaps[i].first, count};
    gaps[i] = (fwi_gl_range){gaps[i].first + count, gaps[i].count - count};
    if (gaps[i].count == 0)
        memmove(&gaps[i], &gaps[i + 1], (--pool->gap_count - i) * sizeof *gaps);
    pool->range_count++;

    glBindBuffer(GL_COPY_WRITE_BUFFER, pool->buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)out->first * pool->element_size,
                    (GLsizeiptr)count * pool->element_size, data);
    return FW_OK;
}

void fwi_gl_pool_remove(fwi_gl_pool *pool, fwi_gl_range range)
{
    if (range.count == 0)
        return;
    open_gap(pool, range);
    pool->range_count--;
}

uint64_t fwi_gl_pool_bytes(const fwi_gl_pool *pool)
{
    return (uint64_t)pool->capacity * pool->element_size;
}

void fwi_gl_pool_destroy(fwi_gl_pool *pool, const fwi_gl_device *device)
{
    if (!device->lost)
        glDeleteBuffers(1, &pool->buffer);
    fwi_free(device->allocator, pool->gaps.data);
}
