#include "baseline_gl.h"

#include "timings.h"

lens lens_of(const fw_frame *frame, const fw_gl_draw_desc *draw)
{
    const fw_camera *c = &frame->camera;
    lens l = {.eye = {(float)c->position.x, (float)c->position.y, (float)c->position.z},
              .distance = (float)frame->distance,
              .atmosphere = fwi_gl_atmosphere_of(frame, draw)};
    mat4 view, projection;
    glm_look(GLM_VEC3_ZERO, (vec3){(float)c->forward.x, (float)c->forward.y, (float)c->forward.z},
             GLM_YUP, view);
    glm_perspective(glm_rad((float)c->fov), (float)c->width / (float)c->height,
                    (float)c->near_plane, (float)c->far_plane, projection);
    glm_mat4_mul(projection, view, l.view_projection);
    glm_frustum_planes(l.view_projection, l.planes);
    return l;
}

bool lens_culls(lens *l, vec3 box[2])
{
    vec3 relative[2], nearest;
    glm_vec3_sub(box[0], l->eye, relative[0]);
    glm_vec3_sub(box[1], l->eye, relative[1]);
    glm_vec3_maxv(relative[0], GLM_VEC3_ZERO, nearest);
    glm_vec3_minv(nearest, relative[1], nearest);
    return glm_vec3_norm(nearest) > l->distance || !glm_aabb_frustum(relative, l->planes);
}

void use_program(GLuint program, const lens *l)
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "u_view_projection"), 1, GL_FALSE,
                       l->view_projection[0]);
    glUniform4fv(glGetUniformLocation(program, "u_atmosphere"), FWI_GL_ATMOSPHERE_VECTORS,
                 (const float *)&l->atmosphere);
}

bool draw_backdrop(const pipeline *s, const fw_frame *backdrop, fw_gl_stats *stats, fw_error *error)
{
    if (fw_gl_draw(s->gl, backdrop, &(fw_gl_draw_desc){.sun = s->draw.sun}, error) != FW_OK)
        return false;
    stats->draws += fw_gl_statistics(s->gl).draws;
    stats->triangles += fw_gl_statistics(s->gl).triangles;
    return true;
}

void *must_grow(fwi_buffer *buffer, size_t used, size_t more)
{
    if (!fwi_reserve(&(fw_allocator){0}, buffer, used + more))
        must_allocate(SIZE_MAX / 2); /* ends the program, with its message */
    return (char *)buffer->data + used;
}
