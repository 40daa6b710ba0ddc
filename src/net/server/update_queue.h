/* Collects the items of the next update message to one client. Any module may add items. */
#ifndef FWI_NET_SERVER_UPDATE_QUEUE_H
#define FWI_NET_SERVER_UPDATE_QUEUE_H

#include "net/server/peer.h"
#include "world/edits/record.h"

typedef struct fwi_update_queue {
    fwi_writer records; /* items about records, which come first in the message */
    fwi_writer others;
    fwi_record_key last_key; /* from which the next key is written as a difference */
    bool urgent;
    uint64_t due_tick;
    double sent_at; /* when the window last had room for an update */
} fwi_update_queue;

void fwi_update_queue_init(fwi_update_queue *queue, const fw_allocator *allocator);
void fwi_update_queue_destroy(fwi_update_queue *queue);

/* Updates are due at `first_tick`, and every FWI_TICKS_PER_STATE ticks after it. */
void fwi_update_queue_start(fwi_update_queue *queue, uint64_t first_tick, double now);

/* Each starts an item. The caller appends the item's other fields to the writer that it gets. */
fwi_writer *fwi_update_add(fwi_update_queue *queue, fwi_item_kind kind);
fwi_writer *fwi_update_add_record(fwi_update_queue *queue, fwi_item_kind kind, fwi_record_key key);

void fwi_update_discard_records(fwi_update_queue *queue);

/* Has the update sent in this tick, even if none is due. */
void fwi_update_set_urgent(fwi_update_queue *queue);

/* Says that an item is missing for lack of memory. The next send then breaks the connection. */
void fwi_update_fail(fwi_update_queue *queue);

/* Returns whether an update is due at `tick`, and if so schedules the next. */
bool fwi_update_take_due(fwi_update_queue *queue, uint64_t tick);

/*
 * Moves the items into one message on the peer's link, unless its window is full. A peer whose
 * window stays full is closed, so a slow client costs a bounded amount of memory.
 */
void fwi_update_send(fwi_update_queue *queue, fwi_peer *peer, double now, fwi_writer *scratch,
                     ZSTD_CCtx *compressor);

static inline size_t fwi_update_size(const fwi_update_queue *queue)
{
    return queue->records.size + queue->others.size;
}

#endif
