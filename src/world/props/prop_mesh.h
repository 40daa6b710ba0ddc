/* The triangles of a solid prop, in a tree of bounding boxes. All is in the mesh's own units. */
#ifndef FWI_PROP_MESH_H
#define FWI_PROP_MESH_H

#include <farwood/props.h>

#include "base/maths.h"

#include <stdatomic.h>

/* A box that is aligned with the axes. */
typedef struct fwi_bounds {
    fw_vec3 low, high;
} fwi_bounds;

typedef struct fwi_mesh_triangle {
    float corners[3][3];
} fwi_mesh_triangle;

/* Nodes lie in depth-first order, so a walk needs no stack. */
typedef struct fwi_mesh_node {
    float low[3], high[3];
    uint32_t count; /* of a leaf's triangles; 0 for a branch */
    uint32_t link;  /* a leaf's first triangle, or the node after a branch's last descendant */
} fwi_mesh_node;

struct fw_prop_mesh {
    fw_allocator allocator;
    atomic_uint holders;
    uint32_t node_count;
    uint64_t hash; /* of its triangles */
    bool closed;   /* it has an inside: its surface is open nowhere, or only along its bottom */
    fwi_bounds bounds;
    fwi_mesh_triangle *triangles;
    fwi_mesh_node *nodes;
};

/* Takes a model that has been checked. Its bounds are empty if no triangle has an area. */
fw_prop_mesh *fwi_prop_mesh_build(const fw_model *model, const fw_allocator *allocator);

/* Accepts NULL. */
void fwi_prop_mesh_hold(fw_prop_mesh *mesh);

/* Returns false to stop. */
typedef bool (*fwi_triangle_visitor)(void *user, const fw_vec3 corners[3]);

/* Visits the triangles whose bounds touch `box`. False if it was stopped. */
bool fwi_prop_mesh_visit(const fw_prop_mesh *mesh, const fwi_bounds *box,
                         fwi_triangle_visitor visit, void *user);

/* The points `origin + t * direction`, for t from 0 to `length`. */
typedef struct fwi_line {
    fw_vec3 origin, direction;
    double length;
    bool fronts_only; /* it passes through the backs of triangles */
} fwi_line;

bool fwi_line_meets_bounds(const fwi_line *line, const fwi_bounds *box);

/* Shortens the line to the first triangle on it, and gives a normal that faces its origin. */
bool fwi_prop_mesh_cut(const fw_prop_mesh *mesh, fwi_line *line, fw_vec3 *out_normal);

bool fwi_prop_mesh_contains(const fw_prop_mesh *mesh, fw_vec3 point);

static inline bool fwi_bounds_touch(const fwi_bounds *a, const fwi_bounds *b)
{
    return a->low.x <= b->high.x && a->high.x >= b->low.x && a->low.z <= b->high.z &&
           a->high.z >= b->low.z && a->low.y <= b->high.y && a->high.y >= b->low.y;
}

static inline fwi_bounds fwi_bounds_join(fwi_bounds a, fwi_bounds b)
{
    return (fwi_bounds){
        {fwi_min(a.low.x, b.low.x), fwi_min(a.low.y, b.low.y), fwi_min(a.low.z, b.low.z)},
        {fwi_max(a.high.x, b.high.x), fwi_max(a.high.y, b.high.y), fwi_max(a.high.z, b.high.z)}};
}

static inline fwi_bounds fwi_bounds_with(fwi_bounds a, fw_vec3 point)
{
    return fwi_bounds_join(a, (fwi_bounds){point, point});
}

/* Bounds that touch nothing, and change nothing that they are joined with. */
static inline fwi_bounds fwi_no_bounds(void)
{
    return (fwi_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

#endif
