#include "gl/device/buffer_pool.h"

#include "base/error.h"

void fwi_gl_pool_init(fwi_gl_pool *pool, GLenum target, uint32_t element_size)
{
    *pool = (fwi_gl_pool){.target = target, .element_size = element_size};
}

static bool grow(fwi_gl_pool *pool, uint64_t more)
{
    const uint64_t capacity = (pool->room.capacity + more) * 4 / 3;
    if (capacity * pool->element_size > INT32_MAX)
        return false;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(pool->target, buffer); /* WebGL fixes a buffer's kind at its first binding */
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    if (!fwi_gl_fill_buffer(GL_COPY_WRITE_BUFFER, capacity * pool->element_size, NULL,
                            GL_DYNAMIC_DRAW)) {
        glDeleteBuffers(1, &buffer);
        return false;
    }
    if (pool->buffer) {
        glBindBuffer(GL_COPY_READ_BUFFER, pool->buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                            (GLsizeiptr)pool->room.capacity * pool->element_size);
        glDeleteBuffers(1, &pool->buffer);
    }
    fwi_gl_free_list_extend(&pool->room, (uint32_t)capacity);
    pool->buffer = buffer;
    return true;
}

fw_result fwi_gl_pool_add(fwi_gl_pool *pool, const fwi_gl_device *device, const void *data,
                          uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error)
{
    if (!fwi_gl_free_list_reserve(&pool->room, &device->allocator))
        return FWI_NO_MEMORY(error, "the renderer's buffers");
    while (!fwi_gl_free_list_take(&pool->room, count, out))
        if (!grow(pool, count + pending))
            return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for a buffer above %u MB",
                            (unsigned)(fwi_gl_pool_bytes(pool) / 1000000));
    glBindBuffer(GL_COPY_WRITE_BUFFER, pool->buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)out->first * pool->element_size,
                    (GLsizeiptr)count * pool->element_size, data);
    return FW_OK;
}

void fwi_gl_pool_remove(fwi_gl_pool *pool, fwi_gl_range range)
{
    fwi_gl_free_list_give(&pool->room, range);
}

uint64_t fwi_gl_pool_bytes(const fwi_gl_pool *pool)
{
    return (uint64_t)pool->room.capacity * pool->element_size;
}

void fwi_gl_pool_destroy(fwi_gl_pool *pool, const fwi_gl_device *device)
{
    if (!device->lost)
        glDeleteBuffers(1, &pool->buffer);
    fwi_gl_free_list_destroy(&pool->room, &device->allocator);
}
