/* The boxes of the blocks that are not whole cubes, and the tests that movers make against them. */
#ifndef FWI_BLOCK_BOXES_H
#define FWI_BLOCK_BOXES_H

#include "motion/collider.h"

/* A box in the world, in metres. */
typedef struct fwi_aabb {
    double low[3], high[3];
} fwi_aabb;

/* Blocks by their place in metres. Like fwi_cached_block(), it may give stand-ins. */
typedef struct fwi_block_reader {
    const fw_registry *registry;
    uint16_t (*block_at)(void *user, int64_t x, int64_t y, int64_t z);
    void *user;
} fwi_block_reader;

fwi_block_reader fwi_collider_reader(fw_collider *c);

/* The geometry of a solid block that is not a whole cube, and else NULL. */
const fw_block_geometry *fwi_partial_solid_at(const fwi_block_reader *blocks, int64_t x, int64_t y,
                                              int64_t z);

/* Returns false to stop. */
typedef bool (*fwi_barrier_visitor)(void *user, const fwi_aabb *barrier);

/* Visits the barriers of such blocks that overlap `box`, in a fixed order. False if it stopped. */
bool fwi_barriers_visit(const fwi_block_reader *blocks, const fwi_aabb *box,
                        fwi_barrier_visitor visit, void *user);

bool fwi_any_barrier(const fwi_block_reader *blocks, const fwi_aabb *box);

bool fwi_any_whole_cube(const fwi_block_reader *blocks, const fwi_cells *cells);

static inline bool fwi_aabbs_overlap(const fwi_aabb *a, const fwi_aabb *b)
{
    for (int k = 0; k < 3; k++)
        if (a->low[k] >= b->high[k] || a->high[k] <= b->low[k])
            return false;
    return true;
}

static inline fwi_cells fwi_aabb_cells(const fwi_aabb *box)
{
    return (fwi_cells){
        {fwi_floor(box->low[0]), fwi_floor(box->low[1]), fwi_floor(box->low[2])},
        {fwi_floor(box->high[0]) + 1, fwi_floor(box->high[1]) + 1, fwi_floor(box->high[2]) + 1},
        0};
}

#endif
