/*
 * A save's commits. Each is taken on the calling thread, and written on the queue's own thread, in
 * one transaction with any others that are waiting. Threads: any.
 */
#ifndef FWI_COMMIT_QUEUE_H
#define FWI_COMMIT_QUEUE_H

#include "store/stored_records.h"
#include "store/values.h"

typedef struct fwi_commit_queue fwi_commit_queue;

/* Without a thread, whoever starts a commit writes it. Borrows the allocator. */
fw_result fwi_commit_queue_create(const fw_allocator *allocator, bool with_thread,
                                  fwi_commit_queue **out_queue, fw_error *error);

/* Where commits come from and go to. The queue borrows all four. */
typedef struct fwi_commit_route {
    fw_world *world;
    fwi_values *values;
    fwi_record_writer *writer;
    fwi_store *store;
} fwi_commit_route;

/* Call it once, before the first commit. */
void fwi_commit_queue_connect(fwi_commit_queue *queue, fwi_commit_route route);

/* Waits until every commit was tried, and drops those that failed. False if any had. Accepts NULL.
 */
bool fwi_commit_queue_destroy(fwi_commit_queue *queue);

/* As fw_save_commit(), fw_save_wait() and fw_save_poll(). */
fw_result fwi_commit_queue_start(fwi_commit_queue *queue, uint64_t *out_number, fw_error *error);
fw_result fwi_commit_queue_wait(fwi_commit_queue *queue, fw_error *error);
fw_result fwi_commit_queue_poll(fwi_commit_queue *queue, fw_save_status *out_status,
                                fw_error *error);

/* Between these two no commit is written, and the caller may use the record writer. */
void fwi_commit_queue_pause(fwi_commit_queue *queue);
void fwi_commit_queue_resume(fwi_commit_queue *queue);

#endif
