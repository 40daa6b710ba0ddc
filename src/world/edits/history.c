/*
 * Steps that are all or nothing, and can be undone.
 *
 * Every change to a record is a splice of its words, and is logged with the words that it replaced.
 * Playing a log backwards restores the records to the bit, and writes the log that would redo it.
 */
#include "world/edits/state.h"

#include "base/error.h"
#include "world/world.h"

enum { KEPT_LOG_BYTES = 1 << 20 };

/* It follows its words, so that a log can be read from the end. A note's words are its change. */
typedef struct entry {
    fwi_record_key key;
    uint32_t at, length; /* of what was put in */
    uint32_t count;      /* of the words before this */
    uint32_t is_note;
} entry;

typedef struct fwi_step {
    struct fwi_step *older, *newer;
    size_t size;
    bool joined; /* to the older one */
    uint64_t log[];
} step;

/* Gives the entry that ends at `*size`, and moves that back to its start. */
static const uint64_t *read_back(const uint64_t *log, size_t *size, entry *out)
{
    memcpy(out, (const char *)log + *size - sizeof *out, sizeof *out);
    *size -= sizeof *out + out->count * sizeof *log;
    return log + *size / sizeof *log;
}

static bool write_entry(fwi_edits *edits, const entry *e, const void *words)
{
    fwi_history *history = &edits->history;
    const size_t bytes = e->count * sizeof(uint64_t);
    if (!fwi_reserve(edits->allocator, &history->log, history->log_size + bytes + sizeof *e))
        return false;
    char *end = (char *)history->log.data + history->log_size;
    memcpy(end, words, bytes);
    memcpy(end + bytes, e, sizeof *e);
    history->log_size += bytes + sizeof *e;
    return true;
}

static void replace(fwi_edits *edits, const fwi_slot *slot, uint32_t at, uint32_t replaced,
                    const uint64_t *with, uint32_t count)
{
    fwi_words *words = slot->words;
    memmove(&words->at[at + count], &words->at[at + replaced],
            (words->count - at - replaced) * sizeof *with);
    if (count)
        memcpy(&words->at[at], with, count * sizeof *with);
    words->count += count - replaced;
    edits->table.emptied |= words->count == 0;
    if (slot->key.kind == FWI_TREE_RECORD)
        atomic_fetch_add(&edits->tree_revision, 1);
}

fw_result fwi_step_splice(fwi_edits *edits, fwi_record_key key, uint32_t at, uint32_t replaced,
                          const uint64_t *words, uint32_t count, fw_error *error)
{
    fwi_slot *slot;
    const fw_result result = fwi_table_claim(edits, key, &slot, error);
    if (result != FW_OK || (slot->damaged && key.level > 0))
        return result;
    const uint32_t held = fwi_words_count(slot->words);
    if (slot->damaged || at + replaced > held) {
        const fw_region r = fwi_record_region(edits->world, key);
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: the record from %.0f,%.0f to %.0f,%.0f is damaged, and stays as it is",
                        edits->table.source->name, r.x0, r.z0, r.x1, r.z1);
    }
    if (!fwi_table_make_room(edits, slot, held - replaced + count) ||
        !write_entry(edits, &(entry){key, at, count, replaced, false}, &slot->words->at[at]))
        return FWI_NO_MEMORY(error, "the edit");
    replace(edits, slot, at, replaced, words, count);
    return FW_OK;
}

fw_result fwi_step_note(fwi_edits *edits, fwi_cells cells, uint32_t levels, fw_error *error)
{
    const fwi_change change = {cells, levels};
    return write_entry(edits, &(entry){.count = sizeof change / sizeof(uint64_t), .is_note = true},
                       &change)
               ? FW_OK
               : FWI_NO_MEMORY(error, "the edit");
}

/*
 * Publishes the step's notes, or takes its splices back. That needs no memory: their records are
 * held in it, and have not lost any room.
 */
static void close_log(fwi_edits *edits, bool kept)
{
    fwi_history *history = &edits->history;
    while (history->log_size > 0) {
        entry e;
        const uint64_t *words = read_back(history->log.data, &history->log_size, &e);
        if (kept && e.is_note) {
            fwi_change change;
            memcpy(&change, words, sizeof change);
            fwi_journal_add(&edits->journal, &change);
        } else if (!kept && !e.is_note) {
            replace(edits, fwi_table_peek(&edits->table, e.key), e.at, e.length, words, e.count);
        }
    }
    if (history->log.size > KEPT_LOG_BYTES) {
        fwi_free(*edits->allocator, history->log.data);
        history->log = (fwi_buffer){0};
    }
}

static fw_result finish(fwi_edits *edits, fw_result result, step **out, fw_error *error)
{
    fwi_history *history = &edits->history;
    *out = result == FW_OK ? fwi_alloc(edits->allocator, sizeof **out + history->log_size) : NULL;
    if (*out) {
        **out = (step){.size = history->log_size};
        if (history->log_size)
            memcpy((*out)->log, history->log.data, history->log_size);
        history->bytes += sizeof **out + history->log_size;
    }
    close_log(edits, *out != NULL);
    if (!*out && result == FW_OK)
        return FWI_NO_MEMORY(error, "the edit");
    return result;
}

static void free_step(fwi_edits *edits, step *s)
{
    edits->history.bytes -= sizeof *s + s->size;
    fwi_free(*edits->allocator, s);
}

static void drop_redo(fwi_edits *edits)
{
    fwi_history *history = &edits->history;
    step *s = history->redo;
    history->redo = s->newer;
    history->redo_count--;
    free_step(edits, s);
}

static void drop_oldest(fwi_edits *edits)
{
    fwi_history *history = &edits->history;
    step *s = history->oldest, *next = history->oldest = s->newer;
    history->undo_count -= !(next && next->joined);
    if (next) {
        next->older = NULL;
        next->joined = false;
    }
    free_step(edits, s);
}

static void push(fwi_edits *edits, step *s, bool joined)
{
    fwi_history *history = &edits->history;
    s->joined = joined;
    s->older = history->newest;
    *(s->older ? &s->older->newer : &history->oldest) = s;
    history->newest = s;
    history->undo_count += !joined;
    while (history->oldest != s && history->bytes > edits->world->desc->undo_mb * UINT64_C(1000000))
        drop_oldest(edits);
}

fw_result fwi_step_end(fwi_edits *edits, fw_result result, bool joined, fw_error *error)
{
    fwi_history *history = &edits->history;
    step *s;
    result = finish(edits, result, &s, error);
    if (!s)
        return result;
    while (history->redo)
        drop_redo(edits);
    push(edits, s, joined && history->joinable);
    history->joinable = true;
    return FW_OK;
}

static fw_result play_back(fwi_edits *edits, const step *s, fw_error *error)
{
    fw_result result = FW_OK;
    for (size_t size = s->size; result == FW_OK && size > 0;) {
        entry e;
        const uint64_t *words = read_back(s->log, &size, &e);
        if (!e.is_note)
            result = fwi_step_splice(edits, e.key, e.at, e.length, words, e.count, error);
        else if (!write_entry(edits, &e, words))
            result = FWI_NO_MEMORY(error, "the edit");
    }
    return result;
}

static fw_result undo(fwi_edits *edits, fw_error *error)
{
    fwi_history *history = &edits->history;
    if (!history->newest)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is nothing to undo");
    step *first = history->newest, *inverse;
    fw_result result = play_back(edits, first, error);
    while (result == FW_OK && first->joined) {
        first = first->older;
        result = play_back(edits, first, error);
    }
    result = finish(edits, result, &inverse, error);
    if (!inverse)
        return result;

    history->newest = first->older;
    *(first->older ? &first->older->newer : &history->oldest) = NULL;
    for (step *next; first; first = next) {
        next = first->newer;
        free_step(edits, first);
    }
    inverse->newer = history->redo;
    history->redo = inverse;
    history->undo_count--;
    history->redo_count++;
    history->joinable = false;
    return FW_OK;
}

static fw_result redo(fwi_edits *edits, fw_error *error)
{
    if (!edits->history.redo)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is nothing to redo");
    step *s;
    const fw_result result = finish(edits, play_back(edits, edits->history.redo, error), &s, error);
    if (s) {
        drop_redo(edits);
        push(edits, s, false);
    }
    return result;
}

static fw_result locked(fwi_edits *edits, fw_result (*act)(fwi_edits *, fw_error *),
                        fw_error *error)
{
    fwi_edits_enter(edits);
    const fw_result result = act(edits, error);
    fwi_edits_leave(edits);
    return result;
}

fw_result fw_world_undo(fw_world *world, fw_error *error)
{
    return locked(world->edits, undo, error);
}

fw_result fw_world_redo(fw_world *world, fw_error *error)
{
    return locked(world->edits, redo, error);
}

void fwi_history_destroy(fwi_edits *edits)
{
    while (edits->history.redo)
        drop_redo(edits);
    while (edits->history.oldest)
        drop_oldest(edits);
    fwi_free(*edits->allocator, edits->history.log.data);
}
