/* The rows of a save: each packed with zstd, under a checksum. A reader gets those of its snapshot.
 */
#ifndef FWI_ROWS_H
#define FWI_ROWS_H

#include "store/database.h"

/* A row as its table has it. */
typedef struct fwi_stored_row {
    int64_t checksum;
    const uint8_t *data;
    size_t size;
} fwi_stored_row;

bool fwi_row_is_sound(const fwi_row *row, const fwi_stored_row *stored);

/*
 * Both fail with FW_ERROR_NOT_FOUND if there is no such row, and give only the cause. What they
 * give is valid until the next call. The second fails with FW_ERROR_FORMAT if the row is not sound,
 * or is longer than `most`.
 */
fw_result fwi_row_fetch(fwi_database *db, const fwi_row *row, fwi_stored_row *out, fw_error *error);
fw_result fwi_row_get(fwi_database *db, const fwi_row *row, size_t most, fwi_reader *out,
                      fw_error *error);

/* The second half of fwi_row_get(). A NULL `stored` counts as damage. */
fw_result fwi_row_unpack(fwi_database *db, const fwi_row *row, const fwi_stored_row *stored,
                         size_t most, fwi_reader *out, fw_error *error);

/* In a transaction. NULL drops the row. What is stored must not have been fetched from `db`. */
fw_result fwi_row_store(fwi_database *db, const fwi_row *row, const fwi_stored_row *stored,
                        fw_error *error);
fw_result fwi_row_put(fwi_database *db, const fwi_row *row, const void *bytes, size_t size,
                      fw_error *error);

/* In row_lists.c. */

/* Keys of one table. */
void fwi_key_list_add(fwi_writer *keys, const fwi_row *row);
bool fwi_key_list_next(fwi_reader *keys, fwi_row_table table, fwi_row *out);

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
 * Visits every row of a table, and lets other processes commit in between. After damage to the
 * table it fails as listing does, once it has visited.
 */
fw_result fwi_rows_visit(fwi_database *db, fwi_row_table table, fwi_row_visitor visit, void *user,
                         fw_error *error);

#endif
