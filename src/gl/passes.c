#include "gl/passes.h"

#include "gl/grain.h"
#include "gl/room.h"

#include "base/error.h"
#include "base/maths.h"

#define FULL_LEAF 320 /* pixels of height at which a tree has all its sprays; a tenth has none */

enum { MOST_PARTS = 16, SMALLEST_PART = 1000 /* triangles */ };

static void narrow(fw_vec3 from, vec3 to)
{
    glm_vec3_copy((vec3){(float)from.x, (float)from.y, (float)from.z}, to);
}

static void aim(fwi_painter *p, const fw_frame *frame, const fw_camera *camera)
{
    vec3 eye, forward, up, right;
    narrow(fwi_along(camera->position, frame->camera.position, -1), eye);
    narrow(camera->forward, forward);
    narrow(camera->up, up);
    glm_vec3_cross(forward, up, right);

    const fw_matrices matrices = fw_camera_matrices(camera, p->reversed);
    mat4 view, projection;
    memcpy(view, matrices.view, sizeof view);
    memcpy(projection, matrices.projection, sizeof projection);
    glm_vec3_negate(eye);
    glm_translate(view, eye);
    glm_mat4_mul(projection, view, p->view_projection);
    glm_vec3_scale(right, 1 / projection[0][0], p->rays[0]);
    glm_vec3_scale(up, 1 / projection[1][1], p->rays[1]);
    glm_vec3_copy(forward, p->rays[2]);

    p->pixel = 2 / (projection[1][1] * (float)camera->height);
}

static void choose_extras(fwi_painter *p, const fw_frame *frame)
{
    vec4 planes[6];
    glm_frustum_planes(p->view_projection, planes);
    memcpy(p->extras.sides, planes, sizeof p->extras.sides);
    p->extras.grass = p->shadows.has_reliefs[FWI_TURF - FWI_CASCADES] > 0 && frame->ground_count &&
                      !frame->sea.underwater && !(frame->sea.exists && frame->sea.y > 0);
    p->extras.leafage = 1 / (p->pixel * FULL_LEAF);
}

fw_result fwi_painter_open(fwi_painter *p, fw_gl *gl, const fw_frame *frame, fwi_style style,
                           const fw_gl_draw_desc *desc, fw_error *error)
{
    const bool reversed = desc->reversed_depth && style != FWI_CASTER;
    const float map = (float)gl->atlas.map_size;
    *p = (fwi_painter){.air = fwi_air_of(frame, desc),
                       .map_size = {map / fwi_maxf((float)gl->atlas.width, 1),
                                    map / fwi_maxf((float)gl->atlas.height, 1),
                                    0.5f / fwi_maxf(map, 1)},
                       .far_depth = reversed ? 0 : 1,
                       .tick = (GLuint)fmod(fwi_max(frame->seconds, 0) * FW_ANIMATION_RATE, 0x1p32),
                       .gl = gl,
                       .style = style,
                       .quality = frame->quality,
                       .reversed = reversed,
                       .error = error};
    aim(p, frame, desc->observer ? desc->observer : &frame->camera);
    if (style == FWI_RICH && gl->shadows.ready)
        fwi_gl_shadows_uniforms(&gl->shadows, frame->camera.position, desc, &p->shadows);
    if (frame->quality == FW_QUALITY_HIGH && !desc->no_foliage)
        choose_extras(p, frame);
    if (p->extras.grass)
        p->result = fwi_gl_quads_open(&gl->blades, &gl->allocator, FWI_GL_QUAD_BYTES, error);
    if (style == FWI_RICH && !gl->grain)
        gl->grain = fwi_grain_create(&gl->allocator);
    if ((style == FWI_RICH && !gl->grain) || !fwi_gl_lists_make(gl, frame, &p->extras, &p->lists))
        return FWI_NO_MEMORY(error, "the frame's draws");
    return p->result;
}

static void set_uniforms(const fwi_painter *p, const fwi_program *program)
{
    glUniformMatrix4fv(program->view_projection, 1, GL_FALSE, p->view_projection[0]);
    glUniformMatrix3fv(program->rays, 1, GL_FALSE, p->rays[0]);
    glUniform4fv(program->air, FWI_AIR_VECTORS, (const float *)&p->air);
    glUniform3fv(program->map_size, 1, p->map_size);
    glUniform1f(program->far_depth, p->far_depth);
    glUniform1i(program->materials, (GLint)p->gl->blocks.materials.first);
    glUniform1ui(program->tick, p->tick);
    glUniform1f(program->pixel, p->pixel);
    glUniform1fv(program->radii, FW_MAX_SPECIES, p->gl->billboards.radii);
    glUniform4fv(program->cascades, 1, p->shadows.cascades);
    glUniformMatrix4fv(program->maps, FWI_MAPS, GL_FALSE, (const float *)p->shadows.maps);
    glUniform3fv(program->has_reliefs, 1, p->shadows.has_reliefs);
    glUniformMatrix4fv(program->into_mirror, 1, GL_FALSE, p->into_mirror);
    glUniform1f(program->layer, p->layer);
    glUniform1f(program->leafage, p->extras.leafage);
}

/*
 * Makes the program if need be. Drivers finish compiling one when it first draws, which can take
 * 100 ms; a triangle that lands off screen gets that over before the pass has anything to show.
 */
static bool use(fwi_painter *p, fwi_pass pass, bool idle)
{
    pass = p->turf ? FWI_PASS_TURF : pass;
    fwi_program *program = &p->gl->programs[p->style][pass];
    const bool known = program->id != 0;
    if (!known && p->result == FW_OK)
        p->result = fwi_program_create(pass, p->style, program, p->error);
    if (p->result != FW_OK || (idle && known))
        return false;
    glUseProgram(program->id);
    set_uniforms(p, program);
    if (idle) {
        const mat4 nowhere = {[3] = {2, 2, 2, 1}};
        glUniformMatrix4fv(program->view_projection, 1, GL_FALSE, nowhere[0]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    return !idle;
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

static bool upload_lists(const fw_gl *gl, const fwi_gl_lists *l)
{
    /* Never empty: warming up reads an instance. */
    glBindBuffer(GL_ARRAY_BUFFER, gl->instance_buffer);
    const bool filled = fwi_gl_fill_buffer(GL_ARRAY_BUFFER,
                                           fwi_maxu(l->instance_count, 1) * sizeof(fwi_gl_instance),
                                           l->instances, GL_STREAM_DRAW);
    if (!filled || !gl->features.multi_draw)
        return filled;
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gl->command_buffer);
    return fwi_gl_fill_buffer(GL_DRAW_INDIRECT_BUFFER, l->command_count * sizeof(fwi_gl_command),
                              l->commands, GL_STREAM_DRAW);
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
static void submit_in_parts(fwi_painter *p, uint32_t first, uint32_t end)
{
    fw_gl *gl = p->gl;
    const fwi_gl_lists *l = &p->lists;
    const uint64_t part = 3 * (l->triangles / MOST_PARTS + SMALLEST_PART);
    for (uint32_t next = first; first < end; first = next) {
        for (; next < end && p->unflushed < part; next++)
            p->unflushed +=
                (uint64_t)l->commands[next].index_count * l->commands[next].instance_count;
        submit_at_once(gl, l, first, next);
        if (p->unflushed >= part) {
            glFlush();
            p->unflushed = 0;
        }
    }
}

static void submit(fwi_painter *p, fwi_pass pass, uint32_t first)
{
    fw_gl *gl = p->gl;
    const fwi_gl_lists *l = &p->lists;
    const uint32_t end = l->ends[pass];
    if (pass == FWI_PASS_TEXTURED_TREES) {
        for (; first < end; first++) {
            glBindTexture(GL_TEXTURE_2D, l->textures[first]);
            submit_at_once(gl, l, first, first + 1);
        }
    } else if (gl->software && fwi_pass_draws_blocks(pass)) {
        submit_in_parts(p, first, end);
    } else {
        submit_at_once(gl, l, first, end);
        if (gl->software && pass < FWI_PASS_GROUND)
            glFlush();
    }
}

/* False if there is nothing yet for the pass to draw with. */
static bool bind_for(const fwi_painter *p, fwi_pass pass)
{
    fw_gl *gl = p->gl;
    const fw_quality quality = p->quality;
    if (fwi_pass_draws_blocks(pass)) {
        if (!gl->blocks.materials.count)
            return false;
        fwi_gl_blocks_bind(&gl->blocks, quality);
    } else if (pass == FWI_PASS_GRASS) {
        if (!p->extras.grass)
            return false;
        fwi_gl_quads_bind(&gl->blades);
    } else if (pass == FWI_PASS_BILLBOARDS) {
        if (!gl->billboards.quads.pool.buffer)
            return false;
        fwi_gl_billboards_bind(&gl->billboards, quality);
    } else {
        const bool wanted = pass >= FWI_PASS_GROUND   ? gl->atlas.texture != 0
                            : pass == FWI_PASS_SPRAYS ? gl->spray_picture && p->extras.leafage > 0
                            : pass == FWI_PASS_TEXTURED_TREES ? gl->has_textures
                            : pass == FWI_PASS_FADING_TREES   ? gl->billboards.bytes > 0
                                                              : true;
        if (!gl->vertices.buffer || !wanted)
            return false;
        bind_meshes(gl);
        glBindTexture(GL_TEXTURE_2D,
                      pass == FWI_PASS_SPRAYS ? gl->spray_picture : gl->atlas.texture);
    }
    point_at_instance(0);
    return true;
}

static void bind_to_unit(GLenum unit, GLenum target, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

void fwi_painter_begin(fwi_painter *p)
{
    fw_gl *gl = p->gl;
    if (gl->features.clip_control)
        glClipControl(GL_LOWER_LEFT, p->reversed ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(p->reversed ? GL_GREATER : GL_LESS);
    glDepthMask(GL_TRUE);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
    if (!upload_lists(gl, &p->lists))
        p->result = FWI_FAIL(p->error, FW_ERROR_GL, "OpenGL has no room for the frame's draws");
    gl->stats.triangles += p->lists.triangles;
    if (p->style != FWI_RICH)
        return;
    bind_to_unit(FWI_UNIT_SHADOWS, GL_TEXTURE_2D_ARRAY, gl->shadows.depths);
    bind_to_unit(FWI_UNIT_RELIEFS, GL_TEXTURE_2D_ARRAY, gl->shadows.reliefs);
    bind_to_unit(FWI_UNIT_GRAIN, GL_TEXTURE_2D, gl->grain);
    bind_to_unit(FWI_UNIT_MIRROR, GL_TEXTURE_2D, gl->mirror.ready ? gl->mirror.colors : 0);
    glActiveTexture(GL_TEXTURE0);
}

static void set_switches(const fwi_painter *p, bool on)
{
    const PFNGLENABLEPROC set = on ? glEnable : glDisable;
    set(GL_CULL_FACE);
    if (p->style != FWI_CASTER)
        set(GL_CLIP_DISTANCE0);
    if (p->style == FWI_RICH)
        set(GL_CLIP_DISTANCE1);
}

void fwi_paint_meshes(fwi_painter *p, fwi_pass first, fwi_pass last)
{
    const fwi_gl_lists *l = &p->lists;
    set_switches(p, true);
    for (fwi_pass pass = first; pass <= last; pass++) {
        const uint32_t start = pass ? l->ends[pass - 1] : 0;
        const bool idle = l->ends[pass] == start;
        if (idle && p->gl->programs[p->style][pass].id)
            continue;
        if (bind_for(p, pass) && use(p, pass, idle))
            submit(p, pass, start);
    }
    set_switches(p, false);
}

void fwi_paint_corners(fwi_painter *p, fwi_pass pass, GLsizei count)
{
    glBindVertexArray(p->gl->empty_vertex_array);
    if (!use(p, pass, count == 0))
        return;
    glDrawArrays(GL_TRIANGLE_STRIP, 0, count);
    p->gl->stats.draws++;
    p->gl->stats.triangles += (uint64_t)count - 2;
}
