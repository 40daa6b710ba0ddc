#include "gl/programs.h"

#include "base/error.h"

#include "air.glsl.h"
#include "billboard.frag.glsl.h"
#include "billboard.vert.glsl.h"
#include "block.frag.glsl.h"
#include "block.vert.glsl.h"
#include "dither.glsl.h"
#include "ground.frag.glsl.h"
#include "ground.vert.glsl.h"
#include "sea.frag.glsl.h"
#include "sea.vert.glsl.h"
#include "sky.frag.glsl.h"
#include "sky.vert.glsl.h"
#include "solid.frag.glsl.h"
#include "solid.vert.glsl.h"

#define SHADERS(name) name##_vert_glsl, name##_frag_glsl
#define TEXTURED "#define TEXTURED\n"
#define FADING "#define FADING\n"

static const struct {
    fwi_subject subject;
    const char *name, *defines, *vertex, *fragment;
} sources[FWI_PASS_COUNT] = {
    {FWI_ALWAYS, "solid", "", SHADERS(solid)},
    {FWI_TREES, "fading tree", FADING, SHADERS(solid)},
    {FWI_TEXTURES, "textured tree", FADING TEXTURED, SHADERS(solid)},
    {FWI_TREES, "billboard", "", SHADERS(billboard)},
    {FWI_ALWAYS, "ground", "", SHADERS(ground)},
    {FWI_ALWAYS, "fading", FADING, SHADERS(ground)},
    {FWI_BLOCKS, "near block", TEXTURED, SHADERS(block)},
    {FWI_BLOCKS, "cut-out", TEXTURED "#define CUT_OUT\n", SHADERS(block)},
    {FWI_BLOCKS, "far block", "", SHADERS(block)},
    {FWI_ALWAYS, "sky", "", SHADERS(sky)},
    {FWI_ALWAYS, "sea", "", SHADERS(sea)},
    {FWI_BLOCKS, "translucent", TEXTURED "#define TRANSLUCENT\n", SHADERS(block)}};

fwi_subject fwi_pass_subject(fwi_pass pass)
{
    return sources[pass].subject;
}

static bool attach(GLuint program, GLenum stage, fwi_pass pass, char *log, GLsizei log_size)
{
    const char *parts[] = {"#version 330 core\n", sources[pass].defines, air_glsl,
                           stage == GL_VERTEX_SHADER ? "" : dither_glsl,
                           stage == GL_VERTEX_SHADER ? sources[pass].vertex
                                                     : sources[pass].fragment};
    const GLuint shader = glCreateShader(stage);
    GLint compiled = 0;
    glShaderSource(shader, 5, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

fw_result fwi_program_create(fwi_pass pass, fwi_program *out, fw_error *error)
{
    const GLuint id = glCreateProgram();
    char log[512] = "";
    GLint linked = 0;
    if (attach(id, GL_VERTEX_SHADER, pass, log, sizeof log) &&
        attach(id, GL_FRAGMENT_SHADER, pass, log, sizeof log)) {
        glLinkProgram(id);
        glGetProgramiv(id, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(id, sizeof log, NULL, log);
    }
    if (!linked) {
        glDeleteProgram(id);
        return FWI_FAIL(error, FW_ERROR_GL, "the driver refused the %s shader: %s",
                        sources[pass].name, log);
    }
    *out = (fwi_program){.id = id,
                         .view_projection = glGetUniformLocation(id, "u_view_projection"),
                         .sun = glGetUniformLocation(id, "u_sun"),
                         .distance = glGetUniformLocation(id, "u_distance"),
                         .fog = glGetUniformLocation(id, "u_fog"),
                         .map_size = glGetUniformLocation(id, "u_map_size"),
                         .rays = glGetUniformLocation(id, "u_rays"),
                         .far_depth = glGetUniformLocation(id, "u_far_depth"),
                         .sea = glGetUniformLocation(id, "u_sea"),
                         .quads = glGetUniformLocation(id, "u_quads"),
                         .materials = glGetUniformLocation(id, "u_materials"),
                         .tick = glGetUniformLocation(id, "u_tick"),
                         .overlap = glGetUniformLocation(id, "u_overlap"),
                         .radii = glGetUniformLocation(id, "u_radii")};
    return FW_OK;
}
