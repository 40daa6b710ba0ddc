/* Flying with keyboard and mouse. */
#ifndef FLIGHT_H
#define FLIGHT_H

#include "pose.h"

#include <SDL.h>

typedef struct flight {
    pose pose;
    double throttle; /* the wheel's factor on the speed */
    double speed;    /* metres a second, at the last step */
    bool quit;
} flight;

void flight_handle(flight *f, const SDL_Event *event);

/* Moves by the keys that are held, and stays above smooth ground and its sea, or out of blocks. */
void flight_step(flight *f, const fw_world *world, double seconds);

#endif
