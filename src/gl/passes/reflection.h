/* The water's planar reflection, drawn at half resolution from a camera flipped under the water. */
#ifndef FWI_GL_REFLECTION_H
#define FWI_GL_REFLECTION_H

#include "gl/figures/crowd.h"
#include "gl/passes/shadow_maps.h"

typedef struct fwi_gl_reflection fwi_gl_reflection;

/* Returns NULL when out of memory. `device` and `encoder` must outlive the reflection. */
fwi_gl_reflection *fwi_gl_reflection_create(const fwi_gl_device *device, fwi_gl_encoder *encoder);

/* Accepts NULL. */
void fwi_gl_reflection_destroy(fwi_gl_reflection *reflection);

/* Marks the last reflection as out of date, so that no pass reads it. */
void fwi_gl_reflection_invalidate(fwi_gl_reflection *reflection);

/* Culls into the view's secondary frame, and draws that. `camera` is a frame's camera. */
fw_result fwi_gl_reflection_update(fwi_gl_reflection *reflection, fw_view *view,
                                   const fw_camera *camera, const fw_gl_draw_desc *draw,
                                   const fwi_gl_shadow_maps *shadows, fwi_gl_crowd *crowd,
                                   fw_error *error);

/* Adds the reflection to `inputs`, if it was drawn for that camera. */
void fwi_gl_reflection_fill_inputs(const fwi_gl_reflection *reflection, const fw_camera *camera,
                                   fwi_gl_pass_inputs *inputs);

uint64_t fwi_gl_reflection_bytes(const fwi_gl_reflection *reflection);

#endif
