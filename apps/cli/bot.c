#include "bot.h"

#include <math.h>

#define RADIANS (M_PI / 180)
#define EXACT_METRES 400

static double roll(bot *b, double low, double high)
{
    b->dice = b->dice * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(b->dice >> 11) * 0x1p-53;
}

static const fw_player *self_of(const bot *b)
{
    return fw_client_players(b->remote.client, &(size_t){0});
}

/* A bot edits behind itself, so that it does not wall itself in. */
static void edit(bot *b, const fw_world *world)
{
    const fw_vec3 feet = self_of(b)->mover.position;
    const double angle = (b->yaw + roll(b, 120, 240)) * RADIANS, choice = roll(b, 0, 1);
    const fw_ray ray = {
        {feet.x, feet.y + 1.6, feet.z}, {sin(angle), -0.5, -cos(angle)}, .max_distance = 8};
    fw_hit hit;
    if (fw_world_ray(world, &ray, &hit, NULL) != FW_OK || hit.kind == FW_HIT_NONE)
        return;
    const fw_block_place on = hit.place;
    const fw_vec3 at = hit.kind == FW_HIT_BLOCK ? (fw_vec3){on.x, on.y, on.z} : hit.position;
    fw_edit e = {FW_EDIT_RAISE, .raise = {at.x, at.z, 2, roll(b, -0.4, 0.4)}};
    if (hit.kind == FW_HIT_BLOCK) {
        e = (fw_edit){FW_EDIT_SET, .set = {on, FW_AIR}};
        if (choice < 0.6 &&
            fw_world_find_block(world, choice < 0.3 ? "planks" : "brick", &e.set.block))
            e.set.place.y += hit.normal.y > 0;
    } else if (hit.kind == FW_HIT_TREE) {
        e = (fw_edit){FW_EDIT_FELL, .fell.id = hit.tree};
    } else if (choice < 0.05) {
        e = (fw_edit){FW_EDIT_PLANT, .plant = {.x = at.x, .z = at.z}};
    }
    if (fw_client_edit(b->remote.client, &e, NULL, NULL) == FW_OK) {
        b->last_edit = at;
        b->edited = true;
    }
}

bool bot_update(bot *b, double seconds, bool resting, fw_error *error)
{
    if (b->over)
        return true;
    const fw_world *world = fw_client_world(b->remote.client);
    fw_client_input input = {0};
    if (world && !b->joined) {
        b->joined = true;
        b->yaw = roll(b, 0, 360);
        b->until_edit = roll(b, 0, 1);
    }
    if (world && !resting) {
        const fw_vec3 v = self_of(b)->mover.velocity;
        const bool stuck = hypot(v.x, v.z) < 1;
        b->turning = roll(b, 0, 2) < seconds ? roll(b, -30, 30) : b->turning;
        b->yaw = fmod(b->yaw + (stuck ? 180 : b->turning) * seconds, 360);
        input.mover = (fw_mover_input){.move = {sin(b->yaw * RADIANS), 0, -cos(b->yaw * RADIANS)},
                                       .jump = stuck || roll(b, 0, 5) < seconds};
        b->until_edit -= seconds;
        if (b->until_edit <= 0) {
            b->until_edit = roll(b, 0.5, 1.5);
            edit(b, world);
        }
    }
    input.yaw = b->yaw;
    b->over = fw_client_update(b->remote.client, &input, seconds, error) != FW_OK;
    return !b->over;
}

static bool knows(const bot *b, fw_vec3 place)
{
    const fw_vec3 at = self_of(b)->mover.position;
    const fw_world_desc *desc =
        b->joined ? fw_world_description(fw_client_world(b->remote.client)) : NULL;
    const bool fine =
        desc && desc->ground == FW_GROUND_SMOOTH &&
        (desc->heightmap.packed ? fmin(desc->heightmap.cell_x, desc->heightmap.cell_z) / 2
                                : desc->terrain.cell_size) < 0.5;
    return desc && !b->over && !fine &&
           hypot(hypot(at.x - place.x, at.z - place.z), at.y - place.y) < EXACT_METRES;
}

bool bots_agree(const bot *a, const bot *b)
{
    const fw_vec3 at = a->last_edit;
    if (!a->edited || !knows(a, at) || !knows(b, at))
        return true;
    const fw_world *one = fw_client_world(a->remote.client),
                   *other = fw_client_world(b->remote.client);
    if (fw_world_description(one)->ground == FW_GROUND_SMOOTH)
        return fw_world_height(one, at.x, at.z) == fw_world_height(other, at.x, at.z);
    const fw_block_box box = {{(int32_t)at.x, (int32_t)at.y, (int32_t)at.z},
                              {(int32_t)at.x, (int32_t)at.y + 1, (int32_t)at.z}};
    uint16_t ours[2] = {0}, theirs[2] = {0};
    (void)fw_world_blocks(one, box, ours, NULL);
    (void)fw_world_blocks(other, box, theirs, NULL);
    return ours[0] == theirs[0] && ours[1] == theirs[1];
}
