/* A simulation's state, and one step of it. */
#ifndef FWI_STEP_H
#define FWI_STEP_H

#include <farwood/sim.h>

#include "sim/focus.h"
#include "sim/visit.h"

struct fw_sim {
    fw_world *world;
    const fw_allocator *allocator;
    uint32_t budget;
    double seconds; /* since a step was last due */
    fw_sim_stats stats;
    fwi_materials materials;
    fwi_foci foci;
    uint32_t next_cause;

    /* These hold memory only while anything moves. */
    fwi_schedule schedule;
    fwi_terrain_cache cache;
    uint32_t tree_revision; /* of the cache */
    fwi_moves moves;
    fwi_visit_scratch *scratch;
};

/* Within a transaction. */
fw_result fwi_sim_step(fw_sim *sim, fwi_editor *editor, fw_error *error);

/* Frees the memory that only moving blocks need. */
void fwi_sim_release_working_memory(fw_sim *sim);

#endif
