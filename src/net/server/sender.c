#include "net/server/sender.h"

#include "net/server/message_delivery.h"
#include "net/wire/fields.h"

bool fwi_sender_init(fwi_sender *sender, const fwi_accounts *accounts,
                     const fw_allocator *allocator)
{
    sender->accounts = accounts;
    sender->scratch.allocator = allocator;
    sender->compressor = ZSTD_createCCtx();
    return sender->compressor != NULL;
}

void fwi_sender_destroy(fwi_sender *sender)
{
    ZSTD_freeCCtx(sender->compressor);
    fwi_writer_release(&sender->scratch);
}

static void add_values(const fwi_accounts *accounts, const fwi_sessions *sessions,
                       fwi_session *session)
{
    const uint64_t since = session->values_sent;
    session->values_sent = accounts->revision;
    fwi_account_send(session->account, session->player.id, FW_FOR_OWNER, since, &session->updates);
    if (accounts->public_revision <= since)
        return;
    FWI_EACH_PLAYER (sessions, other) {
        if (other != session)
            fwi_account_send(other->account, other->player.id, FW_FOR_ALL, since,
                             &session->updates);
    }
}

static void add_gait(fwi_session *session)
{
    if (!session->gait_is_unsent)
        return;
    session->gait_is_unsent = false;
    fwi_writer *out = fwi_update_add(&session->updates, FWI_ITEM_GAIT);
    fwi_put_fixed(out, session->gait_number, 1);
    fwi_mover_desc_write(&session->gait, out);
}

void fwi_sender_send_update(fwi_sender *sender, const fwi_sessions *sessions, fwi_session *session,
                            double now)
{
    /* These items are made only when they can go, so that a slow client gets just the latest. */
    if (!fwi_peer_window_is_full(&session->peer)) {
        add_gait(session);
        add_values(sender->accounts, sessions, session);
        fwi_inbox_acknowledge(&session->inbox, &session->updates);
        fwi_delivery_add_fragments(session, sender->fragment_share);
    }
    fwi_update_send(&session->updates, &session->peer, now, &sender->scratch, sender->compressor);
    fwi_peer_flush(&session->peer);
}

static bool is_urgent(const fwi_session *session)
{
    return session->updates.urgent || session->gait_is_unsent ||
           !fwi_outbox_is_empty(&session->outbox);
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
    sender->fragment_share = fwi_delivery_share(sessions);
    fwi_broadcast_collect(&sender->broadcast, sessions);
    FWI_EACH_PLAYER (sessions, session) {
        const bool due = fwi_update_take_due(&session->updates, tick);
        session->datagram_bytes = 0;
        if (due || is_urgent(session))
            fwi_sender_send_update(sender, sessions, session, now);
        else
            fwi_peer_flush(&session->peer);
        if (due)
            send_state(sender, session, tick);
    }
    sender->needs_flush = true;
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
        sender->queued_bytes += fwi_link_backlog(&peer->link) + fwi_update_size(&session->updates) +
                                session->outbox.bytes;
    }
}
