#include "sim/moves.h"

#include "base/error.h"
#include "sim/window.h"
#include "world/edits/data_edits.h"
#include "world/edits/patch.h"

static size_t item_size(fwi_group_kind kind)
{
    return kind == FWI_NEW_MARKS ? sizeof(uint64_t) : sizeof(fwi_move);
}

void fwi_moves_clear(fwi_moves *moves)
{
    for (int kind = 0; kind < FWI_GROUP_KINDS; kind++)
        moves->lists[kind].item_count = moves->lists[kind].group_count = 0;
}

void fwi_moves_release(fwi_moves *moves, const fw_allocator *allocator)
{
    for (int kind = 0; kind < FWI_GROUP_KINDS; kind++) {
        fwi_free(*allocator, moves->lists[kind].items.data);
        fwi_free(*allocator, moves->lists[kind].groups.data);
    }
    *moves = (fwi_moves){0};
}

void *fwi_moves_reserve(fwi_moves *moves, const fw_allocator *allocator, fwi_group_kind kind,
                        size_t count)
{
    fwi_move_list *list = &moves->lists[kind];
    return fwi_reserve(allocator, &list->items, (list->item_count + count + 1) * item_size(kind))
               ? (char *)list->items.data + list->item_count * item_size(kind)
               : NULL;
}

bool fwi_moves_add_group(fwi_moves *moves, const fw_allocator *allocator, fwi_group_kind kind,
                         fwi_move_group group)
{
    fwi_move_list *list = &moves->lists[kind];
    if (!fwi_reserve(allocator, &list->groups, (list->group_count + 1) * sizeof group))
        return false;
    group.first = list->item_count;
    ((fwi_move_group *)list->groups.data)[list->group_count++] = group;
    list->item_count += group.count;
    return true;
}

static fw_result set_blocks(fwi_editor *editor, fwi_record_key chunk, const fwi_move *moves,
                            uint32_t count, uint64_t *changes, fw_error *error)
{
    fwi_run_list *patch = &editor->scratch->patch;
    uint32_t used[3] = {0}; /* along each axis, a bit for each coordinate that a change has */
    patch->count = 0;
    for (const fwi_move *move = moves; move < moves + count; move++) {
        if (!move->sets_block)
            continue;
        const uint32_t place = move->place;
        fwi_runs_add(patch, place, place, move->is_generated ? FWI_UNEDITED : move->block);
        used[0] |= 1u << (place & 31);
        used[1] |= 1u << (place >> 10);
        used[2] |= 1u << (place >> 5 & 31);
        ++*changes;
    }
    if (patch->count == 0)
        return FW_OK;
    const fwi_cells part = fwi_chunk_part(chunk, used);
    return fwi_patch_apply(editor, FWI_BLOCK_RECORD, &part, error);
}

static fw_result set_notes(fwi_editor *editor, fwi_record_key chunk, const fwi_move *moves,
                           uint32_t count, fw_error *error)
{
    fwi_run_list *patch = &editor->scratch->patch;
    patch->count = 0;
    for (const fwi_move *move = moves; move < moves + count; move++)
        if (move->sets_note)
            fwi_runs_add(patch, move->place, move->place, move->note ? move->note : FWI_UNEDITED);
    chunk.kind = FWI_FLOW_RECORD;
    if (patch->count == 0 || fwi_table_is_damaged(&editor->table, editor->table.draft, chunk))
        return FW_OK;
    return fwi_patch_overlay(editor, chunk, error);
}

static fw_result apply_group(fwi_editor *editor, fwi_group_kind kind, const fwi_move_group *group,
                             const void *items, uint64_t *changes, fw_error *error)
{
    if (kind == FWI_NEW_MARKS)
        return fwi_pending_record_add(editor, group->chunk, (const uint64_t *)items + group->first,
                                      group->count, group->age, error);
    if (kind == FWI_OWN_MOVES && !fwi_table_put(&editor->table, group->chunk, NULL))
        return FWI_NO_MEMORY(error, "the simulation");
    const fwi_move *moves = (const fwi_move *)items + group->first;
    const fw_result result = set_blocks(editor, group->chunk, moves, group->count, changes, error);
    return result == FW_OK ? set_notes(editor, group->chunk, moves, group->count, error) : result;
}

/* The game's data on the blocks that fall, with the keys of the cells that they land in. */
typedef struct carried_data {
    fwi_buffer records;
    size_t count;
} carried_data;

static fw_result pick_up_data(fwi_editor *editor, fwi_record_key chunk, const fwi_move *landings,
                              uint32_t count, carried_data *carried, fw_error *error)
{
    const fwi_cells c = fwi_chunk_cells(chunk.x, chunk.y, chunk.z, 0, 0);
    for (const fwi_move *move = landings; move < landings + count; move++) {
        if (!fwi_reserve(editor->allocator, &carried->records,
                         (carried->count + 1) * sizeof(fwi_record)))
            return FWI_NO_MEMORY(error, "the simulation");
        fwi_record *data = (fwi_record *)carried->records.data + carried->count;
        const fwi_record_key from =
            fwi_key_at(FWI_PUBLIC_DATA_RECORD, c.low[0] + (move->place & 31),
                       c.low[1] + (move->place >> 10) + 1, c.low[2] + (move->place >> 5 & 31), 0);
        const fw_result result = fwi_data_read(editor->world->edits, from, data, error);
        if (result != FW_OK)
            return result;
        data->key.y--;
        carried->count += data->words != NULL;
    }
    return FW_OK;
}

fw_result fwi_moves_apply(const fwi_moves *moves, fwi_editor *editor, uint64_t *changes,
                          fw_error *error)
{
    fw_result result = FW_OK;
    carried_data carried = {0};
    const fwi_move_list *landings = &moves->lists[FWI_LANDINGS];
    const size_t with_data = fwi_summary_has_data(editor->summary) ? landings->group_count : 0;
    for (size_t i = 0; i < with_data && result == FW_OK; i++) {
        const fwi_move_group *group = (const fwi_move_group *)landings->groups.data + i;
        result = pick_up_data(editor, group->chunk,
                              (const fwi_move *)landings->items.data + group->first, group->count,
                              &carried, error);
    }
    for (fwi_group_kind kind = 0; kind < FWI_GROUP_KINDS; kind++) {
        const fwi_move_list *list = &moves->lists[kind];
        const fwi_move_group *groups = list->groups.data;
        for (size_t i = 0; i < list->group_count && result == FW_OK; i++)
            result = apply_group(editor, kind, &groups[i], list->items.data, changes, error);
    }
    for (size_t i = 0; i < carried.count; i++) {
        const fwi_record *data = (const fwi_record *)carried.records.data + i;
        result = result == FW_OK ? fwi_data_import(editor, data, error) : result;
        fwi_words_release(editor->allocator, data->words);
    }
    fwi_free(*editor->allocator, carried.records.data);
    return result == FW_OK ? fwi_patch_carry_up(editor, error) : result;
}
