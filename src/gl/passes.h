/* Turns the lists of a frame into GL calls, for the picture, its mirror or a shadow map. */
#ifndef FWI_GL_PASSES_H
#define FWI_GL_PASSES_H

#include "gl/daylight.h"
#include "gl/lists.h"

#include <cglm/cglm.h>

/* One frame on its way to one target. Uniforms may be changed between its calls. */
typedef struct fwi_painter {
    mat4 view_projection;
    mat3 rays;
    fwi_air air;
    fwi_shadow_uniforms shadows;
    float into_mirror[16], map_size[3], far_depth, pixel, layer;
    GLuint tick;

    fw_gl *gl;
    fwi_gl_extras extras;
    fwi_gl_lists lists;
    fwi_style style;
    fw_quality quality;
    bool reversed;
    bool turf;          /* ground writes its colour and depth */
    uint64_t unflushed; /* indices */
    fw_result result;   /* once it has failed, it draws no more */
    fw_error *error;
} fwi_painter;

/* Makes the lists and the uniforms. Only the last painter that was opened may draw. */
fw_result fwi_painter_open(fwi_painter *p, fw_gl *gl, const fw_frame *frame, fwi_style style,
                           const fw_gl_draw_desc *desc, fw_error *error);

/* Uploads the lists, and sets the state for opaque things. */
void fwi_painter_begin(fwi_painter *p);

void fwi_paint_meshes(fwi_painter *p, fwi_pass first, fwi_pass last);

/* A strip whose shader needs no vertices. With a `count` of 0 it only readies the shader. */
void fwi_paint_corners(fwi_painter *p, fwi_pass pass, GLsizei count);

#endif
