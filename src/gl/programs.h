#ifndef FWI_GL_PROGRAMS_H
#define FWI_GL_PROGRAMS_H

#include <farwood/base.h>

#include <epoxy/gl.h>

/* In the order that they draw.  */
typedef enum fwi_pass {
    FWI_PASS_SOLID,
    FWI_PASS_FADING_TREES,
    FWI_PASS_TEXTURED_TREES,
    FWI_PASS_SPRAYS,
    FWI_PASS_BILLBOARDS,
    FWI_PASS_GRASS,
    FWI_PASS_GROUND,
    FWI_PASS_FADING,
    FWI_PASS_NEAR_BLOCKS,
    FWI_PASS_CUT_OUT,
    FWI_PASS_FAR_BLOCKS,
    FWI_PASS_SKY,
    FWI_PASS_SEA,
    FWI_PASS_TRANSLUCENT,
    FWI_PASS_RELIEF,
    FWI_PASS_TURF, /* in the place of both passes of ground */
    FWI_PASS_COUNT
} fwi_pass;

/* Each pass has a program for low quality, one for the others, and one that draws only depth. */
typedef enum fwi_style { FWI_PLAIN, FWI_RICH, FWI_CASTER, FWI_STYLES } fwi_style;

/* The texture unit of each sampler. */
enum {
    FWI_UNIT_OWN, /* whatever the pass draws with */
    FWI_UNIT_QUADS,
    FWI_UNIT_SHADOWS,
    FWI_UNIT_RELIEFS,
    FWI_UNIT_GRAIN,
    FWI_UNIT_MIRROR,
    FWI_UNITS
};

bool fwi_pass_draws_blocks(fwi_pass pass);

/* A uniform that a program lacks is -1, and GL ignores what is set there. */
typedef struct fwi_program {
    GLuint id;
    GLint view_projection, air, map_size, rays, far_depth;
    GLint materials, tick, pixel, radii, leafage;
    GLint cascades, maps, has_reliefs, into_mirror, layer;
} fwi_program;

/* Leaves it in use. */
fw_result fwi_program_create(fwi_pass pass, fwi_style style, fwi_program *out, fw_error *error);

#endif
