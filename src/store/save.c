/* Creating, opening and closing. */
#include "store/save.h"

#include "base/error.h"
#include "store/contents.h"
#include "store/digest.h"
#include "store/parts.h"
#include "world/lifetime.h"

/* Rebuilding a file takes about three times its size in memory. */
#define MOST_VACUUMED_BYTES (UINT64_C(512) << 20)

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

static fw_result read_record(void *user, fwi_record *record, bool *out_found, fw_error *error)
{
    fw_save *save = user;
    fwi_mutex_lock(&save->reading);
    const fw_result result =
        save->store.pager.open
            ? fwi_record_load(&save->store.reader, save->world, record, out_found, error)
            : FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the save was closed");
    fwi_mutex_unlock(&save->reading);
    return result;
}

/* Makes one that has no file yet. */
static fw_result make(const fw_save_desc *desc, fw_save **out, fw_error *error)
{
    const fw_allocator *allocator = desc->world ? &desc->world->allocator : &desc->allocator;
    *out = NULL;
    if (!fwi_allocator_is_valid(allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fw_save *save = fwi_alloc_zeroed(allocator, sizeof *save);
    if (!save || !make_locks(save)) {
        fwi_free(*allocator, save);
        return FWI_NO_MEMORY(error, "the save");
    }
    *out = save;
    save->allocator = *allocator;
    save->read_only = desc->read_only;
    save->view = desc->view ? *desc->view : (fw_view_desc){0};
    save->view.workers = (fw_workers){0};
    save->view.profiler = (fw_profiler){0};
    save->source = (fwi_record_source){read_record, save, save->store.name.text};
    fwi_record_saver_init(&save->saver, &save->allocator);
    if (desc->read_only || desc->no_threads)
        return FW_OK;
    save->has_thread = fwi_thread_start(&save->thread, fwi_commits_serve, save);
    return save->has_thread ? FW_OK
                            : FWI_FAIL(error, FW_ERROR_THREAD_START,
                                       "cannot start the thread that writes the save");
}

/* An empty commit drops the rows that were kept for readers who have left. */
static void tidy_up(fwi_store *store)
{
    if (store->writer.snapshot_count > 0)
        (void)fwi_write_end(&store->writer, fwi_write_begin(&store->writer, true, NULL), NULL);
    fwi_pager_drop_log(&store->pager);
}

static void free_save(void *user)
{
    fw_save *save = user;
    fwi_record_saver_destroy(&save->saver);
    fwi_condition_destroy(&save->news);
    fwi_mutex_destroy(&save->reading);
    fwi_mutex_destroy(&save->mutex);
    fwi_free(save->allocator, save);
}

void fw_save_close(fw_save *save)
{
    if (!save)
        return;
    const bool all_durable = fwi_commits_end(save);
    if (save->attached && !save->read_only) {
        fw_error warning;
        fwi_explain(&warning, "%s: was closed with changes that are not saved", save->source.name);
        if (!all_durable)
            fwi_warn(fwi_save_logger(save), &warning);
        tidy_up(&save->store);
    }
    fwi_mutex_lock(&save->reading);
    fwi_store_close(&save->store);
    fwi_mutex_unlock(&save->reading);
    if (save->attached) {
        fwi_world_close(save->world);
    } else {
        fw_world_destroy(save->world);
        free_save(save);
    }
}

static fw_result finish(fw_save *save, fw_result result, const fwi_summary *summary,
                        fw_save **out_save)
{
    *out_save = result == FW_OK ? save : NULL;
    if (result != FW_OK) {
        fw_save_close(save);
        return result;
    }
    fwi_records_attach(save->world, &save->source, summary);
    fwi_world_set_owner(save->world, (fwi_world_owner){"fw_save_close", free_save, save});
    save->attached = true;
    return FW_OK;
}

static fw_result fill_new(void *user, fwi_database *db, fw_error *error)
{
    fw_save *save = user;
    const fwi_summary none = {.lowest = (float)FW_MAX_HEIGHT, .highest = (float)-FW_MAX_HEIGHT};
    fw_result result = fwi_record_saver_put_summary(&save->saver, db, &none, error);
    if (result == FW_OK)
        result = fwi_record_saver_put_names(&save->saver, db, error);
    if (result == FW_OK)
        result = fwi_contents_write(db, save->world, &save->view, error);
    return result == FW_OK ? fwi_digest_update(db, error) : result;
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
    fw_result result = make(&own, &save, error);
    if (result == FW_OK) {
        save->world = world;
        result = fwi_store_create(&save->store, path, &save->allocator, fill_new, save, error);
        save->world = result == FW_OK ? world : NULL;
    }
    return finish(save, result, NULL, out_save);
}

fw_result fwi_save_upgrade(fw_save *save, fwi_database *db, fw_error *error)
{
    fw_result result = fwi_parts_duplicate(db, error);
    if (result == FW_OK)
        result = fwi_part_put_written(db, FWI_NAMES_PART, &save->saver.names.list, error);
    return result == FW_OK ? fwi_digest_update(db, error) : result;
}

/* One commit, which a file of format 1 needs, and so does a description that is replaced. */
static fw_result bring_up_to_date(fw_save *save, bool replacing, fw_error *error)
{
    fwi_database *db = &save->store.writer;
    const bool upgrading = db->format < FW_SAVE_FORMAT;
    if (!upgrading && !replacing)
        return FW_OK;
    fw_result result = fwi_write_begin(db, true, error);
    if (result == FW_OK && replacing)
        result = fwi_contents_write(db, save->world, &save->view, error);
    else if (result == FW_OK &&
             fwi_contents_compare(db, save->world, FWI_SAME_WORLD, NULL) == FW_OK)
        result = fwi_contents_write_identity(db, save->world, error); /* with the terrain's now */
    if (result == FW_OK)
        result = upgrading ? fwi_save_upgrade(save, db, error) : fwi_digest_update(db, error);
    save->store.reader.format = db->format;
    return fwi_write_end(db, result, error);
}

/* A file from format 1 only reuses its free pages until this has worked once. */
static void let_it_shrink(fwi_store *store)
{
    uint8_t header[FWI_HEADER_BYTES];
    if (store->pager.size <= MOST_VACUUMED_BYTES &&
        fwi_pager_read(&store->pager, false, header, sizeof header, 0) == 0 &&
        fwi_get_big(header + FWI_HEADER_AUTO_VACUUM, 4) == 0)
        (void)fwi_write_vacuum(&store->writer, NULL);
}

/* Damage to a part that can be done without is only told of. */
static fw_result forgive(const fw_save *save, fw_result result, const fw_error *cause,
                         fw_error *error)
{
    if (result == FW_ERROR_FORMAT)
        fwi_warn(fwi_save_logger(save), cause);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? FW_OK
               : FWI_FAIL(error, result, "%s", cause->message);
}

static fw_result make_world(fw_save *save, const fw_save_desc *desc, fw_error *error)
{
    fwi_database *db = &save->store.reader;
    const fw_world_desc host = {.allocator = desc->allocator,
                                .logger = desc->logger,
                                .no_simd = desc->no_simd,
                                .undo_mb = desc->undo_mb,
                                .edit_mb = desc->edit_mb};
    fw_error cause;
    fw_result result = desc->world ? fw_world_create(desc->world, &save->world, &cause)
                                   : fwi_contents_read(db, &host, &save->world, &save->view, error);
    if (result != FW_OK)
        return desc->world ? FWI_FAIL(error, result, "%s: %s", db->name, cause.message) : result;
    const fwi_likeness likeness = desc->replace && desc->world ? FWI_SAME_LATTICE : FWI_SAME_WORLD;
    result = forgive(save, fwi_contents_compare(db, save->world, likeness, &cause), &cause, error);
    if (db->used_second_copy) {
        fwi_explain(&cause, "%s: its description is damaged, so the second copy is used", db->name);
        fwi_warn(fwi_save_logger(save), &cause);
    }
    return result;
}

/* The file's description and identity are the host's, so placeholders come after those. */
static fw_result load(fw_save *save, const fw_save_desc *desc, fwi_summary *out_summary,
                      fw_error *error)
{
    fwi_database *db = &save->store.reader;
    fw_error cause;
    fw_result result = fwi_store_check_not_torn(&save->store, error);
    if (result == FW_OK)
        result = make_world(save, desc, error);
    if (result == FW_OK)
        result = forgive(save, fwi_summary_load(db, out_summary, &cause), &cause, error);
    if (result == FW_OK)
        result = fwi_used_names_load(db, save->world, true, &save->saver.names, error);
    if (result == FW_OK && !desc->read_only)
        result = bring_up_to_date(save, desc->replace && desc->world, error);
    if (result == FW_OK && !desc->read_only)
        let_it_shrink(&save->store);
    return result == FW_OK ? fwi_used_names_provide(&save->saver.names, &save->world, error)
                           : result;
}

fw_result fw_save_open(const char *path, const fw_save_desc *desc, fw_save **out_save,
                       fw_error *error)
{
    const fw_save_desc own = desc ? *desc : (fw_save_desc){0};
    fwi_summary summary;
    fw_save *save;
    fw_result result = make(&own, &save, error);
    if (result == FW_OK)
        result =
            fwi_store_open(&save->store, path, own.read_only ? FWI_READ : FWI_WRITE,
                           &save->allocator, own.world ? &own.world->logger : &own.logger, error);
    if (result == FW_OK)
        result = load(save, &own, &summary, error);
    return finish(save, result, &summary, out_save);
}

fw_world *fw_save_world(const fw_save *save)
{
    return save->world;
}

const fw_view_desc *fw_save_view_description(const fw_save *save)
{
    return &save->view;
}
