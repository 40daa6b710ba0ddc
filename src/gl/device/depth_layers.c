#include "gl/device/depth_layers.h"

void fwi_gl_depth_layer_bind(fwi_gl_depth_layer layer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, layer.framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, layer.texture, 0,
                              (GLint)layer.layer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0, 0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

void fwi_gl_depth_layer_copy(fwi_gl_depth_layer from, fwi_gl_depth_layer to, const GLint box[4])
{
    fwi_gl_depth_layer_bind(from);
    fwi_gl_depth_layer_bind(to);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from.framebuffer);
    glBlitFramebuffer(box[0], box[1], box[2], box[3], box[0], box[1], box[2], box[3],
                      GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}
