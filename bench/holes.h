/*
 * Finds holes in pictures of blocks, where sky under a crown or an overhang is no hole, and a hole
 * often shows a cave or a chunk's cap instead of sky. A pixel is a hole if its ray passes through
 * rock, well inside the true ground, before it meets what was drawn.
 *
 * Following rays is slow, and would give a view's workers time to catch up. So a frame only leaves
 * its suspects, to be judged when the run is over.
 */
#ifndef HOLES_H
#define HOLES_H

#include "timings.h"

#include "render/pipeline.h"

enum { HOLE_GRID = 32, HOLE_LEVELS = 24 };
enum { HOLE_COLUMNS = FRAME_WIDTH / HOLE_GRID, HOLE_ROWS = FRAME_HEIGHT / HOLE_GRID };

typedef struct suspect {
    uint16_t x, y; /* from the top left */
    float depth;   /* metres along the camera's axis; infinite for sky */
} suspect;

typedef struct suspects {
    fw_camera camera;
    double distance;
    float nearest[HOLE_LEVELS]; /* the distance from which each level was drawn */
    uint32_t count;
    suspect list[HOLE_COLUMNS * (HOLE_ROWS + 1)];
} suspects;

/* After pipeline_draw_ground() with a level camera. `rgba` is that picture. */
void find_suspects(const pipeline *s, const uint8_t *rgba, suspects *out);

bool shows_hole(const suspects *s, const fw_world *world);

#endif
