/* What the baselines that draw with their own GL calls have in common. */
#ifndef BENCH_BASELINE_GL_H
#define BENCH_BASELINE_GL_H

#include "base/memory.h"
#include "gl/shaders/atmosphere.h"
#include "render/pipeline.h"

#include <cglm/cglm.h>

#define BASELINE_SUN ((fw_vec3){-0.64, 0.6, 0.48})

/* A frame's camera. The matrix and the planes are relative to the eye. */
typedef struct lens {
    mat4 view_projection;
    vec4 planes[6];
    vec3 eye;
    float distance;
    fwi_gl_atmosphere atmosphere;
} lens;

lens lens_of(const fw_frame *frame, const fw_gl_draw_desc *draw);

/* Whether the box, in world coordinates, is outside the frustum or too far away. */
bool lens_culls(lens *l, vec3 box[2]);

/* Binds a program, and sets the uniforms of atmosphere.glsl. */
void use_program(GLuint program, const lens *l);

/* Has Farwood's renderer draw the sky and any plane of sea, and adds that to `stats`. */
bool draw_backdrop(const pipeline *s, const fw_frame *backdrop, fw_gl_stats *stats,
                   fw_error *error);

/* Returns room for `more` bytes after those that are used. */
void *must_grow(fwi_buffer *buffer, size_t used, size_t more);

/* GL takes offsets into its buffers as pointers. */
static inline const void *buffer_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
