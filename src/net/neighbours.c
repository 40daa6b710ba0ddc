/* The other players, shown a little in the past, between two snapshots. */
#include "net/client.h"

#include "base/maths.h"

enum { DELAY_TICKS = 2 * FWI_TICKS_PER_SNAPSHOT, UNSEEN_TICKS = 15, NEIGHBOUR_BYTES = 10 };

#define FASTEST_GLIDE 100 /* metres a second; more is a teleport */

void fwi_neighbours_item(fw_client *client, fwi_reader *in)
{
    const uint32_t place = (uint32_t)fwi_get_count(in, FW_MAX_PEERS - 1);
    const uint32_t id = (uint32_t)fwi_get_count(in, UINT32_MAX);
    const char *name = id ? fwi_get_text(in) : "";
    in->failed |= id && !fwi_name_is_plain(name);
    if (in->failed)
        return;
    if (!fwi_reserve(&client->desc.allocator, &client->neighbours,
                     (place + 1) * sizeof(fwi_neighbour))) {
        fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the other players");
        return;
    }
    fwi_neighbour *other = (fwi_neighbour *)client->neighbours.data + place;
    *other = (fwi_neighbour){.player.id = id};
    memcpy(other->player.name, name, strlen(name));
    client->neighbour_end = fwi_maxu(client->neighbour_end, place + 1);
}

void fwi_neighbours_snapshot(fw_client *client, uint64_t tick, fw_vec3 from, fwi_reader *in)
{
    in->failed |= tick <= client->latest_tick || in->left % NEIGHBOUR_BYTES != 0;
    client->latest_tick = tick;
    while (in->left > 0 && !in->failed) {
        const uint32_t head = (uint32_t)fwi_get_fixed(in, 2), place = head & 4095;
        double units[3];
        for (int k = 0; k < 3; k++)
            units[k] = (int16_t)fwi_get_fixed(in, 2);
        const uint16_t angles = (uint16_t)fwi_get_fixed(in, 2);
        in->failed |= head >> 12 > FW_STANCE_SWIMMING;
        if (place >= client->neighbour_end || in->failed)
            continue; /* its name is still on its way */

        fwi_neighbour *other = (fwi_neighbour *)client->neighbours.data + place;
        const fw_client_input look =
            fwi_input_unpack((fwi_input){.yaw = (uint8_t)angles, .pitch = (int8_t)(angles >> 8)});
        if (other->sighting_count && other->sightings->tick == tick)
            continue;
        if (other->sightings->tick + UNSEEN_TICKS < tick)
            other->sighting_count = 0;
        memmove(other->sightings + 1, other->sightings,
                sizeof other->sightings - sizeof *other->sightings);
        other->sightings[0] = (struct fwi_sighting){
            tick,
            fwi_along(from, (fw_vec3){units[0], units[1], units[2]}, 1.0 / FWI_UNITS_PER_METRE),
            look.yaw, look.pitch};
        other->sighting_count = fwi_minu(other->sighting_count + 1, FWI_SIGHTINGS);
        other->player.mover.stance = (fw_stance)(head >> 12);
    }
}

static fw_player at_tick(const fwi_neighbour *other, double tick)
{
    const struct fwi_sighting *to = other->sightings, *oldest = to + other->sighting_count - 1;
    while (to + 1 < oldest && (double)to[1].tick > tick)
        to++;
    const struct fwi_sighting *from = to < oldest ? to + 1 : to;
    const double ticks = fwi_max((double)(to->tick - from->tick), 1);
    const double share = (tick - (double)from->tick) / ticks;
    const fw_vec3 way = fwi_along(to->position, from->position, -1);
    const bool glides = sqrt(fwi_dot(way, way)) < FASTEST_GLIDE * ticks / FW_TICK_RATE;
    const double t = glides ? fwi_clamp(share, 0, 1) : share >= 1;

    fw_player shown = other->player;
    shown.mover.position = fwi_along(from->position, way, t);
    shown.mover.velocity =
        fwi_along((fw_vec3){0}, way, glides && t == share ? FW_TICK_RATE / ticks : 0);
    shown.yaw = from->yaw + remainder(to->yaw - from->yaw, 360) * t;
    shown.pitch = from->pitch + (to->pitch - from->pitch) * t;
    return shown;
}

void fwi_neighbours_show(fw_client *client, double seconds)
{
    /* Its clock runs by itself, and is drawn gently towards the snapshots'. */
    client->shown_tick += seconds * FW_TICK_RATE;
    const double behind = (double)client->latest_tick - DELAY_TICKS + 1 - client->shown_tick;
    client->shown_tick += fabs(behind) > UNSEEN_TICKS ? behind : behind * fwi_min(seconds, 1);

    const fwi_neighbour *all = client->neighbours.data;
    client->shown_count = 1;
    for (uint32_t i = 0;
         i < client->neighbour_end && client->shown_count < FWI_COUNT(client->shown); i++)
        if (all[i].player.id && all[i].sighting_count &&
            all[i].sightings->tick + UNSEEN_TICKS >= client->latest_tick)
            client->shown[client->shown_count++] = at_tick(&all[i], client->shown_tick);
}
