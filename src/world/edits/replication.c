#include "world/edits/replication.h"

#include "base/maths.h"
#include "world/edits/canopy_cells.h"
#include "world/edits/paint.h"
#include "world/flora/trees.h"

static fwi_table *table_of(const fw_world *world)
{
    return &world->edits->editor->table;
}

fw_world *fwi_replication_begin(const fw_world *world)
{
    return &fwi_transaction_begin(world)->draft.world;
}

void fwi_replication_end(const fw_world *world)
{
    fwi_transaction_end(world->edits->editor, FW_CAUSE_SERVER, 0);
}

bool fwi_replication_read(const fw_world *world, fwi_record_key key, fwi_record *out)
{
    fwi_record_slot *slot;
    (void)fwi_table_find(table_of(world), key, &slot, NULL);
    *out = slot ? fwi_slot_hold(slot) : (fwi_record){.key = key};
    return slot != NULL;
}

static int64_t record_at(double metres, double size)
{
    return fwi_floor(fwi_clamp(metres / size, INT32_MIN, INT32_MAX));
}

fwi_record_grid fwi_replication_grid(const fw_world *world, fwi_record_kind kind)
{
    if (kind == FWI_TREE_RECORD)
        return (fwi_record_grid){{FWI_PLOT, 0, FWI_PLOT}, 0};
    if (fwi_kind_is_on_lattice(kind))
        return (fwi_record_grid){fwi_along((fw_vec3){0}, fwi_lattice_cell(world, kind), FWI_CHUNK),
                                 0};
    const double side = fwi_kind_is_data(kind) ? 1 : FWI_CHUNK;
    return (fwi_record_grid){{side, side, side}, fwi_blocks_base(world)};
}

uint32_t fwi_replication_shown_level(const fw_world *world, fwi_record_kind kind, uint32_t level)
{
    uint32_t first, end = level + 1;
    if (kind == FWI_PAINT_RECORD)
        fwi_paint_ground_levels(world, level, &first, &end);
    else if (kind == FWI_CANOPY_RECORD)
        fwi_canopy_shown_levels(world, level, &first, &end);
    return fwi_maxu(end, 1) - 1;
}

fwi_record_key fwi_replication_key_at(const fw_world *world, fwi_record_kind kind, fw_vec3 place)
{
    const fwi_record_grid grid = fwi_replication_grid(world, kind);
    return fwi_key_at(kind, record_at(place.x, grid.size.x),
                      grid.size.y > 0 ? record_at(place.y - grid.base_y, grid.size.y) : 0,
                      record_at(place.z, grid.size.z), 0);
}

bool fwi_replication_locate_tree(const fw_world *world, uint64_t id, fw_region *out)
{
    fwi_snapshot snapshot;
    const bool found = fwi_tree_locate(fwi_snapshot_take(world, &snapshot), id, out);
    fwi_snapshot_release(&snapshot);
    return found;
}

void fwi_replication_revisions(fw_world *world, fwi_revision_visitor visit, void *user)
{
    fwi_table *table = table_of(world);
    for (size_t i = 0; i < table->watched_count; i++) {
        const fwi_record before = ((const fwi_record *)table->watched.data)[i];
        fwi_record_slot *slot = fwi_table_peek(table, before.key);
        slot->watched = false;
        if (visit)
            visit(user, &(fwi_record){slot->key, slot->words, slot->children, slot->removed},
                  before.words);
        fwi_words_release(table->allocator, before.words);
    }
    table->watched_count = 0;
}

bool fwi_replication_watch(fw_world *world, bool watched)
{
    fwi_table *table = table_of(world);
    if (table->is_watched == watched)
        return false;
    fwi_replication_revisions(world, NULL, NULL);
    table->is_watched = watched;
    return true;
}

/* A replica watches only its own edits, so its list holds the server's state of each record. */
bool fwi_replication_rewind(fw_world *world)
{
    fwi_table *table = table_of(world);
    bool ok = true;
    if (!table->is_replica) /* it is set before there are readers, who take no lock for it */
        table->is_replica = true;
    table->is_watched = false;
    for (size_t i = table->watched_count; ok && i-- > 0;) { /* so a child goes before its parent */
        const fwi_record before = ((const fwi_record *)table->watched.data)[i];
        const fwi_record_slot *slot = fwi_table_peek(table, before.key);
        if (before.removed && !slot->children)
            ok = slot->removed || fwi_table_remove(table, before.key);
        else if (slot->words != before.words)
            ok = fwi_table_put(table, before.key, fwi_words_hold(before.words));
    }
    fwi_table_end_step(table, true);
    fwi_replication_watch(world, true);
    return ok;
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

bool fwi_replication_put(fw_world *world, fwi_record_key key, fwi_words *words)
{
    fwi_table *table = table_of(world);
    const fwi_record_slot *slot = fwi_table_peek(table, key);
    fwi_difference d = {slot ? slot->words : NULL, words, .stride = fwi_entry_words(key)};
    while (words && !fwi_kind_is_data(key.kind) && fwi_difference_next(&d))
        fwi_summary_take_in(&table->draft->summary, key, &words->at[d.after - d.added], d.added);
    table->is_watched = false;
    const bool ok = fwi_table_put(table, key, words);
    fwi_table_end_step(table, ok);
    table->is_watched = table->is_replica;
    return ok;
}

static bool remove_below(fwi_table *table, fwi_record_key key)
{
    const fwi_record_slot *slot = fwi_table_peek(table, key);
    if (!slot || slot->removed)
        return true;
    for (int i = 0, children = slot->children; i < 8; i++)
        if (children >> i & 1 && !remove_below(table, fwi_key_child(key, i)))
            return false;
    return fwi_table_remove(table, key);
}

bool fwi_replication_forget(fw_world *world, fwi_record_key key)
{
    fwi_table *table = table_of(world);
    table->is_watched = false;
    const bool ok = remove_below(table, key);
    fwi_table_end_step(table, ok);
    table->is_watched = table->is_replica;
    return ok;
}
