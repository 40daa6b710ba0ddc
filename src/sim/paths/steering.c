#include "sim/paths/steering.h"

#define BRAKING_SHARE 0.75 /* of its acceleration; the rest is for keeping to the line */
#define CORNER_SWING 0.03  /* how far it may swing out at a corner */
#define NEAR_POINT 0.03    /* within this it is at a point where it stops */
#define NEAR_LINE 0.15     /* within this it passes a point where it does not */
#define INTO_COLUMN 0.01

/* The mover on its way to the next point. A flier's line may slope, and any other's is level. */
typedef struct leg {
    const fw_path_point *from, *to;
    fw_vec3 way;      /* of length 1, or zero straight up or down a ladder */
    fw_vec3 sideways; /* from the mover to the line */
    double left;      /* along the line; negative beyond the point */
    double below;     /* the point */
    double braking;
    double exit_speed;
} leg;

static fw_vec3 course(const fw_mover_desc *rules, fw_vec3 from, fw_vec3 to)
{
    return (fw_vec3){to.x - from.x, rules->flies ? to.y - from.y : 0, to.z - from.z};
}

static fw_vec3 heading(fw_vec3 a)
{
    return fwi_dot(a, a) > 1e-12 ? fwi_unit(a) : (fw_vec3){0};
}

static bool is_on_foot(const fw_mover *mover)
{
    return mover->stance == FW_STANCE_GROUNDED || mover->stance == FW_STANCE_WADING;
}

static bool is_falling(const fw_mover *mover)
{
    return mover->stance == FW_STANCE_AIRBORNE || mover->stance == FW_STANCE_SLIDING;
}

/* A mover that walks down steps spends much of its time in the air. */
static double grip(const fw_mover_desc *rules, bool in_air)
{
    const double ground = rules->acceleration;
    return BRAKING_SHARE *
           (in_air && !rules->flies ? fwi_min(rules->air_acceleration, ground) : ground);
}

/* The fastest that it may go during a step, and still slow to `exit_speed` within `distance`. */
static double approach_speed(double distance, double exit_speed, double braking, double seconds)
{
    const double half = braking * seconds / 2;
    const double speed =
        sqrt(half * half + 2 * braking * distance + exit_speed * exit_speed) - half;
    return fwi_max(fwi_min(speed, distance / seconds), exit_speed);
}

static double corner_speed(const leg *l, const fw_mover_desc *rules, double seconds)
{
    const fw_path_point *after = l->to + 1;
    const fw_vec3 next = course(rules, l->to->position, after->position);
    const double turn = fwi_dot(l->way, heading(next));
    if (!fwi_is_steady_move(l->to->move) || !fwi_is_steady_move(after->move) || turn <= 0)
        return 0;
    const bool descends = after->position.y < l->to->position.y - FWI_SAME_FLOOR;
    const double braking = fwi_min(l->braking, grip(rules, descends));
    const double length = sqrt(fwi_dot(next, next));
    const double swerve = fwi_min(sqrt(2 * braking * CORNER_SWING), 2 * CORNER_SWING / seconds);
    return fwi_min(fwi_min(approach_speed(length, 0, braking, seconds), rules->speed),
                   swerve / fwi_max(sqrt(fwi_max(1 - turn * turn, 0)), 1e-6));
}

/* A wide character's points lie on the corners of blocks, but a ladder holds only what is inside.
 */
static fw_vec3 aim_of(const fw_path_point *point)
{
    const fw_vec3 at = point->position;
    return point->move != FW_MOVE_CLIMB ? at
                                        : (fw_vec3){fwi_max(at.x, floor(at.x) + INTO_COLUMN), at.y,
                                                    fwi_max(at.z, floor(at.z) + INTO_COLUMN)};
}

static leg leg_of(const fwi_steering *s, const fw_mover_desc *rules, const fw_path_point *points,
                  size_t count, const fw_mover *mover, double seconds)
{
    leg l = {.from = &points[s->next - 1], .to = &points[s->next]};
    const fw_vec3 rest = course(rules, mover->position, aim_of(l.to));
    l.way = heading(course(rules, l.from->position, l.to->position));
    l.left = fwi_dot(rest, l.way);
    l.sideways = fwi_along(rest, l.way, -l.left);
    l.below = l.to->position.y - mover->position.y;
    l.braking =
        grip(rules, is_falling(mover) || l.below < -FWI_SAME_FLOOR || l.to->move == FW_MOVE_JUMP);
    l.exit_speed = s->next + 1 < count ? corner_speed(&l, rules, seconds) : 0;
    return l;
}

static bool has_reached(const leg *l, const fw_mover_desc *rules, const fw_mover *mover,
                        double seconds)
{
    const double aside = sqrt(fwi_dot(l->sideways, l->sideways));
    const double floor = fwi_max(rules->step_height, FWI_SAME_FLOOR) + FWI_SKIN;
    if (l->exit_speed > 0)
        return l->left <= fwi_max(l->exit_speed * seconds / 2, FWI_SKIN) && aside < NEAR_LINE &&
               fabs(l->below) <= floor;
    if (fabs(l->left) > NEAR_POINT || aside > NEAR_POINT)
        return false;
    if (l->to->move == FW_MOVE_CLIMB && !is_on_foot(mover))
        return fabs(l->below) < FWI_SAME_FLOOR;
    return !is_falling(mover) &&
           fabs(l->below) <= (is_on_foot(mover) ? fwi_floor_tolerance(rules) : FWI_SAME_FLOOR);
}

static double top_speed(const fw_mover_desc *rules, const fw_mover *mover)
{
    return mover->stance == FW_STANCE_SWIMMING   ? rules->swim_speed
           : mover->stance == FW_STANCE_CLIMBING ? rules->climb_speed
                                                 : rules->speed;
}

/* The `y` of its input. A mover that is given none would climb any ladder that it brushes. */
static double wish_to_rise(const leg *l, const fw_mover_desc *rules, const fw_mover *mover,
                           double seconds)
{
    const double stay_down = -1e-6;
    if (l->to->move != FW_MOVE_CLIMB && mover->stance != FW_STANCE_CLIMBING)
        return mover->stance == FW_STANCE_SWIMMING ? 0 : stay_down;

    /* It leaves a ladder sideways before it goes down, but a walk keeps to the floor. */
    if (l->to->move == FW_MOVE_WALK)
        return -1;
    const bool leaving = l->left > NEAR_LINE;
    const double below =
        leaving ? fwi_max(l->below, l->from->position.y - mover->position.y) : l->below;
    const double share = fwi_clamp(below / (rules->climb_speed * seconds), -1, 1);
    return fabs(share) > -stay_down ? share : stay_down;
}

bool fwi_steer(fwi_steering *s, const fw_mover_desc *rules, const fw_path_point *points,
               size_t count, const fw_mover *mover, double seconds, fw_mover_input *out)
{
    *out = (fw_mover_input){0};
    leg l;
    for (;; *s = (fwi_steering){.next = s->next + 1}) {
        if (s->next >= count)
            return false;
        l = leg_of(s, rules, points, count, mover, seconds);
        if (!has_reached(&l, rules, mover, seconds))
            break;
    }

    /* Getting back to the line comes before getting on. */
    const double most = top_speed(rules, mover), aside = sqrt(fwi_dot(l.sideways, l.sideways));
    const double back = fwi_min(approach_speed(aside, 0, l.braking, seconds), most * 0.8);
    const bool may_pass = l.left > 0 && aside < NEAR_LINE;
    const double on =
        fwi_min(approach_speed(fabs(l.left), may_pass ? l.exit_speed : 0, l.braking, seconds),
                sqrt(most * most - back * back));
    out->move = fwi_along(fwi_along((fw_vec3){0}, heading(l.sideways), back / most), l.way,
                          copysign(on, l.left) / most);
    if (!rules->flies)
        out->move.y = wish_to_rise(&l, rules, mover, seconds);
    out->jump = l.to->move == FW_MOVE_JUMP && is_on_foot(mover) &&
                (!s->jumped || l.below > rules->step_height);
    s->jumped |= out->jump;
    return true;
}
