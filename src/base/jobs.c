#include "base/jobs.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"

struct fwi_jobs {
    fwi_jobs_desc desc;

    /* Generation << 32 | count << 16 | next. The generation makes a stale worker's swap fail. */
    _Atomic uint64_t cursor;
    _Atomic(fwi_job *) queue[FWI_QUEUE_SIZE];

    atomic_uint calls;      /* workers that were woken or submitted, and have not yet looked */
    atomic_uint references; /* the owner, and each task that the host has yet to finish */
    atomic_bool owner_waits;
    atomic_bool closing;
    fwi_semaphore work, finished;
    uint32_t started;
    fwi_thread threads[];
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
    fwi_semaphore_destroy(&jobs->work);
    fwi_semaphore_destroy(&jobs->finished);
    fwi_free(jobs->desc.allocator, jobs);
}

/* One job a task, so that the host's own work gets its turn between them. */
static void run_host_task(void *task)
{
    fwi_jobs *jobs = task;
    atomic_fetch_sub(&jobs->calls, 1);
    fwi_jobs_run_one(jobs);
    release(jobs);
}

static void *run_thread(void *argument)
{
    fwi_jobs *jobs = argument;
    fwi_thread_set_background();
    for (;;) {
        fwi_semaphore_wait(&jobs->work);
        if (atomic_load(&jobs->closing))
            return NULL;
        atomic_fetch_sub(&jobs->calls, 1);
        while (fwi_jobs_run_one(jobs))
            continue;
    }
}

fw_result fwi_jobs_create(const fwi_jobs_desc *desc, fwi_jobs **out_jobs, fw_error *error)
{
    const uint32_t thread_count = desc->submit ? 0 : desc->thread_count;
    fwi_jobs *jobs =
        fwi_alloc_zeroed(&desc->allocator, sizeof *jobs + thread_count * sizeof(fwi_thread));
    if (!jobs)
        return FWI_NO_MEMORY(error, "the job queue");
    jobs->desc = *desc;
    atomic_store(&jobs->references, 1);

    const bool first = fwi_semaphore_init(&jobs->work);
    if (!first || !fwi_semaphore_init(&jobs->finished)) {
        if (first)
            fwi_semaphore_destroy(&jobs->work);
        fwi_free(desc->allocator, jobs);
        return FWI_FAIL(error, FW_ERROR_THREAD_START, "cannot create the workers' semaphore");
    }
    for (; jobs->started < thread_count; jobs->started++) {
        if (!fwi_thread_start(&jobs->threads[jobs->started], run_thread, jobs)) {
            fwi_explain(error, "cannot start worker thread %u of %u", jobs->started + 1,
                        thread_count);
            fwi_jobs_destroy(jobs);
            return FW_ERROR_THREAD_START;
        }
    }
    *out_jobs = jobs;
    return FW_OK;
}

void fwi_jobs_destroy(fwi_jobs *jobs)
{
    if (!jobs)
        return;
    atomic_store(&jobs->closing, true);
    for (uint32_t i = 0; i < jobs->started; i++)
        fwi_semaphore_post(&jobs->work);
    for (uint32_t i = 0; i < jobs->started; i++)
        fwi_thread_join(jobs->threads[i]);
    release(jobs);
}

void fwi_jobs_publish(fwi_jobs *jobs, fwi_job *const *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        atomic_store_explicit(&list[i]->done, false, memory_order_relaxed);
        atomic_store_explicit(&jobs->queue[i], list[i], memory_order_relaxed);
    }
    atomic_fetch_add(&jobs->cursor, (uint64_t)count << 16);

    const uint32_t wanted = jobs->desc.submit ? count : fwi_minu(count, jobs->started);
    for (uint32_t calls = atomic_load(&jobs->calls); calls < wanted; calls++) {
        atomic_fetch_add(&jobs->calls, 1);
        if (jobs->desc.submit) {
            atomic_fetch_add(&jobs->references, 1);
            jobs->desc.submit(jobs->desc.user, run_host_task, jobs);
        } else {
            fwi_semaphore_post(&jobs->work);
        }
    }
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
