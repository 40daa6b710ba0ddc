/* Reads the lakes that edits have made: levels of water at some corners of the lattice. */
#include "world/edits/editor.h"

#include "base/maths.h"

bool fwi_lakes_touch(const fw_world *world, fw_region region)
{
    if (!fwi_edits_summary(world->edits).has_top[FWI_LAKE_RECORD])
        return false;
    fwi_cells records = fwi_cells_coarser(
        (fwi_cells){
            {fwi_floor(region.x0 / world->cell_x), 0, fwi_floor(region.z0 / world->cell_z)},
            {fwi_floor(region.x1 / world->cell_x) + 2, 1, fwi_floor(region.z1 / world->cell_z) + 2},
            0},
        FWI_CHUNK_SHIFT);
    records.level = 0;
    while (records.high[0] - records.low[0] > 2 || records.high[2] - records.low[2] > 2)
        records = fwi_cells_coarser(records, 1);

    fwi_edits storage;
    fwi_edits *edits = fwi_edits_pin(world->edits, &storage);
    bool touches = records.level >= FWI_TOP_LEVEL;
    FWI_EACH_CELL(records)
    {
        touches = touches || fwi_table_has(&edits->editor->table, &edits->reader,
                                           fwi_key_at(FWI_LAKE_RECORD, x, y, z, records.level));
    }
    fwi_edits_unpin(&storage);
    return touches;
}

/* Keeps the record that was read last for each parity of x and z, so a cell's four never clash. */
typedef struct lake_reader {
    fwi_edits *edits;
    uint32_t level;
    fwi_record records[4];
} lake_reader;

static float lake_at_corner(lake_reader *r, int64_t x, int64_t z)
{
    const fwi_record_key key =
        fwi_key_at(FWI_LAKE_RECORD, x >> FWI_CHUNK_SHIFT, 0, z >> FWI_CHUNK_SHIFT, r->level);
    fwi_record *record = &r->records[(key.x & 1) | (key.z & 1) << 1];
    if (!fwi_keys_are_equal(record->key, key)) {
        fwi_words_release(r->edits->editor->allocator, record->words);
        *record = (fwi_record){key, .words = fwi_edits_read(r->edits, key).words};
    }
    const fwi_words *runs = record->words;
    const uint32_t place = fwi_place(x, 0, z), n = fwi_runs_seek(runs, 0, place);
    return runs && n < runs->count && fwi_run_first(runs->at[n]) <= place
               ? fwi_run_height(runs->at[n])
               : -INFINITY;
}

/* `across` and `down` are in the cells of the reader's level. */
static float lake_around(lake_reader *r, double across, double down)
{
    const int64_t x = fwi_floor(across), z = fwi_floor(down);
    float level = -INFINITY;
    for (int64_t j = z; j <= z + (down > (double)z); j++)
        for (int64_t i = x; i <= x + (across > (double)x); i++)
            level = fwi_maxf(level, lake_at_corner(r, i, j));
    return level;
}

/*
 * Between the corners of a coarse lattice, a lake would show beyond its dam. But a client has only
 * the coarse records of a far lake, so it must make do with them.
 */
static bool lattice_serves(const fw_world *world, const fw_axis *axis, double cell)
{
    const double origin = axis->origin / cell, step = axis->step / cell;
    return step >= 1 && (world->edits->editor->table.is_replica ||
                         (origin == floor(origin) && step == floor(step)));
}

bool fwi_lakes_apply(const fw_world *world, const fw_axis *x, const fw_axis *z, float *levels,
                     float *flow_x, float *flow_z)
{
    if (!fwi_lakes_touch(world,
                         (fw_region){fwi_axis_at(x, 0), fwi_axis_at(z, 0),
                                     fwi_axis_at(x, x->count - 1), fwi_axis_at(z, z->count - 1)}))
        return false;
    lake_reader r = {.edits = world->edits};
    while (r.level + 1 < FWI_BLOCK_LEVELS &&
           lattice_serves(world, x, world->cell_x * (2 << r.level)) &&
           lattice_serves(world, z, world->cell_z * (2 << r.level)))
        r.level++;

    /* Steps that are powers of two of the cell's size stay exact, and so hit corners. */
    const double wide = world->cell_x * (1 << r.level), deep = world->cell_z * (1 << r.level);
    const fw_axis across = {x->origin / wide, x->step / wide, x->first, x->count};
    const fw_axis down = {z->origin / deep, z->step / deep, z->first, z->count};
    bool changed = false;
    for (uint32_t j = 0, n = 0; j < z->count; j++) {
        for (uint32_t i = 0; i < x->count; i++, n++) {
            const float level = lake_around(&r, fwi_axis_at(&across, i), fwi_axis_at(&down, j));
            if (!(level > levels[n]))
                continue;
            changed = true;
            levels[n] = level;
            if (flow_x)
                flow_x[n] = flow_z[n] = 0;
        }
    }
    for (size_t i = 0; i < FWI_COUNT(r.records); i++)
        fwi_words_release(r.edits->editor->allocator, r.records[i].words);
    return changed;
}
