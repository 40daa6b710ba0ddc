/* The graph that searches run on. Nothing of it is stored: each node's edges come from the cache.
 */
#ifndef FWI_PATHS_EDGES_H
#define FWI_PATHS_EDGES_H

#include "sim/paths/cells.h"

/* A start or a goal that is off the lattice is joined to the points within this distance. */
#define FWI_JOIN_RANGE 2.0

void fwi_edges_from(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out);

/* The same for a start, which may be anywhere. */
void fwi_edges_from_start(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out);

/* The one move to a place that may be off the lattice, if that is near enough. */
bool fwi_edge_to(fwi_agent *agent, fw_vec3 from, fw_vec3 to, fwi_path_edge *out);

/* Where the character would stand for a place that a host gave. False if nowhere near it. */
bool fwi_snap_to_floor(fwi_agent *agent, fw_vec3 place, fwi_path_edge *out);

/* Whether a prop may touch a move between two places, or be in reach of it. */
bool fwi_props_are_near(const fwi_agent *agent, fw_vec3 a, fw_vec3 b);

#endif
