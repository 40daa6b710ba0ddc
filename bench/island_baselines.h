/*
 * The two usual ways to draw a small wooded island by hand. They get Farwood's own full-detail
 * meshes, light and fog, so that only the way of drawing differs.
 */
#ifndef ISLAND_BASELINES_H
#define ISLAND_BASELINES_H

#include <farwood/gl.h>

typedef enum baseline_kind {
    BASELINE_NAIVE,  /* the whole ground in one draw, and a draw for every tree */
    BASELINE_CHUNKED /* chunks with their trees baked in, culled by frustum and distance */
} baseline_kind;

typedef struct baseline baseline;

/* NULL on failure. */
baseline *baseline_create(baseline_kind kind, const fw_world *world, fw_error *error);
void baseline_destroy(baseline *b);

/* Draws ground and trees for the frame's camera, with standard depth, and says what that took. */
fw_gl_stats baseline_draw(const baseline *b, const fw_frame *frame, fw_vec3 sun);

#endif
