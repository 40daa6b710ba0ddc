#include "gl/device/host_state.h"

/*
 * Each target, and the query for its binding. In GL 3.3 a copy target is its own query. The last
 * target exists only with multi-draw.
 */
static const GLenum buffers[FWI_GL_BUFFERS][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING}};

static const GLenum capabilities[FWI_GL_CAPABILITIES] = {
    GL_DEPTH_TEST,       GL_CULL_FACE,         GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_FRAMEBUFFER_SRGB, GL_PRIMITIVE_RESTART, GL_DEPTH_CLAMP,         GL_CLIP_DISTANCE0,
    GL_CLIP_DISTANCE1,   GL_CLIP_DISTANCE2,    GL_CLIP_DISTANCE3,      GL_CLIP_DISTANCE4,
    GL_CLIP_DISTANCE5,   GL_CLIP_DISTANCE6,    GL_CLIP_DISTANCE7};

/* The target and its query, by texture unit. Two units also use GL_TEXTURE_2D_ARRAY. */
static const GLenum textures[FWI_GL_UNIT_COUNT][2] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D}};

/* ES lacks the last. */
static const GLenum unpacks[FWI_GL_UNPACKS] = {
    GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

static int buffer_count(const fwi_gl_host_state *state)
{
    return state->device->multi_draw ? FWI_GL_BUFFERS : FWI_GL_BUFFERS - 1;
}

static int unpack_count(const fwi_gl_host_state *state)
{
    return state->device->es ? FWI_GL_UNPACKS - 1 : FWI_GL_UNPACKS;
}

static bool has_capability(const fwi_gl_device *device, GLenum capability)
{
    if (capability >= GL_CLIP_DISTANCE0 && capability <= GL_CLIP_DISTANCE7)
        return device->host.clip_distances;
    if (capability == GL_DEPTH_CLAMP)
        return device->host.depth_clamp;
    return !device->es || (capability != GL_FRAMEBUFFER_SRGB && capability != GL_PRIMITIVE_RESTART);
}

static void read_state(fwi_gl_host_state *state)
{
    const fwi_gl_device *device = state->device;
    glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    for (GLuint unit = FWI_GL_UNIT_COUNT; unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(textures[unit][1], &state->textures[unit]);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
        if (unit == FWI_GL_UNIT_MATERIAL_TEXTURES)
            glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state->material_textures);
    }
    glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state->array_texture);

    for (int i = 0; i < buffer_count(state); i++)
        glGetIntegerv(buffers[i][1], &state->buffers[i]);
    for (int i = 0; i < unpack_count(state); i++)
        glGetIntegerv(unpacks[i], &state->unpack[i]);
    for (int i = 0; i < FWI_GL_CAPABILITIES; i++)
        if (has_capability(device, capabilities[i]))
            state->capabilities[i] = glIsEnabled(capabilities[i]);

    glGetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    glGetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
    glGetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
    glGetIntegerv(GL_FRONT_FACE, &state->front_face);
    state->blend.enabled = glIsEnabled(GL_BLEND);
    glGetIntegerv(GL_BLEND_SRC_RGB, &state->blend.factors[0]);
    glGetIntegerv(GL_BLEND_DST_RGB, &state->blend.factors[1]);
    glGetIntegerv(GL_BLEND_SRC_ALPHA, &state->blend.factors[2]);
    glGetIntegerv(GL_BLEND_DST_ALPHA, &state->blend.factors[3]);
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend.equations[0]);
    glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend.equations[1]);
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &state->offset_factor);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &state->offset_units);
    if (device->clip_control) {
        glGetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth);
    }
}

void fwi_gl_host_state_save(fwi_gl_host_state *state, const fwi_gl_device *device)
{
    /* A host that does not want its own state back gets these, which are GL's defaults. */
    *state = (fwi_gl_host_state){
        .device = device,
        .active_texture = GL_TEXTURE0,
        .unpack = {4},
        .depth_mask = GL_TRUE,
        .depth_function = GL_LESS,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
        .blend = {false, {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO}, {GL_FUNC_ADD, GL_FUNC_ADD}}};
    if (device->restore)
        read_state(state);

    glActiveTexture(GL_TEXTURE0);
    for (GLuint unit = 0; unit < FWI_GL_UNIT_COUNT; unit++)
        glBindSampler(unit, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < unpack_count(state); i++)
        glPixelStorei(unpacks[i], i == 0 ? 4 : 0);
    for (int i = 0; i < FWI_GL_CAPABILITIES; i++)
        if (has_capability(device, capabilities[i]))
            glDisable(capabilities[i]);
    fwi_gl_enable_blend(device, false);
}

void fwi_gl_host_state_restore(const fwi_gl_host_state *state)
{
    glUseProgram((GLuint)state->program);
    glBindVertexArray((GLuint)state->vertex_array);
    if (state->device->restore)
        glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    for (GLuint unit = FWI_GL_UNIT_COUNT; unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(textures[unit][0], (GLuint)state->textures[unit]);
        glBindSampler(unit, (GLuint)state->samplers[unit]);
        if (unit == FWI_GL_UNIT_MATERIAL_TEXTURES)
            glBindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)state->material_textures);
    }
    glBindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)state->array_texture);
    glActiveTexture((GLenum)state->active_texture);

    for (int i = 0; i < buffer_count(state); i++)
        glBindBuffer(buffers[i][0], (GLuint)state->buffers[i]);
    for (int i = 0; i < unpack_count(state); i++)
        glPixelStorei(unpacks[i], state->unpack[i]);
    for (int i = 0; i < FWI_GL_CAPABILITIES; i++)
        if (has_capability(state->device, capabilities[i]))
            (state->capabilities[i] ? glEnable : glDisable)(capabilities[i]);

    glDepthMask(state->depth_mask);
    glDepthFunc((GLenum)state->depth_function);
    glCullFace((GLenum)state->cull_face);
    glFrontFace((GLenum)state->front_face);
    fwi_gl_set_blend(state->device, &state->blend);
    glPolygonOffset(state->offset_factor, state->offset_units);
    if (state->device->clip_control)
        glClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
}

static void read_target(fwi_gl_host_target *target)
{
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target->framebuffer);
    glGetFloatv(GL_VIEWPORT, target->viewport);
    glGetBooleanv(GL_COLOR_WRITEMASK, target->color_mask);
    target->scissor = glIsEnabled(GL_SCISSOR_TEST);
    if (target->device->es) {
        GLfloat range[2];
        glGetFloatv(GL_DEPTH_RANGE, range);
        target->depth_range[0] = range[0];
        target->depth_range[1] = range[1];
    } else {
        glGetDoublev(GL_DEPTH_RANGE, target->depth_range);
        glGetIntegerv(GL_POLYGON_MODE, target->polygon_mode);
    }
}

void fwi_gl_host_target_save(fwi_gl_host_target *target, const fwi_gl_device *device)
{
    *target = (fwi_gl_host_target){.device = device};
    if (device->restore)
        read_target(target);
    if (!device->es)
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    fwi_gl_set_depth_range(device, 0, 1);
    fwi_gl_set_color_mask(device, (GLboolean[]){GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    fwi_gl_enable_scissor(device, false);
}

void fwi_gl_host_target_restore(const fwi_gl_host_target *target)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)target->framebuffer);
    if (!target->device->restore)
        return;
    fwi_gl_set_viewport(target->device, target->viewport);
    if (!target->device->es)
        glPolygonMode(GL_FRONT_AND_BACK, (GLenum)target->polygon_mode[0]);
    fwi_gl_set_depth_range(target->device, target->depth_range[0], target->depth_range[1]);
    fwi_gl_set_color_mask(target->device, target->color_mask);
    fwi_gl_enable_scissor(target->device, target->scissor);
}

void fwi_gl_host_state_reset(const fwi_gl_device *device)
{
    fwi_gl_device without_queries = *device;
    without_queries.restore = false;
    fwi_gl_host_state_save(&(fwi_gl_host_state){0}, &without_queries);
    fwi_gl_host_target_save(&(fwi_gl_host_target){0}, &without_queries);
}
