/* Has a worker solve the continents around and ahead of the focus, and keeps those in range. */
#ifndef FWI_VICINITY_H
#define FWI_VICINITY_H

#include "base/jobs.h"
#include "view/zones.h"
#include "world/world.h"

typedef struct fwi_vicinity {
    fwi_job job; /* first, so that a pointer to it can be cast to the vicinity */
    const fw_world *world;
    const fw_profiler *profiler;
    fwi_land_hold hold;
    fw_region region; /* the job's */
    bool is_wanted;   /* the job should be queued */
    bool is_queued;   /* it has been, and the streamer has not collected it yet */
    bool failed;      /* it ran out of memory */
} fwi_vicinity;

void fwi_vicinity_init(fwi_vicinity *vicinity, const fw_world *world, const fw_profiler *profiler);

/* The job must not be queued. */
void fwi_vicinity_destroy(fwi_vicinity *vicinity);

/* Decides whether the job is wanted. `lead` is that of the focus, and `range` that of the view. */
void fwi_vicinity_follow(fwi_vicinity *vicinity, fw_vec3 position, fw_vec3 lead, double range);

#endif
