#include "net/wire/value_table.h"

void fwi_value_table_destroy(fwi_value_table *table, const fw_allocator *allocator)
{
    for (uint32_t i = 0; i < FW_MAX_VALUES; i++)
        fwi_free(*allocator, table->slots[i].bytes);
}

uint32_t fwi_value_table_find(const fwi_value_table *table, const char *key)
{
    uint32_t i = 0;
    while (i < FW_MAX_VALUES &&
           (table->slots[i].size == 0 || strcmp(table->slots[i].key, key) != 0))
        i++;
    return i;
}

size_t fwi_value_table_get(const fwi_value_table *table, const char *key, void *out_bytes,
                           size_t capacity)
{
    const uint32_t slot = table && key ? fwi_value_table_find(table, key) : FW_MAX_VALUES;
    if (slot == FW_MAX_VALUES)
        return 0;
    const fwi_player_value *value = &table->slots[slot];
    if (out_bytes)
        memcpy(out_bytes, value->bytes, value->size < capacity ? value->size : capacity);
    return value->size;
}

size_t fwi_value_table_total(const fwi_value_table *table, fw_audience least)
{
    size_t total = 0;
    for (uint32_t i = 0; i < FW_MAX_VALUES; i++)
        total += table->slots[i].audience >= least ? table->slots[i].size : 0;
    return total;
}

bool fwi_value_assign(fwi_player_value *slot, const fw_allocator *allocator, const char *key,
                      const void *bytes, size_t size)
{
    if (size != slot->size) {
        void *room = size > 0 ? fwi_alloc(allocator, size) : NULL;
        if (size > 0 && !room)
            return false;
        fwi_free(*allocator, slot->bytes);
        slot->bytes = room;
        slot->size = size;
    }
    if (size > 0) {
        memcpy(slot->bytes, bytes, size);
        memcpy(slot->key, key, strlen(key) + 1);
    }
    return true;
}

void fwi_value_write(const fwi_player_value *value, fwi_writer *out)
{
    fwi_put_count(out, value ? value->size : 0);
    if (!value || value->size == 0)
        return;
    fwi_put_text(out, value->key);
    fwi_put_count(out, value->audience);
    fwi_put_bytes(out, value->bytes, value->size);
}

bool fwi_value_read(fwi_player_value *slot, const fw_allocator *allocator, fwi_reader *in)
{
    const size_t size = (size_t)fwi_get_count(in, FW_MAX_VALUE);
    const char *key = size > 0 ? fwi_get_text(in) : "";
    const fw_audience audience = (fw_audience)(size > 0 ? fwi_get_count(in, FW_FOR_ALL) : 0);
    const uint8_t *bytes = fwi_get_bytes(in, size);
    in->failed |= strlen(key) > FW_MAX_VALUE_KEY;
    if (in->failed)
        return true;
    slot->audience = audience;
    return fwi_value_assign(slot, allocator, key, bytes, size);
}
