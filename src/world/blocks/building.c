/* The rules of placing, using and breaking. Each plan looks at a few blocks around one place. */
#include <farwood/building.h>

#include "base/error.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/blocks/shapes/block_shapes.h"

/* A plan reaches a block beside the place, the wall behind that, and that wall's neighbours. */
enum { SURVEY_REACH = 3, SURVEY_SIDE = 2 * SURVEY_REACH + 1 };

typedef struct planner {
    const fw_registry *registry;
    fw_block_place middle;
    uint16_t blocks[SURVEY_SIDE * SURVEY_SIDE * SURVEY_SIDE];
    fw_build_plan *plan;
    fw_error *error;
} planner;

static fw_block_place place_beyond(fw_block_place at, fw_face side)
{
    const int32_t way = side % 2 ? 1 : -1;
    return (fw_block_place){at.x + (side / 2 == 0 ? way : 0), at.y + (side / 2 == 1 ? way : 0),
                            at.z + (side / 2 == 2 ? way : 0)};
}

static fw_face opposite_side(fw_face side)
{
    return (fw_face)(side ^ 1);
}

static fw_result survey_around(const fw_world *world, fw_block_place at, fw_build_plan *plan,
                               planner *p, fw_error *error)
{
    *plan = (fw_build_plan){0};
    if (!world)
        return FWI_NO_WORLD(error);
    *p = (planner){fw_world_registry(world), at, .plan = plan, .error = error};
    fwi_cells cells;
    const fw_result result = fwi_blocks_cells(world, (fw_block_box){at, at}, &cells, error);
    if (result != FW_OK)
        return result;
    const fw_block_box box = {{at.x - SURVEY_REACH, at.y - SURVEY_REACH, at.z - SURVEY_REACH},
                              {at.x + SURVEY_REACH, at.y + SURVEY_REACH, at.z + SURVEY_REACH}};
    return fw_world_blocks(world, box, p->blocks, error);
}

static uint16_t surveyed_block(const planner *p, fw_block_place at)
{
    const int32_t x = at.x - p->middle.x + SURVEY_REACH, y = at.y - p->middle.y + SURVEY_REACH,
                  z = at.z - p->middle.z + SURVEY_REACH;
    return p->blocks[(z * SURVEY_SIDE + y) * SURVEY_SIDE + x];
}

static const fw_block_type *surveyed_type(const planner *p, fw_block_place at)
{
    return &p->registry->types[surveyed_block(p, at)];
}

static const fw_block_geometry *surveyed_geometry(const planner *p, fw_block_place at)
{
    const uint16_t around[4] = {surveyed_block(p, place_beyond(at, FW_FACE_WEST)),
                                surveyed_block(p, place_beyond(at, FW_FACE_EAST)),
                                surveyed_block(p, place_beyond(at, FW_FACE_NORTH)),
                                surveyed_block(p, place_beyond(at, FW_FACE_SOUTH))};
    return fw_block_variant(p->registry, surveyed_block(p, at), around);
}

static void plan_set(const planner *p, fw_block_place at, uint16_t block)
{
    p->plan->edits[p->plan->count++] = (fw_edit){FW_EDIT_SET, .set = {at, block}};
}

static bool is_replaceable(const planner *p, fw_block_place at)
{
    const fw_block_type *type = surveyed_type(p, at);
    return !type->solid && type->shape == FW_BLOCK_CUBE;
}

/* A wall holds things if its side is whole, and a floor if it reaches the middle of its top. */
static bool is_held_from(const planner *p, fw_block_place at, fw_face side)
{
    const fw_block_place holder = place_beyond(at, side);
    if (!surveyed_type(p, holder)->solid)
        return false;
    const fw_block_geometry *geometry = surveyed_geometry(p, holder);
    if (side != FW_FACE_BOTTOM)
        return geometry->full_sides >> opposite_side(side) & 1;
    for (const fw_shape_box *b = geometry->boxes; b < geometry->boxes + geometry->box_count; b++)
        if (b->high[1] == 1 && b->low[0] <= 0.5f && b->high[0] >= 0.5f && b->low[2] <= 0.5f &&
            b->high[2] >= 0.5f)
            return true;
    return false;
}

/* The side that a block hangs on or stands on, or FW_NO_SIDE if it needs none. */
static int held_side(const fw_block_type *type)
{
    const fwi_block_state state = fwi_state_of(type);
    if (type->shape == FW_BLOCK_TORCH || type->shape == FW_BLOCK_LADDER)
        return (int)opposite_side(fwi_face_towards(state.facing));
    const bool stands = (type->shape == FW_BLOCK_DOOR && state.half == FWI_BOTTOM_HALF) ||
                        (type->look == FW_LOOK_CROSS && !type->solid);
    return stands ? FW_FACE_BOTTOM : FW_NO_SIDE;
}

/* The block goes in waterlogged if the place holds a source of the liquid that it can stand in. */
static void plan_state(const planner *p, fw_block_place at, const fw_block_type *type,
                       fwi_block_state state)
{
    state.waterlogged = false;
    const uint16_t dry = fwi_state_block(type, state), wet = p->registry->types[dry].waterlogged;
    const fw_block_type *there = surveyed_type(p, at);
    const bool in_water = wet != FW_NO_BLOCK && there->fluid == p->registry->types[wet].fluid &&
                          there->fluid_level == FW_SOURCE_LEVEL && !there->fluid_falling;
    plan_set(p, at, in_water ? wet : dry);
}

typedef struct placing {
    uint16_t block;
    const fw_block_type *type;
    fw_block_shape shape; /* of its type, whatever its state */
    fw_block_place at;
    fw_face against;  /* the side of `at` that the player pointed at */
    fwi_facing ahead; /* the way that the player looks */
    fw_vec3 pointed;  /* from the lowest corner of `at` */
} placing;

static fw_face nearest_side(fw_vec3 way)
{
    if (fabs(way.y) >= fwi_max(fabs(way.x), fabs(way.z)))
        return way.y < 0 ? FW_FACE_BOTTOM : FW_FACE_TOP;
    if (fabs(way.x) > fabs(way.z))
        return way.x < 0 ? FW_FACE_WEST : FW_FACE_EAST;
    return way.z < 0 ? FW_FACE_NORTH : FW_FACE_SOUTH;
}

static fwi_facing facing_of_side(fw_face side)
{
    return side == FW_FACE_EAST    ? FWI_FACING_EAST
           : side == FW_FACE_SOUTH ? FWI_FACING_SOUTH
           : side == FW_FACE_WEST  ? FWI_FACING_WEST
           : side == FW_FACE_NORTH ? FWI_FACING_NORTH
                                   : FWI_FACING_UP;
}

/* The side that was pointed at is tried first, then the wall ahead, the other walls and the floor.
 */
static fw_result plan_hanging(const planner *p, const placing *wish)
{
    const bool torch = wish->shape == FW_BLOCK_TORCH;
    fw_face sides[] = {wish->against, 0, 0, 0, 0, FW_FACE_BOTTOM};
    for (unsigned k = 0; k < 4; k++)
        sides[k + 1] = fwi_face_towards(fwi_facing_turned(wish->ahead, k));
    for (size_t n = 0; n < FWI_COUNT(sides); n++) {
        if (sides[n] == FW_FACE_TOP || (sides[n] == FW_FACE_BOTTOM && !torch) ||
            !is_held_from(p, wish->at, sides[n]))
            continue;
        plan_state(p, wish->at, wish->type,
                   (fwi_block_state){.facing = facing_of_side(opposite_side(sides[n]))});
        return FW_OK;
    }
    return FWI_FAIL(p->error, FW_ERROR_REFUSED, "%s needs a wall%s", wish->type->name,
                    torch ? " or a floor" : "");
}

/* How strongly what is on one side of a door asks for the hinge: a wall does, and a door repels. */
static int hinge_pull(const planner *p, fw_block_place bottom, fwi_facing side)
{
    const fw_face face = fwi_face_towards(side);
    if (surveyed_type(p, place_beyond(bottom, face))->shape == FW_BLOCK_DOOR)
        return -3;
    return is_held_from(p, bottom, face) + is_held_from(p, place_beyond(bottom, FW_FACE_TOP), face);
}

static fw_result plan_door(const planner *p, const placing *wish)
{
    const fw_block_place below = place_beyond(wish->at, FW_FACE_BOTTOM);
    const fw_block_place bottom = is_replaceable(p, below) ? below : wish->at,
                         top = place_beyond(bottom, FW_FACE_TOP);
    if (!is_replaceable(p, top) || !is_held_from(p, bottom, FW_FACE_BOTTOM))
        return FWI_FAIL(p->error, FW_ERROR_REFUSED, "%s needs a floor with two free blocks above",
                        wish->type->name);
    const fwi_facing right = fwi_facing_turned(wish->ahead, 1);
    const int pull =
        hinge_pull(p, bottom, right) - hinge_pull(p, bottom, fwi_facing_turned(right, 2));
    const double across =
        right == FWI_FACING_EAST || right == FWI_FACING_WEST ? wish->pointed.x : wish->pointed.z;
    const bool points_right =
        right == FWI_FACING_EAST || right == FWI_FACING_SOUTH ? across > 0.5 : across < 0.5;
    fwi_block_state state = {.facing = wish->ahead, .hinge_right = pull ? pull > 0 : points_right};
    plan_state(p, bottom, wish->type, state);
    state.half = FWI_TOP_HALF;
    plan_state(p, top, wish->type, state);
    return FW_OK;
}

static fw_result plan_in_free_place(const planner *p, const placing *wish)
{
    if (wish->shape == FW_BLOCK_TORCH || wish->shape == FW_BLOCK_LADDER)
        return plan_hanging(p, wish);
    if (wish->shape == FW_BLOCK_DOOR)
        return plan_door(p, wish);
    if (wish->shape == FW_BLOCK_CUBE) {
        plan_set(p, wish->at, wish->block);
        return FW_OK;
    }
    const int axis = (int)wish->against / 2;
    const bool upper = axis == 1 ? wish->against == FW_FACE_TOP : wish->pointed.y > 0.5;
    const fwi_block_state state = {
        .facing = fwi_facing_turned(wish->ahead, wish->shape == FW_BLOCK_CUSTOM ? 2 : 0),
        .half = upper ? FWI_TOP_HALF : FWI_BOTTOM_HALF,
        .axis = axis == 0   ? FWI_ALONG_X
                : axis == 1 ? FWI_ALONG_Y
                            : FWI_ALONG_Z};
    plan_state(p, wish->at, wish->type, state);
    return FW_OK;
}

/* A slab completes another of its type, and water soaks a shape that it could flow into. */
static bool plan_merge(const planner *p, const placing *wish, fw_block_place at)
{
    const fw_block_type *there = surveyed_type(p, at);
    if (there->shape == FW_BLOCK_SLAB && there->base == wish->type->base)
        plan_set(p, at, fwi_state_block(there, (fwi_block_state){.half = FWI_BOTH_HALVES}));
    else if (there->waterlogged != FW_NO_BLOCK && there->fluid == FW_AIR &&
             !fwi_is_watertight(there) &&
             p->registry->types[there->waterlogged].fluid == wish->block)
        plan_set(p, at, there->waterlogged);
    return p->plan->count > 0;
}

/* An upright log is a plain cube, so its type's shape is that of its other states. */
static fw_block_shape shape_of_type(const fw_registry *registry, const fw_block_type *type)
{
    return registry->types[type->state_count > 1 ? type->first_state : type->base].shape;
}

fw_result fw_plan_place(const fw_world *world, uint16_t block, const fw_hit *hit, fw_vec3 look,
                        fw_build_plan *out_plan, fw_error *error)
{
    planner p;
    const fw_result result =
        survey_around(world, hit ? hit->place : (fw_block_place){0}, out_plan, &p, error);
    if (result != FW_OK)
        return result;
    const fw_block_type *type = fwi_block_type(p.registry, block);
    if (!type)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "no block has the id %u", block);
    if (!hit || hit->kind != FW_HIT_BLOCK || !fwi_is_finite(look))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "placing needs a ray's hit on a block, and a finite direction of looking");

    const bool replaces = is_replaceable(&p, hit->place);
    const fw_face outwards = replaces ? FW_FACE_TOP : nearest_side(hit->normal);
    const fw_block_place at = replaces ? hit->place : place_beyond(hit->place, outwards);
    const fwi_facing ahead = facing_of_side(nearest_side((fw_vec3){look.x, 0, look.z}));
    const placing wish = {block,
                          type,
                          shape_of_type(p.registry, type),
                          at,
                          opposite_side(outwards),
                          ahead == FWI_FACING_UP ? FWI_FACING_NORTH : ahead,
                          fwi_along(hit->position, (fw_vec3){at.x, at.y, at.z}, -1)};
    const bool top_half = fwi_state_of(surveyed_type(&p, hit->place)).half == FWI_TOP_HALF;
    const bool on_open_face = outwards == (top_half ? FW_FACE_BOTTOM : FW_FACE_TOP);
    if (((type->liquid || on_open_face) && plan_merge(&p, &wish, hit->place)) ||
        plan_merge(&p, &wish, at))
        return FW_OK;
    if (!is_replaceable(&p, at))
        return FWI_FAIL(error, FW_ERROR_REFUSED, "the place is taken by %s",
                        surveyed_type(&p, at)->name);
    return plan_in_free_place(&p, &wish);
}

/* False if the block is no door, or stands without its other half. */
static bool find_other_half(const planner *p, fw_block_place at, fw_block_place *out)
{
    const fw_block_type *type = surveyed_type(p, at);
    const fwi_half half = fwi_state_of(type).half;
    *out = place_beyond(at, half == FWI_TOP_HALF ? FW_FACE_BOTTOM : FW_FACE_TOP);
    const fw_block_type *other = surveyed_type(p, *out);
    return type->shape == FW_BLOCK_DOOR && other->base == type->base &&
           fwi_state_of(other).half != half;
}

static void plan_swing(const planner *p, fw_block_place at, bool open)
{
    fwi_block_state state = fwi_state_of(surveyed_type(p, at));
    state.open = open;
    plan_set(p, at, fwi_state_block(surveyed_type(p, at), state));
}

fw_result fw_plan_use(const fw_world *world, fw_block_place place, fw_build_plan *out_plan,
                      fw_error *error)
{
    planner p;
    const fw_result result = survey_around(world, place, out_plan, &p, error);
    if (result != FW_OK)
        return result;
    const fw_block_type *type = surveyed_type(&p, place);
    if (type->shape != FW_BLOCK_DOOR)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "%s does not open", type->name);
    const bool open = !fwi_state_of(type).open;
    fw_block_place other;
    plan_swing(&p, place, open);
    if (find_other_half(&p, place, &other))
        plan_swing(&p, other, open);
    return FW_OK;
}

static void plan_removal(const planner *p, fw_block_place at)
{
    fw_block_place parts[2] = {at};
    const int count = 1 + find_other_half(p, at, &parts[1]);
    for (int n = 0; n < count; n++) {
        const fw_block_type *type = surveyed_type(p, parts[n]);
        plan_set(p, parts[n], type->liquid ? FW_AIR : type->fluid);
    }
}

fw_result fw_plan_break(const fw_world *world, fw_block_place place, fw_build_plan *out_plan,
                        fw_error *error)
{
    planner p;
    const fw_result result = survey_around(world, place, out_plan, &p, error);
    if (result != FW_OK)
        return result;
    if (surveyed_block(&p, place) == FW_AIR)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "there is nothing to break");
    plan_removal(&p, place);
    for (int side = FW_FACE_WEST; side <= FW_FACE_SOUTH; side++) {
        const fw_block_place next = place_beyond(place, (fw_face)side);
        if (held_side(surveyed_type(&p, next)) == (int)opposite_side((fw_face)side))
            plan_removal(&p, next);
    }
    return FW_OK;
}
