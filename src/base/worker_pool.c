#include "base/worker_pool.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"

#include <stdatomic.h>

enum { MOST_DEFAULT_THREADS = 16 };

struct fw_worker_pool {
    fw_allocator allocator;
    atomic_uint references; /* the creator's, and one for each member */

    /* Waking takes no lock, so that a view's update never waits for a worker. */
    fwi_semaphore wakeups;
    atomic_uint pending_wakeups; /* posted, and not yet followed by a look at the queues */
    atomic_bool closing;

    fwi_mutex mutex;
    fwi_condition member_idle;
    fwi_pool_member *members; /* the one that was served longest ago comes first */

    uint32_t thread_count;
    fwi_thread threads[];
};

/* The link that points to `member`, or for NULL the link at the end of the list. */
static fwi_pool_member **link_to(fw_worker_pool *pool, const fwi_pool_member *member)
{
    fwi_pool_member **link = &pool->members;
    while (*link != member)
        link = &(*link)->next;
    return link;
}

/*
 * Picks the member to serve next, or NULL if none has a job. Taking turns alone would let a member
 * with slow jobs gather all the threads, so the one with the fewest running jobs goes first.
 */
static fwi_pool_member *take_turn(fw_worker_pool *pool)
{
    fwi_pool_member *best = NULL;
    for (fwi_pool_member *member = pool->members; member; member = member->next)
        if ((!best || member->running < best->running) && member->has_job(member->queue))
            best = member;
    if (best) {
        *link_to(pool, best) = best->next;
        best->next = NULL;
        *link_to(pool, NULL) = best;
    }
    return best;
}

static void run_until_idle(fw_worker_pool *pool)
{
    fwi_mutex_lock(&pool->mutex);
    for (fwi_pool_member *member = take_turn(pool); member; member = take_turn(pool)) {
        member->running++;
        fwi_mutex_unlock(&pool->mutex);
        member->run_job(member->queue);
        fwi_mutex_lock(&pool->mutex);
        if (--member->running == 0)
            fwi_condition_wake_all(&pool->member_idle);
    }
    fwi_mutex_unlock(&pool->mutex);
}

static void *run_thread(void *argument)
{
    fw_worker_pool *pool = argument;
    fwi_thread_set_background();
    for (;;) {
        fwi_semaphore_wait(&pool->wakeups);
        if (atomic_load(&pool->closing))
            return NULL;
        atomic_fetch_sub(&pool->pending_wakeups, 1);
        run_until_idle(pool);
    }
}

/* On failure nothing is left to destroy. */
static bool init_locks(fw_worker_pool *pool)
{
    if (!fwi_semaphore_init(&pool->wakeups))
        return false;
    if (fwi_mutex_init(&pool->mutex)) {
        if (fwi_condition_init(&pool->member_idle))
            return true;
        fwi_mutex_destroy(&pool->mutex);
    }
    fwi_semaphore_destroy(&pool->wakeups);
    return false;
}

static void release(fw_worker_pool *pool)
{
    if (atomic_fetch_sub(&pool->references, 1) != 1)
        return;
    atomic_store(&pool->closing, true);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        fwi_semaphore_post(&pool->wakeups);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        fwi_thread_join(pool->threads[i]);
    fwi_condition_destroy(&pool->member_idle);
    fwi_mutex_destroy(&pool->mutex);
    fwi_semaphore_destroy(&pool->wakeups);
    fwi_free(pool->allocator, pool);
}

fw_result fw_worker_pool_create(const fw_worker_pool_desc *desc, fw_worker_pool **out_pool,
                                fw_error *error)
{
    *out_pool = NULL;
    const fw_worker_pool_desc d = desc ? *desc : (fw_worker_pool_desc){0};
    if (d.thread_count > FW_MAX_THREADS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "%u threads were asked for; the limit is %d",
                        d.thread_count, FW_MAX_THREADS);
    if (!fwi_allocator_is_valid(&d.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "an allocator needs both allocate and release");
    const uint32_t wanted =
        d.thread_count ? d.thread_count
                       : (uint32_t)fwi_clamp(fwi_core_count() - 1, 1, MOST_DEFAULT_THREADS);

    fw_worker_pool *pool =
        fwi_alloc_zeroed(&d.allocator, sizeof *pool + wanted * sizeof(fwi_thread));
    if (!pool)
        return FWI_NO_MEMORY(error, "the worker threads");
    if (!init_locks(pool)) {
        fwi_free(d.allocator, pool);
        return FWI_FAIL(error, FW_ERROR_THREAD_START, "cannot create the worker threads' locks");
    }
    pool->allocator = d.allocator;
    atomic_store(&pool->references, 1);
    for (; pool->thread_count < wanted; pool->thread_count++) {
        if (!fwi_thread_start(&pool->threads[pool->thread_count], run_thread, pool)) {
            fwi_explain(error, "cannot start worker thread %u of %u", pool->thread_count + 1,
                        wanted);
            release(pool);
            return FW_ERROR_THREAD_START;
        }
    }
    *out_pool = pool;
    return FW_OK;
}

void fw_worker_pool_destroy(fw_worker_pool *pool)
{
    if (pool)
        release(pool);
}

uint32_t fw_worker_pool_thread_count(const fw_worker_pool *pool)
{
    return pool ? pool->thread_count : 0;
}

void fwi_pool_join(fw_worker_pool *pool, fwi_pool_member *member)
{
    atomic_fetch_add(&pool->references, 1);
    fwi_mutex_lock(&pool->mutex);
    member->next = pool->members;
    pool->members = member;
    fwi_mutex_unlock(&pool->mutex);
}

void fwi_pool_leave(fw_worker_pool *pool, fwi_pool_member *member)
{
    fwi_mutex_lock(&pool->mutex);
    *link_to(pool, member) = member->next;
    while (member->running > 0)
        fwi_condition_wait(&pool->member_idle, &pool->mutex);
    fwi_mutex_unlock(&pool->mutex);
    release(pool);
}

void fwi_pool_wake(fw_worker_pool *pool, uint32_t job_count)
{
    /* With a wakeup pending for every thread, each will look at the queues anyway. */
    for (; job_count > 0 && atomic_load(&pool->pending_wakeups) < pool->thread_count; job_count--) {
        atomic_fetch_add(&pool->pending_wakeups, 1);
        fwi_semaphore_post(&pool->wakeups);
    }
}
