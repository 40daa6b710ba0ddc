/* The cache of shader programs. Each is compiled when it is first used. */
#ifndef FWI_GL_PROGRAMS_H
#define FWI_GL_PROGRAMS_H

#include "gl/device/device.h"
#include "gl/shaders/uniforms.h"

/* Up to FWI_GL_SHADER_TRANSLUCENT_BLOCKS, they are in the order in which a pass draws them. */
typedef enum fwi_gl_shader {
    FWI_GL_SHADER_SOLID, /* untextured trees, and flat-shaded ground */
    FWI_GL_SHADER_FADING_TREES,
    FWI_GL_SHADER_TEXTURED_TREES,
    FWI_GL_SHADER_LEAF_CARDS,
    FWI_GL_SHADER_BILLBOARDS,
    FWI_GL_SHADER_GRASS,
    FWI_GL_SHADER_MATERIAL_GROUND, /* tiles with a map of materials, fading or not */
    FWI_GL_SHADER_GROUND,
    FWI_GL_SHADER_FADING_GROUND,
    FWI_GL_SHADER_NEAR_BLOCKS,
    FWI_GL_SHADER_CUT_OUT_BLOCKS,
    FWI_GL_SHADER_SHAPES, /* opaque or cut-out, and fading or not */
    FWI_GL_SHADER_FADING_NEAR_BLOCKS,
    FWI_GL_SHADER_FADING_CUT_OUT_BLOCKS,
    FWI_GL_SHADER_FADING_FAR_BLOCKS,
    FWI_GL_SHADER_FAR_BLOCKS,
    FWI_GL_SHADER_SKY,
    FWI_GL_SHADER_INLAND_WATER, /* as a caster it keeps grass out of the water */
    FWI_GL_SHADER_SEA,
    FWI_GL_SHADER_TRANSLUCENT_BLOCKS,
    FWI_GL_SHADER_SUBMERGED_BLOCKS, /* replaces the last for a vertex-lit view under water */
    FWI_GL_SHADER_HEIGHT_BLUR,
    FWI_GL_SHADER_GRASS_MAP, /* this and the next replace the ground's in the grass map */
    FWI_GL_SHADER_MATERIAL_GRASS_MAP,
    FWI_GL_SHADER_FIGURES,
    FWI_GL_SHADER_TEXTURED_FIGURES,
    FWI_GL_SHADER_CUT_OUT_FIGURES,
    FWI_GL_SHADER_POSES, /* draws the matrices of joints into a texture */
    FWI_GL_SHADER_COUNT
} fwi_gl_shader;

/* A program is one variant of one shader. */
typedef enum fwi_gl_variant {
    FWI_GL_VERTEX_LIT, /* for low quality */
    FWI_GL_PIXEL_LIT,  /* for the other qualities; defines PIXEL_LIT */
    FWI_GL_CASTER,     /* unlit, for shadow maps and top-down maps; defines CASTER */
    /* It stands in for the first while the host has moving lights; defines MOVING_LIGHTS. */
    FWI_GL_MOVING_LIGHTS,
    FWI_GL_VARIANT_COUNT
} fwi_gl_variant;

static inline bool fwi_gl_shader_draws_blocks(fwi_gl_shader shader)
{
    return (shader >= FWI_GL_SHADER_NEAR_BLOCKS && shader <= FWI_GL_SHADER_FAR_BLOCKS) ||
           shader == FWI_GL_SHADER_TRANSLUCENT_BLOCKS || shader == FWI_GL_SHADER_SUBMERGED_BLOCKS;
}

static inline bool fwi_gl_shader_fades_blocks(fwi_gl_shader shader)
{
    return shader >= FWI_GL_SHADER_FADING_NEAR_BLOCKS && shader <= FWI_GL_SHADER_FADING_FAR_BLOCKS;
}

typedef struct fwi_gl_programs fwi_gl_programs;

/* Returns NULL when out of memory. `device` must outlive the cache. */
fwi_gl_programs *fwi_gl_programs_create(const fwi_gl_device *device);

/* Accepts NULL. */
void fwi_gl_programs_destroy(fwi_gl_programs *programs);

bool fwi_gl_program_is_compiled(const fwi_gl_programs *programs, fwi_gl_shader shader,
                                fwi_gl_variant variant, const fwi_gl_uniforms *uniforms);

/* Compiles the program if need be, makes it current, and sets its uniforms. */
fw_result fwi_gl_program_use(fwi_gl_programs *programs, fwi_gl_shader shader,
                             fwi_gl_variant variant, const fwi_gl_uniforms *uniforms,
                             fw_error *error);

#endif
