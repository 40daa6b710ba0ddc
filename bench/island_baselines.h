/*
 * The two usual ways to draw a small wooded island by hand. They get Farwood's own full-detail
 * meshes, light and fog, so that only the way of drawing differs.
 */
#ifndef ISLAND_BASELINES_H
#define ISLAND_BASELINES_H

#include "render/pipeline.h"

typedef enum baseline_kind {
    BASELINE_NAIVE,  /* the whole ground in one draw, and a draw for every tree */
    BASELINE_CHUNKED /* chunks with their trees baked in, culled by frustum and distance */
} baseline_kind;

typedef struct island_baseline island_baseline;

/* NULL on failure. */
island_baseline *island_baseline_create(baseline_kind kind, const fw_world *world, fw_error *error);
void island_baseline_destroy(island_baseline *b);

/* A baseline_drawer. */
bool island_baseline_draw(void *self, const pipeline *s, const fw_frame *backdrop,
                          fw_gl_stats *out_stats, fw_error *error);

#endif
