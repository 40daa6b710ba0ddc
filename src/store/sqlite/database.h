/* The rows of a save, through one connection. A reader gets the rows of its snapshot. */
#ifndef FWI_DATABASE_H
#define FWI_DATABASE_H

#include "store/sqlite/packing.h"
#include "store/sqlite/transactions.h"

/* Use it from one thread at a time. It must not move while it is open. */
typedef struct fwi_database {
    const char *name; /* for messages */
    const fw_allocator *allocator;
    fwi_sql sql;
    fwi_transactions transactions;
    fwi_packer packer;
    fwi_buffer stored;      /* the row that was fetched last */
    uint64_t digest_change; /* what this transaction has added to the sum of checksums */
    bool used_second_copy;
} fwi_database;

/* Close it even on failure. With a NULL pager the database is empty, and in memory. */
fw_result fwi_database_open(fwi_database *db, fwi_pager *pager, bool writes, const char *name,
                            const fw_allocator *allocator, fw_error *error);

/* Accepts a zeroed fwi_database. */
void fwi_database_close(fwi_database *db);

/* As fwi_write_begin() and fwi_write_end(). Rows are stored between these two. */
fw_result fwi_database_begin_write(fwi_database *db, bool for_readers, fw_error *error);
fw_result fwi_database_end_write(fwi_database *db, fw_result result, fw_error *error);

/*
 * Fetching gives a row as it is stored, and getting also unpacks it. Either result is valid until
 * the next call. A missing row gives FW_ERROR_NOT_FOUND. The message is only the cause.
 */
fw_result fwi_row_fetch(fwi_database *db, const fwi_row *row, fwi_stored_row *out, fw_error *error);
fw_result fwi_row_get(fwi_database *db, const fwi_row *row, size_t most, fwi_reader *out,
                      fw_error *error);

/* For a row of FWI_PARTS: gets its second copy if the first is missing or damaged. */
fw_result fwi_row_get_either_copy(fwi_database *db, const fwi_row *row, size_t most,
                                  fwi_reader *out, fw_error *error);

/*
 * Storing takes a packed row, and putting packs it first. NULL drops the row. `stored` must not
 * have been fetched from `db`.
 */
fw_result fwi_row_store(fwi_database *db, const fwi_row *row, const fwi_stored_row *stored,
                        fw_error *error);
fw_result fwi_row_put(fwi_database *db, const fwi_row *row, const void *bytes, size_t size,
                      fw_error *error);

/*
 * Adds the keys of a table, in no particular order. For FWI_VALUES `prefix` may narrow them. Where
 * the table is damaged it fails with FW_ERROR_FORMAT, after adding those before the damage.
 */
fw_result fwi_rows_list(fwi_database *db, fwi_row_table table, const char *prefix, fwi_writer *keys,
                        fw_error *error);

/* `stored` is NULL if damage hides the row. The visitor may use the connection. */
typedef fw_result (*fwi_row_visitor)(void *user, const fwi_row *row, const fwi_stored_row *stored,
                                     fw_error *error);

/*
 * Visits every row of a table, and lets other processes commit in between. If the table is
 * damaged, visits the rows before the damage and then fails with FW_ERROR_FORMAT.
 */
fw_result fwi_rows_visit(fwi_database *db, fwi_row_table table, fwi_row_visitor visit, void *user,
                         fw_error *error);

#endif
