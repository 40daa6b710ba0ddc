/* Copies an open save: what is durable, or for a rescue all that it has. */
#include "store/save.h"

#include "base/error.h"
#include "store/check.h"
#include "store/contents.h"
#include "store/recovery.h"

static fw_result copy_row(void *db, const fwi_row *row, const fwi_stored_row *stored,
                          fw_error *error)
{
    return stored ? fwi_row_store(db, row, stored, error) : FW_ERROR_FORMAT;
}

/* The digest is copied too, so whatever damage it shows still shows in the copy. */
static fw_result copy_rows(fw_save *save, fwi_database *db, fw_error *error)
{
    fwi_database *from = &save->store.reader;
    fw_result result = FW_OK;
    fwi_mutex_lock(&save->reading);
    for (fwi_row_table table = 0; result == FW_OK && table < FWI_ROW_TABLES; table++)
        result = fwi_rows_visit(from, table, copy_row, db, error);
    fwi_mutex_unlock(&save->reading);
    if (result == FW_ERROR_FORMAT)
        return fwi_database_failure(from, SQLITE_CORRUPT, "copy it", error);
    return result == FW_OK && from->format == 1 ? fwi_save_upgrade(save, db, error) : result;
}

static fw_result fill_copy(void *user, fwi_database *db, fw_error *error)
{
    fw_save *save = user;
    fw_save_report report = {0};
    fwi_commits_pause(save);
    fw_result result = copy_rows(save, db, error);
    fwi_commits_resume(save);
    if (result == FW_OK)
        result = fwi_check_rows(db, NULL, &(fw_logger){0}, &report, error);
    if (result == FW_OK && report.problems > 0) {
        fw_error warning;
        fwi_explain(&warning,
                    "%s: is damaged, and so is its copy %s; farwood repair recovers what it can",
                    save->store.name.text, db->name);
        fwi_warn(fwi_save_logger(save), &warning);
    }
    return result;
}

fw_result fw_save_copy(fw_save *save, const char *path, fw_error *error)
{
    fwi_store copy = {0};
    const fw_result result =
        fwi_store_create(&copy, path, &save->allocator, fill_copy, save, error);
    fwi_store_close(&copy);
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

/* What was copied over the file may be a backup, which has the edits that were never loaded. */
static fw_result gather_from_path(const fw_save *save, fwi_recovery *r, fw_error *error)
{
    fwi_store store = {0};
    fw_result result = FW_OK;
    if (fwi_store_open(&store, save->store.pager.file.path.text, FWI_READ, &save->allocator,
                       &(fw_logger){0}, NULL) == FW_OK &&
        fwi_contents_compare(&store.reader, save->world, FWI_SAME_TERRAIN, NULL) == FW_OK)
        result = fwi_recovery_gather(r, &store.reader, error);
    fwi_store_close(&store);
    return result == FW_OK ? fwi_rows_visit(&r->rows, FWI_RECORDS, drop_if_gone,
                                            &(backup_filter){save->world, &r->rows}, error)
                           : result;
}

static fw_result gather_from_file(fw_save *save, fwi_recovery *r, bool *out_readable,
                                  fw_error *error)
{
    fwi_database *reader = &save->store.reader;
    fwi_mutex_lock(&save->reading);
    const bool readable = fwi_read_begin(reader, NULL) == FW_OK;
    if (readable)
        fwi_read_end(reader);
    const fw_result result = readable ? fwi_recovery_gather(r, reader, error) : FW_OK;
    fwi_mutex_unlock(&save->reading);
    *out_readable = readable;
    return readable ? result : gather_from_path(save, r, error);
}

/* A record leaves memory only once it is durable, so memory and file have all between them. */
static fw_result gather_from_memory(fw_save *save, fwi_database *rows, fw_error *error)
{
    fwi_batch batch;
    fwi_mutex_lock(&save->mutex);
    fw_result result =
        fwi_values_write(rows, save->known_values.oldest, save->known_values.count, error);
    if (result == FW_OK)
        result = fwi_values_write(rows, save->values.oldest, save->values.count, error);
    if (!fwi_batch_of_resident(save->world, &batch))
        result = FWI_NO_MEMORY(error, "the rescue");
    fwi_mutex_unlock(&save->mutex);
    if (result == FW_OK)
        result = fwi_record_saver_put_batch(&save->saver, rows, save->world, &batch, error);
    if (result == FW_OK)
        result = fwi_record_saver_put_summary(&save->saver, rows, &batch.summary, error);
    fwi_batch_end(save->world, &batch, false);
    return result == FW_OK ? fwi_contents_write(rows, save->world, &save->view, error) : result;
}

fw_result fw_save_rescue(fw_save *save, const char *path, bool *out_whole, fw_error *error)
{
    bool readable = false;
    fwi_recovery recovery;
    fw_save_report report = {0};
    fw_result result = fwi_recovery_open(&recovery, save->store.name.text, &save->allocator, error);
    fwi_commits_pause(save);
    if (result == FW_OK)
        result = gather_from_file(save, &recovery, &readable, error);
    if (result == FW_OK)
        result = gather_from_memory(save, &recovery.rows, error);
    fwi_commits_resume(save);
    if (result == FW_OK)
        result = fwi_recovery_write(&recovery, path, &(fw_repair_desc){0}, &report, error);
    fwi_recovery_close(&recovery);
    if (out_whole)
        *out_whole = result == FW_OK && readable && report.problems == 0;
    if (result == FW_OK && report.problems > 0) {
        fw_error warning;
        fwi_explain(&warning, "%s: lacks edits in %llu places that %s could no longer give", path,
                    (unsigned long long)report.problems, save->store.name.text);
        fwi_warn(fwi_save_logger(save), &warning);
    }
    return result;
}
