#include "net/server/record_queue.h"

void fwi_record_queue_destroy(fwi_record_queue *queue)
{
    fwi_free(*queue->allocator, queue->entries.data);
}

void fwi_record_queue_clear(fwi_record_queue *queue)
{
    queue->count = 0;
}

bool fwi_record_queue_push(fwi_record_queue *queue, fwi_queued_record record)
{
    if (!fwi_reserve(queue->allocator, &queue->entries, (queue->count + 1) * sizeof record))
        return false;
    fwi_queued_record *heap = queue->entries.data;
    size_t at = queue->count++;
    for (; at > 0 && heap[(at - 1) / 2].distance > record.distance; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = record;
    return true;
}

fwi_queued_record fwi_record_queue_nearest(const fwi_record_queue *queue)
{
    return *(const fwi_queued_record *)queue->entries.data;
}

void fwi_record_queue_pop(fwi_record_queue *queue)
{
    fwi_queued_record *heap = queue->entries.data;
    const fwi_queued_record last = heap[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; child = 2 * at + 1) {
        child += child + 1 < queue->count && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
}
