/* The broad phase: a uniform grid of cubes, hashed, so that it has no bounds. */
#ifndef FWI_BODY_GRID_H
#define FWI_BODY_GRID_H

#include "base/memory.h"

/* A sphere, and the way that it goes. */
typedef struct fwi_capsule {
    fw_vec3 from, by;
    double radius;
} fwi_capsule;

/* Start from {0}. Items are numbers; each array holds uint32_t. */
typedef struct fwi_body_grid {
    fw_allocator allocator;
    double per_cell;
    fwi_buffer heads;   /* by bucket: its first entry, or 0 */
    fwi_buffer entries; /* in pairs: an item, and the next entry */
    fwi_buffer marks;   /* by item */
    fwi_buffer members, wide, found;
    uint32_t shift, entry_count, member_count, wide_count, search;
} fwi_body_grid;

void fwi_body_grid_free(fwi_body_grid *grid);

/* Empties it, for items below `items`. This and the next return false when out of memory. */
bool fwi_body_grid_reset(fwi_body_grid *grid, uint32_t items, double cell_size);

/* Adding an item again does not remove it from its earlier cells. */
bool fwi_body_grid_add(fwi_body_grid *grid, uint32_t item, const fwi_capsule *capsule);

/* Lists at least the items that touch the capsule, once each. Valid until the next call. */
uint32_t fwi_body_grid_find(fwi_body_grid *grid, const fwi_capsule *capsule,
                            const uint32_t **out_items);

#endif
