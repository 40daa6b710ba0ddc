#include "viewer/edit_tool.h"

#include <math.h>
#include <stdio.h>

enum { RAISE, FLATTEN, FIRST_SPECIES };

#define RISE_PER_RADIUS 0.06

static bool has_blocks(const edit_tool *b)
{
    return fw_world_description(b->world)->ground == FW_GROUND_BLOCKS;
}

edit_tool edit_tool_open(const fw_world *world)
{
    uint16_t planks;
    return (edit_tool){world, fw_world_find_block(world, "planks", &planks) ? planks : RAISE, 6, 0};
}

/* NULL for a tool that cannot be cycled to. The thousands of plain colours can only be picked. */
static const char *tool_name(const edit_tool *b, uint32_t tool)
{
    const fw_world_desc *desc = fw_world_description(b->world);
    if (has_blocks(b)) {
        const fw_block_type *type = &fw_world_registry(b->world)->types[tool];
        return tool == FW_AIR || type->base != tool ? NULL : type->name;
    }
    return tool < FIRST_SPECIES ? "" : desc->trees.species[tool - FIRST_SPECIES].name;
}

static void take_next(edit_tool *b, bool backwards)
{
    const fw_world_desc *desc = fw_world_description(b->world);
    const uint32_t count = has_blocks(b) ? FW_FIRST_OWN_BLOCK + desc->blocks.type_count
                                         : FIRST_SPECIES + desc->trees.species_count;
    do
        b->tool = (b->tool + (backwards ? count - 1 : 1)) % count;
    while (!tool_name(b, b->tool));
}

void edit_tool_describe(const edit_tool *b, char *out, size_t capacity)
{
    const char *name = tool_name(b, b->tool);
    if (*name)
        (void)snprintf(out, capacity, "In hand: %s", name);
    else
        (void)snprintf(out, capacity, "In hand: %s, %.0f m", b->tool == RAISE ? "raise" : "flatten",
                       b->radius);
}

static bool edit_blocks(const edit_tool *b, const fw_hit *hit, fw_vec3 eye, bool adds, fw_edit *out)
{
    const fw_block_place on = hit->place, above = {on.x, on.y + 1, on.z};
    if (!adds) { /* a plant goes with the block that it stands on */
        const uint16_t top = fw_world_block(b->world, above);
        const bool planted =
            top != FW_NO_BLOCK && fw_world_registry(b->world)->types[top].look == FW_LOOK_CROSS;
        *out = (fw_edit){FW_EDIT_FILL, .fill = {{on, planted ? above : on}, FW_AIR}};
        return true;
    }
    const fw_block_place at = {on.x + (int32_t)hit->normal.x, on.y + (int32_t)hit->normal.y,
                               on.z + (int32_t)hit->normal.z};
    *out = (fw_edit){FW_EDIT_SET, .set = {at, (uint16_t)b->tool}};
    return at.x != floor(eye.x) || at.y != floor(eye.y) || at.z != floor(eye.z);
}

/* Holding a key makes one stroke, which is a single step to undo. */
static bool edit_ground(edit_tool *b, const fw_hit *hit, bool adds, bool repeated, fw_edit *out)
{
    const fw_vec3 at = hit->position;
    const double rise = b->radius * RISE_PER_RADIUS;
    b->level = repeated ? b->level : at.y;
    if (b->tool >= FIRST_SPECIES && adds)
        *out = (fw_edit){FW_EDIT_PLANT,
                         .plant = {tool_name(b, b->tool), at.x, at.z, .yaw = fmod(97 * at.x, 360)}};
    else if (b->tool >= FIRST_SPECIES)
        *out = (fw_edit){FW_EDIT_FELL, .fell.id = hit->tree};
    else if (b->tool == FLATTEN && adds)
        *out = (fw_edit){FW_EDIT_FLATTEN, .flatten = {at.x, at.z, b->radius, b->level}};
    else
        *out = (fw_edit){FW_EDIT_RAISE, .raise = {at.x, at.z, b->radius, adds ? rise : -rise}};
    out->joined = repeated;
    return b->tool < FIRST_SPECIES || (!repeated && adds == (hit->kind == FW_HIT_GROUND));
}

bool edit_tool_press(edit_tool *b, press p, const fw_ray *aim, fw_edit *out)
{
    if (p.action == ACTION_NEXT)
        take_next(b, p.shifted);
    if (p.action == ACTION_SMALLER || p.action == ACTION_LARGER)
        b->radius = fmin(fmax(b->radius * (p.action == ACTION_SMALLER ? 0.5 : 2), 3), 384);

    const bool adds = p.action == ACTION_ADD, picks = has_blocks(b) && p.action == ACTION_PICK;
    fw_ray ray = *aim;
    ray.no_trees = !has_blocks(b) && b->tool < FIRST_SPECIES;
    fw_hit hit;
    if (!(adds || picks || p.action == ACTION_TAKE) ||
        fw_world_ray(b->world, &ray, &hit, NULL) != FW_OK || hit.kind == FW_HIT_NONE)
        return false;
    if (picks) {
        b->tool = hit.block;
        return false;
    }
    return has_blocks(b) ? edit_blocks(b, &hit, aim->origin, adds, out)
                         : edit_ground(b, &hit, adds, p.repeated, out);
}
