#include "viewer/block_tool.h"

#include "common/errors.h"

#define TOUCHING 0.001 /* metres; a body that stands on a block does not overlap it */

static const fw_block_type *type_of(const block_tool *t, uint16_t block)
{
    return &t->hotbar.registry->types[block];
}

static bool holds_liquid(const block_tool *t)
{
    return type_of(t, hotbar_block(&t->hotbar))->liquid;
}

static bool cast(const block_tool *t, fw_ray ray, bool hits_liquids, fw_hit *out)
{
    ray.hits_passable = true;
    ray.hits_liquids = hits_liquids;
    return fw_world_ray(t->world, &ray, out, NULL) == FW_OK && out->kind == FW_HIT_BLOCK;
}

/*
 * The player aims through a clear liquid, unless a liquid is in hand. If nothing behind it is
 * within reach, its surface is the target, so that a pier can start on deep water.
 */
static bool find_target(const block_tool *t, const fw_ray *aim, fw_hit *out)
{
    if (!cast(t, *aim, true, out))
        return false;
    const fw_block_type *liquid = type_of(t, type_of(t, out->block)->fluid);
    fw_hit behind;
    if (liquid->look == FW_LOOK_TRANSLUCENT && !holds_liquid(t) && cast(t, *aim, false, &behind))
        *out = behind;
    return true;
}

static bool overlaps(const block_aim *aim, fw_block_place at, const fw_shape_box *box)
{
    const double low[] = {aim->low.x - at.x, aim->low.y - at.y, aim->low.z - at.z};
    const double high[] = {aim->high.x - at.x, aim->high.y - at.y, aim->high.z - at.z};
    for (int k = 0; k < 3; k++)
        if (low[k] + TOUCHING >= box->high[k] || high[k] - TOUCHING <= box->low[k])
            return false;
    return true;
}

static bool is_in_the_way(const block_tool *t, const block_aim *aim, const fw_set_edit *set)
{
    if (!type_of(t, set->block)->solid)
        return false;
    const fw_block_place at = set->place;
    const uint16_t neighbours[] = {
        fw_world_block(t->world, (fw_block_place){at.x - 1, at.y, at.z}),
        fw_world_block(t->world, (fw_block_place){at.x + 1, at.y, at.z}),
        fw_world_block(t->world, (fw_block_place){at.x, at.y, at.z - 1}),
        fw_world_block(t->world, (fw_block_place){at.x, at.y, at.z + 1})};
    const fw_block_geometry *shape = fw_block_variant(t->hotbar.registry, set->block, neighbours);
    for (uint32_t n = 0; n < shape->barrier_count; n++)
        if (overlaps(aim, at, &shape->barriers[n]))
            return true;
    return false;
}

static bool plan_placing(const block_tool *t, const block_aim *aim, const fw_hit *hit,
                         fw_build_plan *out, fw_error *error)
{
    if (fw_plan_place(t->world, hotbar_block(&t->hotbar), hit, aim->ray.direction, out, error) !=
        FW_OK)
        return false;
    for (uint32_t n = 0; n < out->count; n++)
        if (is_in_the_way(t, aim, &out->edits[n].set))
            return REFUSE(error, "You are in the way.");
    if (fw_world_block(t->world, out->edits->set.place) == out->edits->set.block)
        out->count = 0; /* an edit that changes nothing would still be a step to undo */
    return true;
}

bool block_tool_press(block_tool *t, press pressed, const block_aim *aim, fw_build_plan *out,
                      fw_error *error)
{
    const action asked = pressed.action;
    fw_hit hit;
    out->count = 0;
    hotbar_press(&t->hotbar, pressed);
    if ((asked != ACTION_ADD && asked != ACTION_TAKE && asked != ACTION_PICK) ||
        !find_target(t, &aim->ray, &hit))
        return true;
    if (asked == ACTION_PICK) {
        hotbar_pick(&t->hotbar, hit.block);
        return true;
    }
    const fw_block_type *target = type_of(t, hit.block);
    if (asked == ACTION_TAKE)
        return (target->liquid && target->look == FW_LOOK_TRANSLUCENT && !holds_liquid(t)) ||
               fw_plan_break(t->world, hit.place, out, error) == FW_OK;
    if (!pressed.shifted && fw_plan_use(t->world, hit.place, out, NULL) == FW_OK) {
        out->count = pressed.repeated ? 0 : out->count; /* a held button only passes over it */
        return true;
    }
    return plan_placing(t, aim, &hit, out, error);
}

bool block_tool_repeats(const block_tool *t, const fw_build_plan *done)
{
    return done->count == 0 || type_of(t, done->edits->set.block)->shape != FW_BLOCK_DOOR;
}

static void add_boxes(const block_tool *t, fw_block_place at, outline *out)
{
    const fw_block_geometry *shape = fw_world_block_geometry(t->world, at);
    for (uint32_t n = 0; shape && n < shape->box_count; n++) {
        fw_shape_box *box = &out->boxes[out->count++];
        *box = shape->boxes[n];
        box->low[1] += (float)(at.y - out->place.y);
        box->high[1] += (float)(at.y - out->place.y);
    }
}

/* What opens as one, as the halves of a door do, has one outline. */
void block_tool_outline(const block_tool *t, const fw_ray *aim, outline *out)
{
    fw_hit hit;
    fw_build_plan parts;
    out->count = 0;
    if (!find_target(t, aim, &hit))
        return;
    out->place = hit.place;
    add_boxes(t, hit.place, out);
    if (type_of(t, hit.block)->shape == FW_BLOCK_DOOR &&
        fw_plan_use(t->world, hit.place, &parts, NULL) == FW_OK && parts.count > 1)
        add_boxes(t, parts.edits[1].set.place, out);
}
