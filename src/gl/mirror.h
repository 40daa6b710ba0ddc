/* What the sea reflects, drawn at half the size from the camera's image under it. */
#ifndef FWI_GL_MIRROR_H
#define FWI_GL_MIRROR_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

/* Zeroed until it is needed. */
typedef struct fwi_gl_mirror {
    GLuint colors, depths, framebuffer;
    uint32_t width, height;
    bool ready;
    fw_camera camera; /* that it serves */
    float into[16];   /* from a position relative to that */
} fwi_gl_mirror;

/* `camera` is a frame's. */
fw_result fwi_gl_mirror_update(fw_gl *gl, fw_view *view, const fw_camera *camera,
                               const fw_gl_draw_desc *desc, fw_error *error);

bool fwi_gl_mirror_serves(const fwi_gl_mirror *mirror, const fw_camera *camera);

void fwi_gl_mirror_destroy(fwi_gl_mirror *mirror);

#endif
