#include "world/edits.h"

#include "base/memory.h"
#include "base/thread.h"
#include "world/chunk_map.h"

#include <stdatomic.h>

#define UNEDITED FWI_NO_BLOCK
enum { LOG_SIZE = 256, REMEMBERED_BOXES = 16 };

typedef struct entry {
    fwi_cells cells;
    uint32_t levels;
} entry;

/* All that the edits up to a revision changed, since the span before. */
typedef struct span {
    fwi_cells cells;
    uint64_t end;
} span;

struct fwi_edits {
    fw_allocator allocator;
    const fwi_registry *registry;
    fwi_mutex mutex;
    _Atomic uint64_t revision; /* how many edits there have been */
    fwi_chunk_map chunks;
    fwi_cells bounds;

    /* The latest edits one by one, and for a view that is further behind, boxes around many. */
    entry log[LOG_SIZE];
    span spans[REMEMBERED_BOXES];
};

fwi_edits *fwi_edits_create(const fw_allocator *allocator, const fwi_registry *registry)
{
    fwi_edits *edits = fwi_alloc_zeroed(allocator, sizeof *edits);
    if (!edits || !fwi_mutex_init(&edits->mutex)) {
        fwi_free(*allocator, edits);
        return NULL;
    }
    edits->allocator = *allocator;
    edits->registry = registry;
    return edits;
}

void fwi_edits_destroy(fwi_edits *edits)
{
    if (!edits)
        return;
    fwi_mutex_destroy(&edits->mutex);
    fwi_chunk_map_destroy(&edits->chunks, &edits->allocator);
    fwi_free(edits->allocator, edits);
}

static fwi_cells part_in_chunk(const fwi_cells *cells, int64_t x, int64_t y, int64_t z)
{
    return fwi_cells_common(fwi_chunk_cells(x, y, z, cells->level, 0), cells);
}

/* Gets all the memory that filling needs, and changes no block. */
static bool prepare(fwi_edits *edits, const fwi_cells *cells, uint16_t block)
{
    const fwi_cells chunks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_cells part = part_in_chunk(cells, x, y, z);
        fwi_chunk *chunk =
            cells->level ? fwi_chunk_map_find(&edits->chunks, x, y, z, cells->level)
                         : fwi_chunk_map_add(&edits->chunks, &edits->allocator, x, y, z, UNEDITED);
        if (!chunk || (fwi_cells_count(&part) < FWI_CHUNK_BLOCKS &&
                       !fwi_chunk_admit(chunk, &edits->allocator, block)))
            return false;
    }
    return true;
}

static bool fill(fwi_edits *edits, const fwi_cells *cells, uint16_t block)
{
    if (!prepare(edits, cells, block))
        return false;
    const fwi_cells chunks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_cells part = part_in_chunk(cells, x, y, z);
        fwi_chunk *chunk = fwi_chunk_map_find(&edits->chunks, x, y, z, cells->level);
        if (fwi_cells_count(&part) == FWI_CHUNK_BLOCKS)
            fwi_chunk_reset(chunk, &edits->allocator, block);
        for (int64_t k = part.low[2]; chunk->words && k < part.high[2]; k++)
            for (int64_t j = part.low[1]; j < part.high[1]; j++)
                fwi_chunk_set(chunk, fwi_chunk_place(part.low[0], j, k), fwi_cells_size(&part, 0),
                              block);
    }
    return true;
}

/* The chunk that holds the eight cells within a cell, and the place in it of number `i`. */
static const fwi_chunk *chunk_below(const fwi_edits *edits, int64_t x, int64_t y, int64_t z,
                                    uint32_t level)
{
    const uint32_t shift = FWI_CHUNK_SHIFT - 1;
    return fwi_chunk_map_find(&edits->chunks, x >> shift, y >> shift, z >> shift, level - 1);
}

static uint32_t place_below(int64_t x, int64_t y, int64_t z, int i)
{
    return fwi_chunk_place(2 * x + (i & 1), 2 * y + (i >> 2), 2 * z + (i >> 1 & 1));
}

static uint16_t from_afar(const fwi_edits *edits, uint16_t block)
{
    return block != UNEDITED && edits->registry->looks[1][block] == FW_LOOK_INVISIBLE ? FW_AIR
                                                                                      : block;
}

/*
 * What stands for the eight cells in cell x, y, z of `level`. Two built ones are enough, so that
 * poles and walls stay in sight for as long as they are two cells long; a lone block soon drops
 * out.
 */
static uint16_t merge(const fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level)
{
    const fwi_chunk *finer = chunk_below(edits, x, y, z, level);
    uint16_t built[8];
    uint32_t count = 0, dug = 0;
    for (int i = 7; i >= 0; i--) { /* the upper ones first: they win a tie */
        const uint16_t block = from_afar(edits, fwi_chunk_get(finer, place_below(x, y, z, i)));
        dug += block == FW_AIR;
        if (block != FW_AIR && block != UNEDITED)
            built[count++] = block;
    }
    if (count < (level == 1 ? 1 : 2))
        return dug >= 4 ? FW_AIR : UNEDITED;

    uint32_t best = 0, most = 0;
    for (uint32_t i = 0; i < count && most < count - i; i++) {
        uint32_t same = 0;
        for (uint32_t j = i; j < count; j++)
            same += built[j] == built[i];
        best = same > most ? i : best;
        most = same > most ? same : most;
    }
    return built[best];
}

static bool merge_into(fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level)
{
    const uint16_t block = merge(edits, x, y, z, level);
    fwi_chunk *chunk = fwi_chunk_map_find(&edits->chunks, x >> FWI_CHUNK_SHIFT,
                                          y >> FWI_CHUNK_SHIFT, z >> FWI_CHUNK_SHIFT, level);
    const uint32_t place = fwi_chunk_place(x, y, z);
    if (fwi_chunk_get(chunk, place) == block || !fwi_chunk_admit(chunk, &edits->allocator, block))
        return false;
    fwi_chunk_set(chunk, place, 1, block);
    return true;
}

/*
 * Carries a fill up to one level, and says whether that changed. These levels are only for looking
 * at, so without the memory for it they are left as they are.
 */
static bool carry_up(fwi_edits *edits, const fwi_cells *filled, uint16_t block, uint32_t level)
{
    const fwi_cells touched = fwi_cells_coarser(*filled, level);
    fwi_cells inner = touched;
    for (int k = 0; k < 3; k++) {
        inner.low[k] = ((filled->low[k] - 1) >> level) + 1;
        inner.high[k] = filled->high[k] >> level;
    }
    const bool whole = !fwi_cells_are_empty(&inner) && fill(edits, &inner, from_afar(edits, block));
    bool changed = whole;
    FWI_EACH_CELL(touched)
    {
        if (whole && x == inner.low[0] && y >= inner.low[1] && y < inner.high[1] &&
            z >= inner.low[2] && z < inner.high[2])
            x = inner.high[0] - 1;
        else
            changed |= merge_into(edits, x, y, z, level);
    }
    return changed;
}

static void record(fwi_edits *edits, const fwi_cells *cells, uint32_t levels)
{
    const uint64_t revision = atomic_load(&edits->revision);
    span *around = &edits->spans[revision / LOG_SIZE % REMEMBERED_BOXES];
    *around =
        (span){revision % LOG_SIZE ? fwi_cells_around(around->cells, cells) : *cells, revision + 1};
    edits->log[revision % LOG_SIZE] = (entry){*cells, levels};
    edits->bounds = fwi_cells_around(edits->bounds, cells);
    atomic_store(&edits->revision, revision + 1);
}

bool fwi_edits_fill(fwi_edits *edits, const fwi_cells *cells, uint16_t block)
{
    fwi_mutex_lock(&edits->mutex);
    const bool filled = fill(edits, cells, block);
    uint32_t levels = 1;
    while (filled && levels < FWI_BLOCK_LEVELS && carry_up(edits, cells, block, levels))
        levels++;
    if (filled)
        record(edits, cells, levels);
    fwi_mutex_unlock(&edits->mutex);
    return filled;
}

/* The height at level 0 of about the highest edit that a coarse cell stands for. */
static int64_t top_within(const fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level)
{
    for (; level > 0; level--) {
        const fwi_chunk *finer = chunk_below(edits, x, y, z, level);
        int i = 7;
        while (i > 0 && finer && fwi_chunk_get(finer, place_below(x, y, z, i)) == UNEDITED)
            i--;
        x = 2 * x + (i & 1);
        y = 2 * y + (i >> 2);
        z = 2 * z + (i >> 1 & 1);
    }
    return y;
}

static bool is_buried(const fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level,
                      int64_t ground)
{
    const int64_t ceiling = (y + 1) * ((int64_t)1 << level) - 1;
    return y + 1 >= ground >> level &&
           top_within(edits, x, y, z, level) < (ground < ceiling ? ground : ceiling);
}

static void lay_over(const fwi_edits *edits, const fwi_chunk *chunk, fwi_cells part,
                     const fwi_cells *cells, const int32_t *ground, uint16_t *blocks)
{
    FWI_EACH_CELL(part)
    {
        const uint16_t block = fwi_chunk_get(chunk, fwi_chunk_place(x, y, z));
        const int64_t column = (z - cells->low[2]) * fwi_cells_size(cells, 0) + x - cells->low[0];
        if (block != UNEDITED &&
            !(ground && is_buried(edits, x, y, z, cells->level, ground[column])))
            blocks[fwi_cells_index(cells, x, y, z)] = block;
    }
}

void fwi_edits_apply(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                     uint16_t *blocks)
{
    if (!atomic_load(&edits->revision))
        return;
    const fwi_cells chunks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    fwi_mutex_lock(&edits->mutex);
    FWI_EACH_CELL(chunks)
    {
        const fwi_chunk *chunk = fwi_chunk_map_find(&edits->chunks, x, y, z, cells->level);
        if (chunk && (chunk->words || chunk->uniform != UNEDITED))
            lay_over(edits, chunk, part_in_chunk(cells, x, y, z), cells, ground, blocks);
    }
    fwi_mutex_unlock(&edits->mutex);
}

bool fwi_edits_touch(fwi_edits *edits, const fwi_cells *cells)
{
    if (!atomic_load(&edits->revision))
        return false;
    const fwi_cells chunks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    bool any = false;
    fwi_mutex_lock(&edits->mutex);
    FWI_EACH_CELL(chunks)
    {
        any |= fwi_chunk_map_find(&edits->chunks, x, y, z, cells->level) != NULL;
    }
    fwi_mutex_unlock(&edits->mutex);
    return any;
}

fwi_cells fwi_edits_bounds(fwi_edits *edits)
{
    fwi_mutex_lock(&edits->mutex);
    const fwi_cells bounds = edits->bounds;
    fwi_mutex_unlock(&edits->mutex);
    return bounds;
}

int64_t fwi_edits_below(fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level)
{
    if (!atomic_load(&edits->revision))
        return INT64_MIN;
    fwi_mutex_lock(&edits->mutex);
    const fwi_cells bounds = fwi_cells_coarser(edits->bounds, level);
    y = y < bounds.high[1] ? y : bounds.high[1] - 1;

    /* Each step skips the largest chunk around y that has no edit. */
    for (uint32_t at = FWI_BLOCK_LEVELS; at > level && y >= bounds.low[1];) {
        const uint32_t shift = --at - level + FWI_CHUNK_SHIFT;
        if (!fwi_chunk_map_find(&edits->chunks, x >> shift, y >> shift, z >> shift, at)) {
            y -= (y & (((int64_t)1 << shift) - 1)) + 1;
            at = FWI_BLOCK_LEVELS;
        }
    }
    fwi_mutex_unlock(&edits->mutex);
    return y >= bounds.low[1] ? y : INT64_MIN;
}

void fwi_edits_since(fwi_edits *edits, uint64_t *revision, fwi_edit_visitor visit, void *user)
{
    if (*revision == atomic_load(&edits->revision))
        return;
    fwi_mutex_lock(&edits->mutex);
    const uint64_t latest = atomic_load(&edits->revision), behind = latest - *revision;
    if (behind <= LOG_SIZE) {
        for (uint64_t n = *revision; n < latest; n++)
            visit(user, &edits->log[n % LOG_SIZE].cells, edits->log[n % LOG_SIZE].levels);
    } else if (behind <= (REMEMBERED_BOXES - 1) * LOG_SIZE) {
        for (const span *s = edits->spans; s < edits->spans + REMEMBERED_BOXES; s++)
            if (s->end > *revision)
                visit(user, &s->cells, FWI_BLOCK_LEVELS);
    } else {
        visit(user, &edits->bounds, FWI_BLOCK_LEVELS);
    }
    fwi_mutex_unlock(&edits->mutex);
    *revision = latest;
}
