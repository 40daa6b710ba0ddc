/*
 * A weighted A* over the lattice, led by a guide. It goes in small steps. No step depends on what
 * is cached or on where the calls began and ended.
 */
#ifndef FWI_PATHS_SEARCH_H
#define FWI_PATHS_SEARCH_H

#include "sim/paths/flood.h"
#include "sim/paths/guide.h"

typedef struct fwi_path_search {
    fw_path_desc desc; /* with its defaults. The first step snaps the start and the goal */
    fwi_agent agent;
    fw_path_status status;
    bool begun, goal_stands;
    fwi_frontier frontier;
    fwi_guide guide;
    fwi_goal_flood flood;

    uint32_t nearest; /* the node at which the path ends, if the search ends now */
    double nearest_distance;
    double least_estimate;
    uint32_t since_nearer, since_progress; /* expansions since each of those two fell */
    uint32_t wasted;                       /* stalled expansions under the guide's present plan */
    uint32_t requeued;
    uint32_t screened; /* the nodes that have been tested for lying near an enclosed goal */
    uint32_t flood_steps, flood_credit;
} fwi_path_search;

/* Checks `desc`, and allocates nothing. */
fw_result fwi_search_start(fwi_path_search *s, fw_collider *c, const fw_path_desc *desc,
                           fw_error *error);

/* It reports a failure in the collider's `result`, and may then be taken again. */
void fwi_search_step(fwi_path_search *s);

static inline uint64_t fwi_search_work(const fwi_path_search *s)
{
    return s->agent.work + s->flood.agent.work;
}

/* Counts the points on the way to the nearest node, and writes them unless `out` is NULL. */
size_t fwi_search_trace(const fwi_path_search *s, fw_path_point *out);

/* Frees its memory, and keeps its description, agent and status. */
void fwi_search_free(fwi_path_search *s, fw_allocator allocator);

#endif
