/* What a mover does on any ground: how its input becomes a velocity, and that a move. */
#include "motion/mover.h"

#include "base/error.h"
#include "motion/currents.h"
#include "motion/prop_mover.h"
#include "world/ground/ground.h"

/* A swimmer floats this much deeper than it can wade, so that it stays a swimmer. */
#define DRAUGHT 0.02
#define WATER_DRAG 4.0 /* a second */

enum { PLACES = 48 }; /* that fw_mover_place() tries */

/* A crouching mover goes down a slab or a stair, but not a whole block. */
#define DEEPEST_CROUCHED_STEP 0.5

fw_result fwi_walker_prepare(fw_collider *c, const fw_mover_desc *desc, const fw_mover *mover,
                             fwi_walker *w, fw_error *error)
{
    /* Clearing the whole struct at once would cost a tenth of a step. */
    w->collider = c;
    w->rules = desc ? *desc : c->default_gait;
    w->position = mover->position;
    w->velocity = mover->velocity;
    w->downhill = (fw_vec3){0};
    w->depth = 0;
    w->grounded = w->barred = w->swimming = w->at_ladder = false;
    w->climbing = w->crouching = w->on_prop = false;
    fw_result result = desc ? fwi_gait_resolve(&w->rules, c->mover_ops->step_height, error) : FW_OK;
    if (result == FW_OK)
        result = fwi_check_motion("a mover", mover->position, mover->velocity, error);
    if (result != FW_OK)
        return result;
    w->rules.swims |= w->rules.flies; /* so that no water bars its way */
    w->upright_height = w->rules.height;
    if (mover->crouching)
        fwi_walker_crouch(w);
    fwi_collider_begin(c, error);
    const bool has_slopes = !c->has_blocks || c->has_props;
    if (has_slopes && c->last_slope.degrees != w->rules.max_slope) {
        c->last_slope.degrees = w->rules.max_slope;
        c->last_slope.gradient = fwi_gait_steepest(&w->rules);
    }
    w->steepest = has_slopes ? c->last_slope.gradient : 0;
    return FW_OK;
}

static fw_stance stance_of(const fwi_walker *w)
{
    if (w->rules.flies)
        return FW_STANCE_FLYING;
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

static double upright_speed(const fw_mover_desc *rules, const fw_mover_input *input)
{
    return input->sprint && rules->sprint_speed > FW_NONE ? rules->sprint_speed : rules->speed;
}

static void fly(fwi_walker *w, const fw_mover_input *input, double seconds)
{
    fw_vec3 move = input->move;
    if (input->jump && move.y == 0)
        move.y = 1;
    const fw_vec3 wish = scaled(at_most(move, 1), upright_speed(&w->rules, input));
    const fw_vec3 change = fwi_along(wish, w->velocity, -1);
    w->velocity = fwi_along(w->velocity, at_most(change, w->rules.acceleration * seconds), 1);
}

static void walk(fwi_walker *w, const fw_mover_input *input, double seconds)
{
    const fw_mover_desc *rules = &w->rules;
    const double dry_speed = w->crouching ? rules->crouch_speed : upright_speed(rules, input);
    const double wet_speed =
        w->crouching ? fwi_min(rules->swim_speed, dry_speed) : rules->swim_speed;
    const double wet = fwi_max(w->depth, 0) / rules->wade_depth;
    const fw_vec3 own = scaled(at_most((fw_vec3){input->move.x, 0, input->move.z}, 1),
                               dry_speed + (wet_speed - dry_speed) * wet);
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

static void stride(fwi_walker *w, fw_vec3 by)
{
    (w->collider->has_props ? fwi_stride_among_props : w->collider->mover_ops->stride)(w, by);
}

/* Takes the stride only if it ends on a floor that is at most a low step down. */
static bool stride_on_floor(fwi_walker *w, fw_vec3 by)
{
    const double step = fwi_min(w->rules.step_height, DEEPEST_CROUCHED_STEP) + FWI_SKIN;
    const double slope = sqrt(by.x * by.x + by.z * by.z) * fwi_gait_steepest(&w->rules);
    fwi_walker trial = *w;
    stride(&trial, by);
    if (!trial.grounded)
        stride(&trial, (fw_vec3){0, -step, 0});
    if (!trial.grounded || w->position.y - trial.position.y > step + slope)
        return false;
    *w = trial;
    return true;
}

/* At a ledge it keeps the part of its move along one axis, the longer if it can. */
static void stride_along_ledge(fwi_walker *w, fw_vec3 by)
{
    if (stride_on_floor(w, by))
        return;
    const bool x_first = fabs(by.x) >= fabs(by.z);
    for (int n = 0; n < 2; n++) {
        const bool along_x = x_first == (n == 0);
        if (stride_on_floor(w, (fw_vec3){along_x ? by.x : 0, by.y, along_x ? 0 : by.z})) {
            *(along_x ? &w->velocity.z : &w->velocity.x) = 0;
            return;
        }
    }
    w->velocity = (fw_vec3){0};
}

void fwi_walker_stride(fwi_walker *w, fw_vec3 by)
{
    w->grounded &= !w->rules.flies; /* or it would keep to ground that falls away */
    if (w->crouching && w->grounded)
        stride_along_ledge(w, by);
    else
        stride(w, by);
}

void fwi_walker_sense(fwi_walker *w)
{
    (w->collider->has_props ? fwi_sense_among_props : w->collider->mover_ops->sense)(w);
}

void fwi_walker_escape(fwi_walker *w)
{
    (w->collider->has_props ? fwi_escape_among_props : w->collider->mover_ops->escape)(w);
}

bool fwi_walker_can_stand(fwi_walker *w)
{
    const fw_collider *c = w->collider;
    return (c->has_props ? fwi_can_stand_among_props : c->mover_ops->can_stand)(w);
}

static void travel(fwi_walker *w, double seconds)
{
    const double length = sqrt(fwi_dot(w->velocity, w->velocity)) * seconds;
    const int64_t strides = fwi_floor(length / FWI_LONGEST_STRIDE) + 1;
    for (int64_t n = 0; n < strides && w->collider->result == FW_OK; n++) {
        const double surface = w->position.y + w->depth;
        fwi_walker_stride(w, scaled(w->velocity, seconds / (double)strides));
        w->depth = w->depth > 0 ? surface - w->position.y : 0;
        if (fwi_is_zero(w->velocity))
            break;
    }
}

/* There is room to stand if the crouching mover could rise by as much as its head would. */
static void stand_up(fwi_walker *w)
{
    const double rise = w->upright_height - w->rules.height;
    fwi_walker trial = *w;
    trial.grounded = false;
    trial.velocity = (fw_vec3){0, 1, 0};
    stride(&trial, (fw_vec3){0, rise, 0});
    if (trial.position.y < w->position.y + rise - FWI_SKIN / 100)
        return;
    w->rules.height = w->upright_height;
    w->crouching = false;
}

/* Turns the input into a velocity. False if the mover has no weight during this step. */
static bool heed(fwi_walker *w, const fw_mover_input *input, double seconds)
{
    if (w->rules.flies) {
        fly(w, input, seconds);
        return false;
    }
    w->swimming = stance_of(w) == FW_STANCE_SWIMMING;
    if (w->at_ladder)
        climb(w, w->collider->mover_ops, input, seconds);
    if (w->swimming) {
        w->grounded = false;
        swim(w, input->move, seconds);
    } else if (!w->climbing) {
        walk(w, input, seconds);
    }
    return !w->swimming && !w->climbing;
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
        result = fwi_walker_prepare(collider, desc, mover, &w, error);
    if (result != FW_OK || seconds == 0)
        return result;

    collider->stops_at_damage = true;
    if (given.crouch)
        fwi_walker_crouch(&w);
    fwi_walker_escape(&w);
    if (w.crouching && !given.crouch)
        stand_up(&w);
    fwi_walker_sense(&w);

    /* Half before the move and half after, so that a jump is as high with any length of step. */
    const double fall = heed(&w, &given, seconds) ? w.rules.gravity * seconds / 2 : 0;
    w.velocity.y -= fall;
    travel(&w, seconds);
    w.velocity.y -= w.grounded ? 0 : fall;
    fwi_collider_stop_at_damage(collider, w.rules.radius, mover->position, &w.position,
                                &w.velocity);
    fwi_walker_sense(&w);

    if (collider->result == FW_OK) {
        mover->position = fwi_within(w.position, FW_MAX_COORDINATE);
        mover->velocity = fwi_within(w.velocity, FW_MAX_SPEED);
        mover->stance = stance_of(&w);
        mover->crouching = w.crouching;
    }
    return collider->result;
}

/* It moves `*feet` up or down to where the mover would stand. */
static fw_result try_standing(fw_collider *collider, const fw_mover_desc *desc, fw_vec3 *feet,
                              bool *out_walkable, fw_error *error)
{
    const fw_vec3 place = *feet;
    fwi_walker w;
    const fw_result result =
        fwi_walker_prepare(collider, desc, &(fw_mover){.position = place}, &w, error);
    if (result != FW_OK)
        return result;
    const fw_region b = collider->bounds;
    *out_walkable = fwi_outside(place.x, b.x0, b.x1) == 0 &&
                    fwi_outside(place.z, b.z0, b.z1) == 0 && fwi_walker_can_stand(&w) &&
                    collider->result == FW_OK;
    feet->y = w.position.y;
    return collider->result;
}

fw_result fw_mover_walkable(fw_collider *collider, const fw_mover_desc *desc, fw_vec3 place,
                            bool *out_walkable, fw_error *error)
{
    *out_walkable = false;
    return collider ? try_standing(collider, desc, &place, out_walkable, error)
                    : FWI_NULL_HANDLE(error, "the collider");
}

static double top_of_props(fw_collider *collider, fw_vec3 ground, fw_error *error)
{
    const fwi_line down = {{ground.x, ground.y + 2 * FW_MAX_PROP_REACH, ground.z},
                           {0, -1, 0},
                           .length = 2 * FW_MAX_PROP_REACH};
    fwi_collider_begin(collider, error);
    const fw_hit hit = fwi_first_prop_on(collider, down);
    return hit.kind ? hit.position.y : ground.y;
}

fw_result fw_mover_place(fw_collider *collider, const fw_mover_desc *desc, double x, double z,
                         fw_mover *out_mover, fw_error *error)
{
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    fw_result result = fwi_check_motion("a mover", (fw_vec3){x, 0, z}, (fw_vec3){0}, error);
    for (int tried = 0; tried < (collider->has_props ? 2 : 1) * PLACES && result == FW_OK;
         tried++) {
        const int n = tried % PLACES;
        /* The places tried lie on a golden-angle spiral, in the middles of blocks. */
        fw_vec3 at = {x, 0, z};
        if (n > 0)
            at = fwi_within((fw_vec3){floor(x + 1.5 * n * fwi_sin(137.5 * n)) + 0.5, 0,
                                      floor(z + 1.5 * n * fwi_cos(137.5 * n)) + 0.5},
                            FW_MAX_COORDINATE);
        at.y = fw_world_height(collider->world, at.x, at.z);
        if (tried >= PLACES && !isnan(at.y)) /* the ground has no room, so it tries the props */
            at.y = top_of_props(collider, at, error);
        bool walkable = false;
        if (!isnan(at.y))
            result = try_standing(collider, desc, &at, &walkable, error);
        else if (!fwi_ground_is_damaged(collider->world, at.x, at.z))
            result = FWI_GENERATOR_FAILED(collider->world, error);
        if (walkable) {
            *out_mover = (fw_mover){.position = at, .stance = FW_STANCE_GROUNDED};
            return FW_OK;
        }
    }
    if (result != FW_OK)
        return result;
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is no place to stand near %g, %g", x, z);
}
