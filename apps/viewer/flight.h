/* Flying. */
#ifndef FLIGHT_H
#define FLIGHT_H

#include "viewer/controls.h"

#define EYE_RADIUS 0.45 /* metres; enough for the near plane, yet narrow enough for a shaft */

/*
 * Moves the camera, and keeps it above smooth ground and the sea, or out of blocks. Returns its
 * speed.
 */
double flight_step(controls *c, intent wanted, const fw_world *world, double seconds);

#endif
