/* The public functions with which a host acts on a server's players between two updates. */
#include "net/server/message_delivery.h"
#include "net/server/server.h"
#include "net/wire/fields.h"

static fwi_session *session_of(const fw_server *server, uint32_t id)
{
    const fwi_account_holder *holder = server ? fwi_accounts_find(&server->accounts, id) : NULL;
    fwi_session *session = holder ? server->sessions.by_peer[holder->peer] : NULL;
    return fwi_session_is_playing(session) && session->player.id == id ? session : NULL;
}

static fw_result no_such_player(const fw_server *server, uint32_t id, fw_error *error)
{
    return server ? FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no player has the id %u", id)
                  : FWI_NULL_HANDLE(error, "the server");
}

bool fw_server_poll(fw_server *server, fw_event *out_event)
{
    return server && fwi_events_poll(&server->events, out_event);
}

void fw_server_players(const fw_server *server, fw_player_visitor visit, void *user)
{
    if (!server)
        return;
    FWI_EACH_PLAYER (&server->sessions, session) {
        if (!visit(user, &session->player))
            return;
    }
}

bool fw_server_player(const fw_server *server, uint32_t id, fw_player *out_player)
{
    const fwi_session *session = session_of(server, id);
    if (session && out_player)
        *out_player = session->player;
    return session != NULL;
}

fw_result fw_server_move(fw_server *server, uint32_t id, const fw_mover *mover, fw_error *error)
{
    if (!mover || !fwi_mover_is_valid(mover))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a player must be within %g m of the origin, at up to %g m/s",
                        FW_MAX_COORDINATE, FW_MAX_SPEED);
    fwi_session *session = session_of(server, id);
    if (!session)
        return no_such_player(server, id, error);
    session->player.mover = *mover;
    return FW_OK;
}

fw_result fw_server_kick(fw_server *server, uint32_t id, const char *why, fw_error *error)
{
    fwi_session *session = session_of(server, id);
    if (!session)
        return no_such_player(server, id, error);
    /* The player still gets what the host sent it just before. */
    fwi_sender_send_update(&server->sender, &server->sessions, session, server->now);
    fwi_peer_close(&session->peer, "%s", why && *why ? why : "it was sent away");
    return FW_OK;
}

fw_result fw_server_set_gait(fw_server *server, uint32_t id, const fw_mover_desc *gait,
                             fw_error *error)
{
    fwi_session *session = session_of(server, id);
    if (!session)
        return no_such_player(server, id, error);
    gait = gait ? gait : &server->desc.mover;
    if (fwi_mover_descs_are_equal(gait, &session->gait))
        return FW_OK;
    const fw_result result = fwi_mover_desc_check(server->simulation.collider, gait, error);
    if (result != FW_OK)
        return result;
    session->gait = *gait;
    session->gait_number += !session->gait_is_unsent;
    session->gait_is_unsent = true;
    return FW_OK;
}

const fw_mover_desc *fw_server_gait(const fw_server *server, uint32_t id)
{
    const fwi_session *session = session_of(server, id);
    return session ? &session->gait : NULL;
}

fw_result fw_server_send(fw_server *server, uint32_t player, const fw_message *message,
                         fw_error *error)
{
    fwi_session *session = session_of(server, player);
    if (!session)
        return no_such_player(server, player, error);
    return fwi_deliver(&server->sessions, (fwi_recipients){.only = session}, message,
                       &server->sender.scratch, error);
}

fw_result fw_server_send_near(fw_server *server, fw_vec3 place, double radius,
                              const fw_message *message, fw_error *error)
{
    if (!server)
        return FWI_NULL_HANDLE(error, "the server");
    if (!fwi_is_finite(place) || !(radius >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a message needs a finite place, and a radius that is not negative");
    return fwi_deliver(&server->sessions, (fwi_recipients){.place = place, .radius = radius},
                       message, &server->sender.scratch, error);
}

fw_result fw_server_send_all(fw_server *server, const fw_message *message, fw_error *error)
{
    return fw_server_send_near(server, (fw_vec3){0}, INFINITY, message, error);
}

fw_result fw_server_set_value(fw_server *server, uint32_t player, const char *key,
                              const void *bytes, size_t size, fw_audience audience, fw_error *error)
{
    return server ? fwi_accounts_set(&server->accounts, player, key, bytes, size, audience, error)
                  : FWI_NULL_HANDLE(error, "the server");
}

size_t fw_server_value(const fw_server *server, uint32_t player, const char *key, void *out_bytes,
                       size_t capacity)
{
    return server ? fwi_accounts_get(&server->accounts, player, key, out_bytes, capacity) : 0;
}

fw_clock fw_server_clock(const fw_server *server)
{
    return server ? server->clock.clock : (fw_clock){0};
}

fw_result fw_server_set_clock(fw_server *server, const fw_clock *clock, fw_error *error)
{
    return server ? fwi_shared_clock_set(&server->clock, clock, error)
                  : FWI_NULL_HANDLE(error, "the server");
}
