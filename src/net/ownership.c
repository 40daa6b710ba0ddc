/* Decides who may play under a name, by the roster and by who is connected. */
#include "net/server.h"

#include "net/roster.h"

/* The players get no more than this, since the cause may name the server's files. */
static void refuse_for_storage(const fw_server *server, fwi_session *session, const fw_error *cause)
{
    const fw_logger *logger = &server->desc.logger;
    if (logger->warn)
        logger->warn(logger->user, cause->message);
    fwi_session_dismiss(session, "the server cannot look up who owns the name \"%s\"",
                        session->player.name);
}

/* Dismisses a player who may not have its name. Returns whether the name is reserved for it. */
static bool check_roster(const fw_server *server, fwi_session *session)
{
    const fw_player *player = &session->player;
    char owner[FW_KEY_DIGITS + 1];
    bool banned = false;
    fw_error cause;
    fw_result result = *player->key
                           ? fwi_roster_is_banned(server->desc.roster, player->key, &banned, &cause)
                           : FW_OK;
    if (result == FW_OK)
        result = fw_roster_owner(server->desc.roster, player->name, owner, &cause);
    if (banned)
        fwi_session_dismiss(session, "the key of \"%s\" is banned", player->name);
    else if (result == FW_OK && strcmp(owner, player->key) != 0)
        fwi_session_end(session, FWI_NAME_TAKEN, "the name \"%s\" belongs to another player",
                        player->name);
    else if (result != FW_OK && result != FW_ERROR_NOT_FOUND)
        refuse_for_storage(server, session, &cause);
    return result == FW_OK && !*session->farewell;
}

/*
 * A client that rejoins by itself replaces only its own connection. Otherwise one that wakes from
 * sleep would throw out the one that its player has started since.
 */
static bool may_replace(const fwi_session *session, const fwi_session *old)
{
    if (strcmp(session->player.key, old->player.key) != 0)
        return false;
    if (session->rejoining)
        return sodium_memcmp(session->token, old->token, sizeof old->token) == 0;
    return *session->player.key != '\0';
}

void fwi_ownership_check(fw_server *server, fwi_session *session)
{
    const char *name = session->player.name;
    (void)check_roster(server, session);
    for (uint32_t peer = 0; peer < server->session_end && !*session->farewell; peer++) {
        fwi_session *other = server->sessions[peer];
        if (!fwi_has_joined(other) || strcmp(other->player.name, name) != 0)
            continue;
        if (may_replace(session, other))
            fwi_session_dismiss(other, "it was replaced by a new connection of the same player");
        else
            fwi_session_end(session, FWI_NAME_TAKEN, "the name \"%s\" is in use", name);
    }
}

bool fwi_ownership_allows(const fw_server *server, fwi_session *session)
{
    (void)check_roster(server, session);
    return !*session->farewell;
}

void fwi_ownership_reserve(fw_server *server, fwi_session *session)
{
    const fw_player *player = &session->player;
    fw_error cause;
    if (*player->key && !check_roster(server, session) && !*session->farewell &&
        fwi_roster_reserve(server->desc.roster, player->name, player->key, &cause) != FW_OK)
        refuse_for_storage(server, session, &cause);
}

void fwi_ownership_tick(fw_server *server)
{
    if (server->roster_revision == fwi_roster_revision(server->desc.roster))
        return;
    server->roster_revision = fwi_roster_revision(server->desc.roster);
    FWI_EACH_PLAYER(server, session)
    {
        if (*session->player.key && !check_roster(server, session))
            fwi_session_dismiss(session, "the name \"%s\" was freed", session->player.name);
    }
}
