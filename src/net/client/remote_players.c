#include "net/client/remote_players.h"

#include "base/error.h"
#include "net/wire/nearby_player.h"
#include "net/wire/text.h"

enum { DELAY_TICKS = 2 * FWI_TICKS_PER_STATE, UNSEEN_TICKS = 15, SAMPLES = 4 };

#define MAX_INTERPOLATED_SPEED 100 /* metres a second; anything faster is a teleport */

typedef struct sample {
    uint64_t tick;
    fw_vec3 position;
    double yaw, pitch;
} sample;

typedef struct remote_player {
    fw_player player;        /* its id is 0 if no player has that peer number */
    sample samples[SAMPLES]; /* the newest first */
    uint32_t sample_count;
} remote_player;

void fwi_remote_players_destroy(fwi_remote_players *players)
{
    fwi_free(*players->allocator, players->by_peer.data);
}

void fwi_remote_players_clear(fwi_remote_players *players)
{
    players->end = 0;
    players->latest_tick = 0;
    if (players->by_peer.data)
        memset(players->by_peer.data, 0, players->by_peer.size);
}

fw_result fwi_remote_players_read_item(fwi_remote_players *players, fwi_reader *in,
                                       fw_player *out_left, fw_player *out_joined, fw_error *error)
{
    const uint32_t peer = (uint32_t)fwi_get_count(in, FW_MAX_PEERS - 1);
    const uint32_t id = (uint32_t)fwi_get_count(in, UINT32_MAX);
    const char *name = id ? fwi_get_text(in) : "";
    in->failed |= id && !fwi_player_name_is_valid(name);
    if (in->failed)
        return FW_OK;
    if (!fwi_reserve(players->allocator, &players->by_peer, (peer + 1) * sizeof(remote_player)))
        return FWI_NO_MEMORY(error, "the other players");
    remote_player *other = (remote_player *)players->by_peer.data + peer;
    *out_left = other->player;
    *other = (remote_player){.player.id = id};
    memcpy(other->player.name, name, strlen(name));
    players->end = fwi_maxu(players->end, peer + 1);
    *out_joined = other->player;
    return FW_OK;
}

const fw_player *fwi_remote_player_at(const fwi_remote_players *players, uint32_t peer)
{
    return &((const remote_player *)players->by_peer.data)[peer].player;
}

static void add_sample(remote_player *other, uint64_t tick, const fwi_nearby_player *state)
{
    if (other->sample_count && other->samples->tick == tick)
        return;
    if (other->samples->tick + UNSEEN_TICKS < tick)
        other->sample_count = 0;
    const fw_client_input look =
        fwi_input_unpack((fwi_input){.yaw = state->yaw, .pitch = state->pitch});
    memmove(other->samples + 1, other->samples, (SAMPLES - 1) * sizeof(sample));
    other->samples[0] = (sample){tick, state->position, look.yaw, look.pitch};
    other->sample_count = fwi_minu(other->sample_count + 1, SAMPLES);
    other->player.mover.stance = (fw_stance)state->stance;
    other->player.mover.crouching = state->crouching;
    other->player.mover.position = state->position;
}

void fwi_remote_players_read_states(fwi_remote_players *players, uint64_t tick, fw_vec3 origin,
                                    fwi_reader *in)
{
    in->failed |= tick <= players->latest_tick || in->left % FWI_NEARBY_PLAYER_BYTES != 0;
    players->latest_tick = tick;
    while (in->left > 0 && !in->failed) {
        const fwi_nearby_player state = fwi_nearby_player_read(origin, in);
        /* A datagram may overtake the item that names its player. */
        if (!in->failed && state.peer < players->end)
            add_sample((remote_player *)players->by_peer.data + state.peer, tick, &state);
    }
}

static fw_player at_tick(const remote_player *other, double tick)
{
    const sample *to = other->samples, *oldest = to + other->sample_count - 1;
    while (to + 1 < oldest && (double)to[1].tick > tick)
        to++;
    const sample *from = to < oldest ? to + 1 : to;
    const double ticks = fwi_max((double)(to->tick - from->tick), 1);
    const double fraction = (tick - (double)from->tick) / ticks;
    const fw_vec3 way = fwi_along(to->position, from->position, -1);
    const bool smooth = sqrt(fwi_dot(way, way)) < MAX_INTERPOLATED_SPEED * ticks / FW_TICK_RATE;
    const double t = smooth ? fwi_clamp(fraction, 0, 1) : fraction >= 1;

    fw_player drawn = other->player;
    drawn.mover.position = fwi_along(from->position, way, t);
    drawn.mover.velocity =
        fwi_along((fw_vec3){0}, way, smooth && t == fraction ? FW_TICK_RATE / ticks : 0);
    drawn.yaw = from->yaw + remainder(to->yaw - from->yaw, 360) * t;
    drawn.pitch = from->pitch + (to->pitch - from->pitch) * t;
    return drawn;
}

size_t fwi_remote_players_interpolate(fwi_remote_players *players, double seconds, fw_player *out,
                                      size_t capacity)
{
    /* This clock runs freely, and converges slowly on the server's, so jitter does not show. */
    players->drawn_tick += seconds * FW_TICK_RATE;
    const double behind = (double)players->latest_tick - DELAY_TICKS + 1 - players->drawn_tick;
    players->drawn_tick += fabs(behind) > UNSEEN_TICKS ? behind : behind * fwi_min(seconds, 1);

    const remote_player *all = players->by_peer.data;
    size_t count = 0;
    for (uint32_t i = 0; i < players->end && count < capacity; i++)
        if (all[i].player.id && all[i].sample_count &&
            all[i].samples->tick + UNSEEN_TICKS >= players->latest_tick)
            out[count++] = at_tick(&all[i], players->drawn_tick);
    return count;
}
