#include "gl/figures/pose_texture.h"

#include "base/maths.h"
#include "gl/device/indexed_state.h"

/* A joint is drawn as one point of 2 by 2 texels. transforms.glsl must match. */
enum { JOINTS_IN_ROW = 1024, MOST_ROWS = FW_GL_MAX_INSTANCE_JOINTS / JOINTS_IN_ROW };
enum { ATTRIBUTES = 5 };

void fwi_gl_pose_texture_destroy(fwi_gl_pose_texture *poses, const fwi_gl_device *device)
{
    if (device->lost)
        return;
    glDeleteTextures(1, &poses->texture);
    glDeleteFramebuffers(1, &poses->framebuffer);
    glDeleteVertexArrays(1, &poses->vertex_array);
    glDeleteBuffers(1, &poses->frames);
}

static void create_objects(fwi_gl_pose_texture *poses)
{
    glGenFramebuffers(1, &poses->framebuffer);
    glGenVertexArrays(1, &poses->vertex_array);
    glGenBuffers(1, &poses->frames);
    glBindVertexArray(poses->vertex_array);
    for (GLuint k = 0; k < ATTRIBUTES; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, 1);
    }
}

/* Returns false if the driver is out of memory. ES 3.0 draws floats only as the bits of integers.
 */
static bool bind_target(fwi_gl_pose_texture *poses, uint32_t rows)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, poses->framebuffer);
    if (rows <= poses->rows)
        return true;
    rows = fwi_minu(rows + rows / 2, MOST_ROWS);
    glDeleteTextures(1, &poses->texture);
    poses->texture = fwi_gl_bind_new_texture(GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, 2 * JOINTS_IN_ROW, 2 * (GLsizei)rows, 0,
                 GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, poses->texture,
                           0);
    poses->rows =
        glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ? rows : 0;
    return poses->rows > 0;
}

static void draw_joints(const fwi_gl_figure_list *list, const fwi_gl_pass *pass)
{
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_TRANSFORMS);
    for (uint32_t n = 0; n < list->posed.count; n++) {
        const fwi_gl_figure_batch *batch = &list->posed.each[n];
        for (GLuint k = 0; k < ATTRIBUTES; k++)
            glVertexAttribPointer(
                k, k + 1 < ATTRIBUTES ? 4 : 1, GL_FLOAT, GL_FALSE, sizeof *list->poses,
                fwi_gl_buffer_offset(batch->first * sizeof *list->poses + k * sizeof(float[4])));
        glBindTexture(GL_TEXTURE_2D, batch->figure->transforms);
        glDrawArraysInstanced(GL_POINTS, 0, (GLsizei)batch->figure->joint_count,
                              (GLsizei)batch->count);
        fwi_gl_pass_count_draw(pass, 0);
    }
    glActiveTexture(GL_TEXTURE0);
}

void fwi_gl_pose_texture_fill(fwi_gl_pose_texture *poses, const fwi_gl_device *device,
                              const fwi_gl_figure_list *list, fwi_gl_pass *pass)
{
    if (list->joint_count == 0 || !fwi_gl_pass_use(pass, FWI_GL_SHADER_POSES))
        return;
    if (!poses->vertex_array)
        create_objects(poses);
    glBindVertexArray(poses->vertex_array);
    if (!bind_target(poses, (list->joint_count + JOINTS_IN_ROW - 1) / JOINTS_IN_ROW) ||
        !fwi_gl_refill_buffer(GL_ARRAY_BUFFER, poses->frames, list->poses,
                              list->pose_count * sizeof *list->poses, &poses->most_frame_bytes)) {
        fwi_gl_pass_fail(pass, "the poses of the figures");
        return;
    }
    /* The viewport is that of the largest texture, so that the shader need not know this one's. */
    fwi_gl_set_viewport(device, (GLfloat[]){0, 0, 2 * JOINTS_IN_ROW, 2 * MOST_ROWS});
    fwi_gl_pass_set_depth_state(pass);

    /* ES always takes a point's size from the shader. Only frames with poses ask for this state. */
    const bool must_enable =
        !device->es && !(device->restore && glIsEnabled(GL_PROGRAM_POINT_SIZE));
    if (must_enable)
        glEnable(GL_PROGRAM_POINT_SIZE);
    draw_joints(list, pass);
    if (must_enable)
        glDisable(GL_PROGRAM_POINT_SIZE);
}

uint64_t fwi_gl_pose_texture_bytes(const fwi_gl_pose_texture *poses)
{
    return (uint64_t)poses->rows * JOINTS_IN_ROW * 4 * sizeof(float[4]);
}
