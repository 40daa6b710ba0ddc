/*
 * Spreads light through a region, a whole row at a time.
 *
 * It keeps the set of cells that have at least some level. The set for the next lower level is that
 * set with its neighbours, which takes a few bitwise operations for 62 cells. So there is no queue,
 * and the work does not grow with the number of lights.
 */
#ifndef FWI_FLOOD_H
#define FWI_FLOOD_H

#include "light/region.h"

enum { FWI_VOLUME_STRIDE = 48 }; /* a padded row, in whole vectors */

/* The light of a box that is at most FWI_PADDED a side. Row y, z is at z * FWI_PADDED + y. */
typedef struct fwi_light_volume {
    fwi_cells cells;
    bool has_walls;       /* some shape near it closes a side */
    bool has_block_light; /* some cell has red, green or blue */
    bool is_dark;         /* no cell has any light */
    bool is_daylit;       /* each cell that light can enter has the whole sky, and nothing else */

    /* A bit for each x. */
    uint64_t lit[FWI_PADDED_ROWS];    /* it has some light */
    uint64_t daylit[FWI_PADDED_ROWS]; /* it has the whole sky, and nothing else */
    uint64_t shaded[FWI_PADDED_ROWS]; /* it absorbs nothing, and is not daylit */

    uint16_t levels[FWI_PADDED_ROWS][FWI_VOLUME_STRIDE]; /* as in light_levels.h */
} fwi_light_volume;

typedef struct fwi_flood {
    fwi_region_rows direct; /* the cells that have the whole sky */
    fwi_region_rows reached[2], pending;
    uint64_t level_bits[FWI_LIGHT_BITS][FWI_PADDED_ROWS]; /* of the target's rows */
    fwi_buffer sources;
    uint32_t entered; /* the region's skipped chunks that light came to, which spoils the result */
} fwi_flood;

/*
 * Lights the region's target, as if it were at level 0. Above that level it spreads only the sky.
 * False when out of memory.
 */
FWI_DECLARE_KERNEL(bool, fwi_flood_run,
                   (const fwi_region *region, const fw_allocator *allocator, fwi_flood *flood,
                    fwi_light_volume *out));

#endif
