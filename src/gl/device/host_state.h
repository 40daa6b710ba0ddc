/*
 * Saves the host's GL state before the renderer changes it, and restores it afterwards. Without
 * `device->restore` it makes no query, and leaves GL's defaults instead.
 */
#ifndef FWI_GL_HOST_STATE_H
#define FWI_GL_HOST_STATE_H

#include "gl/device/indexed_state.h"

enum { FWI_GL_BUFFERS = 5, FWI_GL_CAPABILITIES = 15, FWI_GL_UNPACKS = 7 };

typedef struct fwi_gl_host_state {
    const fwi_gl_device *device;
    GLint program, vertex_array, read_framebuffer;
    GLint active_texture, array_texture, material_textures, textures[FWI_GL_UNIT_COUNT],
        samplers[FWI_GL_UNIT_COUNT];
    GLint buffers[FWI_GL_BUFFERS], unpack[FWI_GL_UNPACKS];
    GLboolean capabilities[FWI_GL_CAPABILITIES], depth_mask;
    GLint depth_function, cull_face, front_face, clip_origin, clip_depth;
    fwi_gl_blend blend;
    GLfloat offset_factor, offset_units;
} fwi_gl_host_state;

/* Also disables whatever could disturb the renderer, and makes texture unit 0 active. */
void fwi_gl_host_state_save(fwi_gl_host_state *state, const fwi_gl_device *device);
void fwi_gl_host_state_restore(const fwi_gl_host_state *state);

/* State that applies to the host's framebuffer, and must not apply to the renderer's own. */
typedef struct fwi_gl_host_target {
    const fwi_gl_device *device;
    GLint framebuffer, polygon_mode[2];
    GLfloat viewport[4];
    GLdouble depth_range[2];
    GLboolean scissor, color_mask[4];
} fwi_gl_host_target;

/* Also resets all of that state to GL's defaults, except the framebuffer and the viewport. */
void fwi_gl_host_target_save(fwi_gl_host_target *target, const fwi_gl_device *device);
void fwi_gl_host_target_restore(const fwi_gl_host_target *target);

/* Sets all that the two saves set, and saves nothing. This is for after a host's callback. */
void fwi_gl_host_state_reset(const fwi_gl_device *device);

#endif
