/* Turns the lists of a frame into GL calls. */
#include "gl/lists.h"

#include "base/error.h"
#include "base/maths.h"

#include <cglm/cglm.h>

enum { MOST_PARTS = 16, SMALLEST_PART = 1000 /* triangles */ };

typedef struct uniforms {
    mat4 view_projection;
    mat3 rays;
    vec3 sun, map_size;
    float sea, distance, fog, far_depth, overlap;
    GLuint tick;
} uniforms;

static void narrow(fw_vec3 from, vec3 to)
{
    glm_vec3_copy((vec3){(float)from.x, (float)from.y, (float)from.z}, to);
}

static void make_uniforms(const fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                          uniforms *u)
{
    const fw_camera *camera = desc->observer ? desc->observer : &frame->camera;
    const double near = camera->near_plane, far = camera->far_plane;
    vec3 eye, forward, up, right;
    narrow(fwi_along(camera->position, frame->camera.position, -1), eye);
    narrow(camera->forward, forward);
    narrow(camera->up, up);
    glm_vec3_cross(forward, up, right);

    mat4 view, projection;
    glm_look(GLM_VEC3_ZERO, forward, up, view);
    glm_vec3_negate(eye);
    glm_translate(view, eye);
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
    u->tick = (GLuint)fmod(fwi_max(frame->seconds, 0) * FW_ANIMATION_RATE, 0x1p32);

    /* GL rounds a vertex to 1/256 of a pixel, as a rule. */
    u->overlap = 2 / (projection[1][1] * (float)camera->height) / 100;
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
    glUniform1i(program->quads, 1);
    glUniform1i(program->materials, (GLint)gl->blocks.materials.first);
    glUniform1ui(program->tick, u->tick);
    glUniform1f(program->overlap, u->overlap);
    glUniform1fv(program->radii, FW_MAX_SPECIES, gl->billboards.radii);
}

/* GL takes offsets into its buffers as pointers. */
static const void *at(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

static void point_at_instance(uint32_t first)
{
    for (GLuint k = 0; k < 3; k++)
        glVertexAttribPointer(4 + k, 4, GL_FLOAT, GL_FALSE, sizeof(fwi_gl_instance),
                              at(first * sizeof(fwi_gl_instance) + k * sizeof(float[4])));
}

static void upload_lists(const fw_gl *gl, const fwi_gl_lists *l)
{
    /* Never empty: warming up reads an instance. */
    glBindBuffer(GL_ARRAY_BUFFER, gl->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER,
                 (GLsizeiptr)(fwi_maxu(l->instance_count, 1) * sizeof(fwi_gl_instance)),
                 l->instances, GL_STREAM_DRAW);
    if (gl->features.multi_draw) {
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gl->command_buffer);
        glBufferData(GL_DRAW_INDIRECT_BUFFER,
                     (GLsizeiptr)(l->command_count * sizeof(fwi_gl_command)), l->commands,
                     GL_STREAM_DRAW);
    }
}

static void bind_meshes(const fw_gl *gl)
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
    glVertexAttribPointer(7, 2, GL_SHORT, GL_FALSE, stride,
                          at(offsetof(fwi_gl_vertex, texture_uv)));
    for (GLuint k = 0; k < 8; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, k >= 4 && k < 7);
    }
    glBindBuffer(GL_ARRAY_BUFFER, gl->instance_buffer);
    glBindTexture(GL_TEXTURE_2D, gl->atlas.texture);
}

static void submit_at_once(fw_gl *gl, const fwi_gl_lists *l, uint32_t first, uint32_t end)
{
    if (gl->features.multi_draw) {
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT,
                                    at(first * sizeof(fwi_gl_command)), (GLsizei)(end - first), 0);
        gl->stats.draws++;
        return;
    }
    for (const fwi_gl_command *c = l->commands + first; c < l->commands + end; c++) {
        point_at_instance(c->first_instance); /* GL 3.3 has no base instance */
        glDrawElementsInstancedBaseVertex(GL_TRIANGLES, (GLsizei)c->index_count, GL_UNSIGNED_SHORT,
                                          at(c->first_index * sizeof(uint16_t)),
                                          (GLsizei)c->instance_count, (GLint)c->first_vertex);
        gl->stats.draws++;
    }
}

/*
 * A software rasteriser transforms vertices on this thread, and its own threads start filling
 * pixels only at a flush. Blocks have many of both, so they are sent in parts to keep all busy.
 */
static void submit_in_parts(fw_gl *gl, const fwi_gl_lists *l, uint32_t first, uint32_t end)
{
    const uint64_t part = 3 * (gl->stats.triangles / MOST_PARTS + SMALLEST_PART);
    for (uint32_t next = first; first < end; first = next) {
        for (; next < end && gl->unflushed < part; next++)
            gl->unflushed +=
                (uint64_t)l->commands[next].index_count * l->commands[next].instance_count;
        submit_at_once(gl, l, first, next);
        if (gl->unflushed >= part) {
            glFlush();
            gl->unflushed = 0;
        }
    }
}

static void submit(fw_gl *gl, const fwi_gl_lists *l, fwi_pass pass, uint32_t first)
{
    const uint32_t end = l->ends[pass];
    if (pass == FWI_PASS_TEXTURED_TREES) {
        for (; first < end; first++) {
            glBindTexture(GL_TEXTURE_2D, l->textures[first]);
            submit_at_once(gl, l, first, first + 1);
        }
    } else if (gl->software && fwi_pass_subject(pass) == FWI_BLOCKS) {
        submit_in_parts(gl, l, first, end);
    } else {
        submit_at_once(gl, l, first, end);
        if (gl->software && pass < FWI_PASS_GROUND)
            glFlush();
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

/* False if there is nothing yet for the pass to draw with. */
static bool bind_for(fw_gl *gl, fwi_pass pass, fw_quality quality)
{
    if (fwi_pass_subject(pass) == FWI_BLOCKS) {
        if (!gl->blocks.materials.count)
            return false;
        fwi_gl_blocks_bind(&gl->blocks, quality);
    } else if (pass == FWI_PASS_BILLBOARDS) {
        if (!gl->billboards.quads.pool.buffer)
            return false;
        fwi_gl_billboards_bind(&gl->billboards, quality);
    } else {
        if (!gl->vertices.buffer || (pass >= FWI_PASS_GROUND && !gl->atlas.texture))
            return false;
        bind_meshes(gl);
    }
    point_at_instance(0);
    return true;
}

static void draw_meshes(fw_gl *gl, const fw_frame *frame, const fwi_gl_lists *l, const uniforms *u,
                        fwi_pass first, fwi_pass last)
{
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_CULL_FACE);
    for (fwi_pass pass = first; pass <= last; pass++) {
        const uint32_t start = pass ? l->ends[pass - 1] : 0;
        const bool idle = l->ends[pass] == start;
        if ((idle && gl->warm[pass]) || !gl->programs[pass].id ||
            !bind_for(gl, pass, frame->quality))
            continue;
        warm_up(gl, pass);
        if (idle)
            continue;
        use(gl, pass, u);
        submit(gl, l, pass, start);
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
                        const fwi_gl_lists *l)
{
    uniforms u;
    make_uniforms(gl, frame, desc, &u);
    const bool reversed = desc->reversed_depth;
    if (gl->features.clip_control)
        glClipControl(GL_LOWER_LEFT, reversed ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed ? GL_GREATER : GL_LESS);
    glDepthMask(GL_TRUE);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
    upload_lists(gl, l);
    draw_meshes(gl, frame, l, &u, FWI_PASS_SOLID, FWI_PASS_FAR_BLOCKS);

    glBindVertexArray(gl->empty_vertex_array);
    if (!desc->no_sky) {
        glDepthFunc(reversed ? GL_GEQUAL : GL_LEQUAL);
        glDepthMask(GL_FALSE);
        draw_corners(gl, FWI_PASS_SKY, &u, 3);
    }
    if (desc->no_sea)
        return;
    glDepthFunc(reversed ? GL_GREATER : GL_LESS);
    glDepthMask(GL_TRUE);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_meshes(gl, frame, l, &u, FWI_PASS_TRANSLUCENT, FWI_PASS_TRANSLUCENT);
    if (!gl->vertices.range_count)
        return; /* a sea of blocks is no plane */
    glBindVertexArray(gl->empty_vertex_array);

    /* Where depth is too coarse to tell, the land wins: the shallows are sea-coloured anyway. */
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0, reversed ? -2.0f : 2.0f);
    warm_up(gl, FWI_PASS_SEA);
    if (frame->sea.visible)
        draw_corners(gl, FWI_PASS_SEA, &u, 4);
}

fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc, fw_error *error)
{
    const fw_gl_draw_desc d = desc ? *desc : (fw_gl_draw_desc){0};
    if (!fwi_is_finite(d.sun))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the sun's direction must be finite");
    if (d.reversed_depth && !gl->features.clip_control)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "reversed depth needs OpenGL 4.5 or ARB_clip_control, and no baseline");

    fwi_gl_lists l;
    gl->stats.draws = 0;
    gl->stats.triangles = gl->unflushed = 0;
    if (!fwi_gl_lists_make(gl, frame, &l))
        return FWI_NO_MEMORY(error, "the frame's draws");

    fwi_gl_state state;
    fwi_gl_state_save(&state, gl->features);
    draw_passes(gl, frame, &d, &l);
    fwi_gl_state_restore(&state);
    return FW_OK;
}
