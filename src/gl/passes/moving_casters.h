/* Draws the shadows of what moves in every frame: figures, and the host's own models. */
#ifndef FWI_GL_MOVING_CASTERS_H
#define FWI_GL_MOVING_CASTERS_H

#include "gl/figures/crowd.h"
#include "gl/passes/shadow_maps.h"

typedef struct fwi_gl_moving_casters {
    const fwi_gl_device *device;
    fwi_gl_encoder *encoder;
    fwi_gl_shadow_maps *shadows; /* just updated */
    fwi_gl_crowd *crowd;
    const fwi_gl_figure_passes *passes; /* for which the crowd is listed */
    const fw_gl_draw_desc *draw;
} fwi_gl_moving_casters;

fw_result fwi_gl_draw_moving_casters(const fwi_gl_moving_casters *casters, fw_error *error);

#endif
