/*
 * A mover on smooth ground. To the ground it is a point, which cannot fall through a height field.
 * To trunks it is a cylinder. Steep slopes, deep water and trunks are all upright walls.
 */
#include "motion/currents.h"
#include "motion/ground_line.h"
#include "motion/prop_mover.h"
#include "motion/solids.h"

#define LEVEL_WITH 1e-6 /* heights that differ by less are the same */
#define NUDGE 1e-6      /* off a wall while sliding along it, which outweighs any rounding */
#define DEEP_INSIDE 0.01
#define AFLOAT 0.25     /* how far below its draught a swimmer is still at the surface */
#define LEDGE_RANGE 2.0 /* how far off the top of a step may be */
#define WEDGE_RANGE 0.1 /* how far it tries a slide, to see if that leads anywhere */

static bool is_steep(const fwi_walker *w, fw_vec3 gradient)
{
    return fwi_dot(gradient, gradient) > w->steepest * w->steepest;
}

static double water_level(const fwi_walker *w, fw_vec3 at)
{
    return fwi_water_level_at(w->collider, at.x, at.z);
}

/* Whether the steep ground at `from` is only a step: going that way, it ends within reach. */
static bool is_step(const fwi_walker *w, fw_vec3 from, fw_vec3 way, fw_vec3 gradient)
{
    const double reach = fwi_walker_reach(w, from.y);
    fwi_ground_line line = fwi_ground_line_start(
        w->collider, from, fwi_along((fw_vec3){0}, fwi_unit(way), LEDGE_RANGE));
    for (fwi_segment segment; fwi_ground_line_next(&line, &segment);) {
        const bool over = !is_steep(w, segment.gradient) || fwi_dot(segment.gradient, gradient) < 0;
        if (over &&
            /* ignores a sliver that rounding left behind the mover */
            segment.end * LEDGE_RANGE > FWI_SKIN / 10)
            return true;
        if (fwi_segment_height(&segment, segment.end) > reach)
            return false;
    }
    return false;
}

static bool is_footing(const fwi_walker *w, fwi_surface ground)
{
    const fw_vec3 gradient = {ground.dx, 0, ground.dz};
    return !is_steep(w, gradient) ||
           is_step(w, (fw_vec3){w->position.x, ground.height, w->position.z}, gradient, gradient);
}

/* The trunks that a mover may meet. The array is valid until trunks are next gathered. */
typedef struct nearby_trunks {
    fw_collider *collider;
    const fwi_trunk *trunks;
    size_t count;
} nearby_trunks;

static bool keep_trunk(void *user, const fwi_solid *solid)
{
    nearby_trunks *g = user;
    fw_collider *c = g->collider;
    if (!fwi_reserve(&c->allocator, &c->nearby, (g->count + 1) * sizeof(fwi_trunk))) {
        fwi_collider_lacks_memory(c);
        return false;
    }
    fwi_trunk *trunks = c->nearby.data;
    trunks[g->count++] = *solid->trunk;
    g->trunks = trunks;
    return true;
}

static nearby_trunks gather(const fwi_walker *w, double range)
{
    const double x = w->position.x, z = w->position.z, far = range + w->rules.radius + FWI_SKIN;
    nearby_trunks g = {.collider = w->collider};
    fwi_trunks_visit(w->collider, (fw_region){x - far, z - far, x + far, z + far}, keep_trunk, &g);
    return g;
}

static double top_of(const fwi_trunk *trunk)
{
    return trunk->shape.foot.y + trunk->shape.height;
}

static bool is_overhead(const fwi_walker *w, const fwi_trunk *trunk)
{
    return trunk->lifted && trunk->shape.foot.y >= w->position.y + w->rules.height - LEVEL_WITH;
}

static fw_vec3 from_axis(const fwi_walker *w, const fwi_trunk *trunk)
{
    return (fw_vec3){w->position.x - trunk->shape.foot.x, 0, w->position.z - trunk->shape.foot.z};
}

/* Seen from above. Negative where they overlap. */
static double gap_to(const fwi_walker *w, const fwi_trunk *trunk)
{
    const fw_vec3 away = from_axis(w, trunk);
    return sqrt(fwi_dot(away, away)) - trunk->shape.radius - w->rules.radius;
}

/* A trunk that ends at or below this is a floor, and a higher one is a wall. */
static double highest_floor(const fwi_walker *w)
{
    const double y = w->position.y;
    return (w->grounded || w->swimming ? fwi_walker_reach(w, y) : y) + LEVEL_WITH;
}

static double floor_of_trunks(const fwi_walker *w, const nearby_trunks *g, double highest)
{
    double top = -INFINITY;
    for (size_t i = 0; i < g->count; i++)
        if (top_of(&g->trunks[i]) <= highest && gap_to(w, &g->trunks[i]) < 0)
            top = fwi_max(top, top_of(&g->trunks[i]));
    return top;
}

typedef struct wall {
    double time;    /* within the move; above 1 if there is none */
    fw_vec3 normal; /* level, and of any length */
} wall;

static wall meet_ground(const fwi_walker *w, fw_vec3 by)
{
    double y = w->position.y;
    bool hugging = w->grounded;
    fwi_ground_line line = fwi_ground_line_start(w->collider, w->position, by);
    for (fwi_segment segment; fwi_ground_line_next(&line, &segment);) {
        const double last = fwi_segment_height(&segment, segment.end);
        const double deep =
            w->barred && segment.rate < 0
                ? water_level(w, fwi_along(w->position, by, segment.end)) - w->rules.wade_depth
                : -(double)INFINITY;
        if (last < deep)
            return (wall){segment.start + fwi_min(deep - segment.height, 0) / segment.rate,
                          segment.gradient};
        const bool steep = is_steep(w, segment.gradient);
        if (steep && segment.rate > 0 && last > y) {
            const double time = segment.start + fwi_max(y - segment.height, 0) / segment.rate;
            const fw_vec3 at = {w->position.x + by.x * time, y, w->position.z + by.z * time};

            /* Following the foot of a slope, and not its contour, keeps a walker off it. */
            const bool at_foot = segment.height >= y - LEVEL_WITH && fwi_dot(segment.edge, by) != 0;
            if (!is_step(w, at, by, segment.gradient))
                return (wall){time, at_foot ? segment.edge : segment.gradient};
        }
        hugging &= !steep && y <= segment.height + FWI_SKIN;
        y = hugging ? last : fwi_max(y, last);
    }
    return (wall){.time = 2};
}

static wall meet_trunks(const fwi_walker *w, const nearby_trunks *g, fw_vec3 by, wall first)
{
    const double floor = highest_floor(w), length = fwi_dot(by, by);
    for (size_t i = 0; i < g->count; i++) {
        const fwi_trunk *trunk = &g->trunks[i];
        const fw_vec3 away = from_axis(w, trunk);
        const double radius = trunk->shape.radius + w->rules.radius, closing = -fwi_dot(away, by);
        const double square = closing * closing - length * (fwi_dot(away, away) - radius * radius);

        /*
         * A trunk that the mover already overlaps does not stop it, or two together could trap it.
         */
        if (closing <= 0 || square <= 0 || top_of(trunk) <= floor || is_overhead(w, trunk) ||
            gap_to(w, trunk) < -DEEP_INSIDE)
            continue;
        const double time = fwi_max((closing - sqrt(square)) / length, 0);
        if (time < first.time)
            first = (wall){time, fwi_along(away, by, time)};
    }
    return first;
}

static void slide(fwi_walker *w, const nearby_trunks *g, fw_vec3 by)
{
    fw_vec3 earlier = {0};
    for (int walls = 0; walls < 3; walls++) {
        by = fwi_walker_bound(w, by);
        if (fwi_dot(by, by) < 1e-24)
            return;
        const wall met = meet_trunks(w, g, by, meet_ground(w, by));
        if (met.time > 1) {
            w->position = fwi_along(w->position, by, 1);
            return;
        }
        fw_vec3 normal = fwi_unit(met.normal);
        normal = fwi_along((fw_vec3){0}, normal, fwi_dot(normal, by) > 0 ? -1 : 1);
        const double closing = -fwi_dot(normal, by);
        const double time = met.time * closing > FWI_SKIN ? met.time - FWI_SKIN / closing : 0;
        w->position = fwi_along(w->position, by, time);
        by = fwi_along((fw_vec3){0}, fwi_along(by, normal, closing), 1 - time);
        if (fwi_dot(by, earlier) < 0) { /* a corner */
            w->velocity.x = w->velocity.z = 0;
            return;
        }
        by = fwi_along(by, normal, NUDGE);
        w->velocity = fwi_along(w->velocity, normal, fwi_max(-fwi_dot(w->velocity, normal), 0));
        earlier = normal;
    }
}

/*
 * Whether the mover is wedged in a gully, or against a trunk or a coast. It must be able to jump
 * from there, or it would never leave.
 */
static bool is_wedged(const fwi_walker *w, fwi_surface ground)
{
    fwi_walker trial = *w;
    trial.position.y = ground.height;
    trial.grounded = trial.swimming = false;
    const nearby_trunks g = gather(w, WEDGE_RANGE);
    const fw_vec3 uphill = fwi_unit((fw_vec3){ground.dx, 0, ground.dz});
    slide(&trial, &g, fwi_along((fw_vec3){0}, uphill, -WEDGE_RANGE));
    const double after =
        fwi_collider_ground(w->collider, trial.position.x, trial.position.z).height;
    return ground.height - after < WEDGE_RANGE * w->steepest / 4;
}

/* Whether it can stand on that ground, where it is. It may gather trunks. */
static bool holds(const fwi_walker *w, fwi_surface ground)
{
    return is_footing(w, ground) || is_wedged(w, ground);
}

static void rise(fwi_walker *w, const nearby_trunks *g, double by)
{
    for (size_t i = 0; i < g->count; i++) {
        const fwi_trunk *trunk = &g->trunks[i];
        const double room = trunk->shape.foot.y - w->rules.height - w->position.y;
        if (is_overhead(w, trunk) && room < by && gap_to(w, trunk) < 0) {
            by = room;
            w->velocity.y = 0;
        }
    }
    w->position.y += by;
}

/*
 * A swimmer at the surface goes down with a river, where it would otherwise drop out of it again
 * and again. Over a fall the surface drops faster than this, and the swimmer is in the air.
 */
static double drop_of_surface(const fwi_walker *w, fw_vec3 from, double run)
{
    const double before = water_level(w, from), drop = before - water_level(w, w->position);
    const bool is_afloat = before - from.y < w->rules.wade_depth + AFLOAT;
    return is_afloat && drop > 0 && drop <= run ? drop : 0;
}

static void stride(fwi_walker *w, fw_vec3 by)
{
    const fw_vec3 from = w->position;
    const double run = sqrt(by.x * by.x + by.z * by.z);
    const nearby_trunks g = gather(w, run);
    slide(w, &g, (fw_vec3){by.x, 0, by.z});
    if (w->swimming && w->collider->has_inland_water)
        by.y -= drop_of_surface(w, from, run);

    const fwi_surface ground = fwi_collider_ground(w->collider, w->position.x, w->position.z);
    const double top = floor_of_trunks(w, &g, highest_floor(w));
    const double floor = fwi_max(ground.height, top);
    if (by.y > 0)
        rise(w, &g, by.y);
    else
        w->position.y += by.y;

    /* A walker keeps to ground that falls away, where it would otherwise hop down every slope. */
    const double cling = w->grounded ? fwi_max(w->rules.step_height, run * w->steepest) : 0;
    w->grounded = false;
    if (w->position.y > floor + cling)
        return;
    if (top >= ground.height || holds(w, ground)) {
        w->position.y = floor;
        w->velocity.y = fwi_max(w->velocity.y, 0);
        w->grounded = w->velocity.y == 0;
    } else if (w->position.y <= floor) {
        const fw_vec3 normal = fwi_unit((fw_vec3){-ground.dx, 1, -ground.dz});
        w->position.y = floor;
        w->velocity = fwi_along(w->velocity, normal, fwi_max(-fwi_dot(w->velocity, normal), 0));
    }
}

static bool is_shallow(const fwi_walker *w, fw_vec3 at, double ground)
{
    return ground > water_level(w, at) - w->rules.wade_depth - DEEP_INSIDE;
}

static bool is_barred(const fwi_walker *w, double ground)
{
    return !w->rules.swims && is_shallow(w, w->position, ground);
}

static bool is_over_deep_water(const fwi_walker *w, fw_vec3 at)
{
    return (w->collider->sea_level.enabled || w->collider->has_inland_water) &&
           !is_shallow(w, at, fwi_collider_ground(w->collider, at.x, at.z).height);
}

static void lift_onto_ground(fwi_walker *w)
{
    const double ground = fwi_collider_ground(w->collider, w->position.x, w->position.z).height;
    w->position.y = fwi_max(w->position.y, ground);
    w->barred = is_barred(w, ground);
}

static void escape(fwi_walker *w)
{
    lift_onto_ground(w);
    const nearby_trunks g = gather(w, 0);
    w->position.y =
        fwi_max(w->position.y, floor_of_trunks(w, &g, w->position.y + w->rules.step_height));
    for (size_t i = 0; i < g.count; i++) {
        const fwi_trunk *trunk = &g.trunks[i];
        const double gap = gap_to(w, trunk);
        if (gap > -FWI_SKIN || top_of(trunk) <= highest_floor(w) || is_overhead(w, trunk))
            continue;
        const fw_vec3 away = from_axis(w, trunk);
        const fw_vec3 way = fwi_is_zero(away) ? (fw_vec3){1, 0, 0} : fwi_unit(away);
        const double length = fwi_min(FWI_SKIN - gap, FWI_LONGEST_STRIDE);
        const nearby_trunks around = gather(w, length);
        fwi_walker pushed = *w;
        slide(&pushed, &around, fwi_along((fw_vec3){0}, way, length));
        lift_onto_ground(&pushed);
        if (!fwi_props_bar_way(w, w->position, pushed.position))
            *w = pushed;
        return;
    }
}

static void sense(fwi_walker *w)
{
    const double y = w->position.y;
    const fwi_surface ground = fwi_collider_ground(w->collider, w->position.x, w->position.z);
    const bool touching = y <= ground.height + FWI_SKIN;
    w->depth = fwi_max(water_level(w, w->position) - y, 0);
    w->barred = is_barred(w, ground.height);
    bool held = touching && holds(w, ground);
    if (!held && w->velocity.y <= 0) {
        const nearby_trunks g = gather(w, 0);
        held = floor_of_trunks(w, &g, y + LEVEL_WITH) >= y - FWI_SKIN;
    }
    w->grounded = held && w->velocity.y <= 0;
    w->downhill = touching && !held ? fwi_unit((fw_vec3){-ground.dx, 0, -ground.dz}) : (fw_vec3){0};
}

static bool can_stand(fwi_walker *w)
{
    const fwi_surface ground = fwi_collider_ground(w->collider, w->position.x, w->position.z);
    w->position.y = ground.height;
    sense(w);
    const nearby_trunks g = gather(w, 0);
    for (size_t i = 0; i < g.count; i++)
        if (gap_to(w, &g.trunks[i]) < 0 && top_of(&g.trunks[i]) > highest_floor(w) &&
            !is_overhead(w, &g.trunks[i]))
            return false;
    return is_footing(w, ground) && w->depth <= w->rules.wade_depth;
}

const fwi_mover_ops fwi_smooth_mover = {
    escape, sense, stride, can_stand, .is_over_deep_water = is_over_deep_water, .step_height = 0.5};
