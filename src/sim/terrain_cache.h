/* The unedited blocks of the chunks in which something has lately moved, each with a border. */
#ifndef FWI_TERRAIN_CACHE_H
#define FWI_TERRAIN_CACHE_H

#include "world/blocks/blocks.h"
#include "world/edits/record.h"

/* A padded chunk as it was generated. */
typedef struct fwi_generated_chunk {
    uint16_t blocks[FWI_PADDED_BLOCKS];
    fwi_column_water waters[FWI_PADDED_ROWS]; /* only if fwi_has_inland_blocks() */
} fwi_generated_chunk;

/* Whether the world may have generated water that is not the sea's, and knows which that is. */
static inline bool fwi_has_inland_blocks(const fw_world *world)
{
    return world->generator->places_any_block;
}

/* Starts zeroed, except for `allocator` and `capacity`. */
typedef struct fwi_terrain_cache {
    const fw_allocator *allocator;
    size_t capacity, count; /* in chunks */
    fwi_buffer entries;
    uint64_t uses;
} fwi_terrain_cache;

/* Frees all its memory. */
void fwi_terrain_cache_clear(fwi_terrain_cache *cache);

/*
 * Gives a chunk of which at least the layers of `cells` are right, or NULL. It is
 * valid until the next call on the cache.
 */
const fwi_generated_chunk *fwi_terrain_cache_find(fwi_terrain_cache *cache, fwi_record_key chunk,
                                                  const fwi_cells *cells);

/*
 * Generates what that call did not find, in place of the chunk that was used longest ago. Adds the
 * number of layers to `*layers`.
 */
fw_result fwi_terrain_cache_load(fwi_terrain_cache *cache, const fw_world *world,
                                 fwi_record_key chunk, const fwi_cells *cells,
                                 const fwi_generated_chunk **out, uint32_t *layers,
                                 fw_error *error);

/* Generates any cells, up to FWI_PADDED a side. Fails if their edits could not be read. */
fw_result fwi_terrain_generate(const fw_world *world, const fwi_cells *cells, uint16_t *out,
                               fwi_column_water *out_waters, fw_error *error);

/* Fails if any edits of those cells, which have been read, could not be had. */
fw_result fwi_terrain_fault(const fw_world *world, const fwi_cells *cells, fw_error *error);

#endif
