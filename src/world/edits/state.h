/* What the files of this folder share. Unless it says otherwise, a call needs the lock. */
#ifndef FWI_EDIT_STATE_H
#define FWI_EDIT_STATE_H

#include <farwood/edit.h>

#include "base/thread.h"
#include "world/edits/edits.h"
#include "world/edits/runs.h"

/* A record in memory. A zeroed slot is free. */
typedef struct fwi_slot {
    fwi_record_key key;
    fwi_words *words;
    uint32_t batch; /* the last that took it */
    uint8_t children;
    bool used : 1, recent : 1, dirty : 1, damaged : 1, revised : 1;
    bool removed : 1; /* it is empty and unlinked, and stays only until the source drops it too */
} fwi_slot;

/* The caller releases the words. */
static inline fwi_record fwi_slot_hold(const fwi_slot *slot)
{
    return (fwi_record){slot->key, fwi_words_hold(slot->words), slot->children, slot->removed};
}

typedef struct fwi_table {
    fwi_slot *slots;
    size_t capacity, count;
    size_t bytes;
    size_t hand;      /* of the clock that picks what leaves memory */
    fwi_buffer dirty; /* keys */
    size_t dirty_count;
    uint32_t batches, kept; /* how many were taken, and how many the source has */
    uint64_t loads;
    const fwi_record_source *source;
    bool emptied; /* a record has lost its last entry since the last batch */
    bool watched;
    fwi_buffer revised; /* while it is watched, records as they were before they changed */
    size_t revised_count;
} fwi_table;

typedef struct fwi_fault {
    fwi_record_key key;
    fw_region region;
    fw_result result;
    fw_error error;
} fwi_fault;

typedef struct fwi_change {
    fwi_cells cells;
    uint64_t levels;
} fwi_change;

enum { FWI_FIRST_FAULTS = 16, FWI_JOURNAL_SIZE = 256, FWI_JOURNAL_SPANS = 16 };

/* The latest changes one by one, and for a reader that is further behind, boxes around many. */
typedef struct fwi_journal {
    fwi_change changes[FWI_JOURNAL_SIZE];
    struct {
        fwi_cells cells;
        uint64_t end;
    } spans[FWI_JOURNAL_SPANS];
    fwi_cells all;
    _Atomic uint64_t count;
} fwi_journal;

typedef struct fwi_history {
    fwi_buffer log; /* of the step that is under way */
    size_t log_size;
    struct fwi_step *oldest, *newest, *redo;
    uint32_t undo_count, redo_count;
    size_t bytes;
    bool joinable;
} fwi_history;

/* Room to work in, made by the first edit. */
typedef struct fwi_workshop {
    fwi_run_list patch, merged;
    uint16_t blocks[FWI_CHUNK_BLOCKS];
    fwi_buffer touched; /* the records that an edit has changed so far, with a box in each */
    size_t touched_count;
} fwi_workshop;

struct fwi_edits {
    const fw_world *world;
    const fw_allocator *allocator;
    /* An edit holds it from start to end, and may read the world meanwhile, so it nests. */
    fwi_mutex mutex;
    fwi_table table;
    fwi_summary summary;
    fwi_journal journal;
    fwi_history history;
    fwi_workshop *workshop;
    fwi_fault faults[FWI_FIRST_FAULTS]; /* these need no memory, whose lack is a fault */
    fwi_buffer more_faults;

    /* These may be read without the lock. */
    atomic_uint fault_count, tree_revision;
    atomic_bool any[FWI_RECORD_KINDS], planted;
};

/* In table.c. A slot stays where it is until the next of these calls. */

/* Loads it if need be, and may let go of the lock meanwhile. NULL if there is no such record. */
fw_result fwi_table_find(fwi_edits *edits, fwi_record_key key, fwi_slot **out, fw_error *error);

/* Without loading the record itself. */
bool fwi_table_has(fwi_edits *edits, fwi_record_key key);

/* The same as finding it, but makes it if need be, and keeps it in memory until it is saved. */
fw_result fwi_table_claim(fwi_edits *edits, fwi_record_key key, fwi_slot **out, fw_error *error);

/* Removes the changed records that are empty, and then the parents that this leaves empty. */
void fwi_table_prune(fwi_edits *edits);

/* Makes its words its own, with room for `count`, and never less than it had. */
bool fwi_table_make_room(fwi_edits *edits, fwi_slot *slot, uint32_t count);

/* Takes the words, in place of those it had. */
void fwi_table_exchange(fwi_edits *edits, fwi_slot *slot, fwi_words *words);

/* For one that is in memory, has no children, and has no source. */
void fwi_table_remove(fwi_edits *edits, fwi_record_key key);

/* Starts to fetch the slots of a record and of those above it into the cache. */
void fwi_table_expect(const fwi_table *table, fwi_record_key key, int levels);

/* NULL unless it is in memory. */
fwi_slot *fwi_table_peek(const fwi_table *table, fwi_record_key key);

/* Takes the lock itself. The caller releases the words. What cannot be had is blank. */
fwi_record fwi_table_read(fwi_edits *edits, fwi_record_key key);

/* Lets saved records go while over the budget, looking at up to `slots`. False if it is not over.
 */
bool fwi_table_trim(fwi_edits *edits, size_t slots);

void fwi_table_destroy(fwi_edits *edits);

/* In faults.c. */

void fwi_faults_add(fwi_edits *edits, fwi_record_key key, fw_result result, const fw_error *cause);

/* The part of the map that a record's edits can affect. Needs no lock. */
fw_region fwi_record_region(const fw_world *world, fwi_record_key key);

/* In journal.c. */

void fwi_journal_add(fwi_journal *journal, const fwi_change *change);

/* In history.c. A step is any number of the first two calls, and then the third. */

/* Puts `count` words in the place of `replaced` at `at`. */
fw_result fwi_step_splice(fwi_edits *edits, fwi_record_key key, uint32_t at, uint32_t replaced,
                          const uint64_t *words, uint32_t count, fw_error *error);

/* What views and caches are to be told. */
fw_result fwi_step_note(fwi_edits *edits, fwi_cells cells, uint32_t levels, fw_error *error);

/* Keeps the step if `result` is FW_OK, and else takes it all back. Returns how it went. */
fw_result fwi_step_end(fwi_edits *edits, fw_result result, bool joined, fw_error *error);

void fwi_history_destroy(fwi_edits *edits);

/* In patch.c. */

/* Lays the workshop's patch, which lies within `part`, over the record at level 0 that holds it. */
fw_result fwi_patch_apply(fwi_edits *edits, fwi_record_kind kind, const fwi_cells *part,
                          fw_error *error);

/* Brings the levels above all that was patched up to date. Nothing changed from `*out_levels` up.
 */
fw_result fwi_patch_carry_up(fwi_edits *edits, fwi_record_kind kind, uint32_t *out_levels,
                             fw_error *error);

/* The edits themselves: in block_edits.c, ground_edits.c and tree_edits.c. */

fw_result fwi_edit_fill(fwi_edits *edits, const fw_fill_edit *fill, fw_error *error);
fw_result fwi_edit_stamp(fwi_edits *edits, const fw_stamp_edit *stamp, fw_error *error);
fw_result fwi_edit_raise(fwi_edits *edits, const fw_raise_edit *raise, fw_error *error);
fw_result fwi_edit_flatten(fwi_edits *edits, const fw_flatten_edit *flatten, fw_error *error);
fw_result fwi_edit_fell(fwi_edits *edits, uint64_t id, fw_error *error);
fw_result fwi_edit_plant(fwi_edits *edits, const fw_plant_edit *plant, fw_error *error);

static inline fwi_record_key fwi_key_at(fwi_record_kind kind, int64_t x, int64_t y, int64_t z,
                                        uint32_t level)
{
    return (fwi_record_key){(int32_t)x, (int32_t)y, (int32_t)z, (uint8_t)kind, (uint8_t)level};
}

/* Loading a record lets go of the lock once, so taking it twice keeps everyone else out. */
static inline void fwi_edits_enter(fwi_edits *edits)
{
    fwi_mutex_lock(&edits->mutex);
    fwi_mutex_lock(&edits->mutex);
}

static inline void fwi_edits_leave(fwi_edits *edits)
{
    fwi_mutex_unlock(&edits->mutex);
    fwi_mutex_unlock(&edits->mutex);
}

/* Takes the lock itself. */
static inline fwi_cells fwi_summary_bounds(fwi_edits *edits, fwi_record_kind kind)
{
    if (!atomic_load(&edits->any[kind]))
        return (fwi_cells){0};
    fwi_mutex_lock(&edits->mutex);
    const fwi_cells bounds = edits->summary.bounds[kind];
    fwi_mutex_unlock(&edits->mutex);
    return bounds;
}

#endif
