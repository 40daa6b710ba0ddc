#include "net/server/peer.h"

/*
 * A client sends a datagram each tick, and a packet for its edits. The burst has room for all that
 * piles up during a stall shorter than the timeout.
 */
#define PACKETS_PER_SECOND 150
#define PACKET_BURST 1000

#define WINDOW_SECONDS 0.25

void fwi_peer_init(fwi_peer *peer, const fw_transport *transport, uint32_t number,
                   const fw_allocator *allocator, double now)
{
    *peer = (fwi_peer){.packets = {PACKET_BURST, PACKETS_PER_SECOND, PACKET_BURST},
                       .connected_at = now,
                       .heard_at = now,
                       .window = FWI_MIN_WINDOW};
    fwi_link_init(&peer->link, transport, number, allocator);
}

void fwi_peer_destroy(fwi_peer *peer)
{
    fwi_link_destroy(&peer->link);
}

FWI_PRINTF(3, 0)
static void set_reason(fwi_peer *peer, fwi_packet_kind kind, const char *format, va_list arguments)
{
    if (fwi_peer_is_closing(peer))
        return;
    (void)vsnprintf(peer->close_reason, sizeof peer->close_reason, format, arguments);
    peer->close_kind = kind;
}

void fwi_peer_close(fwi_peer *peer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_reason(peer, FWI_PACKET_CLOSE, format, arguments);
    va_end(arguments);
}

void fwi_peer_close_as(fwi_peer *peer, fwi_packet_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_reason(peer, kind, format, arguments);
    va_end(arguments);
}

void fwi_peer_drop(fwi_peer *peer, bool has_keys)
{
    fwi_link *link = &peer->link;
    const bool with_zero = !has_keys && peer->close_kind == FWI_PACKET_CLOSE_RETRY;
    fwi_link_send(link, has_keys ? peer->close_kind : FWI_PACKET_REFUSAL, peer->close_reason,
                  strlen(peer->close_reason) + with_zero);
    link->transport->drop(link->transport->user, link->peer);
}

void fwi_peer_pass_time(fwi_peer *peer, double seconds)
{
    fwi_bucket_refill(&peer->packets, seconds);
}

bool fwi_peer_count_packet(fwi_peer *peer)
{
    const bool allowed = fwi_bucket_take(&peer->packets);
    if (!allowed)
        fwi_peer_close(peer, "it sent too many messages");
    return allowed;
}

fwi_reader fwi_peer_decrypt(fwi_peer *peer, const uint8_t *packet, size_t size, uint8_t *plaintext,
                            double now)
{
    const fwi_reader in = fwi_link_decrypt(&peer->link, packet, size, plaintext);
    if (!in.failed)
        peer->heard_at = now;
    return in;
}

void fwi_peer_read_ack(fwi_peer *peer, fwi_reader *in)
{
    peer->recent_bytes += (double)fwi_link_read_ack(&peer->link, in);
}

double fwi_window_decay(double seconds)
{
    return exp(-seconds / WINDOW_SECONDS);
}

/*
 * A window holds twice what its client acknowledged in the last WINDOW_SECONDS. So it grows until
 * the path is full, and the answer to an edit waits only about that long behind streaming records.
 */
void fwi_peer_resize_window(fwi_peer *peer, double decay)
{
    peer->recent_bytes = peer->recent_bytes > 1 ? peer->recent_bytes * decay : 0;
    peer->window = (uint64_t)fwi_min(FWI_MIN_WINDOW + 2 * peer->recent_bytes, FWI_MAX_WINDOW);
}
