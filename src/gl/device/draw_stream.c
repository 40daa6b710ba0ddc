#include "gl/device/draw_stream.h"

#include "base/maths.h"

enum { FIRST_ATTRIBUTE = 4, ATTRIBUTE_COUNT = 3 };

void fwi_gl_draw_stream_init(fwi_gl_draw_stream *stream)
{
    *stream = (fwi_gl_draw_stream){0};
    glGenBuffers(1, &stream->instance_buffer);
    glGenBuffers(1, &stream->command_buffer);
}

void fwi_gl_draw_stream_destroy(fwi_gl_draw_stream *stream, const fwi_gl_device *device)
{
    if (device->lost)
        return;
    glDeleteBuffers(1, &stream->instance_buffer);
    glDeleteBuffers(1, &stream->command_buffer);
}

bool fwi_gl_draw_stream_upload(fwi_gl_draw_stream *stream, const fwi_gl_device *device,
                               const fwi_gl_instance *instances, uint32_t instance_count,
                               const fwi_gl_command *commands, uint32_t command_count)
{
    stream->commands = commands;

    /* The buffer is never empty, because the draw that warms up a shader reads one instance. */
    if (!fwi_gl_refill_buffer(GL_ARRAY_BUFFER, stream->instance_buffer, instances,
                              fwi_maxu(instance_count, 1) * sizeof *instances,
                              &stream->most_instance_bytes))
        return false;
    return !device->multi_draw ||
           fwi_gl_refill_buffer(GL_DRAW_INDIRECT_BUFFER, stream->command_buffer, commands,
                                command_count * sizeof *commands, &stream->most_command_bytes);
}

void fwi_gl_enable_instance_attributes(void)
{
    for (GLuint k = 0; k < ATTRIBUTE_COUNT; k++) {
        glEnableVertexAttribArray(FIRST_ATTRIBUTE + k);
        glVertexAttribDivisor(FIRST_ATTRIBUTE + k, 1);
    }
}

static void point_at_instance(uint32_t first)
{
    for (GLuint k = 0; k < ATTRIBUTE_COUNT; k++)
        glVertexAttribPointer(
            FIRST_ATTRIBUTE + k, 4, GL_FLOAT, GL_FALSE, sizeof(fwi_gl_instance),
            fwi_gl_buffer_offset(first * sizeof(fwi_gl_instance) + k * sizeof(float[4])));
}

static void point_at_vertex(fwi_gl_draw_stream *stream, uint32_t first)
{
    if (stream->vertices.buffer)
        stream->vertices.bind(stream->vertices.buffer, first);
    stream->first_vertex = first;
    glBindBuffer(GL_ARRAY_BUFFER, stream->instance_buffer);
}

void fwi_gl_draw_stream_bind(fwi_gl_draw_stream *stream, fwi_gl_vertex_source vertices)
{
    stream->vertices = vertices;
    point_at_vertex(stream, 0);
    point_at_instance(0);
}

uint32_t fwi_gl_draw_stream_submit(fwi_gl_draw_stream *stream, const fwi_gl_device *device,
                                   uint32_t first, uint32_t end)
{
    if (device->multi_draw) {
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT,
                                    fwi_gl_buffer_offset(first * sizeof(fwi_gl_command)),
                                    (GLsizei)(end - first), 0);
        return 1;
    }
    for (const fwi_gl_command *c = stream->commands + first; c < stream->commands + end; c++) {
        /* ES 3.0 has neither a base vertex nor a base instance, so the attributes move instead. */
        if (c->first_vertex != stream->first_vertex)
            point_at_vertex(stream, c->first_vertex);
        point_at_instance(c->first_instance);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)c->index_count, GL_UNSIGNED_SHORT,
                                fwi_gl_buffer_offset(c->first_index * sizeof(uint16_t)),
                                (GLsizei)c->instance_count);
    }
    return end - first;
}
