/* The blocks of a world, at any level: generated or the host's, with the edits over them. */
#ifndef FWI_BLOCKS_H
#define FWI_BLOCKS_H

#include "world/blocks/footprint.h"

/* Builds the table of block types. The flora comes first, since voxel trees add their colours. */
fw_result fwi_blocks_init(fw_world *world, fw_error *error);

/* Frees what a world of blocks has cached. Other threads may go on using it. */
void fwi_blocks_empty_caches(const fw_world *world);

static inline bool fwi_is_blocks(const fw_world *world)
{
    return world->desc->ground == FW_GROUND_BLOCKS;
}

/* In block_access.c. Fails unless the world has blocks, and the box is within the limits. */
fw_result fwi_blocks_cells(const fw_world *world, fw_block_box box, fwi_cells *out,
                           fw_error *error);

/* The same, with no limit on the number of blocks. */
fw_result fwi_blocks_cells_of_any_size(const fw_world *world, fw_block_box box, fwi_cells *out,
                                       fw_error *error);

/* fwi_blocks_cells() for a world with any ground. */
fw_result fwi_box_cells(const fw_world *world, fw_block_box box, fwi_cells *out, fw_error *error);

/* The glow of each coarse cell, as fwi_edits_glows() gives it, or 0. */
void fwi_blocks_glows(const fw_world *world, const fwi_footprint *footprint, const fwi_cells *cells,
                      uint16_t *out);

/*
 * In the next three, `cells` is at most FWI_PADDED a side. They return false if the generator
 * failed, and `out` is then undefined.
 */

/* fwi_footprint_fill(), with the edited blocks over it. */
FWI_MUST_CHECK bool fwi_blocks_fill(const fw_world *world, const fwi_footprint *footprint,
                                    const fwi_cells *cells, uint16_t *out);

/* The same, for a caller that keeps no footprint. */
FWI_MUST_CHECK bool fwi_blocks_sample(const fw_world *world, const fwi_cells *cells,
                                      bool with_trees, uint16_t *out);

/* With the trees that stand, but without edited blocks. */
FWI_MUST_CHECK bool fwi_blocks_sample_unedited(const fw_world *world, const fwi_cells *cells,
                                               uint16_t *out);

/* The generator's open water in a column lies from `bed` up to, but without, `level`. */
typedef struct fwi_column_water {
    int32_t bed, level;
} fwi_column_water;

/* The same, in a world that has columns, with an entry of `out_waters` for each of them. */
FWI_MUST_CHECK bool fwi_blocks_sample_waters(const fw_world *world, const fwi_cells *cells,
                                             uint16_t *out, fwi_column_water *out_waters);

/* The geometry of `block` in one cell of level 0. NULL if the generator failed. */
const fw_block_geometry *fwi_blocks_geometry(const fw_world *world, uint16_t block, int64_t x,
                                             int64_t y, int64_t z, bool with_trees);

/* A quick test at level 0: false if the unedited block there is another, or is not known. */
bool fwi_blocks_may_be(const fw_world *world, int64_t x, int64_t y, int64_t z, uint16_t block);

/* The top of the highest solid block. NaN if the generator failed. */
double fwi_blocks_height(const fw_world *world, double x, double z);

/* Adds samples of the generated blocks to a fingerprint. False if the generator failed. */
FWI_MUST_CHECK bool fwi_blocks_hash(const fw_world *world, uint64_t *in_out_hash);

/* In block_ray.c. fwi_blocks_span() at level 0, widened to hold the edits. */
void fwi_blocks_edited_span(const fw_world *world, int64_t *out_low, int64_t *out_high);

/*
 * In block_ray.c. The ray is valid, with a direction of length 1 and a length of its own. False if
 * the generator failed.
 */
FWI_MUST_CHECK bool fwi_blocks_ray(const fw_world *world, const fw_ray *ray, fw_hit *out_hit);

#endif
