#include "gl/quads.h"

#include "gl/room.h"

#include "base/error.h"

enum { INDICES = 6 * FWI_GL_MESH_QUADS };

fw_result fwi_gl_quads_open(fwi_gl_quads *quads, const fw_allocator *allocator,
                            uint32_t element_size, fw_error *error)
{
    static const uint16_t triangles[6] = {0, 1, 2, 0, 2, 3};
    if (quads->vertex_array)
        return FW_OK;
    uint16_t *indices = fwi_alloc(allocator, INDICES * sizeof *indices);
    if (!indices)
        return FWI_NO_MEMORY(error, "the indices of quads");
    for (size_t i = 0; i < INDICES; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + triangles[i % 6]);

    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    quads->pool = (fwi_pool){.element_size = element_size,
                             .limit = (uint32_t)most / (element_size / FWI_GL_QUAD_BYTES)};
    glGenVertexArrays(1, &quads->vertex_array);
    glGenBuffers(1, &quads->indices);
    glGenTextures(1, &quads->texture);
    glBindVertexArray(quads->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, quads->indices);
    const bool filled = fwi_gl_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, INDICES * sizeof *indices,
                                           indices, GL_STATIC_DRAW);
    for (GLuint k = 4; k < 7; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, 1);
    }
    fwi_free(*allocator, indices);
    if (filled)
        return FW_OK;
    fwi_gl_quads_destroy(quads, allocator);
    *quads = (fwi_gl_quads){0};
    return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the indices of quads");
}

void fwi_gl_quads_bind(fwi_gl_quads *quads)
{
    glBindVertexArray(quads->vertex_array);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_BUFFER, quads->texture);
    if (quads->attached != quads->pool.capacity)
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, quads->pool.buffer);
    quads->attached = quads->pool.capacity;
    glActiveTexture(GL_TEXTURE0);
}

uint64_t fwi_gl_quads_bytes(const fwi_gl_quads *quads)
{
    return (uint64_t)quads->pool.capacity * quads->pool.element_size +
           (quads->indices ? INDICES * sizeof(uint16_t) : 0);
}

void fwi_gl_quads_destroy(fwi_gl_quads *quads, const fw_allocator *allocator)
{
    glDeleteVertexArrays(1, &quads->vertex_array);
    glDeleteBuffers(1, &quads->indices);
    glDeleteTextures(1, &quads->texture);
    fwi_pool_destroy(&quads->pool, allocator);
}
