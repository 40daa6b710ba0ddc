#include "store/sqlite/sqlite_store.h"

#include <farwood/save.h>

#include "base/error.h"
#include "base/thread.h"
#include "store/sqlite/copies.h"
#include "store/sqlite/digest.h"
#include "store/sqlite/parts.h"
#include "store/sqlite/sqlite_connection.h"

/* Rebuilding a file takes about three times its size in memory. */
#define MOST_VACUUMED_BYTES (UINT64_C(512) << 20)

typedef struct sqlite_store {
    fwi_store base;
    fw_allocator allocator;
    fwi_database_file file;
    fwi_mutex reading; /* guards the file's reading connection, and `closed` */
    bool writing;      /* commits may have left a log and superseded rows in the file */
    bool closed;
} sqlite_store;

static sqlite_store *store_of(fwi_store *base)
{
    return (sqlite_store *)base;
}

static fw_result begin_read(fwi_store *base, fwi_connection *out, fw_error *error)
{
    sqlite_store *store = store_of(base);
    fwi_mutex_lock(&store->reading);
    if (store->closed) {
        fwi_mutex_unlock(&store->reading);
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the save was closed");
    }
    *out = fwi_sqlite_connection(&store->file.reader);
    return FW_OK;
}

static void end_read(fwi_store *base)
{
    fwi_mutex_unlock(&store_of(base)->reading);
}

typedef struct transaction {
    fwi_store_changes changes; /* may be NULL */
    void *user;
    bool upgrades;
} transaction;

static fw_result make_changes(void *user, fwi_database *db, fw_error *error)
{
    const transaction *t = user;
    if (!t->changes)
        return FW_OK;
    fw_result result = t->changes(t->user, fwi_sqlite_connection(db), error);
    if (result == FW_OK && t->upgrades)
        result = fwi_parts_duplicate(db, error);
    return result == FW_OK ? fwi_digest_update(db, error) : result;
}

static fw_result transact(sqlite_store *store, transaction t, bool for_readers, fw_error *error)
{
    fwi_database *db = &store->file.writer;
    fw_result result = fwi_database_begin_write(db, for_readers, error);
    if (result == FW_OK)
        result = make_changes(&t, db, error);
    return fwi_database_end_write(db, result, error);
}

/* Until this has succeeded once, a file that began in format 1 reuses free pages but never shrinks.
 */
static void enable_shrinking(fwi_database_file *file)
{
    uint8_t header[FWI_HEADER_BYTES];
    if (fwi_pager_size(file->pager, false) <= MOST_VACUUMED_BYTES &&
        fwi_pager_read(file->pager, false, header, sizeof header, 0) == 0 &&
        fwi_get_big(header + FWI_HEADER_AUTO_VACUUM, 4) == 0)
        (void)fwi_write_vacuum(&file->writer.transactions, NULL);
}

static fw_result start_writing(fwi_store *base, fwi_store_changes changes, void *user,
                               fw_error *error)
{
    sqlite_store *store = store_of(base);
    const fw_result result =
        changes ? transact(store, (transaction){changes, user, base->outdated}, true, error)
                : FW_OK;
    if (result != FW_OK)
        return result;
    fwi_sql_assume_format(&store->file.reader.sql, FW_SAVE_FORMAT);
    base->outdated = false;
    store->writing = true;
    enable_shrinking(&store->file);
    return FW_OK;
}

static bool keeps_rows_for_readers(const sqlite_store *store)
{
    return store->file.writer.transactions.snapshot_count > 0;
}

static fw_result commit(fwi_store *base, fwi_store_changes changes, void *user, fw_error *error)
{
    sqlite_store *store = store_of(base);
    const transaction t = {.changes = changes, .user = user};
    fw_result result = transact(store, t, true, error);
    if (result == FW_ERROR_FILE && keeps_rows_for_readers(store))
        result = transact(store, t, false, error); /* on a full disk, readers give way to edits */
    if (result == FW_OK && !fwi_save_file_has_its_path(fwi_pager_file(store->file.pager)))
        return FWI_FAIL(error, FW_ERROR_FILE,
                        "%s: cannot write: it was moved, replaced or deleted while it was open",
                        base->name);
    return result;
}

static fw_result copy(fwi_store *base, const fwi_copy_request *request, fw_error *error)
{
    return fwi_sqlite_copy(&store_of(base)->file, &store_of(base)->reading, request, error);
}

static fw_result rescue(fwi_store *base, const fwi_copy_request *request, bool *out_whole,
                        fw_error *error)
{
    return fwi_sqlite_rescue(&store_of(base)->file, &store_of(base)->reading, request, out_whole,
                             error);
}

static void close_store(fwi_store *base)
{
    sqlite_store *store = store_of(base);
    if (store->writing) {
        /* An empty commit drops the rows that were kept for readers who have left. */
        if (keeps_rows_for_readers(store))
            (void)transact(store, (transaction){0}, true, NULL);
        fwi_pager_drop_log(store->file.pager);
    }
    fwi_mutex_lock(&store->reading);
    fwi_database_file_close(&store->file);
    store->writing = false;
    store->closed = true;
    fwi_mutex_unlock(&store->reading);
}

static void destroy(fwi_store *base)
{
    sqlite_store *store = store_of(base);
    close_store(base);
    fwi_mutex_destroy(&store->reading);
    fwi_free(store->allocator, store);
}

static const fwi_store_methods methods = {.begin_read = begin_read,
                                          .end_read = end_read,
                                          .start_writing = start_writing,
                                          .commit = commit,
                                          .copy = copy,
                                          .rescue = rescue,
                                          .close = close_store,
                                          .destroy = destroy};

/* NULL when out of memory. */
static sqlite_store *allocate(const fw_allocator *allocator)
{
    sqlite_store *store = fwi_alloc_zeroed(allocator, sizeof *store);
    if (!store || !fwi_mutex_init(&store->reading)) {
        fwi_free(*allocator, store);
        return NULL;
    }
    store->base = (fwi_store){.methods = &methods, .name = store->file.name.text};
    store->allocator = *allocator;
    return store;
}

static fw_result deliver(sqlite_store *store, fw_result result, fwi_store **out_store)
{
    if (result == FW_OK)
        *out_store = &store->base;
    else
        destroy(&store->base);
    return result;
}

fw_result fwi_sqlite_store_open(const char *path, fwi_store_mode mode,
                                const fw_allocator *allocator, const fw_logger *logger,
                                fwi_store **out_store, fw_error *error)
{
    *out_store = NULL;
    sqlite_store *store = allocate(allocator);
    if (!store)
        return FWI_NO_MEMORY(error, "the save");
    fw_result result =
        fwi_database_file_open(&store->file, path, mode == FWI_STORE_WRITE ? FWI_WRITE : FWI_READ,
                               allocator, logger, error);
    if (result == FW_OK && mode != FWI_STORE_PEEK)
        result = fwi_database_file_check_not_torn(&store->file, error);
    store->base.outdated = store->file.reader.sql.format < FW_SAVE_FORMAT;
    return deliver(store, result, out_store);
}

fw_result fwi_sqlite_store_create(const char *path, const fw_allocator *allocator,
                                  fwi_store_changes contents, void *user, fwi_store **out_store,
                                  fw_error *error)
{
    *out_store = NULL;
    sqlite_store *store = allocate(allocator);
    if (!store)
        return FWI_NO_MEMORY(error, "the save");
    transaction t = {.changes = contents, .user = user};
    const fw_result result =
        fwi_database_file_create(&store->file, path, allocator, make_changes, &t, error);
    store->writing = result == FW_OK;
    return deliver(store, result, out_store);
}
