/*
 * Draws and caches the maps that use an orthographic camera: the sun's shadow cascades, and the
 * top-down maps for ambient occlusion and for grass. uniforms.h lists them.
 *
 * What moves is never drawn into those. It goes into a cascade's overlay: a copy of its layer,
 * which shaders then read in its place. So a pixel costs the same with figures as without.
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

/*
 * Draws what shadow_schedule.h says is due, and adds how many maps it finished to `*drawn_count`.
 * It culls into the view's secondary frame, so `frame` must not be that one. Only the camera and
 * the settings of `frame` are read. It puts all overlays out of use.
 */
fw_result fwi_gl_shadow_maps_update(fwi_gl_shadow_maps *shadows, fw_view *view,
                                    const fw_frame *frame, const fw_gl_draw_desc *draw, bool still,
                                    uint32_t *drawn_count, fw_error *error);

/* How one of the cascades that can have an overlay lies around `eye`. */
fwi_gl_cascade fwi_gl_shadow_maps_cascade(const fwi_gl_shadow_maps *shadows, uint32_t index,
                                          fw_vec3 eye, const fw_gl_draw_desc *draw);

/*
 * Makes a cascade's overlay show only the land, binds it for drawing, and puts it into use. The
 * caller draws only within `covered`, which has the least x and y in clip space and the greatest.
 * Returns false if the driver is out of memory.
 */
bool fwi_gl_shadow_maps_bind_overlay(fwi_gl_shadow_maps *shadows, uint32_t index,
                                     const float covered[4]);

/* Adds to `inputs` the maps that are drawn, that `draw` wants, and that cover `eye`. */
void fwi_gl_shadow_maps_fill_inputs(const fwi_gl_shadow_maps *shadows, fw_vec3 eye,
                                    const fw_gl_draw_desc *draw, fwi_gl_pass_inputs *inputs);

uint64_t fwi_gl_shadow_maps_bytes(const fwi_gl_shadow_maps *shadows);

#endif
