/* Where the player looks, and how the player moves. */
#ifndef CONTROLS_H
#define CONTROLS_H

#include "render/pose.h"
#include "viewer/input.h"

typedef struct controls {
    pose pose;
    double throttle; /* the wheel's factor on the speed of flight */
    double boom;     /* the follow camera's wanted distance behind the player */
    bool walking, following;
    bool lantern_switched[2]; /* from its default: in flight, and on foot */
    bool jumped; /* a jump was asked for, however briefly; cleared by the code that jumps */
} controls;

void controls_press(controls *c, press p);
void controls_scroll(controls *c, int notches);
void controls_turn(controls *c, intent wanted);

/* The lantern at the camera is on in flight and off on foot, until the player switches it. */
bool controls_have_lantern(const controls *c);

#endif
