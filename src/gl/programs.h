#ifndef FWI_GL_PROGRAMS_H
#define FWI_GL_PROGRAMS_H

#include <farwood/base.h>

#include <epoxy/gl.h>

/* In the order that they draw.  */
typedef enum fwi_pass {
    FWI_PASS_SOLID,
    FWI_PASS_FADING_TREES,
    FWI_PASS_TEXTURED_TREES,
    FWI_PASS_BILLBOARDS,
    FWI_PASS_GROUND,
    FWI_PASS_FADING,
    FWI_PASS_NEAR_BLOCKS,
    FWI_PASS_CUT_OUT,
    FWI_PASS_FAR_BLOCKS,
    FWI_PASS_SKY,
    FWI_PASS_SEA,
    FWI_PASS_TRANSLUCENT,
    FWI_PASS_COUNT
} fwi_pass;

/* What a pass draws. Its program is made when that first comes. */
typedef enum fwi_subject { FWI_ALWAYS, FWI_TREES, FWI_TEXTURES, FWI_BLOCKS } fwi_subject;

fwi_subject fwi_pass_subject(fwi_pass pass);

/* A uniform that a program lacks is -1, and GL ignores what is set there. */
typedef struct fwi_program {
    GLuint id;
    GLint view_projection, sun, distance, fog, map_size, rays, far_depth, sea;
    GLint quads, materials, tick, overlap, radii;
} fwi_program;

fw_result fwi_program_create(fwi_pass pass, fwi_program *out, fw_error *error);

#endif
