/* One SQLite connection to a save: its schema, its prepared statements and its errors. */
#ifndef FWI_SQL_H
#define FWI_SQL_H

#include "store/sqlite/row.h"
#include "store/sqlite/vfs.h"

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

/* Use it from one thread at a time. It must not move while it is open. */
typedef struct fwi_sql {
    sqlite3 *sqlite;
    fwi_vfs vfs;
    fwi_pager *pager; /* NULL for a database in memory */
    const char *name; /* for messages */
    uint32_t format;
    sqlite3_stmt *statements[FWI_STATEMENTS][FWI_ROW_TABLES];
} fwi_sql;

/* Close it even on failure. With a NULL pager the database is empty, and in memory. */
fw_result fwi_sql_open(fwi_sql *sql, fwi_pager *pager, bool writes, const char *name,
                       fw_error *error);

/* Accepts a zeroed fwi_sql. */
void fwi_sql_close(fwi_sql *sql);

/* Reads `format` from the header. Fails unless the file is a save that this release reads. */
fw_result fwi_sql_identify(fwi_sql *sql, fw_error *error);

/* For a format that is known in another way, as from another connection. */
void fwi_sql_assume_format(fwi_sql *sql, uint32_t format);

/* In a transaction: adds the tables that FW_SAVE_FORMAT has and `sql->format` lacks. */
fw_result fwi_sql_add_tables(fwi_sql *sql, fw_error *error);

/*
 * These explain a code of SQLite and a code of the os layer, after "NAME: cannot ACTION: ". If
 * `action` is NULL, they give only the cause.
 */
fw_result fwi_sql_failure(const fwi_sql *sql, int code, const char *action, fw_error *error);
fw_result fwi_system_failure(const char *name, fwi_os_code code, const char *action,
                             fw_error *error);

fw_result fwi_sql_run(fwi_sql *sql, const char *text, const char *action, fw_error *error);

/*
 * Binds the row's key, and `snapshot` if the statement is about superseded rows. The caller steps
 * the statement, and resets it. Returns a code of SQLite.
 */
int fwi_sql_prepare(fwi_sql *sql, fwi_statement which, const fwi_row *row, uint32_t snapshot,
                    sqlite3_stmt **out);

/* Also unbinds, since SQLite requires what is bound to stay valid. Accepts NULL. */
void fwi_sql_reset(sqlite3_stmt *statement);

#endif
