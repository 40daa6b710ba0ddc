/*
 * A queue of jobs with one owner and any number of workers, and no lock.
 *
 * The owner replaces the whole queue each frame: it withdraws what nobody has started, and
 * publishes a new list, most urgent first. That re-ranks jobs and cancels stale ones in one step.
 */
#ifndef FWI_JOBS_H
#define FWI_JOBS_H

#include <farwood/workers.h>

#include <stdatomic.h>

enum { FWI_QUEUE_SIZE = 512 };

typedef struct fwi_job {
    void (*run)(struct fwi_job *job);
    atomic_bool done;
} fwi_job;

typedef struct fwi_jobs fwi_jobs;

/* With `workers->no_threads`, jobs run only when the owner calls fwi_jobs_run_one(). */
fw_result fwi_jobs_create(const fw_workers *workers, const fw_allocator *allocator,
                          fwi_jobs **out_jobs, fw_error *error);

/* Withdraw the queue and wait for started jobs first. Accepts NULL. */
void fwi_jobs_destroy(fwi_jobs *jobs);

/* The previous list must have been withdrawn. */
void fwi_jobs_publish(fwi_jobs *jobs, fwi_job *const *list, uint32_t count);

/* Empties the queue. Returns how many jobs, at the end of the list, were never started. */
uint32_t fwi_jobs_withdraw(fwi_jobs *jobs);

/* Runs the next job on this thread. False if there was none. */
bool fwi_jobs_run_one(fwi_jobs *jobs);

/* Blocks until a job that has started is done. */
void fwi_jobs_wait(fwi_jobs *jobs, const fwi_job *job);

#endif
