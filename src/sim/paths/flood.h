/*
 * A flood goes backwards from the goal, over every place from which the character could get there.
 * If it runs out of places before it meets the search, the goal is enclosed. The search alone could
 * never prove that in an endless world.
 *
 * Among shapes and props a probe cannot take every move in reverse. So the search itself must
 * still try all the places that it reaches around the enclosure.
 */
#ifndef FWI_PATHS_FLOOD_H
#define FWI_PATHS_FLOOD_H

#include "sim/paths/frontier.h"

typedef enum fwi_flood_state { FWI_FLOOD_GOING, FWI_FLOOD_MET, FWI_FLOOD_ENCLOSED } fwi_flood_state;

typedef struct fwi_goal_flood {
    fwi_agent agent;
    fwi_flood_state state;
    fw_vec3 goal;
    double tolerance;
    uint32_t seeds; /* how many of the places within the tolerance it has tried */
    bool left_goal;
    uint32_t next; /* the nodes are their own queue */
    fwi_frontier reached;
    fw_region extent; /* of those places, and of the tolerance */
} fwi_goal_flood;

/* `stands` is whether the character can be at the goal itself. */
fwi_goal_flood fwi_goal_flood_start(const fwi_agent *agent, fw_vec3 goal, bool stands,
                                    double tolerance);

/* Expands one place. It reports a failure in the collider's `result`, and then changes nothing. */
void fwi_goal_flood_step(fwi_goal_flood *flood, const fwi_frontier *search);

/* Whether a place is around the enclosure, at any height. */
bool fwi_goal_flood_is_near(const fwi_goal_flood *flood, fw_vec3 place);

#endif
