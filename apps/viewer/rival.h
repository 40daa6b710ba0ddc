/* Draws the blocks around the camera in one of the usual ways, from the benchmark's baselines. */
#ifndef RIVAL_H
#define RIVAL_H

#include "cube_baselines.h"

#define RIVAL_DISTANCE 200 /* metres, as in the benchmark */

/* Start from {0}. */
typedef struct rival {
    cubes *cubes;
    cubes_kind kind;
    cubes_plot plot;
    uint64_t revision; /* of the edits that it has */
    bool ready;        /* it has once had all that was in range */
} rival;

/* Builds for a share of a frame that took `seconds`. It starts over after an edit. */
bool rival_update(rival *r, cubes_kind kind, const fw_world *world, fw_quality quality, fw_vec3 eye,
                  double seconds, fw_error *error);

/* Needs the pipeline begun, with standard depth. */
bool rival_draw(const rival *r, const pipeline *s, fw_gl_stats *out_stats, fw_error *error);

/* It can be updated again afterwards. */
void rival_close(rival *r);

#endif
