/* Has the card work out the matrix of each joint of each instance, once for all passes of a frame.
 */
#ifndef FWI_GL_POSE_TEXTURE_H
#define FWI_GL_POSE_TEXTURE_H

#include "gl/figures/figure_list.h"
#include "gl/passes/encoder.h"

/* Start from zero. Only pose_texture.c changes these fields. */
typedef struct fwi_gl_pose_texture {
    GLuint texture, framebuffer, vertex_array, frames;
    uint32_t rows;           /* of joints */
    size_t most_frame_bytes; /* as in fwi_gl_refill_buffer() */
} fwi_gl_pose_texture;

void fwi_gl_pose_texture_destroy(fwi_gl_pose_texture *poses, const fwi_gl_device *device);

/* It changes the draw framebuffer and the viewport. `pass` is bare, and has the result. */
void fwi_gl_pose_texture_fill(fwi_gl_pose_texture *poses, const fwi_gl_device *device,
                              const fwi_gl_figure_list *list, fwi_gl_pass *pass);

uint64_t fwi_gl_pose_texture_bytes(const fwi_gl_pose_texture *poses);

#endif
