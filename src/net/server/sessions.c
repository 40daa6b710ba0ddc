#include "net/server/sessions.h"

#include "net/server/switchboard.h"

void fwi_sessions_init(fwi_sessions *sessions, const fw_transport *transport,
                       const fw_allocator *allocator)
{
    sessions->transport = transport;
    sessions->allocator = allocator;
}

void fwi_sessions_add(fwi_sessions *sessions, uint32_t peer, double now)
{
    const fw_allocator *allocator = sessions->allocator;
    fwi_session *session = sessions->by_peer[peer] = fwi_alloc_zeroed(allocator, sizeof *session);
    if (!session) {
        sessions->transport->drop(sessions->transport->user, peer);
        return;
    }
    fwi_peer_init(&session->peer, sessions->transport, peer, allocator, now);
    fwi_commands_init(&session->commands);
    fwi_update_queue_init(&session->updates, allocator);
    fwi_record_stream_init(&session->records, &session->peer, &session->updates, allocator);
    session->outbox.allocator = allocator;
    sessions->end = fwi_maxu(sessions->end, peer + 1);
}

void fwi_sessions_remove(fwi_sessions *sessions, fwi_session *session)
{
    sessions->by_peer[session->peer.link.peer] = NULL;
    fwi_outbox_clear(&session->outbox);
    fwi_record_stream_destroy(&session->records);
    fwi_free(*sessions->allocator, session->entity_stream.known.data);
    fwi_update_queue_destroy(&session->updates);
    fwi_peer_destroy(&session->peer);
    fwi_free(*sessions->allocator, session);
}

void fwi_sessions_trim(fwi_sessions *sessions)
{
    while (sessions->end > 0 && !sessions->by_peer[sessions->end - 1])
        sessions->end--;
}

/* A local client stands still whenever its server does, as while the machine sleeps. */
static void excuse_stall(fwi_peer *peer, double seconds)
{
    if (seconds <= 1 ||
        fwi_switchboard_peer(peer->link.transport, peer->link.peer) != FW_LOCAL_PEER)
        return;
    peer->connected_at += seconds - 1;
    peer->heard_at += seconds - 1;
}

void fwi_sessions_pass_time(fwi_sessions *sessions, double seconds)
{
    FWI_EACH_SESSION (sessions, session) {
        excuse_stall(&session->peer, seconds);
        fwi_peer_pass_time(&session->peer, seconds);
        fwi_commands_pass_time(&session->commands, seconds);
        fwi_inbox_pass_time(&session->inbox, seconds);
    }
}
