/* The other players, interpolated a little in the past between two of the server's states. */
#ifndef FWI_NET_CLIENT_REMOTE_PLAYERS_H
#define FWI_NET_CLIENT_REMOTE_PLAYERS_H

#include "net/wire/protocol.h"

/* Start from the allocator alone. */
typedef struct fwi_remote_players {
    const fw_allocator *allocator;
    fwi_buffer by_peer; /* indexed by the server's peer numbers */
    uint32_t end;
    uint64_t latest_tick;
    double drawn_tick;
} fwi_remote_players;

void fwi_remote_players_destroy(fwi_remote_players *players);
void fwi_remote_players_clear(fwi_remote_players *players);

/* Applies FWI_ITEM_PLAYER: a player has joined or left. The other of the two has the id 0. */
fw_result fwi_remote_players_read_item(fwi_remote_players *players, fwi_reader *in,
                                       fw_player *out_left, fw_player *out_joined, fw_error *error);

/* `peer` must be below `end`. The id is 0 if no player has that number. */
const fw_player *fwi_remote_player_at(const fwi_remote_players *players, uint32_t peer);

/* The server's time at which the others are drawn, in seconds. 0 until a state has come. */
static inline double fwi_remote_players_time(const fwi_remote_players *players)
{
    return players->latest_tick && players->drawn_tick > 0 ? players->drawn_tick / FW_TICK_RATE : 0;
}

/* Reads the rest of a state datagram, whose positions are relative to `origin`. */
void fwi_remote_players_read_states(fwi_remote_players *players, uint64_t tick, fw_vec3 origin,
                                    fwi_reader *in);

/* Advances by `seconds`, and writes the players that were seen lately. Returns how many. */
size_t fwi_remote_players_interpolate(fwi_remote_players *players, double seconds, fw_player *out,
                                      size_t capacity);

#endif
