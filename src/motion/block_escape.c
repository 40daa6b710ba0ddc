#include "motion/block_escape.h"

#include "motion/prop_mover.h"

static bool is_obstructed(const fwi_block_reader *blocks, const fwi_aabb *box)
{
    const fwi_cells cells = fwi_aabb_cells(box);
    return fwi_any_whole_cube(blocks, &cells) || fwi_any_barrier(blocks, box);
}

typedef struct exit_search {
    fwi_walker *walker;
    const fwi_block_reader *blocks;
    fw_vec3 from;
    double least; /* the squared distance to the best exit so far */
} exit_search;

static void try_exit(exit_search *s, fw_vec3 at)
{
    const fw_region b = s->walker->collider->bounds;
    const fw_vec3 move = fwi_along(at, s->from, -1);
    const fwi_aabb there = fwi_walker_box(s->walker, at);
    if (fwi_dot(move, move) < s->least &&
        fwi_outside(at.x, b.x0, b.x1) <= fwi_outside(s->from.x, b.x0, b.x1) &&
        fwi_outside(at.z, b.z0, b.z1) <= fwi_outside(s->from.z, b.z0, b.z1) &&
        !is_obstructed(s->blocks, &there) && !fwi_props_bar_way(s->walker, s->from, at)) {
        s->least = fwi_dot(move, move);
        s->walker->position = at;
    }
}

/* The exits are at each side of the barrier, so a door that closes only nudges the mover. */
static bool try_barrier_exits(void *user, const fwi_aabb *barrier)
{
    exit_search *s = user;
    for (int side = 0; side < FW_NO_SIDE; side++) {
        const int axis = side / 2;
        const fwi_extent box = fwi_extent_on(s->walker, axis);
        const double exit =
            side % 2 ? barrier->high[axis] + box.below : barrier->low[axis] - box.above;
        fw_vec3 at = s->from;
        *fwi_component(&at, axis) = exit;
        if (fabs(exit - *fwi_component(&s->from, axis)) <= 1)
            try_exit(s, at);
    }
    return true;
}

bool fwi_walker_step_aside(fwi_walker *w, const fwi_block_reader *blocks)
{
    const fwi_aabb box = fwi_walker_box(w, w->position);
    const fwi_cells cells = fwi_aabb_cells(&box);
    double choices[3][3];
    for (int axis = 0; axis < 3; axis++) {
        const fwi_extent extent = fwi_extent_on(w, axis);
        choices[axis][0] = *fwi_component(&w->position, axis);
        choices[axis][1] = (double)(cells.low[axis] + 1) + extent.below;
        choices[axis][2] = (double)(cells.high[axis] - 1) - extent.above;
    }
    if (cells.high[1] - cells.low[1] == 1)
        /* moving down a whole layer would take it through the floor */
        choices[1][2] = w->position.y;
    exit_search s = {w, blocks, w->position, INFINITY};
    for (int n = 1; n < 27; n++)
        try_exit(&s, (fw_vec3){choices[0][n / 3 % 3], choices[1][n % 3], choices[2][n / 9]});
    (void)fwi_barriers_visit(blocks, &box, try_barrier_exits, &s);
    return s.least < (double)INFINITY;
}

static bool was_overlapped(void *before, const fwi_aabb *barrier)
{
    return fwi_aabbs_overlap(before, barrier);
}

bool fwi_walker_is_buried(fwi_walker w, const fwi_block_reader *blocks)
{
    fwi_aabb box = fwi_walker_box(&w, w.position);
    if (!is_obstructed(blocks, &box))
        return false;
    if (!fwi_walker_step_aside(&w, blocks))
        return true;

    /* A diagonal step could slip between two blocks that meet only at an edge. */
    fwi_aabb passed = fwi_walker_box(&w, w.position);
    const fwi_cells before = fwi_aabb_cells(&box), after = fwi_aabb_cells(&passed),
                    swept = fwi_cells_around(before, &after);
    for (int axis = 0; axis < 3; axis++) {
        fwi_cells entered = swept;
        if (after.low[axis] < before.low[axis])
            entered.high[axis] = before.low[axis];
        else
            entered.low[axis] = before.high[axis];
        if (fwi_any_whole_cube(blocks, &entered))
            return true;
        passed.low[axis] = fwi_min(passed.low[axis], box.low[axis]);
        passed.high[axis] = fwi_max(passed.high[axis], box.high[axis]);
    }
    return !fwi_barriers_visit(blocks, &passed, was_overlapped, &box);
}
