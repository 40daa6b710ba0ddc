/* A mover among blocks: a box that moves along one axis at a time. */
#include "motion/mover.h"

/* A box that reaches less far into a block only touches it. */
#define TOUCH 1e-4

enum {
    MOST_RISE = 64, /* in one step, while it is buried */
    MOST_DROP = 256 /* how far down it looks for deep water */
};

typedef struct extent {
    double below, above; /* how far the box reaches from the mover's position */
} extent;

static extent extent_on(const fwi_walker *w, int axis)
{
    return axis == 1 ? (extent){0, w->rules.height} : (extent){w->rules.radius, w->rules.radius};
}

static double *part(fw_vec3 *a, int axis)
{
    return axis == 0 ? &a->x : axis == 1 ? &a->y : &a->z;
}

static fwi_cells cells_at(const fwi_walker *w, fw_vec3 at)
{
    const double r = w->rules.radius - TOUCH;
    return (fwi_cells){{fwi_floor(at.x - r), fwi_floor(at.y + TOUCH), fwi_floor(at.z - r)},
                       {fwi_floor(at.x + r) + 1, fwi_floor(at.y + w->rules.height - TOUCH) + 1,
                        fwi_floor(at.z + r) + 1},
                       0};
}

static bool any_solid(void *collider, const fwi_cells *cells)
{
    fw_collider *c = collider;
    const int64_t base = c->base, top = cells->high[1] - base;
    for (int64_t level = cells->low[1] - base; level < top;) {
        const int64_t room = FWI_ENTRY_SIDE - fwi_in_entry(level);
        const int64_t count = top - level < room ? top - level : room;
        const unsigned mask = ((1u << count) - 1) << fwi_in_entry(level);
        for (int64_t z = cells->low[2]; z < cells->high[2]; z++)
            for (int64_t x = cells->low[0]; x < cells->high[0]; x++)
                if (fwi_block_bits_of(c, x, level, z).solid & mask)
                    return true;
        level += count;
    }
    return false;
}

static bool fits(const fwi_walker *w, fw_vec3 at)
{
    const fwi_cells cells = cells_at(w, at);
    return !any_solid(w->collider, &cells);
}

/* Moves the box at `*at` along an axis. False if a block stopped it. */
static bool shift(const fwi_walker *w, fw_vec3 *at, int axis, double by)
{
    const extent box = extent_on(w, axis);
    double *place = part(at, axis);
    fwi_cells layer = cells_at(w, *at);
    const int64_t way = by > 0 ? 1 : -1;
    const int64_t last = fwi_floor(*place + by + (by > 0 ? box.above : -box.below));
    for (int64_t cell = by > 0 ? layer.high[axis] : layer.low[axis] - 1; (last - cell) * way >= 0;
         cell += way) {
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

/* How many blocks of water follow one another from `y`, going up or down. */
static int64_t water_from(const fwi_walker *w, fw_vec3 at, int64_t y, int64_t way)
{
    const int64_t x = fwi_floor(at.x), z = fwi_floor(at.z);
    const int64_t enough = fwi_floor(w->rules.wade_depth) + 3;
    int64_t count = 0;
    while (count < enough && fwi_matter_at(w->collider, x, y + count * way, z) == FWI_MATTER_LIQUID)
        count++;
    return count;
}

/* Whether its middle is in deep water at that place, or would fall into some. */
static bool is_over_deep_water(const fwi_walker *w, fw_vec3 at)
{
    const int64_t x = fwi_floor(at.x), feet = fwi_floor(at.y + TOUCH), z = fwi_floor(at.z);
    int64_t y = feet;
    while (y > feet - MOST_DROP && fwi_matter_at(w->collider, x, y, z) == FWI_MATTER_AIR)
        y--;
    const int64_t below = water_from(w, at, y, -1);
    return below && (double)(below + water_from(w, at, y + 1, 1)) > w->rules.wade_depth;
}

/* Tries the move again from each ledge in reach, if there is room to get up to it. */
static bool step_up(const fwi_walker *w, fw_vec3 *at, int axis, double by, double reach)
{
    fw_vec3 raised = w->position;
    for (int64_t ledge = fwi_floor(raised.y + TOUCH) + 1; (double)ledge <= reach + TOUCH; ledge++) {
        shift(w, &raised, 1, (double)ledge - raised.y);
        if (raised.y < (double)ledge - TOUCH)
            return false;
        raised.y = (double)ledge;
        fw_vec3 there = raised;
        const bool free = shift(w, &there, axis, by);
        if (free || fabs(*part(&there, axis) - *part(at, axis)) > TOUCH) {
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
    const double from = *part(&w->position, axis);
    const int64_t column = fwi_floor(from);
    if (w->barred && fwi_floor(*part(&at, axis)) != column && is_over_deep_water(w, at) &&
        !is_over_deep_water(w, w->position)) {
        const double shore = (double)column + (by > 0 ? 1 - FWI_SKIN : FWI_SKIN);
        at = w->position;
        if ((shore - from) * by > 0)
            shift(w, &at, axis, shore - from);
        free = false;
    }
    w->position = at;
    if (!free)
        *part(&w->velocity, axis) = 0;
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
    const double climb = by.y == 0 && w->grounded ? -TOUCH / 2 : by.y;
    const bool stopped = climb != 0 && !shift(w, &w->position, 1, climb);
    w->grounded = stopped && climb < 0;
    if (stopped)
        w->velocity.y = 0;
}

/* Moves to the nearest free place that is at most a block away along each axis. */
static bool step_aside(fwi_walker *w, fwi_solid_test is_solid, void *user)
{
    const fwi_cells cells = cells_at(w, w->position);
    const fw_region bounds = w->collider->bounds;
    double choices[3][3];
    for (int axis = 0; axis < 3; axis++) {
        const extent box = extent_on(w, axis);
        choices[axis][0] = *part(&w->position, axis);
        choices[axis][1] = (double)(cells.low[axis] + 1) + box.below;
        choices[axis][2] = (double)(cells.high[axis] - 1) - box.above;
    }
    if (cells.high[1] - cells.low[1] == 1)
        /* moving down a whole layer would take it through the floor */
        choices[1][2] = w->position.y;
    const fw_vec3 from = w->position;
    double least = INFINITY;
    for (int n = 1; n < 27; n++) {
        const fw_vec3 at = {choices[0][n / 3 % 3], choices[1][n % 3], choices[2][n / 9]};
        const fw_vec3 move = fwi_along(at, from, -1);
        const fwi_cells there = cells_at(w, at);
        if (fwi_dot(move, move) < least &&
            fwi_outside(at.x, bounds.x0, bounds.x1) <= fwi_outside(from.x, bounds.x0, bounds.x1) &&
            fwi_outside(at.z, bounds.z0, bounds.z1) <= fwi_outside(from.z, bounds.z0, bounds.z1) &&
            !is_solid(user, &there)) {
            least = fwi_dot(move, move);
            w->position = at;
        }
    }
    return least < (double)INFINITY;
}

bool fwi_walker_is_buried(fwi_walker w, fwi_solid_test is_solid, void *user)
{
    const fwi_cells before = cells_at(&w, w.position);
    if (!is_solid(user, &before))
        return false;
    if (!step_aside(&w, is_solid, user))
        return true;

    /* A diagonal step could slip between two blocks that meet only at an edge. */
    const fwi_cells after = cells_at(&w, w.position), swept = fwi_cells_around(before, &after);
    for (int axis = 0; axis < 3; axis++) {
        fwi_cells entered = swept;
        if (after.low[axis] < before.low[axis])
            entered.high[axis] = before.low[axis];
        else
            entered.low[axis] = before.high[axis];
        if (!fwi_cells_are_empty(&entered) && is_solid(user, &entered))
            return true;
    }
    return false;
}

static void escape(fwi_walker *w)
{
    if (fits(w, w->position) || step_aside(w, any_solid, w->collider))
        return;
    w->velocity = (fw_vec3){0};
    for (int n = 0; n < MOST_RISE && !fits(w, w->position); n++)
        w->position.y = (double)(fwi_floor(w->position.y + TOUCH) + 1);
}

static void sense(fwi_walker *w)
{
    fw_vec3 lower = w->position;
    w->grounded = w->velocity.y <= 0 && !shift(w, &lower, 1, -TOUCH);
    const int64_t feet = fwi_floor(w->position.y + TOUCH),
                  wet = water_from(w, w->position, feet, 1);
    w->depth = wet ? (double)(feet + wet) - w->position.y : 0;
    w->barred = !w->rules.swims;
}

static bool can_stand(fwi_walker *w)
{
    w->position.y = (double)fwi_floor(w->position.y + TOUCH);
    sense(w);
    return w->grounded && fits(w, w->position) && !is_over_deep_water(w, w->position);
}

const fwi_mover_ops fwi_block_mover = {escape, sense, stride, can_stand, .step_height = 1};
