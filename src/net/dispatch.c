/* Sends each player its update, and a snapshot of itself and those nearby. */
#include "net/server.h"

#include "base/maths.h"

#define LONGEST_WAIT_SECONDS 15
#define WINDOW_SECONDS 0.25

enum { MOST_NEWS_BYTES = 512 * 1024, RINGS = 256 };

/* What waits meanwhile is bounded, so a slow client costs the others nothing. */
static void send_update(fw_server *server, fwi_session *session)
{
    fwi_writer *items = &session->interest.items, *news = &session->news;
    session->link.broken |= items->failed || news->failed;
    if (fwi_link_backlog(&session->link) >= session->window) {
        if (server->now - session->flushed_at > LONGEST_WAIT_SECONDS ||
            news->size > MOST_NEWS_BYTES)
            fwi_session_end(session, FWI_INTERRUPTION, "it is too slow to keep up");
        return;
    }
    session->flushed_at = server->now;
    session->urgent = false;
    if (items->size + news->size == 0)
        return;
    fwi_writer *update = fwi_message_begin(&server->scratch, FWI_UPDATE);
    fwi_put_bytes(update, items->buffer.data, items->size);
    fwi_put_bytes(update, news->buffer.data, news->size);
    fwi_stream_add(&session->link.outbox, update, server->packer);
    items->size = news->size = 0;
    session->interest.last_key = (fwi_record_key){0};
}

/* Puts each player in a ring by its distance, and returns the first that does not fit whole. */
static uint32_t rank_by_distance(fw_server *server, const fwi_session *session, uint32_t count,
                                 uint32_t *out_spare)
{
    uint32_t sizes[RINGS] = {0}, ring = 0;
    for (struct fwi_whereabouts *w = server->whereabouts; w < server->whereabouts + count; w++) {
        const fw_vec3 apart = fwi_along(w->position, session->player.mover.position, -1);
        w->ring = w->peer == session->link.peer
                      ? FWI_NEARBY_METRES
                      : (uint16_t)fwi_min(sqrt(fwi_dot(apart, apart)), FWI_NEARBY_METRES);
        sizes[w->ring]++;
    }
    for (*out_spare = FWI_MOST_NEARBY; ring < FWI_NEARBY_METRES && sizes[ring] <= *out_spare;
         ring++)
        *out_spare -= sizes[ring];
    *out_spare = ring < FWI_NEARBY_METRES ? *out_spare : 0;
    return ring;
}

static struct fwi_whereabouts whereabouts_of(const fwi_session *session)
{
    const fw_player *player = &session->player;
    const fwi_input look =
        fwi_input_pack(&(fw_client_input){.yaw = player->yaw, .pitch = player->pitch});
    return (struct fwi_whereabouts){
        player->mover.position, (uint16_t)session->link.peer, 0,
        (uint16_t)((uint32_t)player->mover.stance << 12 | session->link.peer),
        (uint16_t)((uint8_t)look.pitch << 8 | look.yaw)};
}

static void put_neighbour(const struct fwi_whereabouts *other, fw_vec3 from, fwi_writer *out)
{
    const fw_vec3 apart = fwi_along(other->position, from, -1);
    const double metres[] = {apart.x, apart.y, apart.z};
    uint64_t packed = other->head;
    for (size_t k = 0; k < FWI_COUNT(metres); k++)
        packed |= (uint64_t)(uint16_t)fwi_floor(metres[k] * FWI_UNITS_PER_METRE + 0.5)
                  << 16 * (k + 1);
    fwi_put_fixed(out, packed, 8);
    fwi_put_fixed(out, other->angles, 2);
}

static void send_snapshot(fw_server *server, fwi_session *session, uint32_t count)
{
    fwi_writer *out = fwi_message_begin(&server->scratch, 0);
    fwi_put_count(out, server->tick);
    fwi_put_count(out, session->inputs_done);
    fwi_mover_write(&session->player.mover, out);
    uint32_t spare;
    const uint32_t edge = rank_by_distance(server, session, count, &spare);
    for (const struct fwi_whereabouts *w = server->whereabouts; w < server->whereabouts + count;
         w++) {
        if (w->ring > edge || (w->ring == edge && spare == 0))
            continue;
        spare -= w->ring == edge;
        put_neighbour(w, session->player.mover.position, out);
    }
    if (!out->failed)
        fwi_link_send(&session->link, FWI_DATAGRAM, out->buffer.data, out->size);
}

void fwi_dispatch_tick(fw_server *server)
{
    uint32_t count = 0;
    FWI_EACH_PLAYER(server, session)
    {
        server->whereabouts[count++] = whereabouts_of(session);
    }
    FWI_EACH_PLAYER(server, session)
    {
        const bool due = server->tick >= session->snapshot_tick;
        if (due || session->urgent)
            send_update(server, session);
        fwi_link_pump(&session->link, session->window);
        if (due)
            send_snapshot(server, session, count);
        while (session->snapshot_tick <= server->tick)
            session->snapshot_tick += FWI_TICKS_PER_SNAPSHOT;
    }
}

/*
 * A window holds twice what its client has taken in the last WINDOW_SECONDS. So it grows until the
 * path is full, and a verdict waits only about that long behind the records that are streaming.
 */
void fwi_dispatch_streams(fw_server *server)
{
    const double decay = exp((server->windows_sized_at - server->now) / WINDOW_SECONDS);
    server->windows_sized_at = server->now;
    server->has_unsent = false;
    server->stats.queued_bytes = 0;
    for (uint32_t peer = 0; peer < server->session_end; peer++) {
        fwi_session *session = server->sessions[peer];
        if (!fwi_has_joined(session))
            continue;
        session->recent_bytes = session->recent_bytes > 1 ? session->recent_bytes * decay : 0;
        session->window =
            (uint64_t)fwi_min(FWI_SMALLEST_WINDOW + 2 * session->recent_bytes, FWI_LARGEST_WINDOW);
        if (session->stage == FWI_LOADING)
            fwi_admission_send_parts(server, session);
        fwi_link_pump(&session->link, session->window);
        server->has_unsent |= session->link.outbox_done < session->link.outbox.size;
        server->stats.queued_bytes +=
            fwi_link_backlog(&session->link) + session->interest.items.size + session->news.size;
    }
}

void fwi_dispatch_last_news(fw_server *server, fwi_session *session)
{
    send_update(server, session);
    fwi_link_pump(&session->link, session->window);
}

void fwi_dispatch_save_state(const fw_server *server, fwi_session *session)
{
    fwi_put_fixed(&session->news, FWI_ITEM_SAVE_FAILING, 1);
    fwi_put_count(&session->news, server->save_failing);
}

void fw_server_set_save_failing(fw_server *server, bool failing)
{
    if (server->save_failing == failing)
        return;
    server->save_failing = failing;
    FWI_EACH_PLAYER(server, session)
    {
        fwi_dispatch_save_state(server, session);
    }
}
