/* The records that are in memory: a hash table, and a cache of those in the source. */
#include "world/edits/state.h"

#include "base/error.h"
#include "base/hash.h"
#include "world/world.h"

/* A slot, and its share of those that are free. */
enum { SLOT_BYTES = 2 * sizeof(fwi_slot), SLOTS_TRIMMED_PER_RECORD = 32 };

static size_t home_of(const fwi_table *table, fwi_record_key key)
{
    return fwi_key_hash(key) & (table->capacity - 1);
}

/* The slot that holds the key, or the free one where it would go. */
static fwi_slot *probe(const fwi_table *table, fwi_record_key key)
{
    for (size_t at = home_of(table, key);; at = (at + 1) & (table->capacity - 1))
        if (!table->slots[at].used || fwi_keys_are_equal(table->slots[at].key, key))
            return &table->slots[at];
}

fwi_slot *fwi_table_peek(const fwi_table *table, fwi_record_key key)
{
    fwi_slot *slot = table->count ? probe(table, key) : NULL;
    return slot && slot->used ? slot : NULL;
}

void fwi_table_expect(const fwi_table *table, fwi_record_key key, int levels)
{
    for (int i = 0; table->count && i < levels; i++, key = fwi_key_parent(key))
        FWI_PREFETCH_LINE(&table->slots[home_of(table, key)]);
}

static size_t bytes_of(const fwi_words *words)
{
    return words ? sizeof *words + words->capacity * sizeof *words->at : 0;
}

/* Those that follow move up, so that no probe ends early. */
static void evict(fwi_edits *edits, size_t gap)
{
    fwi_table *table = &edits->table;
    const size_t mask = table->capacity - 1;
    table->bytes -= SLOT_BYTES + bytes_of(table->slots[gap].words);
    table->count--;
    fwi_words_release(edits->allocator, table->slots[gap].words);
    for (size_t at = (gap + 1) & mask; table->slots[at].used; at = (at + 1) & mask) {
        if (fwi_may_move_up(at, home_of(table, table->slots[at].key), gap, mask)) {
            table->slots[gap] = table->slots[at];
            gap = at;
        }
    }
    table->slots[gap] = (fwi_slot){0};
}

bool fwi_table_trim(fwi_edits *edits, size_t slots)
{
    fwi_table *table = &edits->table;
    const uint64_t budget = edits->world->desc->edit_mb * UINT64_C(1000000);
    for (; table->source && slots > 0 && table->bytes > budget; slots--) {
        /* An odd stride visits every slot, and does not empty one stretch while the rest fills. */
        table->hand = (table->hand + 0x9e3779b1u) & (table->capacity - 1);
        fwi_slot *slot = &table->slots[table->hand];
        if (slot->recent)
            slot->recent = false;
        else if (slot->used && !slot->dirty && !slot->damaged && !slot->revised &&
                 slot->batch <= table->kept)
            evict(edits, table->hand);
    }
    return table->source && table->bytes > budget;
}

static bool grow(fwi_table *table, const fw_allocator *allocator)
{
    fwi_table larger = {.capacity = table->capacity ? 2 * table->capacity : 256};
    larger.slots = fwi_alloc_zeroed(allocator, larger.capacity * sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].used)
            *probe(&larger, table->slots[i].key) = table->slots[i];
    fwi_free(*allocator, table->slots);
    table->slots = larger.slots;
    table->capacity = larger.capacity;
    return true;
}

/* NULL when out of memory. */
static fwi_slot *insert(fwi_edits *edits, const fwi_record *record)
{
    fwi_table *table = &edits->table;
    fwi_table_trim(edits, SLOTS_TRIMMED_PER_RECORD + bytes_of(record->words) / 16);
    if (3 * (table->count + 1) > 2 * table->capacity && !grow(table, edits->allocator))
        return NULL;
    fwi_slot *slot = probe(table, record->key);
    *slot = (fwi_slot){record->key, record->words, .children = record->children, .used = true,
                       .recent = true};
    table->count++;
    table->bytes += SLOT_BYTES + bytes_of(record->words);
    return slot;
}

/* Reads without the lock, and again if the record may have changed and left memory meanwhile. */
static fw_result read_source(fwi_edits *edits, fwi_record *record, bool *out_found, fw_error *error)
{
    fwi_table *table = &edits->table;
    for (const fwi_record_source *source = table->source;;) {
        const uint32_t kept = table->kept;
        fwi_mutex_unlock(&edits->mutex);
        const fw_result result = source->read(source->user, record, out_found, error);
        fwi_mutex_lock(&edits->mutex);
        table->loads++;
        if (kept == table->kept)
            return result;
        fwi_words_release(edits->allocator, record->words);
        *record = (fwi_record){.key = record->key};
    }
}

/* `certain` is false below a damaged record, whose children are unknown. */
static fw_result load(fwi_edits *edits, fwi_record_key key, bool certain, fwi_slot **out,
                      fw_error *error)
{
    fwi_record record = {.key = key};
    bool found = false;
    fw_error cause;
    fw_result result = read_source(edits, &record, &found, &cause);
    *out = fwi_table_peek(&edits->table, key);
    if (*out || (result == FW_OK && !found && !certain)) {
        fwi_words_release(edits->allocator, record.words);
        return FW_OK;
    }
    if (result == FW_OK && !found)
        result = FWI_FAIL(&cause, FW_ERROR_FORMAT, "it is missing");

    if (result == FW_ERROR_FORMAT)
        record.children = key.level ? UINT8_MAX : 0;
    if (result == FW_OK || result == FW_ERROR_FORMAT) {
        *out = insert(edits, &record);
        if (*out)
            (*out)->damaged = result != FW_OK;
        else
            result = FWI_FAIL(&cause, FW_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    if (!*out)
        fwi_words_release(edits->allocator, record.words);
    if (result != FW_OK)
        fwi_faults_add(edits, key, result, &cause);
    return *out ? FW_OK
                : FWI_FAIL(error, result, "%s: cannot load edits: %s", edits->table.source->name,
                           cause.message);
}

/* For a record that is not in memory. */
static fw_result is_in_source(fwi_edits *edits, fwi_record_key key, bool *out_listed,
                              bool *out_certain, fw_error *error)
{
    *out_listed = edits->table.source && edits->summary.has_top[key.kind];
    *out_certain = true;
    if (!*out_listed || key.level == FWI_TOP_LEVEL)
        return FW_OK;
    fwi_slot *parent;
    const fw_result result = fwi_table_find(edits, fwi_key_parent(key), &parent, error);
    *out_listed = parent && parent->children & fwi_key_bit(key);
    *out_certain = parent && !parent->damaged;
    return result;
}

fw_result fwi_table_find(fwi_edits *edits, fwi_record_key key, fwi_slot **out, fw_error *error)
{
    *out = fwi_table_peek(&edits->table, key);
    if (*out) {
        (*out)->recent = true;
        return FW_OK;
    }
    bool listed, certain;
    const fw_result result = is_in_source(edits, key, &listed, &certain, error);
    return listed ? load(edits, key, certain, out, error) : result;
}

bool fwi_table_has(fwi_edits *edits, fwi_record_key key)
{
    const fwi_slot *slot = fwi_table_peek(&edits->table, key);
    bool listed = slot && !slot->removed, certain;
    if (!slot)
        (void)is_in_source(edits, key, &listed, &certain, NULL);
    return listed;
}

fwi_record fwi_table_read(fwi_edits *edits, fwi_record_key key)
{
    fwi_slot *slot;
    fwi_mutex_lock(&edits->mutex);
    (void)fwi_table_find(edits, key, &slot, NULL);
    const fwi_record record = slot ? fwi_slot_hold(slot) : (fwi_record){.key = key};
    fwi_mutex_unlock(&edits->mutex);
    return record;
}

static bool reserve_lists(fwi_edits *edits)
{
    fwi_table *table = &edits->table;
    return fwi_reserve(edits->allocator, &table->dirty,
                       (table->dirty_count + 1) * sizeof(fwi_record_key)) &&
           fwi_reserve(edits->allocator, &table->revised,
                       (table->revised_count + table->watched) * sizeof(fwi_record));
}

static void enlist(fwi_table *table, fwi_slot *slot)
{
    if (!slot->dirty)
        ((fwi_record_key *)table->dirty.data)[table->dirty_count++] = slot->key;
    if (table->watched && !slot->revised)
        ((fwi_record *)table->revised.data)[table->revised_count++] = fwi_slot_hold(slot);
    slot->dirty = true;
    slot->revised = table->watched;
}

fw_result fwi_table_claim(fwi_edits *edits, fwi_record_key key, fwi_slot **out, fw_error *error)
{
    fwi_table *table = &edits->table;
    fw_result result = fwi_table_find(edits, key, out, error);
    const bool fresh = !*out || (*out)->removed, top = key.level == FWI_TOP_LEVEL;
    if (result == FW_OK && fresh && !top)
        result = fwi_table_claim(edits, fwi_key_parent(key), &(fwi_slot *){NULL}, error);
    if (result != FW_OK || (!fresh && (*out)->damaged))
        return result;
    if (!reserve_lists(edits))
        return FWI_NO_MEMORY(error, "the edit");
    if (fresh) {
        *out = fwi_table_peek(table, key); /* claiming the parent may have moved or evicted it */
        *out = *out ? *out : insert(edits, &(fwi_record){.key = key});
        if (!*out)
            return FWI_NO_MEMORY(error, "the edit");
        (*out)->removed = false;
        if (top) {
            edits->summary.has_top[key.kind] = true;
            atomic_store(&edits->any[key.kind], true);
        } else {
            probe(table, fwi_key_parent(key))->children |= fwi_key_bit(key);
        }
    }
    enlist(table, *out);
    return FW_OK;
}

static bool is_empty(const fwi_slot *slot)
{
    return fwi_words_count(slot->words) == 0 && !slot->children && !slot->damaged;
}

/* A record whose parent cannot be changed now stays, as an empty one. */
static void prune_upwards(fwi_edits *edits, fwi_record_key key)
{
    for (fwi_slot *parent;; key = fwi_key_parent(key)) {
        fwi_slot *slot = probe(&edits->table, key);
        if (slot->removed || !is_empty(slot))
            return;
        if (key.level == FWI_TOP_LEVEL) {
            slot->removed = true;
            edits->summary.has_top[key.kind] = false;
            return;
        }
        if (fwi_table_claim(edits, fwi_key_parent(key), &parent, NULL) != FW_OK || parent->damaged)
            return;
        parent->children &= (uint8_t)~fwi_key_bit(key);
        probe(&edits->table, key)->removed = true;
    }
}

void fwi_table_prune(fwi_edits *edits)
{
    fwi_table *table = &edits->table;
    for (size_t i = 0, count = table->dirty_count; table->emptied && i < count; i++)
        prune_upwards(edits, ((const fwi_record_key *)table->dirty.data)[i]);
    table->emptied = false;
}

void fwi_table_exchange(fwi_edits *edits, fwi_slot *slot, fwi_words *words)
{
    edits->table.bytes += bytes_of(words) - bytes_of(slot->words);
    fwi_words_release(edits->allocator, slot->words);
    slot->words = words;
}

void fwi_table_remove(fwi_edits *edits, fwi_record_key key)
{
    fwi_table *table = &edits->table;
    evict(edits, (size_t)(probe(table, key) - table->slots));
    if (key.level < FWI_TOP_LEVEL)
        probe(table, fwi_key_parent(key))->children &= (uint8_t)~fwi_key_bit(key);
}

bool fwi_table_make_room(fwi_edits *edits, fwi_slot *slot, uint32_t count)
{
    fwi_words *old = slot->words;
    const uint32_t kept = fwi_words_count(old);
    if (old && count <= old->capacity && atomic_load(&old->holders) == 1)
        return true;
    const uint32_t ample = kept + kept / 4 + (kept ? 2 : 0);
    fwi_words *own = fwi_words_create(edits->allocator, count > ample ? count : ample);
    if (!own)
        return false;
    own->count = kept;
    if (old)
        memcpy(own->at, old->at, kept * sizeof *old->at);
    fwi_table_exchange(edits, slot, own);
    return true;
}

void fwi_table_destroy(fwi_edits *edits)
{
    for (size_t i = 0; i < edits->table.capacity; i++)
        fwi_words_release(edits->allocator, edits->table.slots[i].words);
    fwi_free(*edits->allocator, edits->table.slots);
    fwi_free(*edits->allocator, edits->table.dirty.data);
    fwi_free(*edits->allocator, edits->table.revised.data);
}
