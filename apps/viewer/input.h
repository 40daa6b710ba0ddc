/* Keyboard, mouse and gamepad, as actions and axes. */
#ifndef INPUT_H
#define INPUT_H

#include "viewer/preferences.h"

/* Start from the preferences alone. */
typedef struct input {
    const preferences *preferences;
    SDL_GameController *pad; /* the last that was plugged in */
    bool typing;             /* the keys are someone else's */
    double yaw, pitch;       /* that the mouse has turned by, and nobody has read */
} input;

typedef struct press {
    action action; /* ACTIONS for none */
    bool repeated, shifted;
} press;

/* The first three are from -1 to 1. */
typedef struct intent {
    double ahead, aside, rise;
    double yaw, pitch; /* degrees to turn by */
    bool hurry;
} intent;

/* As on an Xbox pad; empty if the action has no button and no stick. */
const char *input_pad_name(action which);

press input_handle(input *in, const SDL_Event *event);
intent input_read(input *in, double seconds);

#endif
