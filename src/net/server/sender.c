#include "net/server/sender.h"

bool fwi_sender_init(fwi_sender *sender, const fw_allocator *allocator)
{
    sender->scratch.allocator = allocator;
    sender->compressor = ZSTD_createCCtx();
    return sender->compressor != NULL;
}

void fwi_sender_destroy(fwi_sender *sender)
{
    ZSTD_freeCCtx(sender->compressor);
    fwi_writer_release(&sender->scratch);
}

static void send_update(fwi_sender *sender, fwi_session *session, double now)
{
    fwi_update_send(&session->updates, &session->peer, now, &sender->scratch, sender->compressor);
}

static void send_state(fwi_sender *sender, fwi_session *session, uint64_t tick)
{
    fwi_writer *out = fwi_packet_begin(&sender->scratch);
    fwi_broadcast_write_state(&sender->broadcast, session, tick, out);
    if (!out->failed)
        fwi_link_send(&session->peer.link, FWI_PACKET_DATAGRAM, out->buffer.data, out->size);
}

void fwi_sender_tick(fwi_sender *sender, const fwi_sessions *sessions, uint64_t tick, double now)
{
    fwi_broadcast_collect(&sender->broadcast, sessions);
    FWI_EACH_PLAYER (sessions, session) {
        const bool due = fwi_update_take_due(&session->updates, tick);
        if (due || session->updates.urgent)
            send_update(sender, session, now);
        fwi_peer_flush(&session->peer);
        if (due)
            send_state(sender, session, tick);
    }
    sender->needs_flush = true;
}

void fwi_sender_send_updates(fwi_sender *sender, const fwi_sessions *sessions, double now)
{
    FWI_EACH_PLAYER (sessions, session) {
        send_update(sender, session, now);
        fwi_peer_flush(&session->peer);
    }
}

void fwi_sender_request_flush(fwi_sender *sender)
{
    sender->needs_flush = true;
}

void fwi_sender_flush(fwi_sender *sender, const fwi_sessions *sessions,
                      const fwi_world_parts *parts, double now)
{
    if (!sender->needs_flush)
        return;
    const double decay = fwi_window_decay(now - sender->flushed_at);
    sender->flushed_at = now;
    sender->needs_flush = false;
    sender->queued_bytes = 0;
    FWI_EACH_SESSION (sessions, session) {
        if (!fwi_session_has_joined(session))
            continue;
        fwi_peer *peer = &session->peer;
        fwi_peer_resize_window(peer, decay);
        if (session->stage == FWI_SESSION_DOWNLOADING)
            fwi_world_parts_send(parts, &session->part_request, peer);
        fwi_peer_flush(peer);
        sender->needs_flush |= fwi_link_has_unsent(&peer->link);
        sender->queued_bytes += fwi_link_backlog(&peer->link) + fwi_update_size(&session->updates);
    }
}
