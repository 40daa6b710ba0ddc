/* One SQLite connection to a save: its tables, its statements and its transactions. */
#ifndef FWI_DATABASE_H
#define FWI_DATABASE_H

#include "codec/bytes.h"
#include "store/vfs.h"

#include <zstd.h>

typedef enum fwi_row_table {
    FWI_PARTS,
    FWI_SECOND_PARTS, /* the second copy of the description */
    FWI_RECORDS,
    FWI_VALUES,
    FWI_ROW_TABLES
} fwi_row_table;

/* A row's key: a text in every table but that of records, and then the numbers that it has. */
typedef struct fwi_row {
    fwi_row_table table;
    const char *text;
    int64_t numbers[5];
} fwi_row;

static inline int fwi_row_numbers(fwi_row_table table)
{
    return table == FWI_RECORDS ? 5 : table == FWI_VALUES ? 0 : 1;
}

/* A statement's parameters are ?1 for the text, ?2 to ?6 for the numbers, and then these. */
enum {
    FWI_CHECKSUM_PARAMETER = 7,
    FWI_DATA_PARAMETER,
    FWI_SNAPSHOT_PARAMETER,
    FWI_TABLE_PARAMETER
};

typedef enum fwi_statement {
    FWI_GET_ROW, /* each table has its own of these four */
    FWI_PUT_ROW,
    FWI_DROP_ROW,
    FWI_LIST_ROWS,
    FWI_GET_SUPERSEDED,
    FWI_PUT_SUPERSEDED,
    FWI_LIST_SUPERSEDED,
    FWI_DROP_SUPERSEDED,
    FWI_LIST_SNAPSHOTS,
    FWI_PUT_SNAPSHOT,
    FWI_DROP_SNAPSHOT,
    FWI_STATEMENTS
} fwi_statement;

/* Use it from one thread at a time. It must stay where it is. */
typedef struct fwi_database {
    sqlite3 *sqlite;
    fwi_vfs vfs;
    fwi_pager *pager; /* NULL for one in memory */
    const char *name; /* for messages */
    const fw_allocator *allocator;
    uint32_t format;
    sqlite3_stmt *statements[FWI_STATEMENTS][FWI_ROW_TABLES];

    bool configured, writing;
    uint32_t read_depth;
    bool has_snapshot; /* it keeps to the state that it was opened in */
    uint32_t snapshot;
    bool behind;          /* in this read, the file is newer than that */
    fwi_buffer snapshots; /* stamps that the table of that name lists */
    size_t snapshot_count;

    /* Of rows.c and parts.c. */
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    fwi_buffer stored, bytes;
    uint64_t digest_change; /* by this transaction */
    bool used_second_copy;
} fwi_database;

/* Close it even on failure. With a NULL pager it is empty, and in memory. */
fw_result fwi_database_open(fwi_database *db, fwi_pager *pager, bool writes, const char *name,
                            const fw_allocator *allocator, fw_error *error);
void fwi_database_close(fwi_database *db);

/* Sets `format`. Fails unless the file is a save that this release reads. */
fw_result fwi_database_identify(fwi_database *db, fw_error *error);

/* In a transaction: adds the tables that this format has and `db->format` lacks. */
fw_result fwi_database_add_tables(fwi_database *db, fw_error *error);

/*
 * These explain an SQLite code and a code of the os layer, after "NAME: cannot ACTION: ". With no
 * action, they give only the cause.
 */
fw_result fwi_database_failure(const fwi_database *db, int code, const char *action,
                               fw_error *error);
fw_result fwi_system_failure(const char *name, int code, const char *action, fw_error *error);

fw_result fwi_database_run(fwi_database *db, const char *sql, const char *action, fw_error *error);

/* Binds the key. The caller steps, and resets it. Returns an SQLite code. */
int fwi_database_prepare(fwi_database *db, fwi_statement which, const fwi_row *row,
                         sqlite3_stmt **out);

/* Also unbinds, since SQLite requires what is bound to stay valid. Accepts NULL. */
void fwi_database_reset(sqlite3_stmt *statement);

/* In transactions.c. */

/*
 * Reads lie between these two, which nest. Commits of other processes wait meanwhile, so keep it
 * short. The message is only the cause. A connection that writes needs neither.
 */
fw_result fwi_read_begin(fwi_database *db, fw_error *error);
void fwi_read_end(fwi_database *db);

/* Within a read of a reader: from now on it sees this state, whatever is committed later. */
fw_result fwi_read_keep_snapshot(fwi_database *db, fw_error *error);

/* With `for_readers`, what it replaces is kept for the snapshots that need it. End it always. */
fw_result fwi_write_begin(fwi_database *db, bool for_readers, fw_error *error);

/* If `result` is FW_OK, commits and returns once that is durable. Returns how it all went. */
fw_result fwi_write_end(fwi_database *db, fw_result result, fw_error *error);

/* In a transaction of its own: rebuilds a file so that it shrinks when rows are dropped. */
fw_result fwi_write_vacuum(fwi_database *db, fw_error *error);

#endif
