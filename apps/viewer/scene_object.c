#include "viewer/scene_object.h"

void scene_object_begin(GLuint program, GLuint vertex_array, const fw_camera *camera,
                        bool reversed_depth)
{
    const fw_matrices m = fw_camera_matrices(camera, reversed_depth);
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glUniformMatrix4fv(glGetUniformLocation(program, "u_view"), 1, GL_FALSE, m.view);
    glUniformMatrix4fv(glGetUniformLocation(program, "u_projection"), 1, GL_FALSE, m.projection);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed_depth ? GL_GREATER : GL_LESS);
    if (reversed_depth)
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
}

void scene_object_end(bool reversed_depth)
{
    if (reversed_depth)
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glDisable(GL_DEPTH_TEST);
}
