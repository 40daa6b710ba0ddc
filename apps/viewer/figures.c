#include "viewer/figures.h"

#include "stage/program.h"

#include "figure.vert.glsl.h"

#include <math.h>
#include <string.h>

#define RADIANS (M_PI / 180)
enum { VERTICES = 9 * 36 };

bool figures_open(figures *f, fw_error *error)
{
    f->program = make_program("", figure_vert_glsl,
                              "flat in vec3 v_color; out vec4 o_color;\n"
                              "void main() { o_color = vec4(v_color, 1.0); }\n",
                              error);
    glGenVertexArrays(1, &f->vertex_array);
    return f->program != 0;
}

void figures_close(figures *f)
{
    if (!f->vertex_array)
        return;
    glDeleteProgram(f->program);
    glDeleteVertexArrays(1, &f->vertex_array);
}

/* Rows: right, up and forward. The camera's own vectors have length 1 and are square. */
static void find_axes(const fw_camera *camera, float out[3][3])
{
    const fw_vec3 f = camera->forward, u = camera->up;
    const fw_vec3 rows[3] = {
        {f.y * u.z - f.z * u.y, f.z * u.x - f.x * u.z, f.x * u.y - f.y * u.x}, u, f};
    for (int i = 0; i < 3; i++) {
        out[i][0] = (float)rows[i].x;
        out[i][1] = (float)rows[i].y;
        out[i][2] = (float)rows[i].z;
    }
}

bool place_in_picture(const fw_camera *camera, fw_vec3 place, float out[2])
{
    float axes[3][3];
    find_axes(camera, axes);
    const fw_vec3 eye = camera->position;
    double at[3];
    for (int i = 0; i < 3; i++)
        at[i] = axes[i][0] * (place.x - eye.x) + axes[i][1] * (place.y - eye.y) +
                axes[i][2] * (place.z - eye.z);
    const double scale = camera->height / (2 * tan(camera->fov * RADIANS / 2) * fmax(at[2], 0.1));
    out[0] = (float)(camera->width / 2.0 + at[0] * scale);
    out[1] = (float)(camera->height / 2.0 - at[1] * scale);
    return at[2] > camera->near_plane;
}

static void draw_one(GLuint program, fw_vec3 eye, const figure *one)
{
    const double swing = sin(one->stride * 2.4) * fmin(one->speed / 5, 0.9);
    float shirt[3];
    for (int k = 0; k < 3; k++)
        shirt[k] = (float)(0.55 + 0.38 * cos(one->seed * 2.4 - k * 2.1));
    glUniform3f(glGetUniformLocation(program, "u_feet"), (float)(one->feet.x - eye.x),
                (float)(one->feet.y - eye.y), (float)(one->feet.z - eye.z));
    glUniform3f(glGetUniformLocation(program, "u_pose"), (float)(one->yaw * RADIANS),
                (float)(one->pitch * RADIANS / 2), (float)swing);
    glUniform3fv(glGetUniformLocation(program, "u_shirt"), 1, shirt);
    glDrawArrays(GL_TRIANGLES, 0, VERTICES);
}

void figures_draw(const figures *f, const fw_camera *camera, bool reversed_depth,
                  const fw_gl_light *light, const figure *all, size_t count)
{
    if (count == 0)
        return;
    float axes[3][3];
    find_axes(camera, axes);
    const double near = camera->near_plane, far = camera->far_plane;
    const double lens = 1 / tan(camera->fov * RADIANS / 2);
    glUseProgram(f->program);
    glBindVertexArray(f->vertex_array);
    glUniformMatrix3fv(glGetUniformLocation(f->program, "u_view"), 1, GL_TRUE, axes[0]);
    glUniform4f(glGetUniformLocation(f->program, "u_lens"),
                (float)(lens * camera->height / camera->width), (float)lens,
                (float)((reversed_depth ? -near : far + near) / (far - near)),
                (float)((reversed_depth ? 1 : -2) * far * near / (far - near)));
    float lights[3][3];
    memcpy(lights[0], light->towards, sizeof *lights);
    memcpy(lights[1], light->direct, sizeof *lights);
    memcpy(lights[2], light->ambient, sizeof *lights);
    glUniform3fv(glGetUniformLocation(f->program, "u_light"), 3, (const float *)lights);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed_depth ? GL_GREATER : GL_LESS);
    if (reversed_depth)
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    for (size_t i = 0; i < count; i++)
        draw_one(f->program, camera->position, &all[i]);
    if (reversed_depth)
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glDisable(GL_DEPTH_TEST);
}
