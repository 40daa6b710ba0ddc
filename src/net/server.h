/* A server's insides. */
#ifndef FWI_SERVER_H
#define FWI_SERVER_H

#include <farwood/server.h>

#include "base/error.h"
#include "net/identity.h"
#include "net/interest.h"

typedef enum fwi_stage {
    FWI_CONNECTED, /* it has to say hello */
    FWI_GREETED,   /* and waits for its challenge */
    FWI_CHALLENGED,
    FWI_WELCOMED, /* it has to say which parts it wants */
    FWI_LOADING,
    FWI_PLAYING
} fwi_stage;

enum { FWI_MOST_MARKS = 16 };

/* A connection, which becomes a player. */
typedef struct fwi_session {
    fwi_link link;
    fwi_stage stage;
    uint8_t public_key[FWI_KEY_BYTES];
    fwi_transcript transcript;
    uint8_t token[FWI_TOKEN_BYTES];
    bool rejoining;
    uint8_t wanted[FWI_MOST_PARTS / 8];
    uint32_t next_part;
    fw_player player;
    char farewell[FWI_REASON_BYTES]; /* once this is set, it goes at the end of the update */
    fwi_packet_kind farewell_kind;

    double recent_bytes; /* that the client has acknowledged; older ones count for less */
    uint64_t window;

    double connected_at, heard_at, moved_at, flushed_at;
    double packet_credit, input_credit, edit_credit;
    uint64_t snapshot_tick;

    /* Inputs and edits are numbered from 1, and wait in rings until their turn. */
    fwi_input inputs[FWI_MOST_INPUTS];
    uint64_t inputs_received, inputs_done;
    struct {
        fw_edit edit;
        uint64_t after_input;
    } edits[FW_MAX_PENDING_EDITS];
    uint64_t edits_received, edits_done, edits_accepted;

    /* Its edits up to `edits`, of which `accepted` were, are saved with `mark`; oldest first. */
    struct {
        uint64_t mark, edits, accepted;
    } marks[FWI_MOST_MARKS];
    uint32_t mark_count;

    fwi_writer news; /* the items of the next update, other than records */
    bool urgent;
    fwi_interest interest;
} fwi_session;

struct fw_server {
    fw_world *world;
    const fw_allocator *allocator;
    fw_server_desc desc;
    fw_collider *collider;
    ZSTD_CCtx *packer;
    fw_server_stats stats;
    bool watching, save_failing;
    uint64_t run; /* random, so that a client that rejoins can tell whether it has restarted */

    fwi_identity identity;
    fw_roster *own_roster; /* NULL if the host gave one */
    uint64_t roster_revision;

    bool has_password;
    uint8_t salt[FWI_SALT_BYTES], password_key[FWI_KEY_BYTES];
    double guess_credit;
    uint64_t fingerprint;
    fw_spawn spawn;
    fwi_writer welcome, parts, part_ends; /* streams to copy, and a size_t for each part */
    uint32_t part_count;

    fwi_session *sessions[FW_MAX_PEERS];
    uint32_t session_end, last_id, next_sweep;
    double now, next_tick_at, windows_sized_at;
    bool has_unsent; /* a stream has more, which may go out before the next tick */
    uint64_t tick;   /* it also counts those that were skipped */

    fwi_writer scratch;
    uint8_t room[FW_MAX_MESSAGE];
    struct fwi_whereabouts {
        fw_vec3 position;
        uint16_t peer, ring;
        uint16_t head, angles; /* as they are sent */
    } whereabouts[FW_MAX_PEERS];
};

static inline bool fwi_has_joined(const fwi_session *session)
{
    return session && session->stage >= FWI_WELCOMED && !*session->farewell;
}

static inline bool fwi_is_playing(const fwi_session *session)
{
    return session && session->stage == FWI_PLAYING && !*session->farewell;
}

/* Declares `session`, and runs the next statement for each player. */
#define FWI_EACH_PLAYER(server, session)                                                           \
    for (fwi_session *const *at_ = (server)->sessions, *(session);                                 \
         at_ < (server)->sessions + (server)->session_end; at_++)                                  \
        if (((session) = *at_), fwi_is_playing(session))

/* In server.c. The first reason that is given stands. */
FWI_PRINTF(2, 3) void fwi_session_dismiss(fwi_session *session, const char *format, ...);
FWI_PRINTF(3, 4)
void fwi_session_end(fwi_session *session, fwi_packet_kind farewell, const char *format, ...);

/* In admission.c: from hello to playing. */

fw_result fwi_admission_init(fw_server *server, const fw_server_desc *desc, fw_error *error);
void fwi_admission_hello(fwi_session *session, fwi_reader in);
void fwi_admission_message(fw_server *server, fwi_session *session, fwi_message_kind kind,
                           fwi_reader *in);
void fwi_admission_tick(fw_server *server);

/* Sends the next parts of the world, as far as the window allows. */
void fwi_admission_send_parts(const fw_server *server, fwi_session *session);

/* Tells all players that it has come or gone. */
void fwi_admission_announce(fw_server *server, const fwi_session *session, bool present);

/* In ownership.c. Each dismisses a player who may not have its name. */

/* For one who has just given its name. It also dismisses that player's old connection. */
void fwi_ownership_check(fw_server *server, fwi_session *session);

/* For one who is about to play, since the roster may have changed while it fetched the world. */
bool fwi_ownership_allows(const fw_server *server, fwi_session *session);

/* For one who was admitted. A guest reserves nothing. */
void fwi_ownership_reserve(fw_server *server, fwi_session *session);

/* Applies what has changed in the roster to those who play. */
void fwi_ownership_tick(fw_server *server);

/* In referee.c: what players do. */

void fwi_referee_inputs(fwi_session *session, fwi_reader *in);
void fwi_referee_edit(const fw_server *server, fwi_session *session, fwi_reader *in);
void fwi_referee_tick(fw_server *server, fwi_session *session);

/* Has the client told that its edits so far are saved, once the server's present mark is. */
void fwi_referee_await_save(const fw_server *server, fwi_session *session);

/* In dispatch.c: sends updates and snapshots. */

void fwi_dispatch_tick(fw_server *server);

/* Sizes each window, and sends what it has room for. */
void fwi_dispatch_streams(fw_server *server);

/* Sends the news that a player has yet to get, before the server stops. */
void fwi_dispatch_last_news(fw_server *server, fwi_session *session);

/* Tells a player whether edits are being saved. */
void fwi_dispatch_save_state(const fw_server *server, fwi_session *session);

#endif
