#include "store/database.h"

#include <farwood/save.h>

#include "base/error.h"
#include "store/files.h"

#include <errno.h>

#define APPLICATION_ID 1180136310 /* "FWsv" */
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

enum { BUSY_MS = 10000 };

static const char schema[] = "PRAGMA application_id = " TEXT(
    APPLICATION_ID) ";"
                    "PRAGMA user_version = " TEXT(
                        FW_SAVE_FORMAT) ";"
                                        "CREATE TABLE parts (name TEXT, piece INTEGER, checksum "
                                        "INTEGER, data BLOB,"
                                        " PRIMARY KEY (name, piece));"
                                        "CREATE TABLE records (kind INTEGER, level INTEGER, x "
                                        "INTEGER, z INTEGER, y INTEGER,"
                                        " checksum INTEGER, data BLOB, PRIMARY KEY (kind, level, "
                                        "x, z, y)) WITHOUT ROWID;"
                                        "CREATE TABLE host (key TEXT PRIMARY KEY, checksum "
                                        "INTEGER, data BLOB);";

static const char *const statements[FWI_STATEMENTS] = {
    [FWI_GET_RECORD] =
        "SELECT checksum, data FROM records WHERE (kind, level, x, z, y) = (?,?,?,?,?)",
    [FWI_PUT_RECORD] = "REPLACE INTO records VALUES (?,?,?,?,?,?,?)",
    [FWI_GET_PIECE] = "SELECT checksum, data FROM parts WHERE name = ? AND piece = ?",
    [FWI_PUT_PIECE] = "REPLACE INTO parts VALUES (?,?,?,?)",
    [FWI_COUNT_PIECES] = "SELECT count(*) FROM parts WHERE name = ?",
    [FWI_GET_VALUE] = "SELECT checksum, data FROM host WHERE key = ?",
    [FWI_PUT_VALUE] = "REPLACE INTO host VALUES (?,?,?)",
    [FWI_DROP_VALUE] = "DELETE FROM host WHERE key = ?",
    [FWI_LIST_KEYS] = "SELECT key FROM host WHERE key >= ? ORDER BY key"};

fw_result fwi_database_failure(const fwi_database *db, int code, const char *action,
                               fw_error *error)
{
    const int system = errno; /* SQLite does not keep it for every failure */
    const int primary = code & 255, kept = db->sqlite ? sqlite3_system_errno(db->sqlite) : 0;
    const char *cause = sqlite3_errstr(code);
    fw_result result = FW_ERROR_FILE;
    if (primary == SQLITE_NOMEM) {
        result = FW_ERROR_OUT_OF_MEMORY;
    } else if (primary == SQLITE_CORRUPT || primary == SQLITE_ERROR) {
        result = FW_ERROR_FORMAT;
        cause = "the file is damaged";
    } else if (primary == SQLITE_NOTADB) {
        result = FW_ERROR_FORMAT;
        cause = "it is not a Farwood save";
    } else if (primary == SQLITE_BUSY) {
        result = FW_ERROR_BUSY;
        cause = "another program has it locked";
    } else if (primary == SQLITE_FULL) {
        cause = "the disk is full";
    } else if (primary == SQLITE_READONLY) {
        cause = "the file or its folder is read-only";
    } else if ((primary == SQLITE_IOERR || primary == SQLITE_CANTOPEN) && (kept || system)) {
        cause = strerror(kept ? kept : system);
    }
    return action ? FWI_FAIL(error, result, "%s: cannot %s: %s", db->name, action, cause)
                  : FWI_FAIL(error, result, "%s", cause);
}

fw_result fwi_database_run(fwi_database *db, const char *sql, const char *action, fw_error *error)
{
    const int code = sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL);
    return code == SQLITE_OK ? FW_OK : fwi_database_failure(db, code, action, error);
}

static int read_number(fwi_database *db, const char *sql, int64_t *out)
{
    sqlite3_stmt *statement;
    int code = sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    *out = code == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return code == SQLITE_ROW ? SQLITE_OK : code;
}

static fw_result identify(fwi_database *db, fw_error *error)
{
    int64_t application, format = 0;
    int code = read_number(db, "PRAGMA application_id", &application);
    if (code == SQLITE_OK)
        code = read_number(db, "PRAGMA user_version", &format);
    if (code == SQLITE_OK && (application != APPLICATION_ID || format < 1))
        code = SQLITE_NOTADB;
    if (code != SQLITE_OK)
        return fwi_database_failure(db, code, "open", error);
    db->format = (uint32_t)format;
    if (format > FW_SAVE_FORMAT)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its format is version %u, from a newer Farwood; this one (%s) reads "
                        "up to version %d",
                        db->name, db->format, FW_VERSION, FW_SAVE_FORMAT);
    return FW_OK;
}

/*
 * Files that SQLite makes beside a read-only one are read-only too, and would outlast that. So a
 * reader that cannot tidy up makes none: it reads the bare file, or indexes the log in memory.
 */
static int connect_to(fwi_database *db, const char *path, fwi_access access, bool has_log)
{
    const bool writable = fwi_path_is_writable(path);
    if (access == FWI_WRITE && !writable)
        return SQLITE_READONLY;
    if (access != FWI_READ || writable || (has_log && fwi_path_has_index(path)))
        return sqlite3_open_v2(path, &db->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                               NULL);
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *c = path; *c; c++) {
        if (strchr("%?#", *c))
            sqlite3_str_appendf(uri, "%%%02x", *c);
        else /* not "%c", which takes a byte for a code point */
            sqlite3_str_appendchar(uri, 1, *c);
    }
    sqlite3_str_appendall(uri, has_log ? "?vfs=unix-none" : "?immutable=1");
    char *text = sqlite3_str_finish(uri);
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    const int code = text ? sqlite3_open_v2(text, &db->sqlite, flags, NULL) : SQLITE_NOMEM;
    sqlite3_free(text);
    if (code != SQLITE_OK || !has_log)
        return code;
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return sqlite3_exec(db->sqlite, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL);
}

fw_result fwi_database_open(fwi_database *db, const char *path, fwi_access access, fw_error *error)
{
    if (!sqlite3_threadsafe())
        return FWI_FAIL(error, FW_ERROR_FILE,
                        "%s: cannot open: this SQLite was built without support for threads",
                        db->name);
    const bool has_log = fwi_path_has_log(path);
    const int code = connect_to(db, path, access, has_log);
    if (code != SQLITE_OK)
        return fwi_database_failure(db, code, code == SQLITE_READONLY ? "write" : "open", error);
    sqlite3_busy_timeout(db->sqlite, BUSY_MS);
    if (access == FWI_BUILD)
        return fwi_database_run(db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", "write",
                                error);

    /* A save may come from a stranger. */
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    const fw_result result = identify(db, error);
    if (result != FW_OK) {
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL);
        return result;
    }
    if (access == FWI_WRITE && sqlite3_db_readonly(db->sqlite, "main"))
        return fwi_database_failure(db, SQLITE_READONLY, "write", error);
    return fwi_database_run(db,
                            access == FWI_READ
                                ? "PRAGMA cell_size_check = ON; PRAGMA query_only = ON"
                                : "PRAGMA cell_size_check = ON; PRAGMA journal_mode = WAL;"
                                  "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                                  "PRAGMA journal_size_limit = 16000000",
                            "open", error);
}

/* The log stays under the old name, and SQLite does not fold it into a file that has moved. */
fw_result fwi_database_check_path(fwi_database *db, fw_error *error)
{
    int moved = 0;
    if (db->sqlite)
        sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (!moved)
        return FW_OK;
    sqlite3_wal_checkpoint_v2(db->sqlite, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return FWI_FAIL(error, FW_ERROR_FILE,
                    "%s: cannot write: it was moved, replaced or deleted while it was open",
                    db->name);
}

fw_result fwi_database_format(fwi_database *db, fw_error *error)
{
    return fwi_database_run(db, schema, "write", error);
}

void fwi_database_close(fwi_database *db)
{
    for (int i = 0; i < FWI_STATEMENTS; i++)
        sqlite3_finalize(db->statements[i]);
    sqlite3_close(db->sqlite);
    ZSTD_freeCCtx(db->packer);
    ZSTD_freeDCtx(db->unpacker);
    fwi_free(db->allocator, db->bytes.data);
    *db = (fwi_database){.name = db->name, .allocator = db->allocator, .format = db->format};
}

int fwi_database_prepare(fwi_database *db, fwi_statement which, const fwi_row *row,
                         sqlite3_stmt **out)
{
    int code = db->statements[which]
                   ? SQLITE_OK
                   : sqlite3_prepare_v3(db->sqlite, statements[which], -1,
                                        SQLITE_PREPARE_PERSISTENT, &db->statements[which], NULL);
    *out = db->statements[which];
    if (code == SQLITE_OK && row->text)
        code = sqlite3_bind_text(*out, 1, row->text, -1, SQLITE_STATIC);
    for (int i = 0; code == SQLITE_OK && i < row->number_count; i++)
        code = sqlite3_bind_int64(*out, 1 + (row->text != NULL) + i, row->numbers[i]);
    return code;
}

void fwi_database_reset(sqlite3_stmt *statement)
{
    if (!statement)
        return;
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
}
