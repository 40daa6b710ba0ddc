#include "world/edits/history.h"

#include "base/error.h"

enum { KEPT_LOG_BYTES = 1 << 20 };

/* In a log each entry follows its words, so that the log can be read from its end. */
typedef struct fwi_history_step {
    struct fwi_history_step *older, *newer;
    size_t size;
    bool joined; /* to the older one */
    uint64_t log[];
} step;

_Static_assert(sizeof(fwi_undo_entry) % sizeof(uint64_t) == 0, "words stay aligned in a log");

/* Only the writer changes the counts, so they need no atomic addition. */
#define ADD(count, amount)                                                                         \
    atomic_store_explicit(&(count),                                                                \
                          atomic_load_explicit(&(count), memory_order_relaxed) + (amount),         \
                          memory_order_relaxed)

bool fwi_history_log(fwi_history *history, const fwi_undo_entry *entry, const uint64_t *words)
{
    if (!history->is_logging)
        return true;
    const size_t bytes = entry->count * sizeof *words;
    if (!fwi_reserve(history->allocator, &history->log, history->log_size + bytes + sizeof *entry))
        return false;
    char *end = (char *)history->log.data + history->log_size;
    if (bytes > 0)
        memcpy(end, words, bytes);
    memcpy(end + bytes, entry, sizeof *entry);
    history->log_size += bytes + sizeof *entry;
    return true;
}

static void reverse(uint64_t *words, size_t from, size_t end)
{
    for (; from + 1 < end; from++, end--) {
        const uint64_t word = words[from];
        words[from] = words[end - 1];
        words[end - 1] = word;
    }
}

void fwi_history_move_back(fwi_history *history, size_t since, size_t to)
{
    uint64_t *words = history->log.data;
    const size_t first = to / sizeof *words, middle = since / sizeof *words,
                 end = history->log_size / sizeof *words;
    if (middle == end)
        return;
    reverse(words, first, middle);
    reverse(words, middle, end);
    reverse(words, first, end);
}

void fwi_history_discard(fwi_history *history)
{
    history->log_size = 0;
    if (history->log.size > KEPT_LOG_BYTES) {
        fwi_free(*history->allocator, history->log.data);
        history->log = (fwi_buffer){0};
    }
}

/* Turns the log into a step. NULL when out of memory. */
static step *close_log(fwi_history *history)
{
    step *s = fwi_alloc(history->allocator, sizeof *s + history->log_size);
    if (s) {
        *s = (step){.size = history->log_size};
        if (s->size)
            memcpy(s->log, history->log.data, s->size);
        ADD(history->bytes, sizeof *s + s->size);
    }
    fwi_history_discard(history);
    return s;
}

static void free_step(fwi_history *history, step *s)
{
    ADD(history->bytes, -(sizeof *s + s->size));
    fwi_free(*history->allocator, s);
}

static void drop_redo(fwi_history *history)
{
    step *s = history->redo;
    history->redo = s->newer;
    history->redo_count--;
    free_step(history, s);
}

static void drop_oldest(fwi_history *history)
{
    step *s = history->oldest, *next = history->oldest = s->newer;
    ADD(history->undo_count, next && next->joined ? 0 : -1u);
    if (next) {
        next->older = NULL;
        next->joined = false;
    }
    free_step(history, s);
}

static void append(fwi_history *history, step *s, bool joined)
{
    s->joined = joined;
    s->older = history->newest;
    *(s->older ? &s->older->newer : &history->oldest) = s;
    history->newest = s;
    ADD(history->undo_count, !joined);
    while (history->oldest != s && history->bytes > history->budget)
        drop_oldest(history);
}

bool fwi_history_push(fwi_history *history, bool joined)
{
    if (!history->is_logging)
        return true;
    step *s = close_log(history);
    if (!s)
        return false;
    while (history->redo)
        drop_redo(history);
    append(history, s, joined && history->is_joinable);
    history->is_joinable = true;
    return true;
}

/* Plays the steps from `last` back to `first`, and gives the step that would reverse that. */
static fw_result play_back(fwi_history *history, const step *first, const step *last,
                           fwi_undo_player play, void *user, step **out_opposite, fw_error *error)
{
    fw_result result = FW_OK;
    history->is_logging = true;
    for (const step *s = last; result == FW_OK && s; s = s == first ? NULL : s->older) {
        for (size_t size = s->size; result == FW_OK && size > 0;) {
            fwi_undo_entry entry;
            memcpy(&entry, (const char *)s->log + size - sizeof entry, sizeof entry);
            size -= sizeof entry + entry.count * sizeof *s->log;
            result = play(user, &entry, s->log + size / sizeof *s->log, error);
        }
    }
    *out_opposite = result == FW_OK ? close_log(history) : NULL;
    fwi_history_discard(history);
    return result == FW_OK && !*out_opposite ? FWI_NO_MEMORY(error, "the edit") : result;
}

fw_result fwi_history_undo(fwi_history *history, fwi_undo_player play, void *user, fw_error *error)
{
    step *first = history->newest, *opposite;
    if (!first)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is nothing to undo");
    while (first->joined)
        first = first->older;
    const fw_result result =
        play_back(history, first, history->newest, play, user, &opposite, error);
    if (!opposite)
        return result;

    history->newest = first->older;
    *(first->older ? &first->older->newer : &history->oldest) = NULL;
    for (step *next; first; first = next) {
        next = first->newer;
        free_step(history, first);
    }
    opposite->newer = history->redo;
    history->redo = opposite;
    history->undo_count--;
    history->redo_count++;
    history->is_joinable = false;
    return FW_OK;
}

fw_result fwi_history_redo(fwi_history *history, fwi_undo_player play, void *user, fw_error *error)
{
    if (!history->redo)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is nothing to redo");
    step *opposite;
    const fw_result result =
        play_back(history, history->redo, history->redo, play, user, &opposite, error);
    if (opposite) {
        drop_redo(history);
        append(history, opposite, false);
    }
    return result;
}

void fwi_history_destroy(fwi_history *history)
{
    while (history->redo)
        drop_redo(history);
    while (history->oldest)
        drop_oldest(history);
    fwi_free(*history->allocator, history->log.data);
}
