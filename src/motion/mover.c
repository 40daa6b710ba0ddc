/* What a mover does on any ground: its rules, and how its input becomes a velocity. */
#include "motion/mover.h"

#include "base/error.h"
#include "base/keys.h"
#include "motion/currents.h"
#include "world/ground/ground.h"

/* A swimmer floats this much deeper than it can wade, so that it stays a swimmer. */
#define DRAUGHT 0.02
#define WATER_DRAG 4.0 /* a second */

#define RULE(field) .name = "a mover's " #field, .offset = offsetof(fw_mover_desc, field)

static const fwi_key rule_keys[] = {
    {RULE(radius), .min = 0.01, .max = 8, .fallback = 0.3},
    {RULE(height), .min = 0.02, .max = 32, .fallback = 1.8},
    {RULE(speed), .min = 0, .max = FW_MAX_SPEED, .fallback = 4.5},
    {RULE(swim_speed), .min = 0, .max = FW_MAX_SPEED},
    {RULE(acceleration), .min = 0, .max = 1e9, .fallback = 40},
    {RULE(air_acceleration), .min = 0, .max = 1e9, .fallback = 10},
    {RULE(gravity), .min = 0, .max = 1e4, .fallback = 20},
    {RULE(jump_height), .min = 0, .max = 1e4, .fallback = 1.25},
    {RULE(step_height), .min = 0, .max = 16},
    {RULE(max_slope), .min = 1, .max = 89, .fallback = 50},
    {RULE(wade_depth), .min = 0, .max = 32},
    {RULE(climb_speed), .min = 0, .max = FW_MAX_SPEED},
};

fw_result fwi_walker_prepare(fw_collider *c, const fw_mover_desc *desc, fw_vec3 position,
                             fw_vec3 velocity, fwi_walker *w, fw_error *error)
{
    *w = (fwi_walker){.collider = c, .position = position, .velocity = velocity};
    fw_mover_desc *rules = &w->rules;
    if (desc)
        *rules = *desc;
    fw_result result = fwi_keys_resolve(rule_keys, FWI_COUNT(rule_keys), rules, error);
    if (result == FW_OK)
        result = fwi_check_motion("a mover", position, velocity, error);
    if (result != FW_OK)
        return result;
    if (rules->swim_speed == 0)
        rules->swim_speed = rules->speed / 2;
    if (rules->climb_speed == 0)
        rules->climb_speed = rules->speed * 2 / 3;
    if (rules->step_height == 0)
        rules->step_height = c->mover_ops->step_height;
    if (rules->wade_depth == 0)
        rules->wade_depth = rules->height * 2 / 3;
    if (c->mover_ops->has_slopes)
        w->steepest = fwi_sin(rules->max_slope) / fwi_cos(rules->max_slope);
    fwi_collider_begin(c, error);
    return FW_OK;
}

static fw_stance stance_of(const fwi_walker *w)
{
    if (w->depth > w->rules.wade_depth)
        return FW_STANCE_SWIMMING;
    if (w->grounded)
        return w->depth > 0 ? FW_STANCE_WADING : FW_STANCE_GROUNDED;
    if (w->at_ladder)
        return FW_STANCE_CLIMBING;
    return fwi_is_zero(w->downhill) ? FW_STANCE_AIRBORNE : FW_STANCE_SLIDING;
}

static fw_vec3 scaled(fw_vec3 a, double factor)
{
    return (fw_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static fw_vec3 at_most(fw_vec3 a, double length)
{
    return fwi_dot(a, a) > length * length ? scaled(fwi_unit(a), length) : a;
}

/* Adds a share of the current halfway up its wet part. In still water no bit of `wish` changes. */
static fw_vec3 with_current(const fwi_walker *w, fw_vec3 wish, double share)
{
    if (w->depth <= 0)
        return wish;
    fw_vec3 place = w->position;
    place.y += fwi_min(w->depth, w->rules.height) / 2;
    const fw_vec3 current = fwi_current_at(w->collider, place);
    return fwi_is_zero(current) ? wish : fwi_along(wish, current, share);
}

static void swim(fwi_walker *w, fw_vec3 move, double seconds)
{
    const fw_mover_desc *rules = &w->rules;
    fw_vec3 wish = scaled(at_most(move, 1), rules->swim_speed);
    if (move.y == 0)
        wish.y = rules->swim_speed / 2;
    wish = with_current(w, wish, 1);
    const fw_vec3 excess = scaled(fwi_along(w->velocity, wish, -1), 1 / (1 + WATER_DRAG * seconds));
    w->velocity =
        fwi_along(fwi_along(wish, excess, 1), at_most(excess, rules->acceleration * seconds), -1);

    /* Swimming up ends at the surface. Only a push from the host can throw a swimmer out. */
    const double to_surface = fwi_max(w->depth - rules->wade_depth - DRAUGHT, 0);
    if (w->velocity.y <= rules->swim_speed + FWI_SKIN)
        w->velocity.y = fwi_min(w->velocity.y, to_surface / seconds);
}

static void walk(fwi_walker *w, const fw_mover_input *input, double seconds)
{
    const fw_mover_desc *rules = &w->rules;
    const double wet = fwi_max(w->depth, 0) / rules->wade_depth;
    const fw_vec3 own = scaled(at_most((fw_vec3){input->move.x, 0, input->move.z}, 1),
                               rules->speed + (rules->swim_speed - rules->speed) * wet);
    const fw_vec3 wish = with_current(w, own, wet);
    fw_vec3 change = {wish.x - w->velocity.x, 0, wish.z - w->velocity.z};

    /* While it slides it can steer, but neither brake nor climb. */
    change = fwi_along(change, w->downhill, -fwi_dot(change, w->downhill));
    const double most = (w->grounded ? rules->acceleration : rules->air_acceleration) * seconds;
    w->velocity = fwi_along(w->velocity, at_most(change, most), 1);
    if (w->grounded && input->jump) {
        w->velocity.y = sqrt(2 * rules->gravity * rules->jump_height);
        w->grounded = false;
    }
}

/* How fast it wants to go up a ladder, as a share of its climbing speed. */
static double wish_to_climb(const fwi_walker *w, const fwi_mover_ops *ops,
                            const fw_mover_input *input)
{
    if (input->move.y != 0 || input->jump)
        return input->move.y != 0 ? fwi_clamp(input->move.y, -1, 1) : 1;
    const fw_vec3 level = at_most(input->move, 1);
    return ops->meets_wall(w, level) ? sqrt(fwi_dot(level, level)) : 0;
}

/* On the ground or afloat it takes to the ladder only to go up. In the air it always holds on. */
static void climb(fwi_walker *w, const fwi_mover_ops *ops, const fw_mover_input *input,
                  double seconds)
{
    const double up = wish_to_climb(w, ops, input);
    w->climbing = up > 0 || !(w->grounded || w->swimming);
    if (!w->climbing)
        return;
    const fw_vec3 wish =
        scaled(at_most((fw_vec3){input->move.x, 0, input->move.z}, 1), w->rules.climb_speed);
    const fw_vec3 change = {wish.x - w->velocity.x, 0, wish.z - w->velocity.z};
    w->velocity = fwi_along(w->velocity, at_most(change, w->rules.acceleration * seconds), 1);
    w->velocity.y = up * w->rules.climb_speed;
    w->grounded = w->swimming = false;
}

static void travel(fwi_walker *w, const fwi_mover_ops *ops, double seconds)
{
    const double length = sqrt(fwi_dot(w->velocity, w->velocity)) * seconds;
    const int64_t strides = fwi_floor(length / FWI_LONGEST_STRIDE) + 1;
    for (int64_t n = 0; n < strides && w->collider->result == FW_OK; n++) {
        const double surface = w->position.y + w->depth;
        ops->stride(w, scaled(w->velocity, seconds / (double)strides));
        w->depth = w->depth > 0 ? surface - w->position.y : 0;
        if (fwi_is_zero(w->velocity))
            break;
    }
}

fw_result fw_mover_step(fw_collider *collider, const fw_mover_desc *desc,
                        const fw_mover_input *input, double seconds, fw_mover *mover,
                        fw_error *error)
{
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    const fw_mover_input given = input ? *input : (fw_mover_input){0};
    if (!fwi_is_finite(given.move))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a mover's input must be finite");
    fwi_walker w;
    fw_result result = fwi_check_seconds(seconds, error);
    if (result == FW_OK)
        result = fwi_walker_prepare(collider, desc, mover->position, mover->velocity, &w, error);
    if (result != FW_OK || seconds == 0)
        return result;

    const fwi_mover_ops *ops = collider->mover_ops;
    collider->stops_at_damage = true;
    ops->escape(&w);
    ops->sense(&w);
    w.swimming = stance_of(&w) == FW_STANCE_SWIMMING;
    if (w.at_ladder)
        climb(&w, ops, &given, seconds);
    if (w.swimming) {
        w.grounded = false;
        swim(&w, given.move, seconds);
    } else if (!w.climbing) {
        walk(&w, &given, seconds);
    }

    /* Half before the move and half after, so that a jump is as high with any length of step. */
    const double fall = w.swimming || w.climbing ? 0 : w.rules.gravity * seconds / 2;
    w.velocity.y -= fall;
    travel(&w, ops, seconds);
    w.velocity.y -= w.grounded ? 0 : fall;
    fwi_collider_stop_at_damage(collider, w.rules.radius, mover->position, &w.position,
                                &w.velocity);
    ops->sense(&w);

    if (collider->result == FW_OK) {
        mover->position = fwi_within(w.position, FW_MAX_COORDINATE);
        mover->velocity = fwi_within(w.velocity, FW_MAX_SPEED);
        mover->stance = stance_of(&w);
    }
    return collider->result;
}

/* Among blocks it moves `*feet` up or down to where the mover would stand. */
static fw_result try_standing(fw_collider *collider, const fw_mover_desc *desc, fw_vec3 *feet,
                              bool *out_walkable, fw_error *error)
{
    const fw_vec3 place = *feet;
    fwi_walker w;
    const fw_result result = fwi_walker_prepare(collider, desc, place, (fw_vec3){0}, &w, error);
    if (result != FW_OK)
        return result;
    const fw_region b = collider->bounds;
    *out_walkable = fwi_outside(place.x, b.x0, b.x1) == 0 &&
                    fwi_outside(place.z, b.z0, b.z1) == 0 && collider->mover_ops->can_stand(&w) &&
                    collider->result == FW_OK;
    feet->y = collider->has_blocks ? w.position.y : place.y;
    return collider->result;
}

fw_result fw_mover_walkable(fw_collider *collider, const fw_mover_desc *desc, fw_vec3 place,
                            bool *out_walkable, fw_error *error)
{
    *out_walkable = false;
    return collider ? try_standing(collider, desc, &place, out_walkable, error)
                    : FWI_NULL_HANDLE(error, "the collider");
}

fw_result fw_mover_place(fw_collider *collider, const fw_mover_desc *desc, double x, double z,
                         fw_mover *out_mover, fw_error *error)
{
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    fw_result result = fwi_check_motion("a mover", (fw_vec3){x, 0, z}, (fw_vec3){0}, error);
    for (int n = 0; n < 48 && result == FW_OK; n++) {
        /* The places tried lie on a golden-angle spiral, in the middles of blocks. */
        fw_vec3 at = {x, 0, z};
        if (n > 0)
            at = fwi_within((fw_vec3){floor(x + 1.5 * n * fwi_sin(137.5 * n)) + 0.5, 0,
                                      floor(z + 1.5 * n * fwi_cos(137.5 * n)) + 0.5},
                            FW_MAX_COORDINATE);
        at.y = fw_world_height(collider->world, at.x, at.z);
        bool walkable = false;
        if (!isnan(at.y))
            result = try_standing(collider, desc, &at, &walkable, error);
        else if (!fwi_ground_is_damaged(collider->world, at.x, at.z))
            result = FWI_TERRAIN_FAILED(error);
        if (walkable) {
            *out_mover = (fw_mover){.position = at, .stance = FW_STANCE_GROUNDED};
            return FW_OK;
        }
    }
    if (result != FW_OK)
        return result;
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is no place to stand near %g, %g", x, z);
}
