/*
 * The records that are in memory, with the older versions that snapshots still read. It is also the
 * cache of the records in a save.
 *
 * There is one writer at a time, who holds `writer_lock`. Before it first changes a record in a
 * step, it sets the record's state aside as a version. Readers see that version until the step is
 * published, and a snapshot sees it for as long as it lives. So readers take only `latch`, which
 * nobody holds for longer than it takes to copy one record.
 *
 * Copying a large record for each edit would double what the edit costs. So while there is no
 * snapshot the writer splices the words in place, and a version has only a log of those splices.
 */
#ifndef FWI_TABLE_H
#define FWI_TABLE_H

#include "base/thread.h"
#include "world/edits/faults.h"
#include "world/edits/record_map.h"
#include "world/edits/splice_log.h"

/* A state of a record that was replaced. */
typedef struct fwi_version {
    fwi_record record;
    uint64_t until; /* the step that replaced it */
    bool is_logged; /* its words are the slot's, with `splices` taken back */
    bool is_lost;   /* there was no memory to rebuild its words */
    fwi_splice_chain splices;
    bool is_replaced_whole;    /* by a put or a removal, which `changed` does not cover */
    fwi_cells changed;         /* the box around the places that splices changed */
    struct fwi_version *older; /* of the same record */
    struct fwi_version *next;  /* in the table's `pending`, `kept` or `spare` list */
} fwi_version;

/*
 * A record's newest state. The bit-fields that readers use are in a different byte from the
 * writer's own, so that changing one does not race with reading the other.
 */
typedef struct fwi_record_slot {
    fwi_record_key key;
    fwi_words *words;
    fwi_version *versions; /* newest first */
    uint32_t batch;        /* the number of the last batch that took this record */
    bool damaged : 1;
    bool removed : 1; /* its parent does not list it; the slot stays until the save agrees */
    uint8_t children;
    bool dirty : 1, watched : 1; /* it is on the table's list of that name */
    atomic_bool recent;
} fwi_record_slot;

/* Who reads, and as of which step. */
typedef struct fwi_table_reader {
    uint64_t step; /* FWI_NEWEST_STEP for the writer, and 0 for a world that had no edits */
    fwi_summary summary;
    uint32_t tree_revision; /* grows with each planting and felling */
    fw_result failure; /* of a read that may succeed another time, so that no fault need remain */
    struct fwi_table_reader *older, *newer;
} fwi_table_reader;

#define FWI_NEWEST_STEP UINT64_MAX

typedef struct fwi_table {
    const fw_allocator *allocator;
    uint64_t budget; /* in bytes */
    fwi_faults *faults;
    fwi_mutex writer_lock, latch;

    /* Changing these takes both locks, and reading them takes either. */
    fwi_record_map slots;
    const fwi_record_source *source;
    fwi_table_reader published;
    bool is_growing;

    fwi_table_reader *oldest_pin, *newest_pin; /* under the latch */

    /* The rest is the writer's. */
    fwi_table_reader *draft;
    uint64_t step;                  /* the number of the step that is under way */
    fwi_version *pending;           /* of the steps that are not yet published, newest first */
    fwi_version *kept, *last_kept;  /* for snapshots, oldest first */
    size_t kept_count, swept_count; /* now, and after the last sweep through them all */
    fwi_version *spare;
    uint32_t spare_count;
    fwi_splice_log splice_log; /* readers use it too, so its entries are added under the latch */
    size_t hand;               /* the position of the clock sweep that evicts records */
    fwi_buffer dirty;          /* keys of the records that changed since the last batch */
    size_t dirty_count;
    size_t derived_count; /* those of them that need no saving: see fwi_records_derive() */
    uint32_t batches, saved_batches;
    bool has_emptied; /* a record has lost its last entry since the last batch */
    bool is_replica;  /* no batch is ever taken */
    bool is_watched;
    fwi_buffer watched; /* records as they were before they changed */
    size_t watched_count;

    /* Anyone may read these. */
    _Atomic uint64_t bytes, loads;
    atomic_bool has_edits, has_unsaved;
} fwi_table;

/* `table` is zeroed. `draft` becomes the writer's reader. False if the system has no mutex left. */
bool fwi_table_init(fwi_table *table, const fw_world_desc *desc, fwi_faults *faults,
                    fwi_table_reader *draft);
void fwi_table_destroy(fwi_table *table);

/* For any thread. */

void fwi_table_pin(fwi_table *table, fwi_table_reader *reader);
void fwi_table_unpin(fwi_table *table, fwi_table_reader *reader);
fwi_summary fwi_table_summary(fwi_table *table);

/*
 * Loads the record if need be. `removed` is set if there is none, or if loading fails. The caller
 * releases the words, if it asks for them.
 */
fw_result fwi_table_read(fwi_table *table, fwi_table_reader *reader, fwi_record_key key,
                         bool with_words, fwi_record *out, fw_error *error);

/* Whether there is such a record. It loads only the records above it. */
bool fwi_table_has(fwi_table *table, fwi_table_reader *reader, fwi_record_key key);

/* Tells a damaged record from an empty one, which fwi_table_read() gives alike. */
bool fwi_table_is_damaged(fwi_table *table, fwi_table_reader *reader, fwi_record_key key);

/* For the writer. A slot stays where it is until the next call that finds or changes one. */

/* NULL unless it is in memory. */
static inline fwi_record_slot *fwi_table_peek(const fwi_table *table, fwi_record_key key)
{
    return fwi_map_find(&table->slots, sizeof(fwi_record_slot), key);
}

/* The caller releases the words. */
static inline fwi_record fwi_slot_hold(const fwi_record_slot *slot)
{
    return (fwi_record){slot->key, fwi_words_hold(slot->words), slot->children, slot->removed};
}

/* Loads the record if need be. The slot is NULL if there is no such record. */
fw_result fwi_table_find(fwi_table *table, fwi_record_key key, fwi_record_slot **out,
                         fw_error *error);

/* Starts to fetch the slots of a record and of those above it into the processor's cache. */
void fwi_table_prefetch(const fwi_table *table, fwi_record_key key, int levels);

/* Puts `count` words in the place of `replaced` at `at`. It makes the record if need be. */
fw_result fwi_table_splice(fwi_table *table, fwi_record_key key, uint32_t at, uint32_t replaced,
                           const uint64_t *words, uint32_t count, fw_error *error);

/* Replaces the record's words. Takes over the caller's reference even when out of memory. */
bool fwi_table_put(fwi_table *table, fwi_record_key key, fwi_words *words);

/* Removes a record that has no children. False when out of memory, or if its parent is damaged. */
bool fwi_table_remove(fwi_table *table, fwi_record_key key);

/* Ends the step, and rolls it back unless `keep` is set. Rolling back needs no memory. */
void fwi_table_end_step(fwi_table *table, bool keep);

/*
 * Visits each record that may differ from its published state. `changed` is the box around the runs
 * that differ. If `changed` is NULL, the visitor must compare the words itself. Otherwise `before`
 * has only a key.
 */
typedef void (*fwi_draft_visitor)(void *user, const fwi_record *before, const fwi_words *after,
                                  const fwi_cells *changed);
void fwi_table_visit_drafts(const fwi_table *table, fwi_draft_visitor visit, void *user);

/* Shows the steps that have ended to all readers, at one moment. */
void fwi_table_publish(fwi_table *table);

/* Removes the changed records that are empty, and then the parents that this leaves empty. */
void fwi_table_prune(fwi_table *table);

/*
 * Evicts saved records while the table is over its budget, examining at most `slots` slots. Returns
 * whether another call may evict more.
 */
bool fwi_table_trim(fwi_table *table, size_t slots);

/* Sets where records are loaded from. If `summary` is given, the table must be empty. */
void fwi_table_attach(fwi_table *table, const fwi_record_source *source,
                      const fwi_summary *summary);

#endif
