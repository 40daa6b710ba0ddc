/* Draws the blocks around the camera in one of the usual ways, from the benchmark's baselines. */
#ifndef VIEWER_BASELINE_H
#define VIEWER_BASELINE_H

#include "render/cube_renderers.h"

#define BASELINE_DISTANCE 200 /* metres, as in the benchmark */

/* Start with `renderers` set, and the rest zero. */
typedef struct baseline {
    const cube_renderers *renderers; /* NULL if the viewer was given none */
    cubes *cubes;
    cubes_kind kind;
    cubes_plot plot;
    uint64_t revision; /* of the edits that it has */
    bool ready;        /* it has once had all that was in range */
} baseline;

/* Builds for a share of a frame that took `seconds`. It starts over after an edit. */
bool baseline_update(baseline *r, cubes_kind kind, const fw_world *world, fw_quality quality,
                     fw_vec3 eye, double seconds, fw_error *error);

/* Needs the pipeline begun, with standard depth. */
bool baseline_draw(const baseline *r, const pipeline *s, fw_gl_stats *out_stats, fw_error *error);

/* It can be updated again afterwards. */
void baseline_close(baseline *r);

#endif
