#include "gl/device/quad_buffer.h"

#include "base/error.h"
#include "gl/device/draw_stream.h"

enum { INDICES = 6 * FWI_GL_MAX_QUADS_PER_DRAW };

fw_result fwi_gl_quads_open(fwi_gl_quads *quads, const fwi_gl_device *device, uint32_t quad_bytes,
                            fw_error *error)
{
    static const uint16_t triangles[6] = {0, 1, 2, 0, 2, 3};
    if (quads->vertex_array)
        return FW_OK;
    uint16_t *indices = fwi_alloc(&device->allocator, INDICES * sizeof *indices);
    if (!indices)
        return FWI_NO_MEMORY(error, "the indices of quads");
    for (size_t i = 0; i < INDICES; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + triangles[i % 6]);

    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    fwi_gl_pool_init(&quads->pool, quad_bytes,
                     (uint32_t)most / (quad_bytes / FWI_GL_QUAD_TEXEL_BYTES));
    glGenVertexArrays(1, &quads->vertex_array);
    glGenBuffers(1, &quads->indices);
    glGenTextures(1, &quads->texture);
    glBindVertexArray(quads->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, quads->indices);
    const bool filled = fwi_gl_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, INDICES * sizeof *indices,
                                           indices, GL_STATIC_DRAW);
    fwi_gl_enable_instance_attributes();
    fwi_free(device->allocator, indices);
    if (filled)
        return FW_OK;
    fwi_gl_quads_destroy(quads, device);
    *quads = (fwi_gl_quads){0};
    return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the indices of quads");
}

fw_result fwi_gl_quads_add(fwi_gl_quads *quads, const fwi_gl_device *device, const void *data,
                           uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error)
{
    return fwi_gl_pool_add(&quads->pool, device, data, count, pending, out, error);
}

void fwi_gl_quads_remove(fwi_gl_quads *quads, fwi_gl_range range)
{
    fwi_gl_pool_remove(&quads->pool, range);
}

bool fwi_gl_quads_have_storage(const fwi_gl_quads *quads)
{
    return quads->pool.buffer != 0;
}

void fwi_gl_quads_bind(fwi_gl_quads *quads)
{
    glBindVertexArray(quads->vertex_array);
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_QUADS);
    glBindTexture(GL_TEXTURE_BUFFER, quads->texture);
    if (quads->attached_capacity != quads->pool.capacity)
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, quads->pool.buffer);
    quads->attached_capacity = quads->pool.capacity;
    glActiveTexture(GL_TEXTURE0);
}

uint64_t fwi_gl_quads_bytes(const fwi_gl_quads *quads)
{
    return fwi_gl_pool_bytes(&quads->pool) + (quads->indices ? INDICES * sizeof(uint16_t) : 0);
}

void fwi_gl_quads_destroy(fwi_gl_quads *quads, const fwi_gl_device *device)
{
    if (!device->lost) {
        glDeleteVertexArrays(1, &quads->vertex_array);
        glDeleteBuffers(1, &quads->indices);
        glDeleteTextures(1, &quads->texture);
    }
    fwi_gl_pool_destroy(&quads->pool, device);
}
