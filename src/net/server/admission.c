#include "net/server/admission.h"

#include "net/server/saved_positions.h"
#include "net/server/switchboard.h"
#include "net/wire/fields.h"
#include "net/wire/text.h"

#define DOWNLOAD_TIMEOUT_SECONDS 120 /* creating a large world blocks a client */

/* A join costs two X25519 products, two signatures, and the search for a place to stand. */
enum { CHALLENGES_PER_TICK = 8 };

void fwi_admission_init(fwi_admission *admission, const fw_allocator *allocator)
{
    *admission = (fwi_admission){.scratch.allocator = allocator};
    fwi_authenticator_init(&admission->authenticator, allocator);
    fwi_world_parts_init(&admission->parts, allocator);
}

void fwi_admission_destroy(fwi_admission *admission)
{
    fwi_world_parts_destroy(&admission->parts);
    fwi_name_policy_destroy(&admission->names);
    fwi_authenticator_destroy(&admission->authenticator);
    fwi_writer_release(&admission->scratch);
}

fw_result fwi_admission_start(fwi_admission *admission, const fwi_simulation *simulation,
                              fwi_accounts *accounts, const fw_server_desc *desc, fw_error *error)
{
    admission->simulation = simulation;
    admission->desc = desc;
    admission->accounts = accounts;
    admission->fingerprint = fw_world_fingerprint(simulation->world);
    if (!admission->fingerprint)
        return FWI_GENERATOR_FAILED(simulation->world, error);
    randombytes_buf(&admission->run_id, sizeof admission->run_id);
    fw_result result = fwi_authenticator_start(&admission->authenticator, desc, error);
    if (result == FW_OK)
        result =
            fwi_name_policy_start(&admission->names, desc, admission->scratch.allocator, error);
    if (result == FW_OK)
        result = fwi_world_parts_encode(&admission->parts, simulation->world, desc, error);
    return result;
}

void fwi_admission_pass_time(fwi_admission *admission, double seconds)
{
    fwi_authenticator_pass_time(&admission->authenticator, seconds);
}

/* The handshake has one deadline as a whole, so that a client cannot stretch it with packets. */
static void check_timeout(fwi_session *session, double now)
{
    const fwi_session_stage stage = session->stage;
    fwi_peer *peer = &session->peer;
    const bool downloading = stage == FWI_SESSION_WELCOMED || stage == FWI_SESSION_DOWNLOADING;
    const double since = stage < FWI_SESSION_WELCOMED ? peer->connected_at : peer->heard_at;
    if (now - since > (downloading ? DOWNLOAD_TIMEOUT_SECONDS : FWI_TIMEOUT_SECONDS))
        fwi_peer_close_as(peer, FWI_PACKET_CLOSE_RETRY,
                          stage == FWI_SESSION_GREETED ? "the server is too busy"
                                                       : "it stopped answering");
}

void fwi_admission_tick(fwi_admission *admission, const fwi_sessions *sessions, double now)
{
    fwi_authenticator *auth = &admission->authenticator;
    uint32_t challenges = fwi_authenticator_is_throttled(auth) ? 0 : CHALLENGES_PER_TICK;
    FWI_EACH_SESSION (sessions, session) {
        check_timeout(session, now);
        if (session->stage != FWI_SESSION_GREETED || fwi_peer_is_closing(&session->peer) ||
            challenges == 0)
            continue;
        challenges--;
        if (fwi_authenticator_send_challenge(auth, &session->peer, &session->challenge))
            session->stage = FWI_SESSION_CHALLENGED;
    }
    fwi_name_policy_tick(&admission->names, sessions);
}

bool fwi_admission_filter_packet(fwi_session *session, const uint8_t *packet, size_t size)
{
    if (size > 0 && packet[0] == FWI_PACKET_HELLO && session->stage == FWI_SESSION_CONNECTED) {
        if (fwi_authenticator_read_hello(&session->peer, &session->challenge,
                                         (fwi_reader){packet + 1, size - 1, false}))
            session->stage = FWI_SESSION_GREETED;
        return false;
    }
    /* An early datagram would show whether a password is right, without counting as an attempt. */
    return session->stage > FWI_SESSION_CHALLENGED || !fwi_is_datagram(packet, size);
}

void fwi_admission_reject_packet(fwi_admission *admission, fwi_session *session)
{
    if (session->stage == FWI_SESSION_CHALLENGED && admission->authenticator.has_password)
        fwi_authenticator_reject_password(&admission->authenticator, &session->peer);
    else
        fwi_peer_close(&session->peer, "it sent a message that is damaged or out of turn");
}

bool fwi_admission_is_authenticated(const fwi_session *session)
{
    return session->stage > FWI_SESSION_CHALLENGED || session->peer.link.received[0] > 0;
}

static void read_join(fwi_admission *admission, const fwi_sessions *sessions, fwi_session *session,
                      fwi_reader *in)
{
    const char *name = fwi_get_text(in);
    fwi_record_stream_read_limits(&session->records, admission->simulation->world, in);
    const uint8_t *token = fwi_get_bytes(in, sizeof session->token);
    session->rejoining = fwi_get_count(in, 1);
    fwi_proof_read(in, FWI_AS_CLIENT, &session->challenge.transcript, session->player.key);
    in->failed |= !fwi_player_name_is_valid(name);
    if (!token || !fwi_is_read_whole(in))
        return;
    memcpy(session->token, token, sizeof session->token);
    memcpy(session->player.name, name, strlen(name) + 1);
    fwi_name_policy_claim(&admission->names, sessions, session);
    uint32_t others = 0;
    FWI_EACH_SESSION (sessions, other)
        others += fwi_session_has_joined(other);
    if (others >= admission->desc->max_players)
        fwi_peer_close(&session->peer, "the server is full, with %u players", others);
    fwi_world_parts_send_welcome(&admission->parts, &session->peer);
    session->stage = FWI_SESSION_WELCOMED;
}

/* Puts the player where the `admit` hook has left `admitted`, and tells its client. */
static void enter(fwi_admission *admission, fwi_session *session, const fw_player *admitted)
{
    fw_player *player = &session->player;
    const fwi_input look =
        fwi_input_pack(&(fw_client_input){.yaw = admitted->yaw, .pitch = admitted->pitch});
    player->yaw = fwi_input_unpack(look).yaw;
    player->pitch = fwi_input_unpack(look).pitch;
    if (fwi_mover_is_valid(&admitted->mover))
        player->mover = admitted->mover;
    else
        fwi_peer_close(&session->peer, "there is no place for it to start");

    fwi_writer *out = fwi_message_begin(&admission->scratch, FWI_MESSAGE_ENTER);
    fwi_put_count(out, player->id);
    fwi_mover_write(&player->mover, out);
    fwi_put_bytes(out, &look, sizeof look);
    fwi_put_fixed(out, admission->run_id, sizeof admission->run_id);
    fwi_link_queue(&session->peer.link, out, NULL);
    session->stage = FWI_SESSION_PLAYING;
}

/* Only the log gets the cause, since it may name the server's files. */
static bool open_account(fwi_admission *admission, fwi_session *session)
{
    fw_error cause;
    if (fwi_accounts_open(admission->accounts, &session->player, session->peer.link.peer,
                          &session->account, &cause) == FW_OK)
        return true;
    fwi_warn(&admission->desc->logger, &cause);
    fwi_peer_close(&session->peer, "the server cannot read the values of \"%s\"",
                   session->player.name);
    return false;
}

/* Queues the event of the player's joining, and makes that of its leaving. */
static bool announce_to_host(fwi_event_queue *events, fwi_session *session)
{
    const fw_event left = {.kind = FW_EVENT_LEFT, .message.size = FWI_REASON_BYTES};
    session->left_event = fwi_event_keep(events, &left);
    if (session->left_event &&
        fwi_events_add(events, &(fw_event){.kind = FW_EVENT_JOINED, .player = session->player}))
        return true;
    fwi_event_release(events, session->left_event);
    session->left_event = NULL;
    return false;
}

static bool read_ready(fwi_admission *admission, fwi_session *session, fwi_reader *in)
{
    const unsigned long long fingerprint = fwi_get_fixed(in, 8);
    if (fingerprint != admission->fingerprint) {
        fwi_peer_close(&session->peer,
                       "the worlds differ: the server's fingerprint is %016llx, and the client's "
                       "%016llx",
                       (unsigned long long)admission->fingerprint, fingerprint);
        return false;
    }
    if (!fwi_name_policy_allows(&admission->names, session))
        return false;
    fw_player *player = &session->player;
    player->id = ++admission->last_player_id;
    player->peer = fwi_switchboard_peer(session->peer.link.transport, session->peer.link.peer);
    if (!open_account(admission, session))
        return false;
    fwi_simulation_spawn(admission->simulation, player);
    if (admission->accounts->storage)
        fwi_position_restore(admission->accounts->storage, player);
    const fw_server_hooks *hooks = &admission->desc->hooks;
    fw_player admitted = *player;
    if (hooks->admit && !hooks->admit(hooks->user, &admitted)) {
        fwi_peer_close(&session->peer, "the server does not admit \"%s\"", player->name);
        return false;
    }
    fwi_name_policy_reserve(&admission->names, session);
    enter(admission, session, &admitted);
    if (!announce_to_host(admission->simulation->events, session))
        fwi_peer_close_as(&session->peer, FWI_PACKET_CLOSE_RETRY, "the server is out of memory");
    return true;
}

bool fwi_admission_read_message(fwi_admission *admission, const fwi_sessions *sessions,
                                fwi_session *session, fwi_message_kind kind, fwi_reader *in)
{
    const fwi_session_stage stage = session->stage;
    if (kind == FWI_MESSAGE_JOIN && stage == FWI_SESSION_CHALLENGED) {
        read_join(admission, sessions, session, in);
    } else if (kind == FWI_MESSAGE_WANT && stage == FWI_SESSION_WELCOMED) {
        fwi_world_parts_read_request(&admission->parts, &session->part_request, in);
        session->stage = FWI_SESSION_DOWNLOADING;
    } else if (kind == FWI_MESSAGE_READY && stage == FWI_SESSION_DOWNLOADING && in->left == 8) {
        return read_ready(admission, session, in);
    } else {
        in->failed = true;
    }
    return false;
}
