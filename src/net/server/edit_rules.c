#include "net/server/edit_rules.h"

#include "motion/edit_check.h"
#include "net/wire/edit_fields.h"
#include "world/edits/replication.h"

/* Whatever the reach, these metres bound the work of one edit to a part of a tick. */
#define WIDEST_LINE 64.0
#define LONGEST_LINE 256.0
#define WIDEST_SMOOTHING 64.0

static bool is_within(fw_vec3 head, double reach, double x, double y, double z)
{
    const fw_vec3 apart = fwi_along((fw_vec3){x, y, z}, head, -1);
    return fwi_dot(apart, apart) <= reach * reach;
}

/* The centre of whichever of two blocks is farther from `from`, along one axis. */
static double farther(double from, int32_t a, int32_t b)
{
    return 0.5 + (fabs(a + 0.5 - from) > fabs(b + 0.5 - from) ? a : b);
}

/* The horizontal distance comes first, so that no client makes the server load distant edits. */
static bool reaches_ground(const fw_world *world, fw_vec3 head, double reach, double x, double z)
{
    return is_within(head, reach, x, head.y, z) &&
           is_within(head, reach, x, fw_world_height(world, x, z), z);
}

static bool reaches_line(const fw_world *world, fw_vec3 head, double reach, fwi_edit_line line)
{
    double length = 0;
    for (uint32_t i = 0; i < line.count; i++) {
        const fw_map_point at = line.points[i], before = line.points[i ? i - 1 : 0];
        if (!reaches_ground(world, head, reach, at.x, at.z))
            return false;
        length += fwi_distance((fw_vec3){at.x, 0, at.z}, (fw_vec3){before.x, 0, before.z});
    }
    return length <= fwi_min(4 * reach, LONGEST_LINE) &&
           line.width <= fwi_min(2 * reach, WIDEST_LINE);
}

/* The ground under the ends counts too, or a player in flight could raise a wall of any height. */
static bool reaches_ramp(const fw_world *world, fw_vec3 head, double reach,
                         const fw_ramp_edit *ramp)
{
    const fw_vec3 from = ramp->from, to = ramp->to;
    const fw_map_point ends[] = {{from.x, from.z}, {to.x, to.z}};
    return is_within(head, reach, from.x, from.y, from.z) &&
           is_within(head, reach, to.x, to.y, to.z) &&
           reaches_line(world, head, reach, (fwi_edit_line){NULL, ends, 2, ramp->width});
}

/* Finding a tree samples the land, so no client may name one on another continent. */
static bool is_tree_far(const fw_world *world, fw_vec3 head, double reach, uint64_t id)
{
    const double thickest_trunk = 1200;
    fw_region r;
    return fwi_replication_locate_tree(world, id, &r) &&
           fwi_max(fwi_outside(head.x, r.x0, r.x1), fwi_outside(head.z, r.z0, r.z1)) >
               reach + thickest_trunk;
}

static bool changes_blocks(const fw_edit *e)
{
    return e->kind == FW_EDIT_SET || e->kind == FW_EDIT_FILL;
}

static fw_block_box box_of(const fw_edit *e)
{
    return e->kind == FW_EDIT_SET ? (fw_block_box){e->set.place, e->set.place} : e->fill.box;
}

static fwi_edit_status check_reach(const fwi_edit_rules *rules, const fwi_session *editor,
                                   const fw_edit *e)
{
    const fw_world *world = rules->world;
    const double reach = rules->reach;
    const fw_mover *mover = &editor->player.mover;
    const fw_vec3 head =
        fwi_along(mover->position, (fw_vec3){0, 1, 0}, fw_mover_eye_height(&editor->gait, mover));
    bool near;
    if (changes_blocks(e)) {
        const fw_block_box b = box_of(e);
        near = is_within(head, reach, farther(head.x, b.low.x, b.high.x),
                         farther(head.y, b.low.y, b.high.y), farther(head.z, b.low.z, b.high.z));
    } else if (e->kind == FW_EDIT_DATA) {
        const fw_block_place at = e->data.place;
        near = is_within(head, reach, at.x + 0.5, at.y + 0.5, at.z + 0.5);
    } else if (e->kind == FW_EDIT_RAISE) {
        near = e->raise.radius <= reach && fabs(e->raise.amount) <= reach &&
               reaches_ground(world, head, reach, e->raise.x, e->raise.z);
    } else if (e->kind == FW_EDIT_FLATTEN) {
        near = e->flatten.radius <= reach && fabs(e->flatten.height - head.y) <= reach &&
               reaches_ground(world, head, reach, e->flatten.x, e->flatten.z);
    } else if (e->kind == FW_EDIT_PAINT || e->kind == FW_EDIT_ROAD) {
        near = reaches_line(world, head, reach, fwi_edit_line_of(e));
    } else if (e->kind == FW_EDIT_SMOOTH) {
        near = e->smooth.radius <= fwi_min(reach, WIDEST_SMOOTHING) &&
               reaches_ground(world, head, reach, e->smooth.x, e->smooth.z);
    } else if (e->kind == FW_EDIT_RAMP) {
        near = reaches_ramp(world, head, reach, &e->ramp);
    } else if (e->kind == FW_EDIT_LAKE) {
        near = (e->lake.drain || fabs(e->lake.level - head.y) <= reach) &&
               reaches_ground(world, head, reach, e->lake.x, e->lake.z);
    } else if (e->kind == FW_EDIT_PLANT) {
        near = reaches_ground(world, head, reach, e->plant.x, e->plant.z);
    } else {
        if (is_tree_far(world, head, reach, e->fell.id))
            return FWI_EDIT_TOO_FAR;
        fw_tree tree;
        if (fw_world_tree(world, e->fell.id, &tree, NULL) != FW_OK)
            return FWI_EDIT_FAILED;
        const fw_vec3 foot = tree.position;
        near = is_within(head, reach + tree.trunk_radius, foot.x,
                         fwi_clamp(head.y, foot.y, foot.y + tree.height), foot.z);
    }
    return near ? FWI_EDIT_ACCEPTED : FWI_EDIT_TOO_FAR;
}

static fwi_edit_status check_data(const fwi_edit_rules *rules, fw_block_place place)
{
    fw_block_data old;
    if (!rules->clients_write_data)
        return FWI_EDIT_FORBIDDEN;
    if (fw_world_block_data(rules->world, place, NULL, 0, &old, NULL) != FW_OK)
        return FWI_EDIT_FAILED;
    return old.is_private ? FWI_EDIT_FORBIDDEN : FWI_EDIT_ACCEPTED;
}

static fwi_edit_status check_burial(const fwi_edit_rules *rules, const fwi_sessions *sessions,
                                    const fw_edit *edits, uint32_t count)
{
    FWI_EACH_PLAYER (sessions, session) {
        const fw_result result = fwi_mover_check_edits(rules->collider, &session->gait,
                                                       &session->player.mover, edits, count, NULL);
        if (result != FW_OK)
            return result == FW_ERROR_REFUSED ? FWI_EDIT_BURIES : FWI_EDIT_FAILED;
    }
    return FWI_EDIT_ACCEPTED;
}

static bool overlap(fw_block_box a, fw_block_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/* A game that pays for what each edit replaces would pay twice for one block. */
static bool changes_a_block_twice(const fw_edit *edits, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (changes_blocks(&edits[i]) && changes_blocks(&edits[k]) &&
                overlap(box_of(&edits[i]), box_of(&edits[k])))
                return true;
    return false;
}

fwi_edit_status fwi_edit_rules_check(const fwi_edit_rules *rules, const fwi_sessions *sessions,
                                     const fwi_session *editor, const fw_edit *edits,
                                     uint32_t count)
{
    const fw_player *player = &editor->player;
    const fw_server_hooks *hooks = rules->hooks;
    fwi_edit_status status = FWI_EDIT_ACCEPTED;
    for (uint32_t i = 0; i < count && status == FWI_EDIT_ACCEPTED; i++) {
        status = check_reach(rules, editor, &edits[i]);
        if (status == FWI_EDIT_ACCEPTED && edits[i].kind == FW_EDIT_DATA)
            status = check_data(rules, edits[i].data.place);
    }
    if (status == FWI_EDIT_ACCEPTED)
        status = check_burial(rules, sessions, edits, count);
    for (uint32_t i = 0; i < count && status == FWI_EDIT_ACCEPTED; i++)
        if (hooks->allow && !hooks->allow(hooks->user, player, &edits[i]))
            status = FWI_EDIT_FORBIDDEN;
    if (status != FWI_EDIT_ACCEPTED || !hooks->allow_group)
        return status;
    /* This hook may charge for the edits, so it must not see any that the world would refuse. */
    if (!fwi_replication_can_edit(rules->world, edits, count))
        return FWI_EDIT_FAILED;
    return !changes_a_block_twice(edits, count) &&
                   hooks->allow_group(hooks->user, player, edits, count)
               ? FWI_EDIT_ACCEPTED
               : FWI_EDIT_FORBIDDEN;
}
