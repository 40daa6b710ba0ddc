/* Frees a mover from a prop that has appeared in its place, or has moved into it. */
#include "motion/prop_mover.h"

#define NEAREST_EXIT 0.004
#define FARTHEST_EXIT 4.0
#define RISE_AT_ONCE 0.25

enum { WAYS = 10, HALVINGS = 12, MOST_RISES = 256 /* in one step, while it is buried */ };

static bool note_turn(void *user, const fwi_prop_shape *shape)
{
    *(fw_vec3 *)user = (fw_vec3){shape->cos_yaw, 0, shape->sin_yaw};
    return false;
}

/* Up, down, and along the sides and the diagonals of a prop that is in its way. */
static void list_ways(const fwi_walker *w, fw_vec3 ways[WAYS])
{
    fw_vec3 side = {1, 0, 0};
    const fwi_bounds box = fwi_walker_bounds(w, -FWI_SKIN, -FWI_SKIN);
    (void)fwi_shapes_visit(w->collider, &box, note_turn, &side);
    ways[0] = (fw_vec3){0, 2, 0}; /* it would rather ride on a prop than be pushed off it */
    ways[1] = (fw_vec3){0, -1, 0};
    ways[2] = side;
    ways[3] = fwi_unit((fw_vec3){side.x - side.z, 0, side.x + side.z});
    for (int n = 4; n < WAYS; n++)
        ways[n] = (fw_vec3){-ways[n - 2].z, 0, ways[n - 2].x};
}

/* Narrows down where a way becomes clear, between a distance at which it is not and one that is. */
static double first_clear(const fwi_walker *w, fw_vec3 way, double blocked, double clear)
{
    for (int n = 0; n < HALVINGS; n++) {
        const double middle = (blocked + clear) / 2;
        *(fwi_is_clear_of_props(w, fwi_along(w->position, way, middle)) ? &clear : &blocked) =
            middle;
    }
    return clear;
}

/* Moves `*at` by that much, if neither the ground nor the front of any prop is in the way. */
static bool can_leave(const fwi_walker *w, fw_vec3 by, fw_vec3 *at)
{
    fwi_walker trial = *w;
    trial.barred = false;
    const int64_t strides = fwi_floor(sqrt(fwi_dot(by, by)) / FWI_LONGEST_STRIDE) + 1;
    for (int64_t n = 0; n < strides; n++) {
        trial.grounded = false;
        w->collider->mover_ops->stride(&trial, fwi_along((fw_vec3){0}, by, 1 / (double)strides));
    }
    const fw_vec3 move = fwi_along(trial.position, w->position, -1);
    const fw_vec3 middle = fwi_along(w->position, (fw_vec3){0, 1, 0}, w->rules.height / 2);
    if (fwi_is_zero(move) || !fwi_is_clear_of_props(w, trial.position) ||
        fwi_first_prop_on(w->collider,
                          (fwi_line){middle, fwi_unit(move), sqrt(fwi_dot(move, move)), true})
            .kind)
        return false;
    *at = trial.position;
    return true;
}

static bool take_nearest_exit(fwi_walker *w)
{
    fw_vec3 ways[WAYS], exit = w->position;
    list_ways(w, ways);
    bool closed[WAYS] = {false};
    double least = INFINITY;
    for (double near = 0, far = NEAREST_EXIT; near < FARTHEST_EXIT && least > near;) {
        for (int n = 0; n < WAYS; n++) {
            if (closed[n] || !fwi_is_clear_of_props(w, fwi_along(w->position, ways[n], far)))
                continue;
            closed[n] = true;
            const double skin = ways[n].y == 0 ? FWI_SKIN : FWI_PROP_TOUCH;
            const double distance = first_clear(w, ways[n], near, far) + skin;
            if (distance < least && can_leave(w, fwi_along((fw_vec3){0}, ways[n], distance), &exit))
                least = distance;
        }
        near = far;
        far *= 1.5;
    }
    if (least == (double)INFINITY)
        return false;
    const fw_vec3 way = fwi_unit(fwi_along(exit, w->position, -1));
    w->velocity = fwi_along(w->velocity, way, fwi_max(-fwi_dot(w->velocity, way), 0));
    w->position = exit;
    return true;
}

void fwi_escape_among_props(fwi_walker *w)
{
    w->collider->mover_ops->escape(w);
    const fwi_bounds box = fwi_walker_bounds(w, 0, 0);
    if (!fwi_any_prop(w->collider, &box) || fwi_is_clear_of_props(w, w->position) ||
        take_nearest_exit(w))
        return;
    w->velocity = (fw_vec3){0};
    for (int n = 0; n < MOST_RISES && !fwi_is_clear_of_props(w, w->position); n++) {
        w->position.y += RISE_AT_ONCE;
        w->collider->mover_ops->escape(w);
    }
}
