/* A commit is taken on the calling thread, and written on another, with any that wait beside it. */
#include "store/save.h"

#include "base/error.h"
#include "store/digest.h"

/* What one transaction writes. Later commits may be queued behind it meanwhile. */
typedef struct load {
    fwi_commit *first, *last;
    const struct fwi_value *values;
    size_t value_count;
} load;

static fwi_commit *after(const load *l, const fwi_commit *commit)
{
    return commit == l->last ? NULL : commit->next;
}

static fw_result write_rows(fw_save *save, const load *l, bool has_records, fw_error *error)
{
    fwi_database *db = &save->store.writer;
    fw_result result = FW_OK;
    for (fwi_commit *c = l->first; c && result == FW_OK; c = after(l, c))
        result = fwi_record_saver_put_batch(&save->saver, db, save->world, &c->batch, error);
    if (result == FW_OK && has_records)
        result = fwi_record_saver_put_summary(&save->saver, db, &l->last->batch.summary, error);
    if (result == FW_OK)
        result = fwi_record_saver_put_names(&save->saver, db, error);
    if (result == FW_OK)
        result = fwi_values_write(db, l->values, l->value_count, error);
    return result == FW_OK ? fwi_digest_update(db, error) : result;
}

static fw_result transact(fw_save *save, const load *l, bool for_readers, fw_error *error)
{
    size_t records = 0;
    for (const fwi_commit *c = l->first; c; c = after(l, c))
        records += c->batch.count;
    fw_result result = fwi_write_begin(&save->store.writer, for_readers, error);
    if (result == FW_OK && (records > 0 || l->value_count > 0))
        result = write_rows(save, l, records > 0, error);
    result = fwi_write_end(&save->store.writer, result, error);
    if (result != FW_OK)
        save->saver.saved_names = 0;
    return result;
}

/* Even an empty commit looks at the file, so it tells whether the earlier ones are still there. */
static fw_result write_load(fw_save *save, const load *l, fw_error *error)
{
    fw_result result = transact(save, l, true, error);
    if (result == FW_ERROR_FILE && save->store.writer.snapshot_count > 0)
        result = transact(save, l, false, error); /* on a full disk, readers give way to edits */
    if (result == FW_OK && !fwi_save_file_has_its_path(&save->store.pager.file))
        return FWI_FAIL(error, FW_ERROR_FILE,
                        "%s: cannot write: it was moved, replaced or deleted while it was open",
                        save->source.name);
    return result;
}

static void free_commits(fw_save *save, const load *l, bool kept)
{
    for (fwi_commit *c = l->first, *next; c; c = next) {
        next = after(l, c);
        fwi_batch_end(save->world, &c->batch, kept);
        fwi_free(save->allocator, c);
    }
}

/* Moves into `newer` the records that only `older` has. False when out of memory. */
static bool absorb(const fw_allocator *allocator, fwi_batch *newer, fwi_batch *older)
{
    fwi_record *joined = fwi_alloc(allocator, (newer->count + older->count) * sizeof *joined);
    if (!joined)
        return false;
    qsort(newer->records, newer->count, sizeof *joined, fwi_compare_record_keys);
    memcpy(joined, newer->records, newer->count * sizeof *joined);
    size_t count = newer->count, outdated = 0;
    for (size_t i = 0; i < older->count; i++) {
        const fwi_record record = older->records[i];
        if (bsearch(&record, newer->records, newer->count, sizeof record, fwi_compare_record_keys))
            older->records[outdated++] = record;
        else
            joined[count++] = record;
    }
    fwi_free(*allocator, newer->records);
    newer->records = joined;
    newer->count = count;
    older->count = outdated;
    return true;
}

/* Makes one commit of those that failed, or each try at a full disk would keep one more. */
static void fold(fw_save *save, load *l)
{
    while (l->first != l->last &&
           absorb(&save->allocator, &l->first->next->batch, &l->first->batch)) {
        const load spent = {.first = l->first, .last = l->first};
        l->first = l->first->next;
        free_commits(save, &spent, false);
    }
}

/* With the lock, which it lets go of while it writes. */
static void try_all(fw_save *save)
{
    load l = {save->oldest, save->newest, save->values.oldest, save->values.taken};
    const uint64_t number = save->started;
    fw_error error;
    save->writing = true;
    save->oldest = save->newest = NULL;
    fwi_mutex_unlock(&save->mutex);
    const fw_result result = write_load(save, &l, &error);
    if (result == FW_OK)
        free_commits(save, &l, true);
    else
        fold(save, &l);
    fwi_mutex_lock(&save->mutex);

    if (result == FW_OK) {
        fwi_values_committed(save, l.value_count);
        save->durable = number;
    } else {
        l.last->next = save->oldest;
        save->oldest = l.first;
        save->newest = save->newest ? save->newest : l.last;
        fwi_values_drop_outdated(save);
        save->error = error;
    }
    save->result = result;
    save->tried = number;
    save->writing = false;
    fwi_condition_wake_all(&save->news);
}

void *fwi_commits_serve(void *save)
{
    fw_save *s = save;
    fwi_mutex_lock(&s->mutex);
    while (s->tried < s->started || !s->closing) {
        if (s->tried < s->started && !s->writing)
            try_all(s);
        else
            fwi_condition_wait(&s->news, &s->mutex);
    }
    fwi_mutex_unlock(&s->mutex);
    return NULL;
}

/* With the lock. */
static void write_if_threadless(fw_save *save)
{
    while (!save->has_thread && !save->writing && save->tried < save->started)
        try_all(save);
}

void fwi_commits_pause(fw_save *save)
{
    fwi_mutex_lock(&save->mutex);
    while (save->writing)
        fwi_condition_wait(&save->news, &save->mutex);
    save->writing = true;
    fwi_mutex_unlock(&save->mutex);
}

void fwi_commits_resume(fw_save *save)
{
    fwi_mutex_lock(&save->mutex);
    save->writing = false;
    fwi_condition_wake_all(&save->news);
    write_if_threadless(save);
    fwi_mutex_unlock(&save->mutex);
}

bool fwi_commits_end(fw_save *save)
{
    fwi_mutex_lock(&save->mutex);
    save->closing = true;
    fwi_condition_wake_all(&save->news);
    fwi_mutex_unlock(&save->mutex);
    if (save->has_thread)
        fwi_thread_join(save->thread);
    const bool all_durable = !save->oldest && save->values.count == 0 &&
                             !(save->world && fwi_records_have_changed(save->world));
    free_commits(save, &(load){.first = save->oldest, .last = save->newest}, false);
    fwi_values_destroy(save, &save->values);
    fwi_values_destroy(save, &save->known_values);
    return all_durable;
}

fw_result fw_save_commit(fw_save *save, uint64_t *out_number, fw_error *error)
{
    if (save->read_only)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s: was opened only for reading",
                        save->source.name);
    fwi_commit *commit = fwi_alloc_zeroed(&save->allocator, sizeof *commit);
    fwi_mutex_lock(&save->mutex);
    const bool taken = commit && fwi_batch_take(save->world, &commit->batch);
    if (taken) {
        *(save->newest ? &save->newest->next : &save->oldest) = commit;
        save->newest = commit;
        save->values.taken = save->values.count;
        save->started++;
        if (out_number)
            *out_number = save->started;
        fwi_condition_wake_all(&save->news);
    }
    write_if_threadless(save);
    fwi_mutex_unlock(&save->mutex);
    if (taken)
        return FW_OK;
    fwi_free(save->allocator, commit);
    return FWI_NO_MEMORY(error, "the commit");
}

static fw_result last_result(const fw_save *save, fw_error *error)
{
    if (save->result != FW_OK && error)
        *error = save->error;
    return save->result;
}

fw_result fw_save_wait(fw_save *save, fw_error *error)
{
    fwi_mutex_lock(&save->mutex);
    const uint64_t number = save->started;
    while (save->tried < number)
        fwi_condition_wait(&save->news, &save->mutex);
    const fw_result result = save->durable < number ? last_result(save, error) : FW_OK;
    fwi_mutex_unlock(&save->mutex);
    return result;
}

fw_result fw_save_poll(fw_save *save, fw_save_status *out_status, fw_error *error)
{
    fwi_mutex_lock(&save->mutex);
    *out_status = (fw_save_status){save->started, save->durable,
                                   save->values.taken < save->values.count ||
                                       fwi_records_have_changed(save->world)};
    const fw_result result = last_result(save, error);
    fwi_mutex_unlock(&save->mutex);
    return result;
}
