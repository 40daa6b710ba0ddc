#include "net/server/name_policy.h"

#include "net/server/roster.h"
#include "net/server/switchboard.h"

fw_result fwi_name_policy_start(fwi_name_policy *policy, const fw_server_desc *desc,
                                const fw_allocator *allocator, fw_error *error)
{
    fw_result result = FW_OK;
    if (!desc->roster)
        result = fw_roster_create(&(fw_roster_desc){desc->storage, *allocator}, &policy->own_roster,
                                  error);
    policy->roster = desc->roster ? desc->roster : policy->own_roster;
    policy->logger = desc->logger;
    return result;
}

void fwi_name_policy_destroy(fwi_name_policy *policy)
{
    fw_roster_destroy(policy->own_roster);
}

/* Only the log gets the cause, since it may name the server's files. */
static void refuse_for_storage(const fwi_name_policy *policy, fwi_session *session,
                               const fw_error *cause)
{
    fwi_warn(&policy->logger, cause);
    fwi_peer_close(&session->peer, "the server cannot look up who owns the name \"%s\"",
                   session->player.name);
}

static bool is_local(const fwi_session *session)
{
    return fwi_switchboard_peer(session->peer.link.transport, session->peer.link.peer) ==
           FW_LOCAL_PEER;
}

/*
 * Closes a session that may not have its name. Returns whether the name is owned, and open to it.
 * A local player has the save itself, and must not be shut out of it on a new machine.
 */
static bool check_roster(const fwi_name_policy *policy, fwi_session *session)
{
    const fw_player *player = &session->player;
    char owner[FW_KEY_DIGITS + 1];
    bool banned = false;
    fw_error cause;
    fw_result result =
        *player->key ? fwi_roster_is_banned(policy->roster, player->key, &banned, &cause) : FW_OK;
    if (result == FW_OK)
        result = fw_roster_owner(policy->roster, player->name, owner, &cause);
    if (banned)
        fwi_peer_close(&session->peer, "the key of \"%s\" is banned", player->name);
    else if (result == FW_OK && strcmp(owner, player->key) != 0 &&
             !(is_local(session) && *player->key))
        fwi_peer_close_as(&session->peer, FWI_PACKET_CLOSE_NAME_TAKEN,
                          "the name \"%s\" belongs to another player", player->name);
    else if (result != FW_OK && result != FW_ERROR_NOT_FOUND)
        refuse_for_storage(policy, session, &cause);
    return result == FW_OK && !fwi_peer_is_closing(&session->peer);
}

/*
 * A client that rejoins by itself replaces only its own connection. Otherwise a client that wakes
 * from sleep would disconnect the client that its player has started since. Nobody from outside
 * replaces a local player, whose game may be what runs the server.
 */
static bool may_replace(const fwi_session *session, const fwi_session *old)
{
    if (strcmp(session->player.key, old->player.key) != 0 || (is_local(old) && !is_local(session)))
        return false;
    if (session->rejoining)
        return sodium_memcmp(session->token, old->token, sizeof old->token) == 0;
    return *session->player.key != '\0';
}

void fwi_name_policy_claim(const fwi_name_policy *policy, const fwi_sessions *sessions,
                           fwi_session *session)
{
    const char *name = session->player.name;
    (void)check_roster(policy, session);
    FWI_EACH_SESSION (sessions, other) {
        if (fwi_peer_is_closing(&session->peer))
            return;
        if (!fwi_session_has_joined(other) || strcmp(other->player.name, name) != 0)
            continue;
        if (may_replace(session, other))
            fwi_peer_close(&other->peer, "it was replaced by a new connection of the same player");
        else
            fwi_peer_close_as(&session->peer, FWI_PACKET_CLOSE_NAME_TAKEN,
                              "the name \"%s\" is in use", name);
    }
}

bool fwi_name_policy_allows(const fwi_name_policy *policy, fwi_session *session)
{
    (void)check_roster(policy, session);
    return !fwi_peer_is_closing(&session->peer);
}

void fwi_name_policy_reserve(fwi_name_policy *policy, fwi_session *session)
{
    const fw_player *player = &session->player;
    fw_error cause;
    if (*player->key && !check_roster(policy, session) && !fwi_peer_is_closing(&session->peer) &&
        fwi_roster_reserve(policy->roster, player->name, player->key, &cause) != FW_OK)
        refuse_for_storage(policy, session, &cause);
}

void fwi_name_policy_tick(fwi_name_policy *policy, const fwi_sessions *sessions)
{
    if (policy->roster_revision == fwi_roster_revision(policy->roster))
        return;
    policy->roster_revision = fwi_roster_revision(policy->roster);
    FWI_EACH_PLAYER (sessions, session) {
        if (*session->player.key && !check_roster(policy, session))
            fwi_peer_close(&session->peer, "the name \"%s\" was freed", session->player.name);
    }
}
