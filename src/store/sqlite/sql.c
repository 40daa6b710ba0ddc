#include "store/sqlite/sql.h"

#include <farwood/save.h>

#include "base/error.h"

/* docs/formats/save.md explains these tables. */
static const char *const tables_added_by[FW_SAVE_FORMAT] = {
    "CREATE TABLE parts (name TEXT, piece INTEGER, checksum INTEGER, data BLOB,"
    " PRIMARY KEY (name, piece));"
    "CREATE TABLE records (kind INTEGER, level INTEGER, x INTEGER, z INTEGER, y INTEGER,"
    " checksum INTEGER, data BLOB, PRIMARY KEY (kind, level, x, z, y)) WITHOUT ROWID;"
    "CREATE TABLE host (key TEXT PRIMARY KEY, checksum INTEGER, data BLOB)",

    "CREATE TABLE snapshots (stamp INTEGER PRIMARY KEY);"
    "CREATE TABLE superseded (stamp, source, name, n1, n2, n3, n4, n5, checksum, data,"
    " PRIMARY KEY (stamp, source, name, n1, n2, n3, n4, n5));"
    "CREATE TABLE second_parts (name TEXT, piece INTEGER, checksum INTEGER, data BLOB,"
    " PRIMARY KEY (name, piece))"};

/* An update in place changes fewer pages than replacing the row would. */
#define ROW_STATEMENTS(table, name, key, parameters, columns, listed)                              \
    [FWI_GET_ROW][table] =                                                                         \
        "SELECT checksum, data FROM " name " WHERE (" key ") = (" parameters ")",                  \
    [FWI_PUT_ROW][table] = "INSERT INTO " name " VALUES (" parameters ",?7,?8) ON CONFLICT (" key  \
                           ") DO UPDATE SET checksum = ?7, data = ?8",                             \
    [FWI_DROP_ROW][table] = "DELETE FROM " name " WHERE (" key ") = (" parameters ")",             \
    [FWI_LIST_ROWS][table] = "SELECT " columns " FROM " name " " listed " ORDER BY " key

static const char *const statements[FWI_STATEMENTS][FWI_ROW_TABLES] = {
    ROW_STATEMENTS(FWI_PARTS, "parts", "name, piece", "?1,?2", "name, piece", ""),
    ROW_STATEMENTS(FWI_SECOND_PARTS, "second_parts", "name, piece", "?1,?2", "name, piece", ""),
    ROW_STATEMENTS(FWI_RECORDS, "records", "kind, level, x, z, y", "?2,?3,?4,?5,?6",
                   "'', kind, level, x, z, y", ""),
    ROW_STATEMENTS(FWI_VALUES, "host", "key", "?1", "key", "WHERE key >= ?1"),
    [FWI_GET_SUPERSEDED] =
        {"SELECT checksum, data FROM superseded WHERE"
         " (stamp, source, name, n1, n2, n3, n4, n5) = (?9,?10,?1,?2,?3,?4,?5,?6)"},
    [FWI_PUT_SUPERSEDED] =
        {"INSERT OR IGNORE INTO superseded VALUES (?9,?10,?1,?2,?3,?4,?5,?6,?7,?8)"},
    [FWI_LIST_SUPERSEDED] = {"SELECT name, n1, n2, n3, n4, n5 FROM superseded"
                             " WHERE (stamp, source) = (?9,?10) AND name >= ?1"
                             " AND checksum NOT NULL ORDER BY name"},
    [FWI_DROP_SUPERSEDED] = {"DELETE FROM superseded WHERE stamp = ?2"},
    [FWI_LIST_SNAPSHOTS] = {"SELECT stamp FROM snapshots"},
    [FWI_PUT_SNAPSHOT] = {"INSERT OR IGNORE INTO snapshots VALUES (?2)"},
    [FWI_DROP_SNAPSHOT] = {"DELETE FROM snapshots WHERE stamp = ?2"}};

static fw_result refuse(const char *name, const char *action, fw_result result, const char *cause,
                        fw_error *error)
{
    return action ? FWI_FAIL(error, result, "%s: cannot %s: %s", name, action, cause)
                  : FWI_FAIL(error, result, "%s", cause);
}

fw_result fwi_system_failure(const char *name, fwi_os_code code, const char *action,
                             fw_error *error)
{
    switch (code) {
    case FWI_OS_NO_MEMORY:
        return refuse(name, action, FW_ERROR_OUT_OF_MEMORY, "out of memory", error);
    case FWI_OS_BUSY:
        return refuse(name, action, FW_ERROR_BUSY, "another program has it locked", error);
    case FWI_OS_DISK_FULL:
        return refuse(name, action, FW_ERROR_FILE, "the disk is full", error);
    case FWI_OS_STALE:
        return refuse(name, action, FW_ERROR_FILE, "it was overwritten while it was open", error);
    default:
        return refuse(name, action, FW_ERROR_FILE, fwi_os_message(code), error);
    }
}

fw_result fwi_sql_failure(const fwi_sql *sql, int code, const char *action, fw_error *error)
{
    switch (code & 255) {
    case SQLITE_NOMEM:
        return fwi_system_failure(sql->name, FWI_OS_NO_MEMORY, action, error);
    case SQLITE_IOERR:
        return fwi_system_failure(sql->name, sql->vfs.code, action, error);
    case SQLITE_CORRUPT:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR:
        return refuse(sql->name, action, FW_ERROR_FORMAT,
                      "the file is damaged; farwood repair recovers what it can", error);
    case SQLITE_NOTADB:
        return refuse(sql->name, action, FW_ERROR_FORMAT, "it is not a Farwood save", error);
    default:
        return refuse(sql->name, action, FW_ERROR_FILE, sqlite3_errstr(code), error);
    }
}

fw_result fwi_sql_run(fwi_sql *sql, const char *text, const char *action, fw_error *error)
{
    const int code = sqlite3_exec(sql->sqlite, text, NULL, NULL, NULL);
    return code == SQLITE_OK ? FW_OK : fwi_sql_failure(sql, code, action, error);
}

fw_result fwi_sql_open(fwi_sql *sql, fwi_pager *pager, bool writes, const char *name,
                       fw_error *error)
{
    *sql = (fwi_sql){.pager = pager, .name = name};
    if (!sqlite3_threadsafe())
        return refuse(name, "open", FW_ERROR_FILE,
                      "this SQLite was built without support for threads", error);
    const int flags = (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY) | SQLITE_OPEN_NOMUTEX;
    int code = pager ? fwi_vfs_register(&sql->vfs, pager, writes) : SQLITE_OK;
    if (code == SQLITE_OK)
        code = sqlite3_open_v2(pager ? "save" : ":memory:", &sql->sqlite, flags,
                               pager ? sql->vfs.name : NULL);
    if (code != SQLITE_OK)
        return fwi_sql_failure(sql, code, "open", error);

    /* A save may come from a stranger. */
    sqlite3_db_config(sql->sqlite, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(sql->sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(sql->sqlite, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(sql->sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    return fwi_sql_run(sql, "PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY", "open",
                       error);
}

fw_result fwi_sql_identify(fwi_sql *sql, fw_error *error)
{
    uint8_t header[FWI_HEADER_BYTES];
    const int code = fwi_pager_read(sql->pager, false, header, sizeof header, 0);
    if (code)
        return fwi_system_failure(sql->name, code, "open", error);
    const uint64_t format = fwi_get_big(header + FWI_HEADER_USER_VERSION, 4);
    if (fwi_pager_has_trailer(sql->pager) && memcmp(header, "SQLite", 6) != 0)
        return fwi_sql_failure(sql, SQLITE_CORRUPT, "open", error);
    if (fwi_get_big(header + FWI_HEADER_APPLICATION_ID, 4) != FWI_APPLICATION_ID || format == 0)
        return fwi_sql_failure(sql, SQLITE_NOTADB, "open", error);
    sql->format = (uint32_t)format;
    if (format > FW_SAVE_FORMAT)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its format is version %u, from a newer Farwood; this one (%s) reads "
                        "up to version %d",
                        sql->name, sql->format, FW_VERSION, FW_SAVE_FORMAT);
    return FW_OK;
}

void fwi_sql_assume_format(fwi_sql *sql, uint32_t format)
{
    sql->format = format;
}

fw_result fwi_sql_add_tables(fwi_sql *sql, fw_error *error)
{
    fw_result result = FW_OK;
    for (uint32_t format = sql->format; format < FW_SAVE_FORMAT && result == FW_OK; format++)
        result = fwi_sql_run(sql, tables_added_by[format], "write", error);
    char text[80];
    (void)snprintf(text, sizeof text, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   FWI_APPLICATION_ID, FW_SAVE_FORMAT);
    sql->format = FW_SAVE_FORMAT;
    return result == FW_OK ? fwi_sql_run(sql, text, "write", error) : result;
}

void fwi_sql_close(fwi_sql *sql)
{
    for (int which = 0; which < FWI_STATEMENTS; which++)
        for (int table = 0; table < FWI_ROW_TABLES; table++)
            sqlite3_finalize(sql->statements[which][table]);
    sqlite3_close(sql->sqlite);
    fwi_vfs_unregister(&sql->vfs);
    *sql = (fwi_sql){0};
}

int fwi_sql_prepare(fwi_sql *sql, fwi_statement which, const fwi_row *row, uint32_t snapshot,
                    sqlite3_stmt **out)
{
    const fwi_row_table table = which <= FWI_LIST_ROWS ? row->table : 0;
    sqlite3_stmt **statement = &sql->statements[which][table];
    int code = *statement ? SQLITE_OK
                          : sqlite3_prepare_v3(sql->sqlite, statements[which][table], -1,
                                               SQLITE_PREPARE_PERSISTENT, statement, NULL);
    *out = *statement;
    const int count = sqlite3_bind_parameter_count(*out);
    if (code == SQLITE_OK && count > 0)
        code = sqlite3_bind_text(*out, 1, row->text ? row->text : "", -1, SQLITE_STATIC);
    for (int i = 0; code == SQLITE_OK && i < (int)FWI_COUNT(row->numbers) && i + 2 <= count; i++)
        code = sqlite3_bind_int64(*out, i + 2, row->numbers[i]);
    if (code == SQLITE_OK && count >= FWI_TABLE_PARAMETER) {
        sqlite3_bind_int64(*out, FWI_SNAPSHOT_PARAMETER, snapshot);
        code = sqlite3_bind_int(*out, FWI_TABLE_PARAMETER, (int)row->table);
    }
    return code;
}

void fwi_sql_reset(sqlite3_stmt *statement)
{
    if (!statement)
        return;
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
}
