/* Steers a mover along the points of a path, and notices when that has stopped working. */
#ifndef FWI_PATHS_FOLLOWER_H
#define FWI_PATHS_FOLLOWER_H

#include "sim/paths/steering.h"

/* The state of the world that a search began with. */
typedef struct fwi_revisions {
    uint64_t edits, props;
} fwi_revisions;

/* Zeroed, it has no points. */
typedef struct fwi_follower {
    fwi_agent agent;
    fw_path_point *points; /* it owns the one block that holds these and `doubted` */
    bool *doubted;         /* for each point: something has changed near the way to it */
    size_t count;          /* a lone point is held twice, so that there is a leg to it */
    bool is_lone;
    fwi_revisions seen;
    size_t first_doubted; /* no earlier point is */
    fw_path_progress progress;
    fwi_steering steering; /* `next` is 0 until it has first seen the mover */
    double nearest;        /* that it has been to the next point */
    double waited;         /* seconds since then */
} fwi_follower;

/* Copies the points. False when out of memory, and the follower is then as it was. */
bool fwi_follower_take(fwi_follower *f, const fwi_agent *agent, const fw_path_point *points,
                       size_t count, fwi_revisions seen);

/* It reports a failure in the collider's `result`. */
fw_mover_input fwi_follower_step(fwi_follower *f, const fw_mover *mover, double seconds);

#endif
