/* Attaches and copies the layers of an array texture of depths. */
#ifndef FWI_GL_DEPTH_LAYERS_H
#define FWI_GL_DEPTH_LAYERS_H

#include "gl/device/device.h"

/* A layer, and the framebuffer through which it is reached. */
typedef struct fwi_gl_depth_layer {
    GLuint framebuffer, texture;
    uint32_t layer;
} fwi_gl_depth_layer;

/* Binds the framebuffer for both reading and drawing, with that layer as its only attachment. */
void fwi_gl_depth_layer_bind(fwi_gl_depth_layer layer);

/* `box` has the least x and y, and then the ends. It leaves `to` bound for drawing. */
void fwi_gl_depth_layer_copy(fwi_gl_depth_layer from, fwi_gl_depth_layer to, const GLint box[4]);

#endif
