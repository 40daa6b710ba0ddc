#include "gl/device/indexed_state.h"

static void enable(GLenum capability, bool indexed, bool enabled)
{
    if (indexed)
        (enabled ? glEnablei : glDisablei)(capability, 0);
    else
        (enabled ? glEnable : glDisable)(capability);
}

void fwi_gl_enable_blend(const fwi_gl_device *device, bool enabled)
{
    enable(GL_BLEND, device->host.buffer_switches, enabled);
}

void fwi_gl_set_blend(const fwi_gl_device *device, const fwi_gl_blend *blend)
{
    const GLint *f = blend->factors, *e = blend->equations;
    fwi_gl_enable_blend(device, blend->enabled);
    if (device->host.buffer_functions) {
        glBlendFuncSeparatei(0, (GLenum)f[0], (GLenum)f[1], (GLenum)f[2], (GLenum)f[3]);
        glBlendEquationSeparatei(0, (GLenum)e[0], (GLenum)e[1]);
    } else {
        glBlendFuncSeparate((GLenum)f[0], (GLenum)f[1], (GLenum)f[2], (GLenum)f[3]);
        glBlendEquationSeparate((GLenum)e[0], (GLenum)e[1]);
    }
}

void fwi_gl_set_color_mask(const fwi_gl_device *device, const GLboolean mask[4])
{
    if (device->host.buffer_switches)
        glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    else
        glColorMask(mask[0], mask[1], mask[2], mask[3]);
}

void fwi_gl_set_viewport(const fwi_gl_device *device, const GLfloat box[4])
{
    if (device->host.viewports)
        glViewportIndexedfv(0, box);
    else
        glViewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

void fwi_gl_set_depth_range(const fwi_gl_device *device, double from, double to)
{
    if (device->es && device->host.viewports)
        glDepthRangeIndexedfOES(0, (float)from, (float)to);
    else if (device->es)
        glDepthRangef((float)from, (float)to);
    else if (device->host.viewports)
        glDepthRangeIndexed(0, from, to);
    else
        glDepthRange(from, to);
}

void fwi_gl_enable_scissor(const fwi_gl_device *device, bool enabled)
{
    enable(GL_SCISSOR_TEST, device->host.viewports, enabled);
}
