/* Tells each client who plays, and where its own player and the nearest others are. */
#ifndef FWI_NET_SERVER_PLAYER_BROADCAST_H
#define FWI_NET_SERVER_PLAYER_BROADCAST_H

#include "net/server/sessions.h"
#include "net/wire/nearby_player.h"

typedef struct fwi_player_broadcast {
    uint32_t count;
    fwi_nearby_player players[FW_MAX_PEERS];
    uint8_t metres[FW_MAX_PEERS]; /* from each to the receiver of the datagram being written */
} fwi_player_broadcast;

/* Tells the other players of a new player, and the new player of them. */
void fwi_broadcast_join(const fwi_sessions *sessions, fwi_session *session);
void fwi_broadcast_leave(const fwi_sessions *sessions, const fwi_session *session);

/* Packs every player's state once, for all the datagrams of this tick. */
void fwi_broadcast_collect(fwi_player_broadcast *broadcast, const fwi_sessions *sessions);

/* Appends the state datagram for one player to `out`. */
void fwi_broadcast_write_state(fwi_player_broadcast *broadcast, const fwi_session *session,
                               uint64_t tick, fwi_writer *out);

#endif
