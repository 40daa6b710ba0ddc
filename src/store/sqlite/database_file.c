#include "store/sqlite/database_file.h"

#include "base/error.h"
#include "store/sqlite/check.h"
#include "store/sqlite/digest.h"
#include "store/sqlite/pager/format1_log.h"
#include "store/sqlite/pager/locks.h"

static fw_result open_reader(fwi_database_file *file, fw_error *error)
{
    return fwi_database_open(&file->reader, file->pager, false, file->name.text, &file->allocator,
                             error);
}

static fw_result open_file(fwi_database_file *file, const char *name, fwi_access access,
                           const fw_allocator *allocator, fw_error *error)
{
    if (!name || !*name)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the save's name is empty");
    if (!fwi_allocator_is_valid(allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    (void)snprintf(file->name.text, sizeof file->name.text, "%s", name);
    file->allocator = *allocator;
    name = file->name.text;
    fw_result result = fwi_pager_open(name, access, &file->allocator, &file->pager, error);
    const fwi_os_code code =
        result == FW_OK && access == FWI_WRITE ? fwi_pager_load(file->pager) : 0;
    if (code)
        return fwi_system_failure(name, code, "open", error);
    if (result == FW_OK && access != FWI_READ)
        result = fwi_database_open(&file->writer, file->pager, true, name, &file->allocator, error);
    return result == FW_OK ? open_reader(file, error) : result;
}

/* Uses its own connection, because the reader must not cache pages that may then change. */
static fw_result is_sound(fwi_database_file *file, bool *out_sound, fw_error *error)
{
    fwi_database db;
    fw_save_report report = {0};
    fw_result result =
        fwi_database_open(&db, file->pager, false, file->name.text, &file->allocator, error);
    fwi_sql_assume_format(&db.sql, 1);
    fwi_read_join(&db.transactions);
    if (result == FW_OK)
        result = fwi_check_rows(&db, NULL, &(fw_logger){0}, &report, error);
    fwi_database_close(&db);
    *out_sound = report.problems == 0;
    return result;
}

/*
 * Nothing in a log of format 1 names its file, so a backup may have been put in that file's place.
 * The log is taken as another file's if it would damage a sound file.
 */
static fw_result apply_format1_log(fwi_database_file *file, bool *out_belongs, fw_error *error)
{
    fwi_pager *pager = file->pager;
    bool sound = true;
    fwi_log_owner owner = FWI_LOG_OF_ANOTHER;
    fwi_os_code code = fwi_format1_log_apply(pager, &file->allocator, &owner);
    *out_belongs = owner != FWI_LOG_OF_ANOTHER;
    fw_result result = code || !*out_belongs ? FW_OK : is_sound(file, &sound, error);
    if (result == FW_OK && !sound) {
        code = fwi_pager_load(pager);
        result = code ? FW_OK : is_sound(file, &sound, error);
        *out_belongs = !sound;
        if (!code && *out_belongs)
            code = fwi_format1_log_apply(pager, &file->allocator, &owner);
    }
    if (!code && result == FW_OK && *out_belongs && owner == FWI_LOG_IN_DOUBT)
        return FWI_FAIL(error, FW_ERROR_FILE,
                        "%s: was changed after the log beside it, which ends in -wal; remove the "
                        "log if you restored a backup, and otherwise run touch on the log",
                        file->name.text);
    return code ? fwi_system_failure(file->name.text, code, "read its log", error) : result;
}

/* Within a read. `*out_belongs` says that a format 1 log was found and applied. */
static fw_result find_state(fwi_database_file *file, bool *out_belongs, fw_error *error)
{
    const fwi_save_file *on_disk = fwi_pager_file(file->pager);
    const fw_result result = fwi_sql_identify(&file->reader.sql, error);
    if (result != FW_OK || file->reader.sql.format > 1)
        return result;
    const bool has_log = fwi_format1_log_exists(on_disk);
    if ((has_log || on_disk->access == FWI_WRITE) && fwi_is_locked_by_sqlite(on_disk->handle))
        return FWI_FAIL(error, FW_ERROR_BUSY,
                        "%s: is locked: a program of an earlier release has it open",
                        on_disk->name);
    return has_log ? apply_format1_log(file, out_belongs, error) : FW_OK;
}

/* Ensures that no other program applies a leftover log, without losing any commit in it. */
static fw_result retire_format1_log(fwi_database_file *file, bool belongs, const fw_logger *logger,
                                    fw_error *error)
{
    const fwi_save_file *on_disk = fwi_pager_file(file->pager);
    if (!belongs && fwi_format1_log_exists(on_disk)) {
        fw_error warning;
        fwi_explain(&warning, "%s: the log beside it, which ends in -wal, is another file's%s",
                    on_disk->name,
                    on_disk->access == FWI_READ ? ", and is ignored"
                                                : ", and now ends in -wal.old");
        fwi_warn(logger, &warning);
    }
    fwi_os_code code = 0;
    if (belongs && on_disk->access == FWI_WRITE) {
        fwi_format1_log_claim(on_disk);
        code = fwi_pager_settle(file->pager);
    }
    if (code)
        return fwi_system_failure(on_disk->name, code, "write", error);
    if (on_disk->access == FWI_WRITE)
        fwi_format1_log_remove(on_disk, !belongs);
    return FW_OK;
}

fw_result fwi_database_file_open(fwi_database_file *file, const char *name, fwi_access access,
                                 const fw_allocator *allocator, const fw_logger *logger,
                                 fw_error *error)
{
    fw_result result = open_file(file, name, access, allocator, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    result = fwi_read_begin(&file->reader.transactions, &cause);
    if (result != FW_OK)
        return FWI_FAIL(error, result, "%s: cannot open: %s", name, cause.message);
    bool belongs = false;
    result = find_state(file, &belongs, error);
    fwi_sql_assume_format(&file->writer.sql, file->reader.sql.format);
    if (access == FWI_READ && (result == FW_OK || result == FW_ERROR_FORMAT)) {
        const fw_result keeping = fwi_read_keep_snapshot(&file->reader.transactions, error);
        result = keeping == FW_OK ? result : keeping;
    }
    file->may_be_torn = !fwi_pager_is_in_step(file->pager);
    fwi_read_end(&file->reader.transactions);
    return result == FW_OK ? retire_format1_log(file, belongs, logger, error) : result;
}

fw_result fwi_database_file_check_not_torn(fwi_database_file *file, fw_error *error)
{
    return file->may_be_torn ? fwi_digest_verify(&file->reader, true, error) : FW_OK;
}

fw_result fwi_database_file_create(fwi_database_file *file, const char *name,
                                   const fw_allocator *allocator,
                                   fw_result (*fill)(void *user, fwi_database *db, fw_error *error),
                                   void *user, fw_error *error)
{
    fw_result result = open_file(file, name, FWI_CREATE, allocator, error);
    if (result != FW_OK)
        return result;
    result = fwi_database_begin_write(&file->writer, false, error);
    if (result == FW_OK)
        result = fill(user, &file->writer, error);
    result = fwi_database_end_write(&file->writer, result, error);
    fwi_sql_assume_format(&file->reader.sql, file->writer.sql.format);
    if (result == FW_OK)
        result = fwi_pager_publish(file->pager, error);
    if (result == FW_OK)
        fwi_format1_log_remove(fwi_pager_file(file->pager), true);
    return result;
}

void fwi_database_file_close(fwi_database_file *file)
{
    fwi_database_close(&file->reader);
    fwi_database_close(&file->writer);
    fwi_pager_close(file->pager);
    file->pager = NULL;
}
