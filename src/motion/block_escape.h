/* A mover's box among blocks, and how it gets out of blocks that were put in its place. */
#ifndef FWI_BLOCK_ESCAPE_H
#define FWI_BLOCK_ESCAPE_H

#include "motion/block_boxes.h"
#include "motion/mover.h"

/* A box that reaches less far into a block only touches it. */
#define FWI_TOUCH 1e-4

typedef struct fwi_extent {
    double below, above; /* how far the box reaches from the mover's position */
} fwi_extent;

static inline fwi_extent fwi_extent_on(const fwi_walker *w, int axis)
{
    return axis == 1 ? (fwi_extent){0, w->rules.height}
                     : (fwi_extent){w->rules.radius, w->rules.radius};
}

static inline double *fwi_component(fw_vec3 *a, int axis)
{
    return axis == 0 ? &a->x : axis == 1 ? &a->y : &a->z;
}

/* The mover's box at a place, less FWI_TOUCH on every side. */
static inline fwi_aabb fwi_walker_box(const fwi_walker *w, fw_vec3 at)
{
    const double r = w->rules.radius - FWI_TOUCH;
    return (fwi_aabb){{at.x - r, at.y + FWI_TOUCH, at.z - r},
                      {at.x + r, at.y + w->rules.height - FWI_TOUCH, at.z + r}};
}

static inline fwi_cells fwi_walker_cells(const fwi_walker *w, fw_vec3 at)
{
    const fwi_aabb box = fwi_walker_box(w, at);
    return fwi_aabb_cells(&box);
}

/* Moves to the nearest free place within a block along each axis, but through no prop. */
bool fwi_walker_step_aside(fwi_walker *w, const fwi_block_reader *blocks);

/* Whether the mover is inside blocks, and could leave them only by passing through something. */
bool fwi_walker_is_buried(fwi_walker w, const fwi_block_reader *blocks);

#endif
