#include "gl/figures/pose_texture.h"

#include "base/maths.h"
#include "gl/device/host_state.h"

enum { ATTRIBUTES = sizeof(fwi_gl_blended_frames) / sizeof(float[4]) };
enum { ROW_BYTES = FWI_GL_TRANSFORMS_IN_ROW * sizeof(fwi_gl_transform_texels) };

void fwi_gl_pose_texture_destroy(fwi_gl_pose_texture *poses, const fwi_gl_device *device)
{
    if (device->lost)
        return;
    glDeleteTextures(1, &poses->texture);
    glDeleteVertexArrays(1, &poses->vertex_array);
    glDeleteBuffers(2, (GLuint[]){poses->frames, poses->matrices});
}

static void bind_vertex_array(fwi_gl_pose_texture *poses)
{
    const bool is_new = !poses->vertex_array;
    if (is_new) {
        glGenVertexArrays(1, &poses->vertex_array);
        glGenBuffers(1, &poses->frames);
        glGenBuffers(1, &poses->matrices);
    }
    glBindVertexArray(poses->vertex_array);
    for (GLuint k = 0; is_new && k < ATTRIBUTES; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, 1);
    }
}

/* Returns false if the driver is out of memory. */
static bool reserve_rows(fwi_gl_pose_texture *poses, const fwi_gl_device *device, uint32_t rows)
{
    if (rows <= poses->rows)
        return true;
    rows = fwi_minu(2 * rows, fwi_gl_transform_rows(FW_GL_MAX_INSTANCE_JOINTS));

    /* Checking a texture may change the read framebuffer, which a draw must leave as it is. */
    GLint read_framebuffer;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read_framebuffer);
    glDeleteTextures(1, &poses->texture);
    poses->texture = fwi_gl_transform_texture_create(device, rows, NULL);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)read_framebuffer);

    glBindBuffer(GL_ARRAY_BUFFER, poses->matrices);
    const bool fits =
        poses->texture &&
        fwi_gl_fill_buffer(GL_ARRAY_BUFFER, (size_t)rows * ROW_BYTES, NULL, GL_DYNAMIC_COPY);
    poses->rows = fits ? rows : 0;
    return fits;
}

/* Each joint is one point. The draws append to the buffer, in the order of `first_joint`. */
static void draw_joints(const fwi_gl_figure_list *list, fwi_gl_pass *pass)
{
    glBeginTransformFeedback(GL_POINTS);
    for (uint32_t n = 0; n < list->posed.count; n++) {
        const fwi_gl_figure_batch *batch = &list->posed.each[n];
        for (GLuint k = 0; k < ATTRIBUTES; k++)
            glVertexAttribPointer(
                k, 4, GL_FLOAT, GL_FALSE, sizeof *list->poses,
                fwi_gl_buffer_offset(batch->first * sizeof *list->poses + k * sizeof(float[4])));
        glBindTexture(GL_TEXTURE_2D, batch->figure->transforms);
        glDrawArraysInstanced(GL_POINTS, 0, (GLsizei)batch->figure->joint_count,
                              (GLsizei)batch->count);
        fwi_gl_pass_count_draw(pass, 0);
    }
    glEndTransformFeedback();
}

void fwi_gl_pose_texture_fill(fwi_gl_pose_texture *poses, const fwi_gl_device *device,
                              const fwi_gl_figure_list *list, fwi_gl_pass *pass)
{
    const uint32_t rows = fwi_gl_transform_rows(list->joint_count);
    if (rows == 0 || !fwi_gl_pass_use(pass, FWI_GL_SHADER_POSES))
        return;
    bind_vertex_array(poses);
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_TRANSFORMS);
    if (reserve_rows(poses, device, rows) &&
        fwi_gl_refill_buffer(GL_ARRAY_BUFFER, poses->frames, list->poses,
                             list->pose_count * sizeof *list->poses, &poses->most_frame_bytes)) {
        fwi_gl_host_feedback feedback;
        fwi_gl_host_feedback_save(&feedback, device);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, poses->matrices);
        glEnable(GL_RASTERIZER_DISCARD);
        draw_joints(list, pass);
        fwi_gl_host_feedback_restore(&feedback);

        glBindTexture(GL_TEXTURE_2D, poses->texture);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, poses->matrices);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, FWI_GL_TRANSFORM_ROW_TEXELS, (GLsizei)rows,
                        GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    } else {
        fwi_gl_pass_fail(pass, "the poses of the figures");
    }
    glActiveTexture(GL_TEXTURE0);
}

uint64_t fwi_gl_pose_texture_bytes(const fwi_gl_pose_texture *poses)
{
    return 2 * (uint64_t)poses->rows * ROW_BYTES;
}
