#include "world/edits/data_edits.h"

#include "base/error.h"
#include "world/blocks/blocks.h"

/* Finds the base of the block's type. Most blocks with data were built, and need no generating. */
static fw_result find_base(fwi_editor *editor, fwi_record_key cell, uint16_t *out, fw_error *error)
{
    const fw_world *world = editor->world;
    const fwi_record_key chunk =
        fwi_key_at(FWI_BLOCK_RECORD, cell.x >> FWI_CHUNK_SHIFT, cell.y >> FWI_CHUNK_SHIFT,
                   cell.z >> FWI_CHUNK_SHIFT, 0);
    fwi_record_slot *slot;
    const fw_result result = fwi_table_find(&editor->table, chunk, &slot, error);
    if (result != FW_OK)
        return result;
    uint32_t edited;
    fwi_runs_expand(slot ? slot->words : NULL, fwi_place(cell.x, cell.y, cell.z), 1, &edited);
    uint16_t block = (uint16_t)edited;
    const fwi_cells at = {{cell.x, cell.y, cell.z}, {cell.x + 1, cell.y + 1, cell.z + 1}, 0};
    if (edited == FWI_UNEDITED && !fwi_blocks_sample_unedited(world, &at, &block))
        return FWI_GENERATOR_FAILED(editor->world, error);
    if (world->edits->reader.failure != FW_OK)
        return FWI_FAIL(error, world->edits->reader.failure,
                        "some edits could not be read; try again");
    *out = world->registry->shown.types[block].base;
    return FW_OK;
}

/* Loads the records above it first, since fwi_table_put() cannot say why that failed. */
static fw_result put_record(fwi_editor *editor, fwi_record_key key, fwi_words *words,
                            fw_error *error)
{
    fwi_record_slot *slot;
    const fw_result result = fwi_table_find(&editor->table, key, &slot, error);
    if (result != FW_OK)
        return result;
    return fwi_table_put(&editor->table, key, fwi_words_hold(words))
               ? FW_OK
               : FWI_NO_MEMORY(error, "the edit");
}

/* Gives a block of the type `base` the record's data, which may be none, in place of its own. */
static fw_result replace_data(fwi_editor *editor, const fwi_record *wanted, uint16_t base,
                              fw_error *error)
{
    fwi_record old;
    fw_result result = fwi_data_read(editor->world->edits, wanted->key, &old, error);
    if (result != FW_OK)
        return result;
    const bool keeps_kind = !old.words || !wanted->words || old.key.kind == wanted->key.kind;
    const bool changes = !keeps_kind || !fwi_words_are_equal(old.words, wanted->words);
    const fwi_undo_entry opposite = {old.key, fwi_words_count(old.words), FWI_UNDO_DATA, base};
    if (changes && !fwi_history_log(&editor->history, &opposite, fwi_words_array(old.words)))
        result = FWI_NO_MEMORY(error, "the edit");
    if (result == FW_OK && old.words && !(keeps_kind && wanted->words))
        result = put_record(editor, old.key, NULL, error);
    if (result == FW_OK && changes && wanted->words)
        result = put_record(editor, wanted->key, wanted->words, error);
    fwi_words_release(editor->allocator, old.words);
    return result;
}

static fw_result replace_with_bytes(fwi_editor *editor, fwi_record_key key, const void *bytes,
                                    uint32_t size, uint16_t base, fw_error *error)
{
    const fwi_record wanted = {key, .words = size ? fwi_data_create(editor->allocator, bytes, size)
                                                  : NULL};
    if (size && !wanted.words)
        return FWI_NO_MEMORY(error, "the edit");
    const fw_result result = replace_data(editor, &wanted, base, error);
    fwi_words_release(editor->allocator, wanted.words);
    return result;
}

fw_result fwi_edit_data(fwi_editor *editor, const fw_block_data *data, fw_error *error)
{
    const fw_block_place place = data->place;
    fwi_cells at;
    fw_result result = fwi_blocks_cells(editor->world, (fw_block_box){place, place}, &at, error);
    if (result != FW_OK)
        return result;
    if (data->size > FW_MAX_BLOCK_DATA)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the data has %u bytes; the limit for a block is %d",
                        data->size, FW_MAX_BLOCK_DATA);
    if (data->size > 0 && !data->bytes)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the data's bytes are NULL");
    const fwi_record_key key =
        fwi_key_at(data->is_private ? FWI_PRIVATE_DATA_RECORD : FWI_PUBLIC_DATA_RECORD, at.low[0],
                   at.low[1], at.low[2], 0);
    uint16_t base = FW_AIR;
    result = find_base(editor, key, &base, error);
    if (result == FW_OK)
        result = fwi_edits_fault(editor->world->edits,
                                 (fw_region){place.x, place.z, place.x, place.z}, error);
    if (result != FW_OK)
        return result;
    if (base == FW_AIR && data->size > 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "block %d,%d,%d is air, which cannot carry data", place.x, place.y,
                        place.z);
    return replace_with_bytes(editor, key, data->bytes, data->size, base, error);
}

/* An edit without history may have put another block there since, which must not get the data. */
fw_result fwi_data_restore(fwi_editor *editor, const fwi_undo_entry *entry, const uint64_t *words,
                           fw_error *error)
{
    uint16_t base;
    const fw_result result = find_base(editor, entry->key, &base, error);
    if (result != FW_OK || base != entry->block)
        return result;
    return replace_with_bytes(editor, entry->key, words + 1, entry->count ? (uint32_t)words[0] : 0,
                              base, error);
}

fw_result fwi_data_import(fwi_editor *editor, const fwi_record *record, fw_error *error)
{
    return replace_data(editor, record, FW_AIR, error);
}

typedef struct carrier {
    fwi_record_key cell;
    uint16_t base;
} carrier;

static fw_result add_carrier(void *user, fwi_record_key cell, fw_error *error)
{
    fwi_carriers *carriers = user;
    if (!fwi_reserve(carriers->editor->allocator, &carriers->list,
                     (carriers->count + 1) * sizeof(carrier)))
        return FWI_NO_MEMORY(error, "the edit");
    carrier *added = (carrier *)carriers->list.data + carriers->count++;
    added->cell = cell;
    return find_base(carriers->editor, cell, &added->base, error);
}

fw_result fwi_carriers_list(fwi_carriers *carriers, fwi_editor *editor, const fwi_cells *cells,
                            fw_error *error)
{
    *carriers = (fwi_carriers){.editor = editor, .log_size = editor->history.log_size};
    return fwi_data_visit_cells(editor->world->edits, cells, add_carrier, carriers, error);
}

/* An undo must bring each block back before its data, and it plays the log backwards. */
fw_result fwi_carriers_drop_changed(fwi_carriers *carriers, fw_result result, fw_error *error)
{
    fwi_editor *editor = carriers->editor;
    const size_t after_change = editor->history.log_size;
    for (size_t i = 0; i < carriers->count && result == FW_OK; i++) {
        const carrier *c = (const carrier *)carriers->list.data + i;
        uint16_t base;
        result = find_base(editor, c->cell, &base, error);
        if (result == FW_OK && base != c->base)
            result = replace_data(editor, &(fwi_record){.key = c->cell}, c->base, error);
    }
    fwi_history_move_back(&editor->history, after_change, carriers->log_size);
    fwi_free(*editor->allocator, carriers->list.data);
    return result;
}
