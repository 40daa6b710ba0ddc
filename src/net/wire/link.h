/* One end of an encrypted connection: a reliable stream of messages, and datagrams. */
#ifndef FWI_NET_WIRE_LINK_H
#define FWI_NET_WIRE_LINK_H

#include "net/wire/key_exchange.h"

#include <zstd.h>

enum { FWI_REPLAY_WINDOW = 256 };

typedef struct fwi_link {
    const fw_transport *transport;
    uint32_t peer;
    bool encrypted;
    bool broken; /* sending failed or memory ran out, so the owner must close the connection */
    fwi_session_keys keys;
    /* The last sequence numbers: of reliable packets, of datagrams, and of unordered datagrams. */
    uint32_t sent[3], received[2];
    /* Unordered ones may come in any order, so this has the last for each remainder of the number.
     */
    uint32_t replay_window[FWI_REPLAY_WINDOW];

    fwi_writer outbox, inbox;
    size_t outbox_done, inbox_done;
    uint64_t bytes_out, bytes_acknowledged, bytes_in; /* of the streams */
} fwi_link;

void fwi_link_init(fwi_link *link, const fw_transport *transport, uint32_t peer,
                   const fw_allocator *allocator);
void fwi_link_destroy(fwi_link *link);

/* Starts to encrypt. The arguments and the result are those of fwi_session_keys_derive(). */
bool fwi_link_set_keys(fwi_link *link, const fwi_key_pair *own, const uint8_t *other, fwi_role role,
                       const uint8_t *password_key);

/* Marks the link as broken, because something that it had to carry could not be written. */
void fwi_link_break(fwi_link *link);

/* Sends one packet at once, encrypted if its kind is. */
void fwi_link_send(fwi_link *link, fwi_packet_kind kind, const void *bytes, size_t size);

/* Appends a message and its length to `stream`, compressed if `compressor` is given and gains. */
void fwi_message_encode(const fwi_writer *message, ZSTD_CCtx *compressor, fwi_writer *stream);

/* These queue a message for fwi_link_flush(). The second takes what fwi_message_encode() wrote. */
void fwi_link_queue(fwi_link *link, const fwi_writer *message, ZSTD_CCtx *compressor);
void fwi_link_queue_encoded(fwi_link *link, const void *bytes, size_t size);

/* Sends queued messages until `window` bytes await acknowledgement. */
void fwi_link_flush(fwi_link *link, uint64_t window);

/* Reads how much of the stream the other end has. Returns the bytes that are newly acknowledged. */
uint64_t fwi_link_read_ack(fwi_link *link, fwi_reader *in);

/* Bytes that are queued, or sent and not acknowledged. */
uint64_t fwi_link_backlog(const fwi_link *link);

static inline bool fwi_link_has_unsent(const fwi_link *link)
{
    return link->outbox_done < link->outbox.size;
}

static inline bool fwi_link_is_out_of_memory(const fwi_link *link)
{
    return link->inbox.failed || link->outbox.failed;
}

/*
 * Decrypts a packet into `plaintext`, which has FW_MAX_MESSAGE bytes. Stream bytes also go to the
 * inbox. The reader has failed if the packet is forged, or is a datagram that is late or doubled.
 */
fwi_reader fwi_link_decrypt(fwi_link *link, const uint8_t *packet, size_t size, uint8_t *plaintext);

/*
 * Gives the next whole message in the inbox, valid until the next call; false if there is none.
 * The reader has failed if the message is above `max_size`, or is compressed while `decompressed`
 * is NULL.
 */
bool fwi_link_next_message(fwi_link *link, size_t max_size, fwi_buffer *decompressed,
                           fwi_reader *out);

#endif
