/*
 * Sets state for the first draw buffer or the first viewport only. GL's plain calls set it for all
 * of them, while its plain queries report just the first, so the host's others could not be
 * restored.
 */
#ifndef FWI_GL_INDEXED_STATE_H
#define FWI_GL_INDEXED_STATE_H

#include "gl/device/device.h"

typedef struct fwi_gl_blend {
    GLint enabled;
    GLint factors[4];   /* in the order of glBlendFuncSeparate() */
    GLint equations[2]; /* for colour, and for alpha */
} fwi_gl_blend;

void fwi_gl_enable_blend(const fwi_gl_device *device, bool enabled);
void fwi_gl_set_blend(const fwi_gl_device *device, const fwi_gl_blend *blend);
void fwi_gl_set_color_mask(const fwi_gl_device *device, const GLboolean mask[4]);

/* `box` is x, y, width and height. */
void fwi_gl_set_viewport(const fwi_gl_device *device, const GLfloat box[4]);
void fwi_gl_set_depth_range(const fwi_gl_device *device, double from, double to);
void fwi_gl_enable_scissor(const fwi_gl_device *device, bool enabled);

#endif
