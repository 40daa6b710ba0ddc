#include "sim/window.h"

#include "base/bits.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/block_data.h"

/* A lone edit needs only the few cells around it, which cost far less than a chunk does. */
enum {
    MOST_UNCACHED_CELLS = 6 * 6 * 6,
    UNCACHED_WORK = 512,
    LOAD_WORK = 1024,
    LAYER_WORK = 96,
    CELLS_PER_WORK = 32
};

fwi_cells fwi_chunk_part(fwi_record_key chunk, const uint32_t used[3])
{
    fwi_cells part = fwi_chunk_cells(chunk.x, chunk.y, chunk.z, 0, 0);
    for (int k = 0; k < 3; k++) {
        part.low[k] += lowest_bit(used[k]);
        part.high[k] -= leading_zeros(used[k]);
    }
    return part;
}

static int32_t index_of(const fwi_window *window, int64_t x, int64_t y, int64_t z)
{
    const fwi_record_key chunk = window->chunk;
    return fwi_window_index((int32_t)(x - (int64_t)chunk.x * FWI_CHUNK),
                            (int32_t)(y - (int64_t)chunk.y * FWI_CHUNK),
                            (int32_t)(z - (int64_t)chunk.z * FWI_CHUNK));
}

static fw_result generate_few(fwi_window *window, const fw_world *world, const fwi_cells *cells,
                              fw_error *error)
{
    uint16_t blocks[MOST_UNCACHED_CELLS];
    fwi_column_water waters[MOST_UNCACHED_CELLS] = {0};
    const fw_result result = fwi_terrain_generate(world, cells, blocks, waters, error);
    if (result != FW_OK)
        return result;
    FWI_EACH_CELL(*cells)
    {
        const int32_t at = index_of(window, x, y, z);
        window->uncached.blocks[at] = blocks[fwi_cells_index(cells, x, y, z)];
        window->uncached.waters[fwi_window_column(at)] =
            waters[(z - cells->low[2]) * fwi_cells_size(cells, 0) + x - cells->low[0]];
    }
    return FW_OK;
}

static fw_result find_generated(fwi_window *window, const fw_world *world, fwi_terrain_cache *cache,
                                const fwi_cells *cells, uint64_t *work, fw_error *error)
{
    const fwi_generated_chunk *found = fwi_terrain_cache_find(cache, window->chunk, cells);
    fw_result result = FW_OK;
    if (!found && fwi_cells_count(cells) > MOST_UNCACHED_CELLS) {
        uint32_t layers = 0;
        result = fwi_terrain_cache_load(cache, world, window->chunk, cells, &found, &layers, error);
        *work += LOAD_WORK + layers * LAYER_WORK;
    } else if (!found) {
        result = generate_few(window, world, cells, error);
        found = &window->uncached;
        *work += UNCACHED_WORK;
    }
    if (result != FW_OK)
        return result;
    window->generated = found->blocks;
    window->waters = fwi_has_inland_blocks(world) ? found->waters : NULL;
    return FW_OK;
}

/* `part` is the box around the marks, which spread to the rows around it. */
static void find_needed(fwi_window *window, const uint32_t *rows, const fwi_cells *part)
{
    const size_t bottom = (size_t)part->low[1] % FWI_CHUNK, top = bottom + fwi_cells_size(part, 1);
    memset(&window->needed[bottom * FWI_PADDED], 0,
           (top - bottom + 2) * FWI_PADDED * sizeof *window->needed);
    for (size_t y = bottom; y < top; y++) {
        uint64_t wide[FWI_PADDED + 2] = {0};
        for (size_t z = 0; z < FWI_CHUNK; z++) {
            const uint64_t cells = rows[y * FWI_CHUNK + z];
            wide[z + 2] = cells | cells << 1 | cells << 2;
        }
        uint64_t *needed = &window->needed[y * FWI_PADDED];
        for (size_t z = 0; z < FWI_PADDED; z++) {
            const uint64_t cells = wide[z] | wide[z + 1] | wide[z + 2];
            needed[z] |= cells;
            needed[z + FWI_PADDED] |= cells;
            needed[z + (size_t)2 * FWI_PADDED] |= cells;
        }
    }
}

/* Lays the runs from number `n` on over some cells of a row. Returns the first that reaches them.
 */
static uint32_t lay_over_row(const fwi_words *runs, uint32_t n, uint32_t first, uint32_t last,
                             uint16_t *out)
{
    enum { NEAR = 8 };
    if (n + NEAR < runs->count && fwi_run_last(runs->at[n + NEAR]) < first)
        n = fwi_runs_seek(runs, n + NEAR, first);
    while (n < runs->count && fwi_run_last(runs->at[n]) < first)
        n++;
    for (uint32_t m = n; m < runs->count && fwi_run_first(runs->at[m]) <= last; n = m++) {
        const uint64_t run = runs->at[m];
        const uint32_t end = fwi_minu(fwi_run_last(run), last) + 1 - first;
        for (uint32_t i = fwi_maxu(fwi_run_first(run), first) - first; i < end; i++)
            out[i] = (uint16_t)run;
    }
    return n;
}

/* `part` lies within the record. */
static void lay_over(const fwi_window *window, const fwi_words *runs, const fwi_cells *part,
                     uint16_t *cells)
{
    const fwi_cells padded =
        fwi_chunk_cells(window->chunk.x, window->chunk.y, window->chunk.z, 0, 1);
    const int64_t west = part->low[0] - padded.low[0], north = part->low[2] - padded.low[2];
    const uint32_t within = UINT32_MAX >> (FWI_CHUNK - fwi_cells_size(part, 0));
    uint32_t n = 0;
    for (int64_t y = part->low[1]; y < part->high[1] && n < runs->count; y++) {
        const uint64_t *needed = &window->needed[(y - padded.low[1]) * FWI_PADDED + north];
        const uint32_t place = fwi_place(part->low[0], y, part->low[2]);
        uint16_t *row = &cells[index_of(window, part->low[0], y, part->low[2])];
        for (uint32_t z = 0; z < fwi_cells_size(part, 2); z++) {
            const uint32_t bits = (uint32_t)(needed[z] >> west) & within;
            if (!bits)
                continue;
            const uint32_t start = place + z * FWI_CHUNK, skipped = lowest_bit(bits);
            n = lay_over_row(runs, n, start + skipped, start + FWI_CHUNK - 1 - leading_zeros(bits),
                             row + (size_t)z * FWI_Z_STRIDE + skipped);
        }
    }
}

/* Returns whether there were any. */
static bool lay_records_over(const fwi_window *window, fwi_editor *editor, fwi_record_kind kind,
                             const fwi_cells *cells, uint16_t *out)
{
    bool any = false;
    const fwi_cells chunks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        fwi_words *runs = fwi_edits_read(editor->world->edits, fwi_key_at(kind, x, y, z, 0)).words;
        if (fwi_words_count(runs) > 0) {
            const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), cells);
            lay_over(window, runs, &part, out);
            any = true;
        }
        fwi_words_release(editor->allocator, runs);
    }
    return any;
}

/* A host's blocks have only air under them. A floor there keeps its sea and its sand in the world.
 */
static void add_walls(fwi_window *window, const fw_world *world, const fwi_cells *cells,
                      uint16_t wall)
{
    const int64_t wide = (int64_t)FW_MAX_COORDINATE, tall = (int64_t)FW_MAX_HEIGHT;
    const int64_t base = fwi_blocks_base(world);
    const fwi_cells limits = {
        {-wide, -tall - base, -wide}, {wide + 1, tall - base + 1, wide + 1}, 0};
    int64_t bottom, top;
    fwi_blocks_span(world, 0, &bottom, &top);
    const fwi_cells inside = fwi_cells_common(*cells, &limits);
    if (!fwi_cells_are_empty(&inside) && fwi_cells_count(&inside) == fwi_cells_count(cells) &&
        (bottom <= cells->low[1] || bottom > cells->high[1]))
        return;
    FWI_EACH_CELL(*cells)
    {
        uint16_t *block = &window->blocks[index_of(window, x, y, z)];
        const fwi_cells cell =
            fwi_cells_common((fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0}, &limits);
        if (fwi_cells_are_empty(&cell) || (y == bottom - 1 && *block == FW_AIR))
            *block = wall;
    }
}

typedef struct damage_search {
    fwi_window *window;
    fwi_editor *editor;
    const fwi_materials *materials;
} damage_search;

/* No edit may replace a block whose data is damaged, so such a block must stay where it is. */
static fw_result wall_in_if_damaged(void *user, fwi_record_key cell, fw_error *error)
{
    const damage_search *s = user;
    uint16_t *block = &s->window->blocks[index_of(s->window, cell.x, cell.y, cell.z)];
    const fwi_material material = s->materials->by_id[*block];
    if (!material.yields && !material.falls)
        return FW_OK;
    fwi_record data;
    const fw_result result = fwi_data_read(s->editor->world->edits, cell, &data, error);
    fwi_words_release(s->editor->allocator, data.words);
    if (result != FW_ERROR_FORMAT)
        return result;
    *block = s->materials->wall;
    return FW_OK;
}

fw_result fwi_window_fill(fwi_window *window, fwi_editor *editor, fwi_terrain_cache *cache,
                          const uint32_t rows[FWI_PENDING_ROWS], fwi_cells part,
                          const fwi_materials *materials, uint64_t *work, fw_error *error)
{
    find_needed(window, rows, &part);
    for (int k = 0; k < 3; k++) {
        part.low[k]--;
        part.high[k]++;
    }
    const fwi_cells *cells = &part;
    const fw_world *world = editor->world;
    world->edits->reader.failure = FW_OK; /* another chunk's failure is not this one's */
    *work += fwi_cells_count(cells) / CELLS_PER_WORK;
    fw_result result = find_generated(window, world, cache, cells, work, error);
    if (result != FW_OK)
        return result;

    /* Whole rows lie one after another, so each slice of z is one copy. */
    const size_t length =
        (fwi_cells_size(cells, 1) - 1) * (size_t)FWI_Y_STRIDE + fwi_cells_size(cells, 0);
    for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
        const int32_t at = index_of(window, cells->low[0], cells->low[1], z);
        memcpy(&window->blocks[at], &window->generated[at], length * sizeof *window->blocks);
        memset(&window->notes[at], 0, length * sizeof *window->notes);
    }
    lay_records_over(window, editor, FWI_BLOCK_RECORD, cells, window->blocks);
    window->has_notes = lay_records_over(window, editor, FWI_FLOW_RECORD, cells, window->notes);
    add_walls(window, world, cells, materials->wall);
    result = fwi_terrain_fault(world, cells, error);
    if (result != FW_OK || !editor->table.source || !fwi_summary_has_data(editor->summary))
        return result;
    return fwi_data_visit_cells(world->edits, cells, wall_in_if_damaged,
                                &(damage_search){window, editor, materials}, error);
}
