/*
 * A connection's transactions, and the snapshots that readers keep.
 *
 * A reader holds a lock that names its snapshot. While that lock is there, the writer keeps the
 * first version of each row that it replaces. So an idle reader costs at most one copy of each
 * changed row, however many commits there are.
 */
#ifndef FWI_TRANSACTIONS_H
#define FWI_TRANSACTIONS_H

#include "store/sqlite/sql.h"

/* Initialise it with only the first two fields set. */
typedef struct fwi_transactions {
    fwi_sql *sql;
    const fw_allocator *allocator;
    bool configured, writing;
    uint32_t read_depth;
    bool has_snapshot; /* reads show the state with the stamp `snapshot` */
    uint32_t snapshot;
    bool behind;          /* during this read, the file is newer than the snapshot */
    fwi_buffer snapshots; /* the stamps in the table "snapshots" */
    size_t snapshot_count;
} fwi_transactions;

void fwi_transactions_destroy(fwi_transactions *t);

/*
 * Reads lie between these two, which nest. Commits of other processes wait meanwhile, so keep a
 * read short. The message is only the cause. A connection that writes needs neither call.
 */
fw_result fwi_read_begin(fwi_transactions *t, fw_error *error);
void fwi_read_end(fwi_transactions *t);

/* Makes all reads of this connection part of a read that another connection has begun. */
void fwi_read_join(fwi_transactions *t);

/* Within a read: all later reads show this state, whatever is committed meanwhile. */
fw_result fwi_read_keep_snapshot(fwi_transactions *t, fw_error *error);

/* With `for_readers`, replaced rows are kept for snapshots. End the write even after a failure. */
fw_result fwi_write_begin(fwi_transactions *t, bool for_readers, fw_error *error);

/* Commits and waits for the disk if `result` is FW_OK, and else rolls back. Returns the outcome. */
fw_result fwi_write_end(fwi_transactions *t, fw_result result, fw_error *error);

/* In a transaction of its own: rebuilds a file so that it shrinks when rows are dropped. */
fw_result fwi_write_vacuum(fwi_transactions *t, fw_error *error);

#endif
