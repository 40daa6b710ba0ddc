/* A server's life, its connections and its clock. */
#include "net/server.h"

#include "base/maths.h"
#include "world/lifetime.h"

/* A client sends a datagram each tick, and a frame for its edits. The burst outlasts a silence. */
#define PACKETS_PER_SECOND 150
#define PACKET_BURST 1000
#define GUESSES_PER_SECOND 2
#define GUESS_BURST 20
#define LOADING_SILENCE_SECONDS 120 /* making a large world blocks a client */
#define CLOCK_TOLERANCE 1.02        /* a client's clock may run this much faster */

enum { MOST_EVENTS_PER_UPDATE = 16384 };

FWI_PRINTF(3, 0)
static void end_session(fwi_session *session, fwi_packet_kind farewell, const char *format,
                        va_list arguments)
{
    if (*session->farewell)
        return;
    (void)vsnprintf(session->farewell, sizeof session->farewell, format, arguments);
    session->farewell_kind = farewell;
}

void fwi_session_dismiss(fwi_session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end_session(session, FWI_FAREWELL, format, arguments);
    va_end(arguments);
}

void fwi_session_end(fwi_session *session, fwi_packet_kind farewell, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end_session(session, farewell, format, arguments);
    va_end(arguments);
}

static fw_result resolve(const fw_server_desc *given, fw_server_desc *out, fw_error *error)
{
    *out = given ? *given : (fw_server_desc){0};
    out->max_players = out->max_players ? out->max_players : 256;
    out->reach = out->reach == 0 ? 12 : out->reach;
    out->edit_rate = out->edit_rate == 0 ? 20 : out->edit_rate;
    if (!out->transport.receive || !out->transport.send || !out->transport.drop)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a transport needs receive, send and drop");
    if (out->max_players > FW_MAX_PEERS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "max_players is %u; the limit is %d",
                        out->max_players, FW_MAX_PEERS);
    if (!(out->reach > 0 && out->reach <= 256 && out->edit_rate > 0 && out->edit_rate <= 100))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "reach must be above 0 and at most 256, and edit_rate at most 100");
    if (out->password && !*out->password)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the password is empty");
    return FW_OK;
}

static fw_result start(fw_server *server, const fw_server_desc *desc, fw_error *error)
{
    fwi_mirror_begin(server->world);
    server->watching = fwi_mirror_watch(server->world, true);
    fwi_mirror_end(server->world);
    if (!server->watching)
        return FWI_FAIL(error, FW_ERROR_BUSY, "the world has a server already");
    server->packer = ZSTD_createCCtx();
    if (!server->packer)
        return FWI_NO_MEMORY(error, "the server");
    const fw_collider_desc room = {.memory_mb = 16 + desc->max_players / 32};
    fw_result result = fw_collider_create(server->world, &room, &server->collider, error);
    if (result == FW_OK)
        result = fwi_mover_desc_check(server->collider, &desc->mover, error);
    if (result == FW_OK && desc->key_file)
        result = fwi_identity_load(desc->key_file, &server->identity, error);
    if (result == FW_OK && !desc->roster) {
        result = fw_roster_create(&(fw_roster_desc){.allocator = *server->allocator},
                                  &server->own_roster, error);
        server->desc.roster = server->own_roster;
    }
    return result == FW_OK ? fwi_admission_init(server, desc, error) : result;
}

fw_result fw_server_create(fw_world *world, const fw_server_desc *desc, fw_server **out_server,
                           fw_error *error)
{
    *out_server = NULL;
    fw_server_desc own;
    fw_result result = fwi_world_check_open(world, error);
    if (result == FW_OK)
        result = resolve(desc, &own, error);
    if (result != FW_OK)
        return result;
    if (sodium_init() < 0)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "libsodium cannot start");
    const fw_allocator *allocator = &fw_world_description(world)->allocator;
    fw_server *server = fwi_alloc_zeroed(allocator, sizeof *server);
    if (!server)
        return FWI_NO_MEMORY(error, "the server");
    server->world = world;
    fwi_world_add_user(world);
    server->allocator = allocator;
    server->desc = own;
    server->desc.password = server->desc.key_file = NULL;
    server->desc.view = NULL;
    server->guess_credit = GUESS_BURST;
    server->welcome = server->parts = server->part_ends = server->scratch =
        (fwi_writer){.allocator = allocator};
    result = start(server, &own, error);
    if (result == FW_OK)
        *out_server = server;
    else
        fw_server_destroy(server);
    return result;
}

/* `connected` is false if the transport has lost it already. */
static void remove_session(fw_server *server, uint32_t peer, bool connected)
{
    fwi_session *session = server->sessions[peer];
    const fw_server_desc *desc = &server->desc;
    if (connected) {
        const bool trusted = session->stage > FWI_CHALLENGED || session->link.received[0] > 0;
        const bool with_zero = !trusted && session->farewell_kind == FWI_INTERRUPTION;
        fwi_link_send(&session->link, trusted ? session->farewell_kind : FWI_REFUSAL,
                      session->farewell, strlen(session->farewell) + with_zero);
        desc->transport.drop(desc->transport.user, peer);
    }
    server->sessions[peer] = NULL;
    if (session->stage == FWI_PLAYING) {
        server->stats.players--;
        fwi_admission_announce(server, session, false);
        if (desc->hooks.left)
            desc->hooks.left(desc->hooks.user, &session->player, session->farewell);
    } else if (desc->logger.warn) {
        fw_error line;
        fwi_explain(&line, "a client did not join: %s", session->farewell);
        desc->logger.warn(desc->logger.user, line.message);
    }
    fwi_link_destroy(&session->link);
    fwi_interest_destroy(&session->interest);
    fwi_free(*server->allocator, session->news.buffer.data);
    fwi_free(*server->allocator, session);
}

static void remove_dismissed(fw_server *server)
{
    for (uint32_t peer = 0; peer < server->session_end; peer++) {
        fwi_session *session = server->sessions[peer];
        if (session && session->link.broken)
            fwi_session_dismiss(session, "no more could be queued for it");
        if (session && *session->farewell)
            remove_session(server, peer, true);
    }
    while (server->session_end > 0 && !server->sessions[server->session_end - 1])
        server->session_end--;
    if (server->desc.transport.flush)
        server->desc.transport.flush(server->desc.transport.user);
}

static void end_all_sessions(fw_server *server)
{
    for (uint32_t peer = 0; peer < server->session_end; peer++)
        if (server->sessions[peer])
            fwi_session_end(server->sessions[peer], FWI_INTERRUPTION, "the server has stopped");
    remove_dismissed(server);
}

void fw_server_destroy(fw_server *server)
{
    if (!server)
        return;
    FWI_EACH_PLAYER(server, session)
    {
        fwi_dispatch_last_news(server, session);
    }
    end_all_sessions(server);
    fwi_mirror_begin(server->world);
    if (server->watching)
        fwi_mirror_watch(server->world, false);
    fwi_mirror_end(server->world);
    fw_collider_destroy(server->collider);
    ZSTD_freeCCtx(server->packer);
    const fwi_writer *writers[] = {&server->welcome, &server->parts, &server->part_ends,
                                   &server->scratch};
    for (size_t i = 0; i < FWI_COUNT(writers); i++)
        fwi_free(*server->allocator, writers[i]->buffer.data);
    fw_roster_destroy(server->own_roster);
    sodium_memzero(server->password_key, sizeof server->password_key);
    sodium_memzero(&server->identity, sizeof server->identity);
    const fw_world *world = server->world;
    fwi_free(*server->allocator, server);
    fwi_world_remove_user(world);
}

const char *fw_server_key(const fw_server *server)
{
    return server->identity.key;
}

fw_roster *fw_server_roster(const fw_server *server)
{
    return server->desc.roster;
}

static void add_session(fw_server *server, uint32_t peer)
{
    fwi_session *session = server->sessions[peer] =
        fwi_alloc_zeroed(server->allocator, sizeof *session);
    if (!session) {
        server->desc.transport.drop(server->desc.transport.user, peer);
        return;
    }
    fwi_link_init(&session->link, &server->desc.transport, peer, server->allocator);
    fwi_interest_init(&session->interest, server->allocator);
    session->news.allocator = server->allocator;
    session->window = FWI_SMALLEST_WINDOW;
    session->connected_at = session->heard_at = server->now;
    session->packet_credit = PACKET_BURST;
    server->session_end = fwi_maxu(server->session_end, peer + 1);
}

static void read_messages(fw_server *server, fwi_session *session)
{
    fwi_reader in;
    while (!*session->farewell && fwi_link_next(&session->link, FWI_MOST_FROM_CLIENT, NULL, &in)) {
        const fwi_message_kind kind = (fwi_message_kind)fwi_get_count(&in, FWI_AREAS);
        if (kind == FWI_EDIT && session->stage == FWI_PLAYING)
            fwi_referee_edit(server, session, &in);
        else if (kind == FWI_AREAS && session->stage == FWI_PLAYING)
            fwi_interest_read_areas(&session->interest, &in);
        else
            fwi_admission_message(server, session, kind, &in);
        if (!fwi_is_read_whole(&in))
            fwi_session_dismiss(session, "it sent a message that makes no sense");
    }
}

static void read_datagram(fwi_session *session, fwi_reader in)
{
    fwi_link *link = &session->link;
    const uint64_t acknowledged = fwi_get_count(&in, link->bytes_out);
    if (acknowledged > link->bytes_acknowledged) {
        session->recent_bytes += (double)(acknowledged - link->bytes_acknowledged);
        link->bytes_acknowledged = acknowledged;
    }
    fwi_referee_inputs(session, &in);
    if (!fwi_is_read_whole(&in))
        fwi_session_dismiss(session, "it sent a datagram that makes no sense");
}

static void read_packet(fw_server *server, fwi_session *session, const uint8_t *packet, size_t size)
{
    if (--session->packet_credit < 0) {
        fwi_session_dismiss(session, "it sent too many messages");
        return;
    }
    if (size > 0 && packet[0] == FWI_HELLO && session->stage == FWI_CONNECTED) {
        fwi_admission_hello(session, (fwi_reader){packet + 1, size - 1, false});
        return;
    }
    const bool datagram = size > 0 && size <= FW_MAX_DATAGRAM && packet[0] == FWI_DATAGRAM;
    if (datagram && session->stage <= FWI_CHALLENGED)
        return; /* it would tell whether a password was right, with no charge for the guess */
    const fwi_reader in = fwi_link_open(&session->link, packet, size, server->room);
    if (in.failed && session->stage == FWI_CHALLENGED && server->has_password) {
        server->guess_credit--;
        fwi_session_dismiss(session, "the password is wrong");
    } else if (in.failed && !datagram) {
        fwi_session_dismiss(session, "it sent a message that is damaged or out of turn");
    } else if (!in.failed) {
        session->heard_at = server->now;
        if (datagram)
            read_datagram(session, in);
        else if (packet[0] == FWI_FRAME)
            read_messages(server, session);
        else
            fwi_session_dismiss(session, "it quit");
    }
}

static void receive(fw_server *server)
{
    const fw_transport *transport = &server->desc.transport;
    fw_peer_event event;
    for (int n = 0; n < MOST_EVENTS_PER_UPDATE && transport->receive(transport->user, &event);
         n++) {
        if (event.peer >= FW_MAX_PEERS) {
            transport->drop(transport->user, event.peer);
            continue;
        }
        fwi_session *session = server->sessions[event.peer];
        if (session && event.kind != FW_PEER_MESSAGE) {
            fwi_session_dismiss(session, "its connection was lost");
            remove_session(server, event.peer, false);
        } else if (session && !*session->farewell) {
            read_packet(server, session, event.bytes, event.size);
        }
        if (event.kind == FW_PEER_CONNECTED)
            add_session(server, event.peer);
    }
}

static void earn(double *credit, double earned, double most)
{
    *credit = fwi_min(*credit + earned, most);
}

static void pass_time(fw_server *server, double seconds)
{
    const double edit_rate = server->desc.edit_rate;
    server->now += seconds;
    earn(&server->guess_credit, seconds * GUESSES_PER_SECOND, GUESS_BURST);
    for (uint32_t peer = 0; peer < server->session_end; peer++) {
        fwi_session *session = server->sessions[peer];
        if (!session)
            continue;
        earn(&session->packet_credit, seconds * PACKETS_PER_SECOND, PACKET_BURST);
        earn(&session->input_credit, seconds * FW_TICK_RATE * CLOCK_TOLERANCE, 1.5 * FW_TICK_RATE);
        earn(&session->edit_credit, seconds * edit_rate, 2 * edit_rate + 1);
    }
}

static void dismiss_the_silent(fw_server *server)
{
    for (uint32_t peer = 0; peer < server->session_end; peer++) {
        fwi_session *session = server->sessions[peer];
        if (!session)
            continue;
        const bool loading = session->stage == FWI_WELCOMED || session->stage == FWI_LOADING;
        const double since =
            session->stage < FWI_WELCOMED ? session->connected_at : session->heard_at;
        if (server->now - since > (loading ? LOADING_SILENCE_SECONDS : FWI_SILENCE_SECONDS))
            fwi_session_end(session, FWI_INTERRUPTION,
                            session->stage == FWI_GREETED ? "the server is too busy"
                                                          : "it stopped answering");
    }
}

double fw_server_update(fw_server *server, double seconds)
{
    pass_time(server, fwi_clamp(seconds, 0, 3600));
    if (fwi_world_check_open(server->world, NULL) != FW_OK) {
        end_all_sessions(server); /* their edits could no longer be saved */
        return FWI_STEP_SECONDS;
    }
    receive(server);
    const bool ticks = server->now >= server->next_tick_at - 1e-9;
    if (ticks) {
        /* Players move by their inputs, so ticks that are overdue need no making up. */
        const double due = floor((server->now - server->next_tick_at) * FW_TICK_RATE + 1e-6) + 1;
        server->next_tick_at += due * FWI_STEP_SECONDS;
        server->tick += (uint64_t)due;
        server->stats.ticks++;
        dismiss_the_silent(server);
        fwi_admission_tick(server);
        fwi_ownership_tick(server);
        FWI_EACH_PLAYER(server, session)
        {
            fwi_referee_tick(server, session);
        }
        fwi_interest_tick(server);
        fwi_dispatch_tick(server);
    }
    if (ticks || server->has_unsent)
        fwi_dispatch_streams(server);
    remove_dismissed(server);
    return server->next_tick_at - server->now;
}

void fw_server_players(const fw_server *server, fw_player_visitor visit, void *user)
{
    FWI_EACH_PLAYER(server, session)
    {
        if (!visit(user, &session->player))
            return;
    }
}

static fw_result find_player(const fw_server *server, uint32_t id, fwi_session **out,
                             fw_error *error)
{
    FWI_EACH_PLAYER(server, session)
    {
        *out = session;
        if (session->player.id == id)
            return FW_OK;
    }
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no player has the id %u", id);
}

fw_result fw_server_move(fw_server *server, uint32_t id, const fw_mover *mover, fw_error *error)
{
    if (!fwi_mover_is_sound(mover))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a player must be within %g m of the origin, at up to %g m/s",
                        FW_MAX_COORDINATE, FW_MAX_SPEED);
    fwi_session *session;
    const fw_result result = find_player(server, id, &session, error);
    if (result == FW_OK)
        session->player.mover = *mover;
    return result;
}

fw_result fw_server_kick(fw_server *server, uint32_t id, const char *why, fw_error *error)
{
    fwi_session *session;
    const fw_result result = find_player(server, id, &session, error);
    if (result == FW_OK)
        fwi_session_dismiss(session, "%s", why && *why ? why : "it was sent away");
    return result;
}

fw_server_stats fw_server_statistics(const fw_server *server)
{
    return server->stats;
}
