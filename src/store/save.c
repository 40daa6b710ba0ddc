/* The public functions of a save, which joins a world, the host's values and commits to a store. */
#include <farwood/save.h>

#include "base/error.h"
#include "store/back_ends.h"
#include "store/commit_queue.h"
#include "store/stored_description.h"
#include "world/lifetime.h"

struct fw_save {
    fw_allocator allocator;
    bool read_only;
    bool has_other_world; /* its edits were made in a world with other terrain or trees */
    fw_world *world;
    fw_view_desc view;
    fwi_record_source source;
    fwi_store *store;
    fwi_values *values;
    fwi_record_writer *writer;
    fwi_commit_queue *commits; /* NULL once the save is closed */
};

static const fw_logger *logger_of(const fw_save *save)
{
    return &fw_world_description(save->world)->logger;
}

/* A closed save stays in memory while its world has users, such as a server whose hooks use it. */
static fw_result check_open(const fw_save *save, fw_error *error)
{
    if (!save)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the save is NULL");
    return save->commits
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s: was closed", save->store->name);
}

/* Makes a save that has no store and no world yet. Give it to deliver() even on failure. */
static fw_result allocate(const fw_save_desc *desc, fw_save **out, fw_error *error)
{
    const fw_allocator *allocator = desc->world ? &desc->world->allocator : &desc->allocator;
    *out = NULL;
    if (!fwi_allocator_is_valid(allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fw_save *save = *out = fwi_alloc_zeroed(allocator, sizeof *save);
    if (!save)
        return FWI_NO_MEMORY(error, "the save");
    save->allocator = *allocator;
    save->read_only = desc->read_only;
    save->view = desc->view ? *desc->view : (fw_view_desc){0};
    save->view.workers = (fw_workers){0};
    save->view.profiler = (fw_profiler){0};
    save->values = fwi_values_create(&save->allocator, !desc->read_only);
    save->writer = fwi_record_writer_create(&save->allocator);
    if (!save->values || !save->writer)
        return FWI_NO_MEMORY(error, "the save");
    return fwi_commit_queue_create(&save->allocator, !desc->read_only && !desc->no_threads,
                                   &save->commits, error);
}

/* Frees all but the world. */
static void free_save(void *user)
{
    fw_save *save = user;
    (void)fwi_commit_queue_destroy(save->commits);
    if (save->store)
        save->store->methods->destroy(save->store);
    fwi_record_writer_destroy(save->writer);
    fwi_values_destroy(save->values);
    fwi_free(save->allocator, save);
}

static fw_result read_record(void *user, fwi_record *record, bool *out_found, fw_error *error)
{
    const fw_save *save = user;
    *out_found = true; /* a record that cannot be read is not known to be absent */
    fwi_connection c;
    fw_result result = save->store->methods->begin_read(save->store, &c, error);
    if (result != FW_OK)
        return result;
    result = fwi_stored_record_load(c, save->world, record, out_found, error);
    save->store->methods->end_read(save->store);
    return result;
}

/* On success the save takes over its world. On failure the save is freed, and the world is not. */
static fw_result deliver(fw_save *save, fw_result result, const fwi_summary *summary,
                         fw_save **out_save)
{
    *out_save = result == FW_OK ? save : NULL;
    if (result != FW_OK) {
        if (save)
            free_save(save);
        return result;
    }
    save->source = (fwi_record_source){read_record, save, save->store->name};
    fwi_records_attach(save->world, &save->source, summary);
    fwi_world_set_owner(save->world, (fwi_world_owner){"fw_save_close", free_save, save});
    fwi_commit_queue_connect(
        save->commits, (fwi_commit_route){save->world, save->values, save->writer, save->store});
    return FW_OK;
}

static fw_result put_first_contents(void *user, fwi_connection c, fw_error *error)
{
    const fw_save *save = user;
    const fwi_summary none = {.lowest = (float)FW_MAX_HEIGHT, .highest = (float)-FW_MAX_HEIGHT};
    fw_result result = fwi_record_writer_put_summary(save->writer, c, &none, error);
    if (result == FW_OK)
        result = fwi_record_writer_put_names(save->writer, c, error);
    return result == FW_OK ? fwi_stored_description_put(c, save->world, &save->view, error)
                           : result;
}

fw_result fw_save_create(const char *path, fw_world *world, const fw_save_desc *desc,
                         fw_save **out_save, fw_error *error)
{
    *out_save = NULL;
    fw_result result = fwi_world_check_open(world, error);
    if (result != FW_OK)
        return result;
    if (fwi_world_has_owner(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a new save needs a world that has none and is no client's; fw_save_copy() "
                        "copies a save");
    const fw_save_desc own = {.no_threads = desc && desc->no_threads,
                              .world = fw_world_description(world),
                              .view = desc ? desc->view : NULL};
    fw_save *save;
    result = allocate(&own, &save, error);
    if (result == FW_OK) {
        save->world = world;
        result =
            fwi_store_create(path, &save->allocator, put_first_contents, save, &save->store, error);
    }
    return deliver(save, result, NULL, out_save);
}

/* For a part that the save can do without: damage is only a warning. */
static fw_result tolerate_damage(const fw_save *save, fw_result result, const fw_error *cause,
                                 fw_error *error)
{
    if (result == FW_ERROR_FORMAT)
        fwi_warn(logger_of(save), cause);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? FW_OK
               : FWI_FAIL(error, result, "%s", cause->message);
}

static fw_result make_world(fw_save *save, fwi_connection c, const fw_save_desc *desc,
                            fw_error *error)
{
    const fw_world_desc host = {.allocator = desc->allocator,
                                .logger = desc->logger,
                                .no_simd = desc->no_simd,
                                .undo_mb = desc->undo_mb,
                                .edit_mb = desc->edit_mb};
    fw_error cause;
    fw_result result = desc->world
                           ? fw_world_create(desc->world, &save->world, &cause)
                           : fwi_stored_world_create(c, &host, &save->world, &save->view, error);
    if (result != FW_OK)
        return desc->world ? FWI_FAIL(error, result, "%s: %s", c.name, cause.message) : result;
    const fwi_world_match match = desc->replace && desc->world ? FWI_SAME_LATTICE : FWI_SAME_WORLD;
    result = tolerate_damage(save, fwi_stored_world_compare(c, save->world, match, &cause), &cause,
                             error);
    save->has_other_world = match == FWI_SAME_LATTICE &&
                            fwi_stored_world_compare(c, save->world, FWI_SAME_WORLD, NULL) != FW_OK;
    if (c.methods->used_second_copy(c.self)) {
        fwi_explain(&cause, "%s: its description is damaged, so the second copy is used", c.name);
        fwi_warn(logger_of(save), &cause);
    }
    return result;
}

static fw_result load(fw_save *save, const fw_save_desc *desc, fwi_summary *out_summary,
                      fw_error *error)
{
    fwi_connection c;
    fw_result result = save->store->methods->begin_read(save->store, &c, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    result = make_world(save, c, desc, error);
    if (result == FW_OK)
        result =
            tolerate_damage(save, fwi_stored_summary_load(c, out_summary, &cause), &cause, error);
    if (result == FW_OK)
        result = fwi_record_writer_load_names(save->writer, c, save->world, true, error);
    save->store->methods->end_read(save->store);
    return result;
}

static fw_result put_names(void *user, fwi_connection c, fw_error *error)
{
    const fw_save *save = user;
    return fwi_record_writer_put_names(save->writer, c, error);
}

static fw_result replace_description(void *user, fwi_connection c, fw_error *error)
{
    const fw_save *save = user;
    const fw_result result = fwi_stored_description_put(c, save->world, &save->view, error);
    return result == FW_OK && save->store->outdated ? put_names(user, c, error) : result;
}

/* Format 1 has no used names, and its identity lacks the terrain's fingerprint. */
static fw_result upgrade(void *user, fwi_connection c, fw_error *error)
{
    const fw_save *save = user;
    const fw_result result = fwi_stored_world_compare(c, save->world, FWI_SAME_WORLD, NULL) == FW_OK
                                 ? fwi_stored_identity_put(c, save->world, error)
                                 : FW_OK;
    return result == FW_OK ? put_names(user, c, error) : result;
}

static fw_result start_writing(fw_save *save, bool replacing, fw_error *error)
{
    fwi_store *store = save->store;
    const fwi_store_changes changes = replacing         ? replace_description
                                      : store->outdated ? upgrade
                                                        : NULL;
    return store->methods->start_writing(store, changes, save, error);
}

/*
 * Only the distant view depends on the canopy, so the save is of use even if this fails. One that
 * shows another world's trees is replaced on disk at once, since no later run could tell.
 */
static void derive_canopy(fw_save *save, bool is_stored)
{
    if (is_stored && !save->has_other_world)
        return;
    fw_error cause;
    fw_result result = fwi_records_derive(save->world, &cause);
    if (result == FW_OK && is_stored && !save->read_only)
        result = fwi_commit_queue_start(save->commits, NULL, &cause);
    if (result == FW_OK)
        return;
    fw_error warning;
    fwi_explain(&warning, "%s: its fellings and plantings may not show from afar: %s",
                save->store->name, cause.message);
    fwi_warn(logger_of(save), &warning);
}

fw_result fw_save_open(const char *path, const fw_save_desc *desc, fw_save **out_save,
                       fw_error *error)
{
    const fw_save_desc own = desc ? *desc : (fw_save_desc){0};
    fwi_summary summary;
    fw_save *save;
    fw_result result = allocate(&own, &save, error);
    if (result == FW_OK)
        result =
            fwi_store_open(path, own.read_only ? FWI_STORE_READ : FWI_STORE_WRITE, &save->allocator,
                           own.world ? &own.world->logger : &own.logger, &save->store, error);
    if (result == FW_OK)
        result = load(save, &own, &summary, error);
    if (result == FW_OK && !own.read_only)
        result = start_writing(save, own.replace && own.world, error);
    /* Placeholders are added last, so that the stored description and identity are the host's. */
    if (result == FW_OK)
        result = fwi_record_writer_provide_names(save->writer, &save->world, error);
    if (result != FW_OK && save)
        fw_world_destroy(save->world);
    result = deliver(save, result, &summary, out_save);
    if (result == FW_OK && summary.has_top[FWI_TREE_RECORD])
        derive_canopy(save, summary.has_top[FWI_CANOPY_RECORD]);
    return result;
}

void fw_save_close(fw_save *save)
{
    if (check_open(save, NULL) != FW_OK)
        return;
    const bool all_durable = fwi_commit_queue_destroy(save->commits) &&
                             !fwi_values_have_changed(save->values) &&
                             !fwi_records_have_changed(save->world);
    save->commits = NULL;
    if (!all_durable && !save->read_only) {
        fw_error warning;
        fwi_explain(&warning, "%s: was closed with changes that are not saved", save->store->name);
        fwi_warn(logger_of(save), &warning);
    }
    save->store->methods->close(save->store);
    fwi_world_close(save->world);
}

fw_world *fw_save_world(const fw_save *save)
{
    return save ? save->world : NULL;
}

const fw_view_desc *fw_save_view_description(const fw_save *save)
{
    return save ? &save->view : NULL;
}

fw_result fw_save_commit(fw_save *save, uint64_t *out_number, fw_error *error)
{
    const fw_result result = check_open(save, error);
    if (result != FW_OK)
        return result;
    return save->read_only ? FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                                      "%s: was opened only for reading", save->store->name)
                           : fwi_commit_queue_start(save->commits, out_number, error);
}

fw_result fw_save_wait(fw_save *save, fw_error *error)
{
    const fw_result result = check_open(save, error);
    return result == FW_OK ? fwi_commit_queue_wait(save->commits, error) : result;
}

fw_result fw_save_poll(fw_save *save, fw_save_status *out_status, fw_error *error)
{
    *out_status = (fw_save_status){0};
    const fw_result result = check_open(save, error);
    return result == FW_OK ? fwi_commit_queue_poll(save->commits, out_status, error) : result;
}

fw_result fw_save_put(fw_save *save, const char *key, const void *bytes, size_t size,
                      fw_error *error)
{
    const fw_result result = check_open(save, error);
    return result == FW_OK ? fwi_values_put(save->values, key, bytes, size, error) : result;
}

fw_result fw_save_get(fw_save *save, const char *key, void *out_bytes, size_t capacity,
                      size_t *out_size, fw_error *error)
{
    *out_size = 0;
    const fw_result result = check_open(save, error);
    return result == FW_OK ? fwi_values_get(save->values, save->store, key, out_bytes, capacity,
                                            out_size, error)
                           : result;
}

fw_result fw_save_keys(fw_save *save, const char *prefix, fw_key_visitor visit, void *user,
                       fw_error *error)
{
    const fw_result result = check_open(save, error);
    return result == FW_OK ? fwi_values_keys(save->values, save->store, prefix, visit, user, error)
                           : result;
}

static void pause_commits(void *save)
{
    fwi_commit_queue_pause(((fw_save *)save)->commits);
}

static void resume_commits(void *save)
{
    fwi_commit_queue_resume(((fw_save *)save)->commits);
}

fw_result fw_save_copy(fw_save *save, const char *path, fw_error *error)
{
    const fw_result result = check_open(save, error);
    if (result != FW_OK)
        return result;
    const fwi_copy_request request = {path,           save->world, pause_commits,
                                      resume_commits, put_names,   save};
    return save->store->methods->copy(save->store, &request, error);
}

/*
 * A record leaves memory only once it is durable, so memory and store together have every record.
 */
static fw_result put_all_in_memory(void *user, fwi_connection c, fw_error *error)
{
    const fw_save *save = user;
    fwi_batch batch;
    fwi_values_lock(save->values);
    fw_result result = fwi_values_write_all(save->values, c, error);
    if (!fwi_batch_of_resident(save->world, &batch))
        result = FWI_NO_MEMORY(error, "the rescue");
    fwi_values_unlock(save->values);
    if (result == FW_OK)
        result = fwi_record_writer_put_batch(save->writer, c, save->world, &batch, error);
    if (result == FW_OK)
        result = fwi_record_writer_put_summary(save->writer, c, &batch.summary, error);
    fwi_batch_end(save->world, &batch, false);
    return result == FW_OK ? fwi_stored_description_put(c, save->world, &save->view, error)
                           : result;
}

fw_result fw_save_rescue(fw_save *save, const char *path, bool *out_whole, fw_error *error)
{
    bool whole = false;
    fw_result result = check_open(save, error);
    if (result == FW_OK) {
        const fwi_copy_request request = {path,           save->world,       pause_commits,
                                          resume_commits, put_all_in_memory, save};
        result = save->store->methods->rescue(save->store, &request, &whole, error);
    }
    if (out_whole)
        *out_whole = whole;
    return result;
}

fw_result fw_save_identify(const char *path, fw_save_identity *out_identity, fw_error *error)
{
    *out_identity = (fw_save_identity){0};
    fwi_store *store;
    fw_result result =
        fwi_store_open(path, FWI_STORE_PEEK, &(fw_allocator){0}, &(fw_logger){0}, &store, error);
    if (result != FW_OK)
        return result;
    fwi_connection c;
    result = store->methods->begin_read(store, &c, error);
    if (result == FW_OK) {
        result = fwi_stored_identity_get(c, out_identity, error);
        store->methods->end_read(store);
    }
    store->methods->destroy(store);
    return result;
}
