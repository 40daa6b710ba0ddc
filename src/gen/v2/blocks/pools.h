/*
 * Chambers with a lake or with lava in them. Noise cannot keep a liquid in, so each is placed alone
 * in a cell of a lattice, and the rock around its liquid is put back where caves have taken it.
 */
#ifndef FWI_POOLS_H
#define FWI_POOLS_H

#include "gen/v2/v2.h"

/* These take cells of level 0. */
void fwi_pools_fill(const fwi_v2 *v2, const fwi_column *columns, const fwi_cells *cells,
                    uint16_t *blocks);

/* False only if no chamber, or no chamber with lava, reaches into the cells. */
bool fwi_pools_touch(const fwi_v2 *v2, const fwi_cells *cells, bool only_lava);

#endif
