/* Another player's entry in a state datagram. Its position is relative to the receiver's. */
#ifndef FWI_NET_WIRE_NEARBY_PLAYER_H
#define FWI_NET_WIRE_NEARBY_PLAYER_H

#include "base/maths.h"
#include "net/wire/input.h"

enum { FWI_NEARBY_PLAYER_BYTES = 10, FWI_UNITS_PER_METRE = 128, FWI_PEER_BITS = 12 };

typedef struct fwi_nearby_player {
    fw_vec3 position;
    uint16_t peer;
    uint8_t stance;
    bool crouching;
    uint8_t yaw; /* this and the pitch are as in fwi_input */
    int8_t pitch;
} fwi_nearby_player;

static inline void fwi_nearby_player_write(const fwi_nearby_player *player, fw_vec3 receiver,
                                           fwi_writer *out)
{
    const fw_vec3 apart = fwi_along(player->position, receiver, -1);
    const double metres[] = {apart.x, apart.y, apart.z};
    uint64_t packed =
        (uint64_t)(2 * player->stance + player->crouching) << FWI_PEER_BITS | player->peer;
    for (size_t k = 0; k < FWI_COUNT(metres); k++)
        packed |= (uint64_t)(uint16_t)fwi_floor(metres[k] * FWI_UNITS_PER_METRE + 0.5)
                  << 16 * (k + 1);
    fwi_put_fixed(out, packed, 8);
    fwi_put_fixed(out, (uint64_t)(uint8_t)player->pitch << 8 | player->yaw, 2);
}

static inline fwi_nearby_player fwi_nearby_player_read(fw_vec3 receiver, fwi_reader *in)
{
    const uint16_t head = (uint16_t)fwi_get_fixed(in, 2);
    double units[3];
    for (int k = 0; k < 3; k++)
        units[k] = (int16_t)fwi_get_fixed(in, 2);
    const uint16_t angles = (uint16_t)fwi_get_fixed(in, 2);
    const int posture = head >> FWI_PEER_BITS;
    in->failed |= posture / 2 > FW_STANCE_FLYING;
    return (fwi_nearby_player){
        .position =
            fwi_along(receiver, (fw_vec3){units[0], units[1], units[2]}, 1.0 / FWI_UNITS_PER_METRE),
        .peer = head & ((1 << FWI_PEER_BITS) - 1),
        .stance = (uint8_t)(posture / 2),
        .crouching = posture & 1,
        .yaw = (uint8_t)angles,
        .pitch = (int8_t)(angles >> 8)};
}

#endif
