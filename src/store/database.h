/* One connection to a save, and its rows: each packed with zstd, under a checksum. */
#ifndef FWI_DATABASE_H
#define FWI_DATABASE_H

#include "codec/bytes.h"

#include <sqlite3.h>
#include <zstd.h>

typedef enum fwi_statement {
    FWI_GET_RECORD,
    FWI_PUT_RECORD,
    FWI_GET_PIECE,
    FWI_PUT_PIECE,
    FWI_COUNT_PIECES,
    FWI_GET_VALUE,
    FWI_PUT_VALUE,
    FWI_DROP_VALUE,
    FWI_LIST_KEYS,
    FWI_STATEMENTS
} fwi_statement;

/* Use it from one thread at a time. */
typedef struct fwi_database {
    sqlite3 *sqlite;
    const char *name; /* for messages */
    fw_allocator allocator;
    sqlite3_stmt *statements[FWI_STATEMENTS];
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    fwi_buffer bytes;
    uint32_t format;
} fwi_database;

typedef enum fwi_access { FWI_READ, FWI_WRITE, FWI_BUILD } fwi_access;

/*
 * Set the name and the allocator first, and close it even on failure. `path` is absolute.
 * FWI_BUILD is for an empty file that nobody else knows of.
 */
fw_result fwi_database_open(fwi_database *db, const char *path, fwi_access access, fw_error *error);
void fwi_database_close(fwi_database *db);

/*
 * For the writer, between transactions. Fails if the file no longer has its path, after putting
 * into it all that is in the log.
 */
fw_result fwi_database_check_path(fwi_database *db, fw_error *error);

/* Gives an empty file its tables. */
fw_result fwi_database_format(fwi_database *db, fw_error *error);

/* Explains an SQLite code, after "NAME: cannot ACTION: ". With no action, gives only the cause. */
fw_result fwi_database_failure(const fwi_database *db, int code, const char *action,
                               fw_error *error);

fw_result fwi_database_run(fwi_database *db, const char *sql, const char *action, fw_error *error);

/* A row's key: a text, unless that is NULL, and then numbers. */
typedef struct fwi_row {
    const char *text;
    int64_t numbers[5];
    int number_count;
} fwi_row;

/* Binds the key. The caller steps, and resets it. Returns an SQLite code. */
int fwi_database_prepare(fwi_database *db, fwi_statement which, const fwi_row *row,
                         sqlite3_stmt **out);

/* Also unbinds, since SQLite requires what is bound to stay valid. Accepts NULL. */
void fwi_database_reset(sqlite3_stmt *statement);

/* In rows.c. */

/* With NULL bytes, the statement takes only the key. */
fw_result fwi_row_put(fwi_database *db, fwi_statement which, const fwi_row *row, const void *bytes,
                      size_t size, fw_error *error);

/*
 * The bytes are valid until the next call. FW_ERROR_NOT_FOUND if there is no such row, and
 * FW_ERROR_FORMAT if it is damaged or longer than `most`. The message is only the cause.
 */
fw_result fwi_row_get(fwi_database *db, fwi_statement which, const fwi_row *row, size_t most,
                      fwi_reader *out, fw_error *error);

/* In parts.c. A part has any size, and is kept in pieces. `database` is an fwi_database. */

fw_result fwi_part_put(void *database, const char *name, const void *bytes, size_t size,
                       fw_error *error);
fw_result fwi_part_size(void *database, const char *name, uint64_t *out_size, fw_error *error);

/* With a NULL `out` it only verifies. */
fw_result fwi_part_get(void *database, const char *name, void *out, size_t size, fw_error *error);

/* For a part of one piece, as fwi_row_get(). */
fw_result fwi_part_peek(fwi_database *db, const char *name, fwi_reader *out, fw_error *error);

#endif
