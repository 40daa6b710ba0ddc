/*
 * Probes try a move with the mover's own strides, so they know whatever a mover knows: shapes,
 * liquids, ladders and props. They cost far more than the rules for plain ground do.
 */
#ifndef FWI_PATHS_PROBE_H
#define FWI_PATHS_PROBE_H

#include "sim/paths/agent.h"

/* Where the character comes to rest from `at`, at most `depth` below it. */
bool fwi_probe_stand(fwi_agent *agent, fw_vec3 at, double depth, fwi_path_edge *out);

/*
 * Rises by `rise`, goes across to the x and z of `to`, and comes to rest. With some `slack` it
 * may slide along a wall on the way, and end that far from there.
 */
bool fwi_probe_across(fwi_agent *agent, fw_vec3 from, fw_vec3 to, double rise, double slack,
                      fwi_path_edge *out);

/* Whether it gets all the way along a ladder. */
bool fwi_probe_climb(fwi_agent *agent, fw_vec3 from, double by);

/*
 * Whether a character with that radius gets from one place to the other by that kind of move alone,
 * touching no wall, and staying within `sag` above or below the straight line.
 */
bool fwi_probe_line(fwi_agent *agent, double radius, fw_vec3 from, const fwi_path_edge *edge,
                    double sag);

/* Runs a whole move, such as a jump, with the steps and the steering of a mover that follows a
 * path. */
bool fwi_probe_with_mover(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge);

/* Whether an edge that a search has given can still be taken. */
bool fwi_probe_edge(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge);

#endif
