/* Creating, opening, copying and closing. */
#include "store/save.h"

#include "base/error.h"

static bool make_locks(fw_save *save)
{
    if (!fwi_mutex_init(&save->mutex))
        return false;
    if (fwi_mutex_init(&save->reading)) {
        if (fwi_condition_init(&save->news))
            return true;
        fwi_mutex_destroy(&save->reading);
    }
    fwi_mutex_destroy(&save->mutex);
    return false;
}

fw_result fwi_save_make(const char *name, const fw_save_desc *desc, fw_save **out, fw_error *error)
{
    const fw_allocator *allocator = desc->world ? &desc->world->allocator : &desc->allocator;
    *out = NULL;
    if (!name || !*name)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the save's name is empty");
    if (!fwi_allocator_is_valid(allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fw_save *save = fwi_alloc_zeroed(allocator, sizeof *save);
    if (!save || !make_locks(save)) {
        fwi_free(*allocator, save);
        return FWI_NO_MEMORY(error, "the save");
    }
    (void)snprintf(save->name.text, sizeof save->name.text, "%s", name);
    save->allocator = *allocator;
    save->read_only = desc->read_only;
    save->view = desc->view ? *desc->view : (fw_view_desc){0};
    save->view.workers = (fw_workers){0};
    save->view.profiler = (fw_profiler){0};
    save->reader = save->writer = (fwi_database){.name = save->name.text, .allocator = *allocator};
    save->bytes.allocator = &save->allocator;
    save->source = (fwi_record_source){fwi_save_read_record, save, save->name.text};
    *out = save;
    return FW_OK;
}

void fw_save_close(fw_save *save)
{
    if (!save)
        return;
    fwi_commits_end(save);
    fw_world_destroy(save->world);
    fwi_database_close(&save->reader);
    (void)fwi_database_check_path(&save->writer, NULL);
    fwi_database_close(&save->writer); /* the last to close folds the log into the file */
    fwi_lock_release(&save->lock);
    fwi_condition_destroy(&save->news);
    fwi_mutex_destroy(&save->reading);
    fwi_mutex_destroy(&save->mutex);
    fwi_free(save->allocator, save->bytes.buffer.data);
    fwi_free(save->allocator, save);
}

/* A reader stays in one transaction, since what it loads later must fit what it has. */
static fw_result connect_to(fw_save *save, const fw_save_desc *desc, fw_error *error)
{
    const char *path = save->path.text;
    fw_result result =
        save->read_only ? FW_OK : fwi_database_open(&save->writer, path, FWI_WRITE, error);
    if (result == FW_OK)
        result = fwi_database_open(&save->reader, path, FWI_READ, error);
    if (result == FW_OK && save->read_only)
        return fwi_database_run(&save->reader, "BEGIN", "open", error);
    if (result != FW_OK || desc->no_threads)
        return result;
    save->has_thread = fwi_thread_start(&save->thread, fwi_commits_serve, save);
    if (!save->has_thread)
        return FWI_FAIL(error, FW_ERROR_THREAD_START, "%s: cannot start the thread that writes it",
                        save->name.text);
    return FW_OK;
}

static fw_result finish(fw_save *save, fw_result result, fw_save **out_save)
{
    *out_save = result == FW_OK ? save : NULL;
    if (result != FW_OK)
        fw_save_close(save);
    return result;
}

static fw_result fill_new(void *user, const char *draft, fw_error *error)
{
    const fw_save *save = user;
    fwi_database db = save->writer;
    const fwi_summary none = {.lowest = (float)FW_MAX_HEIGHT, .highest = (float)-FW_MAX_HEIGHT};
    fw_result result = fwi_database_open(&db, draft, FWI_BUILD, error);
    if (result == FW_OK)
        result = fwi_database_format(&db, error);
    if (result == FW_OK)
        result = fwi_contents_write(&db, save->world, &save->view, error);
    if (result == FW_OK)
        result = fwi_contents_write_summary(&db, &none, error);
    if (result == FW_OK)
        result = fwi_database_run(&db, "PRAGMA journal_mode = WAL", "write", error);
    fwi_database_close(&db);
    return result;
}

fw_result fw_save_create(const char *path, fw_world *world, const fw_save_desc *desc,
                         fw_save **out_save, fw_error *error)
{
    *out_save = NULL;
    if (!world || fwi_records_have_source(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a new save needs a world that has none; fw_save_copy() copies one");
    const fw_save_desc own = {.no_threads = desc && desc->no_threads,
                              .world = fw_world_description(world),
                              .view = desc ? desc->view : NULL};
    fw_save *save;
    fw_result result = fwi_save_make(path, &own, &save, error);
    if (result != FW_OK)
        return result;
    save->world = world;
    result = fwi_path_for_save(path, &save->path, error);
    if (result == FW_OK)
        result = fwi_lock_take(&save->lock, save->path.text, path, error);
    if (result == FW_OK)
        result = fwi_file_install(save->path.text, path, fill_new, save, error);
    const bool installed = result == FW_OK;
    if (installed)
        result = connect_to(save, &own, error);
    if (result == FW_OK) {
        fwi_records_attach(world, &save->source, NULL);
    } else {
        save->world = NULL;
        fwi_database_close(&save->reader);
        fwi_database_close(&save->writer);
        if (installed)
            fwi_file_remove(save->path.text);
    }
    return finish(save, result, out_save);
}

static fw_result replace_description(fw_save *save, fw_error *error)
{
    fw_result result = fwi_database_run(&save->writer, "BEGIN IMMEDIATE", "write", error);
    if (result == FW_OK)
        result = fwi_contents_write(&save->writer, save->world, &save->view, error);
    return result == FW_OK ? fwi_database_run(&save->writer, "COMMIT", "write", error) : result;
}

/* Damage to a part that can be done without is only told of. */
static fw_result forgive(const fw_save *save, fw_result result, const fw_error *cause,
                         fw_error *error)
{
    const fw_logger *logger = &fw_world_description(save->world)->logger;
    if (result == FW_ERROR_FORMAT && logger->warn)
        logger->warn(logger->user, cause->message);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? FW_OK
               : FWI_FAIL(error, result, "%s", cause->message);
}

static fw_result attach(fw_save *save, bool replacing, fw_error *error)
{
    fwi_summary summary;
    fw_error cause;
    fw_result result = forgive(save, fwi_contents_compare(save, replacing, &cause), &cause, error);
    if (result == FW_OK)
        result = forgive(save, fwi_contents_read_summary(save, &summary, &cause), &cause, error);
    if (result == FW_OK)
        fwi_records_attach(save->world, &save->source, &summary);
    return result;
}

fw_result fw_save_open(const char *path, const fw_save_desc *desc, fw_save **out_save,
                       fw_error *error)
{
    const fw_save_desc own = desc ? *desc : (fw_save_desc){0};
    const fw_world_desc host = {.allocator = own.allocator,
                                .logger = own.logger,
                                .no_simd = own.no_simd,
                                .undo_mb = own.undo_mb,
                                .edit_mb = own.edit_mb};
    const bool replacing = own.replace && own.world;
    fw_save *save;
    fw_result result = fwi_save_make(path, &own, &save, error);
    if (result == FW_OK)
        result = fwi_path_of_save(path, &save->path, error);
    if (result == FW_OK && !own.read_only)
        result = fwi_lock_take(&save->lock, save->path.text, path, error);
    if (result == FW_OK)
        result = connect_to(save, &own, error);
    if (result == FW_OK)
        result = fwi_contents_read(save, &own, &host, error);
    if (result == FW_OK)
        result = attach(save, replacing, error);
    if (result == FW_OK && replacing && !own.read_only)
        result = replace_description(save, error);
    return finish(save, result, out_save);
}

fw_world *fw_save_world(const fw_save *save)
{
    return save->world;
}

const fw_view_desc *fw_save_view_description(const fw_save *save)
{
    return &save->view;
}

typedef struct copying {
    fw_save *save;
    const char *name;
} copying;

static fw_result fill_copy(void *user, const char *draft, fw_error *error)
{
    const copying *c = user;
    fwi_database db = {.name = c->name, .allocator = c->save->allocator};
    fw_result result = fwi_database_open(&db, draft, FWI_BUILD, error);
    if (result == FW_OK) {
        fwi_mutex_lock(&c->save->reading);
        sqlite3_backup *backup =
            sqlite3_backup_init(db.sqlite, "main", c->save->reader.sqlite, "main");
        const int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
        if (code != SQLITE_DONE)
            result = fwi_database_failure(&db, code, "write", error);
        sqlite3_backup_finish(backup);
        fwi_mutex_unlock(&c->save->reading);
    }
    fwi_database_close(&db);
    return result;
}

fw_result fw_save_copy(fw_save *save, const char *path, fw_error *error)
{
    if (!path || !*path)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the copy's name is empty");
    fwi_path full;
    fwi_lock lock = {0};
    fw_result result = fwi_path_for_save(path, &full, error);
    if (result == FW_OK)
        result = fwi_lock_take(&lock, full.text, path, error);
    if (result == FW_OK)
        result = fwi_file_install(full.text, path, fill_copy, &(copying){save, path}, error);
    fwi_lock_release(&lock);
    return result;
}
