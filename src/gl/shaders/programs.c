#include "gl/shaders/programs.h"

#include <farwood/materials.h>
#include <farwood/trees.h>

#include "base/error.h"
#include "base/memory.h"

#include <stdio.h>

#include "atmosphere.glsl.h"
#include "billboard.frag.glsl.h"
#include "billboard.vert.glsl.h"
#include "block.frag.glsl.h"
#include "block.vert.glsl.h"
#include "block_light.glsl.h"
#include "block_liquids.glsl.h"
#include "block_shapes.glsl.h"
#include "clouds.glsl.h"
#include "figure.frag.glsl.h"
#include "figure.vert.glsl.h"
#include "fragment.glsl.h"
#include "grass.frag.glsl.h"
#include "grass.vert.glsl.h"
#include "ground.frag.glsl.h"
#include "ground.vert.glsl.h"
#include "ground_materials.glsl.h"
#include "height_blur.frag.glsl.h"
#include "inland_water.frag.glsl.h"
#include "inland_water.vert.glsl.h"
#include "leaf_card.frag.glsl.h"
#include "leaf_card.vert.glsl.h"
#include "lighting.glsl.h"
#include "model_light.glsl.h"
#include "poses.frag.glsl.h"
#include "poses.vert.glsl.h"
#include "sea.frag.glsl.h"
#include "sea.vert.glsl.h"
#include "shadows.glsl.h"
#include "sky.frag.glsl.h"
#include "sky.vert.glsl.h"
#include "solid.frag.glsl.h"
#include "solid.vert.glsl.h"
#include "top_down.glsl.h"
#include "transforms.glsl.h"
#include "vertex.glsl.h"
#include "water.glsl.h"

#define STAGES(name) .vertex = name##_vert_glsl, .fragment = name##_frag_glsl
#define BLOCK_STAGES                                                                               \
    STAGES(block), .before_vertex = block_shapes_glsl, .before_fragment = block_liquids_glsl
#define FIGURE_STAGES                                                                              \
    STAGES(figure), .before_vertex = transforms_glsl, .before_both = model_light_glsl
#define MATERIAL_STAGES STAGES(ground), .before_fragment = ground_materials_glsl
#define MATERIALS FADING "#define MATERIALS\n"
#define TEXTURED "#define TEXTURED\n"
#define FADING "#define FADING\n"
#define CUT_OUT "#define CUT_OUT\n"
#define TRANSLUCENT TEXTURED "#define TRANSLUCENT\n"
#define NO_LANTERN "#define NO_LANTERN\n"
#define FEW_VERTICES "#define ATMOSPHERE_AS_VARYING\n"

static const struct source {
    const char *name, *defines, *vertex, *fragment;
    /* Each is NULL, or a file that only this shader needs. */
    const char *before_vertex, *before_fragment, *before_both;
} sources[FWI_GL_SHADER_COUNT] = {
    [FWI_GL_SHADER_SOLID] = {"solid", "", STAGES(solid)},
    [FWI_GL_SHADER_FADING_TREES] = {"fading tree", FADING, STAGES(solid)},
    [FWI_GL_SHADER_TEXTURED_TREES] = {"textured tree", FADING TEXTURED, STAGES(solid)},
    [FWI_GL_SHADER_LEAF_CARDS] = {"leaf card", "", STAGES(leaf_card)},
    [FWI_GL_SHADER_BILLBOARDS] = {"billboard", "", STAGES(billboard)},
    [FWI_GL_SHADER_GRASS] = {"grass", "", STAGES(grass)},
    [FWI_GL_SHADER_MATERIAL_GROUND] = {"material ground", MATERIALS, MATERIAL_STAGES},
    [FWI_GL_SHADER_GROUND] = {"ground", "", STAGES(ground)},
    [FWI_GL_SHADER_FADING_GROUND] = {"fading ground", FADING, STAGES(ground)},
    [FWI_GL_SHADER_NEAR_BLOCKS] = {"near block", TEXTURED, BLOCK_STAGES},
    [FWI_GL_SHADER_CUT_OUT_BLOCKS] = {"cut-out", TEXTURED CUT_OUT, BLOCK_STAGES},
    [FWI_GL_SHADER_SHAPES] = {"shape", FADING TEXTURED "#define SHAPES\n", BLOCK_STAGES},
    [FWI_GL_SHADER_FADING_NEAR_BLOCKS] = {"fading near block", FADING TEXTURED, BLOCK_STAGES},
    [FWI_GL_SHADER_FADING_CUT_OUT_BLOCKS] = {"fading cut-out", FADING TEXTURED CUT_OUT,
                                             BLOCK_STAGES},
    [FWI_GL_SHADER_FADING_FAR_BLOCKS] = {"fading far block", FADING NO_LANTERN, BLOCK_STAGES},
    [FWI_GL_SHADER_FAR_BLOCKS] = {"far block", NO_LANTERN, BLOCK_STAGES},
    [FWI_GL_SHADER_SKY] = {"sky", FEW_VERTICES, STAGES(sky)},
    [FWI_GL_SHADER_INLAND_WATER] = {"inland water", "", STAGES(inland_water)},
    [FWI_GL_SHADER_SEA] = {"sea", FEW_VERTICES, STAGES(sea)},
    [FWI_GL_SHADER_TRANSLUCENT_BLOCKS] = {"translucent", TRANSLUCENT, BLOCK_STAGES},
    [FWI_GL_SHADER_SUBMERGED_BLOCKS] = {"submerged", TRANSLUCENT "#define SUBMERGED\n",
                                        BLOCK_STAGES},
    [FWI_GL_SHADER_HEIGHT_BLUR] = {"height blur", "", sky_vert_glsl,
                                   .fragment = height_blur_frag_glsl},
    [FWI_GL_SHADER_GRASS_MAP] = {"grass map", FADING "#define GRASS_MAP\n", STAGES(ground)},
    [FWI_GL_SHADER_MATERIAL_GRASS_MAP] = {"material grass map", MATERIALS "#define GRASS_MAP\n",
                                          MATERIAL_STAGES},
    [FWI_GL_SHADER_FIGURES] = {"figure", "", FIGURE_STAGES},
    [FWI_GL_SHADER_TEXTURED_FIGURES] = {"textured figure", TEXTURED, FIGURE_STAGES},
    [FWI_GL_SHADER_CUT_OUT_FIGURES] = {"cut-out figure", TEXTURED CUT_OUT, FIGURE_STAGES},
    [FWI_GL_SHADER_POSES] = {"pose", "", STAGES(poses), .before_vertex = transforms_glsl}};

/* A uniform that a program lacks has the location -1, and GL ignores what is set there. */
typedef struct program {
    GLuint id;
    bool packed_tiles;
    GLint view_projection, rays, atmosphere, cascades, map_matrices, has_top_down_map;
    GLint reflection_matrix, map_size, far_depth, pixel_angle, leaf_card_density, layer, tick;
    GLint reflection_height, impostor_radii, row_heights, lights, light_count, water;
    GLint materials;
} program;

struct fwi_gl_programs {
    const fwi_gl_device *device;
    program all[FWI_GL_VARIANT_COUNT][FWI_GL_SHADER_COUNT];
};

fwi_gl_programs *fwi_gl_programs_create(const fwi_gl_device *device)
{
    fwi_gl_programs *programs = fwi_alloc_zeroed(&device->allocator, sizeof *programs);
    if (programs)
        programs->device = device;
    return programs;
}

void fwi_gl_programs_destroy(fwi_gl_programs *programs)
{
    if (!programs)
        return;
    for (int variant = 0; !programs->device->lost && variant < FWI_GL_VARIANT_COUNT; variant++)
        for (int shader = 0; shader < FWI_GL_SHADER_COUNT; shader++)
            glDeleteProgram(programs->all[variant][shader].id);
    fwi_free(programs->device->allocator, programs);
}

/* What differs between drivers. The shaders explain each definition where they test it. */
static void write_prelude(const fwi_gl_device *device, fwi_gl_shader shader, fwi_gl_variant variant,
                          bool packed_tiles, char *out, size_t size)
{
    static const char es[] = "#define ES\n"
                             "precision highp float;\n"
                             "precision highp int;\n"
                             "precision highp sampler2D;\n"
                             "precision highp usampler2D;\n"
                             "precision highp sampler2DArray;\n"
                             "precision highp usampler2DArray;\n"
                             "precision highp sampler2DArrayShadow;\n";
    const bool mesh = shader != FWI_GL_SHADER_SKY && shader != FWI_GL_SHADER_SEA &&
                      shader != FWI_GL_SHADER_HEIGHT_BLUR && shader != FWI_GL_SHADER_POSES;
    const bool caster = variant == FWI_GL_CASTER;
    (void)snprintf(out, size, "#version %s\n%s%s%s%s%s#define QUAD_ROW_BITS %u\n",
                   device->es ? "300 es" : "330 core",
                   device->es && device->clip_distances
                       ? "#extension GL_EXT_clip_cull_distance : require\n"
                       : "",
                   device->es ? es : "",
                   !mesh || caster          ? ""
                   : device->clip_distances ? "#define CLIP_DISTANCES\n"
                                            : "#define CLIP_IN_SHADER\n",
                   mesh && caster && !device->depth_clamp ? "#define CLAMP_IN_SHADER\n" : "",
                   packed_tiles ? "#define PACKED_TILES\n" : "", device->quad_row_bits);
}

/* GLSL has no #include, so the files in common/ are put in front of each shader's own. */
static bool attach_stage(GLuint id, GLenum stage, const char *prelude, const struct source *source,
                         fwi_gl_variant variant, char *log, GLsizei log_size)
{
    static const char *const variant_defines[FWI_GL_VARIANT_COUNT] = {
        [FWI_GL_VERTEX_LIT] = "",
        [FWI_GL_MOVING_LIGHTS] = "#define MOVING_LIGHTS\n",
        [FWI_GL_PIXEL_LIT] = "#define PIXEL_LIT\n",
        [FWI_GL_CASTER] = "#define CASTER\n"};
    const char *vertex[] = {prelude,
                            variant_defines[variant],
                            source->defines,
                            atmosphere_glsl,
                            block_light_glsl,
                            top_down_glsl,
                            vertex_glsl,
                            source->before_vertex ? source->before_vertex : "",
                            source->before_both ? source->before_both : "",
                            source->vertex};
    const char *fragment[] = {prelude,
                              "#define FRAGMENT\n",
                              variant_defines[variant],
                              source->defines,
                              atmosphere_glsl,
                              block_light_glsl,
                              top_down_glsl,
                              fragment_glsl,
                              clouds_glsl,
                              shadows_glsl,
                              lighting_glsl,
                              water_glsl,
                              source->before_fragment ? source->before_fragment : "",
                              source->before_both ? source->before_both : "",
                              source->fragment};
    const GLuint shader = glCreateShader(stage);
    if (stage == GL_VERTEX_SHADER)
        glShaderSource(shader, FWI_COUNT(vertex), vertex, NULL);
    else
        glShaderSource(shader, FWI_COUNT(fragment), fragment, NULL);
    GLint compiled = 0;
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(id, shader);
    glDeleteShader(shader);
    return compiled;
}

/* Any other sampler keeps GL's default, which is FWI_GL_UNIT_MATERIAL. */
static void assign_texture_units(GLuint id)
{
    static const char *const samplers[FWI_GL_UNIT_COUNT] = {
        [FWI_GL_UNIT_QUADS] = "u_quads",
        [FWI_GL_UNIT_SHADOWS] = "u_shadows",
        [FWI_GL_UNIT_TOP_DOWN] = "u_top_down_maps",
        [FWI_GL_UNIT_NOISE] = "u_noise",
        [FWI_GL_UNIT_REFLECTION] = "u_reflection",
        [FWI_GL_UNIT_BLOCK_MATERIALS] = "u_block_materials"};
    glUseProgram(id);
    for (GLint unit = FWI_GL_UNIT_QUADS; unit < FWI_GL_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(id, samplers[unit]), unit);
    glUniform1i(glGetUniformLocation(id, "u_ground_normals"), FWI_GL_UNIT_GROUND_NORMALS);
    glUniform1i(glGetUniformLocation(id, "u_material_maps"), FWI_GL_UNIT_MATERIAL_MAPS);
    glUniform1i(glGetUniformLocation(id, "u_material_textures"), FWI_GL_UNIT_MATERIAL_TEXTURES);
    glUniform1i(glGetUniformLocation(id, "u_transforms"), FWI_GL_UNIT_TRANSFORMS);
}

static fw_result compile(const char *prelude, const struct source *source, fwi_gl_variant variant,
                         program *out, fw_error *error)
{
    const GLuint id = glCreateProgram();
    char log[512] = "";
    GLint linked = 0;
    if (attach_stage(id, GL_VERTEX_SHADER, prelude, source, variant, log, sizeof log) &&
        attach_stage(id, GL_FRAGMENT_SHADER, prelude, source, variant, log, sizeof log)) {
        glLinkProgram(id);
        glGetProgramiv(id, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(id, sizeof log, NULL, log);
    }
    if (!linked) {
        glDeleteProgram(id);
        return FWI_FAIL(error, FW_ERROR_GL, "the driver refused the %s shader: %s", source->name,
                        log);
    }
    assign_texture_units(id);
#define FIND(name) .name = glGetUniformLocation(id, "u_" #name)
    *out = (program){.id = id,
                     FIND(view_projection),
                     FIND(rays),
                     FIND(atmosphere),
                     FIND(cascades),
                     FIND(map_matrices),
                     FIND(has_top_down_map),
                     FIND(reflection_matrix),
                     FIND(reflection_height),
                     FIND(map_size),
                     FIND(far_depth),
                     FIND(pixel_angle),
                     FIND(leaf_card_density),
                     FIND(layer),
                     FIND(tick),
                     FIND(row_heights),
                     FIND(lights),
                     FIND(materials),
                     FIND(light_count),
                     FIND(water),
                     FIND(impostor_radii)};
#undef FIND
    return FW_OK;
}

static void set_uniforms(const program *p, const fwi_gl_uniforms *u)
{
    glUniformMatrix4fv(p->view_projection, 1, GL_FALSE, (const float *)u->view_projection);
    glUniformMatrix3fv(p->rays, 1, GL_FALSE, (const float *)u->rays);
    glUniform4fv(p->atmosphere, FWI_GL_ATMOSPHERE_VECTORS, (const float *)&u->atmosphere);
    glUniform4fv(p->cascades, 1, u->shadows.cascades);
    glUniformMatrix4fv(p->map_matrices, FWI_GL_MAP_COUNT, GL_FALSE,
                       (const float *)u->shadows.map_matrices);
    glUniform3fv(p->has_top_down_map, 1, u->shadows.has_top_down_map);
    glUniformMatrix4fv(p->reflection_matrix, 1, GL_FALSE, u->reflection_matrix);
    if (p->reflection_height >= 0)
        glUniform1f(p->reflection_height, u->reflection_height);
    glUniform3fv(p->map_size, 1, u->map_size);
    glUniform1f(p->far_depth, u->far_depth);
    glUniform1f(p->pixel_angle, u->pixel_angle);
    glUniform1f(p->leaf_card_density, u->leaf_card_density);
    glUniform1f(p->layer, u->layer);
    glUniform3fv(p->row_heights, 1, u->row_heights);
    glUniform1f(p->tick, u->tick);
    glUniform1i(p->light_count, u->lights.count);
    if (u->lights.count > 0)
        glUniform3fv(p->lights, 2 * u->lights.count, (const float *)u->lights.each);
    if (p->water >= 0)
        glUniform4fv(p->water, 2, (const float *)u->water);
    if (p->materials >= 0 && u->materials)
        glUniform4fv(p->materials, 2 * FW_MAX_WORLD_MATERIALS, u->materials);
    glUniform1fv(p->impostor_radii, FW_MAX_SPECIES, u->impostor_radii);
}

/* The others draw only what is far away, or is not lit. */
static bool shows_moving_lights(fwi_gl_shader shader)
{
    if (fwi_gl_shader_draws_blocks(shader))
        return shader != FWI_GL_SHADER_FAR_BLOCKS && shader != FWI_GL_SHADER_FADING_FAR_BLOCKS;
    return (shader <= FWI_GL_SHADER_FADING_GROUND && shader != FWI_GL_SHADER_BILLBOARDS) ||
           shader >= FWI_GL_SHADER_FIGURES;
}

static fwi_gl_variant variant_for(fwi_gl_shader shader, fwi_gl_variant variant,
                                  const fwi_gl_uniforms *uniforms)
{
    return variant == FWI_GL_VERTEX_LIT && uniforms->lights.count > 0 && shows_moving_lights(shader)
               ? FWI_GL_MOVING_LIGHTS
               : variant;
}

bool fwi_gl_program_is_compiled(const fwi_gl_programs *programs, fwi_gl_shader shader,
                                fwi_gl_variant variant, const fwi_gl_uniforms *uniforms)
{
    return programs->all[variant_for(shader, variant, uniforms)][shader].id != 0;
}

fw_result fwi_gl_program_use(fwi_gl_programs *programs, fwi_gl_shader shader,
                             fwi_gl_variant variant, const fwi_gl_uniforms *uniforms,
                             fw_error *error)
{
    variant = variant_for(shader, variant, uniforms);
    program *p = &programs->all[variant][shader];
    const bool packed_tiles = uniforms->packed_tiles && fwi_gl_shader_draws_blocks(shader);
    if (!p->id || p->packed_tiles != packed_tiles) {
        char prelude[512];
        write_prelude(programs->device, shader, variant, packed_tiles, prelude, sizeof prelude);
        glDeleteProgram(p->id);
        p->id = 0;
        const fw_result result = compile(prelude, &sources[shader], variant, p, error);
        if (result != FW_OK)
            return result;
        p->packed_tiles = packed_tiles;
    }
    glUseProgram(p->id);
    set_uniforms(p, uniforms);
    return FW_OK;
}
