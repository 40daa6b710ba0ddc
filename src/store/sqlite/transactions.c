#include "store/sqlite/transactions.h"

#include <farwood/save.h>

#include "base/error.h"
#include "store/sqlite/pager/locks.h"

void fwi_transactions_destroy(fwi_transactions *t)
{
    fwi_free(*t->allocator, t->snapshots.data);
}

static int list_snapshots(fwi_transactions *t)
{
    sqlite3_stmt *statement;
    int code = fwi_sql_prepare(t->sql, FWI_LIST_SNAPSHOTS, &(fwi_row){0}, 0, &statement);
    t->snapshot_count = 0;
    while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        code = fwi_reserve(t->allocator, &t->snapshots, (t->snapshot_count + 1) * sizeof(uint32_t))
                   ? SQLITE_OK
                   : SQLITE_NOMEM;
        if (code == SQLITE_OK)
            ((uint32_t *)t->snapshots.data)[t->snapshot_count++] =
                (uint32_t)sqlite3_column_int64(statement, 0);
    }
    fwi_sql_reset(statement);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

/* The writer lists the snapshots that it keeps rows for. A snapshot that is not listed is lost. */
static fw_result check_snapshot_is_kept(fwi_transactions *t, fw_error *error)
{
    const int code = list_snapshots(t);
    if (code == SQLITE_NOMEM)
        return fwi_sql_failure(t->sql, code, NULL, error);
    for (size_t i = 0; i < t->snapshot_count; i++)
        if (((const uint32_t *)t->snapshots.data)[i] == t->snapshot)
            return FW_OK;
    return FWI_FAIL(error, FW_ERROR_FILE, "it is no longer as it was opened; open it again");
}

static bool needs_turn(const fwi_transactions *t)
{
    return t->sql->pager && !t->sql->vfs.writes;
}

fw_result fwi_read_begin(fwi_transactions *t, fw_error *error)
{
    if (needs_turn(t) && t->read_depth == 0) {
        const fwi_os_code code = fwi_pager_begin_read(t->sql->pager);
        if (code)
            return fwi_system_failure(t->sql->name, code, NULL, error);
        t->behind = t->has_snapshot && fwi_pager_stamp(t->sql->pager) != t->snapshot;
        const fw_result result = t->behind ? check_snapshot_is_kept(t, error) : FW_OK;
        if (result != FW_OK) {
            fwi_pager_end_read(t->sql->pager);
            return result;
        }
    }
    t->read_depth++;
    return FW_OK;
}

void fwi_read_end(fwi_transactions *t)
{
    if (--t->read_depth == 0 && needs_turn(t))
        fwi_pager_end_read(t->sql->pager);
}

void fwi_read_join(fwi_transactions *t)
{
    t->read_depth++;
}

fw_result fwi_read_keep_snapshot(fwi_transactions *t, fw_error *error)
{
    t->has_snapshot = true;
    t->snapshot = fwi_pager_stamp(t->sql->pager);
    const fwi_os_code code = fwi_lock_snapshot(fwi_pager_file(t->sql->pager)->handle, t->snapshot);
    return code ? fwi_system_failure(t->sql->name, code, "lock", error) : FW_OK;
}

static int run_for_stamp(fwi_transactions *t, fwi_statement which, uint32_t stamp)
{
    sqlite3_stmt *statement;
    int code = fwi_sql_prepare(t->sql, which, &(fwi_row){.numbers = {stamp}}, 0, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fwi_sql_reset(statement);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

/* No reader can take a new snapshot meanwhile, since this commit has the turn. */
static int update_snapshots(fwi_transactions *t, bool for_readers)
{
    const fwi_os_file handle = fwi_pager_file(t->sql->pager)->handle;
    int code = for_readers && fwi_snapshot_is_locked(handle, fwi_pager_stamp(t->sql->pager))
                   ? run_for_stamp(t, FWI_PUT_SNAPSHOT, fwi_pager_stamp(t->sql->pager))
                   : SQLITE_OK;
    if (code == SQLITE_OK)
        code = list_snapshots(t);
    uint32_t *stamps = t->snapshots.data;
    size_t kept = 0;
    for (size_t i = 0; code == SQLITE_OK && i < t->snapshot_count; i++) {
        if (for_readers && fwi_snapshot_is_locked(handle, stamps[i]))
            stamps[kept++] = stamps[i];
        else if ((code = run_for_stamp(t, FWI_DROP_SUPERSEDED, stamps[i])) == SQLITE_OK)
            code = run_for_stamp(t, FWI_DROP_SNAPSHOT, stamps[i]);
    }
    t->snapshot_count = kept;
    return code;
}

/* Both settings read the file, and neither can be made in a transaction. */
static fw_result configure(fwi_transactions *t, fw_error *error)
{
    const fw_result result = fwi_sql_run(t->sql, "PRAGMA journal_mode = MEMORY", "write", error);
    return result == FW_OK && t->sql->format == 0
               ? fwi_sql_run(t->sql, "PRAGMA auto_vacuum = FULL", "write", error)
               : result;
}

fw_result fwi_write_begin(fwi_transactions *t, bool for_readers, fw_error *error)
{
    const fwi_os_code refusal = t->sql->pager ? fwi_pager_begin_write(t->sql->pager) : 0;
    if (refusal)
        return fwi_system_failure(t->sql->name, refusal, "write", error);
    t->writing = true;
    fw_result result = t->configured ? FW_OK : configure(t, error);
    t->configured = result == FW_OK;
    if (result == FW_OK)
        result = fwi_sql_run(t->sql, "BEGIN IMMEDIATE", "write", error);
    if (result == FW_OK && t->sql->format < FW_SAVE_FORMAT)
        result = fwi_sql_add_tables(t->sql, error);
    const int code =
        result == FW_OK && t->sql->pager ? update_snapshots(t, for_readers) : SQLITE_OK;
    return code == SQLITE_OK ? result : fwi_sql_failure(t->sql, code, "write", error);
}

fw_result fwi_write_end(fwi_transactions *t, fw_result result, fw_error *error)
{
    if (!t->writing)
        return result;
    t->writing = false;
    if (!sqlite3_get_autocommit(t->sql->sqlite) && result == FW_OK)
        result = fwi_sql_run(t->sql, "COMMIT", "write", error);
    if (!sqlite3_get_autocommit(t->sql->sqlite))
        (void)fwi_sql_run(t->sql, "ROLLBACK", NULL, NULL);
    if (!t->sql->pager)
        return result;
    const fwi_os_code code = result == FW_OK ? fwi_pager_commit(t->sql->pager) : 0;
    fwi_pager_end_write(t->sql->pager);
    if (code || result != FW_OK)
        sqlite3_db_release_memory(t->sql->sqlite); /* its cache may hold what was not committed */
    return code ? fwi_system_failure(t->sql->name, code, "write", error) : result;
}

fw_result fwi_write_vacuum(fwi_transactions *t, fw_error *error)
{
    fw_result result = fwi_write_begin(t, true, error);
    if (result == FW_OK)
        result = fwi_sql_run(t->sql, "COMMIT; PRAGMA auto_vacuum = FULL; VACUUM", "write", error);
    return fwi_write_end(t, result, error);
}
