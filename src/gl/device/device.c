#include "gl/device/device.h"

#include "base/error.h"
#include "base/memory.h"

static bool is_software(const char *name)
{
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; name && i < FWI_COUNT(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    return false;
}

fw_result fwi_gl_device_init(fwi_gl_device *device, const fw_gl_desc *desc, fw_error *error)
{
    if (!fwi_allocator_is_valid(&desc->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    const char *name = (const char *)glGetString(GL_VERSION);
    if (!name)
        return FWI_FAIL(error, FW_ERROR_GL, "no OpenGL context is current on this thread");
    const int version = epoxy_gl_version();
    if (version < 33 || !epoxy_is_desktop_gl())
        return FWI_FAIL(error, FW_ERROR_GL, "OpenGL 3.3 is needed, but the context is %s", name);

    *device = (fwi_gl_device){.allocator = desc->allocator,
                              .software = is_software((const char *)glGetString(GL_RENDERER))};
    if (desc->baseline)
        return FW_OK;
    device->clip_control = version >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control");
    device->multi_draw = version >= 43 || (epoxy_has_gl_extension("GL_ARB_multi_draw_indirect") &&
                                           epoxy_has_gl_extension("GL_ARB_base_instance"));
    return FW_OK;
}

bool fwi_gl_fill_buffer(GLenum target, size_t size, const void *data, GLenum usage)
{
    GLint stored = 0;
    glBufferData(target, (GLsizeiptr)size, data, usage);
    glGetBufferParameteriv(target, GL_BUFFER_SIZE, &stored);
    return (size_t)stored == size;
}

GLuint fwi_gl_texture_if_stored(GLenum target, GLuint texture)
{
    GLint width = 0;
    glGetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
    if (!width)
        glDeleteTextures(1, &texture);
    return width ? texture : 0;
}
