/* Reads the edited blocks. */
#include "world/edits/editor.h"

#include "base/maths.h"
#include "world/edits/coarse_cell.h"

fwi_cells fwi_edits_bounds(fwi_edits *edits)
{
    return fwi_edits_summary(edits).bounds[FWI_BLOCK_RECORD];
}

/* The chunks that hold those cells, without the ones that lie beyond all edits. */
static fwi_cells chunks_in_bounds(fwi_edits *edits, const fwi_cells *cells)
{
    const fwi_cells bounds = fwi_edits_bounds(edits);
    if (fwi_cells_are_empty(&bounds))
        return bounds;
    const fwi_cells edited = fwi_cells_coarser(bounds, cells->level + FWI_CHUNK_SHIFT);
    return fwi_cells_common(fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT), &edited);
}

static bool is_buried(uint32_t value, int64_t y, uint32_t level, int64_t ground)
{
    const int64_t floor = y * ((int64_t)1 << level), ceiling = floor + ((int64_t)1 << level) - 1;
    return y + 1 >= ground >> level &&
           floor + fwi_coarse_height(value, level) < (ground < ceiling ? ground : ceiling);
}

/* `ground` is that of the cell's column, or NULL. */
typedef void cell_writer(uint32_t value, int64_t y, uint32_t level, const int32_t *ground,
                         uint16_t *out);

static void write_block(uint32_t value, int64_t y, uint32_t level, const int32_t *ground,
                        uint16_t *out)
{
    if ((uint16_t)value != FW_NO_BLOCK && !(ground && is_buried(value, y, level, *ground)))
        *out = (uint16_t)value;
}

static void write_glow(uint32_t value, int64_t y, uint32_t level, const int32_t *ground,
                       uint16_t *out)
{
    const uint16_t glow = fwi_coarse_glow(value, level);
    const int64_t height = y * ((int64_t)1 << level) + fwi_coarse_height(value, level);
    *out = glow && ground && height >= *ground ? glow | FWI_GLOWS_ABOVE_GROUND : glow;
}

static inline void lay_over(const fwi_words *runs, fwi_cells part, const fwi_cells *cells,
                            const int32_t *ground, cell_writer *write, uint16_t *out)
{
    const uint32_t length = fwi_cells_size(&part, 0);
    uint32_t next = 0;
    for (int64_t y = part.low[1]; y < part.high[1] && next < runs->count; y++) {
        for (int64_t z = part.low[2]; z < part.high[2]; z++) {
            const uint32_t first = fwi_place(part.low[0], y, z);
            const size_t row = fwi_cells_index(cells, part.low[0], y, z);
            const int64_t column =
                (z - cells->low[2]) * fwi_cells_size(cells, 0) + part.low[0] - cells->low[0];
            next = fwi_runs_seek(runs, next, first);
            for (uint32_t n = next; n < runs->count && fwi_run_first(runs->at[n]) < first + length;
                 n++) {
                const uint64_t run = runs->at[n];
                const uint32_t end = fwi_minu(fwi_run_last(run) + 1 - first, length);
                for (uint32_t i = fwi_maxu(fwi_run_first(run), first) - first; i < end; i++)
                    write((uint32_t)run, y, cells->level, ground ? &ground[column + i] : NULL,
                          &out[row + i]);
            }
        }
    }
}

static inline void lay_all_over(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                                cell_writer *write, uint16_t *out)
{
    const fwi_cells chunks = chunks_in_bounds(edits, cells);
    FWI_EACH_CELL(chunks)
    {
        fwi_words *runs =
            fwi_edits_read(edits, fwi_key_at(FWI_BLOCK_RECORD, x, y, z, cells->level)).words;
        if (runs)
            lay_over(runs, fwi_cells_common(fwi_chunk_cells(x, y, z, cells->level, 0), cells),
                     cells, ground, write, out);
        fwi_words_release(edits->editor->allocator, runs);
    }
}

void fwi_edits_apply(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                     uint16_t *blocks)
{
    lay_all_over(edits, cells, ground, write_block, blocks);
}

void fwi_edits_glows(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                     uint16_t *glows)
{
    lay_all_over(edits, cells, ground, write_glow, glows);
}

static bool has_chunk(fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level)
{
    fwi_edits storage;
    const bool found = fwi_table_has(&edits->editor->table, &fwi_edits_pin(edits, &storage)->reader,
                                     fwi_key_at(FWI_BLOCK_RECORD, x, y, z, level));
    fwi_edits_unpin(&storage);
    return found;
}

bool fwi_edits_touch(fwi_edits *edits, const fwi_cells *cells)
{
    const fwi_cells chunks = chunks_in_bounds(edits, cells);
    FWI_EACH_CELL(chunks)
    {
        if (has_chunk(edits, x, y, z, cells->level))
            return true;
    }
    return false;
}

int64_t fwi_edits_below(fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level)
{
    fwi_cells bounds = fwi_edits_bounds(edits);
    if (fwi_cells_are_empty(&bounds))
        return INT64_MIN;
    bounds = fwi_cells_coarser(bounds, level);
    y = y < bounds.high[1] ? y : bounds.high[1] - 1;

    /* Each step skips the largest chunk around y that has no edit. */
    for (uint32_t at = FWI_BLOCK_LEVELS; at > level && y >= bounds.low[1];) {
        const uint32_t shift = --at - level + FWI_CHUNK_SHIFT;
        if (!has_chunk(edits, x >> shift, y >> shift, z >> shift, at)) {
            y -= (y & (((int64_t)1 << shift) - 1)) + 1;
            at = FWI_BLOCK_LEVELS;
        }
    }
    return y >= bounds.low[1] ? y : INT64_MIN;
}
