/*
 * The three usual ways to draw a world of cubes by hand. They get Farwood's blocks, textures,
 * light, fog and sky, so that only the way of drawing differs.
 */
#ifndef CUBE_BASELINES_H
#define CUBE_BASELINES_H

#include "common/clock.h"
#include "render/cube_renderers.h"

/* The four functions below, for a caller that must not link the benchmarks. */
extern const cube_renderers cube_baselines;

/* With nothing built yet. NULL on failure. */
cubes *cubes_create(cubes_kind kind, const cubes_plot *plot, fw_quality quality, fw_error *error);

/* Builds what is missing until the deadline. The next call continues if it is not done. */
bool cubes_build(cubes *c, const cubes_reach *reach, bool *out_done, fw_error *error);
void cubes_destroy(cubes *c);

/* A baseline_drawer. */
bool cubes_draw(void *baseline, const pipeline *s, const fw_frame *backdrop, fw_gl_stats *out_stats,
                fw_error *error);

#endif
