/* The host's GL state: all that the renderer changes is saved first, and put back after. */
#ifndef FWI_GL_STATE_H
#define FWI_GL_STATE_H

#include "gl/programs.h"

typedef struct fwi_gl_features {
    bool multi_draw, clip_control;
} fwi_gl_features;

enum { FWI_GL_BUFFERS = 5, FWI_GL_SWITCHES = 16, FWI_GL_UNPACKS = 7 };

typedef struct fwi_gl_state {
    fwi_gl_features features;
    GLint program, vertex_array, read_framebuffer;
    GLint active_texture, tiles, textures[FWI_UNITS], samplers[FWI_UNITS];
    GLint buffers[FWI_GL_BUFFERS], unpack[FWI_GL_UNPACKS];
    GLboolean switches[FWI_GL_SWITCHES], depth_mask;
    GLint depth_function, cull_face, front_face, clip_origin, clip_depth;
    GLint blend[4], blend_equation[2];
    GLfloat offset_factor, offset_units;
} fwi_gl_state;

/* Also turns off what could get in the way, and makes texture unit 0 active. */
void fwi_gl_state_save(fwi_gl_state *state, fwi_gl_features features);
void fwi_gl_state_restore(const fwi_gl_state *state);

/* What a host sets for its own framebuffer, and that must not apply to the renderer's. */
typedef struct fwi_gl_target {
    GLint framebuffer, viewport[4], polygon_mode[2];
    GLdouble depth_range[2];
    GLboolean scissor, color_mask[4];
} fwi_gl_target;

/* Also sets each to its default, but for the framebuffer and the viewport. */
void fwi_gl_target_save(fwi_gl_target *target);
void fwi_gl_target_restore(const fwi_gl_target *target);

#endif
