#include "store/sqlite/copies.h"

#include "base/error.h"
#include "store/sqlite/check.h"
#include "store/sqlite/digest.h"
#include "store/sqlite/parts.h"
#include "store/sqlite/recovery.h"
#include "store/sqlite/sqlite_connection.h"
#include "store/stored_description.h"

typedef struct copy_job {
    fwi_database_file *from;
    fwi_mutex *reading;
    const fwi_copy_request *request;
} copy_job;

static void warn(const fwi_copy_request *request, const fw_error *warning)
{
    fwi_warn(&fw_world_description(request->world)->logger, warning);
}

static fw_result copy_row(void *db, const fwi_row *row, const fwi_stored_row *stored,
                          fw_error *error)
{
    return stored ? fwi_row_store(db, row, stored, error) : FW_ERROR_FORMAT;
}

/* Adds the rows that format 1 lacks. */
static fw_result upgrade_copy(const fwi_copy_request *request, fwi_database *db, fw_error *error)
{
    fw_result result = fwi_parts_duplicate(db, error);
    if (result == FW_OK)
        result = request->complete(request->user, fwi_sqlite_connection(db), error);
    return result == FW_OK ? fwi_digest_update(db, error) : result;
}

/* The digest is copied too, so any damage that it shows still shows in the copy. */
static fw_result copy_rows(const copy_job *job, fwi_database *db, fw_error *error)
{
    fwi_database *from = &job->from->reader;
    fw_result result = FW_OK;
    fwi_mutex_lock(job->reading);
    for (fwi_row_table table = 0; result == FW_OK && table < FWI_ROW_TABLES; table++)
        result = fwi_rows_visit(from, table, copy_row, db, error);
    fwi_mutex_unlock(job->reading);
    if (result == FW_ERROR_FORMAT)
        return fwi_sql_failure(&from->sql, SQLITE_CORRUPT, "copy it", error);
    return result == FW_OK && from->sql.format == 1 ? upgrade_copy(job->request, db, error)
                                                    : result;
}

static fw_result fill_copy(void *user, fwi_database *db, fw_error *error)
{
    const copy_job *job = user;
    const fwi_copy_request *request = job->request;
    fw_save_report report = {0};
    request->pause_commits(request->user);
    fw_result result = copy_rows(job, db, error);
    request->resume_commits(request->user);
    if (result == FW_OK)
        result = fwi_check_rows(db, NULL, &(fw_logger){0}, &report, error);
    if (result == FW_OK && report.problems > 0) {
        fw_error warning;
        fwi_explain(&warning,
                    "%s: is damaged, and so is its copy %s; farwood repair recovers what it can",
                    job->from->name.text, db->name);
        warn(request, &warning);
    }
    return result;
}

fw_result fwi_sqlite_copy(fwi_database_file *from, fwi_mutex *reading,
                          const fwi_copy_request *request, fw_error *error)
{
    fwi_database_file copy = {0};
    copy_job job = {from, reading, request};
    const fw_result result =
        fwi_database_file_create(&copy, request->path, &from->allocator, fill_copy, &job, error);
    fwi_database_file_close(&copy);
    return result;
}

typedef struct backup_filter {
    const fw_world *world;
    fwi_database *rows;
} backup_filter;

static fw_result drop_if_gone(void *user, const fwi_row *row, const fwi_stored_row *stored,
                              fw_error *error)
{
    (void)stored;
    const backup_filter *filter = user;
    fwi_record_key key;
    return fwi_record_key_of(row, &key) && fwi_record_is_known_absent(filter->world, key)
               ? fwi_row_store(filter->rows, row, NULL, error)
               : FW_OK;
}

/* The file that was copied over the save may be a backup, with edits that were never loaded. */
static fw_result gather_from_path(const copy_job *job, fwi_recovery *r, fw_error *error)
{
    const fw_world *world = job->request->world;
    fwi_database_file backup = {0};
    fw_result result = FW_OK;
    if (fwi_database_file_open(&backup, fwi_pager_file(job->from->pager)->path.text, FWI_READ,
                               &job->from->allocator, &(fw_logger){0}, NULL) == FW_OK &&
        fwi_stored_world_compare(fwi_sqlite_connection(&backup.reader), world, FWI_SAME_TERRAIN,
                                 NULL) == FW_OK)
        result = fwi_recovery_gather(r, &backup.reader, false, error);
    fwi_database_file_close(&backup);
    return result == FW_OK ? fwi_rows_visit(&r->rows, FWI_RECORDS, drop_if_gone,
                                            &(backup_filter){world, &r->rows}, error)
                           : result;
}

static fw_result gather_from_file(const copy_job *job, fwi_recovery *r, bool *out_readable,
                                  fw_error *error)
{
    fwi_database *reader = &job->from->reader;
    fwi_mutex_lock(job->reading);
    const bool readable = fwi_read_begin(&reader->transactions, NULL) == FW_OK;
    if (readable)
        fwi_read_end(&reader->transactions);
    const fw_result result = readable ? fwi_recovery_gather(r, reader, false, error) : FW_OK;
    fwi_mutex_unlock(job->reading);
    *out_readable = readable;
    return readable ? result : gather_from_path(job, r, error);
}

fw_result fwi_sqlite_rescue(fwi_database_file *from, fwi_mutex *reading,
                            const fwi_copy_request *request, bool *out_whole, fw_error *error)
{
    bool readable = false;
    fwi_recovery recovery;
    fw_save_report report = {0};
    fw_result result = fwi_recovery_open(&recovery, from->name.text, &from->allocator, error);
    request->pause_commits(request->user);
    if (result == FW_OK)
        result = gather_from_file(&(copy_job){from, reading, request}, &recovery, &readable, error);
    if (result == FW_OK)
        result = request->complete(request->user, fwi_sqlite_connection(&recovery.rows), error);
    request->resume_commits(request->user);
    if (result == FW_OK)
        result = fwi_recovery_write(&recovery, request->path, &(fw_repair_desc){0}, &report, error);
    fwi_recovery_close(&recovery);
    *out_whole = result == FW_OK && readable && report.problems == 0;
    if (result == FW_OK && report.problems > 0) {
        fw_error warning;
        fwi_explain(&warning, "%s: lacks edits in %llu places that %s could no longer give",
                    request->path, (unsigned long long)report.problems, from->name.text);
        warn(request, &warning);
    }
    return result;
}
