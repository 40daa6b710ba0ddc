/* The threads that build a view's meshes: the view's own, a shared pool, or the host's. */
#ifndef FARWOOD_WORKERS_H
#define FARWOOD_WORKERS_H

#include <farwood/base.h>

#define FW_MAX_THREADS 256

/**
 * Worker threads that any number of views share, even views of different worlds. A free thread
 * serves the view that has the fewest jobs running, so no view starves another.
 */
typedef struct fw_worker_pool fw_worker_pool;

typedef struct fw_worker_pool_desc {
    uint32_t thread_count;  /**< 0 selects one for each core but one, from 1 to 16. */
    fw_allocator allocator; /**< For the pool itself. Jobs allocate from their world's. */
} fw_worker_pool_desc;

/**
 * Starts a pool, which the caller releases with fw_worker_pool_destroy(). To have a view use it,
 * set `workers.pool` in the view's descriptor.
 *
 * `desc` is copied; NULL selects every default. On failure `*out_pool` is NULL. Threads: any, and
 * the views of one pool may each be used from a thread of their own.
 */
FW_API fw_result fw_worker_pool_create(const fw_worker_pool_desc *desc, fw_worker_pool **out_pool,
                                       fw_error *error);

/**
 * Releases the caller's hold on the pool. Views that use it go on working: its threads end, and its
 * memory is freed, when the last of them is destroyed too. Accepts NULL.
 */
FW_API void fw_worker_pool_destroy(fw_worker_pool *pool);

/** How many threads the pool runs; 0 for NULL. Threads: any. */
FW_API uint32_t fw_worker_pool_thread_count(const fw_worker_pool *pool);

/**
 * Chooses who runs a view's jobs. Zeroed, the view starts a thread for each core but one.
 *
 * `no_threads` overrides the other fields. `submit` and `pool` each override `thread_count`, and
 * setting both is an error.
 */
typedef struct fw_workers {
    uint32_t thread_count; /**< Of the view's own threads. 0 suits the machine. */
    bool no_threads;       /**< fw_view_update() runs the jobs itself, for up to `budget_ms`. */
    double budget_ms;      /**< 0 selects 4. An update always runs at least one job. */
    /**
     * Hands a task to the host's job system, in place of the view's own threads.
     *
     * The host must call `run(task)` exactly once, on any thread, at any later time. A task that
     * starts after its view was destroyed only frees memory, so the allocator must outlive it.
     */
    void (*submit)(void *user, void (*run)(void *task), void *task);
    void *user;           /**< Passed to `submit`. */
    fw_worker_pool *pool; /**< Shared threads, in place of the view's own. */
} fw_workers;

#endif
