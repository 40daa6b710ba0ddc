/*
 * The interface to other ways of drawing a world of cubes, which Farwood is compared with. The
 * benchmarks implement it, and the command line hands their implementation to the viewer.
 */
#ifndef RENDER_CUBE_RENDERERS_H
#define RENDER_CUBE_RENDERERS_H

#include "render/pipeline.h"

typedef enum cubes_kind {
    CUBES_NAIVE,     /* a draw for each cube that has an exposed face */
    CUBES_INSTANCED, /* those cubes as instances, in a buffer for each chunk of 32³ */
    CUBES_STATIC,    /* the exposed faces, unmerged, in a buffer for each leaf of a quadtree */
    CUBES_KINDS
} cubes_kind;

/* The square of a world within which cubes may be built, in metres. */
typedef struct cubes_plot {
    const fw_world *world;
    double west, north, side;
} cubes_plot;

/* What to build: everything within `distance` of a straight path. */
typedef struct cubes_reach {
    fw_vec3 from, to;
    double distance;
    double deadline; /* on clock_ms(); it may be INFINITY */
} cubes_reach;

/* One renderer, with the cubes that it has built. */
typedef struct cubes cubes;

typedef struct cube_renderers {
    /* The new renderer has built nothing yet. NULL on failure. */
    cubes *(*create)(cubes_kind kind, const cubes_plot *plot, fw_quality quality, fw_error *error);
    /* Builds what is missing until the deadline. The next call continues if it is not done. */
    bool (*build)(cubes *c, const cubes_reach *reach, bool *out_done, fw_error *error);
    /* `c` is a `cubes`. `backdrop` gives the camera and the sea, and `p` draws the sky. */
    bool (*draw)(void *c, const pipeline *p, const fw_frame *backdrop, fw_gl_stats *out_stats,
                 fw_error *error);
    void (*destroy)(cubes *c);
} cube_renderers;

#endif
