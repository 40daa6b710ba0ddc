#include "gl/device/meshes/ground_vertex.h"

#include "base/ground_layout.h"
#include "base/maths.h"

_Static_assert(sizeof(fwi_gl_ground_vertex) == FWI_GROUND_VERTEX_BYTES, "a view counts these");

/* A skirt's lean is enough to round its vertex to the place beyond the edge. */
static uint8_t grid_place(float steps, uint32_t map_size)
{
    const float lean = 0.5f / FWI_SKIRT_STEEPNESS;
    return (uint8_t)(steps < 0                              ? 0
                     : steps > (float)(map_size - 1) + lean ? map_size + 1
                                                            : (uint32_t)(steps + 1.5f));
}

fwi_gl_ground_units fwi_gl_ground_vertices_read(const fw_mesh *mesh, fwi_gl_ground_vertex *out,
                                                float *scratch)
{
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    const size_t count = info->vertex_count;
    const float *positions = scratch, *morphs = scratch + 3 * count;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = scratch, .morphs = scratch + 3 * count});

    /* The skirts in the west and the north give the steps exactly. */
    float west = 0, north = 0, most_morph = 0x1p-20f;
    for (size_t i = 0; i < count; i++) {
        west = fwi_minf(west, positions[3 * i]);
        north = fwi_minf(north, positions[3 * i + 2]);
        most_morph = fwi_maxf(most_morph, fabsf(morphs[i]));
    }
    const fwi_gl_ground_units units = {-west * FWI_SKIRT_STEEPNESS, -north * FWI_SKIRT_STEEPNESS,
                                       most_morph / INT16_MAX};

    for (size_t i = 0; i < count; i++) {
        /* Rounding towards zero keeps a morphing surface within the bounds that culling uses. */
        const uint32_t morph = (uint32_t)((int32_t)(morphs[i] / units.morph) + 0x8000);
        out[i] =
            (fwi_gl_ground_vertex){positions[3 * i + 1],
                                   grid_place(positions[3 * i] / units.step_x, info->map_size),
                                   grid_place(positions[3 * i + 2] / units.step_z, info->map_size),
                                   {(uint8_t)morph, (uint8_t)(morph >> 8)}};
    }
    return units;
}

void fwi_gl_ground_vertices_bind(GLuint buffer, uint32_t first)
{
    const GLsizei size = sizeof(fwi_gl_ground_vertex);
    const size_t start = first * sizeof(fwi_gl_ground_vertex);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, size, fwi_gl_buffer_offset(start));
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_FALSE, size,
                          fwi_gl_buffer_offset(start + offsetof(fwi_gl_ground_vertex, column)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}
