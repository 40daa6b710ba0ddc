/*
 * The steps to undo and to redo.
 *
 * A step logs what each edited place held before, and not where in a record that was. So it can be
 * undone even after edits that keep no history have moved things about.
 */
#ifndef FWI_HISTORY_H
#define FWI_HISTORY_H

#include "world/edits/record.h"

typedef enum fwi_undo_kind {
    FWI_UNDO_RUNS,        /* lays the words, which may be FWI_UNEDITED, over the record */
    FWI_UNDO_ADD_TREE,    /* puts the entry that the words hold back into its plot */
    FWI_UNDO_REMOVE_TREE, /* takes that entry out */
    FWI_UNDO_DATA,        /* gives a block the data that the words hold, if it is still a `block` */
    FWI_UNDO_CARRY_UP     /* marks where an edit began, and so where the coarser levels follow */
} fwi_undo_kind;

typedef struct fwi_undo_entry {
    fwi_record_key key;
    uint32_t count; /* of its words */
    uint16_t kind;  /* a fwi_undo_kind */
    uint16_t block; /* the base of a type */
} fwi_undo_entry;

typedef struct fwi_history_step fwi_history_step;

/* Starts zeroed, except for `allocator` and `budget`. Only the writer changes the history. */
typedef struct fwi_history {
    const fw_allocator *allocator;
    uint64_t budget; /* in bytes */
    bool is_logging;
    fwi_buffer log; /* of the step that is under way */
    size_t log_size;
    fwi_history_step *oldest, *newest, *redo;
    bool is_joinable;
    atomic_uint undo_count, redo_count; /* any thread may read these three */
    _Atomic uint64_t bytes;
} fwi_history;

void fwi_history_destroy(fwi_history *history);

/* Adds to the step that is under way, if it keeps a history. False when out of memory. */
bool fwi_history_log(fwi_history *history, const fwi_undo_entry *entry, const uint64_t *words);

/*
 * Moves the entries that were logged from `since` on back to `to`, so that an undo plays them
 * later. Both are earlier values of `log_size`.
 */
void fwi_history_move_back(fwi_history *history, size_t since, size_t to);

/* Makes the log an undo step, after edits that succeeded. False when out of memory. */
bool fwi_history_push(fwi_history *history, bool joined);

/* Empties the log, as after edits that failed. */
void fwi_history_discard(fwi_history *history);

/* Applies one entry. It must log what it replaces, and that log becomes the opposite step. */
typedef fw_result (*fwi_undo_player)(void *user, const fwi_undo_entry *entry, const uint64_t *words,
                                     fw_error *error);

/* After a failure the history is as it was, and the caller takes the changes back. */
fw_result fwi_history_undo(fwi_history *history, fwi_undo_player play, void *user, fw_error *error);
fw_result fwi_history_redo(fwi_history *history, fwi_undo_player play, void *user, fw_error *error);

#endif
