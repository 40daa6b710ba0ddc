/*
 * The places where a simulation has yet to look for liquids and blocks that may move.
 *
 * An edit only adds its box to a log, which costs next to nothing. A step or a commit turns the log
 * into pending records, so that a save always has them together with the blocks.
 */
#ifndef FWI_DISTURBANCES_H
#define FWI_DISTURBANCES_H

#include "world/edits/record.h"

struct fwi_editor;

/*
 * The places of a pending record. A row of 32 cells is number 32y + z, and its value has a zero bit
 * for each cell that is marked, so that a row without marks is FWI_UNEDITED.
 */
enum {
    FWI_PENDING_AGE = 0, /* the value is the fewest steps since an edit that led to a mark */
    FWI_PENDING_ROWS = FWI_CHUNK * FWI_CHUNK,
    FWI_PENDING_FLOWS = FWI_PENDING_ROWS,     /* the rows of cells whose liquid may change */
    FWI_PENDING_FALLS = 2 * FWI_PENDING_ROWS, /* the rows of cells that may also fall */
    FWI_PENDING_PLACES = 3 * FWI_PENDING_ROWS
};

/* Starts zeroed. It belongs to whoever is in a transaction, except that anyone may read `any`. */
typedef struct fwi_disturbances {
    bool is_tracked; /* the world has a simulation, and the edits under way are not its own */
    bool is_saved;   /* commits take the log */
    fwi_buffer boxes;
    size_t count;
    size_t kept;      /* the first so many are of steps that have ended well */
    size_t recorded;  /* the first so many are in pending records already */
    size_t compacted; /* the count after they were last merged by chunk */
    atomic_bool any;
} fwi_disturbances;

/* Logs a box of changed cells, if the world has a simulation. False when out of memory. */
bool fwi_disturbances_add(fwi_disturbances *log, const fw_allocator *allocator,
                          const fwi_cells *cells);

/* Keeps what a step of edits has logged, or takes it back. */
void fwi_disturbances_end_step(fwi_disturbances *log, const fw_allocator *allocator, bool keep);

void fwi_disturbances_clear(fwi_disturbances *log, const fw_allocator *allocator);

/* `box` is the number of the box in the log. Return false when out of memory. */
typedef bool (*fwi_pending_visitor)(void *user, fwi_record_key key, size_t box);

/*
 * Marks the logged boxes and one cell around them in pending records, as a step of its own, and
 * visits each of those records. `visit` may be NULL. The log stays as it is.
 */
fw_result fwi_disturbances_record(struct fwi_editor *editor, fwi_pending_visitor visit, void *user,
                                  fw_error *error);

/*
 * Does that before a commit, if the log is saved. False when out of memory. A record that cannot be
 * read does not hold up the blocks, and the next commit tries it again.
 */
bool fwi_disturbances_save(struct fwi_editor *editor);

/* Adds marks to a pending record at level 0. One that is damaged stays as it is. */
fw_result fwi_pending_record_add(struct fwi_editor *editor, fwi_record_key key,
                                 const uint64_t *runs, uint32_t count, uint32_t age,
                                 fw_error *error);

#endif
