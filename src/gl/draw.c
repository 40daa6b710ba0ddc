/* Turns a frame into lists of draws, and those into GL calls. */
#include "gl/renderer.h"

#include "base/error.h"
#include "base/maths.h"

#include <cglm/cglm.h>

/* `a_place` and the attribute after it in the shaders. */
typedef struct instance {
    float offset[3], morph;
    float extra[4];
} instance;

/* As glMultiDrawElementsIndirect reads it. */
typedef struct command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} command;

typedef struct lists {
    instance *instances;
    command *commands;
    uint32_t instance_count, command_count;
    uint32_t ends[FWI_PASS_SKY]; /* each pass's commands follow those of the one before */
} lists;

typedef struct uniforms {
    mat4 view_projection;
    mat3 rays;
    vec3 sun, map_size;
    float sea, distance, fog, far_depth;
} uniforms;

static void add_command(fw_gl *gl, lists *to, fwi_gl_mesh mesh, uint32_t index_count,
                        uint32_t first_instance, uint32_t instance_count)
{
    index_count = fwi_minu(index_count, mesh.indices.count);
    if (index_count)
        to->commands[to->command_count++] = (command){
            index_count, instance_count, mesh.indices.first, mesh.vertices.first, first_instance};
    gl->stats.triangles += (uint64_t)index_count / 3 * instance_count;
}

static void list_ground(fw_gl *gl, const fw_frame *frame, fwi_pass pass, lists *to)
{
    const float side = (float)gl->atlas.map_size;
    const float per_x = 1 / fwi_maxf((float)gl->atlas.width, 1);
    const float per_y = 1 / fwi_maxf((float)gl->atlas.height, 1);
    for (const fw_draw *draw = frame->ground; draw < frame->ground + frame->ground_count; draw++) {
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, draw->mesh);
        const fwi_gl_mesh parent = fwi_gl_find_mesh(gl, draw->parent);
        const bool fading = draw->morph > 0 && parent.mapped;
        if (pass != (!mesh.mapped ? FWI_PASS_SOLID : fading ? FWI_PASS_FADING : FWI_PASS_GROUND))
            continue;
        instance *next = &to->instances[to->instance_count];
        *next = (instance){
            {draw->offset[0], draw->offset[1], draw->offset[2]}, draw->morph, {1, 0, 1, 1}};
        if (mesh.mapped) {
            next->extra[0] = (float)mesh.slot.x * per_x;
            next->extra[1] = (float)mesh.slot.y * per_y;
            next->extra[2] = ((float)parent.slot.x + draw->parent_uv[0] * side) * per_x;
            next->extra[3] = ((float)parent.slot.y + draw->parent_uv[1] * side) * per_y;
        }
        add_command(gl, to, mesh, draw->index_count, to->instance_count++, 1);
    }
    to->ends[pass] = to->command_count;
}

static bool make_lists(fw_gl *gl, const fw_frame *frame, lists *to)
{
    const size_t ground = frame->ground_count + 1;
    if (!fwi_reserve(&gl->allocator, &gl->instances,
                     (frame->instance_count + ground) * sizeof(instance)) ||
        !fwi_reserve(&gl->allocator, &gl->commands,
                     (frame->batch_count + ground) * sizeof(command)))
        return false;
    *to = (lists){gl->instances.data, gl->commands.data, .instance_count = frame->instance_count};

    for (uint32_t i = 0; i < frame->instance_count; i++) {
        const fw_instance *tree = &frame->instances[i];
        to->instances[i] =
            (instance){{tree->offset[0], tree->offset[1], tree->offset[2]},
                       0,
                       {tree->cos_yaw, tree->sin_yaw, tree->scale, tree->brightness}};
    }
    for (const fw_batch *b = frame->batches; b < frame->batches + frame->batch_count; b++)
        add_command(gl, to, fwi_gl_find_mesh(gl, b->mesh), UINT32_MAX, b->first_instance,
                    b->instance_count);
    for (int pass = 0; pass < FWI_PASS_SKY; pass++)
        list_ground(gl, frame, (fwi_pass)pass, to);
    return true;
}

static void narrow(fw_vec3 from, vec3 to)
{
    glm_vec3_copy((vec3){(float)from.x, (float)from.y, (float)from.z}, to);
}

static void make_uniforms(const fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                          uniforms *u)
{
    const fw_camera *camera = &frame->camera;
    const double near = camera->near_plane, far = camera->far_plane;
    vec3 forward, up, right;
    narrow(camera->forward, forward);
    narrow(camera->up, up);
    glm_vec3_cross(forward, up, right);

    mat4 view, projection;
    glm_look(GLM_VEC3_ZERO, forward, up, view);
    glm_perspective(glm_rad((float)camera->fov), (float)camera->width / (float)camera->height,
                    (float)near, (float)far, projection);
    if (desc->reversed_depth) {
        projection[2][2] = (float)(near / (far - near));
        projection[3][2] = (float)(far * near / (far - near));
    }
    glm_mat4_mul(projection, view, u->view_projection);
    glm_vec3_scale(right, 1 / projection[0][0], u->rays[0]);
    glm_vec3_scale(up, 1 / projection[1][1], u->rays[1]);
    glm_vec3_copy(forward, u->rays[2]);

    narrow(fwi_unit(fwi_is_zero(desc->sun) ? (fw_vec3){-0.76, 0.46, 0.46} : desc->sun), u->sun);
    u->map_size[0] = (float)gl->atlas.map_size / fwi_maxf((float)gl->atlas.width, 1);
    u->map_size[1] = (float)gl->atlas.map_size / fwi_maxf((float)gl->atlas.height, 1);
    u->map_size[2] = 0.5f / fwi_maxf((float)gl->atlas.map_size, 1);
    u->sea = frame->sea.y;
    u->distance = (float)frame->distance;
    u->fog = desc->no_fog ? 0 : (float)(1 / frame->distance);
    u->far_depth = desc->reversed_depth ? 0 : 1;
}

static void use(const fw_gl *gl, fwi_pass pass, const uniforms *u)
{
    const fwi_program *program = &gl->programs[pass];
    glUseProgram(program->id);
    glUniformMatrix4fv(program->view_projection, 1, GL_FALSE, u->view_projection[0]);
    glUniformMatrix3fv(program->rays, 1, GL_FALSE, u->rays[0]);
    glUniform3fv(program->sun, 1, u->sun);
    glUniform3fv(program->map_size, 1, u->map_size);
    glUniform1f(program->sea, u->sea);
    glUniform1f(program->distance, u->distance);
    glUniform1f(program->fog, u->fog);
    glUniform1f(program->far_depth, u->far_depth);
}

/* GL takes offsets into its buffers as pointers. */
static const void *at(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

static void point_at_instance(uint32_t first)
{
    for (GLuint k = 0; k < 2; k++)
        glVertexAttribPointer(4 + k, 4, GL_FLOAT, GL_FALSE, sizeof(instance),
                              at(first * sizeof(instance) + k * sizeof(float[4])));
}

static void bind_buffers(const fw_gl *gl, const lists *l)
{
    const GLsizei stride = sizeof(fwi_gl_vertex);
    glBindVertexArray(gl->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->indices.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, gl->vertices.buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, at(offsetof(fwi_gl_vertex, uv)));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          at(offsetof(fwi_gl_vertex, normal)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          at(offsetof(fwi_gl_vertex, color)));
    for (GLuint k = 0; k < 6; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, k >= 4);
    }

    glBindBuffer(GL_ARRAY_BUFFER, gl->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(l->instance_count * sizeof(instance)), l->instances,
                 GL_STREAM_DRAW);
    point_at_instance(0);
    if (gl->features.multi_draw) {
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gl->command_buffer);
        glBufferData(GL_DRAW_INDIRECT_BUFFER, (GLsizeiptr)(l->command_count * sizeof(command)),
                     l->commands, GL_STREAM_DRAW);
    }
    glBindTexture(GL_TEXTURE_2D, gl->atlas.texture);
}

static void submit(fw_gl *gl, const lists *l, uint32_t first, uint32_t end)
{
    if (gl->features.multi_draw) {
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, at(first * sizeof(command)),
                                    (GLsizei)(end - first), 0);
        gl->stats.draws++;
        return;
    }
    for (const command *c = l->commands + first; c < l->commands + end; c++) {
        point_at_instance(c->first_instance); /* GL 3.3 has no base instance */
        glDrawElementsInstancedBaseVertex(GL_TRIANGLES, (GLsizei)c->index_count, GL_UNSIGNED_SHORT,
                                          at(c->first_index * sizeof(uint16_t)),
                                          (GLsizei)c->instance_count, (GLint)c->first_vertex);
        gl->stats.draws++;
    }
}

/*
 * Drivers finish compiling a shader when it first draws, which can take 100 ms. A triangle that
 * lands off screen moves that to the first frame.
 */
static void warm_up(fw_gl *gl, fwi_pass pass)
{
    if (gl->warm[pass])
        return;
    gl->warm[pass] = true;
    uniforms nothing = {.view_projection[3] = {2, 2, 2, 1}};
    use(gl, pass, &nothing);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_meshes(fw_gl *gl, const lists *l, const uniforms *u)
{
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
    glDepthMask(GL_TRUE);
    bind_buffers(gl, l);
    for (uint32_t pass = 0, first = 0; pass < FWI_PASS_SKY; first = l->ends[pass++]) {
        if (pass == FWI_PASS_SOLID || gl->atlas.texture)
            warm_up(gl, (fwi_pass)pass);
        if (l->ends[pass] == first)
            continue;
        use(gl, (fwi_pass)pass, u);
        submit(gl, l, first, l->ends[pass]);
    }
    glDisable(GL_CULL_FACE);
    glDisable(GL_CLIP_DISTANCE0);
}

static void draw_corners(fw_gl *gl, fwi_pass pass, const uniforms *u, GLsizei count)
{
    use(gl, pass, u);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, count);
    gl->stats.draws++;
    gl->stats.triangles += (uint64_t)count - 2;
}

static void draw_passes(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                        const lists *l)
{
    uniforms u;
    make_uniforms(gl, frame, desc, &u);
    const bool reversed = desc->reversed_depth;
    if (gl->features.clip_control)
        glClipControl(GL_LOWER_LEFT, reversed ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed ? GL_GREATER : GL_LESS);
    if (l->command_count)
        draw_meshes(gl, l, &u);

    glBindVertexArray(gl->empty_vertex_array);
    if (!desc->no_sky) {
        glDepthFunc(reversed ? GL_GEQUAL : GL_LEQUAL);
        glDepthMask(GL_FALSE);
        draw_corners(gl, FWI_PASS_SKY, &u, 3);
    }
    if (!desc->no_sea) {
        /* Where depth is too coarse to tell, the land wins: the shallows are sea-coloured anyway.
         */
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(0, reversed ? -2.0f : 2.0f);
        glDepthFunc(reversed ? GL_GREATER : GL_LESS);
        glDepthMask(GL_TRUE);
        glEnable(GL_BLEND);
        glBlendEquation(GL_FUNC_ADD);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        warm_up(gl, FWI_PASS_SEA);
        if (frame->sea.visible)
            draw_corners(gl, FWI_PASS_SEA, &u, 4);
    }
}

fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc, fw_error *error)
{
    const fw_gl_draw_desc d = desc ? *desc : (fw_gl_draw_desc){0};
    if (!fwi_is_finite(d.sun))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the sun's direction must be finite");
    if (d.reversed_depth && !gl->features.clip_control)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "reversed depth needs OpenGL 4.5 or ARB_clip_control, and no baseline");

    lists l;
    gl->stats.draws = 0;
    gl->stats.triangles = 0;
    if (!make_lists(gl, frame, &l))
        return FWI_NO_MEMORY(error, "the frame's draws");

    fwi_gl_state state;
    fwi_gl_state_save(&state, gl->features);
    draw_passes(gl, frame, &d, &l);
    fwi_gl_state_restore(&state);
    return FW_OK;
}
