#include "world/blocks/footprint_cache.h"

#include "base/memory.h"
#include "world/flora/trees.h"

#include <stdatomic.h>

enum { FOOTPRINTS = 211, SPARES = 16, BOUNDS_SIDE = 64, BOUNDS = 2 * BOUNDS_SIDE * BOUNDS_SIDE };

typedef struct place {
    int32_t x, z;
    uint32_t level;
    uint32_t plantings; /* the revision of plantings and fellings */
} place;

typedef struct shared_footprint {
    fwi_footprint footprint; /* first, so that a pointer to it can be cast to this struct */
    fwi_column columns[FWI_PADDED_ROWS];
    place place;
    atomic_uint users; /* its slot is one */
} shared_footprint;

typedef struct kept_bounds {
    atomic_bool is_busy; /* a job that finds it so does without it */
    bool is_set;
    place place;
    fwi_column_bounds bounds;
} kept_bounds;

struct fwi_footprint_cache {
    fw_allocator allocator;
    _Atomic(shared_footprint *) footprints[FOOTPRINTS];
    _Atomic(fwi_column *) spares[SPARES]; /* each has FWI_PADDED_ROWS columns, for queries */
    kept_bounds bounds[BOUNDS];
};

fwi_footprint_cache *fwi_footprint_cache_create(const fw_world *world)
{
    fwi_footprint_cache *cache = fwi_alloc_zeroed(&world->desc->allocator, sizeof *cache);
    if (cache)
        cache->allocator = world->desc->allocator;
    return cache;
}

void fwi_footprint_cache_destroy(fwi_footprint_cache *cache)
{
    if (!cache)
        return;
    fwi_footprint_cache_empty(cache);
    fwi_free(cache->allocator, cache);
}

static place place_of(const fw_world *snapshot, int64_t x, int64_t z, uint32_t level)
{
    return (place){(int32_t)x, (int32_t)z, level, fwi_plantings_revision(snapshot->edits)};
}

static bool is_same(place a, place b)
{
    return a.x == b.x && a.z == b.z && a.level == b.level && a.plantings == b.plantings;
}

/* NULL if another job has it. The caller clears `is_busy`. */
static kept_bounds *claim_bounds(fwi_footprint_cache *cache, place at)
{
    const uint32_t row = at.level % 2 * BOUNDS_SIDE + (uint32_t)at.z % BOUNDS_SIDE;
    kept_bounds *kept = &cache->bounds[row * BOUNDS_SIDE + (uint32_t)at.x % BOUNDS_SIDE];
    return atomic_exchange(&kept->is_busy, true) ? NULL : kept;
}

static void keep_bounds(fwi_footprint_cache *cache, const shared_footprint *shared)
{
    kept_bounds *kept = claim_bounds(cache, shared->place);
    if (!kept)
        return;
    kept->is_set = true;
    kept->place = shared->place;
    kept->bounds = shared->footprint.bounds;
    atomic_store(&kept->is_busy, false);
}

bool fwi_footprint_recall_bounds(const fw_world *snapshot, int64_t x, int64_t z, uint32_t level,
                                 fwi_column_bounds *out)
{
    const place at = place_of(snapshot, x, z, level);
    kept_bounds *kept = claim_bounds(snapshot->footprints, at);
    if (!kept)
        return false;
    const bool known = kept->is_set && is_same(kept->place, at);
    *out = kept->bounds;
    atomic_store(&kept->is_busy, false);
    return known;
}

static void release(const fwi_footprint_cache *cache, shared_footprint *shared)
{
    if (shared && atomic_fetch_sub(&shared->users, 1) == 1)
        fwi_free(cache->allocator, shared);
}

void fwi_footprint_cache_empty(fwi_footprint_cache *cache)
{
    for (size_t i = 0; i < FOOTPRINTS; i++)
        release(cache, atomic_exchange(&cache->footprints[i], NULL));
    for (size_t i = 0; i < SPARES; i++)
        fwi_free(cache->allocator, atomic_exchange(&cache->spares[i], NULL));
    for (kept_bounds *kept = cache->bounds; kept < cache->bounds + BOUNDS; kept++) {
        if (atomic_exchange(&kept->is_busy, true))
            continue;
        kept->is_set = false;
        atomic_store(&kept->is_busy, false);
    }
}

void fwi_footprint_release(const fw_world *world, const fwi_footprint *footprint)
{
    release(world->footprints, (shared_footprint *)footprint);
}

/* A footprint leaves its slot only to be counted, so workers on one stack of chunks share it. */
const fwi_footprint *fwi_footprint_take(const fw_world *snapshot, int64_t x, int64_t z,
                                        uint32_t level, bool *out_terrain_failed)
{
    fwi_footprint_cache *cache = snapshot->footprints;
    const place at = place_of(snapshot, x, z, level);
    _Atomic(shared_footprint *) *slot =
        &cache->footprints[((uint64_t)(x + 11 * z) + 53 * level) % FOOTPRINTS];
    shared_footprint *shared = atomic_exchange(slot, NULL);
    if (!shared || !is_same(shared->place, at)) {
        if (!shared || atomic_load(&shared->users) > 1) {
            release(cache, shared);
            shared = fwi_alloc(&cache->allocator, sizeof *shared);
            if (!shared)
                return NULL;
            atomic_init(&shared->users, 1);
            shared->footprint.columns = shared->columns;
        }
        shared->place = at;
        const fwi_cells cells = fwi_chunk_cells(x, 0, z, level, 1);
        if (!fwi_footprint_sample(snapshot, &cells, FWI_ALL_TREES, &shared->footprint)) {
            release(cache, shared);
            *out_terrain_failed = true;
            return NULL;
        }
        keep_bounds(cache, shared);
    }
    atomic_fetch_add(&shared->users, 1);
    release(cache, atomic_exchange(slot, shared));
    return &shared->footprint;
}

static fwi_column *borrow_columns(fwi_footprint_cache *cache)
{
    for (size_t i = 0; i < SPARES; i++) {
        fwi_column *spare = atomic_exchange(&cache->spares[i], NULL);
        if (spare)
            return spare;
    }
    return fwi_alloc(&cache->allocator, FWI_PADDED_ROWS * sizeof(fwi_column));
}

uint32_t fwi_query_footprint_begin(const fw_world *world, const fwi_cells *cells,
                                   fwi_query_footprint *out)
{
    const uint32_t width = fwi_cells_size(cells, 0), length = fwi_cells_size(cells, 2);
    out->footprint.columns = out->few;
    if (width * length <= FWI_FEW_COLUMNS || !fwi_blocks_have_columns(world))
        return length;
    fwi_column *borrowed = borrow_columns(world->footprints);
    if (!borrowed)
        return FWI_FEW_COLUMNS / width;
    out->footprint.columns = borrowed;
    return length;
}

void fwi_query_footprint_end(const fw_world *world, fwi_query_footprint *query)
{
    fwi_footprint_cache *cache = world->footprints;
    fwi_column *spare = query->footprint.columns == query->few ? NULL : query->footprint.columns;
    for (size_t i = 0; spare && i < SPARES; i++)
        spare = atomic_exchange(&cache->spares[i], spare);
    fwi_free(cache->allocator, spare);
}
