#include "sim/paths/probe.h"

#include "motion/block_escape.h"
#include "motion/block_liquids.h"
#include "sim/paths/steering.h"

#define PROBE_STRIDE 0.25
#define PROBE_PRECISION 0.01
#define HIGHEST_BANK 1.5 /* above the feet of a swimmer, that it surely gets onto */
#define FIRE_BELOW 0.5   /* so that it does not hang over lava from a bank */

typedef struct probe {
    fwi_agent *agent;
    fwi_walker w;
    bool fireproof; /* or in fire already, and so allowed to cross it on the way out */
    double fall;    /* the deepest so far */
    bool dipped;    /* it has gone down a step, where a mover would be in the air */
    bool delicate;  /* it has done what a mover with its momentum might not */
} probe;

static bool is_in_fire(const fwi_walker *w, double radius, fw_vec3 at)
{
    fw_collider *c = w->collider;
    if (!c->has_blocks)
        return false;
    const double r = radius - FWI_TOUCH;
    const fwi_cells cells =
        fwi_aabb_cells(&(fwi_aabb){{at.x - r, at.y - FIRE_BELOW + FWI_TOUCH, at.z - r},
                                   {at.x + r, at.y + w->rules.height - FWI_TOUCH, at.z + r}});
    FWI_EACH_CELL(cells)
    {
        if (fwi_is_fiery(c->registry, &c->registry->types[fwi_cached_block(c, x, y, z)]))
            return true;
    }
    return false;
}

/* A check takes other strides than the search did, and may meet a corner that those passed. */
static double graze_of(const fwi_agent *agent, double radius)
{
    return agent->lenient ? fwi_min(PROBE_STRIDE, radius) / 2 : 0;
}

static bool is_burnt(const probe *p)
{
    const double radius = p->w.rules.radius;
    return !p->fireproof && is_in_fire(&p->w, radius - graze_of(p->agent, radius), p->w.position);
}

static void probe_sense(probe *p)
{
    p->w.velocity = (fw_vec3){0};
    fwi_walker_sense(&p->w);
    p->w.swimming = !p->w.rules.flies && p->w.depth > p->w.rules.wade_depth;
    p->w.grounded &= !p->w.swimming && !p->w.rules.flies;
}

static void probe_stride(probe *p, fw_vec3 by)
{
    p->agent->work += 1 + (uint64_t)(p->agent->width * p->agent->width / 4);
    p->w.grounded &= by.y <= 0;
    p->w.velocity.y = by.y;
    const double y = p->w.position.y;
    const bool was_afloat = p->w.swimming;
    fwi_walker_stride(&p->w, by);
    probe_sense(p);
    const double rise = p->w.position.y - y;
    const bool stepped_up = by.y == 0 && rise > FWI_SAME_FLOOR;
    p->delicate |= (p->w.at_ladder && !p->w.rules.flies) ||
                   (stepped_up && (p->dipped || (was_afloat && rise > HIGHEST_BANK)));
    p->dipped |= rise < -FWI_SAME_FLOOR;
}

static probe probe_at(fwi_agent *agent, fw_vec3 at, double radius)
{
    probe p = {.agent = agent, .w = agent->walker};
    p.w.position = at;
    p.w.rules.radius = radius;
    p.w.collider->met_shapes = true; /* a probe does not begin by testing its own cells */
    p.fireproof = agent->fireproof || is_in_fire(&p.w, agent->walker.rules.radius, at);
    probe_sense(&p);
    return p;
}

/* Returns how far it got. */
static double probe_rise(probe *p, double by)
{
    const double from = p->w.position.y;
    for (int n = (int)ceil(by); n > 0; n--)
        probe_stride(p, (fw_vec3){0, by / ceil(by), 0});
    return p->w.position.y - from;
}

/* False if it cannot reach the surface. */
static bool float_up(probe *p)
{
    for (int n = 0; n < 256; n++) {
        const double excess = p->w.depth - p->w.rules.wade_depth - FWI_FLOATING;
        if (excess < FWI_SKIN)
            return true;
        if (probe_rise(p, excess) < FWI_SKIN / 2)
            return false;
    }
    return false;
}

/* Falls until it stands, floats or holds a ladder. Each stride ends just below a whole metre. */
static bool come_to_rest(probe *p, double depth)
{
    fwi_walker *w = &p->w;
    const double top = w->position.y;
    while (!w->grounded && !w->swimming && !w->at_ladder && !w->rules.flies) {
        const double y = w->position.y;
        if (top - y - fwi_max(w->depth, 0) > depth + FWI_SKIN || w->collider->result != FW_OK)
            return false;
        probe_stride(p, (fw_vec3){0, floor(y + FWI_TOUCH) - PROBE_PRECISION - y, 0});
        if (is_burnt(p) || (!w->grounded && !fwi_is_zero(w->downhill)) ||
            (!w->grounded && w->position.y >= y))
            return false;
        if (w->at_ladder && !w->grounded && !w->swimming)
            w->position.y = fwi_min(ceil(w->position.y), top);
    }
    const double fall = top - w->position.y - (w->swimming ? w->depth : 0);
    p->fall = fwi_max(p->fall, fall);
    return fall <= depth + FWI_SKIN && (!w->swimming || float_up(p));
}

/* Deep water stops a mover at the side of a block, even if it could stand farther in. */
static bool enters_over_deep_water(const fwi_walker *w, fw_vec3 to)
{
    const fw_vec3 from = w->position;
    if (!w->collider->has_blocks || w->rules.swims || w->on_prop ||
        (floor(from.x) == floor(to.x) && floor(from.z) == floor(to.z)))
        return false;
    const fw_vec3 side = {fwi_clamp(from.x, floor(to.x), floor(to.x) + 1 - FWI_SKIN), to.y,
                          fwi_clamp(from.z, floor(to.z), floor(to.z) + 1 - FWI_SKIN)};
    return fwi_is_over_deep_water(w, side) && !fwi_is_over_deep_water(w, to);
}

/* A slim probe halfway lies within the character's box all through the stride. */
static bool keeps_its_floor(const probe *before, fw_vec3 to)
{
    probe slim = *before;
    slim.w.rules.radius = fwi_max(slim.w.rules.radius - PROBE_STRIDE / 2, 2 * FWI_SKIN);
    slim.w.position.x = (slim.w.position.x + to.x) / 2;
    slim.w.position.z = (slim.w.position.z + to.z) / 2;
    probe_sense(&slim);
    return slim.w.grounded;
}

/*
 * A stride may carry a probe over a crack into which a mover, with its shorter strides, would fall.
 * So where the floor changes, it must get to the same place in short strides too.
 */
static bool stride_across(probe *p, fw_vec3 by)
{
    enum { PARTS = 8 };
    probe slow = *p;
    probe_stride(p, by);
    const fw_vec3 end = p->w.position;
    if (is_burnt(p) || enters_over_deep_water(&slow.w, end))
        return false;
    const bool rose = end.y - slow.w.position.y > FWI_SAME_FLOOR;
    if (p->agent->lenient || !(p->w.collider->has_blocks || slow.w.on_prop) || !p->w.grounded ||
        (!rose && (!slow.w.grounded || keeps_its_floor(&slow, end))))
        return true;
    for (int n = 0; n < PARTS; n++) {
        probe_stride(&slow, fwi_along((fw_vec3){0}, by, 1.0 / PARTS));
        if (!come_to_rest(&slow, slow.w.rules.step_height))
            return false;
    }
    return fwi_distance(slow.w.position, end) < PROBE_STRIDE / 4;
}

static fw_path_move resting_move(const probe *p)
{
    return p->w.rules.flies                                     ? FW_MOVE_FLY
           : p->fall > p->w.rules.step_height + PROBE_PRECISION ? FW_MOVE_DROP
           : p->w.swimming                                      ? FW_MOVE_SWIM
           : p->w.grounded                                      ? FW_MOVE_WALK
                                                                : FW_MOVE_CLIMB;
}

bool fwi_probe_stand(fwi_agent *agent, fw_vec3 at, double depth, fwi_path_edge *out)
{
    const fw_region b = agent->walker.collider->bounds;
    if (fwi_outside(at.x, b.x0, b.x1) > 0 || fwi_outside(at.z, b.z0, b.z1) > 0)
        return false;
    probe p = probe_at(agent, at, agent->walker.rules.radius);
    agent->work++;
    fwi_walker_escape(&p.w);
    if (fwi_level_distance(p.w.position, at) > PROBE_PRECISION ||
        (p.w.collider->has_blocks && p.w.position.y - at.y > 1))
        return false;
    probe_sense(&p);
    if (!come_to_rest(&p, depth))
        return false;
    p.fall = 0;
    *out = (fwi_path_edge){p.w.position, resting_move(&p)};
    return true;
}

bool fwi_probe_across(fwi_agent *agent, fw_vec3 from, fw_vec3 to, double rise, double slack,
                      fwi_path_edge *out)
{
    probe p = probe_at(agent, from, agent->walker.rules.radius);
    const bool was_climbing = resting_move(&p) == FW_MOVE_CLIMB, was_swimming = p.w.swimming;
    if (rise > 0) {
        const bool can_jump = agent->backwards || (p.w.grounded && !p.w.at_ladder);
        if (!can_jump || probe_rise(&p, rise + (was_swimming ? p.w.depth : 0)) < PROBE_PRECISION)
            return false;
    }
    const double risen = p.w.position.y - from.y;
    double left = fwi_level_distance(from, to);
    while (left > 1e-6) {
        const double length = fwi_min(left, PROBE_STRIDE), before = left;
        const fw_vec3 by = {(to.x - p.w.position.x) * length / left, 0,
                            (to.z - p.w.position.z) * length / left};
        if (!stride_across(&p, by) || (rise == 0 && !come_to_rest(&p, agent->drop)))
            return false;
        left = fwi_level_distance(p.w.position, to);
        if (rise > 0 && p.w.swimming && !agent->backwards)
            return false;
        if (before - left < length * (slack > 0 ? 0.25 : 0.99))
            break;
    }
    if (left > fwi_max(slack, PROBE_PRECISION) || !come_to_rest(&p, risen + agent->drop) ||
        (p.w.swimming && !p.w.rules.swims && !was_swimming && !agent->backwards))
        return false;
    *out = (fwi_path_edge){left > 1e-6 ? p.w.position : (fw_vec3){to.x, p.w.position.y, to.z},
                           rise > 0 ? FW_MOVE_JUMP : resting_move(&p)};
    if (was_climbing && out->move == FW_MOVE_WALK)
        out->move = FW_MOVE_CLIMB;
    return !p.delicate || agent->backwards || agent->lenient ||
           fwi_probe_with_mover(agent, from, out);
}

bool fwi_probe_climb(fwi_agent *agent, fw_vec3 from, double by)
{
    probe p = probe_at(agent, from, agent->walker.rules.radius);
    const int strides = (int)ceil(fabs(by) / PROBE_STRIDE);
    for (int n = 0; n < strides; n++) {
        /* It has nothing to hold at the very top of a ladder, but can keep itself there. */
        const bool held_above = p.w.at_ladder;
        probe_stride(&p, (fw_vec3){0, by / strides, 0});
        if (!(by > 0 ? held_above : p.w.at_ladder) || is_burnt(&p))
            return false;
    }
    return fabs(p.w.position.y - from.y - by) < PROBE_PRECISION &&
           (!p.w.swimming || p.w.depth < p.w.rules.wade_depth + 2 * FWI_FLOATING);
}

bool fwi_probe_line(fwi_agent *agent, double radius, fw_vec3 from, const fwi_path_edge *edge,
                    double sag)
{
    probe p = probe_at(agent, from, radius);
    if (radius > agent->walker.rules.radius) {
        /* A probe that started inside a wall would pass through it. */
        fwi_walker freed = p.w;
        fwi_walker_escape(&freed);
        if (fwi_distance(freed.position, from) > 0)
            p = probe_at(agent, from, agent->walker.rules.radius);
    }
    const bool flies = edge->move == FW_MOVE_FLY;
    const fw_vec3 whole = fwi_along(edge->to, from, -1);
    const int strides = (int)(fwi_distance(from, edge->to) / PROBE_STRIDE) + 1;
    for (int n = 1; n <= strides; n++) {
        const fw_vec3 aim = fwi_along(from, whole, (double)n / strides);
        fw_vec3 by = fwi_along(aim, p.w.position, -1);
        by.y = flies ? by.y : 0;
        if (!stride_across(&p, by) || fwi_level_distance(p.w.position, aim) > FWI_SKIN / 2 ||
            !come_to_rest(&p, agent->walker.rules.step_height) || resting_move(&p) != edge->move ||
            fabs(p.w.position.y - aim.y) > sag || (p.delicate && !flies && !agent->lenient))
            return false;
    }
    return fabs(p.w.position.y - edge->to.y) <= fwi_min(sag, FWI_SAME_FLOOR);
}

bool fwi_probe_with_mover(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge)
{
    const double seconds = 1.0 / 30;
    fw_collider *c = agent->walker.collider;

    /* A weaker character leaves a margin for other lengths of step, and for a running start. */
    fw_mover_desc rules = agent->walker.rules;
    rules.jump_height *= 0.9;
    rules.air_acceleration *= 0.9;
    const fw_path_point points[] = {{from, FW_MOVE_WALK}, {edge->to, edge->move}};
    fwi_steering steering = {.next = 1};
    fw_mover mover = {.position = from, .stance = FW_STANCE_GROUNDED};
    const bool leaps = edge->move == FW_MOVE_JUMP || edge->move == FW_MOVE_DROP;
    const double lowest =
        fwi_min(from.y, edge->to.y) - FWI_SAME_FLOOR - (leaps ? 0 : rules.step_height);
    const double slowest = fwi_min(rules.speed, fwi_min(rules.swim_speed, rules.climb_speed));
    const double most_steps = (2 + fwi_min(fwi_distance(from, edge->to) / slowest, 8)) / seconds;
    for (int n = 0; n < most_steps && c->result == FW_OK && mover.position.y > lowest; n++) {
        agent->work++;
        fw_mover_input input;
        if (!fwi_steer(&steering, &rules, points, 2, &mover, seconds, &input))
            return true;
        c->result = fw_mover_step(c, &rules, &input, seconds, &mover, c->error);
        c->stops_at_damage = false;
        if (!agent->fireproof && is_in_fire(&agent->walker, rules.radius, mover.position))
            return false;
    }
    return false;
}

bool fwi_probe_edge(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge)
{
    const double radius = agent->walker.rules.radius;
    if (edge->move == FW_MOVE_FLY)
        return fwi_probe_line(agent, radius - graze_of(agent, radius), from, edge, FWI_SAME_FLOOR);
    if (edge->move == FW_MOVE_CLIMB && fwi_level_distance(from, edge->to) < PROBE_PRECISION)
        return fwi_probe_climb(agent, from, edge->to.y - from.y);
    const bool jumps = edge->move == FW_MOVE_JUMP;
    fwi_path_edge end;
    if (fwi_probe_across(agent, from, edge->to, jumps ? agent->climb : 0, PROBE_STRIDE / 2, &end) &&
        fabs(end.to.y - edge->to.y) <= fwi_floor_tolerance(&agent->walker.rules))
        return true;
    return (jumps || edge->move == FW_MOVE_DROP) && fwi_probe_with_mover(agent, from, edge);
}
