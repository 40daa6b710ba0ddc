#include "world/edits/block_data.h"

#include "base/error.h"
#include "world/blocks/blocks.h"
#include "world/edits/editor.h"

static const fwi_record_kind data_kinds[] = {FWI_PUBLIC_DATA_RECORD, FWI_PRIVATE_DATA_RECORD};

typedef struct data_search {
    fwi_edits *edits;
    const fwi_cells *cells;
    fwi_data_cell_visitor visit;
    void *user;
} data_search;

/* Both octrees are walked as one. `kinds` has a bit for each that may have this record. */
static fw_result search_below(const data_search *s, fwi_record_key key, uint32_t kinds,
                              fw_error *error)
{
    if (key.level == 0)
        return s->visit(s->user, key, error);
    fwi_record records[FWI_COUNT(data_kinds)] = {0};
    fw_result result = FW_OK;
    for (size_t k = 0; k < FWI_COUNT(data_kinds) && result == FW_OK; k++)
        if (kinds >> k & 1)
            result = fwi_table_read(&s->edits->editor->table, &s->edits->reader,
                                    fwi_key_of_kind(key, data_kinds[k]), false, &records[k], error);
    for (int i = 0; i < 8 && result == FW_OK; i++) {
        const uint32_t below = (records[0].children >> i & 1u) | (records[1].children >> i & 1u)
                                                                     << 1;
        if (below && fwi_key_overlaps(fwi_key_child(key, i), s->cells))
            result = search_below(s, fwi_key_child(key, i), below, error);
    }
    return result;
}

/* The search starts at the finest level at which two records a side cover the cells. */
fw_result fwi_data_visit_cells(fwi_edits *edits, const fwi_cells *cells,
                               fwi_data_cell_visitor visit, void *user, fw_error *error)
{
    uint32_t level = 1;
    for (int k = 0; k < 3; k++)
        while (cells->high[k] - cells->low[k] > INT64_C(1) << level)
            level++;
    const data_search s = {edits, cells, visit, user};
    const fwi_cells keys = fwi_cells_coarser(*cells, level);
    FWI_EACH_CELL(keys)
    {
        const fw_result result =
            search_below(&s, fwi_key_at(FWI_PUBLIC_DATA_RECORD, x, y, z, level), 3, error);
        if (result != FW_OK)
            return result;
    }
    return FW_OK;
}

static fw_block_place place_of_cell(const fw_world *world, fwi_record_key cell)
{
    return (fw_block_place){cell.x, cell.y + fwi_blocks_base(world), cell.z};
}

fw_result fwi_data_read(fwi_edits *edits, fwi_record_key cell, fwi_record *out, fw_error *error)
{
    fwi_editor *editor = edits->editor;
    for (size_t k = 0; k < FWI_COUNT(data_kinds); k++) {
        const fwi_record_key key = fwi_key_of_kind(cell, data_kinds[k]);
        const fw_result result =
            fwi_table_read(&editor->table, &edits->reader, key, true, out, error);
        if (result != FW_OK || out->words)
            return result;
        if (!out->removed && fwi_table_is_damaged(&editor->table, &edits->reader, key)) {
            const fw_block_place at = place_of_cell(editor->live_world, cell);
            return FWI_FAIL(error, FW_ERROR_FORMAT,
                            "the data of block %d,%d,%d is damaged in the save", at.x, at.y, at.z);
        }
    }
    return FW_OK;
}

static fw_block_data describe_data(const fw_world *world, const fwi_record *record)
{
    return (fw_block_data){place_of_cell(world, record->key), fwi_data_bytes(record->words),
                           fwi_data_size(record->words),
                           record->words && record->key.kind == FWI_PRIVATE_DATA_RECORD};
}

fw_result fw_world_block_data(const fw_world *world, fw_block_place place, void *buffer,
                              size_t capacity, fw_block_data *out_data, fw_error *error)
{
    if (!out_data)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_data is NULL");
    *out_data = (fw_block_data){.place = place};
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_cells at;
    fw_result result = fwi_blocks_cells(world, (fw_block_box){place, place}, &at, error);
    if (result != FW_OK)
        return result;
    fwi_edits storage;
    fwi_record record;
    result = fwi_data_read(fwi_edits_pin(world->edits, &storage),
                           fwi_key_at(FWI_PUBLIC_DATA_RECORD, at.low[0], at.low[1], at.low[2], 0),
                           &record, error);
    fwi_edits_unpin(&storage);
    if (result != FW_OK || !record.words)
        return result;
    *out_data = describe_data(world, &record);
    const bool fits = buffer && out_data->size <= capacity;
    out_data->bytes = fits ? memcpy(buffer, fwi_data_bytes(record.words), out_data->size) : NULL;
    fwi_words_release(&world->desc->allocator, record.words);
    return fits || !buffer
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_LIMIT,
                          "block %d,%d,%d has %u bytes of data; the buffer holds %u", place.x,
                          place.y, place.z, out_data->size, (uint32_t)capacity);
}

typedef struct data_listing {
    const fw_world *world;
    fwi_edits *edits;
    fw_block_data_visitor visit;
    void *user;
    bool stopped, met_damage;
} data_listing;

static fw_result list_cell(void *user, fwi_record_key cell, fw_error *error)
{
    data_listing *l = user;
    fwi_record record;
    const fw_result result = fwi_data_read(l->edits, cell, &record, error);
    l->met_damage |= result == FW_ERROR_FORMAT;
    if (result != FW_OK || !record.words)
        return result == FW_ERROR_FORMAT ? FW_OK : result;
    const fw_block_data data = describe_data(l->world, &record);
    l->stopped = !l->visit(l->user, &data);
    fwi_words_release(&l->world->desc->allocator, record.words);
    return l->stopped ? FW_ERROR_REFUSED : FW_OK;
}

fw_result fw_world_block_data_in(const fw_world *world, fw_block_box box,
                                 fw_block_data_visitor visit, void *user, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    if (!visit)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "visit is NULL");
    fwi_cells cells;
    fw_result result = fwi_blocks_cells_of_any_size(world, box, &cells, error);
    if (result != FW_OK)
        return result;
    fwi_edits storage;
    data_listing l = {world, fwi_edits_pin(world->edits, &storage), visit, user, false, false};
    result = fwi_data_visit_cells(l.edits, &cells, list_cell, &l, error);
    fwi_edits_unpin(&storage);
    if (result != FW_OK && !l.stopped)
        return result;
    return l.met_damage ? FW_ERROR_FORMAT : FW_OK;
}
