/* Repeats a press to break or to place while its key or button is held, at a pace of its own. */
#ifndef VIEWER_REPEATER_H
#define VIEWER_REPEATER_H

#include "viewer/input.h"

/* Start from {0}. */
typedef struct repeater {
    bool is_active;
    bool is_new; /* the press came in this frame, whose time had passed before it */
    press pressed;
    double wait; /* seconds until the next repeat */
} repeater;

void repeater_start(repeater *r, press pressed);
void repeater_stop(repeater *r);

/* Call it each frame. True if the press is due again, and then `r->pressed` is that repeat. */
bool repeater_step(repeater *r, const input *in, double seconds, double interval);

#endif
