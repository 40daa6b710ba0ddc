/*
 * The vertex layout of ground that has maps. Such a vertex lies over a texel of the maps, or just
 * outside the tile, so a byte for each axis gives its place and its texture coordinates exactly.
 */
#ifndef FWI_GL_GROUND_VERTEX_H
#define FWI_GL_GROUND_VERTEX_H

#include "gl/device/device.h"

/* ground.vert.glsl reads this layout. */
typedef struct fwi_gl_ground_vertex {
    float y;
    uint8_t column, row; /* the texel's, plus 1. One more or less at an edge means a skirt. */
    uint8_t morph[2];    /* in the tile's units, plus 2^15; the low byte comes first */
} fwi_gl_ground_vertex;

/* The metres that a tile's whole numbers stand for. */
typedef struct fwi_gl_ground_units {
    float step_x, step_z, morph;
} fwi_gl_ground_units;

/* Converts a mesh's vertices. `scratch` has four floats for each vertex. */
fwi_gl_ground_units fwi_gl_ground_vertices_read(const fw_mesh *mesh, fwi_gl_ground_vertex *out,
                                                float *scratch);

/* Points the vertex attributes of the bound vertex array at one vertex of a buffer. */
void fwi_gl_ground_vertices_bind(GLuint buffer, uint32_t first);

#endif
