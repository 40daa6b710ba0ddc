/* The figures of one frame: lists them once, and draws each pass's share. */
#ifndef FWI_GL_CROWD_H
#define FWI_GL_CROWD_H

#include "gl/figures/figure_list.h"
#include "gl/passes/encoder.h"

typedef struct fwi_gl_crowd fwi_gl_crowd;

/* Returns NULL when out of memory. All three arguments must outlive the crowd. */
fwi_gl_crowd *fwi_gl_crowd_create(const fwi_gl_device *device, const fwi_gl_figure_store *store,
                                  fwi_gl_light_cache *lights);

/* Accepts NULL. */
void fwi_gl_crowd_destroy(fwi_gl_crowd *crowd);

/* Lists the instances of `desc`, which must have passed fwi_gl_instances_check(). */
fw_result fwi_gl_crowd_list(fwi_gl_crowd *crowd, const fw_gl_draw_desc *desc,
                            const fwi_gl_figure_passes *passes, fw_error *error);

bool fwi_gl_crowd_has_poses(const fwi_gl_crowd *crowd);

/*
 * Hands a new list to the driver, before any pass draws it. If it has poses, this changes the draw
 * framebuffer and the viewport.
 */
fw_result fwi_gl_crowd_upload(fwi_gl_crowd *crowd, fwi_gl_encoder *encoder, fw_error *error);

/* Empties the list. Call it whenever the store changes, since the list points into that. */
void fwi_gl_crowd_clear(fwi_gl_crowd *crowd);

/* Whether the list was made from this array of instances, as this frame's camera sees them. */
bool fwi_gl_crowd_is_listed(const fwi_gl_crowd *crowd, const fw_frame *frame,
                            const fw_gl_draw_desc *desc);

/* The part of a cascade that its casters cover, as in figure_culling.h. NULL if it has none. */
const float *fwi_gl_crowd_covered(const fwi_gl_crowd *crowd, uint32_t cascade);

/* `which` is one of the passes of figure_list.h, and `pass` has begun. */
void fwi_gl_crowd_draw(fwi_gl_crowd *crowd, uint32_t which, fwi_gl_pass *pass);

/* Compiles the shaders of the store's figures, so that no frame stalls when one comes into view. */
void fwi_gl_crowd_warm_up(const fwi_gl_crowd *crowd, fwi_gl_pass *pass, bool has_shadows);

/* How many instances the camera's own pass has. */
uint32_t fwi_gl_crowd_seen(const fwi_gl_crowd *crowd);

uint64_t fwi_gl_crowd_bytes(const fwi_gl_crowd *crowd);

#endif
