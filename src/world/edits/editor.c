#include "world/edits/editor.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/edits/changes.h"
#include "world/edits/feed.h"

fwi_edits *fwi_edits_create(const fw_world *world)
{
    const fw_world_desc *desc = world->desc;
    fwi_editor *editor = fwi_alloc_zeroed(&desc->allocator, sizeof *editor);
    if (!editor)
        return NULL;
    editor->allocator = &desc->allocator;
    editor->live_world = world;
    editor->live = (fwi_edits){.editor = editor, .kind = FWI_LIVE_EDITS};
    editor->draft.edits = (fwi_edits){.editor = editor, .kind = FWI_DRAFT_EDITS};
    editor->world = &editor->draft.world;
    editor->summary = &editor->draft.edits.reader.summary;
    editor->history.allocator = &desc->allocator;
    editor->history.budget = desc->undo_mb * UINT64_C(1000000);

    const bool has_faults = fwi_faults_init(&editor->faults, world);
    const bool has_log = has_faults && fwi_change_log_init(&editor->changes, &desc->allocator);
    if (has_log &&
        fwi_table_init(&editor->table, desc, &editor->faults, &editor->draft.edits.reader))
        return &editor->live;
    if (has_log)
        fwi_change_log_destroy(&editor->changes);
    if (has_faults)
        fwi_faults_destroy(&editor->faults);
    fwi_free(desc->allocator, editor);
    return NULL;
}

void fwi_edits_destroy(fwi_edits *edits)
{
    if (!edits)
        return;
    fwi_editor *editor = edits->editor;
    fwi_history_destroy(&editor->history);
    fwi_free(*editor->allocator, editor->disturbances.boxes.data);
    fwi_table_destroy(&editor->table);
    fwi_change_log_destroy(&editor->changes);
    fwi_faults_destroy(&editor->faults);
    if (editor->scratch) {
        fwi_free(*editor->allocator, editor->scratch->patched.data);
        fwi_free(*editor->allocator, editor->scratch->unsettled.data);
    }
    fwi_free(*editor->allocator, editor->scratch);
    fwi_free(*editor->allocator, editor);
}

bool fwi_editor_provide_scratch(fwi_editor *editor)
{
    if (!editor->scratch) {
        editor->scratch = fwi_alloc(editor->allocator, sizeof *editor->scratch);
        if (!editor->scratch)
            return false;
        editor->scratch->patched = editor->scratch->unsettled = (fwi_buffer){0};
    }
    editor->scratch->patched_count = editor->scratch->unsettled_count = 0;
    return true;
}

fwi_editor *fwi_transaction_begin(const fw_world *world)
{
    fwi_editor *editor = world->edits->editor;
    fwi_mutex_lock(&editor->table.writer_lock);
    editor->draft.world = *editor->live_world;
    editor->draft.world.edits = &editor->draft.edits;
    editor->draft.edits.reader.failure = FW_OK;
    return editor;
}

/*
 * The table is published before the change log, so that a view or a collider that hears of a change
 * also reads it.
 */
void fwi_transaction_end(fwi_editor *editor, fw_change_cause cause, uint32_t tag)
{
    fwi_changes_announce(editor, cause, tag);
    fwi_table_publish(&editor->table);
    fwi_change_log_publish(&editor->changes);
    fwi_feeds_publish(editor->feeds);
    fwi_mutex_unlock(&editor->table.writer_lock);
}

void fwi_edits_since(fwi_edits *edits, uint64_t *revision, fwi_change_visitor visit, void *user)
{
    fwi_change_log_follow(&edits->editor->changes, revision, visit, user);
}

/*
 * Loads a record again after a lack of memory or a disk error. On success it clears the fault, and
 * has views and colliders rebuild the region.
 */
static void retry(fwi_edits *edits, const fwi_fault *fault)
{
    fwi_editor *editor = edits->editor;
    const bool is_writer = edits->kind == FWI_DRAFT_EDITS;
    fwi_edits storage;
    fwi_record record;
    const fw_result result = fwi_table_read(&editor->table, &fwi_edits_pin(edits, &storage)->reader,
                                            fault->key, false, &record, NULL);
    fwi_edits_unpin(&storage);
    if (result != FW_OK || (!is_writer && !fwi_mutex_try_lock(&editor->table.writer_lock)))
        return;
    fwi_faults_clear(&editor->faults, fault->key);
    const fw_region r = fault->region;
    const int64_t tall = 4 * (int64_t)FW_MAX_HEIGHT;
    const fwi_cells cells = {{fwi_floor(r.x0), -tall, fwi_floor(r.z0)},
                             {fwi_floor(r.x1) + 1, tall, fwi_floor(r.z1) + 1},
                             0};
    fwi_change_log_add(&editor->changes, fault->key,
                       &(fwi_change){cells, 0, FWI_BLOCK_LEVELS, false});
    editor->table.draft->tree_revision++;
    if (!is_writer)
        fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
}

/* Followers may have kept what such a read gave, and nobody knows where it was. */
static void outdate_everything(fwi_editor *editor)
{
    if (!fwi_mutex_try_lock(&editor->table.writer_lock))
        return;
    atomic_store(&editor->faults.has_unlisted, false);
    fwi_change_log_add(&editor->changes, (fwi_record_key){0}, NULL);
    editor->table.draft->tree_revision++;
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
}

/* Another thread's retry may clear a fault, so a snapshot also remembers its own failure. */
fw_result fwi_edits_fault(fwi_edits *edits, fw_region region, fw_error *error)
{
    fwi_faults *faults = &edits->editor->faults;
    if (atomic_load(&faults->has_unlisted))
        outdate_everything(edits->editor);
    fw_result result = edits->reader.failure;
    if (result != FW_OK)
        (void)FWI_FAIL(error, result, "some edits could not be read; try again");
    fwi_fault fault;
    for (uint32_t cursor = UINT32_MAX;
         atomic_load(&faults->count) && fwi_faults_previous(faults, region, &cursor, &fault);) {
        result = FWI_FAIL(error, fault.result, "%s", fault.error.message);
        if (result != FW_ERROR_FORMAT)
            retry(edits, &fault);
    }
    return result;
}

bool fwi_edits_enters_damage(fwi_edits *edits, fw_region from, fw_region to)
{
    return fwi_faults_lie_ahead(&edits->editor->faults, from, to);
}

fw_edit_stats fw_world_edit_statistics(const fw_world *world)
{
    if (!world)
        return (fw_edit_stats){0};
    fwi_editor *editor = world->edits->editor;
    return (fw_edit_stats){.revision = editor->changes.revision,
                           .undo_steps = editor->history.undo_count,
                           .redo_steps = editor->history.redo_count,
                           .resident_bytes = editor->table.bytes,
                           .history_bytes = editor->history.bytes,
                           .loads = editor->table.loads};
}
