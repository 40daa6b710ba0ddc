/* Every uniform that a shader can read. The field `name` is `u_name` in GLSL. */
#ifndef FWI_GL_UNIFORMS_H
#define FWI_GL_UNIFORMS_H

#include "gl/shaders/atmosphere.h"
#include "gl/shaders/block_light.h"

#include <cglm/types.h>

/*
 * The indices of `u_map_matrices` in shadows.glsl. The sun's shadow cascades come first. The rest
 * are drawn from straight above, and are the layers of `u_top_down_maps`.
 */
enum {
    FWI_GL_MAX_CASCADES = 7,
    FWI_GL_FAR_OCCLUSION_MAP = FWI_GL_MAX_CASCADES, /* blurred heights, which darken valleys */
    FWI_GL_NEAR_OCCLUSION_MAP, /* the same nearby, to darken what lies under crowns and roofs */
    FWI_GL_GRASS_MAP,          /* the colour and height of the ground that grass blades stand on */
    FWI_GL_MAP_COUNT,
    FWI_GL_TOP_DOWN_MAP_COUNT = FWI_GL_MAP_COUNT - FWI_GL_MAX_CASCADES
};

/* What moves casts into this many of the nearest cascades. shadow_maps.h explains overlays. */
enum { FWI_GL_OVERLAYS = 3 };

/* How a cascade lies, for drawing into it. Zeroed, there is none. */
typedef struct fwi_gl_cascade {
    float matrix[16]; /* from a position relative to the camera into clip space */
    float radius, texel;
} fwi_gl_cascade;

/* Zeroed, there are no shadows and no top-down maps. shadows.glsl explains each field. */
typedef struct fwi_gl_shadow_uniforms {
    float cascades[4];
    float map_matrices[FWI_GL_MAP_COUNT][16];
    float has_top_down_map[FWI_GL_TOP_DOWN_MAP_COUNT];
} fwi_gl_shadow_uniforms;

typedef struct fwi_gl_uniforms {
    mat4 view_projection; /* from a position relative to the camera */
    mat3 rays;            /* from a point on screen to the direction in which it looks */
    fwi_gl_atmosphere atmosphere;
    fwi_gl_shadow_uniforms shadows;
    fwi_gl_moving_lights lights;
    float reflection_matrix[16]; /* from a position into the reflection; zeros if there is none */
    float reflection_height;     /* of the water that it was drawn for */
    float map_size[3];           /* see ground.frag.glsl */
    float water[2][4];           /* see model_light.glsl */
    float far_depth;             /* 1, or 0 with reversed depth */
    float pixel_angle;           /* radians */
    float leaf_card_density;     /* see vertex.glsl */
    float row_heights[3];        /* see vertex.glsl */
    float layer;                 /* that height_blur.frag.glsl reads */
    float tick;                  /* the frames of texture animation so far; it wraps while exact */
    bool packed_tiles;           /* not a uniform: it defines PACKED_TILES for block.frag.glsl */
    const float *materials;      /* the rows of material_textures.h, or NULL */
    const float *impostor_radii; /* FW_MAX_SPECIES of them */
} fwi_gl_uniforms;

#endif
