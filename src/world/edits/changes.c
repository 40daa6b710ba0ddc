#include "world/edits/changes.h"

#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/block_data.h"
#include "world/edits/canopy_cells.h"
#include "world/edits/feed.h"
#include "world/edits/paint.h"
#include "world/edits/plots.h"
#include "world/edits/replication.h"

typedef struct announcer {
    fwi_editor *editor;
    fw_change common;       /* the cause and the tag */
    const fw_world *before; /* NULL until it is needed */
    fwi_snapshot snapshot;
} announcer;

static const fw_world *world_before(announcer *a)
{
    if (!a->before)
        a->before = fwi_snapshot_take(a->editor->live_world, &a->snapshot);
    return a->before;
}

/* A corner that moves tilts the cells of its level on both sides of it. */
static fwi_cells corners_in_metres(const fw_world *world, fwi_cells corners, fwi_record_key key)
{
    const int64_t step = (int64_t)1 << key.level;
    const fw_vec3 size = fwi_lattice_cell(world, key.kind);
    const double cell[3] = {size.x, 0, size.z};
    const int64_t beyond = key.kind == FWI_PAINT_RECORD ? step / 2 : 0; /* see paint.h */
    for (int k = 0; k < 3; k++) {
        corners.low[k] = fwi_floor((double)(corners.low[k] - step) * cell[k]);
        corners.high[k] = fwi_floor((double)(corners.high[k] + beyond) * cell[k]) + 1;
    }
    return corners;
}

static fw_block_place place_of(int64_t x, int64_t y, int64_t z)
{
    return (fw_block_place){(int32_t)x, (int32_t)y, (int32_t)z};
}

/* `cells` is in blocks in a block world, and in metres on smooth ground. */
static fw_change describe(const announcer *a, fw_change_kind kind, const fwi_cells *cells)
{
    const int64_t base = fwi_blocks_base(a->editor->world);
    fw_change change = a->common;
    change.kind = kind;
    change.place = place_of(cells->low[0], cells->low[1] + base, cells->low[2]);
    change.box = (fw_block_box){
        change.place, place_of(cells->high[0] - 1, cells->high[1] + base - 1, cells->high[2] - 1)};
    return change;
}

/* Sampling both worlds gives the generated block wherever there is no edit. */
static void feed_blocks(announcer *a, const fwi_cells *cells)
{
    fwi_editor *editor = a->editor;
    const bool has_room = fwi_feeds_have_room(editor->feeds) && fwi_editor_provide_scratch(editor);
    uint16_t *old = has_room ? editor->scratch->other_blocks : NULL;
    uint16_t *new = has_room ? editor->scratch->blocks : NULL;
    if (!has_room || !fwi_blocks_sample(world_before(a), cells, true, old) ||
        !fwi_blocks_sample(editor->world, cells, true, new) || a->before->edits->reader.failure ||
        editor->world->edits->reader.failure) {
        const fw_change whole = describe(a, FW_CHANGE_OVERFLOW, cells);
        fwi_feeds_add(editor->feeds, &whole);
        return;
    }
    FWI_EACH_CELL(*cells)
    {
        const size_t n = fwi_cells_index(cells, x, y, z);
        if (old[n] == new[n])
            continue;
        fw_change change =
            describe(a, FW_CHANGE_BLOCK, &(fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0});
        change.old_block = old[n];
        change.new_block = new[n];
        fwi_feeds_add(editor->feeds, &change);
    }
}

static void announce_runs(announcer *a, fwi_record_key key, fwi_cells changed)
{
    fwi_change change = {changed, key.level, key.level + 1u, false};
    if (fwi_cells_are_empty(&change.cells))
        return;
    if (key.kind == FWI_CANOPY_RECORD) {
        change = fwi_canopy_change(a->editor->world, changed, key.level);
        fwi_change_log_add(&a->editor->changes, key, &change);
        return;
    }
    if (fwi_kind_is_on_lattice(key.kind))
        change.cells = corners_in_metres(a->editor->world, change.cells, key);
    /* A tile keeps its parent's vertices. An edit outdates both, but a server sends levels apart.
     */
    if (fwi_kind_is_on_lattice(key.kind) && a->common.cause == FW_CAUSE_SERVER)
        change.first_level = 0;
    if (key.kind == FWI_PAINT_RECORD)
        fwi_paint_ground_levels(a->editor->world, key.level, &change.first_level,
                                &change.end_level);
    fwi_change_log_add(&a->editor->changes, key, &change);
    if (!a->editor->feeds || key.level > 0)
        return;
    if (key.kind == FWI_BLOCK_RECORD) {
        feed_blocks(a, &change.cells);
    } else {
        const fw_change_kind kind = key.kind == FWI_LAKE_RECORD    ? FW_CHANGE_WATER
                                    : key.kind == FWI_PAINT_RECORD ? FW_CHANGE_PAINT
                                                                   : FW_CHANGE_GROUND;
        const fw_change told = describe(a, kind, &change.cells);
        fwi_feeds_add(a->editor->feeds, &told);
    }
}

/* For a tree that could not be located, as when the host's terrain failed. */
static void announce_plot(const announcer *a, fwi_record_key key)
{
    const fwi_cells cells = fwi_plot_cells(a->editor->world, key);
    fwi_change_log_add(&a->editor->changes, key, &(fwi_change){cells, 0, FWI_CANOPY_LEVEL, false});
    const fw_change whole = describe(a, FW_CHANGE_OVERFLOW, &cells);
    fwi_feeds_add(a->editor->feeds, &whole);
}

static void announce_tree(announcer *a, fwi_record_key key, uint64_t id, bool stands_now)
{
    const fw_world *world = stands_now ? a->editor->world : world_before(a);
    fwi_tree found;
    const fw_result result = fwi_tree_find(world, id, &found, NULL);
    if (result == FW_ERROR_NOT_FOUND) /* a server sent the felling of a tree that never stood */
        return;
    if (!found.tree.species) {
        announce_plot(a, key);
        return;
    }
    const fwi_change change = {fwi_tree_cells(world, &found), 0,
                               fwi_is_blocks(world) ? FWI_CANOPY_LEVEL : 0, false};
    fwi_change_log_add(&a->editor->changes, key, &change);
    fw_change told =
        describe(a, stands_now ? FW_CHANGE_TREE_ADDED : FW_CHANGE_TREE_REMOVED, &change.cells);
    const fw_vec3 foot = found.tree.position;
    told.place = place_of(fwi_floor(foot.x), fwi_floor(foot.y), fwi_floor(foot.z));
    told.tree = id;
    fwi_feeds_add(a->editor->feeds, &told);
}

/* An entry records a planting or a felling. So a new entry may add a tree or remove one. */
static void announce_trees(announcer *a, const fwi_record *before, const fwi_words *after)
{
    fwi_difference d = {before->words, after, .stride = FWI_PLANTING_WORDS};
    while (fwi_difference_next(&d)) {
        for (uint32_t n = d.before - d.dropped; n < d.before; n += d.stride)
            announce_tree(a, before->key, d.old->at[n], !fwi_is_planted(d.old->at[n]));
        for (uint32_t n = d.after - d.added; n < d.after; n += d.stride)
            announce_tree(a, before->key, after->at[n], fwi_is_planted(after->at[n]));
    }
}

/* Data that turns private, or public, leaves one record for another. Only the second tells of it.
 */
static void announce_data(const announcer *a, const fwi_record *before, const fwi_words *after)
{
    fwi_editor *editor = a->editor;
    const fwi_record_key key = before->key;
    const fwi_record_slot *other =
        fwi_table_peek(&editor->table, fwi_key_of_kind(key, key.kind == FWI_PUBLIC_DATA_RECORD
                                                                ? FWI_PRIVATE_DATA_RECORD
                                                                : FWI_PUBLIC_DATA_RECORD));
    if (fwi_words_are_equal(before->words, after) || (!after && other && other->words))
        return;
    fwi_change_log_add_unseen(&editor->changes);
    const fw_change change =
        describe(a, FW_CHANGE_DATA,
                 &(fwi_cells){{key.x, key.y, key.z}, {key.x + 1, key.y + 1, key.z + 1}, 0});
    fwi_feeds_add(editor->feeds, &change);
}

static void announce_record(void *user, const fwi_record *before, const fwi_words *after,
                            const fwi_cells *changed)
{
    announcer *a = user;
    fwi_editor *editor = a->editor;
    const fwi_record_key key = before->key;
    if (fwi_kind_is_sim(key.kind))
        return;
    if (!editor->feeds && !atomic_load(&editor->changes.is_followed))
        fwi_change_log_add(&editor->changes, key, NULL);
    else if (key.kind == FWI_TREE_RECORD)
        announce_trees(a, before, after);
    else if (fwi_kind_is_data(key.kind))
        announce_data(a, before, after);
    else if (changed)
        announce_runs(a, key, *changed);
    else
        announce_runs(a, key,
                      fwi_runs_compare(key, fwi_words_array(before->words),
                                       fwi_words_count(before->words), fwi_words_array(after),
                                       fwi_words_count(after)));
}

void fwi_changes_announce(fwi_editor *editor, fw_change_cause cause, uint32_t tag)
{
    announcer a; /* its snapshot is large, and seldom used */
    a.editor = editor;
    a.common = (fw_change){.cause = cause, .tag = tag};
    a.before = NULL;
    fwi_table_visit_drafts(&editor->table, announce_record, &a);
    if (a.before)
        fwi_snapshot_release(&a.snapshot);
}
