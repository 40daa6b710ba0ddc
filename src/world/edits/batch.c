/* Hands the records that have changed to the save. */
#include "world/edits/editor.h"

void fwi_records_attach(fw_world *world, const fwi_record_source *source,
                        const fwi_summary *summary)
{
    fwi_editor *editor = fwi_transaction_begin(world);
    fwi_table_attach(&editor->table, source, summary);
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
}

bool fwi_records_have_changed(const fw_world *world)
{
    return atomic_load(&world->edits->editor->table.has_unsaved);
}

bool fwi_record_is_known_absent(const fw_world *world, fwi_record_key key)
{
    fwi_editor *editor = fwi_transaction_begin(world);
    const fwi_record_slot *above = NULL;
    uint8_t bit = 0;
    for (; !above && key.level < FWI_TOP_LEVEL; key = fwi_key_parent(key)) {
        bit = fwi_key_bit(key);
        above = fwi_table_peek(&editor->table, fwi_key_parent(key));
    }
    const bool absent = above ? !(above->children & bit) : !editor->summary->has_top[key.kind];
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    return absent;
}

bool fwi_batch_take(fw_world *world, fwi_batch *out_batch)
{
    enum { AHEAD = 16 };
    fwi_editor *editor = fwi_transaction_begin(world);
    fwi_table *table = &editor->table;
    const bool has_disturbances = fwi_disturbances_save(editor);
    fwi_table_prune(table);
    fwi_table_end_step(table, true);
    fwi_record *records = has_disturbances
                              ? fwi_alloc(editor->allocator, table->dirty_count * sizeof *records)
                              : NULL;
    *out_batch = (fwi_batch){0};
    if (records) {
        *out_batch = (fwi_batch){records, table->dirty_count, *editor->summary, ++table->batches};
        for (size_t i = 0; i < table->dirty_count; i++) {
            const fwi_record_key *keys = table->dirty.data;
            if (i + AHEAD < table->dirty_count)
                fwi_table_prefetch(table, keys[i + AHEAD], 1);
            fwi_record_slot *slot = fwi_table_peek(table, keys[i]);
            records[i] = fwi_slot_hold(slot);
            slot->dirty = false;
            slot->batch = table->batches;
        }
        table->dirty_count = table->derived_count = 0;
    }
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    return records != NULL;
}

bool fwi_batch_of_resident(const fw_world *world, fwi_batch *out_batch)
{
    fwi_editor *editor = fwi_transaction_begin(world);
    (void)fwi_disturbances_save(editor); /* the blocks are worth rescuing without them */
    const fwi_record_map *slots = &editor->table.slots;
    fwi_record *records = fwi_alloc(editor->allocator, slots->count * sizeof *records);
    *out_batch = (fwi_batch){.records = records, .summary = *editor->summary};
    for (size_t i = 0; records && i < slots->capacity; i++) {
        const fwi_record_slot *slot = fwi_map_at(slots, sizeof *slot, i);
        if (slot && !slot->damaged)
            records[out_batch->count++] = fwi_slot_hold(slot);
    }
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    return records != NULL;
}

void fwi_batch_end(fw_world *world, fwi_batch *batch, bool kept)
{
    enum { SLOTS_PER_TURN = 1024 }; /* other writers get the lock in between */
    const fw_allocator *allocator = world->edits->editor->allocator;
    for (size_t i = 0; i < batch->count; i++)
        fwi_words_release(allocator, batch->records[i].words);
    fwi_free(*allocator, batch->records);
    for (size_t turn = 0; kept; turn++) {
        fwi_editor *editor = fwi_transaction_begin(world);
        editor->table.saved_batches = batch->number;
        kept = fwi_table_trim(&editor->table, SLOTS_PER_TURN) &&
               turn * SLOTS_PER_TURN < SLOTS_PER_TURN + 8 * batch->count;
        fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    }
    *batch = (fwi_batch){0};
}
