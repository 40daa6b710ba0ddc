#include "base/jobs.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/thread.h"
#include "base/worker_pool.h"

struct fwi_jobs {
    fw_allocator allocator;
    fw_workers workers; /* at most one of `submit` and `pool` is set */
    fwi_pool_member membership;

    /*
     * Generation << 32 | count << 16 | next. Withdrawing raises the generation, so a worker that
     * read the old list fails its compare-and-swap.
     */
    _Atomic uint64_t cursor;
    _Atomic(fwi_job *) queue[FWI_QUEUE_SIZE];

    atomic_uint pending_tasks; /* submitted to the host, and not yet started */
    atomic_uint references; /* the owner's, and one for each task that the host has not finished */
    atomic_bool owner_waits;
    fwi_semaphore finished;
};

static uint32_t next_of(uint64_t cursor)
{
    return cursor & 0xffff;
}

static uint32_t count_of(uint64_t cursor)
{
    return (cursor >> 16) & 0xffff;
}

bool fwi_jobs_run_one(fwi_jobs *jobs)
{
    uint64_t cursor = atomic_load(&jobs->cursor);
    fwi_job *job;
    do {
        if (next_of(cursor) == count_of(cursor))
            return false;
        job = atomic_load_explicit(&jobs->queue[next_of(cursor)], memory_order_relaxed);
    } while (!atomic_compare_exchange_weak(&jobs->cursor, &cursor, cursor + 1));

    job->run(job);
    atomic_store(&job->done, true);
    if (atomic_exchange(&jobs->owner_waits, false))
        fwi_semaphore_post(&jobs->finished);
    return true;
}

static void release(fwi_jobs *jobs)
{
    if (atomic_fetch_sub(&jobs->references, 1) != 1)
        return;
    fwi_semaphore_destroy(&jobs->finished);
    fwi_free(jobs->allocator, jobs);
}

/* A task runs a single job, so that the host's own work gets its turn between them. */
static void run_host_task(void *task)
{
    fwi_jobs *jobs = task;
    atomic_fetch_sub(&jobs->pending_tasks, 1);
    fwi_jobs_run_one(jobs);
    release(jobs);
}

static bool has_job(const void *queue)
{
    const fwi_jobs *jobs = queue;
    const uint64_t cursor = atomic_load(&jobs->cursor);
    return next_of(cursor) != count_of(cursor);
}

static void run_pool_job(void *queue)
{
    fwi_jobs_run_one(queue);
}

/* A queue's own threads are a pool with one member, which ends when that member leaves. */
static fw_result join_pool(fwi_jobs *jobs, const fw_workers *workers, fw_error *error)
{
    fw_worker_pool *own = NULL;
    if (!workers->pool) {
        const fw_worker_pool_desc desc = {workers->thread_count, jobs->allocator};
        const fw_result result = fw_worker_pool_create(&desc, &own, error);
        if (result != FW_OK)
            return result;
    }
    jobs->workers.pool = own ? own : workers->pool;
    jobs->membership =
        (fwi_pool_member){.has_job = has_job, .run_job = run_pool_job, .queue = jobs};
    fwi_pool_join(jobs->workers.pool, &jobs->membership);
    fw_worker_pool_destroy(own);
    return FW_OK;
}

fw_result fwi_jobs_create(const fw_workers *workers, const fw_allocator *allocator,
                          fwi_jobs **out_jobs, fw_error *error)
{
    fwi_jobs *jobs = fwi_alloc_zeroed(allocator, sizeof *jobs);
    if (!jobs)
        return FWI_NO_MEMORY(error, "the job queue");
    if (!fwi_semaphore_init(&jobs->finished)) {
        fwi_free(*allocator, jobs);
        return FWI_FAIL(error, FW_ERROR_THREAD_START, "cannot create the workers' semaphore");
    }
    jobs->allocator = *allocator;
    atomic_store(&jobs->references, 1);

    fw_result result = FW_OK;
    if (!workers->no_threads && workers->submit)
        jobs->workers = (fw_workers){.submit = workers->submit, .user = workers->user};
    else if (!workers->no_threads)
        result = join_pool(jobs, workers, error);
    if (result == FW_OK)
        *out_jobs = jobs;
    else
        release(jobs);
    return result;
}

void fwi_jobs_destroy(fwi_jobs *jobs)
{
    if (!jobs)
        return;
    if (jobs->workers.pool)
        fwi_pool_leave(jobs->workers.pool, &jobs->membership);
    release(jobs);
}

/* Tasks are interchangeable, so those that the host has not started yet serve the new list. */
static void submit_tasks(fwi_jobs *jobs, uint32_t count)
{
    for (uint32_t pending = atomic_load(&jobs->pending_tasks); pending < count; pending++) {
        atomic_fetch_add(&jobs->pending_tasks, 1);
        atomic_fetch_add(&jobs->references, 1);
        jobs->workers.submit(jobs->workers.user, run_host_task, jobs);
    }
}

void fwi_jobs_publish(fwi_jobs *jobs, fwi_job *const *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        atomic_store_explicit(&list[i]->done, false, memory_order_relaxed);
        atomic_store_explicit(&jobs->queue[i], list[i], memory_order_relaxed);
    }
    atomic_fetch_add(&jobs->cursor, (uint64_t)count << 16);

    if (jobs->workers.submit)
        submit_tasks(jobs, count);
    else if (jobs->workers.pool)
        fwi_pool_wake(jobs->workers.pool, count);
}

uint32_t fwi_jobs_withdraw(fwi_jobs *jobs)
{
    const uint64_t generation = (atomic_load(&jobs->cursor) >> 32) + 1;
    const uint64_t cursor = atomic_exchange(&jobs->cursor, generation << 32);
    return count_of(cursor) - next_of(cursor);
}

void fwi_jobs_wait(fwi_jobs *jobs, const fwi_job *job)
{
    while (!atomic_load(&job->done)) {
        /* Look again after raising the flag, or the last post could be missed. */
        atomic_store(&jobs->owner_waits, true);
        if (!atomic_load(&job->done))
            fwi_semaphore_wait(&jobs->finished);
    }
}
