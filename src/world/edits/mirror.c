#include "world/edits/mirror.h"

#include "world/blocks/blocks.h"
#include "world/edits/plots.h"

void fwi_mirror_begin(const fw_world *world)
{
    fwi_edits_enter(world->edits);
}

void fwi_mirror_end(const fw_world *world)
{
    fwi_edits_leave(world->edits);
}

bool fwi_mirror_read(const fw_world *world, fwi_record_key key, fwi_record *out)
{
    fwi_slot *slot;
    (void)fwi_table_find(world->edits, key, &slot, NULL);
    *out = slot ? fwi_slot_hold(slot) : (fwi_record){.key = key};
    return slot != NULL;
}

static int64_t record_at(double metres, double size)
{
    return fwi_floor(fwi_clamp(metres / size, INT32_MIN, INT32_MAX));
}

fwi_record_grid fwi_mirror_grid(const fw_world *world, fwi_record_kind kind)
{
    if (kind == FWI_TREE_RECORD)
        return (fwi_record_grid){{FWI_PLOT, 0, FWI_PLOT}, 0};
    if (kind == FWI_GROUND_RECORD)
        return (fwi_record_grid){{FWI_CHUNK * world->cell_x, 0, FWI_CHUNK * world->cell_z}, 0};
    return (fwi_record_grid){{FWI_CHUNK, FWI_CHUNK, FWI_CHUNK}, fwi_blocks_base(world)};
}

fwi_record_key fwi_mirror_key_at(const fw_world *world, fwi_record_kind kind, fw_vec3 place)
{
    const fwi_record_grid grid = fwi_mirror_grid(world, kind);
    return fwi_key_at(kind, record_at(place.x, grid.size.x),
                      grid.size.y > 0 ? record_at(place.y - grid.base_y, grid.size.y) : 0,
                      record_at(place.z, grid.size.z), 0);
}

void fwi_mirror_revisions(fw_world *world, fwi_revision_visitor visit, void *user)
{
    fwi_table *table = &world->edits->table;
    for (size_t i = 0; i < table->revised_count; i++) {
        const fwi_record before = ((const fwi_record *)table->revised.data)[i];
        fwi_slot *slot = fwi_table_peek(table, before.key);
        slot->revised = false;
        if (visit)
            visit(user, &(fwi_record){slot->key, slot->words, slot->children, slot->removed},
                  before.words);
        fwi_words_release(world->edits->allocator, before.words);
    }
    table->revised_count = 0;
}

bool fwi_mirror_watch(fw_world *world, bool watched)
{
    fwi_table *table = &world->edits->table;
    if (table->watched == watched)
        return false;
    fwi_mirror_revisions(world, NULL, NULL);
    table->watched = watched;
    return true;
}

bool fwi_mirror_rewind(fw_world *world)
{
    fwi_edits *edits = world->edits;
    while (edits->history.newest)
        if (fw_world_undo(world, NULL) != FW_OK)
            return false;
    fwi_history_destroy(edits);
    edits->history = (fwi_history){0};
    edits->table.dirty_count = 0; /* nobody takes a batch of it */
    return true;
}

static bool next_is_equal(const fwi_difference *d)
{
    return d->old && d->new && d->before < d->old->count &&
           d->after < d->new->count &&memcmp(&d->old->at[d->before], &d->new->at[d->after],
                                             d->stride * sizeof(uint64_t)) ==
               0;
}

bool fwi_difference_next(fwi_difference *d)
{
    d->kept = d->dropped = d->added = 0;
    for (; next_is_equal(d); d->kept += d->stride) {
        d->before += d->stride;
        d->after += d->stride;
    }
    while (!next_is_equal(d)) {
        const bool old_left = d->old && d->before < d->old->count;
        const bool new_left = d->new && d->after < d->new->count;
        if (old_left && (!new_left || d->old->at[d->before] <= d->new->at[d->after])) {
            d->before += d->stride;
            d->dropped += d->stride;
        } else if (new_left) {
            d->after += d->stride;
            d->added += d->stride;
        } else {
            break;
        }
    }
    return d->dropped || d->added;
}

/* In metres. Among blocks it is the whole column that the tree may stand in. */
static fwi_cells box_of_tree(const fw_world *world, const fwi_planting *tree)
{
    fw_region r = {tree->x, tree->z, tree->x, tree->z};
    if (!fwi_is_planted(tree->id) && !fwi_tree_locate(world, tree->id, &r))
        return (fwi_cells){0};
    const fwi_reach *most = &world->flora->reaches[0];
    const int64_t wide = fwi_is_blocks(world) ? (int64_t)(most->radius + most->height / 14) + 6 : 1;
    const int64_t tall = 3 * (int64_t)FW_MAX_HEIGHT;
    return (fwi_cells){{fwi_floor(r.x0) - wide, -tall, fwi_floor(r.z0) - wide},
                       {fwi_floor(r.x1) + wide, tall, fwi_floor(r.z1) + wide},
                       0};
}

/* Widens the summary by those entries, and `box` too. */
static void take_in(fwi_edits *edits, fwi_record_key key, const fwi_words *words, uint32_t end,
                    uint32_t count, fwi_cells *box)
{
    fwi_summary *summary = &edits->summary;
    for (uint32_t n = end - count; words && n < end; n += fwi_entry_words(key)) {
        fwi_cells one;
        if (key.kind == FWI_TREE_RECORD) {
            const fwi_planting tree = fwi_planting_at(words, n);
            one = box_of_tree(edits->world, &tree);
            summary->planted |= fwi_is_planted(tree.id);
        } else {
            one = fwi_run_box(key, words->at[n]);
        }
        if (key.kind == FWI_GROUND_RECORD) {
            summary->lowest = fwi_minf(summary->lowest, fwi_run_height(words->at[n]));
            summary->highest = fwi_maxf(summary->highest, fwi_run_height(words->at[n]));
            one.high[1] = 1;
        }
        *box = fwi_cells_around(*box, &one);
    }
}

static void announce(fwi_edits *edits, fwi_record_key key, const fwi_words *old,
                     const fwi_words *new)
{
    const fw_world *world = edits->world;
    fwi_change change = {.levels = key.level + 1};
    for (fwi_difference d = {old, new, .stride = fwi_entry_words(key)}; fwi_difference_next(&d);) {
        take_in(edits, key, old, d.before, d.dropped, &change.cells);
        take_in(edits, key, new, d.after, d.added, &change.cells);
    }
    if (fwi_cells_are_empty(&change.cells))
        return;
    if (key.kind == FWI_TREE_RECORD) {
        change.levels = fwi_is_blocks(world) ? FWI_CANOPY_LEVEL : 0;
        atomic_store(&edits->planted, edits->summary.planted);
        atomic_fetch_add(&edits->tree_revision, 1);
    } else {
        edits->summary.bounds[key.kind] =
            fwi_cells_around(edits->summary.bounds[key.kind], &change.cells);
    }
    for (int k = 0; key.kind == FWI_GROUND_RECORD && k < 3; k += 2) {
        const double cell = k ? world->cell_z : world->cell_x;
        change.cells.low[k] = fwi_floor((double)(change.cells.low[k] - (1 << key.level)) * cell);
        change.cells.high[k] = fwi_floor((double)change.cells.high[k] * cell) + 1;
    }
    fwi_journal_add(&edits->journal, &change);
}

bool fwi_mirror_put(fw_world *world, fwi_record_key key, fwi_words *words)
{
    fwi_edits *edits = world->edits;
    fwi_slot *slot;
    if (fwi_table_claim(edits, key, &slot, NULL) != FW_OK) {
        fwi_words_release(edits->allocator, words);
        return false;
    }
    announce(edits, key, slot->words, words);
    fwi_table_exchange(edits, slot, words);
    return true;
}

void fwi_mirror_forget(fw_world *world, fwi_record_key key)
{
    fwi_edits *edits = world->edits;
    const fwi_slot *slot = fwi_table_peek(&edits->table, key);
    if (!slot)
        return;
    announce(edits, key, slot->words, NULL);
    for (int i = 0, children = slot->children; i < 8; i++)
        if (children >> i & 1)
            fwi_mirror_forget(world, fwi_key_child(key, i));
    fwi_table_remove(edits, key);
}
