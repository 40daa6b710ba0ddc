/* The grid of a guide, and the tolls that the terrain's heights give it. */
#ifndef FWI_PATHS_GUIDE_TILES_H
#define FWI_PATHS_GUIDE_TILES_H

#include "sim/paths/guide.h"

enum {
    FWI_GUIDE_SHIFT = 4,
    FWI_GUIDE_SIDE = 1 << FWI_GUIDE_SHIFT,
    FWI_GUIDE_VERTICES = FWI_GUIDE_SIDE * FWI_GUIDE_SIDE
};

#define FWI_CLOSED_TOLL 16.0

typedef struct fwi_guide_tile {
    float heights[FWI_GUIDE_VERTICES];
    float tolls[FWI_GUIDE_VERTICES]; /* the cost of a metre there */
    bool built_on[FWI_GUIDE_VERTICES];

    /* These belong to the plan. */
    float costs[FWI_GUIDE_VERTICES]; /* to the goal; infinite until the vertex is reached */
    bool closed[FWI_GUIDE_VERTICES];
    bool exhausted[FWI_GUIDE_VERTICES]; /* when the plan began */

    /* These describe the search's nodes that are nearest to the vertex. */
    uint16_t waiting[FWI_GUIDE_VERTICES]; /* how many are open */
    bool searched[FWI_GUIDE_VERTICES];    /* some have been expanded */
} fwi_guide_tile;

/* Vertices count from the guide's north-west corner. */
static inline bool fwi_guide_has(const fwi_guide *g, int64_t x, int64_t z)
{
    return x >= 0 && z >= 0 && x < g->width * FWI_GUIDE_SIDE && z < g->depth * FWI_GUIDE_SIDE;
}

static inline fwi_guide_tile **fwi_guide_tile_of(const fwi_guide *g, int64_t x, int64_t z)
{
    return &g->tiles[(z >> FWI_GUIDE_SHIFT) * g->width + (x >> FWI_GUIDE_SHIFT)];
}

static inline int64_t fwi_in_guide_tile(int64_t x, int64_t z)
{
    return (z & (FWI_GUIDE_SIDE - 1)) * FWI_GUIDE_SIDE + (x & (FWI_GUIDE_SIDE - 1));
}

/* Samples the tile that holds a vertex, if that is still to do. NULL on failure. */
fwi_guide_tile *fwi_guide_tile_sample(fwi_guide *g, fwi_agent *agent, int64_t x, int64_t z);

/* The toll among blocks from one vertex to the next. The tiles around both have been sampled. */
double fwi_guide_stair_toll(const fwi_guide *g, const fwi_agent *agent, int64_t from_x,
                            int64_t from_z, int64_t to_x, int64_t to_z);

#endif
