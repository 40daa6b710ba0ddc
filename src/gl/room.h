/* Whether the driver found room. Sizes tell that without taking an error that the host may want. */
#ifndef FWI_GL_ROOM_H
#define FWI_GL_ROOM_H

#include <epoxy/gl.h>

#include <stdbool.h>

/* Of the buffer that is bound there. */
static inline bool fwi_gl_fill_buffer(GLenum target, size_t size, const void *data, GLenum usage)
{
    GLint made = 0;
    glBufferData(target, (GLsizeiptr)size, data, usage);
    glGetBufferParameteriv(target, GL_BUFFER_SIZE, &made);
    return (size_t)made == size;
}

/* For the texture that is bound there. If it has no pixels, it is deleted, and this gives 0. */
static inline GLuint fwi_gl_keep_texture(GLenum target, GLuint texture)
{
    GLint width = 0;
    glGetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
    if (!width)
        glDeleteTextures(1, &texture);
    return width ? texture : 0;
}

#endif
