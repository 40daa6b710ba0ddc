/* The server's end of one connection: its rate limit, its send window, and why it closes. */
#ifndef FWI_NET_SERVER_PEER_H
#define FWI_NET_SERVER_PEER_H

#include "base/error.h"
#include "net/wire/link.h"
#include "net/wire/token_bucket.h"

typedef struct fwi_peer {
    fwi_link link;
    fwi_token_bucket packets;
    double connected_at, heard_at; /* on the server's clock */
    double recent_bytes;           /* that the client acknowledged, decaying with age */
    uint64_t window;
    char close_reason[FWI_REASON_BYTES]; /* empty while the connection is to stay open */
    fwi_packet_kind close_kind;
} fwi_peer;

void fwi_peer_init(fwi_peer *peer, const fw_transport *transport, uint32_t number,
                   const fw_allocator *allocator, double now);
void fwi_peer_destroy(fwi_peer *peer);

/* These mark the connection, which the server drops at the end of its update. The first wins. */
FWI_PRINTF(2, 3) void fwi_peer_close(fwi_peer *peer, const char *format, ...);
FWI_PRINTF(3, 4)
void fwi_peer_close_as(fwi_peer *peer, fwi_packet_kind kind, const char *format, ...);

static inline bool fwi_peer_is_closing(const fwi_peer *peer)
{
    return *peer->close_reason != '\0';
}

/* Sends the reason and drops the connection. `has_keys` says that the client can decrypt. */
void fwi_peer_drop(fwi_peer *peer, bool has_keys);

void fwi_peer_pass_time(fwi_peer *peer, double seconds);

/* Counts a packet against the rate limit. Above the limit it closes the peer, and gives false. */
bool fwi_peer_count_packet(fwi_peer *peer);

static inline void fwi_peer_refund_packet(fwi_peer *peer)
{
    peer->packets.tokens++;
}

/* As fwi_link_decrypt(). A genuine packet also resets the timeout. */
fwi_reader fwi_peer_decrypt(fwi_peer *peer, const uint8_t *packet, size_t size, uint8_t *plaintext,
                            double now);

/* Reads the acknowledgement with which a client's datagram starts. */
void fwi_peer_read_ack(fwi_peer *peer, fwi_reader *in);

/* `decay` is what fwi_window_decay() gives for the time since the last call. */
void fwi_peer_resize_window(fwi_peer *peer, double decay);
double fwi_window_decay(double seconds);

static inline bool fwi_peer_window_is_full(const fwi_peer *peer)
{
    return fwi_link_backlog(&peer->link) >= peer->window;
}

/* Sends queued messages, as far as the window allows. */
static inline void fwi_peer_flush(fwi_peer *peer)
{
    fwi_link_flush(&peer->link, peer->window);
}

#endif
