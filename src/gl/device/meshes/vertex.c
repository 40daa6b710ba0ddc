#include "gl/device/meshes/vertex.h"

#include "base/maths.h"

void fwi_gl_vertices_read(const fw_mesh *mesh, fwi_gl_vertex *out, float *scratch)
{
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = out->position,
                                         .morphs = &out->morph,
                                         .colors = out->color,
                                         .stride = sizeof *out});
    /* See solid.vert.glsl. */
    const uint8_t kind = info->foliage ? 255 : info->grained ? 170 : info->model ? 85 : 0;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.normals = scratch});
    for (uint32_t i = 0; i < info->vertex_count; i++) {
        for (uint32_t k = 0; k < 3; k++)
            out[i].normal[k] = (uint8_t)(scratch[3 * i + k] * 127.5f + 128);
        out[i].normal[3] = kind;
    }
    if (!info->texture.rgba)
        return;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.uvs = scratch});
    for (uint32_t i = 0; i < 2 * info->vertex_count; i++)
        out[i / 2].texture_uv[i % 2] =
            (int16_t)fwi_floor(fwi_clamp(scratch[i] * 2048.0 + 0.5, INT16_MIN, INT16_MAX));
}

/* The root gives slow currents finer steps. */
static uint8_t pack_flow(double speed)
{
    return (uint8_t)fwi_clamp(128.5 + copysign(sqrt(fabs(speed)), speed) * 32, 0, 255);
}

void fwi_gl_vertices_add_water(const fw_mesh *mesh, fwi_gl_vertex *vertices,
                               fw_water_vertex *scratch)
{
    fw_mesh_read(mesh, &(fw_mesh_arrays){.waters = scratch});
    for (uint32_t i = 0; i < fw_mesh_describe(mesh)->vertex_count; i++) {
        const fw_water_vertex *water = &scratch[i];
        fwi_gl_vertex *to = &vertices[i];
        const uint32_t depth = (uint32_t)fwi_clamp(water->depth * 256.0 + 32768.5, 0, UINT16_MAX);
        to->normal[1] = (uint8_t)(water->foam * 255);
        to->normal[3] = (uint8_t)(water->width > 0 ? fwi_minf(water->width + 0.5f, 254) : 255);
        to->color[0] = pack_flow(water->flow[0]);
        to->color[1] = pack_flow(water->flow[1]);
        to->color[2] = (uint8_t)depth;
        to->color[3] = (uint8_t)(depth >> 8);
    }
}

static void set_attribute(GLuint location, GLint size, GLenum type, size_t offset)
{
    glVertexAttribPointer(location, size, type, type == GL_UNSIGNED_BYTE, sizeof(fwi_gl_vertex),
                          fwi_gl_buffer_offset(offset));
    glEnableVertexAttribArray(location);
}

void fwi_gl_vertices_bind(GLuint buffer, uint32_t first)
{
    const size_t start = first * sizeof(fwi_gl_vertex);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    set_attribute(0, 4, GL_FLOAT, start + offsetof(fwi_gl_vertex, position));
    set_attribute(2, 4, GL_UNSIGNED_BYTE, start + offsetof(fwi_gl_vertex, normal));
    set_attribute(3, 4, GL_UNSIGNED_BYTE, start + offsetof(fwi_gl_vertex, color));
    set_attribute(7, 2, GL_SHORT, start + offsetof(fwi_gl_vertex, texture_uv));
}
