/* Turns a checked figure into what the card reads, and measures it. It makes no GL call. */
#ifndef FWI_GL_FIGURE_MESH_H
#define FWI_GL_FIGURE_MESH_H

#include <farwood/figure.h>

typedef struct fwi_gl_figure_vertex {
    float position[3];
    int8_t normal[4];
    uint8_t color[4];
    float uv[2];
    fw_vertex_joints skin;
} fwi_gl_figure_vertex;

typedef struct fwi_gl_index_range {
    uint32_t first, count;
} fwi_gl_index_range;

typedef struct fwi_gl_figure_mesh {
    fwi_gl_figure_vertex *vertices; /* one allocation with the indices, which the caller frees */
    uint32_t *indices;
    uint32_t vertex_count, index_count;
    fwi_gl_index_range tiers[FW_MODEL_TIERS];
} fwi_gl_figure_mesh;

/* Returns false when out of memory. */
bool fwi_gl_figure_mesh_build(const fw_allocator *allocator, const fw_figure *figure,
                              fwi_gl_figure_mesh *out);

typedef struct fwi_gl_figure_bounds {
    float reach;     /* no pose takes a vertex farther than this from the origin */
    float size;      /* the longest side of its box at rest, or `reach` if that is a point */
    float middle[3]; /* of that box */
} fwi_gl_figure_bounds;

fwi_gl_figure_bounds fwi_gl_figure_bounds_of(const fw_figure *figure);

/*
 * A figure's texture of transforms has three texels for each, and this many in a row. It starts
 * with the `unbind` of each joint, and then has frames: the rest pose, and those of each animation.
 */
enum { FWI_GL_TRANSFORMS_IN_ROW = 512, FWI_GL_TRANSFORM_ROW_TEXELS = 3 * FWI_GL_TRANSFORMS_IN_ROW };

/* Of a frame: translation and parent, rotation, and scale. Otherwise the rows of a matrix. */
typedef fw_matrix fwi_gl_transform_texels;

static inline uint32_t fwi_gl_transform_rows(uint32_t count)
{
    return (count + FWI_GL_TRANSFORMS_IN_ROW - 1) / FWI_GL_TRANSFORMS_IN_ROW;
}

uint32_t fwi_gl_figure_transform_count(const fw_figure *figure);
void fwi_gl_figure_write_transforms(const fw_figure *figure, fwi_gl_transform_texels *out);

#endif
