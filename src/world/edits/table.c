#include "world/edits/table.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/edits/runs.h"

typedef fwi_record_slot slot;

enum {
    SLOT_BYTES = 2 * sizeof(slot), /* a slot, plus its share of the map's free entries */
    SLOTS_TRIMMED_PER_RECORD = 32,
    MOST_SPARE_VERSIONS = 4096
};

static const fwi_summary no_edits = {.lowest = (float)FW_MAX_HEIGHT,
                                     .highest = (float)-FW_MAX_HEIGHT};

bool fwi_table_init(fwi_table *table, const fw_world_desc *desc, fwi_faults *faults,
                    fwi_table_reader *draft)
{
    if (!fwi_mutex_init(&table->latch))
        return false;
    if (!fwi_mutex_init(&table->writer_lock)) {
        fwi_mutex_destroy(&table->latch);
        return false;
    }
    table->allocator = &desc->allocator;
    table->budget = desc->edit_mb * UINT64_C(1000000);
    table->faults = faults;
    table->draft = draft;
    table->step = 2;
    table->published = (fwi_table_reader){.step = 1, .summary = no_edits};
    *draft = (fwi_table_reader){.step = FWI_NEWEST_STEP, .summary = no_edits};
    return true;
}

static size_t bytes_of(const fwi_words *words)
{
    return words ? sizeof *words + words->capacity * sizeof *words->at : 0;
}

/* Only the writer changes the count, so it needs no atomic addition. */
static void count_bytes(fwi_table *table, size_t added, size_t freed)
{
    const uint64_t bytes = atomic_load_explicit(&table->bytes, memory_order_relaxed);
    atomic_store_explicit(&table->bytes, bytes + added - freed, memory_order_relaxed);
}

static void exchange_words(fwi_table *table, slot *s, fwi_words *words)
{
    count_bytes(table, bytes_of(words), bytes_of(s->words));
    fwi_words_release(table->allocator, s->words);
    s->words = words;
}

static void evict(fwi_table *table, slot *s)
{
    fwi_words *words = s->words;
    fwi_mutex_lock(&table->latch);
    fwi_map_remove(&table->slots, sizeof *s, s);
    fwi_mutex_unlock(&table->latch);
    count_bytes(table, 0, SLOT_BYTES + bytes_of(words));
    fwi_words_release(table->allocator, words);
}

/*
 * Rebuilds a logged version's words from the splice log. The caller holds the latch. False when out
 * of memory, or if the version is lost.
 */
static bool rebuild(const fwi_table *table, const slot *s, fwi_version *version)
{
    if (!version->is_logged)
        return !version->is_lost;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a slot with words is logged. */
    const uint32_t capacity = s->words->capacity;
    fwi_words *words = version->splices.length == 0 ? fwi_words_hold(s->words)
                                                    : fwi_words_create(table->allocator, capacity);
    if (!words)
        return false;
    if (words != s->words) {
        fwi_words_splice(words, s->words, &(fwi_splice){0});
        fwi_splice_log_revert(&table->splice_log, version->splices, words);
    }
    version->record.words = words;
    version->is_logged = false;
    return true;
}

static bool stop_logging(fwi_table *table, const slot *s)
{
    fwi_mutex_lock(&table->latch);
    const bool ok = !s->versions || s->versions->is_lost || rebuild(table, s, s->versions);
    fwi_mutex_unlock(&table->latch);
    return ok;
}

/* Unlinks a version from its record, and frees it. */
static void drop_version(fwi_table *table, fwi_version *version)
{
    slot *s = fwi_table_peek(table, version->record.key);
    fwi_version **link = &s->versions;
    while (*link != version)
        link = &(*link)->older;
    fwi_mutex_lock(&table->latch);
    *link = version->older;
    fwi_mutex_unlock(&table->latch);
    fwi_words_release(table->allocator, version->record.words);
    if (table->spare_count < MOST_SPARE_VERSIONS) {
        version->next = table->spare;
        table->spare = version;
        table->spare_count++;
    } else {
        fwi_free(*table->allocator, version);
    }
    if (table->is_replica && s->removed && !s->versions && !s->watched)
        evict(table, s);
}

static bool is_read(fwi_table *table, const fwi_version *version)
{
    const uint64_t since = version->older ? version->older->until : 0;
    fwi_mutex_lock(&table->latch);
    const fwi_table_reader *pin = table->oldest_pin;
    while (pin && pin->step < since)
        pin = pin->newer;
    const bool found = pin && pin->step < version->until;
    fwi_mutex_unlock(&table->latch);
    return found;
}

/* One old snapshot would otherwise keep the versions of all the short ones that came after it. */
static void sweep_versions(fwi_table *table)
{
    for (fwi_version **link = &table->kept, *version; (version = *link);) {
        if (is_read(table, version)) {
            table->last_kept = version;
            link = &version->next;
        } else {
            *link = version->next;
            table->kept_count--;
            drop_version(table, version);
        }
    }
    table->swept_count = table->kept_count;
}

static void drop_unread_versions(fwi_table *table)
{
    if (!table->kept)
        return;
    fwi_mutex_lock(&table->latch);
    const uint64_t oldest = table->oldest_pin ? table->oldest_pin->step : FWI_NEWEST_STEP;
    fwi_mutex_unlock(&table->latch);
    while (table->kept && table->kept->until <= oldest) {
        fwi_version *version = table->kept;
        table->kept = version->next;
        table->kept_count--;
        drop_version(table, version);
    }
    if (table->kept_count < table->swept_count)
        table->swept_count = table->kept_count;
    if (table->kept_count > 2 * table->swept_count + 64)
        sweep_versions(table);
}

void fwi_table_destroy(fwi_table *table)
{
    drop_unread_versions(table);
    for (fwi_version *next; table->spare; table->spare = next) {
        next = table->spare->next;
        fwi_free(*table->allocator, table->spare);
    }
    for (size_t i = 0; i < table->slots.capacity; i++) {
        const slot *s = fwi_map_at(&table->slots, sizeof *s, i);
        fwi_words_release(table->allocator, s ? s->words : NULL);
    }
    for (size_t i = 0; i < table->watched_count; i++)
        fwi_words_release(table->allocator, ((fwi_record *)table->watched.data)[i].words);
    fwi_free(*table->allocator, table->slots.entries);
    fwi_free(*table->allocator, table->splice_log.words);
    fwi_free(*table->allocator, table->dirty.data);
    fwi_free(*table->allocator, table->watched.data);
    fwi_mutex_destroy(&table->writer_lock);
    fwi_mutex_destroy(&table->latch);
}

/*
 * A record that has versions is never evicted. So for any record that is not in memory, the save
 * holds the state that every snapshot should see.
 */
bool fwi_table_trim(fwi_table *table, size_t slots)
{
    if (!table->source || table->bytes <= table->budget)
        return false;
    drop_unread_versions(table);
    for (; slots > 0 && table->bytes > table->budget; slots--) {
        /* An odd stride visits every slot, and does not empty one stretch while the rest fills. */
        table->hand += 0x9e3779b1u;
        slot *s = fwi_map_at(&table->slots, sizeof *s, table->hand);
        if (s && !atomic_exchange_explicit(&s->recent, false, memory_order_relaxed) && !s->dirty &&
            !s->damaged && !s->watched && !s->versions && s->batch <= table->saved_batches)
            evict(table, s);
    }
    return table->bytes > table->budget;
}

/* Readers go on with the old map while it is copied, but write nothing into it. */
static bool grow(fwi_table *table)
{
    fwi_mutex_lock(&table->latch);
    table->is_growing = true;
    fwi_mutex_unlock(&table->latch);
    const fwi_record_map larger = fwi_map_doubled(&table->slots, sizeof(slot), table->allocator);
    void *unused = larger.entries ? table->slots.entries : NULL;
    fwi_mutex_lock(&table->latch);
    table->slots = larger.entries ? larger : table->slots;
    table->is_growing = false;
    fwi_mutex_unlock(&table->latch);
    fwi_free(*table->allocator, unused);
    return larger.entries != NULL;
}

/* Adds a slot, which takes its own reference to the record's words. NULL when out of memory. */
static slot *insert(fwi_table *table, const fwi_record *record, bool damaged)
{
    fwi_table_trim(table, SLOTS_TRIMMED_PER_RECORD + bytes_of(record->words) / 16);
    if (fwi_map_is_full(&table->slots) && !grow(table))
        return NULL;
    fwi_mutex_lock(&table->latch);
    slot *s = fwi_map_put(&table->slots, sizeof *s, record->key, table->allocator);
    *s = (slot){record->key,
                fwi_words_hold(record->words),
                .damaged = damaged,
                .removed = record->removed,
                .children = record->children,
                .recent = true};
    fwi_mutex_unlock(&table->latch);
    count_bytes(table, SLOT_BYTES + bytes_of(record->words), 0);
    return s;
}

/* Reading. */

void fwi_table_pin(fwi_table *table, fwi_table_reader *reader)
{
    if (!atomic_load(&table->has_edits)) {
        *reader = (fwi_table_reader){.summary = no_edits};
        return;
    }
    fwi_mutex_lock(&table->latch);
    *reader = table->published;
    reader->older = table->newest_pin;
    *(reader->older ? &reader->older->newer : &table->oldest_pin) = reader;
    table->newest_pin = reader;
    fwi_mutex_unlock(&table->latch);
}

void fwi_table_unpin(fwi_table *table, fwi_table_reader *reader)
{
    if (reader->step == 0)
        return;
    fwi_mutex_lock(&table->latch);
    *(reader->older ? &reader->older->newer : &table->oldest_pin) = reader->newer;
    *(reader->newer ? &reader->newer->older : &table->newest_pin) = reader->older;
    fwi_mutex_unlock(&table->latch);
}

fwi_summary fwi_table_summary(fwi_table *table)
{
    if (!atomic_load(&table->has_edits))
        return no_edits;
    fwi_mutex_lock(&table->latch);
    const fwi_summary summary = table->published.summary;
    fwi_mutex_unlock(&table->latch);
    return summary;
}

/* A record as one reader sees it. */
typedef struct lookup {
    fwi_record record;
    bool with_words, damaged, lacks_memory;
    const fwi_record_source *source;
} lookup;

/* False unless the record is in memory. */
static bool look_in_memory(fwi_table *table, const fwi_table_reader *reader, lookup *l)
{
    const bool is_writer = reader == table->draft;
    if (!is_writer)
        fwi_mutex_lock(&table->latch);
    l->source = table->source;
    slot *s = fwi_table_peek(table, l->record.key);
    if (s) {
        fwi_version *seen = NULL;
        for (fwi_version *v = s->versions; v && v->until > reader->step; v = v->older)
            seen = v;
        l->lacks_memory = seen && l->with_words && !rebuild(table, s, seen);
        l->record = seen ? seen->record : (fwi_record){s->key, s->words, s->children, s->removed};
        l->record.words = l->with_words ? fwi_words_hold(l->record.words) : NULL;
        l->damaged = !seen && s->damaged;
        if (!table->is_growing)
            atomic_store_explicit(&s->recent, true, memory_order_relaxed);
    }
    if (!is_writer)
        fwi_mutex_unlock(&table->latch);
    return s != NULL;
}

/*
 * A reader caches what it loaded only if no writer is at work, since it must not wait for one.
 * `is_certain` is false below a damaged record, whose children are unknown.
 */
static fw_result load(fwi_table *table, fwi_table_reader *reader, bool is_certain, lookup *l,
                      fw_error *error)
{
    const fwi_record_source *source = l->source;
    fwi_record loaded = {.key = l->record.key};
    bool found = false;
    fw_error cause;
    fw_result result = source->read(source->user, &loaded, &found, &cause);
    atomic_fetch_add(&table->loads, 1);
    if (result == FW_OK && !found && is_certain)
        result = FWI_FAIL(&cause, FW_ERROR_FORMAT, "it is missing");
    const bool damaged = result == FW_ERROR_FORMAT;
    if (damaged)
        loaded.children = loaded.key.level ? UINT8_MAX : 0;

    const bool is_writer = reader == table->draft;
    const bool may_cache = is_writer || fwi_mutex_try_lock(&table->writer_lock);
    if (look_in_memory(table, reader, l)) { /* another thread loaded it, and may have changed it */
        result = FW_OK;
    } else if (damaged || (result == FW_OK && found)) {
        if (damaged) /* before anyone can meet the slot */
            fwi_faults_add(table->faults, source->name, loaded.key, result, &cause);
        result = FW_OK;
        if (may_cache && !insert(table, &loaded, damaged) && is_writer) {
            result = FWI_FAIL(&cause, FW_ERROR_OUT_OF_MEMORY, "out of memory");
        } else {
            l->record = loaded;
            l->record.words = l->with_words ? fwi_words_hold(loaded.words) : NULL;
            l->damaged = damaged;
        }
    }
    if (may_cache && !is_writer)
        fwi_mutex_unlock(&table->writer_lock);
    fwi_words_release(table->allocator, loaded.words);
    if (result == FW_OK)
        return FW_OK;
    reader->failure = result;
    fwi_faults_add(table->faults, source->name, loaded.key, result, &cause);
    return FWI_FAIL(error, result, "%s: cannot load edits: %s", source->name, cause.message);
}

/* With `may_load` false, a record that is only in the save is given as empty. */
static fw_result look_up(fwi_table *table, fwi_table_reader *reader, bool may_load, lookup *l,
                         fw_error *error)
{
    const fwi_record_key key = l->record.key;
    l->record.removed = true;
    if (!reader->summary.has_top[key.kind] || look_in_memory(table, reader, l) || !l->source)
        return FW_OK;
    lookup parent = {.record.key = fwi_key_parent(key)};
    if (key.level < FWI_TOP_LEVEL) {
        const fw_result result = look_up(table, reader, true, &parent, error);
        if (result != FW_OK || !(parent.record.children & fwi_key_bit(key)))
            return result;
    }
    l->record.removed = may_load;
    return may_load ? load(table, reader, !parent.damaged, l, error) : FW_OK;
}

fw_result fwi_table_read(fwi_table *table, fwi_table_reader *reader, fwi_record_key key,
                         bool with_words, fwi_record *out, fw_error *error)
{
    lookup l = {.record.key = key, .with_words = with_words};
    const fw_result result = look_up(table, reader, true, &l, error);
    *out = l.record;
    if (!l.lacks_memory)
        return result;
    reader->failure = FW_ERROR_OUT_OF_MEMORY;
    atomic_store(&table->faults->has_unlisted, true);
    return FWI_NO_MEMORY(error, "the edits");
}

bool fwi_table_has(fwi_table *table, fwi_table_reader *reader, fwi_record_key key)
{
    lookup l = {.record.key = key};
    (void)look_up(table, reader, false, &l, NULL);
    return !l.record.removed;
}

bool fwi_table_is_damaged(fwi_table *table, fwi_table_reader *reader, fwi_record_key key)
{
    lookup l = {.record.key = key};
    (void)look_up(table, reader, true, &l, NULL);
    return l.damaged;
}

/* Writing. */

fw_result fwi_table_find(fwi_table *table, fwi_record_key key, slot **out, fw_error *error)
{
    *out = fwi_table_peek(table, key);
    if (*out)
        atomic_store_explicit(&(*out)->recent, true, memory_order_relaxed);
    if (*out || !table->source)
        return FW_OK;
    const fw_result result =
        look_up(table, table->draft, true, &(lookup){.record.key = key}, error);
    *out = fwi_table_peek(table, key);
    return result;
}

void fwi_table_prefetch(const fwi_table *table, fwi_record_key key, int levels)
{
    for (int i = 0; table->slots.count && i < levels; i++, key = fwi_key_parent(key))
        FWI_PREFETCH_LINE(fwi_map_place(&table->slots, sizeof(slot), (size_t)fwi_key_hash(key)));
}

static bool reserve_lists(fwi_table *table)
{
    if (!table->spare) {
        table->spare = fwi_alloc_zeroed(table->allocator, sizeof *table->spare);
        table->spare_count = table->spare != NULL;
    }
    return table->spare &&
           fwi_reserve(table->allocator, &table->dirty,
                       (table->dirty_count + 1) * sizeof(fwi_record_key)) &&
           fwi_reserve(table->allocator, &table->watched,
                       (table->watched_count + table->is_watched) * sizeof(fwi_record));
}

/*
 * Keeps the slot's state as a version for readers, once in each step. The writer may then change
 * the slot, and needs the latch to do so only while that version is logged. False when out of
 * memory.
 */
static bool set_aside(fwi_table *table, slot *s, bool may_log)
{
    if (s->versions && s->versions->until == table->step)
        return may_log || stop_logging(table, s);
    if (!reserve_lists(table) || (s->versions && !stop_logging(table, s)))
        return false;
    if (!s->dirty && !table->is_replica) {
        ((fwi_record_key *)table->dirty.data)[table->dirty_count++] = s->key;
        s->dirty = true;
    }
    if (!s->watched && table->is_watched && !fwi_kind_is_sim(s->key.kind)) {
        ((fwi_record *)table->watched.data)[table->watched_count++] = fwi_slot_hold(s);
        s->watched = true;
    }

    fwi_version *version = table->spare;
    table->spare = version->next;
    table->spare_count--;
    *version = (fwi_version){.record = {s->key, NULL, s->children, s->removed},
                             .until = table->step,
                             .older = s->versions,
                             .next = table->pending};
    table->pending = version;
    fwi_mutex_lock(&table->latch);
    version->is_logged = may_log && s->words && !table->newest_pin && !table->is_replica &&
                         s->key.kind != FWI_TREE_RECORD;
    version->record.words = version->is_logged ? NULL : fwi_words_hold(s->words);
    s->versions = version;
    fwi_mutex_unlock(&table->latch);
    return true;
}

/* Finds or makes the record, ready to be changed unless it is damaged. */
static fw_result claim(fwi_table *table, fwi_record_key key, slot **out, fw_error *error)
{
    fw_result result = fwi_table_find(table, key, out, error);
    const bool is_new = !*out || (*out)->removed, is_top = key.level == FWI_TOP_LEVEL;
    if (result != FW_OK || (!is_new && (*out)->damaged))
        return result;
    if (!is_new)
        return set_aside(table, *out, true) ? FW_OK : FWI_NO_MEMORY(error, "the edit");

    slot *parent;
    if (!is_top && (result = claim(table, fwi_key_parent(key), &parent, error)) != FW_OK)
        return result;
    *out = fwi_table_peek(table, key); /* claiming the parent may have moved or evicted it */
    *out = *out ? *out : insert(table, &(fwi_record){.key = key, .removed = true}, false);
    if (!*out || !set_aside(table, *out, true))
        return FWI_NO_MEMORY(error, "the edit");
    (*out)->removed = false;
    parent = is_top ? NULL : fwi_table_peek(table, fwi_key_parent(key));
    if (parent && !parent->damaged)
        parent->children |= fwi_key_bit(key);
    table->draft->summary.has_top[key.kind] = true;
    return FW_OK;
}

static void note_new_words(fwi_table *table, const slot *s)
{
    table->has_emptied |= fwi_words_count(s->words) == 0;
    table->draft->tree_revision +=
        s->key.kind == FWI_TREE_RECORD || s->key.kind == FWI_CANOPY_RECORD;
}

/*
 * The caller holds the latch if the version is logged. The capacity of the words never shrinks, so
 * a logged splice can be reverted in place.
 */
static bool make_splice(fwi_table *table, slot *s, const fwi_splice *splice)
{
    fwi_words *old = s->words, *words = old;
    const uint32_t kept = fwi_words_count(old), total = kept - splice->replaced + splice->count;
    if (!old || total > old->capacity || atomic_load(&old->holders) > 1) {
        const uint32_t room = old ? old->capacity : 0;
        words = fwi_words_create(table->allocator,
                                 total > room ? fwi_maxu(total, kept + kept / 4 + (kept ? 2 : 0))
                                              : room);
        if (!words)
            return false;
    }
    if (s->versions->is_logged)
        fwi_splice_log_add(&table->splice_log, &s->versions->splices, old, splice);
    fwi_words_splice(words, old, splice);
    if (words != old)
        exchange_words(table, s, words);
    return true;
}

static bool splice_words(fwi_table *table, slot *s, const fwi_splice *splice)
{
    fwi_version *version = s->versions;
    if (s->key.kind != FWI_TREE_RECORD && !fwi_kind_is_sim(s->key.kind)) {
        const fwi_cells changed =
            fwi_runs_compare(s->key, s->words ? &s->words->at[splice->at] : NULL, splice->replaced,
                             splice->words, splice->count);
        version->changed = fwi_cells_around(version->changed, &changed);
    }
    fwi_mutex_lock(&table->latch);
    const bool is_logged =
        version->is_logged &&
        fwi_splice_log_has_room(&table->splice_log, table->allocator, version->splices, splice);
    bool ok = is_logged ? make_splice(table, s, splice) : rebuild(table, s, version);
    fwi_mutex_unlock(&table->latch);
    ok = ok && (is_logged || make_splice(table, s, splice));
    note_new_words(table, s);
    return ok;
}

fw_result fwi_table_splice(fwi_table *table, fwi_record_key key, uint32_t at, uint32_t replaced,
                           const uint64_t *words, uint32_t count, fw_error *error)
{
    slot *s;
    const fw_result result = claim(table, key, &s, error);
    if (result != FW_OK || (s->damaged && key.level > 0))
        return result;
    if (s->damaged)
        return fwi_faults_refuse_edit(table->faults, table->source->name, key, error);
    return splice_words(table, s, &(fwi_splice){at, replaced, count, words})
               ? FW_OK
               : FWI_NO_MEMORY(error, "the edit");
}

bool fwi_table_put(fwi_table *table, fwi_record_key key, fwi_words *words)
{
    slot *s;
    if (claim(table, key, &s, NULL) != FW_OK || !stop_logging(table, s)) {
        fwi_words_release(table->allocator, words);
        return false;
    }
    exchange_words(table, s, words);
    s->versions->is_replaced_whole = true;
    note_new_words(table, s);
    return true;
}

bool fwi_table_remove(fwi_table *table, fwi_record_key key)
{
    slot *parent = NULL;
    if (!set_aside(table, fwi_table_peek(table, key), false) ||
        (key.level < FWI_TOP_LEVEL &&
         (claim(table, fwi_key_parent(key), &parent, NULL) != FW_OK || parent->damaged)))
        return false;
    if (parent)
        parent->children &= (uint8_t)~fwi_key_bit(key);
    else
        table->draft->summary.has_top[key.kind] = false;
    slot *s = fwi_table_peek(table, key);
    const bool had_words = fwi_words_count(s->words) > 0;
    exchange_words(table, s, NULL);
    s->removed = true;
    s->versions->is_replaced_whole |= had_words;
    if (had_words)
        note_new_words(table, s);
    return true;
}

static bool is_empty(const slot *s)
{
    return fwi_words_count(s->words) == 0 && !s->children && !s->damaged && !s->removed;
}

/* An empty record stays if its parent is damaged, or if there is no memory to change the parent. */
void fwi_table_prune(fwi_table *table)
{
    for (size_t i = 0, count = table->dirty_count; table->has_emptied && i < count; i++) {
        fwi_record_key key = ((const fwi_record_key *)table->dirty.data)[i];
        while (is_empty(fwi_table_peek(table, key)) && fwi_table_remove(table, key) &&
               key.level < FWI_TOP_LEVEL)
            key = fwi_key_parent(key);
    }
    table->has_emptied = false;
}

void fwi_table_end_step(fwi_table *table, bool keep)
{
    while (!keep && table->pending && table->pending->until == table->step) {
        fwi_version *version = table->pending;
        table->pending = version->next;
        slot *s = fwi_table_peek(table, version->record.key);
        fwi_mutex_lock(&table->latch);
        if (version->is_logged)
            fwi_splice_log_revert(&table->splice_log, version->splices, s->words);
        else
            exchange_words(table, s, fwi_words_hold(version->record.words));
        version->splices = (fwi_splice_chain){0};
        fwi_mutex_unlock(&table->latch);
        s->children = version->record.children;
        s->removed = version->record.removed;
        if (s->key.level == FWI_TOP_LEVEL)
            table->draft->summary.has_top[s->key.kind] = !s->removed;
        drop_version(table, version);
    }
    table->draft->failure = FW_OK;
    table->step++;
}

void fwi_table_visit_drafts(const fwi_table *table, fwi_draft_visitor visit, void *user)
{
    for (const fwi_version *first = table->pending; first; first = first->next) {
        if (first->older && first->older->until > table->published.step)
            continue; /* an earlier step set the published state aside */
        const slot *s = fwi_table_peek(table, first->record.key);
        if (s->versions != first || first->is_replaced_whole || s->key.kind == FWI_TREE_RECORD) {
            if (s->words != first->record.words)
                visit(user, &first->record, s->words, NULL);
        } else if (!fwi_cells_are_empty(&first->changed)) {
            visit(user, &(fwi_record){.key = s->key}, s->words, &first->changed);
        }
    }
}

/*
 * Keeps a version for the snapshots that read it. A logged version is rebuilt first, because the
 * splice log is emptied when the transaction ends.
 */
static void keep_version(fwi_table *table, fwi_version *version)
{
    fwi_mutex_lock(&table->latch);
    version->is_lost = !rebuild(table, fwi_table_peek(table, version->record.key), version);
    version->is_logged = false;
    fwi_mutex_unlock(&table->latch);
    *(table->kept ? &table->last_kept->next : &table->kept) = version;
    table->last_kept = version;
    table->kept_count++;
}

/* The caller holds the latch. */
static void show_draft(fwi_table *table)
{
    table->published.step = table->step++;
    table->published.summary = table->draft->summary;
    table->published.tree_revision = table->draft->tree_revision;
}

/* A version is kept only while a snapshot reads it. */
void fwi_table_publish(fwi_table *table)
{
    if (table->pending || table->draft->tree_revision != table->published.tree_revision) {
        fwi_mutex_lock(&table->latch);
        show_draft(table);
        const uint64_t newest_pin = table->newest_pin ? table->newest_pin->step : 0;
        fwi_mutex_unlock(&table->latch);
        atomic_store_explicit(&table->has_edits, true, memory_order_release);
        while (table->pending) {
            fwi_version *version = table->pending;
            table->pending = version->next;
            version->next = NULL;
            if (newest_pin < (version->older ? version->older->until : 1))
                drop_version(table, version);
            else
                keep_version(table, version);
        }
    }
    table->splice_log.used = 0;
    drop_unread_versions(table);
    atomic_store_explicit(&table->has_unsaved, table->dirty_count > table->derived_count,
                          memory_order_release);
}

void fwi_table_attach(fwi_table *table, const fwi_record_source *source, const fwi_summary *summary)
{
    if (summary)
        table->draft->summary = *summary;
    fwi_mutex_lock(&table->latch);
    table->source = source;
    show_draft(table);
    fwi_mutex_unlock(&table->latch);
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (table->draft->summary.has_top[kind])
            atomic_store(&table->has_edits, true);
}
