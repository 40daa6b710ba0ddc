/* Seeded motion, for the pinned hashes and for the tests. It needs only the core and libc. */
#ifndef WANDER_H
#define WANDER_H

#include <farwood/farwood.h>

#define TICK (1.0 / 30)

/* Holds a heading for some seconds, pauses now and then, and jumps. */
fw_mover_input wander_input(uint64_t seed, uint32_t tick);

/* The same, and it sprints or crouches at times. */
fw_mover_input gait_input(uint64_t seed, uint32_t tick);

/* Is told of the first mover after each tick. */
typedef void (*wander_watcher)(void *user, uint32_t tick, const fw_mover *mover);

/* Of every state of a walker and a swimmer, who are sometimes teleported. 0 if a call fails. */
uint64_t hash_wandering(const fw_world *world, fw_collider *collider, uint32_t ticks,
                        wander_watcher watch, void *user);

/* Of the contacts and the last states of a shower of bodies. 0 if a call fails. */
uint64_t hash_tumbling(const fw_world *world, fw_collider *collider);

/*
 * Adds houses and boxes around the origin, in either order, and hashes a crowd with every gait,
 * some rays and a shower of bodies among them. 0 if a call fails.
 */
uint64_t hash_among_props(const fw_world *world, fw_collider *collider, bool backwards);

#endif
