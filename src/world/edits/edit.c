/* The layer's life, and the one call that all edits go through. */
#include "world/edits/plots.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/world.h"

fwi_edits *fwi_edits_create(const fw_world *world)
{
    fwi_edits *edits = fwi_alloc_zeroed(&world->desc->allocator, sizeof *edits);
    if (!edits || !fwi_mutex_init_nesting(&edits->mutex)) {
        fwi_free(world->desc->allocator, edits);
        return NULL;
    }
    edits->world = world;
    edits->allocator = &world->desc->allocator;
    edits->summary.lowest = (float)FW_MAX_HEIGHT;
    edits->summary.highest = (float)-FW_MAX_HEIGHT;
    return edits;
}

void fwi_edits_destroy(fwi_edits *edits)
{
    if (!edits)
        return;
    fwi_mutex_destroy(&edits->mutex);
    fwi_history_destroy(edits);
    fwi_table_destroy(edits);
    fwi_free(*edits->allocator, edits->more_faults.data);
    if (edits->workshop)
        fwi_free(*edits->allocator, edits->workshop->touched.data);
    fwi_free(*edits->allocator, edits->workshop);
    fwi_free(*edits->allocator, edits);
}

static bool clear_workshop(fwi_edits *edits)
{
    if (!edits->workshop) {
        edits->workshop = fwi_alloc(edits->allocator, sizeof *edits->workshop);
        if (!edits->workshop)
            return false;
        edits->workshop->touched = (fwi_buffer){0};
    }
    edits->workshop->touched_count = 0;
    return true;
}

static fw_result apply(fwi_edits *edits, const fw_edit *edit, fw_error *error)
{
    if (!clear_workshop(edits))
        return FWI_NO_MEMORY(error, "the edit");
    switch (edit->kind) {
    case FW_EDIT_SET:
        return fwi_edit_fill(
            edits, &(fw_fill_edit){{edit->set.place, edit->set.place}, edit->set.block}, error);
    case FW_EDIT_FILL:
        return fwi_edit_fill(edits, &edit->fill, error);
    case FW_EDIT_STAMP:
        return fwi_edit_stamp(edits, &edit->stamp, error);
    case FW_EDIT_RAISE:
        return fwi_edit_raise(edits, &edit->raise, error);
    case FW_EDIT_FLATTEN:
        return fwi_edit_flatten(edits, &edit->flatten, error);
    case FW_EDIT_FELL:
        return fwi_edit_fell(edits, edit->fell.id, error);
    case FW_EDIT_PLANT:
        return fwi_edit_plant(edits, &edit->plant, error);
    }
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an edit has the unknown kind %d",
                    (int)edit->kind);
}

fw_result fw_world_edit(fw_world *world, const fw_edit *edits, uint32_t count, fw_error *error)
{
    if (count == 0)
        return FW_OK;
    if (!edits)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "edits is NULL");
    fw_result result = FW_OK;
    fwi_edits_enter(world->edits);
    for (uint32_t i = 0; i < count && result == FW_OK; i++)
        result = apply(world->edits, &edits[i], error);
    result = fwi_step_end(world->edits, result, edits[0].joined, error);
    fwi_edits_leave(world->edits);
    return result;
}

static fw_result import_runs(fwi_edits *edits, const fwi_record *record, fw_error *error)
{
    if (!clear_workshop(edits))
        return FWI_NO_MEMORY(error, "the edit");
    const fwi_record_kind kind = record->key.kind;
    fwi_run_list *patch = &edits->workshop->patch;
    fwi_summary *summary = &edits->summary;
    fwi_cells part = {0};
    for (patch->count = 0; patch->count < record->words->count; patch->count++) {
        const uint64_t run = patch->at[patch->count] = record->words->at[patch->count];
        const fwi_cells box = fwi_run_box(record->key, run);
        part = fwi_cells_around(part, &box);
        if (kind == FWI_GROUND_RECORD) {
            summary->lowest = fwi_minf(summary->lowest, fwi_run_height(run));
            summary->highest = fwi_maxf(summary->highest, fwi_run_height(run));
        }
    }
    const fw_result result = fwi_patch_apply(edits, kind, &part, error);
    return result == FW_OK ? fwi_patch_carry_up(edits, kind, &(uint32_t){0}, error) : result;
}

static fw_result import_trees(fwi_edits *edits, const fwi_record *record, fw_error *error)
{
    const fwi_words *words = record->words;
    edits->summary.planted |= fwi_is_planted(words->at[words->count - FWI_PLANTING_WORDS]);
    atomic_store(&edits->planted, edits->summary.planted);
    return fwi_step_splice(edits, record->key, 0, 0, words->at, words->count, error);
}

fw_result fwi_records_import(fw_world *world, const fwi_record *record, fw_error *error)
{
    if (fwi_words_count(record->words) == 0)
        return FW_OK;
    fwi_edits *edits = world->edits;
    fwi_edits_enter(edits);
    fw_result result =
        (record->key.kind == FWI_TREE_RECORD ? import_trees : import_runs)(edits, record, error);
    result = fwi_step_end(edits, result, false, error);
    fwi_edits_leave(edits);
    return result;
}

fw_edit_stats fw_world_edit_statistics(const fw_world *world)
{
    fwi_edits *edits = world->edits;
    fwi_mutex_lock(&edits->mutex);
    const fw_edit_stats stats = {.revision = atomic_load(&edits->journal.count),
                                 .undo_steps = edits->history.undo_count,
                                 .redo_steps = edits->history.redo_count,
                                 .resident_bytes = edits->table.bytes,
                                 .history_bytes = edits->history.bytes,
                                 .loads = edits->table.loads};
    fwi_mutex_unlock(&edits->mutex);
    return stats;
}
