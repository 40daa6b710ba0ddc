/*
 * What a client knows of the game, and how the server's updates and datagrams change that. A new
 * module with an item of its own adds a member here, and a case in game_state.c.
 */
#ifndef FWI_NET_CLIENT_GAME_STATE_H
#define FWI_NET_CLIENT_GAME_STATE_H

#include "net/client/followed_clock.h"
#include "net/client/known_values.h"
#include "net/client/message_exchange.h"
#include "net/client/prediction.h"
#include "net/client/remote_entities.h"
#include "net/client/remote_players.h"
#include "net/client/replicated_world.h"

typedef struct fwi_game_state {
    fwi_event_queue events;
    fwi_replicated_world replica;
    fwi_pending_edits pending;
    fwi_prediction prediction;
    fwi_remote_players others;
    fwi_remote_entities entities;
    fwi_message_exchange messages;
    fwi_known_values values;
    fwi_followed_clock clock;
    bool save_failing;
    bool is_in; /* the player has entered on this connection */

    fw_player drawn[1 + 2 * FWI_MAX_NEARBY]; /* this player, and then the others */
    size_t drawn_count;
} fwi_game_state;

/* `game` must be zeroed, and `desc` must outlive it. */
void fwi_game_init(fwi_game_state *game, const fw_client_desc *desc);
void fwi_game_destroy(fwi_game_state *game);

/* Takes over `world`, even when it fails. */
fw_result fwi_game_set_world(fwi_game_state *game, fw_world *world, const fw_view_desc *view,
                             uint32_t memory_mb, fw_error *error);

/* The server has placed the player. False when out of memory. */
bool fwi_game_enter(fwi_game_state *game, const fw_player *player, uint64_t server_run);

/* Applies an update message. Sets `*out_start` if that lets the player start. */
fw_result fwi_game_read_update(fwi_game_state *game, fwi_reader *in, bool *out_start,
                               fw_error *error);
void fwi_game_read_datagram(fwi_game_state *game, fwi_reader *in);

void fwi_game_pass_time(fwi_game_state *game, double seconds);

/* The player's last input, and the server's time at which the others are drawn. */
fwi_moment fwi_game_moment(const fwi_game_state *game);

/* Makes a group of edits here, and queues it for the server. */
fw_result fwi_game_edit(fwi_game_state *game, fwi_connection *connection, const fw_edit *edits,
                        uint32_t count, fw_error *error);

/* Fills `drawn` for a frame that is `fraction` of a step after the last step. */
void fwi_game_interpolate(fwi_game_state *game, double fraction, double seconds);

/* Forgets what belonged to the lost connection. The client will rejoin. */
void fwi_game_suspend(fwi_game_state *game, const char *why);

/* There will be no more connections. Call it only if the player has played. */
void fwi_game_end(fwi_game_state *game, const char *why);

#endif
