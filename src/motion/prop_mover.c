/*
 * A move is first planned among the props alone, and then made by the ground's own stride, which
 * may bend it. No piece of it is longer than the mover's radius. So if a piece ends clear of the
 * props, it cannot have passed through one.
 */
#include "motion/prop_mover.h"

#define OFF_WALL 1e-6      /* a slide leaves a wall by this much, which outweighs any rounding */
#define DEEPEST_CLING 0.5  /* it walks down a prop's stairs, but falls from a higher ledge */
#define HIGHEST_HOP 4.0    /* a bridge this far below still takes it over deep water */
#define DEEPEST_DROP 256.0 /* how far down it looks for a prop between itself and deep water */
#define WEDGE_PROBE 0.05

enum { MOST_TURNS = 6 }; /* steps up and slides, in one piece of a move */

/* What is under and over the mover at `at`, from `depth` below its feet to `rise` over its head. */
static fwi_prop_column column_around(const fwi_walker *w, fw_vec3 at, double depth, double rise)
{
    return fwi_prop_column_at(w->collider, (fw_vec3){at.x, at.y + 2 * FWI_PROP_TOUCH, at.z},
                              fwi_radius_among_props(w), at.y - depth - FWI_SKIN,
                              at.y + w->rules.height + rise);
}

static bool has_headroom(const fwi_walker *w, const fwi_prop_column *column, double feet)
{
    return column->ceiling >= feet + w->rules.height - 2 * FWI_PROP_TOUCH;
}

static fwi_prop_wall wall_above(const fwi_walker *w, fw_vec3 at, double floor, fw_vec3 by)
{
    return fwi_prop_wall_ahead(w->collider, (fw_vec3){at.x, floor + FWI_PROP_TOUCH, at.z},
                               at.y + w->rules.height - FWI_PROP_TOUCH, fwi_radius_among_props(w),
                               by);
}

bool fwi_is_clear_of_props(const fwi_walker *w, fw_vec3 at)
{
    const fwi_prop_column column = column_around(w, at, 0, 0);
    return has_headroom(w, &column, at.y) &&
           !fwi_is_inside_prop(w->collider, (fw_vec3){at.x, at.y + w->rules.height / 2, at.z});
}

bool fwi_props_bar_way(const fwi_walker *w, fw_vec3 from, fw_vec3 to)
{
    if (!w->collider->has_props || !fwi_is_clear_of_props(w, from))
        return false;
    const fw_vec3 way = fwi_along(to, from, -1);
    const double longest = fwi_min(fwi_radius_among_props(w), w->rules.height / 2);
    const int64_t pieces = fwi_floor(fwi_distance(from, to) / longest) + 1;
    for (int64_t n = 1; n <= pieces; n++)
        if (!fwi_is_clear_of_props(w, fwi_along(from, way, (double)n / (double)pieces)))
            return true;
    return false;
}

/* Whether a steep floor is only the side of a step: a little way uphill, it is gentle. */
static bool is_side_of_step(const fwi_walker *w, fw_vec3 at, const fwi_prop_column *under)
{
    static const double distances[] = {0.15, 0.5};
    for (size_t i = 0; i < FWI_COUNT(distances); i++) {
        fw_vec3 there = fwi_along(at, under->downhill, -distances[i]);
        there.y = under->floor + w->rules.step_height;
        const fwi_prop_column top = column_around(w, there, w->rules.step_height, 0);
        if (top.floor >= under->floor && top.slope <= w->steepest &&
            has_headroom(w, &top, top.floor))
            return true;
    }
    return false;
}

static bool is_prop_footing(const fwi_walker *w, fw_vec3 at, const fwi_prop_column *under)
{
    return under->slope <= w->steepest || is_side_of_step(w, at, under);
}

/* Whether something keeps it from sliding down. It must be able to jump from there. */
static bool is_wedged_on_prop(const fwi_walker *w, const fwi_prop_column *under)
{
    fwi_walker trial = *w;
    trial.grounded = trial.swimming = false;
    w->collider->mover_ops->stride(&trial, fwi_along((fw_vec3){0}, under->downhill, WEDGE_PROBE));
    const fwi_prop_column lower =
        column_around(w, trial.position, WEDGE_PROBE * w->steepest / 4, 0);
    return lower.floor > -(double)INFINITY || !has_headroom(w, &lower, w->position.y);
}

static bool prop_holds(const fwi_walker *w, const fwi_prop_column *under)
{
    return is_prop_footing(w, w->position, under) || is_wedged_on_prop(w, under);
}

/* Sets the mover on the column's floor, unless the ground has left it higher up. */
static void rest_on(fwi_walker *w, const fwi_prop_column *under)
{
    w->on_prop = under->floor >= w->position.y - FWI_PROP_TOUCH;
    if (!w->on_prop)
        return;
    w->grounded &= under->floor <= w->position.y + FWI_SKIN;
    w->position.y = fwi_max(w->position.y, under->floor);
    if (w->grounded || prop_holds(w, under)) {
        w->velocity.y = fwi_max(w->velocity.y, 0);
        w->grounded = w->velocity.y == 0;
        return;
    }
    const fw_vec3 normal = fwi_unit(fwi_along((fw_vec3){0, 1, 0}, under->downhill, under->slope));
    w->velocity = fwi_along(w->velocity, normal, fwi_max(-fwi_dot(w->velocity, normal), 0));
}

/* The share of a move that it can make, and still keep its skin from the wall. */
static double time_before(fwi_prop_wall wall, fw_vec3 by)
{
    const double closing = -fwi_dot(wall.normal, by);
    return wall.time > 1 ? 1 : wall.time * closing > FWI_SKIN ? wall.time - FWI_SKIN / closing : 0;
}

/* Raises `*at` to a height, if there is room and it gets past the wall from there. */
static bool rise_over(const fwi_walker *w, fw_vec3 *at, fw_vec3 by, fwi_prop_wall wall,
                      double height)
{
    const fw_vec3 raised = {at->x, height, at->z};
    const fwi_prop_column here = column_around(w, *at, 0, height - at->y);
    if (!has_headroom(w, &here, height) || wall_above(w, raised, height, by).time <= wall.time)
        return false;
    *at = raised;
    return true;
}

/* Raises `*at` to the ledge or the ramp that is in its way, if it can go farther from there. */
static bool step_onto(const fwi_walker *w, fw_vec3 *at, fw_vec3 by, fwi_prop_wall wall)
{
    const double y = w->position.y, run = sqrt(fwi_dot(by, by));
    const double step = w->grounded || w->swimming ? fwi_walker_reach(w, y) : y;
    const double reach = fwi_max(step, at->y + run * w->steepest);
    const double time = time_before(wall_above(w, *at, reach, by), by);
    if (time <= wall.time)
        return false;
    const fw_vec3 there = {at->x + by.x * time, reach, at->z + by.z * time};
    const fwi_prop_column ledge = column_around(w, there, reach - at->y, 0);
    const double ramp = fwi_max(ledge.slope, wall.slope <= w->steepest ? wall.slope : 0);
    if (ledge.floor > at->y + FWI_PROP_TOUCH)
        return ledge.floor <= fwi_max(step, at->y + run * ramp) + FWI_PROP_TOUCH &&
               is_prop_footing(w, there, &ledge) && rise_over(w, at, by, wall, ledge.floor);

    /* The move ends beyond a crest, which is no higher than the slope that leads up to it. */
    return wall.slope <= w->steepest && rise_over(w, at, by, wall, at->y + run * wall.slope);
}

/* Where a level move would end if there were only props. Walls take their share of the velocity. */
static fw_vec3 plan_move(fwi_walker *w, fw_vec3 by)
{
    fw_vec3 at = w->position, earlier = {0};
    for (int turn = 0; turn < MOST_TURNS && fwi_dot(by, by) > 1e-24; turn++) {
        const fwi_prop_wall wall = wall_above(w, at, at.y, by);
        if (wall.time > 1)
            return fwi_along(at, by, 1);
        if (step_onto(w, &at, by, wall))
            continue;
        const double time = time_before(wall, by);
        at = fwi_along(at, by, time);
        by = fwi_along((fw_vec3){0}, fwi_along(by, wall.normal, -fwi_dot(wall.normal, by)),
                       1 - time);
        if (fwi_dot(by, earlier) < 0) { /* a corner */
            w->velocity.x = w->velocity.z = 0;
            break;
        }
        by = fwi_along(by, wall.normal, OFF_WALL);
        w->velocity =
            fwi_along(w->velocity, wall.normal, fwi_max(-fwi_dot(w->velocity, wall.normal), 0));
        earlier = wall.normal;
    }
    return at;
}

/* Takes the mover over the ground to `goal`, or as near as that allows. False if it cannot rise. */
static bool follow_plan(fwi_walker *w, fw_vec3 goal)
{
    const fwi_mover_ops *ground = w->collider->mover_ops;
    const bool grounded = w->grounded, barred = w->barred;
    if (goal.y > w->position.y) {
        w->grounded = false;
        ground->stride(w, (fw_vec3){0, goal.y - w->position.y, 0});
        if (w->position.y < goal.y - FWI_PROP_TOUCH)
            return false;
        w->grounded = grounded;
    }
    const fw_collider *c = w->collider;
    if (barred && (c->has_blocks || c->sea_level.enabled || c->has_inland_water))
        w->barred = column_around(w, goal, HIGHEST_HOP, 0).floor == -(double)INFINITY;
    ground->stride(w, (fw_vec3){goal.x - w->position.x, 0, goal.z - w->position.z});
    w->barred = barred;
    return true;
}

static void move_across(fwi_walker *w, fw_vec3 by)
{
    const fw_vec3 goal = plan_move(w, by);
    fwi_walker moved = *w;
    if (follow_plan(&moved, goal)) {
        /* A prop that the ground has taken it down past is still its floor. */
        const double y = moved.position.y;
        const fw_vec3 at = {moved.position.x, fwi_clamp(y, goal.y, goal.y + w->rules.height / 2),
                            moved.position.z};
        const fwi_prop_column column =
            column_around(w, at, fwi_max(at.y - y, 0), fwi_max(y - at.y, 0));
        if (has_headroom(w, &column, fwi_max(y, column.floor))) {
            rest_on(&moved, &column);
            *w = moved;
            return;
        }
    }
    w->velocity.x = w->velocity.z = 0;
}

/* Whether it would end in deep water if it fell from there. */
static bool would_sink(const fwi_walker *w, fw_vec3 at)
{
    const fwi_mover_ops *ground = w->collider->mover_ops;
    if (!ground->is_over_deep_water(w, at))
        return false;
    fwi_walker landed = *w;
    landed.position = (fw_vec3){at.x, column_around(w, at, DEEPEST_DROP, 0).floor, at.z};
    if (landed.position.y == -(double)INFINITY)
        return true;
    ground->sense(&landed);
    return landed.depth > w->rules.wade_depth;
}

/*
 * The edge of a bridge stops a mover that does not swim, as a coast does. To slide along the edge
 * it turns ever farther aside. A mover that slides down a steep prop is let go, or it would hang.
 */
static void move_across_dry(fwi_walker *w, fw_vec3 by)
{
    static const double tangents[] = {0, 0.25, -0.25, 0.6, -0.6, 1.2, -1.2, 2.5, -2.5};
    for (size_t i = 0; i < FWI_COUNT(tangents); i++) {
        const fw_vec3 way = {by.x - tangents[i] * by.z, 0, by.z + tangents[i] * by.x};
        fwi_walker moved = *w;
        move_across(&moved, fwi_along((fw_vec3){0}, way, 1 / (1 + tangents[i] * tangents[i])));
        if (!would_sink(&moved, moved.position) ||
            (i == 0 && (!fwi_is_zero(w->downhill) || would_sink(w, w->position)))) {
            *w = moved;
            return;
        }
    }
    w->velocity.x = w->velocity.z = 0;
}

static void move_upright(fwi_walker *w, double by)
{
    const double y = w->position.y;
    const double cling = w->grounded ? w->rules.step_height : 0; /* of the ground's stride */
    const fwi_prop_column column =
        column_around(w, w->position, fwi_max(-by, cling), fwi_max(by, 0));
    const double room = fwi_max(column.ceiling - w->rules.height - y, 0);
    if (by > room)
        w->velocity.y = 0;
    by = fwi_clamp(by, fwi_min(column.floor - y, 0), room);
    w->collider->mover_ops->stride(w, (fw_vec3){0, by, 0});
    rest_on(w, &column);
}

static void take_piece(fwi_walker *w, fw_vec3 by, double run)
{
    const bool was_grounded = w->grounded, was_on_prop = w->on_prop;
    if (run > 0)
        (w->rules.swims ? move_across : move_across_dry)(w, (fw_vec3){by.x, 0, by.z});
    if (was_grounded && !w->grounded && w->velocity.y <= 0) {
        fwi_walker lower = *w;
        const double step = fwi_min(w->rules.step_height, DEEPEST_CLING);
        move_upright(&lower, -fwi_max(step, run * w->steepest) - FWI_SKIN);
        if (lower.grounded && (was_on_prop || lower.on_prop))
            *w = lower;
    }
    if (by.y != 0 && !(w->grounded && w->velocity.y == 0))
        move_upright(w, by.y);
}

void fwi_stride_among_props(fwi_walker *w, fw_vec3 by)
{
    const double run = sqrt(by.x * by.x + by.z * by.z);
    const double step = fwi_walker_reach(w, 0) + run * w->steepest;
    fwi_bounds near = fwi_walker_bounds(w, run, fabs(by.y) + step + FWI_SKIN);
    near.low.y -= HIGHEST_HOP;
    if (!fwi_any_prop(w->collider, &near)) {
        w->on_prop = false;
        w->collider->mover_ops->stride(w, by);
        return;
    }
    const int64_t pieces = fwi_floor(run / fwi_radius_among_props(w)) + 1;
    const fw_vec3 piece = fwi_along((fw_vec3){0}, by, 1 / (double)pieces);
    for (int64_t n = 0; n < pieces; n++)
        take_piece(w, piece, run / (double)pieces);
}

void fwi_sense_among_props(fwi_walker *w)
{
    w->collider->mover_ops->sense(w);
    const fwi_prop_column under = column_around(w, w->position, 0, FWI_SKIN - w->rules.height);
    w->on_prop = under.floor > -(double)INFINITY;
    if (!w->on_prop || w->grounded)
        return;
    const bool held = prop_holds(w, &under);
    w->grounded = held && w->velocity.y <= 0;
    w->downhill = held ? (fw_vec3){0} : under.downhill;
}

static bool can_stand_on(fwi_walker *w, const fwi_prop_column *under)
{
    const fw_vec3 at = {w->position.x, under->floor, w->position.z};
    w->position = at;
    w->collider->mover_ops->escape(w);
    if (fwi_distance(at, w->position) > FWI_PROP_TOUCH)
        return false;
    w->collider->mover_ops->sense(w);
    return w->depth <= w->rules.wade_depth && is_prop_footing(w, at, under) &&
           fwi_is_clear_of_props(w, at);
}

/* A prop's floor counts if it is near the height that was asked for, or a step above the ground. */
bool fwi_can_stand_among_props(fwi_walker *w)
{
    const fwi_walker asked = *w;
    const bool on_ground = w->collider->mover_ops->can_stand(w);
    const double step = fwi_min(w->rules.step_height, DEEPEST_CLING);
    const double heights[] = {asked.position.y, w->position.y};
    for (size_t i = 0; i < FWI_COUNT(heights); i++) {
        fwi_walker trial = asked;
        trial.position.y = heights[i] + step;
        const fwi_prop_column under = column_around(w, trial.position, i ? step : step + 1, 0);
        if (under.floor > -(double)INFINITY && can_stand_on(&trial, &under)) {
            *w = trial;
            return true;
        }
    }
    return on_ground && fwi_is_clear_of_props(w, w->position);
}
