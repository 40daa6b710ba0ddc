/* Draws a frame into the host's framebuffer: opaque geometry, then the sky, then water. */
#ifndef FWI_GL_MAIN_PASS_H
#define FWI_GL_MAIN_PASS_H

#include "gl/figures/crowd.h"

fw_result fwi_gl_draw_main_pass(const fwi_gl_device *device, fwi_gl_encoder *encoder,
                                fwi_gl_crowd *crowd, const fw_frame *frame,
                                const fw_gl_draw_desc *draw, const fwi_gl_pass_inputs *inputs,
                                fw_error *error);

#endif
