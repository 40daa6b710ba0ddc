/* The calls that all edits go through. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "world/edits/data_edits.h"
#include "world/edits/plots.h"
#include "world/edits/replication.h"
#include "world/lifetime.h"

static fw_result dispatch(fwi_editor *editor, const fw_edit *edit, fw_error *error)
{
    switch (edit->kind) {
    case FW_EDIT_SET:
        return fwi_edit_fill(
            editor, &(fw_fill_edit){{edit->set.place, edit->set.place}, edit->set.block}, error);
    case FW_EDIT_FILL:
        return fwi_edit_fill(editor, &edit->fill, error);
    case FW_EDIT_STAMP:
        return fwi_edit_stamp(editor, &edit->stamp, error);
    case FW_EDIT_WRITE:
        return fwi_edit_write_blocks(editor, &edit->write, error);
    case FW_EDIT_DATA:
        return fwi_edit_data(editor, &edit->data, error);
    case FW_EDIT_RAISE:
        return fwi_edit_raise(editor, &edit->raise, error);
    case FW_EDIT_FLATTEN:
        return fwi_edit_flatten(editor, &edit->flatten, error);
    case FW_EDIT_LAKE:
        return fwi_edit_lake(editor, &edit->lake, error);
    case FW_EDIT_SMOOTH:
        return fwi_edit_smooth(editor, &edit->smooth, error);
    case FW_EDIT_RAMP:
        return fwi_edit_ramp(editor, &edit->ramp, error);
    case FW_EDIT_ROAD:
        return fwi_edit_road(editor, &edit->road, error);
    case FW_EDIT_FELL:
        return fwi_edit_fell(editor, edit->fell.id, error);
    case FW_EDIT_PLANT:
        return fwi_edit_plant(editor, &edit->plant, error);
    case FW_EDIT_PAINT:
        return fwi_edit_paint(editor, &edit->paint, error);
    }
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an edit has the unknown kind %d",
                    (int)edit->kind);
}

static fw_result begin_step(fwi_editor *editor, bool with_history, fw_error *error)
{
    editor->history.is_logging = with_history && !editor->table.is_replica;
    return fwi_editor_provide_scratch(editor) ? FW_OK : FWI_NO_MEMORY(error, "the edit");
}

/* Keeps the step if `result` is FW_OK, and else takes it all back. Returns how it went. */
static fw_result end_step(fwi_editor *editor, fw_result result, bool joined, fw_error *error)
{
    if (result == FW_OK && !fwi_history_push(&editor->history, joined))
        result = FWI_NO_MEMORY(error, "the edit");
    fwi_history_discard(&editor->history);
    fwi_table_end_step(&editor->table, result == FW_OK);
    fwi_disturbances_end_step(&editor->disturbances, editor->allocator, result == FW_OK);
    return result;
}

static fw_result apply_edits(fwi_editor *editor, const fw_edit *edits, uint32_t count,
                             fw_error *error)
{
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < count && result == FW_OK; i++) {
        result = dispatch(editor, &edits[i], error);
        if (result == FW_OK)
            result = fwi_patch_carry_up(editor, error);
        if (result == FW_OK && editor->scratch->unsettled_count > 0)
            result = fwi_edit_settle_banks(editor, error);
    }
    return result;
}

bool fwi_replication_can_edit(fw_world *world, const fw_edit *edits, uint32_t count)
{
    fwi_editor *editor = fwi_transaction_begin(world);
    const bool can = begin_step(editor, false, NULL) == FW_OK &&
                     apply_edits(editor, edits, count, NULL) == FW_OK;
    (void)end_step(editor, FW_ERROR_REFUSED, false, NULL);
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    return can;
}

fw_result fw_world_edit(fw_world *world, const fw_edit *edits, uint32_t count, fw_error *error)
{
    fw_result result = fwi_world_check_open(world, error);
    if (result != FW_OK || count == 0)
        return result;
    if (!edits)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "edits is NULL");
    const bool is_within_transaction = world->edits->kind == FWI_DRAFT_EDITS;
    fwi_editor *editor =
        is_within_transaction ? world->edits->editor : fwi_transaction_begin(world);
    result = begin_step(editor, !edits[0].no_undo, error);
    if (result == FW_OK)
        result = apply_edits(editor, edits, count, error);
    result = end_step(editor, result, edits[0].joined, error);
    if (!is_within_transaction)
        fwi_transaction_end(editor, FW_CAUSE_EDIT, edits[0].tag);
    return result;
}

static fw_result play(void *user, const fwi_undo_entry *entry, const uint64_t *words,
                      fw_error *error)
{
    if (entry->kind == FWI_UNDO_CARRY_UP)
        return fwi_patch_carry_up(user, error);
    if (entry->kind == FWI_UNDO_RUNS)
        return fwi_patch_apply_runs(user, entry->key, words, entry->count, error);
    if (entry->kind == FWI_UNDO_DATA)
        return fwi_data_restore(user, entry, words, error);
    return fwi_edit_plot(user, entry->key, words, entry->kind == FWI_UNDO_ADD_TREE, error);
}

static fw_result step_through_history(fw_world *world, fw_change_cause cause, fw_error *error)
{
    fw_result result = fwi_world_check_open(world, error);
    if (result != FW_OK)
        return result;
    fwi_editor *editor = fwi_transaction_begin(world);
    result = begin_step(editor, true, error);
    if (result == FW_OK)
        result = (cause == FW_CAUSE_UNDO ? fwi_history_undo
                                         : fwi_history_redo)(&editor->history, play, editor, error);
    fwi_table_end_step(&editor->table, result == FW_OK);
    fwi_disturbances_end_step(&editor->disturbances, editor->allocator, result == FW_OK);

    /* Edits that kept no history may have put water behind a dam that is now undone. */
    if (result == FW_OK && editor->scratch->unsettled_count > 0) {
        editor->history.is_logging = false;
        fwi_table_end_step(&editor->table, fwi_edit_settle_banks(editor, NULL) == FW_OK);
    }
    fwi_transaction_end(editor, cause, 0);
    return result;
}

fw_result fw_world_undo(fw_world *world, fw_error *error)
{
    return step_through_history(world, FW_CAUSE_UNDO, error);
}

fw_result fw_world_redo(fw_world *world, fw_error *error)
{
    return step_through_history(world, FW_CAUSE_REDO, error);
}

static fw_result import_record(fwi_editor *editor, const fwi_record *record, fw_error *error)
{
    if (fwi_kind_is_data(record->key.kind))
        return fwi_data_import(editor, record, error);
    const fwi_words *words = record->words;
    if (!fwi_kind_is_sim(record->key.kind))
        fwi_summary_take_in(editor->summary, record->key, words->at, words->count);
    if (record->key.kind == FWI_TREE_RECORD || fwi_kind_is_sim(record->key.kind))
        return fwi_table_splice(&editor->table, record->key, 0, 0, words->at, words->count, error);
    const fw_result result =
        fwi_patch_apply_runs(editor, record->key, words->at, words->count, error);
    return result == FW_OK ? fwi_patch_carry_up(editor, error) : result;
}

fw_result fwi_records_import(fw_world *world, const fwi_record *record, fw_error *error)
{
    /* The canopy may show trees that are lost, so it is derived again when the save is opened. */
    if (fwi_words_count(record->words) == 0 || record->key.kind == FWI_CANOPY_RECORD)
        return FW_OK;
    fwi_editor *editor = fwi_transaction_begin(world);
    fw_result result = begin_step(editor, false, error);
    if (result == FW_OK)
        result = import_record(editor, record, error);
    result = end_step(editor, result, false, error);
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    return result;
}
