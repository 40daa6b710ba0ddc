/*
 * Chunks that lie above one another share their footprint, which costs more than filling them. Any
 * number of jobs use this cache at once, and none waits for another.
 */
#ifndef FWI_FOOTPRINT_CACHE_H
#define FWI_FOOTPRINT_CACHE_H

#include "world/blocks/footprint.h"

typedef struct fwi_footprint_cache fwi_footprint_cache;

/* NULL when out of memory. */
fwi_footprint_cache *fwi_footprint_cache_create(const fw_world *world);

/* Accepts NULL. */
void fwi_footprint_cache_destroy(fwi_footprint_cache *cache);

void fwi_footprint_cache_empty(fwi_footprint_cache *cache);

/*
 * The footprint under the chunks at x, z in that snapshot of the world, which the caller releases.
 * NULL when out of memory, or with `*out_terrain_failed` set.
 */
const fwi_footprint *fwi_footprint_take(const fw_world *snapshot, int64_t x, int64_t z,
                                        uint32_t level, bool *out_terrain_failed);
void fwi_footprint_release(const fw_world *world, const fwi_footprint *footprint);

/*
 * The bounds of a footprint that was taken before. They are kept for far more places than the
 * footprints are, since they are all that a chunk of sky needs. False if they are not known.
 */
bool fwi_footprint_recall_bounds(const fw_world *snapshot, int64_t x, int64_t z, uint32_t level,
                                 fwi_column_bounds *out);

enum { FWI_FEW_COLUMNS = 2 * FWI_PADDED };

/* A footprint for the stack of a query, which has no room for the columns of a whole chunk. */
typedef struct fwi_query_footprint {
    fwi_footprint footprint;
    fwi_column few[FWI_FEW_COLUMNS];
} fwi_query_footprint;

/*
 * Finds room for the columns under `cells`, and returns how many rows along z it holds. That is all
 * of them unless memory is short, so a query then takes longer and does not fail.
 */
uint32_t fwi_query_footprint_begin(const fw_world *world, const fwi_cells *cells,
                                   fwi_query_footprint *out);
void fwi_query_footprint_end(const fw_world *world, fwi_query_footprint *query);

#endif
