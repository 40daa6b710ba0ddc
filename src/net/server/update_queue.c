#include "net/server/update_queue.h"

#include "net/wire/record_keys.h"

#define MAX_WAIT_SECONDS 15

enum { MAX_OTHER_BYTES = 512 * 1024 };

void fwi_update_queue_init(fwi_update_queue *queue, const fw_allocator *allocator)
{
    *queue = (fwi_update_queue){.records.allocator = allocator, .others.allocator = allocator};
}

void fwi_update_queue_destroy(fwi_update_queue *queue)
{
    fwi_writer_release(&queue->records);
    fwi_writer_release(&queue->others);
}

void fwi_update_queue_start(fwi_update_queue *queue, uint64_t first_tick, double now)
{
    queue->due_tick = first_tick;
    queue->sent_at = now;
}

fwi_writer *fwi_update_add(fwi_update_queue *queue, fwi_item_kind kind)
{
    fwi_put_fixed(&queue->others, kind, 1);
    return &queue->others;
}

fwi_writer *fwi_update_add_record(fwi_update_queue *queue, fwi_item_kind kind, fwi_record_key key)
{
    fwi_put_fixed(&queue->records, kind, 1);
    fwi_key_write(key, &queue->last_key, &queue->records);
    return &queue->records;
}

void fwi_update_discard_records(fwi_update_queue *queue)
{
    queue->records.size = 0;
    queue->last_key = (fwi_record_key){0};
}

void fwi_update_set_urgent(fwi_update_queue *queue)
{
    queue->urgent = true;
}

void fwi_update_fail(fwi_update_queue *queue)
{
    queue->records.failed = true;
}

bool fwi_update_take_due(fwi_update_queue *queue, uint64_t tick)
{
    const bool due = tick >= queue->due_tick;
    while (queue->due_tick <= tick)
        queue->due_tick += FWI_TICKS_PER_STATE;
    return due;
}

void fwi_update_send(fwi_update_queue *queue, fwi_peer *peer, double now, fwi_writer *scratch,
                     ZSTD_CCtx *compressor)
{
    if (queue->records.failed || queue->others.failed)
        fwi_link_break(&peer->link);
    if (fwi_peer_window_is_full(peer)) {
        if (now - queue->sent_at > MAX_WAIT_SECONDS || queue->others.size > MAX_OTHER_BYTES)
            fwi_peer_close_as(peer, FWI_PACKET_CLOSE_RETRY, "it is too slow to keep up");
        return;
    }
    queue->sent_at = now;
    queue->urgent = false;
    if (fwi_update_size(queue) == 0)
        return;
    fwi_writer *message = fwi_message_begin(scratch, FWI_MESSAGE_UPDATE);
    fwi_put_bytes(message, queue->records.buffer.data, queue->records.size);
    fwi_put_bytes(message, queue->others.buffer.data, queue->others.size);
    fwi_link_queue(&peer->link, message, compressor);
    fwi_update_discard_records(queue);
    queue->others.size = 0;
}
