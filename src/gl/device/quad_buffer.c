#include "gl/device/quad_buffer.h"

#include "base/error.h"
#include "base/maths.h"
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

    quads->quad_bytes = quad_bytes;
    glGenVertexArrays(1, &quads->vertex_array);
    glGenBuffers(1, &quads->indices);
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

static GLenum layout_of(const fwi_gl_quads *quads)
{
    return quads->quad_bytes == 8 ? GL_RG_INTEGER : GL_RGBA_INTEGER;
}

/* At the driver's limit it grows as far as it can, since the next few meshes may still fit. */
static bool grow(fwi_gl_quads *quads, const fwi_gl_device *device, uint64_t more)
{
    const uint32_t bits = device->quad_row_bits, old_rows = quads->room.capacity >> bits;
    const uint64_t wanted = ((quads->room.capacity + more) * 3 / 2 >> bits) + 1;
    const uint32_t most = fwi_minu(device->max_texture_side, INT32_MAX / quads->quad_bytes >> bits);
    const uint32_t rows = wanted < most ? (uint32_t)wanted : most;
    if (rows == old_rows)
        return false;

    const GLuint texture = fwi_gl_bind_new_texture(GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, quads->quad_bytes == 8 ? GL_RG32UI : GL_RGBA32UI, 1 << bits,
                 (GLsizei)rows, 0, layout_of(quads), GL_UNSIGNED_INT, NULL);
    if (!fwi_gl_texture_if_stored(device, texture))
        return false;
    if (quads->texture)
        fwi_gl_copy_into_bound_texture(quads->texture, 1u << bits, old_rows);
    glDeleteTextures(1, &quads->texture);
    quads->texture = texture;
    quads->row_height = 1 / (float)rows;
    fwi_gl_free_list_extend(&quads->room, rows << bits);
    return true;
}

/* A range is at most three rectangles: the end of a row, whole rows, and the start of a row. */
static void upload(const fwi_gl_quads *quads, uint32_t row, fwi_gl_range range, const char *data)
{
    glBindTexture(GL_TEXTURE_2D, quads->texture);
    while (range.count) {
        const uint32_t x = range.first % row, width = fwi_minu(range.count, row - x);
        const uint32_t height = width == row ? range.count / row : 1;
        glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)(range.first / row), (GLsizei)width,
                        (GLsizei)height, layout_of(quads), GL_UNSIGNED_INT, data);
        data += (size_t)width * height * quads->quad_bytes;
        range = (fwi_gl_range){range.first + width * height, range.count - width * height};
    }
}

fw_result fwi_gl_quads_add(fwi_gl_quads *quads, const fwi_gl_device *device, const void *data,
                           uint32_t count, uint64_t pending, fwi_gl_range *out, fw_error *error)
{
    if (!fwi_gl_free_list_reserve(&quads->room, &device->allocator))
        return FWI_NO_MEMORY(error, "the renderer's buffers");
    while (!fwi_gl_free_list_take(&quads->room, count, out))
        if (!grow(quads, device, count + pending))
            return FWI_FAIL(error, FW_ERROR_GL,
                            "OpenGL has no room for more than %u MB of quads; lower view.memory_mb",
                            quads->room.capacity * quads->quad_bytes / 1000000);
    upload(quads, 1u << device->quad_row_bits, *out, data);
    return FW_OK;
}

void fwi_gl_quads_remove(fwi_gl_quads *quads, fwi_gl_range range)
{
    fwi_gl_free_list_give(&quads->room, range);
}

bool fwi_gl_quads_have_storage(const fwi_gl_quads *quads)
{
    return quads->texture != 0;
}

void fwi_gl_quads_bind(const fwi_gl_quads *quads)
{
    glBindVertexArray(quads->vertex_array);
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_QUADS);
    glBindTexture(GL_TEXTURE_2D, quads->texture);
    glActiveTexture(GL_TEXTURE0);
}

uint64_t fwi_gl_quads_bytes(const fwi_gl_quads *quads)
{
    return (uint64_t)quads->room.capacity * quads->quad_bytes +
           (quads->indices ? INDICES * sizeof(uint16_t) : 0);
}

void fwi_gl_quads_destroy(fwi_gl_quads *quads, const fwi_gl_device *device)
{
    if (!device->lost) {
        glDeleteVertexArrays(1, &quads->vertex_array);
        glDeleteBuffers(1, &quads->indices);
        glDeleteTextures(1, &quads->texture);
    }
    fwi_gl_free_list_destroy(&quads->room, &device->allocator);
}
