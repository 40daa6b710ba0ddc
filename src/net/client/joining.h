/* Takes a client from connecting to playing: the handshake, the download, and the entry. */
#ifndef FWI_NET_CLIENT_JOINING_H
#define FWI_NET_CLIENT_JOINING_H

#include "net/client/download.h"
#include "net/client/game_state.h"
#include "net/client/handshake.h"

/* The phases come in this order on each connection. */
typedef enum fwi_join_phase {
    FWI_JOIN_DISCONNECTED, /* between two attempts to rejoin */
    FWI_JOIN_CONNECTING,
    FWI_JOIN_AWAITING_CHALLENGE,
    FWI_JOIN_AWAITING_WELCOME,
    FWI_JOIN_DOWNLOADING,
    FWI_JOIN_AWAITING_ENTRY,
    FWI_JOIN_AWAITING_START, /* the nearest records are arriving */
    FWI_JOIN_PLAYING
} fwi_join_phase;

typedef struct fwi_joining {
    const fw_client_desc *desc;
    fwi_connection *connection;
    fwi_game_state *game;
    fwi_join_phase phase;
    bool has_played; /* on any connection, so the client has its world */
    fwi_handshake handshake;
    fwi_download download;
    fw_mover_desc mover; /* from the welcome */
} fwi_joining;

/* `joining` must be zeroed, and the others must outlive it. Destroy it even after a failure. */
fw_result fwi_joining_init(fwi_joining *joining, const fw_client_desc *desc,
                           fwi_connection *connection, fwi_game_state *game, fw_error *error);
void fwi_joining_destroy(fwi_joining *joining);

/* The first two are for FWI_JOIN_CONNECTING and FWI_JOIN_AWAITING_CHALLENGE. */
fw_result fwi_joining_connected(fwi_joining *joining, fw_error *error);
fw_result fwi_joining_read_challenge(fwi_joining *joining, fwi_reader in, fw_error *error);
fw_result fwi_joining_read_message(fwi_joining *joining, fwi_message_kind kind, fwi_reader *in,
                                   fw_error *error);

/* The server has said that the player may start. */
void fwi_joining_finish(fwi_joining *joining);

/* The first closes the connection. The second opens a new one, if the transport can. */
void fwi_joining_disconnect(fwi_joining *joining);
void fwi_joining_reconnect(fwi_joining *joining);

#endif
