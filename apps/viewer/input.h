/* Keyboard, mouse and gamepad, as actions and axes. */
#ifndef INPUT_H
#define INPUT_H

#include "viewer/preferences.h"

/* Start with `preferences` set, and the rest zero. */
typedef struct input {
    const preferences *preferences;
    SDL_GameController *pad; /* the last that was plugged in */
    bool typing;             /* a text field has the keyboard */
    double yaw, pitch;       /* degrees that the mouse has turned since input_read() */
} input;

typedef struct press {
    action action; /* ACTIONS for none */
    bool repeated, shifted;
    int digit; /* from 1 to 9 for a number key that has no action, or else 0 */
} press;

/* The movement that the player asks for. `ahead`, `aside` and `rise` run from -1 to 1. */
typedef struct intent {
    double ahead, aside, rise;
    double yaw, pitch; /* degrees to turn by */
    bool hurry;
    bool sink; /* is held, even along with rising */
} intent;

/* The action's button or stick, named as on an Xbox pad. Empty if it has none. */
const char *input_pad_name(action which);

press input_handle(input *in, const SDL_Event *event);

/* Whether the action's key, or its button of the mouse or the gamepad, is down. */
bool input_is_held(const input *in, action which);

intent input_read(input *in, double seconds);

#endif
