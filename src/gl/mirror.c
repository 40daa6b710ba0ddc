#include "gl/passes.h"

#include "base/error.h"
#include "base/maths.h"

static void make_target(GLuint *texture, GLenum point, GLint format, GLenum layout,
                        const fwi_gl_mirror *m)
{
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, format, (GLsizei)m->width, (GLsizei)m->height, 0, layout,
                 GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, *texture, 0);
}

static bool bind_target(fwi_gl_mirror *m, uint32_t width, uint32_t height)
{
    if (m->width != width || m->height != height) {
        fwi_gl_mirror_destroy(m);
        *m = (fwi_gl_mirror){.width = width, .height = height};
        glGenFramebuffers(1, &m->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, m->framebuffer);
        make_target(&m->colors, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, m);
        make_target(&m->depths, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, m);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, m->framebuffer);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

fw_result fwi_gl_mirror_update(fw_gl *gl, fw_view *view, const fw_camera *camera,
                               const fw_gl_draw_desc *desc, fw_error *error)
{
    fwi_gl_mirror *m = &gl->mirror;
    const fw_frame *frame;
    fw_result result = fw_view_cull(
        view, camera, &(fw_cull_desc){.mirrored = true, .secondary = true}, &frame, error);
    if (result != FW_OK || !(frame->sea.visible || frame->block_count))
        return result;
    if (!bind_target(m, (camera->width + 1) / 2, (camera->height + 1) / 2)) {
        fwi_gl_mirror_destroy(m);
        return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the sea's reflection");
    }

    fwi_painter p;

    result = fwi_painter_open(&p, gl, frame, FWI_RICH, desc, error);
    if (result != FW_OK)
        return result;
    p.air.floor = frame->sea.y;
    p.air.fine = p.air.lantern = 0;
    fwi_painter_begin(&p);
    glClearBufferfv(GL_COLOR, 0, (float[4]){0});
    glClearBufferfv(GL_DEPTH, 0, &p.far_depth);
    fwi_paint_meshes(&p, FWI_PASS_SOLID, FWI_PASS_FAR_BLOCKS);

    glm_translate_y(p.view_projection, (float)(camera->position.y - frame->camera.position.y));
    memcpy(m->into, p.view_projection, sizeof m->into);
    m->camera = *camera;
    m->ready = p.result == FW_OK;
    return p.result;
}

bool fwi_gl_mirror_serves(const fwi_gl_mirror *m, const fw_camera *camera)
{
    return m->ready && fwi_is_zero(fwi_along(m->camera.position, camera->position, -1)) &&
           fwi_is_zero(fwi_along(m->camera.forward, camera->forward, -1));
}

void fwi_gl_mirror_destroy(fwi_gl_mirror *m)
{
    glDeleteTextures(1, &m->colors);
    glDeleteTextures(1, &m->depths);
    glDeleteFramebuffers(1, &m->framebuffer);
    *m = (fwi_gl_mirror){0};
}
