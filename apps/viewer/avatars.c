#include "viewer/avatars.h"

#include "render/shader_program.h"
#include "viewer/scene_object.h"

#include "avatar.vert.glsl.h"

#include <math.h>

#define RADIANS (M_PI / 180)
enum { VERTICES = 9 * 36 };

bool avatars_open(avatars *f, fw_error *error)
{
    f->program = make_program("", avatar_vert_glsl,
                              "flat in vec3 v_color; out vec4 o_color;\n"
                              "void main() { o_color = vec4(v_color, 1.0); }\n",
                              error);
    glGenVertexArrays(1, &f->vertex_array);
    return f->program != 0;
}

void avatars_close(avatars *f)
{
    if (!f->vertex_array)
        return;
    glDeleteProgram(f->program);
    glDeleteVertexArrays(1, &f->vertex_array);
}

bool place_in_picture(const fw_camera *camera, fw_vec3 place, float out[2])
{
    const fw_matrices m = fw_camera_matrices(camera, false);
    const fw_vec3 eye = camera->position;
    double at[3];
    for (int i = 0; i < 3; i++)
        at[i] = m.view[i] * (place.x - eye.x) + m.view[4 + i] * (place.y - eye.y) +
                m.view[8 + i] * (place.z - eye.z);
    const double scale = camera->height / 2.0 * m.projection[5] / fmax(-at[2], 0.1);
    out[0] = (float)(camera->width / 2.0 + at[0] * scale);
    out[1] = (float)(camera->height / 2.0 - at[1] * scale);
    return -at[2] > camera->near_plane;
}

static void draw_one(GLuint program, fw_vec3 eye, const avatar *one)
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

static void set_light(GLuint program, fw_gl_light light)
{
    glUniform3fv(glGetUniformLocation(program, "u_towards"), 1, light.towards);
    glUniform3fv(glGetUniformLocation(program, "u_direct"), 1, light.direct);
    glUniform3fv(glGetUniformLocation(program, "u_ambient"), 1, light.ambient);
    glUniform4fv(glGetUniformLocation(program, "u_fog"), 1, light.fog);
}

void avatars_draw(const avatars *f, const fw_camera *camera, const fw_frame *frame,
                  const fw_gl_draw_desc *look, const avatar *all, size_t count)
{
    if (count == 0)
        return;
    scene_object_begin(f->program, f->vertex_array, camera, look->reversed_depth);
    for (size_t i = 0; i < count; i++) {
        set_light(f->program, fw_gl_lighting(frame, look, all[i].feet));
        draw_one(f->program, camera->position, &all[i]);
    }
    scene_object_end(look->reversed_depth);
}
