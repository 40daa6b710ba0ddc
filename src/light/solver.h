/* Works out light from a snapshot of a world. Each thread needs a solver of its own. */
#ifndef FWI_SOLVER_H
#define FWI_SOLVER_H

#include "light/flood.h"

typedef struct fwi_light_solver {
    fwi_light_volume volume; /* the last result */
    fwi_region region;
    fwi_flood flood;
    fwi_optics_scratch optics;
} fwi_light_solver;

/* Readies a solver's memory, which is large and need not be zeroed. */
void fwi_light_solver_init(fwi_light_solver *solver);

/* Frees what the solver has allocated. It can then be used again, or freed. */
void fwi_light_solver_trim(fwi_light_solver *solver, const fw_allocator *allocator);

/* Takes the world's spare solver, or makes one. NULL when out of memory. */
fwi_light_solver *fwi_light_solver_borrow(const fw_world *world);

/* Accepts NULL. */
void fwi_light_solver_return(const fw_world *world, fwi_light_solver *solver);

/*
 * Sets `volume` to the light of `target`, which is at most FWI_PADDED a side. It is exact at level
 * 0. Fails with FW_ERROR_TERRAIN or FW_ERROR_OUT_OF_MEMORY.
 */
fw_result fwi_light_solve(fwi_light_solver *solver, const fw_world *snapshot,
                          const fwi_cells *target);

/* In coarse.c. */

/* How many cells of a level light may pass beyond the one that it starts in. */
static inline int64_t fwi_light_reach_at(uint32_t level)
{
    return (FWI_LIGHT_STEPS >> level) + (level > 0);
}

/* False if the generator's columns alone tell the light of those coarse cells. */
bool fwi_coarse_light_is_needed(const fw_world *snapshot, const fwi_cells *cells);

/*
 * Turns a flood that took each cell for a metre into the light of the region's true level. Without
 * the height of the ground, any light in a top cell counts as lying above it.
 */
void fwi_coarse_light_finish(fwi_light_solver *solver, bool knows_ground);

/* In reach.c. */

/* The cells of level 0 whose light may have changed with some blocks. */
typedef struct fwi_light_change {
    fwi_cells any;   /* in any way */
    fwi_cells fresh; /* in any way but by losing light from blocks; within `any` */
    bool is_dark;    /* no light passes there now, so no cell has gained any from it */
} fwi_light_change;

/* Knows nothing of the blocks. `changed` counts cells of level 0, whatever `level` is. */
fwi_light_change fwi_light_change_bound(const fwi_cells *changed, uint32_t level);

/*
 * A tighter bound at level 0, from the blocks as they are now. It is valid together with the bounds
 * of all other changes.
 */
fwi_light_change fwi_light_change_find(const fw_world *snapshot, const fwi_cells *changed);

#endif
