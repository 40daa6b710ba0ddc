/*
 * The props in a part of the world, from the collision cache: the host's, and the trees of species
 * that are solid as a box or a mesh. A collider without `has_props` has none.
 */
#ifndef FWI_PROP_SOLIDS_H
#define FWI_PROP_SOLIDS_H

#include "motion/collider.h"
#include "world/props/prop_tree.h"

/* The shapes whose bounds reach into an entry's square, as fwi_prop_shape_compare() orders them. */
typedef struct fwi_cached_props {
    size_t count;
    fwi_prop_shape shapes[];
} fwi_cached_props;

/*
 * Visits once each shape whose bounds touch `box`, in an order that depends on the world and the
 * box alone. The visitor must not look up entries. False if it stopped, or if the collider failed.
 */
bool fwi_shapes_visit(fw_collider *c, const fwi_bounds *box, fwi_shape_visitor visit, void *user);

/* Likewise for their triangles, of which a few may lie just outside the box. */
void fwi_prop_triangles_visit(fw_collider *c, const fwi_bounds *box, fwi_triangle_visitor visit,
                              void *user);

/* Whether the bounds of any prop touch `box`. */
bool fwi_any_prop(fw_collider *c, const fwi_bounds *box);

bool fwi_is_inside_prop(fw_collider *c, fw_vec3 point);

/* The first prop on a short line, whose direction has a length of 1. */
fw_hit fwi_first_prop_on(fw_collider *c, fwi_line line);

#endif
