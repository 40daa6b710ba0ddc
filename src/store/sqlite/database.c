#include "store/sqlite/database.h"

#include "base/error.h"

/* A commit of another process waits for no more than this many rows. */
enum { ROWS_PER_READ = 256 };

fw_result fwi_database_open(fwi_database *db, fwi_pager *pager, bool writes, const char *name,
                            const fw_allocator *allocator, fw_error *error)
{
    *db = (fwi_database){.name = name,
                         .allocator = allocator,
                         .transactions = {.sql = &db->sql, .allocator = allocator},
                         .packer.allocator = allocator};
    return fwi_sql_open(&db->sql, pager, writes, name, error);
}

void fwi_database_close(fwi_database *db)
{
    if (!db->allocator)
        return;
    fwi_sql_close(&db->sql);
    fwi_transactions_destroy(&db->transactions);
    fwi_packer_destroy(&db->packer);
    fwi_free(*db->allocator, db->stored.data);
    *db = (fwi_database){0};
}

fw_result fwi_database_begin_write(fwi_database *db, bool for_readers, fw_error *error)
{
    db->digest_change = 0;
    return fwi_write_begin(&db->transactions, for_readers, error);
}

fw_result fwi_database_end_write(fwi_database *db, fw_result result, fw_error *error)
{
    return fwi_write_end(&db->transactions, result, error);
}

/*
 * Returns SQLITE_ROW with a copy of the row, or SQLITE_DONE. `*out_absent` is also set for a
 * superseded row which records that the snapshot had no such row.
 */
static int fetch_with(fwi_database *db, fwi_statement which, const fwi_row *row,
                      fwi_stored_row *out, bool *out_absent)
{
    sqlite3_stmt *statement;
    int code = fwi_sql_prepare(&db->sql, which, row, db->transactions.snapshot, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    *out_absent = code == SQLITE_DONE || (code == SQLITE_ROW && which == FWI_GET_SUPERSEDED &&
                                          sqlite3_column_type(statement, 0) == SQLITE_NULL);
    if (code == SQLITE_ROW) {
        const void *data = sqlite3_column_blob(statement, 1);
        const size_t size = data ? (size_t)sqlite3_column_bytes(statement, 1) : 0;
        if ((!data && sqlite3_errcode(db->sql.sqlite) == SQLITE_NOMEM) ||
            !fwi_reserve(db->allocator, &db->stored, size + 1))
            code = SQLITE_NOMEM;
        else
            *out = (fwi_stored_row){sqlite3_column_int64(statement, 0),
                                    memcpy(db->stored.data, data ? data : "", size), size};
    }
    fwi_sql_reset(statement);
    return code;
}

fw_result fwi_row_fetch(fwi_database *db, const fwi_row *row, fwi_stored_row *out, fw_error *error)
{
    *out = (fwi_stored_row){0};
    const fw_result result = fwi_read_begin(&db->transactions, error);
    if (result != FW_OK)
        return result;
    bool absent = true;
    const bool has_table = row->table != FWI_SECOND_PARTS || db->sql.format > 1;
    int code = has_table && db->transactions.behind
                   ? fetch_with(db, FWI_GET_SUPERSEDED, row, out, &absent)
                   : SQLITE_DONE;
    if (has_table && code == SQLITE_DONE)
        code = fetch_with(db, FWI_GET_ROW, row, out, &absent);
    fwi_read_end(&db->transactions);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        return fwi_sql_failure(&db->sql, code, NULL, error);
    return absent ? FWI_FAIL(error, FW_ERROR_NOT_FOUND, "it is missing") : FW_OK;
}

fw_result fwi_row_get(fwi_database *db, const fwi_row *row, size_t most, fwi_reader *out,
                      fw_error *error)
{
    fwi_stored_row stored;
    *out = (fwi_reader){0};
    const fw_result result = fwi_row_fetch(db, row, &stored, error);
    return result == FW_OK ? fwi_packer_unpack(&db->packer, row, &stored, most, out, error)
                           : result;
}

static bool is_damage(fw_result result)
{
    return result == FW_ERROR_FORMAT || result == FW_ERROR_NOT_FOUND;
}

fw_result fwi_row_get_either_copy(fwi_database *db, const fwi_row *row, size_t most,
                                  fwi_reader *out, fw_error *error)
{
    const fw_result result = fwi_row_get(db, row, most, out, error);
    const fwi_row second = {FWI_SECOND_PARTS, row->text, {row->numbers[0]}};
    if (!is_damage(result) || fwi_row_get(db, &second, most, out, NULL) != FW_OK)
        return result;
    db->used_second_copy = true;
    return FW_OK;
}

static int write_with(fwi_database *db, fwi_statement which, const fwi_row *row,
                      const fwi_stored_row *stored, uint32_t snapshot)
{
    sqlite3_stmt *statement;
    int code = fwi_sql_prepare(&db->sql, which, row, snapshot, &statement);
    if (code == SQLITE_OK && stored) {
        sqlite3_bind_int64(statement, FWI_CHECKSUM_PARAMETER, stored->checksum);
        code = sqlite3_bind_blob64(statement, FWI_DATA_PARAMETER, stored->data, stored->size,
                                   SQLITE_STATIC);
    }
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fwi_sql_reset(statement);
    return code;
}

static bool are_equal(const fwi_stored_row *a, const fwi_stored_row *b)
{
    return a && b ? a->checksum == b->checksum && a->size == b->size &&
                        memcmp(a->data, b->data, a->size) == 0
                  : a == b;
}

fw_result fwi_row_store(fwi_database *db, const fwi_row *row, const fwi_stored_row *stored,
                        fw_error *error)
{
    fwi_stored_row found = {0};
    bool absent;
    int code = fetch_with(db, FWI_GET_ROW, row, &found, &absent);
    const fwi_stored_row *old = code == SQLITE_ROW ? &found : NULL;
    code = old ? SQLITE_DONE : code;
    if (code == SQLITE_DONE && are_equal(old, stored))
        return FW_OK;
    const uint32_t *snapshots = db->transactions.snapshots.data;
    for (size_t i = 0; code == SQLITE_DONE && i < db->transactions.snapshot_count; i++)
        code = write_with(db, FWI_PUT_SUPERSEDED, row, old, snapshots[i]);
    if (code == SQLITE_DONE)
        code = write_with(db, stored ? FWI_PUT_ROW : FWI_DROP_ROW, row, stored, 0);
    db->digest_change += (stored ? (uint64_t)stored->checksum : 0) - (uint64_t)found.checksum;
    return code == SQLITE_DONE ? FW_OK : fwi_sql_failure(&db->sql, code, "write", error);
}

fw_result fwi_row_put(fwi_database *db, const fwi_row *row, const void *bytes, size_t size,
                      fw_error *error)
{
    fwi_stored_row stored;
    if (bytes && !fwi_packer_pack(&db->packer, row, bytes, size, &stored))
        return fwi_sql_failure(&db->sql, SQLITE_NOMEM, "write", error);
    return fwi_row_store(db, row, bytes ? &stored : NULL, error);
}

/* SQLITE_ROW if the reader's snapshot has its own version of the row, or else SQLITE_DONE. */
static int find_superseded(fwi_database *db, const fwi_row *row)
{
    sqlite3_stmt *statement;
    int code =
        fwi_sql_prepare(&db->sql, FWI_GET_SUPERSEDED, row, db->transactions.snapshot, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fwi_sql_reset(statement);
    return code;
}

static int list_with(fwi_database *db, fwi_statement which, const fwi_row *from, fwi_writer *keys)
{
    sqlite3_stmt *statement;
    int code = fwi_sql_prepare(&db->sql, which, from, db->transactions.snapshot, &statement);
    while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        fwi_row row = {from->table, (const char *)sqlite3_column_text(statement, 0), {0}};
        for (int i = 0; i < fwi_row_numbers(row.table); i++)
            row.numbers[i] = sqlite3_column_int64(statement, 1 + i);
        if (row.text && strncmp(row.text, from->text, strlen(from->text)) != 0) {
            code = SQLITE_DONE;
            break;
        }
        code = db->transactions.behind && which == FWI_LIST_ROWS ? find_superseded(db, &row)
                                                                 : SQLITE_DONE;
        if (code == SQLITE_DONE)
            fwi_key_list_add(keys, &row);
        code = code == SQLITE_DONE || code == SQLITE_ROW ? SQLITE_OK : code;
    }
    fwi_sql_reset(statement);
    return keys->failed ? SQLITE_NOMEM : code;
}

static fw_result begin_read(fwi_database *db, fw_error *error)
{
    fw_error cause;
    const fw_result result = fwi_read_begin(&db->transactions, &cause);
    return result == FW_OK
               ? FW_OK
               : FWI_FAIL(error, result, "%s: cannot read: %s", db->name, cause.message);
}

fw_result fwi_rows_list(fwi_database *db, fwi_row_table table, const char *prefix, fwi_writer *keys,
                        fw_error *error)
{
    if (table == FWI_SECOND_PARTS && db->sql.format == 1)
        return FW_OK;
    const fwi_row from = {table, prefix ? prefix : "", {0}};
    const fw_result result = begin_read(db, error);
    if (result != FW_OK)
        return result;
    int code = list_with(db, FWI_LIST_ROWS, &from, keys);
    if (code == SQLITE_DONE && db->transactions.behind)
        code = list_with(db, FWI_LIST_SUPERSEDED, &from, keys);
    fwi_read_end(&db->transactions);
    return code == SQLITE_DONE ? FW_OK : fwi_sql_failure(&db->sql, code, "read all of it", error);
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
        fwi_read_end(&db->transactions);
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
