#include "gl/state.h"

/* The last exists only with multi-draw. In GL 3.3 a copy target is its own query. */
static const GLenum buffers[FWI_GL_BUFFERS][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING}};

static const GLenum switches[FWI_GL_SWITCHES] = {
    GL_DEPTH_TEST,       GL_CULL_FACE,         GL_BLEND,         GL_POLYGON_OFFSET_FILL,
    GL_FRAMEBUFFER_SRGB, GL_PRIMITIVE_RESTART, GL_CLIP_DISTANCE0};

static const GLenum unpacks[FWI_GL_UNPACKS] = {GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,
                                               GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_PIXELS,
                                               GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};

static int buffer_count(const fwi_gl_state *state)
{
    return state->features.multi_draw ? FWI_GL_BUFFERS : FWI_GL_BUFFERS - 1;
}

void fwi_gl_state_save(fwi_gl_state *state, fwi_gl_features features)
{
    state->features = features;
    glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    glActiveTexture(GL_TEXTURE1);
    glGetIntegerv(GL_TEXTURE_BINDING_BUFFER, &state->quads);
    glActiveTexture(GL_TEXTURE0);
    glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state->tiles);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &state->texture);
    glGetIntegerv(GL_SAMPLER_BINDING, &state->sampler);
    glBindSampler(0, 0);

    for (int i = 0; i < buffer_count(state); i++)
        glGetIntegerv(buffers[i][1], &state->buffers[i]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < FWI_GL_UNPACKS; i++) {
        glGetIntegerv(unpacks[i], &state->unpack[i]);
        glPixelStorei(unpacks[i], i == 0 ? 4 : 0);
    }
    for (int i = 0; i < FWI_GL_SWITCHES; i++) {
        state->switches[i] = glIsEnabled(switches[i]);
        glDisable(switches[i]);
    }

    glGetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    glGetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
    glGetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
    glGetIntegerv(GL_FRONT_FACE, &state->front_face);
    glGetIntegerv(GL_BLEND_SRC_RGB, &state->blend[0]);
    glGetIntegerv(GL_BLEND_DST_RGB, &state->blend[1]);
    glGetIntegerv(GL_BLEND_SRC_ALPHA, &state->blend[2]);
    glGetIntegerv(GL_BLEND_DST_ALPHA, &state->blend[3]);
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend_equation[0]);
    glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend_equation[1]);
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &state->offset_factor);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &state->offset_units);
    if (features.clip_control) {
        glGetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth);
    }
}

void fwi_gl_state_restore(const fwi_gl_state *state)
{
    glUseProgram((GLuint)state->program);
    glBindVertexArray((GLuint)state->vertex_array);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    glBindTexture(GL_TEXTURE_2D, (GLuint)state->texture);
    glBindSampler(0, (GLuint)state->sampler);
    glBindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)state->tiles);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_BUFFER, (GLuint)state->quads);
    glActiveTexture((GLenum)state->active_texture);

    for (int i = 0; i < buffer_count(state); i++)
        glBindBuffer(buffers[i][0], (GLuint)state->buffers[i]);
    for (int i = 0; i < FWI_GL_UNPACKS; i++)
        glPixelStorei(unpacks[i], state->unpack[i]);
    for (int i = 0; i < FWI_GL_SWITCHES; i++)
        (state->switches[i] ? glEnable : glDisable)(switches[i]);

    glDepthMask(state->depth_mask);
    glDepthFunc((GLenum)state->depth_function);
    glCullFace((GLenum)state->cull_face);
    glFrontFace((GLenum)state->front_face);
    glBlendFuncSeparate((GLenum)state->blend[0], (GLenum)state->blend[1], (GLenum)state->blend[2],
                        (GLenum)state->blend[3]);
    glBlendEquationSeparate((GLenum)state->blend_equation[0], (GLenum)state->blend_equation[1]);
    glPolygonOffset(state->offset_factor, state->offset_units);
    if (state->features.clip_control)
        glClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
}
