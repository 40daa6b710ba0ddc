/* The events that await the host's poll, on a server or a client. */
#ifndef FWI_NET_WIRE_EVENT_QUEUE_H
#define FWI_NET_WIRE_EVENT_QUEUE_H

#include <farwood/events.h>

#include <stddef.h>

/* An event with its own copy of all that it points to. */
typedef struct fwi_kept_event {
    struct fwi_kept_event *next;
    size_t size; /* of the whole allocation */
    fw_event event;
    _Alignas(max_align_t) uint8_t payload[]; /* a message's bytes come first */
} fwi_kept_event;

/* Start from the allocator and the logger alone. */
typedef struct fwi_event_queue {
    const fw_allocator *allocator;
    const fw_logger *logger;
    fwi_kept_event *oldest, *newest;
    fwi_kept_event *taken; /* by the last poll */
    size_t bytes;
    uint64_t added, removed; /* how many events, so far */
    bool is_polled;          /* the host has polled at least once */
    bool is_ignored;         /* the host has never polled, and events are no longer kept */
    bool is_overflowing;
} fwi_event_queue;

void fwi_events_destroy(fwi_event_queue *queue);

/* Queues a copy of the event, and of all that it points to. False when out of memory. */
bool fwi_events_add(fwi_event_queue *queue, const fw_event *event);

/*
 * The two halves of fwi_events_add(), for an event that must not fail when its time comes. The
 * first gives NULL when out of memory. If a message's `bytes` are NULL, it only makes room for
 * them.
 */
fwi_kept_event *fwi_event_keep(const fwi_event_queue *queue, const fw_event *event);
void fwi_events_push(fwi_event_queue *queue, fwi_kept_event *kept);

/* Frees an event that was never pushed. Accepts NULL. */
void fwi_event_release(const fwi_event_queue *queue, fwi_kept_event *kept);

bool fwi_events_poll(fwi_event_queue *queue, fw_event *out_event);

/* Drops every waiting event that is not of that kind. */
void fwi_events_keep_only(fwi_event_queue *queue, fw_event_kind kind);

/*
 * Bounds the memory of events that the host has left in the queue. Call it before an update adds
 * any, so that a host that polls after each update never loses one.
 */
void fwi_events_trim(fwi_event_queue *queue);

/* Whether a host that polls has yet to handle some events. */
static inline bool fwi_events_await_host(const fwi_event_queue *queue)
{
    return queue->is_polled && queue->oldest;
}

#endif
