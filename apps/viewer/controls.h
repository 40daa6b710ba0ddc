/* Where the player looks, and how it gets about. */
#ifndef CONTROLS_H
#define CONTROLS_H

#include "render/pose.h"
#include "viewer/input.h"

typedef struct controls {
    pose pose;
    double throttle; /* the wheel's factor on the speed of flight */
    double boom;     /* how far behind the follow camera would like to be */
    bool walking, following;
    bool jumped; /* it was asked to, however briefly; whoever heeds it clears it */
} controls;

void controls_press(controls *c, press p);
void controls_scroll(controls *c, int notches);
void controls_turn(controls *c, intent wanted);

#endif
