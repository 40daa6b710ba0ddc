/*
 * A game's messages as bytes. A small unreliable one is one datagram. Any other waits in an outbox,
 * and goes into the stream in fragments, so that edits and updates can pass between them.
 */
#ifndef FWI_NET_WIRE_GAME_MESSAGE_H
#define FWI_NET_WIRE_GAME_MESSAGE_H

#include "net/wire/event_queue.h"
#include "net/wire/link.h"

enum {
    FWI_FRAGMENT_BYTES = 1024,
    FWI_MAX_DATAGRAM_MESSAGE = 960,
    /* A client sends no more while this many messages, or over this many bytes, are under way. */
    FWI_MAX_PENDING_MESSAGES = 256,
    FWI_MAX_PENDING_BYTES = FW_MAX_GAME_MESSAGE
};

/* When a client sent something. A server's messages have zeros. */
typedef struct fwi_moment {
    uint64_t after_input;
    uint64_t seen_ms; /* the server's time at which the client drew the others, or 0 */
} fwi_moment;

/* What a client may send in a second, and the bursts that follow from that. */
typedef struct fwi_message_rates {
    double messages, bytes;
} fwi_message_rates;

static inline bool fwi_message_rates_are_valid(fwi_message_rates rates)
{
    return rates.messages >= 1 && rates.messages <= 1000 && rates.bytes >= 1e3 &&
           rates.bytes <= 1e7;
}

static inline fwi_message_rates fwi_message_bursts(fwi_message_rates rates)
{
    return (fwi_message_rates){2 * rates.messages, FW_MAX_GAME_MESSAGE + 2 * rates.bytes};
}

fw_result fwi_game_message_check(const fw_message *message, fw_error *error);

static inline bool fwi_goes_in_datagram(const fw_message *message)
{
    return message->unreliable && message->size <= FWI_MAX_DATAGRAM_MESSAGE;
}

/* The bytes of a message that was read belong to `in`. */
void fwi_message_datagram_write(const fw_message *message, uint64_t seen_ms, fwi_writer *out);
fw_message fwi_message_datagram_read(fwi_reader *in, uint64_t *out_seen_ms);

/* One copy of a message, which any number of outboxes share. */
typedef struct fwi_shared_message fwi_shared_message;

/* NULL when out of memory. The caller releases it, whether or not outboxes took it. */
fwi_shared_message *fwi_message_share(const fw_allocator *allocator, const fw_message *message,
                                      fwi_moment moment);
void fwi_shared_message_release(const fw_allocator *allocator, fwi_shared_message *shared);

/* Start from the allocator alone. */
typedef struct fwi_outbox {
    const fw_allocator *allocator;
    fwi_buffer messages; /* pointers, of which those from `first` to `end` wait */
    size_t first, end;
    size_t written; /* bytes of the first message */
    size_t bytes;   /* the memory of all that wait */
} fwi_outbox;

/* Leaves it empty and usable. */
void fwi_outbox_clear(fwi_outbox *outbox);

/* The first makes room for one message, or returns false. The second then cannot fail. */
bool fwi_outbox_reserve(fwi_outbox *outbox);
void fwi_outbox_add(fwi_outbox *outbox, fwi_shared_message *shared);

static inline bool fwi_outbox_is_empty(const fwi_outbox *outbox)
{
    return outbox->first == outbox->end;
}

/* Writes the next fragment, and returns how many of the message's bytes that holds. */
size_t fwi_outbox_write_fragment(fwi_outbox *outbox, fwi_writer *out);

/* The message whose fragments are arriving. Start from {0}, and release `event`. */
typedef struct fwi_reassembly {
    fwi_kept_event *event;
    size_t filled;
    fwi_moment moment;
    uint64_t messages, bytes; /* whole messages, and bytes of fragments, so far */
} fwi_reassembly;

/*
 * Reads a fragment. If that completes a message, `*out_event` is its event, which the caller takes
 * over; otherwise it is NULL. False when out of memory.
 */
bool fwi_reassembly_read(fwi_reassembly *reassembly, const fwi_event_queue *events, fwi_reader *in,
                         fwi_kept_event **out_event);

#endif
