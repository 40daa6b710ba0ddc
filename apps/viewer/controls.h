/* What keyboard and mouse ask for, apart from edits. */
#ifndef CONTROLS_H
#define CONTROLS_H

#include "pose.h"

#include <SDL.h>

typedef struct controls {
    pose pose;
    double throttle; /* the wheel's factor on the speed of flight */
    double boom;     /* how far behind the follow camera would like to be */
    bool walking, following;
    bool jumped; /* Space was pressed, however briefly; whoever heeds it clears it */
    bool quit;
} controls;

/* Each from -1 to 1. */
typedef struct intent {
    double ahead, aside, rise;
    bool hurry;
} intent;

void controls_handle(controls *c, const SDL_Event *event);

/* Turns the camera by the arrow keys, and tells which others are held. */
intent controls_read(controls *c, double seconds);

#endif
