/* The spawn under a generator that has a geography: the seed picks a kind of scene. */
#ifndef FWI_SCENES_H
#define FWI_SCENES_H

#include "world/world.h"

/*
 * The spawn's height is that above the ground, and at least `clearance`. `out` is left as it is if
 * the world has no dry and level place. False if the terrain failed.
 */
FWI_MUST_CHECK bool fwi_scene_spawn(const fw_world *world, double clearance, fw_spawn *out);

#endif
