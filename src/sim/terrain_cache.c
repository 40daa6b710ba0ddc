#include "sim/terrain_cache.h"

/* Most flows keep to a few layers, so at first only those and a margin are generated. */
enum { MARGIN_LAYERS = 2 };

typedef struct entry {
    fwi_record_key chunk;
    uint64_t last_use;
    int64_t low, high; /* the layers that it has */
    fwi_generated_chunk *generated;
} entry;

void fwi_terrain_cache_clear(fwi_terrain_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        fwi_free(*cache->allocator, ((entry *)cache->entries.data)[i].generated);
    fwi_free(*cache->allocator, cache->entries.data);
    *cache = (fwi_terrain_cache){.allocator = cache->allocator, .capacity = cache->capacity};
}

static entry *find_entry(const fwi_terrain_cache *cache, fwi_record_key chunk)
{
    entry *entries = cache->entries.data;
    for (size_t i = 0; i < cache->count; i++)
        if (fwi_keys_are_equal(entries[i].chunk, chunk))
            return &entries[i];
    return NULL;
}

const fwi_generated_chunk *fwi_terrain_cache_find(fwi_terrain_cache *cache, fwi_record_key chunk,
                                                  const fwi_cells *cells)
{
    entry *e = find_entry(cache, chunk);
    if (!e || cells->low[1] < e->low || cells->high[1] > e->high)
        return NULL;
    e->last_use = ++cache->uses;
    return e->generated;
}

/* NULL when out of memory. */
static entry *make_room(fwi_terrain_cache *cache)
{
    entry *oldest = NULL;
    for (size_t i = 0; i < cache->count; i++) {
        entry *e = (entry *)cache->entries.data + i;
        oldest = !oldest || e->last_use < oldest->last_use ? e : oldest;
    }
    if (oldest && cache->count >= cache->capacity)
        return oldest;
    if (!fwi_reserve(cache->allocator, &cache->entries, (cache->count + 1) * sizeof(entry)))
        return NULL;
    entry *added = (entry *)cache->entries.data + cache->count;
    added->generated = fwi_alloc(cache->allocator, sizeof *added->generated);
    cache->count += added->generated != NULL;
    return added->generated ? added : NULL;
}

fw_result fwi_terrain_cache_load(fwi_terrain_cache *cache, const fw_world *world,
                                 fwi_record_key chunk, const fwi_cells *cells,
                                 const fwi_generated_chunk **out, uint32_t *layers, fw_error *error)
{
    const fwi_cells whole = fwi_chunk_cells(chunk.x, chunk.y, chunk.z, 0, 1);
    fwi_cells part = whole;
    entry *e = find_entry(cache, chunk);
    if (!e) {
        part.low[1] = cells->low[1] - MARGIN_LAYERS;
        part.high[1] = cells->high[1] + MARGIN_LAYERS;
        part = fwi_cells_common(part, &whole);
        e = make_room(cache);
    }
    if (!e)
        return FWI_NO_MEMORY(error, "the simulation");
    *layers += fwi_cells_size(&part, 1);
    *e = (entry){chunk, ++cache->uses, .generated = e->generated};
    uint16_t *blocks = e->generated->blocks;
    const fw_result result =
        fwi_terrain_generate(world, &part, blocks, e->generated->waters, error);
    if (result != FW_OK)
        return result;

    /* Each slice of z moves up to its place, the last one first. */
    const size_t length = (size_t)fwi_cells_size(&part, 1) * FWI_PADDED;
    for (int64_t z = whole.high[2]; z-- > whole.low[2];)
        memmove(&blocks[fwi_cells_index(&whole, whole.low[0], part.low[1], z)],
                &blocks[fwi_cells_index(&part, part.low[0], part.low[1], z)],
                length * sizeof *blocks);
    e->low = part.low[1];
    e->high = part.high[1];
    *out = e->generated;
    return FW_OK;
}

fw_result fwi_terrain_generate(const fw_world *world, const fwi_cells *cells, uint16_t *out,
                               fwi_column_water *out_waters, fw_error *error)
{
    const bool sampled = fwi_has_inland_blocks(world)
                             ? fwi_blocks_sample_waters(world, cells, out, out_waters)
                             : fwi_blocks_sample_unedited(world, cells, out);
    return sampled ? fwi_terrain_fault(world, cells, error) : FWI_GENERATOR_FAILED(world, error);
}

fw_result fwi_terrain_fault(const fw_world *world, const fwi_cells *cells, fw_error *error)
{
    const fw_region region = {(double)cells->low[0], (double)cells->low[2],
                              (double)cells->high[0] - 1, (double)cells->high[2] - 1};
    return fwi_edits_fault(world->edits, region, error);
}
