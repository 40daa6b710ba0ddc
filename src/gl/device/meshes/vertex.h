/* The vertex layout of trees, leaf cards, water and flat-shaded ground. */
#ifndef FWI_GL_VERTEX_H
#define FWI_GL_VERTEX_H

#include "gl/device/device.h"

/* All have vertices of one size, so that they can share a buffer. */
typedef struct fwi_gl_vertex {
    float position[3];
    union {
        float morph;           /* of ground */
        int16_t texture_uv[2]; /* of a textured tree, in 2048ths */
    };
    uint8_t normal[4], color[4];
} fwi_gl_vertex;

/* Converts a mesh's vertices. `scratch` has three floats for each vertex. */
void fwi_gl_vertices_read(const fw_mesh *mesh, fwi_gl_vertex *out, float *scratch);

/* Then packs a mesh of water into the normals and colours, as inland_water.vert.glsl reads them. */
void fwi_gl_vertices_add_water(const fw_mesh *mesh, fwi_gl_vertex *vertices,
                               fw_water_vertex *scratch);

/* Points the vertex attributes of the bound vertex array at one fwi_gl_vertex of a buffer. */
void fwi_gl_vertices_bind(GLuint buffer, uint32_t first);

#endif
