/*
 * A mover among blocks: a box that moves along one axis at a time.
 *
 * Whole cubes are tested by their bits. That test also notes any other shape in the cells, and only
 * then are the boxes of shapes looked at. Every call tests the mover's own cells first.
 */
#include "motion/block_escape.h"
#include "motion/block_liquids.h"

enum { MOST_RISE = 64 /* in one step, while it is buried */ };

static bool any_solid(fw_collider *c, const fwi_cells *cells)
{
    const int64_t base = c->base, top = cells->high[1] - base;
    for (int64_t level = cells->low[1] - base; level < top;) {
        const int64_t room = FWI_ENTRY_SIDE - fwi_in_entry(level);
        const int64_t count = top - level < room ? top - level : room;
        const unsigned mask = ((1u << count) - 1) << fwi_in_entry(level);
        for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
            for (int64_t x = cells->low[0]; x < cells->high[0]; x++) {
                const fwi_block_bits bits = fwi_block_bits_of(c, x, level, z);
                if (!((bits.solid | bits.shaped) & mask))
                    continue;
                if (bits.solid & mask)
                    return true;
                c->met_shapes = true;
            }
        }
        level += count;
    }
    return false;
}

static bool fits(const fwi_walker *w, fw_vec3 at)
{
    const fwi_aabb box = fwi_walker_box(w, at);
    const fwi_cells cells = fwi_aabb_cells(&box);
    if (any_solid(w->collider, &cells))
        return false;
    const fwi_block_reader blocks = fwi_collider_reader(w->collider);
    return !w->collider->met_shapes || !fwi_any_barrier(&blocks, &box);
}

/* Moves the box at `*at` along an axis. False if a whole cube stopped it. */
static inline bool shift_among_cubes(const fwi_walker *w, fw_vec3 *at, int axis, double by)
{
    const fwi_extent box = fwi_extent_on(w, axis);
    double *place = fwi_component(at, axis);
    const fwi_aabb start = fwi_walker_box(w, *at);
    const int64_t way = by > 0 ? 1 : -1;
    const int64_t first = fwi_floor(by > 0 ? start.high[axis] : start.low[axis]) + way;
    const int64_t last = fwi_floor(*place + by + (by > 0 ? box.above : -box.below));
    for (int64_t cell = first; (last - cell) * way >= 0; cell += way) {
        fwi_cells layer = fwi_aabb_cells(&start); /* most moves enter no new layer */
        layer.low[axis] = cell;
        layer.high[axis] = cell + 1;
        if (any_solid(w->collider, &layer)) {
            *place = by > 0 ? (double)cell - box.above : (double)(cell + 1) + box.below;
            return false;
        }
    }
    *place += by;
    return true;
}

typedef struct barrier_stop {
    int axis;
    bool forwards;
    double start; /* of the leading side; a barrier that begins behind it does not stop it */
    double end;
} barrier_stop;

static bool stop_at_barrier(void *user, const fwi_aabb *barrier)
{
    barrier_stop *s = user;
    const double near = s->forwards ? barrier->low[s->axis] : barrier->high[s->axis];
    if (s->forwards ? near >= s->start && near < s->end : near <= s->start && near > s->end)
        s->end = near;
    return true;
}

/* Shortens a move from `from` to `*to` along an axis. False if a barrier is in the way. */
static bool shift_among_shapes(const fwi_walker *w, fw_vec3 from, int axis, bool forwards,
                               double *to)
{
    const fwi_extent reach = fwi_extent_on(w, axis);
    const double lead = forwards ? reach.above : -reach.below;
    fwi_aabb swept = fwi_walker_box(w, from);
    double *side = forwards ? &swept.high[axis] : &swept.low[axis];
    barrier_stop stop = {axis, forwards, *side, *to + lead};
    *side = stop.end;
    const fwi_block_reader blocks = fwi_collider_reader(w->collider);
    (void)fwi_barriers_visit(&blocks, &swept, stop_at_barrier, &stop);
    if (stop.end == *side)
        return true;
    *to = stop.end - lead;
    return false;
}

/* Moves the box at `*at` along an axis. False if a block stopped it. */
static bool shift(const fwi_walker *w, fw_vec3 *at, int axis, double by)
{
    const fw_vec3 from = *at;
    const bool free = shift_among_cubes(w, at, axis, by);
    return (!w->collider->met_shapes ||
            shift_among_shapes(w, from, axis, by > 0, fwi_component(at, axis))) &&
           free;
}

/* The top of a barrier that is nearest to one end of a range of heights. */
typedef struct top_search {
    double low, high; /* the other end moves to each top that is found */
    bool lowest;
} top_search;

static bool note_top(void *user, const fwi_aabb *barrier)
{
    top_search *s = user;
    if (barrier->high[1] > s->low && barrier->high[1] <= s->high)
        *(s->lowest ? &s->high : &s->low) = barrier->high[1];
    return true;
}

/* The next height above `at` on which the box might stand during a move. */
static double next_ledge(const fwi_walker *w, fw_vec3 at, int axis, double by)
{
    top_search s = {at.y + FWI_TOUCH, (double)(fwi_floor(at.y + FWI_TOUCH) + 1), .lowest = true};
    if (!w->collider->met_shapes)
        return s.high;
    fwi_aabb swept = fwi_walker_box(w, at);
    *(by > 0 ? &swept.high[axis] : &swept.low[axis]) += by + (by > 0 ? FWI_TOUCH : -FWI_TOUCH);
    const fwi_block_reader blocks = fwi_collider_reader(w->collider);
    (void)fwi_barriers_visit(&blocks, &swept, note_top, &s);
    return s.high;
}

/* Tries the move again from each ledge in reach, if there is room to get up to it. */
static bool step_up(const fwi_walker *w, fw_vec3 *at, int axis, double by, double reach)
{
    fw_vec3 raised = w->position;
    for (double ledge; (ledge = next_ledge(w, raised, axis, by)) <= reach + FWI_TOUCH;) {
        shift(w, &raised, 1, ledge - raised.y);
        if (raised.y < ledge - FWI_TOUCH)
            return false;
        raised.y = ledge;
        fw_vec3 there = raised;
        const bool free = shift(w, &there, axis, by);
        if (free || fabs(*fwi_component(&there, axis) - *fwi_component(at, axis)) > FWI_TOUCH) {
            *at = there;
            return free;
        }
    }
    return false;
}

static void go_across(fwi_walker *w, int axis, double by, double reach)
{
    if (by == 0)
        return;
    fw_vec3 at = w->position;
    bool free = shift(w, &at, axis, by) || step_up(w, &at, axis, by, reach);
    const double from = *fwi_component(&w->position, axis);
    const int64_t column = fwi_floor(from);
    if (w->barred && fwi_floor(*fwi_component(&at, axis)) != column &&
        fwi_is_over_deep_water(w, at) && !fwi_is_over_deep_water(w, w->position)) {
        const double shore = (double)column + (by > 0 ? 1 - FWI_SKIN : FWI_SKIN);
        at = w->position;
        if ((shore - from) * by > 0)
            shift(w, &at, axis, shore - from);
        free = false;
    }
    w->position = at;
    if (!free)
        *fwi_component(&w->velocity, axis) = 0;
}

static void stride(fwi_walker *w, fw_vec3 by)
{
    const double y = w->position.y;
    const double reach = w->grounded || w->swimming ? fwi_walker_reach(w, y) : y;
    by = fwi_walker_bound(w, by);
    go_across(w, 0, by.x, reach);
    go_across(w, 2, by.z, reach);

    /*
     * Gravity does not act between the strides of one step, so a grounded mover probes for the
     * floor.
     */
    const double climb = by.y == 0 && w->grounded ? -FWI_TOUCH / 2 : by.y;
    const bool stopped = climb != 0 && !shift(w, &w->position, 1, climb);
    w->grounded = stopped && climb < 0;
    if (stopped)
        w->velocity.y = 0;
}

static void escape(fwi_walker *w)
{
    if (fits(w, w->position))
        return;
    w->collider->met_shapes = true; /* the cells that it moves to are not tested by their bits */
    const fwi_block_reader blocks = fwi_collider_reader(w->collider);
    if (fwi_walker_step_aside(w, &blocks))
        return;
    w->velocity = (fw_vec3){0};
    for (int n = 0; n < MOST_RISE && !fits(w, w->position); n++)
        w->position.y = (double)(fwi_floor(w->position.y + FWI_TOUCH) + 1);
}

/* It can hold on to a ladder anywhere in its middle column, from its feet to its head. */
static bool is_at_ladder(const fwi_walker *w)
{
    fw_collider *c = w->collider;
    const fwi_cells cells = fwi_walker_cells(w, w->position);
    const int64_t x = fwi_floor(w->position.x), z = fwi_floor(w->position.z);
    for (int64_t y = cells.low[1]; y < cells.high[1]; y++)
        if (c->registry->types[fwi_cached_block(c, x, y, z)].climbable)
            return true;
    return false;
}

static void sense(fwi_walker *w)
{
    fw_vec3 lower = w->position;
    w->grounded = w->velocity.y <= 0 && !shift(w, &lower, 1, -FWI_TOUCH);
    w->depth = fwi_liquid_depth(w);
    w->barred = !w->rules.swims;
    w->at_ladder = w->collider->met_shapes && is_at_ladder(w);
}

/* A move that mostly follows a wall does not count as pushing against it. */
static bool meets_wall(const fwi_walker *w, fw_vec3 move)
{
    const double least = sqrt(fwi_dot(move, move)) / 2;
    for (int axis = 0; axis < 3; axis += 2) {
        const double share = *fwi_component(&move, axis);
        fw_vec3 at = w->position;
        if (fabs(share) > least && !shift(w, &at, axis, share > 0 ? FWI_SKIN : -FWI_SKIN))
            return true;
    }
    return false;
}

static bool can_stand(fwi_walker *w)
{
    w->position.y = (double)fwi_floor(w->position.y + FWI_TOUCH);
    if (!fits(w, w->position)) {
        const fwi_aabb box = fwi_walker_box(w, w->position);
        const fwi_block_reader blocks = fwi_collider_reader(w->collider);
        top_search s = {w->position.y, w->position.y + 1, .lowest = false};
        if (w->collider->met_shapes)
            (void)fwi_barriers_visit(&blocks, &box, note_top, &s);
        w->position.y = s.low;
        if (!fits(w, w->position))
            return false;
    }
    sense(w);
    return w->grounded && !fwi_is_over_deep_water(w, w->position);
}

const fwi_mover_ops fwi_block_mover = {
    escape, sense, stride, can_stand, meets_wall, fwi_is_over_deep_water, .step_height = 1};
