/* Draws the blocks around the camera with a conventional renderer, to compare Farwood against. */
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
    uint64_t revision; /* of the edits that the cubes were built from */
    bool ready;        /* everything in range has been built at least once */
} baseline;

/* Builds cubes for a share of the `seconds` that a frame takes. It starts over after an edit. */
bool baseline_update(baseline *r, cubes_kind kind, const fw_world *world, fw_quality quality,
                     fw_vec3 eye, double seconds, fw_error *error);

/* Call it after pipeline_begin(), with standard depth. */
bool baseline_draw(const baseline *r, const pipeline *s, fw_gl_stats *out_stats, fw_error *error);

/* Frees the cubes. The baseline can be updated again afterwards. */
void baseline_close(baseline *r);

#endif
