/* A server's insides. */
#ifndef FWI_SERVER_H
#define FWI_SERVER_H

#include <farwood/server.h>

#include "base/error.h"
#include "codec/differences.h"
#include "net/messages.h"

typedef enum fwi_stage {
    FWI_CONNECTED, /* it has to say hello */
    FWI_GREETED,   /* and waits for its challenge */
    FWI_CHALLENGED,
    FWI_WELCOMED, /* it has to say which parts it wants */
    FWI_LOADING,
    FWI_PLAYING
} fwi_stage;

/* The records that a client has. With each it has all those above. */
typedef struct fwi_interest {
    struct fwi_known *slots;
    size_t capacity, count;
    int32_t radius; /* in records, at every level */
    fwi_record_key centres[FWI_RECORD_KINDS];
    bool stale;     /* some that it should have, or not, may be amiss */
    bool synced;    /* it once had all */
    uint16_t round; /* of sweeping, from 1; it moves on when what was swept may be amiss again */

    fwi_writer items; /* of records, for the next update */
    fwi_record_key last_key;
} fwi_interest;

enum { FWI_MOST_MARKS = 16 };

/* A connection, which becomes a player. */
typedef struct fwi_session {
    fwi_link link;
    fwi_stage stage;
    uint8_t public_key[FWI_KEY_BYTES];
    uint8_t wanted[FWI_MOST_PARTS / 8];
    uint32_t next_part;
    fw_player player;
    char farewell[FWI_REASON_BYTES]; /* once this is set, it goes at the end of the update */

    bool name_taken;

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
    uint64_t edits_received, edits_done;

    /* Its edits up to `edits` are saved with `mark`; oldest first. */
    struct {
        uint64_t mark, edits;
    } marks[FWI_MOST_MARKS];
    uint32_t mark_count;

    fwi_interest interest;
    fwi_writer news; /* the other items of the next update */
    bool urgent;
} fwi_session;

struct fw_server {
    fw_world *world;
    const fw_allocator *allocator;
    fw_server_desc desc;
    fw_collider *collider;
    ZSTD_CCtx *packer;
    fw_server_stats stats;
    bool watching;

    bool has_password;
    uint8_t salt[FWI_SALT_BYTES], password_key[FWI_KEY_BYTES];
    double guess_credit;
    uint64_t fingerprint;
    fw_spawn spawn;
    fwi_writer welcome, parts, part_ends; /* streams to copy, and a size_t for each part */
    uint32_t part_count;

    fwi_session *sessions[FW_MAX_PEERS];
    uint32_t session_end, last_id, next_sweep;
    double now, next_tick_at;
    uint64_t tick; /* it also counts those that were skipped */

    fwi_writer scratch;
    uint8_t room[FW_MAX_MESSAGE];
    struct fwi_whereabouts {
        fw_vec3 position;
        uint16_t peer, ring;
        uint16_t head, angles; /* as they are sent */
    } whereabouts[FW_MAX_PEERS];
};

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

/* In admission.c: from hello to playing. */

fw_result fwi_admission_init(fw_server *server, const fw_server_desc *desc, fw_error *error);
void fwi_admission_hello(fwi_session *session, fwi_reader in);
void fwi_admission_message(fw_server *server, fwi_session *session, fwi_message_kind kind,
                           fwi_reader *in);
void fwi_admission_tick(fw_server *server);

/* Tells all players that it has come or gone. */
void fwi_admission_announce(fw_server *server, const fwi_session *session, bool present);

/* In referee.c: what players do. */

void fwi_referee_inputs(fwi_session *session, fwi_reader *in);
void fwi_referee_edit(const fw_server *server, fwi_session *session, fwi_reader *in);
void fwi_referee_tick(fw_server *server, fwi_session *session);

/* In interest.c: which records each client has. */

void fwi_interest_tick(fw_server *server);
void fwi_interest_destroy(fwi_interest *interest, const fw_allocator *allocator);

/* In dispatch.c: sends updates and snapshots. */

void fwi_dispatch_tick(fw_server *server);

#endif
