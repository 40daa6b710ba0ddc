#include "sim/terrain_cache.h"

#include "world/blocks/blocks.h"

typedef struct entry {
    fwi_record_key chunk;
    uint64_t last_use; /* 0 if its blocks are not valid */
    uint16_t *blocks;
} entry;

void fwi_terrain_cache_clear(fwi_terrain_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        fwi_free(*cache->allocator, ((entry *)cache->entries.data)[i].blocks);
    fwi_free(*cache->allocator, cache->entries.data);
    *cache = (fwi_terrain_cache){.allocator = cache->allocator, .capacity = cache->capacity};
}

const uint16_t *fwi_terrain_cache_find(fwi_terrain_cache *cache, fwi_record_key chunk)
{
    entry *entries = cache->entries.data;
    for (size_t i = 0; i < cache->count; i++) {
        if (fwi_keys_are_equal(entries[i].chunk, chunk) && entries[i].last_use > 0) {
            entries[i].last_use = ++cache->uses;
            return entries[i].blocks;
        }
    }
    return NULL;
}

/* NULL when out of memory. */
static entry *make_room(fwi_terrain_cache *cache)
{
    entry *oldest = NULL;
    for (size_t i = 0; i < cache->count; i++) {
        entry *e = (entry *)cache->entries.data + i;
        oldest = !oldest || e->last_use < oldest->last_use ? e : oldest;
    }
    if (oldest && (oldest->last_use == 0 || cache->count >= cache->capacity))
        return oldest;
    if (!fwi_reserve(cache->allocator, &cache->entries, (cache->count + 1) * sizeof(entry)))
        return NULL;
    entry *added = (entry *)cache->entries.data + cache->count;
    added->blocks = fwi_alloc(cache->allocator, FWI_PADDED_BLOCKS * sizeof *added->blocks);
    cache->count += added->blocks != NULL;
    return added->blocks ? added : NULL;
}

fw_result fwi_terrain_cache_load(fwi_terrain_cache *cache, const fw_world *world,
                                 fwi_record_key chunk, const uint16_t **out, fw_error *error)
{
    entry *e = make_room(cache);
    if (!e)
        return FWI_NO_MEMORY(error, "the simulation");
    const fwi_cells cells = fwi_chunk_cells(chunk.x, chunk.y, chunk.z, 0, 1);
    const fw_result result = fwi_terrain_generate(world, &cells, e->blocks, error);
    e->chunk = chunk;
    e->last_use = result == FW_OK ? ++cache->uses : 0;
    *out = e->blocks;
    return result;
}

fw_result fwi_terrain_generate(const fw_world *world, const fwi_cells *cells, uint16_t *out,
                               fw_error *error)
{
    return fwi_blocks_sample_unedited(world, cells, out) ? fwi_terrain_fault(world, cells, error)
                                                         : FWI_TERRAIN_FAILED(error);
}

fw_result fwi_terrain_fault(const fw_world *world, const fwi_cells *cells, fw_error *error)
{
    const fw_region region = {(double)cells->low[0], (double)cells->low[2],
                              (double)cells->high[0] - 1, (double)cells->high[2] - 1};
    return fwi_edits_fault(world->edits, region, error);
}
