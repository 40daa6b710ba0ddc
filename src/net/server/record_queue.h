/* A priority queue of record keys, which come out nearest first. */
#ifndef FWI_RECORD_QUEUE_H
#define FWI_RECORD_QUEUE_H

#include "world/edits/record.h"

typedef struct fwi_queued_record {
    float distance;
    fwi_record_key key;
} fwi_queued_record;

/* A binary heap. Start from the allocator alone. */
typedef struct fwi_record_queue {
    const fw_allocator *allocator;
    fwi_buffer entries;
    size_t count;
} fwi_record_queue;

void fwi_record_queue_destroy(fwi_record_queue *queue);
void fwi_record_queue_clear(fwi_record_queue *queue);

/* False when out of memory. */
bool fwi_record_queue_push(fwi_record_queue *queue, fwi_queued_record record);

/* These two need a queue that is not empty. */
fwi_queued_record fwi_record_queue_nearest(const fwi_record_queue *queue);
void fwi_record_queue_pop(fwi_record_queue *queue);

#endif
