/* A commit is taken on the calling thread, and written on another, with any that wait beside it. */
#include "store/save.h"

#include "base/error.h"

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

/* The order of the table, so that each page is written once. */
static int compare_records(const void *a, const void *b)
{
    const fwi_row x = fwi_record_row(((const fwi_record *)a)->key);
    const fwi_row y = fwi_record_row(((const fwi_record *)b)->key);
    for (int i = 0; i < x.number_count; i++)
        if (x.numbers[i] != y.numbers[i])
            return x.numbers[i] < y.numbers[i] ? -1 : 1;
    return 0;
}

static void sort_batch(fwi_batch *batch)
{
    qsort(batch->records, batch->count, sizeof *batch->records, compare_records);
}

static fw_result write_batch(fw_save *save, fwi_batch *batch, fw_error *error)
{
    enum { AHEAD = 4 };
    sort_batch(batch);
    fw_result result = FW_OK;
    for (size_t i = 0; i < batch->count && result == FW_OK; i++) {
        if (i + AHEAD < batch->count)
            FWI_PREFETCH_LINE(batch->records[i + AHEAD].words);
        const fwi_row row = fwi_record_row(batch->records[i].key);
        save->bytes.size = 0;
        save->bytes.failed = false;
        fwi_record_write(save->world, &batch->records[i], &save->scratch, &save->bytes);
        if (save->bytes.failed)
            return FWI_NO_MEMORY(error, "the commit");
        result = fwi_row_put(&save->writer, FWI_PUT_RECORD, &row, save->bytes.buffer.data,
                             save->bytes.size, error);
    }
    return result;
}

static fw_result write_load(fw_save *save, const load *l, fw_error *error)
{
    fwi_database *db = &save->writer;
    size_t records = 0;
    for (const fwi_commit *c = l->first; c; c = after(l, c))
        records += c->batch.count;
    if (records == 0 && l->value_count == 0)
        return FW_OK;

    fw_result result = fwi_database_run(db, "BEGIN IMMEDIATE", "write", error);
    for (fwi_commit *c = l->first; c && result == FW_OK; c = after(l, c))
        result = write_batch(save, &c->batch, error);
    if (result == FW_OK && records > 0)
        result = fwi_contents_write_summary(db, &l->last->batch.summary, error);
    if (result == FW_OK)
        result = fwi_values_write(db, l->values, l->value_count, error);
    if (result == FW_OK)
        result = fwi_database_run(db, "COMMIT", "write", error);
    if (!sqlite3_get_autocommit(db->sqlite))
        (void)fwi_database_run(db, "ROLLBACK", NULL, NULL);
    return result == FW_OK ? fwi_database_check_path(db, error) : result;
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
    sort_batch(newer);
    memcpy(joined, newer->records, newer->count * sizeof *joined);
    size_t count = newer->count, outdated = 0;
    for (size_t i = 0; i < older->count; i++) {
        const fwi_record record = older->records[i];
        if (bsearch(&record, newer->records, newer->count, sizeof record, compare_records))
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
        fwi_values_drop(save, l.value_count);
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
        if (s->tried < s->started)
            try_all(s);
        else
            fwi_condition_wait(&s->news, &s->mutex);
    }
    fwi_mutex_unlock(&s->mutex);
    return NULL;
}

void fwi_commits_end(fw_save *save)
{
    fwi_mutex_lock(&save->mutex);
    save->closing = true;
    fwi_condition_wake_all(&save->news);
    fwi_mutex_unlock(&save->mutex);
    if (save->has_thread)
        fwi_thread_join(save->thread);
    free_commits(save, &(load){.first = save->oldest, .last = save->newest}, false);
    fwi_values_drop(save, save->values.count);
    fwi_free(save->allocator, save->values.chains);
}

fw_result fw_save_commit(fw_save *save, uint64_t *out_number, fw_error *error)
{
    if (save->read_only)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s: was opened only for reading",
                        save->name.text);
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
    while (!save->has_thread && !save->writing && save->tried < save->started)
        try_all(save);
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
