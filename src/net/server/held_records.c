#include "net/server/held_records.h"

/* An estimate of what a record takes on a client, beside its entries. */
enum { RECORD_OVERHEAD = 128 };

void fwi_held_init(fwi_held_records *held, const fw_allocator *allocator)
{
    *held = (fwi_held_records){.allocator = allocator};
}

void fwi_held_destroy(fwi_held_records *held)
{
    fwi_free(*held->allocator, held->map.entries);
}

const fwi_held_record *fwi_held_find(const fwi_held_records *held, fwi_record_key key)
{
    return fwi_map_find(&held->map, sizeof(fwi_held_record), key);
}

bool fwi_held_put(fwi_held_records *held, const fwi_record *record)
{
    fwi_held_record *entry = fwi_map_put(&held->map, sizeof *entry, record->key, held->allocator);
    if (!entry)
        return false;
    const uint32_t bytes =
        RECORD_OVERHEAD + fwi_words_count(record->words) * (uint32_t)sizeof(uint64_t);
    held->bytes = held->bytes - entry->bytes + bytes;
    *entry = (fwi_held_record){record->key, bytes, record->children};
    return true;
}

void fwi_held_remove(fwi_held_records *held, fwi_record_key key)
{
    const fwi_held_record *entry = fwi_held_find(held, key);
    if (!entry)
        return;
    const uint8_t children = entry->children;
    held->bytes -= entry->bytes;
    fwi_map_remove(&held->map, sizeof *entry, entry);
    for (int i = 0; i < 8; i++)
        if (children >> i & 1)
            fwi_held_remove(held, fwi_key_child(key, i));
}
