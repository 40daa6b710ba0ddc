/* One connection: keys that both ends agree on, then a sealed stream of messages, and datagrams. */
#ifndef FWI_LINK_H
#define FWI_LINK_H

#include <farwood/net.h>

#include "codec/bytes.h"

#include <sodium.h>
#include <zstd.h>

/* The first byte of what a transport carries. The first three are not sealed. */
typedef enum fwi_packet_kind {
    FWI_HELLO = 1,
    FWI_CHALLENGE,
    FWI_REFUSAL, /* one that ends in a zero byte stands for an interruption */
    FWI_FRAME,
    FWI_DATAGRAM,
    FWI_FAREWELL,
    FWI_NAME_TAKEN,  /* this and the next are farewells too */
    FWI_INTERRUPTION /* the client may rejoin */
} fwi_packet_kind;

enum {
    FWI_KEY_BYTES = 32,
    FWI_SALT_BYTES = crypto_pwhash_SALTBYTES,
    FWI_SEAL_BYTES = 1 + 4 + crypto_aead_chacha20poly1305_IETF_ABYTES,
    /* A server's window is the bytes of the stream that it sends ahead of what is acknowledged. */
    FWI_SMALLEST_WINDOW = 256 * 1024,
    FWI_LARGEST_WINDOW = 4 << 20,
    FWI_REASON_BYTES = 200
};

typedef struct fwi_key_pair {
    uint8_t public[FWI_KEY_BYTES], secret[FWI_KEY_BYTES];
} fwi_key_pair;

typedef struct fwi_link {
    const fw_transport *transport;
    uint32_t peer;
    bool sealed, broken;
    uint8_t sending_key[FWI_KEY_BYTES], receiving_key[FWI_KEY_BYTES];
    uint32_t sent[2], received[2]; /* the last numbers, of what is reliable and of datagrams */

    fwi_writer outbox, inbox;
    size_t outbox_done, inbox_done;
    uint64_t bytes_out, bytes_acknowledged, bytes_in; /* of the streams */
} fwi_link;

/* In keys.c. */

void fwi_key_pair_make(fwi_key_pair *pair);

/* Slow on purpose. False when out of memory. */
bool fwi_password_stretch(const char *password, const uint8_t *salt, uint8_t *out_key);

/* Two links get the same keys only if both know `password_key`. False if the other's key is weak.
 */
bool fwi_link_agree(fwi_link *link, const fwi_key_pair *own, const uint8_t *other, bool is_server,
                    const uint8_t *password_key);

/* In link.c. A failure to send, or to find memory, sets `broken`. */

void fwi_link_init(fwi_link *link, const fw_transport *transport, uint32_t peer,
                   const fw_allocator *allocator);
void fwi_link_destroy(fwi_link *link);

/* Sends one packet at once, sealed unless its kind is not. */
void fwi_link_send(fwi_link *link, fwi_packet_kind kind, const void *bytes, size_t size);

/*
 * Opens a sealed packet into `room`, which has FW_MAX_MESSAGE bytes, and adds a frame to the inbox.
 * Fails the reader if it is forged, or if it is a datagram that is stale.
 */
fwi_reader fwi_link_open(fwi_link *link, const uint8_t *packet, size_t size, uint8_t *room);

/* Adds a message to a stream, packed if `packer` is given and that is worth it. */
void fwi_stream_add(fwi_writer *stream, const fwi_writer *message, ZSTD_CCtx *packer);

/* Sends the outbox, as far as `window` allows. */
void fwi_link_pump(fwi_link *link, uint64_t window);

/* Bytes that are queued, or sent and not acknowledged. */
uint64_t fwi_link_backlog(const fwi_link *link);

/*
 * Gives the next whole message in the inbox, valid until the next call; false if there is none.
 * One above `most` bytes fails the reader, and so does one that is packed if there is no `room`.
 */
bool fwi_link_next(fwi_link *link, size_t most, fwi_buffer *room, fwi_reader *out);

#endif
