#include "gl/passes/reflection.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/mirror.h"
#include "gl/device/indexed_state.h"

#include <cglm/cglm.h>

typedef struct target {
    GLuint colors, depths, framebuffer;
    uint32_t width, height;
} target;

struct fwi_gl_reflection {
    const fwi_gl_device *device;
    fwi_gl_encoder *encoder;
    target target; /* zeroed until it is needed */
    bool valid;
    fw_camera camera; /* the camera above the water that it was drawn for */
    float height;     /* of the water, relative to that camera */
    float matrix[16]; /* from a position relative to that camera into the texture */
};

static void delete_target(target *t)
{
    glDeleteTextures(1, &t->colors);
    glDeleteTextures(1, &t->depths);
    glDeleteFramebuffers(1, &t->framebuffer);
    *t = (target){0};
}

fwi_gl_reflection *fwi_gl_reflection_create(const fwi_gl_device *device, fwi_gl_encoder *encoder)
{
    fwi_gl_reflection *reflection = fwi_alloc(&device->allocator, sizeof *reflection);
    if (reflection)
        *reflection = (fwi_gl_reflection){.device = device, .encoder = encoder};
    return reflection;
}

void fwi_gl_reflection_destroy(fwi_gl_reflection *reflection)
{
    if (!reflection)
        return;
    if (!reflection->device->lost)
        delete_target(&reflection->target);
    fwi_free(reflection->device->allocator, reflection);
}

static GLuint attach_texture(const target *t, GLenum attachment, GLint format, GLenum layout)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, format, (GLsizei)t->width, (GLsizei)t->height, 0, layout,
                 layout == GL_RGBA ? GL_UNSIGNED_BYTE : GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

/* Creates the target anew if its size has changed. Returns false if the driver is out of memory. */
static bool bind_target(const fwi_gl_device *device, target *t, uint32_t width, uint32_t height)
{
    if (t->width != width || t->height != height) {
        delete_target(t);
        *t = (target){.width = width, .height = height};
        glGenFramebuffers(1, &t->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, t->framebuffer);
        t->colors = attach_texture(t, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA);
        t->depths =
            attach_texture(t, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return false;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, t->framebuffer);
    fwi_gl_set_viewport(device, (GLfloat[]){0, 0, (float)width, (float)height});
    return true;
}

void fwi_gl_reflection_invalidate(fwi_gl_reflection *reflection)
{
    reflection->valid = false;
}

fw_result fwi_gl_reflection_update(fwi_gl_reflection *reflection, fw_view *view,
                                   const fw_camera *camera, const fw_gl_draw_desc *draw,
                                   const fwi_gl_shadow_maps *shadows, fwi_gl_crowd *crowd,
                                   fw_error *error)
{
    reflection->valid = false;
    const fw_cull_desc cull = {.mirrored = true, .secondary = true, .needs_sea = true};
    const fw_frame *frame;
    const fw_result result = fw_view_cull(view, camera, &cull, &frame, error);
    if (result != FW_OK || !(frame->sea.visible || frame->block_count ||
                             (frame->inland.exists && frame->ground_count)))
        return result;
    const uint32_t most = reflection->device->max_texture_side;
    if (!bind_target(reflection->device, &reflection->target,
                     fwi_minu((camera->width + 1) / 2, most),
                     fwi_minu((camera->height + 1) / 2, most))) {
        delete_target(&reflection->target);
        return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the sea's reflection");
    }

    fwi_gl_pass_inputs inputs = {0};
    fwi_gl_shadow_maps_fill_inputs(shadows, frame->camera.position, draw, &inputs);
    const fwi_gl_pass_desc desc = {
        .frame = frame, .draw = draw, .variant = FWI_GL_PIXEL_LIT, .inputs = &inputs};
    fwi_gl_pass pass;
    if (fwi_gl_pass_open(&pass, reflection->encoder, &desc, error) != FW_OK)
        return pass.result;
    fwi_gl_uniforms *u = &pass.uniforms;
    u->atmosphere.clip_height = fwi_mirror_y(frame);
    u->atmosphere.high_quality = u->atmosphere.lantern = 0;
    fwi_gl_pass_begin(&pass);
    glClearBufferfv(GL_COLOR, 0, (float[4]){0});
    glClearBufferfv(GL_DEPTH, 0, &u->far_depth);
    fwi_gl_crowd_draw(crowd, FWI_GL_FIGURES_REFLECTED, &pass);
    fwi_gl_pass_draw_meshes(&pass, FWI_GL_SHADER_SOLID, FWI_GL_SHADER_FAR_BLOCKS);

    glm_translate_y(u->view_projection, (float)(camera->position.y - frame->camera.position.y));
    memcpy(reflection->matrix, u->view_projection, sizeof reflection->matrix);
    reflection->camera = *camera;
    reflection->height = -fwi_mirror_y(frame);
    reflection->valid = pass.result == FW_OK;
    return pass.result;
}

void fwi_gl_reflection_fill_inputs(const fwi_gl_reflection *reflection, const fw_camera *camera,
                                   fwi_gl_pass_inputs *inputs)
{
    if (!reflection->valid ||
        !fwi_is_zero(fwi_along(reflection->camera.position, camera->position, -1)) ||
        !fwi_is_zero(fwi_along(reflection->camera.forward, camera->forward, -1)))
        return;
    inputs->reflection_height = reflection->height;
    inputs->reflection = reflection->target.colors;
    memcpy(inputs->reflection_matrix, reflection->matrix, sizeof reflection->matrix);
}

uint64_t fwi_gl_reflection_bytes(const fwi_gl_reflection *reflection)
{
    return (uint64_t)reflection->target.width * reflection->target.height * 8;
}
