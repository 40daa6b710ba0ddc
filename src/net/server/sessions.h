/*
 * A session is all that the server keeps for one client. Each member belongs to the module that
 * declares its type; a new module with state for each client adds a member here.
 */
#ifndef FWI_NET_SERVER_SESSIONS_H
#define FWI_NET_SERVER_SESSIONS_H

#include "net/server/accounts.h"
#include "net/server/authenticator.h"
#include "net/server/command_queue.h"
#include "net/server/entities/stream.h"
#include "net/server/message_inbox.h"
#include "net/server/record_stream.h"
#include "net/server/save_acks.h"
#include "net/server/world_parts.h"

/* How far a client has come in joining. Only admission.c advances it. */
typedef enum fwi_session_stage {
    FWI_SESSION_CONNECTED,   /* awaits the client's hello */
    FWI_SESSION_GREETED,     /* awaits its turn for a challenge */
    FWI_SESSION_CHALLENGED,  /* awaits the join message */
    FWI_SESSION_WELCOMED,    /* awaits the list of parts that the client wants */
    FWI_SESSION_DOWNLOADING, /* awaits the ready message */
    FWI_SESSION_PLAYING
} fwi_session_stage;

typedef struct fwi_session {
    fwi_peer peer;

    /* Admission fills in these six. From then on the simulation moves the player. */
    fwi_session_stage stage;
    uint8_t token[FWI_TOKEN_BYTES];
    bool rejoining;
    fw_player player;
    fwi_account *account;
    fwi_kept_event *left_event; /* made in advance, so that leaving cannot fail */

    fw_mover_desc gait;
    uint8_t gait_number; /* counts the gaits that were sent, modulo 256 */
    bool gait_is_unsent;
    uint64_t values_sent;  /* the accounts' revision as of the last update */
    size_t datagram_bytes; /* of the game's datagrams to it since the last tick */

    fwi_challenge challenge;
    fwi_part_request part_request;
    fwi_command_queue commands;
    fwi_save_acks save_acks;
    fwi_update_queue updates;
    fwi_record_stream records;
    fwi_message_inbox inbox;
    fwi_outbox outbox;
    fwi_entity_watch entity_watch;
    fwi_entity_stream entity_stream;
} fwi_session;

typedef struct fwi_sessions {
    const fw_transport *transport;
    const fw_allocator *allocator;
    uint32_t end; /* above the peer number of every session */
    fwi_session *by_peer[FW_MAX_PEERS];
} fwi_sessions;

/* `sessions` must be zeroed. Remove every session before it is freed. */
void fwi_sessions_init(fwi_sessions *sessions, const fw_transport *transport,
                       const fw_allocator *allocator);

/* When out of memory it drops the connection instead. */
void fwi_sessions_add(fwi_sessions *sessions, uint32_t peer, double now);
void fwi_sessions_remove(fwi_sessions *sessions, fwi_session *session);

/* Lowers `end` after removals. It is separate so that removing does not disturb a loop. */
void fwi_sessions_trim(fwi_sessions *sessions);

void fwi_sessions_pass_time(fwi_sessions *sessions, double seconds);

/* Whether the session has a name, and so counts towards the limit of players. Accepts NULL. */
static inline bool fwi_session_has_joined(const fwi_session *session)
{
    return session && session->stage >= FWI_SESSION_WELCOMED &&
           !fwi_peer_is_closing(&session->peer);
}

static inline bool fwi_session_is_playing(const fwi_session *session)
{
    return session && session->stage == FWI_SESSION_PLAYING && !fwi_peer_is_closing(&session->peer);
}

/*
 * These declare `session`, and run the next statement for each session or for each player. That
 * statement may remove its session, but must not add one.
 */
#define FWI_EACH_SESSION(sessions, session)                                                        \
    for (fwi_session *const *at_ = (sessions)->by_peer, *const *end_ = at_ + (sessions)->end,      \
                            *(session);                                                            \
         at_ != end_; at_++)                                                                       \
        if (((session) = *at_) != NULL)
#define FWI_EACH_PLAYER(sessions, session)                                                         \
    FWI_EACH_SESSION (sessions, session)                                                           \
        if (fwi_session_is_playing(session))

#endif
