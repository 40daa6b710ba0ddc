/* The shapes of trees and props among blocks. */
#ifndef FWI_BLOCK_TREES_H
#define FWI_BLOCK_TREES_H

#include "base/cells.h"
#include "world/blocks/registry.h"
#include "world/flora/flora.h"

typedef struct fwi_block_tree {
    int32_t x, y, z; /* of the trunk's first block, at level 0 */
    uint16_t height;
    uint8_t species;
    uint8_t turns; /* quarters of a turn, clockwise from above */
} fwi_block_tree;

struct fwi_tree;
fwi_block_tree fwi_block_tree_of(const fw_world *world, const struct fwi_tree *found);

/* Sets a species' form, height and radius. */
void fwi_block_tree_measure(fwi_species *species, uint32_t generator);

/* Looks up the blocks that a species is made of. */
void fwi_block_tree_find_blocks(fwi_species *species, const fwi_registry *registry);

/* Writes a tree into an array of cells. It replaces air, plants, and weaker parts of trees. */
void fwi_block_tree_grow(const fwi_species *species, const fwi_block_tree *tree,
                         const fwi_cells *cells, uint16_t *blocks);

#endif
