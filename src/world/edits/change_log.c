#include "world/edits/change_log.h"

#include "base/maths.h"
#include "world/edits/record_map.h"

enum { MOST_ENTRIES = 1 << 14, ENTRIES_PER_TURN = 32 };

typedef struct entry {
    fwi_record_key key; /* of the record, or of one above it once entries have merged */
    uint64_t revision;
    fwi_change change;
} entry;

typedef struct newest_entry {
    fwi_record_key key;
    entry *newest;
} newest_entry;

bool fwi_change_log_init(fwi_change_log *log, const fw_allocator *allocator)
{
    log->allocator = allocator;
    return fwi_mutex_init(&log->mutex);
}

void fwi_change_log_destroy(fwi_change_log *log)
{
    fwi_mutex_destroy(&log->mutex);
    fwi_free(*log->allocator, log->entries.data);
}

static void merge_into(fwi_change *into, const fwi_change *other)
{
    into->cells = fwi_cells_around(into->cells, &other->cells);
    into->first_level = fwi_minu(into->first_level, other->first_level);
    into->end_level = fwi_maxu(into->end_level, other->end_level);
    into->is_only_seen &= other->is_only_seen;
}

/* Leaves only the newest entry of each key, in their order. False when out of memory. */
static bool merge_duplicates(entry *entries, size_t *count, const fw_allocator *allocator)
{
    fwi_record_map map = fwi_map_resized(&(fwi_record_map){0}, sizeof(newest_entry),
                                         (size_t)2 * MOST_ENTRIES, allocator);
    entry *const end = entries + *count, *first_kept = end;
    bool ok = map.entries != NULL;
    for (entry *e = end; ok && e-- > entries;) {
        newest_entry *found = fwi_map_put(&map, sizeof *found, e->key, allocator);
        ok = found != NULL;
        if (ok && found->newest) {
            merge_into(&found->newest->change, &e->change);
        } else if (ok) {
            *--first_kept = *e;
            found->newest = first_kept;
        }
    }
    fwi_free(*allocator, map.entries);
    *count = (size_t)(end - first_kept);
    memmove(entries, first_kept, *count * sizeof *entries);
    return ok;
}

/* Each round merges the older entries within records that are twice as large. */
static bool shrink(entry *entries, size_t *count, const fw_allocator *allocator)
{
    for (uint32_t level = 1; merge_duplicates(entries, count, allocator); level++) {
        if (*count <= MOST_ENTRIES / 2)
            return true;
        for (entry *e = entries; e < entries + *count - MOST_ENTRIES / 4; e++)
            e->key = e->key.level < level ? fwi_key_parent(e->key) : e->key;
    }
    return false;
}

/* Grows or merges a copy of the entries, so followers need not wait. False when out of memory. */
static bool make_room(fwi_change_log *log)
{
    if ((log->count + 1) * sizeof(entry) <= log->entries.size)
        return true;
    size_t count = log->count;
    const size_t capacity = count < MOST_ENTRIES ? (count ? 4 * count : 256) : MOST_ENTRIES;
    entry *entries = fwi_alloc(log->allocator, capacity * sizeof *entries);
    if (entries && count > 0)
        memcpy(entries, log->entries.data, count * sizeof *entries);
    if (!entries || (count == capacity && !shrink(entries, &count, log->allocator))) {
        fwi_free(*log->allocator, entries);
        return false;
    }
    void *const old = log->entries.data;
    fwi_mutex_lock(&log->mutex);
    log->entries = (fwi_buffer){entries, capacity * sizeof *entries};
    log->shown_count = log->count = count;
    fwi_mutex_unlock(&log->mutex);
    fwi_free(*log->allocator, old);
    return true;
}

void fwi_change_log_add(fwi_change_log *log, fwi_record_key key, const fwi_change *change)
{
    const uint64_t revision = ++log->draft_revision;
    if (change && make_room(log))
        ((entry *)log->entries.data)[log->count++] = (entry){key, revision, *change};
    else
        log->draft_lost = revision;
}

void fwi_change_log_publish(fwi_change_log *log)
{
    if (atomic_load_explicit(&log->revision, memory_order_relaxed) == log->draft_revision)
        return;
    fwi_mutex_lock(&log->mutex);
    log->shown_count = log->count;
    log->lost = log->draft_lost;
    atomic_store_explicit(&log->revision, log->draft_revision, memory_order_release);
    fwi_mutex_unlock(&log->mutex);
}

/* Copies the next few changes up to `latest`, and moves `*revision` past them. */
static size_t copy_next(fwi_change_log *log, uint64_t *revision, uint64_t latest, fwi_change *out)
{
    const int64_t far = 4 * (int64_t)FW_MAX_COORDINATE;
    size_t count = 0;
    fwi_mutex_lock(&log->mutex);
    if (*revision < log->lost) {
        out[count++] =
            (fwi_change){{{-far, -far, -far}, {far, far, far}, 0}, 0, FWI_BLOCK_LEVELS, false};
        *revision = atomic_load(&log->revision);
    }
    const entry *entries = log->entries.data;
    size_t at = 0;
    for (size_t end = log->shown_count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (entries[middle].revision <= *revision)
            at = middle + 1;
        else
            end = middle;
    }
    for (; count < ENTRIES_PER_TURN && at < log->shown_count && entries[at].revision <= latest;
         at++) {
        out[count++] = entries[at].change;
        *revision = entries[at].revision;
    }
    fwi_mutex_unlock(&log->mutex);
    return count;
}

void fwi_change_log_follow(fwi_change_log *log, uint64_t *revision, fwi_change_visitor visit,
                           void *user)
{
    if (!atomic_load(&log->is_followed))
        atomic_store(&log->is_followed, true);
    const uint64_t latest = atomic_load(&log->revision);
    while (*revision < latest) {
        fwi_change changes[ENTRIES_PER_TURN];
        const size_t count = copy_next(log, revision, latest, changes);
        for (size_t i = 0; i < count; i++)
            visit(user, &changes[i]);
        if (count == 0) /* the rest has merged into changes that come later */
            *revision = latest;
    }
}
