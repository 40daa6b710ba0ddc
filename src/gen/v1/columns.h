/* A footprint of a generated block world, from which any part above or below it can be filled. */
#ifndef FWI_COLUMNS_H
#define FWI_COLUMNS_H

#include "gen/v1/sites.h"
#include "world/flora/block_trees.h"

enum { FWI_LISTED_TREES = 400 };

/* Scattered trees alone are what the fingerprint covers. */
typedef enum fwi_growth { FWI_NO_TREES, FWI_SCATTERED_TREES, FWI_ALL_TREES } fwi_growth;

typedef struct fwi_columns {
    fwi_growth growth;
    int64_t floor, ceiling; /* all below is stone or cave, and all from there up is air or sea */
    uint32_t tree_count;    /* above FWI_LISTED_TREES, they are sought again each time */
    fwi_site sites[FWI_PADDED_ROWS];
    fwi_block_tree trees[FWI_LISTED_TREES]; /* that may reach over it */
} fwi_columns;

struct fwi_tree;
fwi_block_tree fwi_columns_tree(const fw_world *world, const struct fwi_tree *found);

/* In all of these, `cells` is at most FWI_PADDED a side, and has the footprint of `columns`. */

void fwi_columns_sample(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                        fwi_columns *out);

/* Adds the trees to what fwi_sites_fill() gave. */
void fwi_columns_grow_trees(const fw_world *world, const fwi_columns *columns,
                            const fwi_cells *cells, uint16_t *blocks);

#endif
