/*
 * A footprint holds the generator's columns under some cells, and the trees that reach over them.
 * Any cells above or below can be filled from it, which costs less than sampling it.
 */
#ifndef FWI_FOOTPRINT_H
#define FWI_FOOTPRINT_H

#include "world/flora/block_trees.h"
#include "world/world.h"

enum { FWI_FOOTPRINT_TREES = 400 };

/* A fingerprint covers only the scattered trees. */
typedef enum fwi_growth { FWI_NO_TREES, FWI_SCATTERED_TREES, FWI_ALL_TREES } fwi_growth;

typedef struct fwi_footprint {
    bool has_columns;         /* if not, only `bounds` is set, to the whole span of the world */
    fwi_column_bounds bounds; /* its ceiling is above the trees too */
    fwi_growth growth;
    uint32_t tree_count; /* above FWI_FOOTPRINT_TREES, the trees are sought again for each fill */
    fwi_column *columns; /* its owner sets this before sampling, with room for the cells */
    fwi_block_tree trees[FWI_FOOTPRINT_TREES];
} fwi_footprint;

/* Whether the generator's blocks lie in columns. If not, there is no footprint worth keeping. */
static inline bool fwi_blocks_have_columns(const fw_world *world)
{
    return world->generator->ops->columns != NULL;
}

/* How far from its trunk the blocks of a stand's widest tree may lie, in metres. */
static inline double fwi_block_tree_reach(const fw_world *world, uint32_t stand)
{
    const fwi_reach *most = &world->flora->reaches[stand];
    return most->radius + most->height / 28 + 2.5;
}

/* The cells of a level between which there may be more than air, but for edits. */
void fwi_blocks_span(const fw_world *world, uint32_t level, int64_t *out_low, int64_t *out_high);

/*
 * In the rest, `cells` is at most FWI_PADDED a side and lies over the footprint. A footprint may be
 * NULL if the world has no columns, or if the cells are outside its span.
 */

/* This and the next return false if the generator failed. */
FWI_MUST_CHECK bool fwi_footprint_sample(const fw_world *world, const fwi_cells *cells,
                                         fwi_growth growth, fwi_footprint *out);

/* The generated blocks with their trees, and without edited blocks. */
FWI_MUST_CHECK bool fwi_footprint_fill(const fw_world *world, const fwi_footprint *footprint,
                                       const fwi_cells *cells, uint16_t *out);

/* False if the cells may be filled and classified with a NULL footprint. */
bool fwi_chunk_needs_footprint(const fw_world *world, const fwi_cells *cells);

/* What is known of a chunk's generated blocks without filling it. */
typedef struct fwi_chunk_contents {
    bool air;
    /*
     * Finer chunks would be all air, all water or all rock. Between samples this is a guess. A
     * wrong one costs only distant detail, since every chunk near a view's focus is refined.
     */
    bool uniform;
} fwi_chunk_contents;

/* `padded` is a chunk with a border of one cell. `bounds` are its footprint's, if it needs one. */
fwi_chunk_contents fwi_chunk_classify(const fw_world *world, const fwi_column_bounds *bounds,
                                      const fwi_cells *padded);

#endif
