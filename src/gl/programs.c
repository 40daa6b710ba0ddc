#include "gl/programs.h"

#include "base/error.h"
#include "base/memory.h"

#include "air.glsl.h"
#include "billboard.frag.glsl.h"
#include "billboard.vert.glsl.h"
#include "block.frag.glsl.h"
#include "block.vert.glsl.h"
#include "fragment.glsl.h"
#include "grass.frag.glsl.h"
#include "grass.vert.glsl.h"
#include "ground.frag.glsl.h"
#include "ground.vert.glsl.h"
#include "relief.frag.glsl.h"
#include "sea.frag.glsl.h"
#include "sea.vert.glsl.h"
#include "sky.frag.glsl.h"
#include "sky.vert.glsl.h"
#include "solid.frag.glsl.h"
#include "solid.vert.glsl.h"
#include "spray.frag.glsl.h"
#include "spray.vert.glsl.h"
#include "vertex.glsl.h"
#include "water.glsl.h"

#define SHADERS(name) name##_vert_glsl, name##_frag_glsl
#define TEXTURED "#define TEXTURED\n"
#define HANDED_AIR "#define HANDED_AIR\n"
#define FADING "#define FADING\n"

static const struct source {
    const char *name, *defines, *vertex, *fragment;
} sources[FWI_PASS_COUNT] = {{"solid", "", SHADERS(solid)},
                             {"fading tree", FADING, SHADERS(solid)},
                             {"textured tree", FADING TEXTURED, SHADERS(solid)},
                             {"foliage", "", SHADERS(spray)},
                             {"billboard", "", SHADERS(billboard)},
                             {"grass", "", SHADERS(grass)},
                             {"ground", "", SHADERS(ground)},
                             {"fading", FADING, SHADERS(ground)},
                             {"near block", TEXTURED, SHADERS(block)},
                             {"cut-out", TEXTURED "#define CUT_OUT\n", SHADERS(block)},
                             {"far block", "", SHADERS(block)},
                             {"sky", HANDED_AIR, SHADERS(sky)},
                             {"sea", HANDED_AIR, SHADERS(sea)},
                             {"translucent", TEXTURED "#define TRANSLUCENT\n", SHADERS(block)},
                             {"relief", "", sky_vert_glsl, relief_frag_glsl},
                             {"turf", FADING "#define TURF\n", SHADERS(ground)}};

bool fwi_pass_draws_blocks(fwi_pass pass)
{
    return sources[pass].vertex == block_vert_glsl;
}

static bool attach(GLuint program, GLenum stage, const struct source *source, fwi_style style,
                   char *log, GLsizei log_size)
{
    static const char *const styles[FWI_STYLES] = {"", "#define RICH\n", "#define CASTER\n"};
    const bool vertex = stage == GL_VERTEX_SHADER;
    const char *parts[] = {"#version 330 core\n",
                           vertex ? "" : "#define FRAGMENT\n",
                           styles[style],
                           source->defines,
                           air_glsl,
                           vertex ? vertex_glsl : fragment_glsl,
                           vertex ? "" : water_glsl,
                           vertex ? source->vertex : source->fragment};
    const GLuint shader = glCreateShader(stage);
    GLint compiled = 0;
    glShaderSource(shader, FWI_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

static void assign_units(GLuint id)
{
    static const char *const samplers[FWI_UNITS] = {[FWI_UNIT_QUADS] = "u_quads",
                                                    [FWI_UNIT_SHADOWS] = "u_shadows",
                                                    [FWI_UNIT_RELIEFS] = "u_reliefs",
                                                    [FWI_UNIT_GRAIN] = "u_grain",
                                                    [FWI_UNIT_MIRROR] = "u_mirror"};
    glUseProgram(id);
    for (GLint unit = FWI_UNIT_QUADS; unit < FWI_UNITS; unit++)
        glUniform1i(glGetUniformLocation(id, samplers[unit]), unit);
}

fw_result fwi_program_create(fwi_pass pass, fwi_style style, fwi_program *out, fw_error *error)
{
    const struct source *source = &sources[pass];
    const GLuint id = glCreateProgram();
    char log[512] = "";
    GLint linked = 0;
    if (attach(id, GL_VERTEX_SHADER, source, style, log, sizeof log) &&
        attach(id, GL_FRAGMENT_SHADER, source, style, log, sizeof log)) {
        glLinkProgram(id);
        glGetProgramiv(id, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(id, sizeof log, NULL, log);
    }
    if (!linked) {
        glDeleteProgram(id);
        return FWI_FAIL(error, FW_ERROR_GL, "the driver refused the %s shader: %s", source->name,
                        log);
    }
    assign_units(id);
#define FIND(name) .name = glGetUniformLocation(id, "u_" #name)
    *out = (fwi_program){.id = id,
                         FIND(view_projection),
                         FIND(air),
                         FIND(map_size),
                         FIND(rays),
                         FIND(far_depth),
                         FIND(materials),
                         FIND(tick),
                         FIND(pixel),
                         FIND(radii),
                         FIND(cascades),
                         FIND(maps),
                         FIND(has_reliefs),
                         FIND(into_mirror),
                         FIND(layer),
                         FIND(leafage)};
#undef FIND
    return FW_OK;
}
