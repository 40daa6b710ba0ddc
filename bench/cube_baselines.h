/*
 * The three usual ways to draw a world of cubes by hand. They get Farwood's blocks, textures,
 * light, fog and sky, so that only the way of drawing differs.
 */
#ifndef CUBE_BASELINES_H
#define CUBE_BASELINES_H

#include "common/clock.h"
#include "render/pipeline.h"

typedef enum cubes_kind {
    CUBES_NAIVE,     /* a draw for each cube that has an exposed face */
    CUBES_INSTANCED, /* those cubes as instances, in a buffer for each chunk of 32³ */
    CUBES_STATIC,    /* the exposed faces, unmerged, in a buffer for each leaf */
    CUBES_KINDS
} cubes_kind;

/* The square of a world in which they may be built. */
typedef struct cubes_plot {
    const fw_world *world;
    double west, north, side;
} cubes_plot;

/* All within `distance` of a straight path. */
typedef struct cubes_reach {
    fw_vec3 from, to;
    double distance;
    double deadline; /* on clock_ms(); it may be INFINITY */
} cubes_reach;

typedef struct cubes cubes;

/* With nothing built yet. NULL on failure. */
cubes *cubes_create(cubes_kind kind, const cubes_plot *plot, fw_quality quality, fw_error *error);

/* Adds what is missing. It is not done if the deadline has passed; the next call goes on. */
bool cubes_build(cubes *c, const cubes_reach *reach, bool *out_done, fw_error *error);
void cubes_destroy(cubes *c);

/* A baseline_drawer. */
bool cubes_draw(void *baseline, const pipeline *s, const fw_frame *backdrop, fw_gl_stats *out_stats,
                fw_error *error);

#endif
