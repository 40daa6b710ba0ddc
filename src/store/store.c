#include "store/store.h"

#include "base/error.h"
#include "store/check.h"
#include "store/digest.h"
#include "store/format1_log.h"
#include "store/locks.h"

static fw_result open_reader(fwi_store *store, fw_error *error)
{
    return fwi_database_open(&store->reader, &store->pager, false, store->name.text,
                             &store->allocator, error);
}

static fw_result open_file(fwi_store *store, const char *name, fwi_access access,
                           const fw_allocator *allocator, fw_error *error)
{
    if (!name || !*name)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the save's name is empty");
    if (!fwi_allocator_is_valid(allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    (void)snprintf(store->name.text, sizeof store->name.text, "%s", name);
    store->allocator = *allocator;
    name = store->name.text;
    fw_result result = fwi_pager_open(&store->pager, name, access, &store->allocator, error);
    const fwi_os_code code =
        result == FW_OK && access == FWI_WRITE ? fwi_pager_load(&store->pager) : 0;
    if (code)
        return fwi_system_failure(name, code, "open", error);
    if (result == FW_OK && access != FWI_READ)
        result =
            fwi_database_open(&store->writer, &store->pager, true, name, &store->allocator, error);
    return result == FW_OK ? open_reader(store, error) : result;
}

/* Through a connection of its own, since the reader's cache must not see pages that then change. */
static fw_result is_sound(fwi_store *store, bool *out_sound, fw_error *error)
{
    fwi_database db;
    fw_save_report report = {0};
    fw_result result =
        fwi_database_open(&db, &store->pager, false, store->name.text, &store->allocator, error);
    db.format = 1;
    db.read_depth = 1; /* the reader has the turn */
    if (result == FW_OK)
        result = fwi_check_rows(&db, NULL, &(fw_logger){0}, &report, error);
    fwi_database_close(&db);
    *out_sound = report.problems == 0;
    return result;
}

/*
 * Nothing in a log of format 1 names its file, so a backup may have been put in that file's place.
 * The log is taken as another's if it would damage a sound file.
 */
static fw_result apply_format1_log(fwi_store *store, bool *out_belongs, fw_error *error)
{
    fwi_pager *pager = &store->pager;
    bool sound = true;
    fwi_log_owner owner = FWI_LOG_OF_ANOTHER;
    fwi_os_code code = fwi_format1_log_apply(pager, &owner);
    *out_belongs = owner != FWI_LOG_OF_ANOTHER;
    fw_result result = code || !*out_belongs ? FW_OK : is_sound(store, &sound, error);
    if (result == FW_OK && !sound) {
        code = fwi_pager_load(pager);
        result = code ? FW_OK : is_sound(store, &sound, error);
        *out_belongs = !sound;
        if (!code && *out_belongs)
            code = fwi_format1_log_apply(pager, &owner);
    }
    if (!code && result == FW_OK && *out_belongs && owner == FWI_LOG_IN_DOUBT)
        return FWI_FAIL(error, FW_ERROR_FILE,
                        "%s: was changed after the log beside it, which ends in -wal; remove the "
                        "log if you restored a backup, and otherwise run touch on the log",
                        store->name.text);
    return code ? fwi_system_failure(store->name.text, code, "read its log", error) : result;
}

/* Within a read. `*out_belongs` says that there is a log beside the file, and that it is applied.
 */
static fw_result find_state(fwi_store *store, bool *out_belongs, fw_error *error)
{
    const fwi_save_file *file = &store->pager.file;
    const fw_result result = fwi_database_identify(&store->reader, error);
    if (result != FW_OK || store->reader.format > 1)
        return result;
    const bool has_log = fwi_format1_log_exists(file);
    if ((has_log || file->access == FWI_WRITE) && fwi_is_locked_by_sqlite(file->handle))
        return FWI_FAIL(error, FW_ERROR_BUSY,
                        "%s: is locked: a program of an earlier release has it open", file->name);
    return has_log ? apply_format1_log(store, out_belongs, error) : FW_OK;
}

/* No other program must apply a log that is left over, and no commit in it must be deleted. */
static fw_result clear_log_away(fwi_store *store, bool belongs, const fw_logger *logger,
                                fw_error *error)
{
    const fwi_save_file *file = &store->pager.file;
    if (!belongs && fwi_format1_log_exists(file)) {
        fw_error warning;
        fwi_explain(&warning, "%s: the log beside it, which ends in -wal, is another file's%s",
                    file->name,
                    file->access == FWI_READ ? ", and is ignored" : ", and now ends in -wal.old");
        fwi_warn(logger, &warning);
    }
    fwi_os_code code = 0;
    if (belongs && file->access == FWI_WRITE) {
        fwi_format1_log_claim(file);
        code = fwi_pager_settle(&store->pager);
    }
    if (code)
        return fwi_system_failure(file->name, code, "write", error);
    if (file->access == FWI_WRITE)
        fwi_format1_log_remove(file, !belongs);
    return FW_OK;
}

fw_result fwi_store_open(fwi_store *store, const char *name, fwi_access access,
                         const fw_allocator *allocator, const fw_logger *logger, fw_error *error)
{
    fw_result result = open_file(store, name, access, allocator, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    result = fwi_read_begin(&store->reader, &cause);
    if (result != FW_OK)
        return FWI_FAIL(error, result, "%s: cannot open: %s", name, cause.message);
    bool belongs = false;
    result = find_state(store, &belongs, error);
    store->writer.format = store->reader.format;
    if (access == FWI_READ && (result == FW_OK || result == FW_ERROR_FORMAT)) {
        const fw_result keeping = fwi_read_keep_snapshot(&store->reader, error);
        result = keeping == FW_OK ? result : keeping;
    }
    store->may_be_torn = !store->pager.in_step;
    fwi_read_end(&store->reader);
    return result == FW_OK ? clear_log_away(store, belongs, logger, error) : result;
}

fw_result fwi_store_check_not_torn(fwi_store *store, fw_error *error)
{
    return store->may_be_torn ? fwi_digest_verify(&store->reader, true, error) : FW_OK;
}

fw_result fwi_store_create(fwi_store *store, const char *name, const fw_allocator *allocator,
                           fw_result (*fill)(void *user, fwi_database *db, fw_error *error),
                           void *user, fw_error *error)
{
    fw_result result = open_file(store, name, FWI_CREATE, allocator, error);
    if (result != FW_OK)
        return result;
    result = fwi_write_begin(&store->writer, false, error);
    if (result == FW_OK)
        result = fill(user, &store->writer, error);
    result = fwi_write_end(&store->writer, result, error);
    store->reader.format = store->writer.format;
    if (result == FW_OK)
        result = fwi_save_file_publish(&store->pager.file, error);
    if (result == FW_OK)
        fwi_format1_log_remove(&store->pager.file, true);
    return result;
}

void fwi_store_close(fwi_store *store)
{
    fwi_database_close(&store->reader);
    fwi_database_close(&store->writer);
    fwi_pager_close(&store->pager);
}
