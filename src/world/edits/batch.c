/* Hands the records that have changed to whoever keeps them. */
#include "world/edits/state.h"

#include "world/world.h"

void fwi_records_attach(fw_world *world, const fwi_record_source *source,
                        const fwi_summary *summary)
{
    fwi_edits *edits = world->edits;
    fwi_mutex_lock(&edits->mutex);
    edits->table.source = source;
    if (summary) {
        edits->summary = *summary;
        atomic_store(&edits->planted, summary->planted);
        for (int kind = 0; kind < FWI_RECORD_KINDS; kind++)
            atomic_store(&edits->any[kind], summary->has_top[kind]);
    }
    fwi_mutex_unlock(&edits->mutex);
}

bool fwi_records_have_source(const fw_world *world)
{
    return world->edits->table.source != NULL;
}

bool fwi_records_have_changed(const fw_world *world)
{
    fwi_edits *edits = world->edits;
    fwi_mutex_lock(&edits->mutex);
    const bool changed = edits->table.dirty_count > 0;
    fwi_mutex_unlock(&edits->mutex);
    return changed;
}

bool fwi_record_is_known_absent(const fw_world *world, fwi_record_key key)
{
    fwi_edits *edits = world->edits;
    const fwi_slot *above = NULL;
    uint8_t bit = 0;
    fwi_mutex_lock(&edits->mutex);
    for (; !above && key.level < FWI_TOP_LEVEL; key = fwi_key_parent(key)) {
        bit = fwi_key_bit(key);
        above = fwi_table_peek(&edits->table, fwi_key_parent(key));
    }
    const bool absent = above ? !(above->children & bit) : !edits->summary.has_top[key.kind];
    fwi_mutex_unlock(&edits->mutex);
    return absent;
}

bool fwi_batch_take(fw_world *world, fwi_batch *out_batch)
{
    enum { AHEAD = 16 };
    fwi_edits *edits = world->edits;
    fwi_table *table = &edits->table;
    fwi_edits_enter(edits);
    fwi_table_prune(edits);
    fwi_record *records = fwi_alloc(edits->allocator, table->dirty_count * sizeof *records);
    *out_batch = (fwi_batch){0};
    if (records) {
        *out_batch = (fwi_batch){records, table->dirty_count, edits->summary, ++table->batches};
        for (size_t i = 0; i < table->dirty_count; i++) {
            const fwi_record_key *keys = table->dirty.data;
            if (i + AHEAD < table->dirty_count)
                fwi_table_expect(table, keys[i + AHEAD], 1);
            fwi_slot *slot = fwi_table_peek(table, keys[i]);
            records[i] = fwi_slot_hold(slot);
            slot->dirty = false;
            slot->batch = table->batches;
        }
        table->dirty_count = 0;
    }
    fwi_edits_leave(edits);
    return records != NULL;
}

bool fwi_batch_of_resident(const fw_world *world, fwi_batch *out_batch)
{
    fwi_edits *edits = world->edits;
    const fwi_table *table = &edits->table;
    fwi_mutex_lock(&edits->mutex);
    fwi_record *records = fwi_alloc(edits->allocator, table->count * sizeof *records);
    *out_batch = (fwi_batch){.records = records, .summary = edits->summary};
    for (size_t i = 0; records && i < table->capacity; i++)
        if (table->slots[i].used && !table->slots[i].damaged)
            records[out_batch->count++] = fwi_slot_hold(&table->slots[i]);
    fwi_mutex_unlock(&edits->mutex);
    return records != NULL;
}

void fwi_batch_end(fw_world *world, fwi_batch *batch, bool kept)
{
    enum { SLOTS_PER_TURN = 1024 }; /* others get the lock in between */
    fwi_edits *edits = world->edits;
    for (size_t i = 0; i < batch->count; i++)
        fwi_words_release(edits->allocator, batch->records[i].words);
    fwi_free(*edits->allocator, batch->records);
    for (size_t turn = 0; kept; turn++) {
        fwi_mutex_lock(&edits->mutex);
        edits->table.kept = batch->number;
        kept = fwi_table_trim(edits, SLOTS_PER_TURN) &&
               turn * SLOTS_PER_TURN < SLOTS_PER_TURN + 8 * batch->count;
        fwi_mutex_unlock(&edits->mutex);
    }
    *batch = (fwi_batch){0};
}
