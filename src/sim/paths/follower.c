#include "sim/paths/follower.h"

#include "motion/currents.h"
#include "sim/paths/probe.h"
#include "sim/paths/straighten.h"

#define HOP_SECONDS 0.6 /* this and the next are times without progress */
#define STUCK_SECONDS 2.0
#define STRAY_DISTANCE 3.0
#define CATCH_UP_LENGTH 32.0 /* how far along a new path the mover may already be */

bool fwi_follower_take(fwi_follower *f, const fwi_agent *agent, const fw_path_point *points,
                       size_t count, fwi_revisions seen)
{
    const fw_allocator *allocator = &agent->walker.collider->allocator;
    const bool is_lone = count == 1;
    count += is_lone;
    fw_path_point *copy = fwi_alloc_zeroed(allocator, count * (sizeof *points + sizeof(bool)));
    if (!copy)
        return false;
    for (size_t n = 0; n < count; n++)
        copy[n] = points[is_lone ? 0 : n];
    fwi_free(*allocator, f->points);
    *f = (fwi_follower){.agent = *agent,
                        .points = copy,
                        .doubted = (bool *)(copy + count),
                        .count = count,
                        .is_lone = is_lone,
                        .seen = seen,
                        .first_doubted = count,
                        .progress = count ? FW_PROGRESS_MOVING : FW_PROGRESS_IDLE,
                        .nearest = INFINITY};
    f->agent.lenient = true;
    return true;
}

/* The place that is nearest to `at` on the way to point `n`. */
static fw_vec3 nearest_on_leg(const fwi_follower *f, size_t n, fw_vec3 at)
{
    const fw_vec3 from = f->points[n - 1].position,
                  way = fwi_along(f->points[n].position, from, -1);
    const double share = fwi_dot(fwi_along(at, from, -1), way) / fwi_max(fwi_dot(way, way), 1e-12);
    return fwi_along(from, way, fwi_clamp(share, 0, 1));
}

/* A leg that is near may lie behind a wall. One that is far leaves the mover strayed anyway. */
static bool can_join(fwi_follower *f, fw_vec3 at, fw_vec3 place)
{
    const fw_mover_desc *rules = &f->agent.walker.rules;
    const double distance = fwi_distance(at, place);
    if (distance <= rules->radius || distance > STRAY_DISTANCE + rules->step_height)
        return true;
    if (rules->flies)
        return fwi_probe_edge(&f->agent, at, &(fwi_path_edge){place, FW_MOVE_FLY});
    fwi_path_edge end;
    return fwi_probe_across(&f->agent, at, place, 0, rules->radius, &end) &&
           place.y - end.to.y <= fwi_max(rules->step_height, FWI_SAME_FLOOR);
}

/* The mover may have gone on along its old points during the search. */
static size_t nearest_leg(fwi_follower *f, fw_vec3 at)
{
    size_t best = 1;
    double least = INFINITY, length = 0;
    for (size_t n = 1; n < f->count && length < CATCH_UP_LENGTH; n++) {
        const fw_vec3 place = nearest_on_leg(f, n, at);
        const double distance = fwi_distance(place, at);
        if (distance < least - FWI_SAME_FLOOR && (n == 1 || can_join(f, at, place))) {
            least = distance;
            best = n;
        }
        length += fwi_distance(f->points[n - 1].position, f->points[n].position);
    }
    return best;
}

static bool spans_meet(double a, double b, double margin, double low, double high)
{
    return fwi_min(a, b) - margin <= high && fwi_max(a, b) + margin >= low;
}

static void doubt_legs(void *user, fw_vec3 low, fw_vec3 high)
{
    fwi_follower *f = user;
    const fw_mover_desc *rules = &f->agent.walker.rules;
    const double beside = rules->radius + 1, above = rules->height + f->agent.climb + 2;
    for (size_t n = f->steering.next; n < f->count; n++) {
        const fw_vec3 a = f->points[n - 1].position, b = f->points[n].position;
        if (spans_meet(a.x, b.x, beside, low.x, high.x) &&
            spans_meet(a.z, b.z, beside, low.z, high.z) &&
            spans_meet(a.y, b.y, above, low.y, high.y)) {
            f->doubted[n] = true;
            f->first_doubted = n < f->first_doubted ? n : f->first_doubted;
        }
    }
}

static void doubt_edited_legs(void *user, const fwi_change *change)
{
    const fwi_follower *f = user;
    const fw_collider *c = f->agent.walker.collider;
    const int64_t *low = change->cells.low, *high = change->cells.high;

    /* A corner of smooth ground tilts the cells around it, and a trunk is wider than its foot. */
    const double beside = c->has_blocks ? 0 : 1.5 * fwi_max(c->cell_x, c->cell_z) + c->trunk_reach;
    const double above = c->has_blocks ? 0 : INFINITY;
    if (change->first_level == 0)
        doubt_legs(user,
                   (fw_vec3){(double)low[0] - beside, (double)(low[1] + c->base) - above,
                             (double)low[2] - beside},
                   (fw_vec3){(double)high[0] + beside, (double)(high[1] + c->base) + above,
                             (double)high[2] + beside});
}

static bool leg_holds(fwi_follower *f, fw_vec3 from, const fwi_path_edge *edge)
{
    return (fwi_is_steady_move(edge->move) && fwi_line_is_open(&f->agent, from, edge)) ||
           fwi_probe_edge(&f->agent, from, edge);
}

/* Probes the first leg that is in doubt. One in each step keeps the cost of a step small. */
static bool is_way_spoilt(fwi_follower *f, const fw_mover *mover)
{
    fw_collider *c = f->agent.walker.collider;
    fwi_edits_since(c->world->edits, &f->seen.edits, doubt_edited_legs, f);
    fw_props_changes(c->world->props, &f->seen.props, doubt_legs, f);
    const size_t next = f->steering.next;
    while (f->first_doubted < f->count &&
           (f->first_doubted < next || !f->doubted[f->first_doubted]))
        f->first_doubted++;
    const size_t n = f->first_doubted;
    if (n == f->count)
        return false;

    /* A jump that has begun must end. */
    const fwi_path_edge edge = {f->points[n].position, f->points[n].move};
    const bool is_under_way = n == next && edge.move != FW_MOVE_JUMP && edge.move != FW_MOVE_DROP;
    if (is_under_way && mover->stance == FW_STANCE_AIRBORNE)
        return false;

    /*
     * What has changed behind the mover does not matter. But a mover that is a little off its line
     * may graze what the line clears, so the whole leg counts too.
     */
    const bool holds =
        (is_under_way && edge.move != FW_MOVE_CLIMB && leg_holds(f, mover->position, &edge)) ||
        leg_holds(f, f->points[n - 1].position, &edge);
    f->doubted[n] = c->result != FW_OK;
    return !holds && c->result == FW_OK;
}

static bool has_strayed(const fwi_follower *f, const fw_mover *mover)
{
    const fw_vec3 at = mover->position, near = nearest_on_leg(f, f->steering.next, at);
    const double off = mover->stance == FW_STANCE_AIRBORNE && at.y > near.y
                           ? fwi_level_distance(at, near)
                           : fwi_distance(at, near);
    return off > STRAY_DISTANCE + f->agent.walker.rules.step_height;
}

static bool is_stuck(fwi_follower *f, const fw_mover *mover, double seconds)
{
    const fw_mover_desc *rules = &f->agent.walker.rules;
    const fw_vec3 next = f->points[f->steering.next].position;
    const double distance =
        fwi_level_distance(mover->position, next) + fabs(mover->position.y - next.y) / 4;
    f->waited += seconds;
    if (distance < f->nearest - fwi_min(rules->speed, 1) / 20) {
        f->nearest = distance;
        f->waited = 0;
    }
    return f->waited > STUCK_SECONDS + seconds;
}

/* Without this a mover in a stream would come to rest beside its point. */
static fw_vec3 against_current(const fwi_follower *f, const fw_mover *mover, fw_vec3 move)
{
    const fwi_walker *w = &f->agent.walker;
    if (mover->stance != FW_STANCE_SWIMMING && mover->stance != FW_STANCE_WADING)
        return move;
    fwi_walker wet = *w;
    wet.position = mover->position;
    fwi_walker_sense(&wet);
    fw_vec3 place = mover->position;
    place.y += fwi_min(wet.depth, w->rules.height) / 2;
    const fw_vec3 current = fwi_current_at(w->collider, place);
    const double share = fwi_min(wet.depth / w->rules.wade_depth, 1);
    const double speed = w->rules.speed + (w->rules.swim_speed - w->rules.speed) * share;
    return fwi_along(move, (fw_vec3){current.x, 0, current.z}, -share / speed);
}

fw_mover_input fwi_follower_step(fwi_follower *f, const fw_mover *mover, double seconds)
{
    if (f->progress != FW_PROGRESS_MOVING)
        return (fw_mover_input){0};
    if (f->steering.next == 0)
        f->steering.next = nearest_leg(f, mover->position);
    const size_t was_next = f->steering.next;
    fw_mover_input input;
    if (!fwi_steer(&f->steering, &f->agent.walker.rules, f->points, f->count, mover, seconds,
                   &input)) {
        f->progress = FW_PROGRESS_ARRIVED;
        return input;
    }
    f->nearest = f->steering.next == was_next ? f->nearest : INFINITY;
    f->progress = has_strayed(f, mover)         ? FW_PROGRESS_STRAYED
                  : is_way_spoilt(f, mover)     ? FW_PROGRESS_BLOCKED
                  : is_stuck(f, mover, seconds) ? FW_PROGRESS_STUCK
                                                : FW_PROGRESS_MOVING;
    input.move = against_current(f, mover, input.move);

    /*
     * A hop frees it from most of the cracks that it can slip into. One that other characters push
     * back keeps its velocity, and a hop would not help it.
     */
    const fw_mover_desc *rules = &f->agent.walker.rules;
    const bool is_wedged = fwi_level_distance(mover->velocity, (fw_vec3){0}) < rules->speed / 10;
    if (f->waited > HOP_SECONDS && f->waited < HOP_SECONDS + 0.3 && is_wedged && !rules->flies) {
        input.jump = true;
        input.move.y = 0;
    }
    return f->progress == FW_PROGRESS_MOVING ? input : (fw_mover_input){0};
}
