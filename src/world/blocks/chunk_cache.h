/*
 * Fills whole chunks, each with a border of one cell, and caches what is generated where that is
 * likely to be needed again. A chunk that is edited is often edited again. A host's chunk is needed
 * for its neighbours' light too, and its callback may be slow.
 *
 * These return false if the host's terrain callback failed.
 */
#ifndef FWI_CHUNK_CACHE_H
#define FWI_CHUNK_CACHE_H

#include "world/blocks/footprint.h"

/* As fwi_blocks_fill(). */
FWI_MUST_CHECK bool fwi_chunk_fill(const fw_world *snapshot, const fwi_footprint *footprint,
                                   const fwi_cells *padded, uint16_t *out);

/* As fwi_footprint_fill(). */
FWI_MUST_CHECK bool fwi_chunk_generate(const fw_world *snapshot, const fwi_footprint *footprint,
                                       const fwi_cells *padded, uint16_t *out);

#endif
