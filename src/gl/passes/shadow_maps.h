/*
 * Draws and caches the maps that use an orthographic camera: the sun's shadow cascades, and the
 * top-down maps for ambient occlusion and for grass. uniforms.h lists them.
 */
#ifndef FWI_GL_SHADOW_MAPS_H
#define FWI_GL_SHADOW_MAPS_H

#include "gl/passes/encoder.h"

typedef struct fwi_gl_shadow_maps fwi_gl_shadow_maps;

/* Returns NULL when out of memory. All three arguments must outlive the maps. */
fwi_gl_shadow_maps *fwi_gl_shadow_maps_create(const fwi_gl_device *device, fwi_gl_encoder *encoder,
                                              const fwi_gl_mesh_store *meshes);

/* Accepts NULL. */
void fwi_gl_shadow_maps_destroy(fwi_gl_shadow_maps *shadows);

/* Forgets every map, for another view. */
void fwi_gl_shadow_maps_drop(fwi_gl_shadow_maps *shadows);

/* Call it for each update of the view, so that one in which no time passes can be told. */
void fwi_gl_shadow_maps_note_update(fwi_gl_shadow_maps *shadows);

/*
 * Draws what shadow_schedule.h says is due, and adds how many maps it finished to `*drawn_count`.
 * It culls into the view's secondary frame, so `frame` must not be that one. Only the camera and
 * the settings of `frame` are read.
 */
fw_result fwi_gl_shadow_maps_update(fwi_gl_shadow_maps *shadows, fw_view *view,
                                    const fw_frame *frame, const fw_gl_draw_desc *draw,
                                    uint32_t *drawn_count, fw_error *error);

/* Adds to `inputs` the maps that are drawn, that `draw` wants, and that cover `eye`. */
void fwi_gl_shadow_maps_fill_inputs(const fwi_gl_shadow_maps *shadows, fw_vec3 eye,
                                    const fw_gl_draw_desc *draw, fwi_gl_pass_inputs *inputs);

uint64_t fwi_gl_shadow_maps_bytes(const fwi_gl_shadow_maps *shadows);

#endif
