/*
 * Transactions, and the snapshots that readers keep.
 *
 * A reader holds a lock that names its snapshot. While that lock is there, the writer keeps the
 * first version of each row that it replaces. So an idle reader costs one copy of each changed row
 * at most, however many commits there are.
 */
#include "store/database.h"

#include <farwood/save.h>

#include "base/error.h"
#include "store/locks.h"

static int list_snapshots(fwi_database *db)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, FWI_LIST_SNAPSHOTS, &(fwi_row){0}, &statement);
    db->snapshot_count = 0;
    while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        code =
            fwi_reserve(db->allocator, &db->snapshots, (db->snapshot_count + 1) * sizeof(uint32_t))
                ? SQLITE_OK
                : SQLITE_NOMEM;
        if (code == SQLITE_OK)
            ((uint32_t *)db->snapshots.data)[db->snapshot_count++] =
                (uint32_t)sqlite3_column_int64(statement, 0);
    }
    fwi_database_reset(statement);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

/* The writer lists the snapshots that it keeps rows for. Any other change loses this one. */
static fw_result check_snapshot_is_kept(fwi_database *db, fw_error *error)
{
    const int code = list_snapshots(db);
    if (code == SQLITE_NOMEM)
        return fwi_database_failure(db, code, NULL, error);
    for (size_t i = 0; i < db->snapshot_count; i++)
        if (((const uint32_t *)db->snapshots.data)[i] == db->snapshot)
            return FW_OK;
    return FWI_FAIL(error, FW_ERROR_FILE, "it is no longer as it was opened; open it again");
}

static bool needs_turn(const fwi_database *db)
{
    return db->pager && !db->vfs.writes;
}

fw_result fwi_read_begin(fwi_database *db, fw_error *error)
{
    if (needs_turn(db) && db->read_depth == 0) {
        const int code = fwi_pager_begin_read(db->pager);
        if (code)
            return fwi_system_failure(db->name, code, NULL, error);
        db->behind = db->has_snapshot && db->pager->stamp != db->snapshot;
        const fw_result result = db->behind ? check_snapshot_is_kept(db, error) : FW_OK;
        if (result != FW_OK) {
            fwi_pager_end_read(db->pager);
            return result;
        }
    }
    db->read_depth++;
    return FW_OK;
}

void fwi_read_end(fwi_database *db)
{
    if (--db->read_depth == 0 && needs_turn(db))
        fwi_pager_end_read(db->pager);
}

fw_result fwi_read_keep_snapshot(fwi_database *db, fw_error *error)
{
    db->has_snapshot = true;
    db->snapshot = db->pager->stamp;
    const int code = fwi_lock_snapshot(db->pager->file.handle, db->snapshot);
    return code ? fwi_system_failure(db->name, code, "lock", error) : FW_OK;
}

static int run_for_stamp(fwi_database *db, fwi_statement which, uint32_t stamp)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, which, &(fwi_row){.numbers = {stamp}}, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fwi_database_reset(statement);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

/* No reader can take a new snapshot meanwhile, since this commit has the turn. */
static int update_snapshots(fwi_database *db, bool for_readers)
{
    const fwi_os_file handle = db->pager->file.handle;
    int code = for_readers && fwi_snapshot_is_locked(handle, db->pager->stamp)
                   ? run_for_stamp(db, FWI_PUT_SNAPSHOT, db->pager->stamp)
                   : SQLITE_OK;
    if (code == SQLITE_OK)
        code = list_snapshots(db);
    uint32_t *stamps = db->snapshots.data;
    size_t kept = 0;
    for (size_t i = 0; code == SQLITE_OK && i < db->snapshot_count; i++) {
        if (for_readers && fwi_snapshot_is_locked(handle, stamps[i]))
            stamps[kept++] = stamps[i];
        else if ((code = run_for_stamp(db, FWI_DROP_SUPERSEDED, stamps[i])) == SQLITE_OK)
            code = run_for_stamp(db, FWI_DROP_SNAPSHOT, stamps[i]);
    }
    db->snapshot_count = kept;
    return code;
}

/* Both settings read the file, and neither can be made in a transaction. */
static fw_result configure(fwi_database *db, fw_error *error)
{
    const fw_result result = fwi_database_run(db, "PRAGMA journal_mode = MEMORY", "write", error);
    return result == FW_OK && db->format == 0
               ? fwi_database_run(db, "PRAGMA auto_vacuum = FULL", "write", error)
               : result;
}

fw_result fwi_write_begin(fwi_database *db, bool for_readers, fw_error *error)
{
    db->digest_change = 0;
    const int refusal = db->pager ? fwi_pager_begin_write(db->pager) : 0;
    if (refusal)
        return fwi_system_failure(db->name, refusal, "write", error);
    db->writing = true;
    fw_result result = db->configured ? FW_OK : configure(db, error);
    db->configured = result == FW_OK;
    if (result == FW_OK)
        result = fwi_database_run(db, "BEGIN IMMEDIATE", "write", error);
    if (result == FW_OK && db->format < FW_SAVE_FORMAT)
        result = fwi_database_add_tables(db, error);
    const int code = result == FW_OK && db->pager ? update_snapshots(db, for_readers) : SQLITE_OK;
    return code == SQLITE_OK ? result : fwi_database_failure(db, code, "write", error);
}

fw_result fwi_write_end(fwi_database *db, fw_result result, fw_error *error)
{
    if (!db->writing)
        return result;
    db->writing = false;
    if (!sqlite3_get_autocommit(db->sqlite) && result == FW_OK)
        result = fwi_database_run(db, "COMMIT", "write", error);
    if (!sqlite3_get_autocommit(db->sqlite))
        (void)fwi_database_run(db, "ROLLBACK", NULL, NULL);
    if (!db->pager)
        return result;
    const int code = result == FW_OK ? fwi_pager_commit(db->pager) : 0;
    fwi_pager_end_write(db->pager);
    if (code || result != FW_OK)
        sqlite3_db_release_memory(db->sqlite); /* its cache may hold what was not committed */
    return code ? fwi_system_failure(db->name, code, "write", error) : result;
}

fw_result fwi_write_vacuum(fwi_database *db, fw_error *error)
{
    fw_result result = fwi_write_begin(db, true, error);
    if (result == FW_OK)
        result = fwi_database_run(db, "COMMIT; PRAGMA auto_vacuum = FULL; VACUUM", "write", error);
    return fwi_write_end(db, result, error);
}
