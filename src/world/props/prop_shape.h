/* A box or a mesh at its place in the world: a host's prop, or a tree whose species is solid. */
#ifndef FWI_PROP_SHAPE_H
#define FWI_PROP_SHAPE_H

#include "world/props/prop_mesh.h"

typedef struct fwi_prop_shape {
    fwi_bounds bounds; /* in the world */
    fw_vec3 position;
    double cos_yaw, sin_yaw, scale;
    fwi_bounds box;     /* in its own units: all of a box, or the bounds of a mesh */
    fw_prop_mesh *mesh; /* or NULL */
    fw_hit_kind kind;   /* FW_HIT_PROP or FW_HIT_TREE */
    uint64_t id, user;
} fwi_prop_shape;

/* Fills in the bounds and the turn of a shape whose other fields are set. */
void fwi_prop_shape_place(fwi_prop_shape *shape, double yaw);

/* A total order, in which ids count only between shapes that are otherwise the same. */
int fwi_prop_shape_compare(const fwi_prop_shape *a, const fwi_prop_shape *b);

/* These two turn a direction into the world's axes, and back. */
static inline fw_vec3 fwi_prop_turn(const fwi_prop_shape *s, fw_vec3 a)
{
    return (fw_vec3){a.x * s->cos_yaw - a.z * s->sin_yaw, a.y, a.x * s->sin_yaw + a.z * s->cos_yaw};
}

static inline fw_vec3 fwi_prop_turn_back(const fwi_prop_shape *s, fw_vec3 a)
{
    return (fw_vec3){a.x * s->cos_yaw + a.z * s->sin_yaw, a.y, a.z * s->cos_yaw - a.x * s->sin_yaw};
}

/* Visits, in the world's coordinates, the triangles that may touch `box`. False if it stopped. */
bool fwi_prop_shape_visit(const fwi_prop_shape *shape, const fwi_bounds *box,
                          fwi_triangle_visitor visit, void *user);

/*
 * Shortens a line, whose direction has a length of 1, to where it meets the shape, and describes
 * that in `*hit`. From inside a box it meets it at once, unless it has `fronts_only`.
 */
bool fwi_prop_shape_cut(const fwi_prop_shape *shape, fwi_line *line, fw_hit *hit);

/* Only a box and a closed mesh have an inside. */
bool fwi_prop_shape_contains(const fwi_prop_shape *shape, fw_vec3 point);

/*
 * From a box to a point that counts from the shape's position; negative inside. The normal leads
 * out of the box, but from inside never through its bottom, under which the ground may be.
 */
double fwi_prop_box_distance(const fwi_prop_shape *shape, fw_vec3 point, fw_vec3 *out_normal);

/* Says in a hit which prop or tree it is. */
void fwi_prop_shape_name(const fwi_prop_shape *shape, fw_hit *hit);

#endif
