/* Flying. */
#ifndef FLIGHT_H
#define FLIGHT_H

#include "viewer/controls.h"

/*
 * Moves the camera, and keeps it above smooth ground and the sea, or out of blocks. Returns its
 * speed.
 */
double flight_step(controls *c, intent wanted, const fw_world *world, double seconds);

#endif
