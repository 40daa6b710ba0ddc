/* Threads that run the jobs of several queues fairly. The pool knows nothing of what a job is. */
#ifndef FWI_WORKER_POOL_H
#define FWI_WORKER_POOL_H

#include <farwood/workers.h>

/* A queue, as the pool sees it. Any of the pool's threads may call either function. */
typedef struct fwi_pool_member {
    bool (*has_job)(const void *queue); /* called under the pool's lock, so it must be quick */
    void (*run_job)(void *queue);       /* runs one job, if one is still there */
    void *queue;

    /* These belong to the pool, and its lock guards them. */
    struct fwi_pool_member *next;
    uint32_t running; /* threads that are inside run_job() */
} fwi_pool_member;

/* The member keeps the pool alive, and must stay at its address, until it leaves. */
void fwi_pool_join(fw_worker_pool *pool, fwi_pool_member *member);

/* Returns once no thread of the pool can touch the member again. It may free the pool. */
void fwi_pool_leave(fw_worker_pool *pool, fwi_pool_member *member);

/* Call it after adding `job_count` jobs to a member's queue. It never blocks. */
void fwi_pool_wake(fw_worker_pool *pool, uint32_t job_count);

#endif
