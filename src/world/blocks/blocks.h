/* The blocks of a world, at any level: generated or the host's, with the edits over them. */
#ifndef FWI_BLOCKS_H
#define FWI_BLOCKS_H

#include "gen/v1/columns.h"

/* The flora comes between these two: it needs the ground, and the registry needs its colours. */
fw_result fwi_blocks_init(fw_world *world, fw_error *error);
fw_result fwi_blocks_stock(fw_world *world, fw_error *error);

static inline bool fwi_is_blocks(const fw_world *world)
{
    return world->desc->ground == FW_GROUND_BLOCKS;
}

/* Its blocks come from the host's callback, and it has no columns. */
static inline bool fwi_has_block_source(const fw_world *world)
{
    return world->desc->blocks.source.blocks != NULL;
}

/* In block_access.c. Fails unless the world has blocks, and the box is within the limits. */
fw_result fwi_blocks_cells(const fw_world *world, fw_block_box box, fwi_cells *out,
                           fw_error *error);

/* In all of these `cells` is at most FWI_PADDED a side. */

/* Without the edits. `columns` are those of the footprint, unless the host has a source. */
void fwi_blocks_generate(const fw_world *world, const fwi_columns *columns, const fwi_cells *cells,
                         uint16_t *out);

/* Lays the edits over that. */
void fwi_blocks_edit(const fw_world *world, const fwi_columns *columns, const fwi_cells *cells,
                     uint16_t *blocks);

/* Both at once. */
void fwi_blocks_sample(const fw_world *world, const fwi_cells *cells, bool with_trees,
                       uint16_t *out);

/* With the trees that stand, but without edited blocks. */
void fwi_blocks_sample_unedited(const fw_world *world, const fwi_cells *cells, uint16_t *out);

/* A quick test: false only if that call gives another block at the cell, of level 0. */
bool fwi_blocks_may_be(const fw_world *world, int64_t x, int64_t y, int64_t z, uint16_t block);

/* The cells of a level between which there may be more than air, but for edits. */
void fwi_blocks_span(const fw_world *world, uint32_t level, int64_t *out_low, int64_t *out_high);

double fwi_blocks_height(const fw_world *world, double x, double z);
uint64_t fwi_blocks_fingerprint(const fw_world *world, uint64_t hash);

/* In block_ray.c. fwi_blocks_span() at level 0, widened to hold the edits. */
void fwi_blocks_edited_span(const fw_world *world, int64_t *out_low, int64_t *out_high);

/* In block_ray.c. The ray is valid, with a direction of length 1 and a length of its own. */
fw_hit fwi_blocks_ray(const fw_world *world, const fw_ray *ray);

#endif
