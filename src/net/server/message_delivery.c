#include "net/server/message_delivery.h"

enum {
    BUSY_OUTBOX_BYTES = 4 << 20,
    MAX_OUTBOX_BYTES = 16 << 20,
    DATAGRAM_BYTES_PER_TICK = 64 * 1024,
    DATAGRAM_OVERHEAD = 64,            /* of the encryption and the transport */
    FRAGMENT_BYTES_PER_TICK = 1 << 20, /* for all players together */
    MAX_SHARE_BYTES = 128 * 1024,
    MIN_BYTES_UNDER_WAY = 16 * 1024
};

static bool is_near(fwi_recipients recipients, const fwi_session *session)
{
    const fw_vec3 apart = fwi_along(session->player.mover.position, recipients.place, -1);
    return fwi_dot(apart, apart) <= recipients.radius * recipients.radius;
}

static bool is_busy(const fwi_session *session, const fw_message *message)
{
    return fwi_goes_in_datagram(message) ? session->datagram_bytes >= DATAGRAM_BYTES_PER_TICK
                                         : session->outbox.bytes >= BUSY_OUTBOX_BYTES;
}

/* The sessions that get a message. */
typedef struct recipient_list {
    fwi_session *sessions[FW_MAX_PEERS];
    uint32_t count;
} recipient_list;

static fw_result send_datagrams(const recipient_list *list, const fw_message *message,
                                fwi_writer *scratch, fw_error *error)
{
    fwi_message_datagram_write(message, 0, fwi_packet_begin(scratch));
    if (scratch->failed)
        return FWI_NO_MEMORY(error, "the message");
    for (uint32_t i = 0; i < list->count; i++) {
        fwi_session *session = list->sessions[i];
        if (is_busy(session, message))
            continue;
        session->datagram_bytes += scratch->size + DATAGRAM_OVERHEAD;
        fwi_link_send(&session->peer.link, FWI_PACKET_GAME_DATAGRAM, scratch->buffer.data,
                      scratch->size);
    }
    return FW_OK;
}

static fw_result add_to_outboxes(const recipient_list *list, const fw_allocator *allocator,
                                 const fw_message *message, fw_error *error)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (!fwi_outbox_reserve(&list->sessions[i]->outbox))
            return FWI_NO_MEMORY(error, "the message");
    fwi_shared_message *shared = fwi_message_share(allocator, message, (fwi_moment){0});
    if (!shared)
        return FWI_NO_MEMORY(error, "the message");
    for (uint32_t i = 0; i < list->count; i++) {
        fwi_session *session = list->sessions[i];
        if (message->unreliable && is_busy(session, message))
            continue;
        if (session->outbox.bytes >= MAX_OUTBOX_BYTES)
            fwi_peer_close_as(&session->peer, FWI_PACKET_CLOSE_RETRY, "it is too slow to keep up");
        else
            fwi_outbox_add(&session->outbox, shared);
    }
    fwi_shared_message_release(allocator, shared);
    return FW_OK;
}

fw_result fwi_deliver(const fwi_sessions *sessions, fwi_recipients recipients,
                      const fw_message *message, fwi_writer *scratch, fw_error *error)
{
    const fw_result result = fwi_game_message_check(message, error);
    if (result != FW_OK)
        return result;
    recipient_list list;
    list.count = 0;
    if (recipients.only) {
        list.sessions[list.count++] = recipients.only;
    } else {
        FWI_EACH_PLAYER (sessions, session) {
            if (is_near(recipients, session))
                list.sessions[list.count++] = session;
        }
    }
    bool all_are_busy = list.count > 0;
    for (uint32_t i = 0; i < list.count && all_are_busy; i++)
        all_are_busy = is_busy(list.sessions[i], message);
    if (all_are_busy)
        return FWI_FAIL(error, FW_ERROR_BUSY, "too many messages await %s already",
                        recipients.only ? "that player" : "those players");
    return fwi_goes_in_datagram(message)
               ? send_datagrams(&list, message, scratch, error)
               : add_to_outboxes(&list, sessions->allocator, message, error);
}

size_t fwi_delivery_share(const fwi_sessions *sessions)
{
    uint32_t waiting = 0;
    FWI_EACH_PLAYER (sessions, session)
        waiting += !fwi_outbox_is_empty(&session->outbox);
    return fwi_minu(FRAGMENT_BYTES_PER_TICK / fwi_maxu(waiting, 1), MAX_SHARE_BYTES);
}

/*
 * Whatever follows in the stream waits behind the fragments. So no more are under way than the
 * client has lately taken in half a second, but one always goes, so that records cannot starve
 * them.
 */
void fwi_delivery_add_fragments(fwi_session *session, size_t share)
{
    const fwi_peer *peer = &session->peer;
    const double most = (double)(peer->window - FWI_MIN_WINDOW + MIN_BYTES_UNDER_WAY);
    const size_t room = (size_t)fwi_max(
        fwi_min(most - (double)fwi_link_backlog(&peer->link), (double)share), FWI_FRAGMENT_BYTES);
    const fwi_writer *items = &session->updates.others;
    for (const size_t start = items->size;
         !fwi_outbox_is_empty(&session->outbox) && !items->failed && items->size - start < room;)
        (void)fwi_outbox_write_fragment(&session->outbox,
                                        fwi_update_add(&session->updates, FWI_ITEM_FRAGMENT));
}
