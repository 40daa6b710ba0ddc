#include "net/held_records.h"

#include "base/hash.h"

/* An estimate of what a record takes on a client, beside its entries. */
enum { RECORD_OVERHEAD = 128 };

static size_t home_of(const fwi_held_records *held, fwi_record_key key)
{
    return fwi_key_hash(key) & (held->capacity - 1);
}

static fwi_held_record *probe(const fwi_held_records *held, fwi_record_key key)
{
    for (size_t at = home_of(held, key);; at = (at + 1) & (held->capacity - 1))
        if (!held->slots[at].bytes || fwi_keys_are_equal(held->slots[at].key, key))
            return &held->slots[at];
}

const fwi_held_record *fwi_held_find(const fwi_held_records *held, fwi_record_key key)
{
    const fwi_held_record *slot = held->count ? probe(held, key) : NULL;
    return slot && slot->bytes ? slot : NULL;
}

static bool grow(fwi_held_records *held)
{
    fwi_held_records larger = *held;
    larger.capacity = held->capacity ? 2 * held->capacity : 256;
    larger.slots = fwi_alloc_zeroed(held->allocator, larger.capacity * sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < held->capacity; i++)
        if (held->slots[i].bytes)
            *probe(&larger, held->slots[i].key) = held->slots[i];
    fwi_free(*held->allocator, held->slots);
    *held = larger;
    return true;
}

bool fwi_held_put(fwi_held_records *held, const fwi_record *record)
{
    if (2 * held->count >= held->capacity && !grow(held))
        return false;
    fwi_held_record *slot = probe(held, record->key);
    const uint32_t bytes =
        RECORD_OVERHEAD + fwi_words_count(record->words) * (uint32_t)sizeof(uint64_t);
    held->count += slot->bytes == 0;
    held->bytes = held->bytes - slot->bytes + bytes;
    *slot = (fwi_held_record){record->key, bytes, record->children};
    return true;
}

void fwi_held_remove(fwi_held_records *held, fwi_record_key key)
{
    const fwi_held_record *slot = fwi_held_find(held, key);
    if (!slot)
        return;
    const uint8_t children = slot->children;
    held->bytes -= slot->bytes;
    held->count--;
    const size_t mask = held->capacity - 1;
    size_t gap = (size_t)(slot - held->slots);
    for (size_t at = (gap + 1) & mask; held->slots[at].bytes; at = (at + 1) & mask) {
        if (fwi_may_move_up(at, home_of(held, held->slots[at].key), gap, mask)) {
            held->slots[gap] = held->slots[at];
            gap = at;
        }
    }
    held->slots[gap].bytes = 0;
    for (int i = 0; i < 8; i++)
        if (children >> i & 1)
            fwi_held_remove(held, fwi_key_child(key, i));
}

void fwi_held_destroy(fwi_held_records *held)
{
    fwi_free(*held->allocator, held->slots);
}
