/* Lists the keys of a table, and visits its rows. */
#include "store/rows.h"

#include "base/error.h"

/* A commit of another process waits for no more than these. */
enum { ROWS_PER_READ = 256 };

void fwi_key_list_add(fwi_writer *keys, const fwi_row *row)
{
    fwi_put_text(keys, row->text ? row->text : "");
    for (int i = 0; i < fwi_row_numbers(row->table); i++)
        fwi_put_signed(keys, row->numbers[i]);
}

bool fwi_key_list_next(fwi_reader *keys, fwi_row_table table, fwi_row *out)
{
    *out = (fwi_row){table, fwi_get_text(keys), {0}};
    for (int i = 0; i < fwi_row_numbers(table); i++)
        out->numbers[i] = fwi_get_signed(keys, INT64_MAX);
    return !keys->failed;
}

/* SQLITE_ROW if the reader's snapshot has its own version of the row, or else SQLITE_DONE. */
static int find_superseded(fwi_database *db, const fwi_row *row)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, FWI_GET_SUPERSEDED, row, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fwi_database_reset(statement);
    return code;
}

static int list_with(fwi_database *db, fwi_statement which, const fwi_row *from, fwi_writer *keys)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, which, from, &statement);
    while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        fwi_row row = {from->table, (const char *)sqlite3_column_text(statement, 0), {0}};
        for (int i = 0; i < fwi_row_numbers(row.table); i++)
            row.numbers[i] = sqlite3_column_int64(statement, 1 + i);
        if (row.text && strncmp(row.text, from->text, strlen(from->text)) != 0) {
            code = SQLITE_DONE;
            break;
        }
        code = db->behind && which == FWI_LIST_ROWS ? find_superseded(db, &row) : SQLITE_DONE;
        if (code == SQLITE_DONE)
            fwi_key_list_add(keys, &row);
        code = code == SQLITE_DONE || code == SQLITE_ROW ? SQLITE_OK : code;
    }
    fwi_database_reset(statement);
    return keys->failed ? SQLITE_NOMEM : code;
}

static fw_result begin_read(fwi_database *db, fw_error *error)
{
    fw_error cause;
    const fw_result result = fwi_read_begin(db, &cause);
    return result == FW_OK
               ? FW_OK
               : FWI_FAIL(error, result, "%s: cannot read: %s", db->name, cause.message);
}

fw_result fwi_rows_list(fwi_database *db, fwi_row_table table, const char *prefix, fwi_writer *keys,
                        fw_error *error)
{
    if (table == FWI_SECOND_PARTS && db->format == 1)
        return FW_OK;
    const fwi_row from = {table, prefix ? prefix : "", {0}};
    const fw_result result = begin_read(db, error);
    if (result != FW_OK)
        return result;
    int code = list_with(db, FWI_LIST_ROWS, &from, keys);
    if (code == SQLITE_DONE && db->behind)
        code = list_with(db, FWI_LIST_SUPERSEDED, &from, keys);
    fwi_read_end(db);
    return code == SQLITE_DONE ? FW_OK : fwi_database_failure(db, code, "read all of it", error);
}

static fw_result visit_one(fwi_database *db, const fwi_row *row, fwi_row_visitor visit, void *user,
                           fw_error *error)
{
    fwi_stored_row stored;
    fw_error cause;
    const fw_result result = fwi_row_fetch(db, row, &stored, &cause);
    if (result != FW_OK && result != FW_ERROR_FORMAT && result != FW_ERROR_NOT_FOUND)
        return FWI_FAIL(error, result, "%s: cannot read: %s", db->name, cause.message);
    return visit(user, row, result == FW_OK ? &stored : NULL, error);
}

static fw_result visit_listed(fwi_database *db, fwi_row_table table, const fwi_writer *keys,
                              fwi_row_visitor visit, void *user, fw_error *error)
{
    fwi_reader in = {keys->buffer.data, keys->size, false};
    fw_result result = FW_OK;
    while (result == FW_OK && in.left > 0 && !in.failed) {
        result = begin_read(db, error);
        if (result != FW_OK)
            break;
        fwi_row row;
        for (int n = 0; result == FW_OK && n < ROWS_PER_READ && fwi_key_list_next(&in, table, &row);
             n++)
            result = visit_one(db, &row, visit, user, error);
        fwi_read_end(db);
    }
    return result;
}

fw_result fwi_rows_visit(fwi_database *db, fwi_row_table table, fwi_row_visitor visit, void *user,
                         fw_error *error)
{
    fwi_writer keys = {.allocator = db->allocator};
    fw_error cause;
    const fw_result listing = fwi_rows_list(db, table, NULL, &keys, &cause);
    const fw_result result = listing == FW_OK || listing == FW_ERROR_FORMAT
                                 ? visit_listed(db, table, &keys, visit, user, error)
                                 : FW_OK;
    fwi_free(*db->allocator, keys.buffer.data);
    return result != FW_OK || listing == FW_OK ? result
                                               : FWI_FAIL(error, listing, "%s", cause.message);
}
