#include "store/commit_queue.h"

#include "base/error.h"
#include "base/thread.h"

typedef struct commit {
    struct commit *next;
    fwi_batch batch;
} commit;

struct fwi_commit_queue {
    const fw_allocator *allocator;
    fwi_commit_route route;
    bool has_thread;
    fwi_thread thread;

    fwi_mutex mutex; /* guards the rest; it comes before the values' lock and the world's */
    fwi_condition changed;
    commit *oldest, *newest;          /* the commits that wait to be written */
    uint64_t started, tried, durable; /* numbers of commits */
    bool writing;                     /* whoever set this has the store and the record writer */
    bool closing;
    fw_result result; /* of the last transaction */
    fw_error error;
};

/* The commits that one transaction writes. */
typedef struct transaction {
    const fwi_commit_queue *queue;
    commit *first, *last;
    fwi_value_batch values;
} transaction;

static bool has_records(const transaction *t)
{
    for (const commit *c = t->first; c; c = c->next)
        if (c->batch.count > 0)
            return true;
    return false;
}

static fw_result put_changes(void *user, fwi_connection connection, fw_error *error)
{
    const transaction *t = user;
    const fwi_commit_route *route = &t->queue->route;
    fw_result result = FW_OK;
    for (commit *c = t->first; c && result == FW_OK; c = c->next)
        result =
            fwi_record_writer_put_batch(route->writer, connection, route->world, &c->batch, error);
    if (result == FW_OK && has_records(t))
        result = fwi_record_writer_put_summary(route->writer, connection, &t->last->batch.summary,
                                               error);
    if (result == FW_OK)
        result = fwi_record_writer_put_names(route->writer, connection, error);
    return result == FW_OK ? fwi_value_batch_write(t->values, connection, error) : result;
}

static fw_result write_transaction(transaction *t, fw_error *error)
{
    const fwi_commit_route *route = &t->queue->route;
    const bool empty = !has_records(t) && t->values.count == 0;
    const fw_result result =
        route->store->methods->commit(route->store, empty ? NULL : put_changes, t, error);
    if (result == FW_OK && !empty)
        fwi_record_writer_committed(route->writer);
    return result;
}

/* Returns the next commit. */
static commit *free_commit(const fwi_commit_queue *queue, commit *c, bool durable)
{
    commit *next = c->next;
    fwi_batch_end(queue->route.world, &c->batch, durable);
    fwi_free(*queue->allocator, c);
    return next;
}

/* Moves into `newer` the records that only `older` has. False when out of memory. */
static bool merge_batches(const fw_allocator *allocator, fwi_batch *newer, fwi_batch *older)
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

/* Without this, memory would grow with each commit that fails on a full disk. */
static void merge_failed_commits(transaction *t)
{
    while (t->first != t->last &&
           merge_batches(t->queue->allocator, &t->first->next->batch, &t->first->batch))
        t->first = free_commit(t->queue, t->first, false);
}

/* Needs the lock, and releases it while it writes. */
static void write_waiting_commits(fwi_commit_queue *queue)
{
    transaction t = {queue, queue->oldest, queue->newest,
                     fwi_values_begin_batch(queue->route.values)};
    const uint64_t number = queue->started;
    fw_error error;
    queue->writing = true;
    queue->oldest = queue->newest = NULL;
    fwi_mutex_unlock(&queue->mutex);
    const fw_result result = write_transaction(&t, &error);
    if (result != FW_OK)
        merge_failed_commits(&t);
    while (result == FW_OK && t.first)
        t.first = free_commit(queue, t.first, true);
    fwi_mutex_lock(&queue->mutex);

    fwi_values_end_batch(queue->route.values, t.values, result == FW_OK);
    if (result == FW_OK) {
        queue->durable = number;
    } else {
        t.last->next = queue->oldest;
        queue->oldest = t.first;
        queue->newest = queue->newest ? queue->newest : t.last;
        queue->error = error;
    }
    queue->result = result;
    queue->tried = number;
    queue->writing = false;
    fwi_condition_wake_all(&queue->changed);
}

static void *run_thread(void *user)
{
    fwi_commit_queue *queue = user;
    fwi_mutex_lock(&queue->mutex);
    while (queue->tried < queue->started || !queue->closing) {
        if (queue->tried < queue->started && !queue->writing)
            write_waiting_commits(queue);
        else
            fwi_condition_wait(&queue->changed, &queue->mutex);
    }
    fwi_mutex_unlock(&queue->mutex);
    return NULL;
}

static bool init_locks(fwi_commit_queue *queue)
{
    if (!fwi_mutex_init(&queue->mutex))
        return false;
    if (fwi_condition_init(&queue->changed))
        return true;
    fwi_mutex_destroy(&queue->mutex);
    return false;
}

fw_result fwi_commit_queue_create(const fw_allocator *allocator, bool with_thread,
                                  fwi_commit_queue **out_queue, fw_error *error)
{
    *out_queue = NULL;
    fwi_commit_queue *queue = fwi_alloc_zeroed(allocator, sizeof *queue);
    if (!queue || !init_locks(queue)) {
        fwi_free(*allocator, queue);
        return FWI_NO_MEMORY(error, "the save");
    }
    queue->allocator = allocator;
    queue->has_thread = with_thread && fwi_thread_start(&queue->thread, run_thread, queue);
    if (with_thread && !queue->has_thread) {
        (void)fwi_commit_queue_destroy(queue);
        return FWI_FAIL(error, FW_ERROR_THREAD_START,
                        "cannot start the thread that writes the save");
    }
    *out_queue = queue;
    return FW_OK;
}

void fwi_commit_queue_connect(fwi_commit_queue *queue, fwi_commit_route route)
{
    queue->route = route;
}

bool fwi_commit_queue_destroy(fwi_commit_queue *queue)
{
    if (!queue)
        return true;
    fwi_mutex_lock(&queue->mutex);
    queue->closing = true;
    fwi_condition_wake_all(&queue->changed);
    fwi_mutex_unlock(&queue->mutex);
    if (queue->has_thread)
        fwi_thread_join(queue->thread);
    const bool all_durable = !queue->oldest;
    while (queue->oldest)
        queue->oldest = free_commit(queue, queue->oldest, false);
    fwi_condition_destroy(&queue->changed);
    fwi_mutex_destroy(&queue->mutex);
    fwi_free(*queue->allocator, queue);
    return all_durable;
}

/* Needs the lock. */
static void write_if_threadless(fwi_commit_queue *queue)
{
    while (!queue->has_thread && !queue->writing && queue->tried < queue->started)
        write_waiting_commits(queue);
}

void fwi_commit_queue_pause(fwi_commit_queue *queue)
{
    fwi_mutex_lock(&queue->mutex);
    while (queue->writing)
        fwi_condition_wait(&queue->changed, &queue->mutex);
    queue->writing = true;
    fwi_mutex_unlock(&queue->mutex);
}

void fwi_commit_queue_resume(fwi_commit_queue *queue)
{
    fwi_mutex_lock(&queue->mutex);
    queue->writing = false;
    fwi_condition_wake_all(&queue->changed);
    write_if_threadless(queue);
    fwi_mutex_unlock(&queue->mutex);
}

/* Takes the edits and the values of one moment. False when out of memory. */
static bool take_changes(const fwi_commit_route *route, commit *c)
{
    fwi_values_lock(route->values);
    const bool taken = fwi_batch_take(route->world, &c->batch);
    if (taken)
        fwi_values_seal(route->values);
    fwi_values_unlock(route->values);
    return taken;
}

fw_result fwi_commit_queue_start(fwi_commit_queue *queue, uint64_t *out_number, fw_error *error)
{
    commit *c = fwi_alloc_zeroed(queue->allocator, sizeof *c);
    fwi_mutex_lock(&queue->mutex);
    const bool taken = c && take_changes(&queue->route, c);
    if (taken) {
        *(queue->newest ? &queue->newest->next : &queue->oldest) = c;
        queue->newest = c;
        queue->started++;
        if (out_number)
            *out_number = queue->started;
        fwi_condition_wake_all(&queue->changed);
    }
    write_if_threadless(queue);
    fwi_mutex_unlock(&queue->mutex);
    if (taken)
        return FW_OK;
    fwi_free(*queue->allocator, c);
    return FWI_NO_MEMORY(error, "the commit");
}

static fw_result last_result(const fwi_commit_queue *queue, fw_error *error)
{
    if (queue->result != FW_OK && error)
        *error = queue->error;
    return queue->result;
}

fw_result fwi_commit_queue_wait(fwi_commit_queue *queue, fw_error *error)
{
    fwi_mutex_lock(&queue->mutex);
    const uint64_t number = queue->started;
    while (queue->tried < number)
        fwi_condition_wait(&queue->changed, &queue->mutex);
    const fw_result result = queue->durable < number ? last_result(queue, error) : FW_OK;
    fwi_mutex_unlock(&queue->mutex);
    return result;
}

fw_result fwi_commit_queue_poll(fwi_commit_queue *queue, fw_save_status *out_status,
                                fw_error *error)
{
    fwi_mutex_lock(&queue->mutex);
    *out_status = (fw_save_status){queue->started, queue->durable,
                                   fwi_values_have_changed(queue->route.values) ||
                                       fwi_records_have_changed(queue->route.world)};
    const fw_result result = last_result(queue, error);
    fwi_mutex_unlock(&queue->mutex);
    return result;
}
