/* Turns the keys and the mouse into what a settler does. */
#ifndef NIGHTFALL_CONTROLS_H
#define NIGHTFALL_CONTROLS_H

#include "settler.h"

typedef struct controls {
    bool typing;
    char draft[MOST_CHAT + 1];
    double until_repeat; /* seconds until a held button acts again */
} controls;

/* False if the player quits. */
bool controls_read(controls *c, settler *s, double seconds);

#endif
