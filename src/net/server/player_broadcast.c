#include "net/server/player_broadcast.h"

#include "net/wire/fields.h"

static void announce(fwi_session *receiver, const fwi_session *subject, bool present)
{
    fwi_writer *out = fwi_update_add(&receiver->updates, FWI_ITEM_PLAYER);
    fwi_put_count(out, subject->peer.link.peer);
    fwi_put_count(out, present ? subject->player.id : 0);
    if (present)
        fwi_put_text(out, subject->player.name);
}

void fwi_broadcast_join(const fwi_sessions *sessions, fwi_session *session)
{
    FWI_EACH_PLAYER (sessions, other) {
        if (other == session)
            continue;
        announce(other, session, true);
        announce(session, other, true);
    }
}

void fwi_broadcast_leave(const fwi_sessions *sessions, const fwi_session *session)
{
    FWI_EACH_PLAYER (sessions, other)
        announce(other, session, false);
}

void fwi_broadcast_collect(fwi_player_broadcast *broadcast, const fwi_sessions *sessions)
{
    broadcast->count = 0;
    FWI_EACH_PLAYER (sessions, session) {
        const fw_player *player = &session->player;
        const fwi_input look =
            fwi_input_pack(&(fw_client_input){.yaw = player->yaw, .pitch = player->pitch});
        broadcast->players[broadcast->count++] =
            (fwi_nearby_player){player->mover.position,
                                (uint16_t)session->peer.link.peer,
                                (uint8_t)player->mover.stance,
                                player->mover.crouching,
                                look.yaw,
                                look.pitch};
    }
}

/* A datagram has all players nearer than `metres`, and the first `ties` at that distance. */
typedef struct cutoff {
    uint32_t metres, ties;
} cutoff;

/* Finds the nearest FWI_MAX_NEARBY players from a histogram of whole metres, with no sort. */
static cutoff find_cutoff(fwi_player_broadcast *broadcast, const fwi_session *receiver)
{
    uint32_t histogram[FWI_NEARBY_METRES + 1] = {0};
    for (uint32_t i = 0, count = broadcast->count; i < count; i++) {
        const fwi_nearby_player *other = &broadcast->players[i];
        const fw_vec3 apart = fwi_along(other->position, receiver->player.mover.position, -1);
        const uint8_t metres =
            other->peer == receiver->peer.link.peer
                ? FWI_NEARBY_METRES
                : (uint8_t)fwi_min(sqrt(fwi_dot(apart, apart)), FWI_NEARBY_METRES);
        broadcast->metres[i] = metres;
        histogram[metres]++;
    }
    uint32_t metres = 0, room = FWI_MAX_NEARBY;
    for (; metres < FWI_NEARBY_METRES && histogram[metres] <= room; metres++)
        room -= histogram[metres];
    return (cutoff){metres, metres < FWI_NEARBY_METRES ? room : 0};
}

void fwi_broadcast_write_state(fwi_player_broadcast *broadcast, const fwi_session *session,
                               uint64_t tick, fwi_writer *out)
{
    const fw_player *receiver = &session->player;
    fwi_put_count(out, tick);
    fwi_put_count(out, session->commands.inputs_done);
    fwi_put_fixed(out, session->gait_number, 1);
    fwi_mover_write(&receiver->mover, out);
    cutoff limit = find_cutoff(broadcast, session);
    for (uint32_t i = 0, count = broadcast->count; i < count; i++) {
        const uint32_t metres = broadcast->metres[i];
        if (metres > limit.metres || (metres == limit.metres && limit.ties == 0))
            continue;
        limit.ties -= metres == limit.metres;
        fwi_nearby_player_write(&broadcast->players[i], receiver->mover.position, out);
    }
}
