/* Checks the instances that a host asks to draw. */
#ifndef FWI_GL_INSTANCE_CHECK_H
#define FWI_GL_INSTANCE_CHECK_H

#include "gl/figures/figure_store.h"

/* Fails, and names the first bad one, unless all of the instances of `desc` can be drawn. */
fw_result fwi_gl_instances_check(const fwi_gl_figure_store *store, const fw_gl_draw_desc *desc,
                                 fw_error *error);

#endif
