#include "gl/device/device.h"

#include "base/error.h"
#include "base/maths.h"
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

static void read_limits(fwi_gl_device *device)
{
    GLint side = 0, layers = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &layers);
    device->max_texture_side = fwi_minu((uint32_t)side, 32768);
    device->max_layers = (uint32_t)layers;

    /* Rows of 8,192 quads are enough for a gigabyte, and longer ones would waste room. */
    while (2u << device->quad_row_bits <= fwi_minu(device->max_texture_side, 8192))
        device->quad_row_bits++;
}

static void find_desktop_features(fwi_gl_device *device, int version, bool baseline)
{
    device->host.clip_distances = device->clip_distances = true;
    device->host.depth_clamp = device->depth_clamp = true;
    device->host.buffer_switches = true;
    device->host.buffer_functions =
        version >= 40 || epoxy_has_gl_extension("GL_ARB_draw_buffers_blend");
    device->host.viewports = version >= 41 || epoxy_has_gl_extension("GL_ARB_viewport_array");
    device->texture_queries = true;
    if (baseline)
        return;
    device->clip_control = version >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control");
    device->multi_draw = version >= 43 || (epoxy_has_gl_extension("GL_ARB_multi_draw_indirect") &&
                                           epoxy_has_gl_extension("GL_ARB_base_instance"));
}

static void find_es_features(fwi_gl_device *device, int version, bool baseline)
{
    device->host.clip_distances = epoxy_has_gl_extension("GL_EXT_clip_cull_distance");
    device->host.depth_clamp = epoxy_has_gl_extension("GL_EXT_depth_clamp");
    device->host.buffer_switches = device->host.buffer_functions =
        version >= 32 || epoxy_has_gl_extension("GL_OES_draw_buffers_indexed") ||
        epoxy_has_gl_extension("GL_EXT_draw_buffers_indexed");
    device->host.viewports = epoxy_has_gl_extension("GL_OES_viewport_array");
    if (baseline)
        return;
    device->clip_distances = device->host.clip_distances;
    device->depth_clamp = device->host.depth_clamp;
    device->texture_queries = version >= 31;
}

fw_result fwi_gl_device_init(fwi_gl_device *device, const fw_gl_desc *desc, fw_error *error)
{
    if (!fwi_allocator_is_valid(&desc->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    const char *name = (const char *)glGetString(GL_VERSION);
    if (!name)
        return FWI_FAIL(error, FW_ERROR_GL, "no OpenGL context is current on this thread");
    const int version = epoxy_gl_version();
    const bool es = !epoxy_is_desktop_gl();
    if (version < (es ? 30 : 33))
        return FWI_FAIL(error, FW_ERROR_GL,
                        "OpenGL 3.3 or OpenGL ES 3.0 is needed, but the context is %s", name);

    *device = (fwi_gl_device){.allocator = desc->allocator,
                              .es = es,
                              .restore = !desc->no_restore,
                              .software = is_software((const char *)glGetString(GL_RENDERER))};
    read_limits(device);
    (es ? find_es_features : find_desktop_features)(device, version, desc->baseline);
    return FW_OK;
}

bool fwi_gl_fill_buffer(GLenum target, size_t size, const void *data, GLenum usage)
{
    GLint stored = 0;
    glBufferData(target, (GLsizeiptr)size, data, usage);
    glGetBufferParameteriv(target, GL_BUFFER_SIZE, &stored);
    return (size_t)stored == size;
}

/*
 * glBufferData() orphans the old contents, so earlier draws keep theirs and nothing waits. Asking
 * whether it worked can stall, so that is done only when the size has more than doubled.
 */
bool fwi_gl_refill_buffer(GLenum target, GLuint buffer, const void *data, size_t size, size_t *most)
{
    glBindBuffer(target, buffer);
    if (size <= 2 * *most) {
        glBufferData(target, (GLsizeiptr)size, data, GL_STREAM_DRAW);
        return true;
    }
    if (!fwi_gl_fill_buffer(target, size, data, GL_STREAM_DRAW))
        return false;
    *most = size;
    return true;
}

static GLuint open_for_reading(GLenum target, GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    if (target == GL_TEXTURE_2D)
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture, 0);
    else
        glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 0);
    return framebuffer;
}

bool fwi_gl_texture_is_stored(const fwi_gl_device *device, GLenum target, GLuint texture)
{
    if (device->texture_queries) {
        GLint width = 0;
        glGetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
        return width != 0;
    }
    /* ES 3.0 cannot report a texture's size, but an empty one leaves a framebuffer incomplete. */
    const GLuint framebuffer = open_for_reading(target, texture);
    const GLenum status = glCheckFramebufferStatus(GL_READ_FRAMEBUFFER);
    glDeleteFramebuffers(1, &framebuffer);
    return status == GL_FRAMEBUFFER_COMPLETE;
}

GLuint fwi_gl_bind_new_texture(GLint filter)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    return texture;
}

GLuint fwi_gl_texture_if_stored(const fwi_gl_device *device, GLuint texture)
{
    if (fwi_gl_texture_is_stored(device, GL_TEXTURE_2D, texture))
        return texture;
    glDeleteTextures(1, &texture);
    return 0;
}

void fwi_gl_copy_into_bound_texture(GLuint from, uint32_t width, uint32_t height)
{
    const GLuint framebuffer = open_for_reading(GL_TEXTURE_2D, from);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, (GLsizei)width, (GLsizei)height);
    glDeleteFramebuffers(1, &framebuffer);
}
