/*
 * The edits of a block world: a sparse layer over what is generated, kept at every level.
 *
 * All of it may be called from any thread. A lock is held only while edits are read or written.
 */
#ifndef FWI_EDITS_H
#define FWI_EDITS_H

#include "world/cells.h"
#include "world/registry.h"

typedef struct fwi_edits fwi_edits;

/* NULL when out of memory. `registry` must outlive it. */
fwi_edits *fwi_edits_create(const fw_allocator *allocator, const fwi_registry *registry);
void fwi_edits_destroy(fwi_edits *edits);

/* Fills blocks at level 0: all of them, or none and false when out of memory. */
bool fwi_edits_fill(fwi_edits *edits, const fwi_cells *cells, uint16_t block);

/*
 * Lays the edits over an array of those cells. `ground` may have a height at level 0 for each
 * column; what lies buried under that is then left out of the coarse cells at the surface.
 */
void fwi_edits_apply(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                     uint16_t *blocks);

/* Whether there are any in or near those cells, at any level. */
bool fwi_edits_touch(fwi_edits *edits, const fwi_cells *cells);

/* A box at level 0 around every edit. */
fwi_cells fwi_edits_bounds(fwi_edits *edits);

/* The highest cell of a column, up to `y`, that may be edited; INT64_MIN if there is none. */
int64_t fwi_edits_below(fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level);

/* `cells` is at level 0. Nothing changed at `levels` or above. */
typedef void (*fwi_edit_visitor)(void *user, const fwi_cells *cells, uint32_t levels);

/* Visits what has changed since `*revision`, or a box around it, and brings that up to date. */
void fwi_edits_since(fwi_edits *edits, uint64_t *revision, fwi_edit_visitor visit, void *user);

#endif
