/* A mover during one step, and what each kind of ground does with it. */
#ifndef FWI_MOVER_H
#define FWI_MOVER_H

#include <farwood/mover.h>

#include "motion/collider.h"
#include "motion/gait.h"

/* The gap that a mover keeps from walls: far above the rounding of a coordinate, even at 1e9. */
#define FWI_SKIN 1e-3

/* No stride is longer, in metres. Each is swept, so this only bounds what it looks at. */
#define FWI_LONGEST_STRIDE 1.0

typedef struct fwi_walker {
    fw_collider *collider;
    fw_mover_desc rules; /* with their defaults, and the height that it has now */
    double upright_height;
    double steepest; /* rise over run */
    fw_vec3 position, velocity;

    bool grounded;    /* on something that it can stand on */
    fw_vec3 downhill; /* level and of length 1 while it is on steeper ground, and otherwise zero */
    double depth;     /* of its feet under water; 0 or less when they are dry */
    bool barred;      /* deep water stops it, since it does not swim and is not in any yet */
    bool swimming;
    bool at_ladder; /* a climbable block is within its reach */
    bool climbing;
    bool crouching;
    bool on_prop; /* its feet touch one */
} fwi_walker;

typedef struct fwi_mover_ops {
    /* Moves the mover out of anything that an edit has put in its place. */
    void (*escape)(fwi_walker *w);
    /* Fills in `grounded`, `downhill`, `depth`, `barred` and `at_ladder`. */
    void (*sense)(fwi_walker *w);
    /* Moves it across and then up or down, and updates `velocity` and `grounded`. */
    void (*stride)(fwi_walker *w, fw_vec3 by);
    /* It may move the mover up or down, to where it would stand. */
    bool (*can_stand)(fwi_walker *w);
    /* Whether a wall is right in the way of a level move. Needed only if `at_ladder` can be set. */
    bool (*meets_wall)(const fwi_walker *w, fw_vec3 move);
    /* Whether the ground alone, with no prop, would leave a mover at `at` in deep water. */
    bool (*is_over_deep_water)(const fwi_walker *w, fw_vec3 at);
    double step_height; /* the default */
} fwi_mover_ops;

extern const fwi_mover_ops fwi_smooth_mover, fwi_block_mover;

/* Checks a mover, and fills in the defaults of its rules. */
fw_result fwi_walker_prepare(fw_collider *c, const fw_mover_desc *desc, const fw_mover *mover,
                             fwi_walker *w, fw_error *error);

/* As the ground's own functions, with all that holds on any ground: props, flight and crouching. */
bool fwi_walker_can_stand(fwi_walker *w);
void fwi_walker_escape(fwi_walker *w);
void fwi_walker_sense(fwi_walker *w);
void fwi_walker_stride(fwi_walker *w, fw_vec3 by);

/* Does nothing to a mover that cannot crouch. */
static inline void fwi_walker_crouch(fwi_walker *w)
{
    w->crouching = fwi_gait_crouches(&w->rules);
    w->rules.height = w->crouching ? w->rules.crouch_height : w->upright_height;
}

/*
 * The highest ledge that the mover steps onto from `y`. Near the surface, it can climb out of
 * water.
 */
static inline double fwi_walker_reach(const fwi_walker *w, double y)
{
    const bool afloat = w->depth > 0 && w->depth < w->rules.wade_depth + 0.25;
    return y + w->rules.step_height + (afloat ? w->depth : 0);
}

/* Shortens a move along one axis to end within `low` to `high`, or no farther out than it began. */
static inline double fwi_keep_within(double at, double by, double low, double high, double *speed)
{
    const double kept = fwi_clamp(by, fwi_min(low - at, 0), fwi_max(high - at, 0));
    *speed = kept == by ? *speed : 0;
    return kept;
}

static inline fw_vec3 fwi_walker_bound(fwi_walker *w, fw_vec3 by)
{
    const fw_region b = w->collider->bounds;
    return (fw_vec3){fwi_keep_within(w->position.x, by.x, b.x0, b.x1, &w->velocity.x), by.y,
                     fwi_keep_within(w->position.z, by.z, b.z0, b.z1, &w->velocity.z)};
}

#endif
