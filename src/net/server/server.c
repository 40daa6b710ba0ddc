/* A server's life: it routes packets to its modules, runs them each tick, and has them saved. */
#include "net/server/server.h"

#include "net/server/saved_positions.h"
#include "world/lifetime.h"

#define STORE_POSITIONS_SECONDS 4.8

enum { MAX_EVENTS_PER_UPDATE = 16384 };

static fwi_message_rates message_rates(const fw_server_desc *desc)
{
    return (fwi_message_rates){desc->message_rate, desc->message_byte_rate};
}

static bool is_whole_or_absent(const fw_storage *s)
{
    const int functions = !!s->get + !!s->put + !!s->keys + !!s->commit + !!s->poll + !!s->wait;
    return functions == 0 || functions == 6;
}

static fw_result resolve_desc(const fw_server_desc *given, fw_server_desc *out, fw_error *error)
{
    *out = given ? *given : (fw_server_desc){0};
    out->max_players = out->max_players ? out->max_players : 256;
    out->reach = out->reach == 0 ? 12 : out->reach;
    out->edit_rate = out->edit_rate == 0 ? 20 : out->edit_rate;
    out->message_rate = out->message_rate == 0 ? 100 : out->message_rate;
    out->message_byte_rate = out->message_byte_rate == 0 ? 128000 : out->message_byte_rate;
    const fw_transport *transport = &out->transport;
    if (!transport->receive != !transport->send || !transport->send != !transport->drop)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a transport needs receive, send and drop");
    if (out->max_players > FW_MAX_PEERS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "max_players is %u; the limit is %d",
                        out->max_players, FW_MAX_PEERS);
    if (!(out->reach > 0 && out->reach <= 256 && out->edit_rate > 0 && out->edit_rate <= 100))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "reach must be above 0 and at most 256, and edit_rate at most 100");
    if (!fwi_message_rates_are_valid(message_rates(out)))
        return FWI_FAIL(
            error, FW_ERROR_INVALID_ARGUMENT,
            "message_rate must be from 1 to 1000, and message_byte_rate from 1e3 to 1e7");
    if (!is_whole_or_absent(&out->storage))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a server's storage needs get, put, keys, commit, poll and wait");
    if (out->password && !*out->password)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the password is empty");
    return FW_OK;
}

/* Puts into the storage all that must be in one commit with the world's edits. */
static fw_result prepare_commit(void *user, fw_error *error)
{
    fw_server *server = user;
    fw_result result = fwi_accounts_store(&server->accounts, error);
    if (result == FW_OK)
        result = fwi_shared_clock_store(&server->clock, server->storage, server->sessions.allocator,
                                        error);
    if (result == FW_OK)
        result = fwi_entity_storage_put(&server->entities.storage, &server->entities.table, error);
    if (server->now - server->positions_stored_at >= STORE_POSITIONS_SECONDS) {
        server->positions_stored_at = server->now;
        FWI_EACH_PLAYER (&server->sessions, session) {
            if (result == FW_OK)
                result = fwi_position_store(server->storage, &session->player, error);
        }
    }
    return result;
}

static fwi_save_needs save_needs(const fw_server *server)
{
    return (fwi_save_needs){server->now, fw_server_mark(server),
                            server->accounts.has_unstored || server->clock.is_unstored ||
                                fwi_entities_are_unstored(&server->entities.table),
                            fwi_events_await_host(&server->events)};
}

static void report_saving(fw_server *server)
{
    fw_server_saved(server, server->autosave.durable_mark);
    fw_server_set_save_failing(server, server->autosave.is_failing);
}

fw_result fw_server_commit(fw_server *server, fw_error *error)
{
    if (!server)
        return FWI_NULL_HANDLE(error, "the server");
    if (!server->storage)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the server has no storage to commit to");
    server->positions_stored_at = -INFINITY;
    fwi_entities_store_all_next(&server->entities.table);
    const fw_result result = fwi_autosave_now(&server->autosave, save_needs(server), error);
    report_saving(server);
    return result;
}

static fw_result start(fw_server *server, fw_error *error)
{
    const fw_allocator *allocator = &fw_world_description(server->world)->allocator;
    fw_server_desc *desc = &server->desc;
    desc->transport = fwi_switchboard_init(&server->switchboard, desc->transport);
    fwi_sessions_init(&server->sessions, &desc->transport, allocator);
    const fw_storage *storage = desc->storage.get ? &desc->storage : NULL;
    server->events = (fwi_event_queue){.allocator = allocator, .logger = &desc->logger};
    server->accounts = (fwi_accounts){.allocator = allocator, .storage = storage};
    server->autosave = (fwi_autosave){storage, &desc->logger, prepare_commit, .user = server};
    fwi_admission_init(&server->admission, allocator);
    if (!fwi_sender_init(&server->sender, &server->accounts, allocator))
        return FWI_NO_MEMORY(error, "the server");
    fw_result result = fwi_replicator_start(&server->replicator, server->world, error);
    if (result == FW_OK)
        result =
            fwi_simulation_start(&server->simulation, server->world, &server->events, desc, error);
    if (result == FW_OK)
        result = fwi_moving_blocks_start(&server->moving_blocks, server->world, desc, error);
    if (result == FW_OK)
        result = fwi_admission_start(&server->admission, &server->simulation, &server->accounts,
                                     desc, error);
    if (result == FW_OK)
        result = fwi_shared_clock_start(&server->clock, storage, desc, error);
    if (result == FW_OK)
        result = fwi_entities_start(&server->entities, server->world, server->simulation.preparer,
                                    desc, storage, &server->events, error);
    if (result == FW_OK) /* a server that could not start commits nothing */
        server->storage = storage;
    desc->password = desc->key_file = NULL; /* the caller may free these five now */
    desc->view = NULL;
    desc->sim = NULL;
    desc->clock = NULL;
    return result;
}

fw_result fw_server_create(fw_world *world, const fw_server_desc *desc, fw_server **out_server,
                           fw_error *error)
{
    *out_server = NULL;
    fw_server_desc own;
    fw_result result = fwi_world_check_open(world, error);
    if (result == FW_OK)
        result = resolve_desc(desc, &own, error);
    if (result != FW_OK)
        return result;
    if (sodium_init() < 0)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "libsodium cannot start");
    fw_server *server = fwi_alloc_zeroed(&fw_world_description(world)->allocator, sizeof *server);
    if (!server)
        return FWI_NO_MEMORY(error, "the server");
    server->world = world;
    server->desc = own;
    result = start(server, error);
    if (result == FW_OK)
        *out_server = server;
    else
        fw_server_destroy(server);
    return result;
}

static void send_save_state(const fw_server *server, fwi_session *session)
{
    fwi_put_count(fwi_update_add(&session->updates, FWI_ITEM_SAVE_FAILING), server->save_failing);
}

static void on_player_entered(fw_server *server, fwi_session *session)
{
    server->player_count++;
    fwi_commands_start(&session->commands, server->desc.edit_rate);
    /* Players are due on different ticks, which spreads the work. */
    fwi_update_queue_start(&session->updates,
                           server->tick + session->player.id % FWI_TICKS_PER_STATE, server->now);
    session->gait = server->desc.mover;
    fwi_inbox_start(&session->inbox, &server->events, &session->player,
                    message_rates(&server->desc), &session->updates);
    fwi_shared_clock_send(&server->clock, session);
    if (server->save_failing)
        send_save_state(server, session);
    if (session->rejoining) { /* its client has the records and the edits of its last connection */
        fwi_record_stream_reset(&session->records, server->world);
        fwi_save_acks_await(&session->save_acks, fw_server_mark(server));
    }
    fwi_broadcast_join(&server->sessions, session);
}

static void queue_left_event(fw_server *server, const fwi_session *session)
{
    fwi_kept_event *kept = session->left_event;
    if (!kept)
        return;
    const char *why = memcpy(kept->payload, session->peer.close_reason, FWI_REASON_BYTES);
    kept->event = (fw_event){.kind = FW_EVENT_LEFT, .player = session->player, .why = why};
    fwi_events_push(&server->events, kept);
}

static void on_player_left(fw_server *server, fwi_session *session)
{
    const fw_server_hooks *hooks = &server->desc.hooks;
    server->player_count--;
    fwi_broadcast_leave(&server->sessions, session);
    fwi_inbox_end(&session->inbox, server->simulation.time);
    queue_left_event(server, session);
    fw_error cause;
    if (server->storage && fwi_position_store(server->storage, &session->player, &cause) != FW_OK)
        fwi_warn(&server->desc.logger, &cause);
    if (hooks->left)
        hooks->left(hooks->user, &session->player, session->peer.close_reason);
}

/* The session must be closing, so that loops over the players pass it by. */
static void remove_session(fw_server *server, fwi_session *session)
{
    if (session->stage == FWI_SESSION_PLAYING) {
        on_player_left(server, session);
    } else {
        fw_error line;
        fwi_explain(&line, "a client did not join: %s", session->peer.close_reason);
        fwi_warn(&server->desc.logger, &line);
    }
    if (session->account) /* no event has the id of a player who was refused */
        fwi_accounts_close(&server->accounts, session->player.id,
                           session->stage == FWI_SESSION_PLAYING ? server->events.added : 0);
    fwi_sessions_remove(&server->sessions, session);
}

static void drop_closing_sessions(fw_server *server)
{
    FWI_EACH_SESSION (&server->sessions, session) {
        fwi_peer *peer = &session->peer;
        if (peer->link.broken)
            fwi_peer_close(peer, "no more could be queued for it");
        if (fwi_peer_is_closing(peer)) {
            fwi_peer_drop(peer, fwi_admission_is_authenticated(session));
            remove_session(server, session);
        }
    }
    fwi_sessions_trim(&server->sessions);
    server->desc.transport.flush(server->desc.transport.user);
}

static void drop_all_sessions(fw_server *server)
{
    FWI_EACH_SESSION (&server->sessions, session)
        fwi_peer_close_as(&session->peer, FWI_PACKET_CLOSE_RETRY, "the server has stopped");
    drop_closing_sessions(server);
}

fwi_pipe *fwi_server_add_pipe(fw_server *server)
{
    return fwi_switchboard_add_pipe(&server->switchboard, server->sessions.allocator);
}

void fw_server_destroy(fw_server *server)
{
    if (!server)
        return;
    /* The first commit is for the clients to hear of, and the second has what `left` did. */
    if (server->storage)
        (void)fw_server_commit(server, NULL);
    const bool had_players = server->player_count > 0;
    FWI_EACH_PLAYER (&server->sessions, session)
        fwi_sender_send_update(&server->sender, &server->sessions, session, server->now);
    drop_all_sessions(server);
    if (server->storage && had_players)
        (void)fw_server_commit(server, NULL);
    fwi_entities_destroy(&server->entities);
    fwi_moving_blocks_destroy(&server->moving_blocks);
    fwi_replicator_destroy(&server->replicator);
    fwi_admission_destroy(&server->admission);
    fwi_sender_destroy(&server->sender);
    fwi_accounts_destroy(&server->accounts);
    fwi_events_destroy(&server->events);
    fwi_switchboard_destroy(&server->switchboard);

    /* The simulation goes last, because its collider keeps even a closed world in memory. */
    const fw_allocator allocator = fw_world_description(server->world)->allocator;
    fwi_simulation_destroy(&server->simulation);
    fwi_free(allocator, server);
}

static void route_message(fw_server *server, fwi_session *session, fwi_reader *in)
{
    const fwi_message_kind kind = (fwi_message_kind)fwi_get_count(in, FWI_LAST_MESSAGE);
    if (session->stage != FWI_SESSION_PLAYING) {
        fwi_sender_request_flush(&server->sender); /* each step of joining is answered at once */
        if (fwi_admission_read_message(&server->admission, &server->sessions, session, kind, in))
            on_player_entered(server, session);
    } else if (kind == FWI_MESSAGE_EDIT) {
        fwi_commands_read_edit(&session->commands, server->world,
                               session->inbox.reassembly.messages, in);
    } else if (kind == FWI_MESSAGE_FRAGMENT) {
        fwi_inbox_read_fragment(&session->inbox, &session->peer, &session->commands,
                                server->simulation.time, in);
    } else if (kind == FWI_MESSAGE_AREAS) {
        fwi_record_stream_read_areas(&session->records, in);
    } else {
        in->failed = true;
    }
}

static void read_messages(fw_server *server, fwi_session *session)
{
    fwi_peer *peer = &session->peer;
    fwi_reader in;
    while (!fwi_peer_is_closing(peer) &&
           fwi_link_next_message(&peer->link, FWI_MAX_CLIENT_MESSAGE, NULL, &in)) {
        route_message(server, session, &in);
        if (!fwi_is_read_whole(&in))
            fwi_peer_close(peer, "it sent a message that makes no sense");
    }
}

static void read_datagram(const fw_server *server, fwi_session *session, fwi_packet_kind kind,
                          fwi_reader in)
{
    const bool plays = session->stage == FWI_SESSION_PLAYING;
    if (kind == FWI_PACKET_DATAGRAM) {
        fwi_peer_read_ack(&session->peer, &in);
        fwi_commands_read_inputs(&session->commands, plays, &in);
    } else if (plays && kind == FWI_PACKET_GAME_DATAGRAM) {
        fwi_peer_refund_packet(&session->peer); /* the game's datagrams have a limit of their own */
        fwi_inbox_read_datagram(&session->inbox, &session->peer, server->simulation.time, &in);
    } else {
        in.failed = true;
    }
    if (!fwi_is_read_whole(&in))
        fwi_peer_close(&session->peer, "it sent a datagram that makes no sense");
}

static void read_packet(fw_server *server, fwi_session *session, const uint8_t *packet, size_t size)
{
    fwi_peer *peer = &session->peer;
    if (!fwi_peer_count_packet(peer) || !fwi_admission_filter_packet(session, packet, size))
        return;
    const fwi_reader in = fwi_peer_decrypt(peer, packet, size, server->plaintext, server->now);
    if (fwi_is_datagram(packet, size)) {
        if (!in.failed) /* a datagram that is late or doubled is no fault of the client's */
            read_datagram(server, session, (fwi_packet_kind)packet[0], in);
    } else if (in.failed) {
        fwi_admission_reject_packet(&server->admission, session);
    } else if (packet[0] == FWI_PACKET_STREAM) {
        read_messages(server, session);
    } else {
        fwi_peer_close(peer, "it quit");
    }
}

static void receive(fw_server *server)
{
    const fw_transport *transport = &server->desc.transport;
    fw_peer_event event;
    for (int n = 0; n < MAX_EVENTS_PER_UPDATE && transport->receive(transport->user, &event); n++) {
        fwi_session *session = server->sessions.by_peer[event.peer];
        if (session && event.kind != FW_PEER_MESSAGE) {
            fwi_peer_close(&session->peer, "its connection was lost");
            remove_session(server, session);
        } else if (session && !fwi_peer_is_closing(&session->peer)) {
            read_packet(server, session, event.bytes, event.size);
        }
        if (event.kind == FW_PEER_CONNECTED)
            fwi_sessions_add(&server->sessions, event.peer, server->now);
    }
}

static void tick(fw_server *server)
{
    /* Players move by their inputs, so ticks that are overdue can be skipped. */
    const double due = floor((server->now - server->next_tick_at) * FW_TICK_RATE + 1e-6) + 1;
    server->next_tick_at += due * FWI_STEP_SECONDS;
    server->tick += (uint64_t)due;
    server->ticks_run++;
    fwi_admission_tick(&server->admission, &server->sessions, server->now);
    fwi_simulation_tick(&server->simulation, &server->sessions, server->tick, server->now);
    fwi_moving_blocks_tick(&server->moving_blocks, &server->sessions, server->simulation.preparer);
    fwi_shared_clock_tick(&server->clock, &server->sessions);
    fwi_entities_tick(&server->entities, &server->sessions, server->tick);
    fwi_preparer_update(server->simulation.preparer);
    fwi_replicator_tick(&server->replicator, &server->sessions);
    fwi_sender_tick(&server->sender, &server->sessions, server->tick, server->now);
}

double fw_server_update(fw_server *server, double seconds)
{
    if (!server)
        return NAN;
    seconds = fwi_clamp(seconds, 0, 3600);
    server->now += seconds;
    fwi_admission_pass_time(&server->admission, seconds);
    fwi_sessions_pass_time(&server->sessions, seconds);
    fwi_shared_clock_pass_time(&server->clock, seconds);
    fwi_events_trim(&server->events);
    fwi_accounts_trim(&server->accounts, server->events.removed);
    if (fwi_world_check_open(server->world, NULL) != FW_OK) {
        drop_all_sessions(server); /* their edits could no longer be saved */
        return FWI_STEP_SECONDS;
    }
    const bool tick_is_due = server->now >= server->next_tick_at - 1e-9;
    /* A commit starts here, where the host has answered the last tick's edits and there are no
     * more. */
    if (tick_is_due && server->storage) {
        fwi_autosave_update(&server->autosave, save_needs(server));
        report_saving(server);
    }
    receive(server);
    if (tick_is_due)
        tick(server);
    fwi_sender_flush(&server->sender, &server->sessions, &server->admission.parts, server->now);
    drop_closing_sessions(server);
    return server->next_tick_at - server->now;
}

const char *fw_server_key(const fw_server *server)
{
    return server ? server->admission.authenticator.identity.key : NULL;
}

fw_roster *fw_server_roster(const fw_server *server)
{
    return server ? server->admission.names.roster : NULL;
}

uint64_t fw_server_mark(const fw_server *server)
{
    return server ? fwi_simulation_mark(&server->simulation) : 0;
}

void fw_server_saved(fw_server *server, uint64_t mark)
{
    if (!server)
        return;
    FWI_EACH_PLAYER (&server->sessions, session)
        fwi_save_acks_send(&session->save_acks, mark, &session->updates);
}

void fw_server_set_save_failing(fw_server *server, bool failing)
{
    if (!server || server->save_failing == failing)
        return;
    server->save_failing = failing;
    FWI_EACH_PLAYER (&server->sessions, session)
        send_save_state(server, session);
}

fw_server_stats fw_server_statistics(const fw_server *server)
{
    if (!server)
        return (fw_server_stats){0};
    return (fw_server_stats){.ticks = server->ticks_run,
                             .players = server->player_count,
                             .edits = server->simulation.edits,
                             .refused_edits = server->simulation.refused_edits,
                             .held_inputs = server->simulation.held_inputs,
                             .queued_bytes = server->sender.queued_bytes,
                             .moved_blocks = fw_sim_statistics(server->moving_blocks.sim).changes,
                             .entities = (uint32_t)server->entities.table.by_id.count,
                             .awake_entities = server->entities.table.awake};
}
