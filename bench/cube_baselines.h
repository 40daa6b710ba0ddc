/*
 * The three usual ways to draw a world of cubes by hand. They get Farwood's blocks, textures,
 * light, fog and sky, so that only the way of drawing differs.
 */
#ifndef CUBE_BASELINES_H
#define CUBE_BASELINES_H

#include "cube_map.h"

typedef struct cubes cubes;

/* NULL on failure. */
cubes *cubes_create(cubes_kind kind, const flight *f, fw_quality quality, fw_error *error);
void cubes_destroy(cubes *c);

/* A baseline_drawer. */
bool cubes_draw(void *baseline, const stage *s, const fw_frame *backdrop, fw_gl_stats *out_stats,
                fw_error *error);

#endif
