/* The public functions of a client, which route packets to its modules and keep its clock. */
#include "net/client/client.h"

#include "base/error.h"
#include "base/maths.h"
#include "net/client/client_desc.h"
#include "net/server/switchboard.h"
#include "net/wire/text.h"

#define CONNECT_SECONDS 5
#define RECONNECT_SECONDS 2 /* shorter, since ENet waits ever longer between its own attempts */

enum { MAX_EVENTS_PER_UPDATE = 4096 };

static void free_client(fw_client *client)
{
    fwi_attachments_destroy(&client->of_players, &client->desc);
    fwi_attachments_destroy(&client->of_entities, &client->desc);
    fwi_joining_destroy(&client->joining);
    fwi_game_destroy(&client->game);
    fwi_connection_destroy(&client->connection);
    fwi_pipe_release(client->pipe, FWI_PIPE_CLIENT);
    sodium_memzero(client->texts, fwi_client_desc_text_bytes(client->desc)); /* for the password */
    fwi_free(client->desc.allocator, client);
}

fw_result fw_client_create(const fw_client_desc *desc, fw_client **out_client, fw_error *error)
{
    *out_client = NULL;
    fw_client_desc own;
    fw_result result = fwi_client_desc_resolve(desc, &own, error);
    if (result != FW_OK)
        return result;
    if (sodium_init() < 0)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "libsodium cannot start");
    fw_client *client =
        fwi_alloc_zeroed(&own.allocator, sizeof *client + fwi_client_desc_text_bytes(own));
    if (client && own.local_server)
        client->pipe = fwi_server_add_pipe(own.local_server);
    if (!client || (own.local_server && !client->pipe)) {
        fwi_free(own.allocator, client);
        return FWI_NO_MEMORY(error, "the client");
    }
    client->desc = own;
    if (client->pipe)
        client->desc.transport = fwi_pipe_transport(client->pipe, FWI_PIPE_CLIENT);
    fwi_client_desc_copy_texts(&client->desc, client->texts);
    fwi_connection_init(&client->connection, &client->desc);
    fwi_game_init(&client->game, &client->desc);
    result = fwi_joining_init(&client->joining, &client->desc, &client->connection, &client->game,
                              error);
    if (result == FW_OK)
        *out_client = client;
    else
        free_client(client);
    return result;
}

/* Closes the connection for good. */
static void end(fw_client *client)
{
    if (client->ended)
        return;
    client->ended = true;
    client->streaming = false;
    fwi_connection_close(&client->connection);
    fwi_rejoin_end(&client->rejoin, false);
    if (client->joining.has_played)
        fwi_game_end(&client->game, client->error.message);
    else /* a host that hears of a join expects a world, and later a leave */
        fwi_events_keep_only(&client->game.events, FW_EVENT_MESSAGE);
}

void fw_client_destroy(fw_client *client)
{
    if (!client)
        return;
    end(client);
    free_client(client);
}

/* The first failure is the one that is reported. */
static void fail(fw_client *client, fw_result result, const char *why)
{
    if (client->result == FW_OK)
        client->result = FWI_FAIL(&client->error, result, "%s", why);
}

/* The connection has ended for a reason that may pass, so the client rejoins if it can. */
static void interrupt(fw_client *client, fw_result result, const char *why)
{
    const fw_client_desc *desc = &client->desc;
    fwi_pending_note_interruption(&client->game.pending);
    if (!client->joining.has_played || !desc->transport.reconnect ||
        desc->rejoin_seconds <= FW_NONE) {
        fail(client, result, why);
        return;
    }
    fwi_rejoin_begin(&client->rejoin, result, why);
    fwi_game_suspend(&client->game, why);
    fwi_joining_disconnect(&client->joining);
}

static bool is_connected(const fw_client *client)
{
    return client->result == FW_OK && client->joining.phase != FWI_JOIN_DISCONNECTED;
}

static bool is_playing(const fw_client *client)
{
    return client->result == FW_OK && client->joining.phase == FWI_JOIN_PLAYING;
}

static void try_to_rejoin(fw_client *client, double seconds)
{
    fwi_rejoin *rejoin = &client->rejoin;
    const fwi_rejoin_action action =
        fwi_rejoin_update(rejoin, seconds, is_connected(client), client->desc.rejoin_seconds);
    if (action == FWI_REJOIN_CONNECT)
        fwi_joining_reconnect(&client->joining);
    else if (action == FWI_REJOIN_GIVE_UP)
        fail(client, rejoin->result, rejoin->cause.message);
}

static void read_close(fw_client *client, fwi_packet_kind kind, const uint8_t *text, size_t size)
{
    char why[FWI_REASON_BYTES];
    fwi_text_sanitize(text, size, why, sizeof why);
    fw_error line;
    fwi_explain(&line, "%s: %s",
                is_playing(client) ? "the server ended the connection"
                                   : "the server refused to let the client in",
                why);
    if (kind == FWI_PACKET_CLOSE_RETRY)
        interrupt(client, FW_ERROR_REFUSED, line.message);
    else
        fail(client, kind == FWI_PACKET_CLOSE_NAME_TAKEN ? FW_ERROR_BUSY : FW_ERROR_REFUSED,
             line.message);
}

static fw_result route_message(fw_client *client, fwi_reader *in, fw_error *error)
{
    const fwi_message_kind kind = (fwi_message_kind)fwi_get_count(in, FWI_LAST_MESSAGE);
    if (kind != FWI_MESSAGE_UPDATE || client->joining.phase < FWI_JOIN_AWAITING_START)
        return fwi_joining_read_message(&client->joining, kind, in, error);
    bool start = false;
    const fw_result result = fwi_game_read_update(&client->game, in, &start, error);
    if (start) {
        fwi_joining_finish(&client->joining);
        fwi_rejoin_end(&client->rejoin, true);
    }
    return result;
}

static void read_messages(fw_client *client)
{
    fwi_reader in;
    while (client->result == FW_OK && fwi_connection_next_message(&client->connection, &in)) {
        client->result = route_message(client, &in, &client->error);
        if (!fwi_is_read_whole(&in))
            fail(client, FW_ERROR_NETWORK, "the server sent a message that makes no sense");
    }
}

static void read_packet(fw_client *client, const uint8_t *packet, size_t size)
{
    const fwi_packet_kind kind = (fwi_packet_kind)(size ? packet[0] : 0);
    const fwi_join_phase phase = client->joining.phase;
    if (kind == FWI_PACKET_REFUSAL && phase <= FWI_JOIN_AWAITING_WELCOME) {
        const bool retry = packet[size - 1] == 0;
        read_close(client, retry ? FWI_PACKET_CLOSE_RETRY : kind, packet + 1, size - 1 - retry);
        return;
    }
    if (kind == FWI_PACKET_CHALLENGE && phase == FWI_JOIN_AWAITING_CHALLENGE) {
        client->result = fwi_joining_read_challenge(
            &client->joining, (fwi_reader){packet + 1, size - 1, false}, &client->error);
        return;
    }
    fwi_reader in = fwi_connection_decrypt(&client->connection, packet, size);
    if (in.failed && fwi_is_unreliable(kind))
        return; /* it may only be late, or doubled */
    if (fwi_is_unordered(kind) && phase < FWI_JOIN_AWAITING_START)
        return; /* it has overtaken the entry */
    if (!in.failed && kind == FWI_PACKET_STREAM)
        read_messages(client);
    else if (kind == FWI_PACKET_GAME_DATAGRAM)
        fwi_exchange_read_datagram(&client->game.messages, &in);
    else if (kind == FWI_PACKET_ENTITY_DATAGRAM)
        fwi_remote_entities_read_poses(&client->game.entities, &in);
    else if (!in.failed && kind >= FWI_PACKET_CLOSE)
        read_close(client, kind, in.bytes, in.left);
    else if (!in.failed && phase >= FWI_JOIN_AWAITING_START)
        fwi_game_read_datagram(&client->game, &in);
    if (in.failed)
        fail(client, FW_ERROR_NETWORK, "the server sent a message that is damaged");
}

static void receive(fw_client *client)
{
    const fw_transport *transport = &client->desc.transport;
    fw_peer_event event;
    for (int n = 0; n < MAX_EVENTS_PER_UPDATE && is_connected(client) &&
                    transport->receive(transport->user, &event);
         n++) {
        if (event.kind == FW_PEER_CONNECTED && client->joining.phase == FWI_JOIN_CONNECTING) {
            client->result = fwi_joining_connected(&client->joining, &client->error);
        } else if (event.kind == FW_PEER_MESSAGE) {
            read_packet(client, event.bytes, event.size);
        } else {
            fwi_connection_lose(&client->connection, event.kind);
            break;
        }
    }
}

static void check_timeout(fw_client *client)
{
    const double silence = client->connection.silence;
    if (client->joining.phase == FWI_JOIN_CONNECTING &&
        silence > (client->joining.has_played ? RECONNECT_SECONDS : CONNECT_SECONDS))
        interrupt(client, FW_ERROR_NETWORK, "no server answers");
    else if (silence > FWI_TIMEOUT_SECONDS + 1) /* the server gives its own reason first */
        interrupt(client, FW_ERROR_NETWORK, "the connection to the server was lost");
}

/* Takes the steps that are due, and returns whether there were any. */
static bool step(fw_client *client, const fw_client_input *input, double seconds)
{
    fwi_game_state *game = &client->game;
    const fw_player *self = &game->prediction.player;
    const fw_client_input still = {.yaw = self->yaw, .pitch = self->pitch};
    input = input ? input : &still;
    fwi_prediction_latch_jump(&game->prediction, input->mover.jump);
    client->step_time = fwi_min(client->step_time + seconds, 1);
    const bool due = client->step_time >= FWI_STEP_SECONDS - 1e-9;
    while (client->step_time >= FWI_STEP_SECONDS - 1e-9) {
        client->step_time -= FWI_STEP_SECONDS;
        if (is_playing(client))
            fwi_prediction_step(&game->prediction, input,
                                fwi_pending_sent_on_connection(&game->pending));
    }
    if (is_playing(client))
        fwi_game_interpolate(game, client->step_time * FW_TICK_RATE, seconds);
    return due;
}

static void send_pending(fw_client *client, bool stepped)
{
    fwi_connection *connection = &client->connection;
    fwi_game_state *game = &client->game;
    const fwi_join_phase phase = client->joining.phase;
    if (phase >= FWI_JOIN_AWAITING_ENTRY && (stepped || game->replica.sent_areas == 0))
        fwi_replicated_world_send_areas(&game->replica, connection);
    if (stepped)
        fwi_exchange_flush(&game->messages, connection);
    /* In play, a packet for each frame would exceed the server's rate limit. */
    if (stepped || phase != FWI_JOIN_PLAYING)
        fwi_link_flush(&connection->link, UINT64_MAX);
    /* Datagrams carry the acknowledgements, which even a long welcome may need. */
    if (stepped && phase >= FWI_JOIN_AWAITING_WELCOME) {
        fwi_prediction_write_inputs(&game->prediction, fwi_connection_begin_datagram(connection));
        fwi_connection_send_datagram(connection);
    }
}

/* False when out of memory. */
static bool attach(fw_client *client)
{
    const fw_client_desc *desc = &client->desc;
    if (desc->attachment_size == 0)
        return true;
    fw_player *players = client->game.drawn;
    fw_entity *entities = client->game.entities.drawn.data;
    bool ok = true;
    for (size_t i = 0; i < client->game.drawn_count; i++) {
        players[i].attachment = fwi_attachments_keep(&client->of_players, desc, players[i].id);
        ok &= players[i].attachment != NULL;
    }
    for (size_t i = 0; i < client->game.entities.drawn_count; i++) {
        entities[i].attachment = fwi_attachments_keep(&client->of_entities, desc, entities[i].id);
        ok &= entities[i].attachment != NULL;
    }
    fwi_attachments_sweep(&client->of_players, desc);
    fwi_attachments_sweep(&client->of_entities, desc);
    return ok;
}

fw_result fw_client_update(fw_client *client, const fw_client_input *input, double seconds,
                           fw_error *error)
{
    if (!client)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the client is NULL");
    const fw_transport *transport = &client->desc.transport;
    const fwi_link *link = &client->connection.link;
    seconds =
        fwi_clamp(seconds, 0, 1); /* so that the host's own stall is not taken for a timeout */
    fwi_connection_pass_time(&client->connection, seconds);
    fwi_game_pass_time(&client->game, seconds);
    if (client->result == FW_OK)
        try_to_rejoin(client, seconds);
    const bool was_playing = is_playing(client);
    receive(client);
    if (is_playing(client) && !was_playing)
        seconds = client->step_time = 0; /* the host sees the starting yaw before its first input */
    if (is_connected(client))
        check_timeout(client);
    if (is_connected(client))
        send_pending(client, step(client, input, seconds));
    if (fwi_link_is_out_of_memory(link))
        fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the connection");
    if (is_connected(client) && link->broken)
        interrupt(client, FW_ERROR_NETWORK, "the connection to the server was lost");
    if (is_connected(client) && transport->flush)
        transport->flush(transport->user);
    if (!attach(client))
        fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for an attachment");
    if (client->result != FW_OK) {
        end(client);
        (void)attach(client); /* the player is still shown */
        return FWI_FAIL(error, client->result, "%s", client->error.message);
    }
    client->streaming =
        !client->joining.has_played || fwi_replicated_world_is_streaming(&client->game.replica);
    return FW_OK;
}

fw_result fw_client_edit(fw_client *client, const fw_edit *edit, uint64_t *out_number,
                         fw_error *error)
{
    return fw_client_edit_group(client, edit, 1, out_number, error);
}

fw_result fw_client_edit_group(fw_client *client, const fw_edit *edits, uint32_t count,
                               uint64_t *out_number, fw_error *error)
{
    if (!client)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the client is NULL");
    if (!is_playing(client))
        return FWI_FAIL(error, FW_ERROR_NETWORK, "there is no connection to a server");
    const fw_result result = fwi_game_edit(&client->game, &client->connection, edits, count, error);
    if (result == FW_OK && out_number)
        *out_number = client->game.pending.edits;
    return result;
}

fw_result fw_client_send(fw_client *client, const fw_message *message, fw_error *error)
{
    if (!client)
        return FWI_NULL_HANDLE(error, "the client");
    const fw_result result = fwi_game_message_check(message, error);
    if (result != FW_OK)
        return result;
    if (!is_playing(client))
        return FWI_FAIL(error, FW_ERROR_NETWORK, "there is no connection to a server");
    return fwi_exchange_send(&client->game.messages, &client->connection, message,
                             fwi_game_moment(&client->game), error);
}

bool fw_client_poll(fw_client *client, fw_event *out_event)
{
    if (!client)
        return false;
    /* Events wait until play starts, so that the host has a world and can answer them. */
    const bool is_starting = !client->ended && client->joining.phase == FWI_JOIN_AWAITING_START;
    client->game.events.is_polled = true;
    return !is_starting && fwi_events_poll(&client->game.events, out_event);
}

size_t fw_client_value(const fw_client *client, uint32_t player, const char *key, void *out_bytes,
                       size_t capacity)
{
    const fwi_value_table *table =
        client ? fwi_known_values_of(&client->game.values, player) : NULL;
    return fwi_value_table_get(table, key, out_bytes, capacity);
}

bool fw_client_clock(const fw_client *client, fw_clock *out_clock)
{
    if (!client || !client->game.clock.is_known)
        return false;
    *out_clock = client->game.clock.clock;
    return true;
}

const fw_mover_desc *fw_client_gait(const fw_client *client)
{
    return client ? &client->game.prediction.mover : NULL;
}

const fw_world *fw_client_world(const fw_client *client)
{
    return client && client->joining.has_played ? client->game.replica.world : NULL;
}

const fw_view_desc *fw_client_view_description(const fw_client *client)
{
    return client && client->joining.has_played ? &client->game.replica.view : NULL;
}

const fw_player *fw_client_players(const fw_client *client, size_t *out_count)
{
    *out_count = client ? client->game.drawn_count : 0;
    return client ? client->game.drawn : NULL;
}

fw_client_stats fw_client_statistics(const fw_client *client)
{
    if (!client)
        return (fw_client_stats){0};
    const fwi_download *download = &client->joining.download;
    const fwi_game_state *game = &client->game;
    const fwi_rejoin *rejoin = &client->rejoin;
    return (fw_client_stats){.playing = is_playing(client),
                             .progress = download->progress,
                             .fetched_bytes = download->fetched_bytes,
                             .cached_bytes = download->cached_bytes,
                             .edits = game->pending.edits,
                             .answered = game->pending.answered,
                             .saved = game->pending.saved,
                             .refusals = game->pending.refusals,
                             .refused = game->pending.refused,
                             .refusal = game->pending.refusal,
                             .corrections = game->prediction.corrections,
                             .desynced = game->replica.desynced,
                             .streaming = client->streaming,
                             .save_failing = game->save_failing && !client->ended,
                             .interruption = rejoin->active ? rejoin->cause.message : NULL,
                             .rejoins = rejoin->successes,
                             .lost = game->pending.lost};
}
