/* The convex pieces of a world that lie in a box. */
#ifndef FWI_SOLIDS_H
#define FWI_SOLIDS_H

#include "motion/collider.h"
#include "world/ground/ground.h"
#include "world/props/prop_shape.h"

typedef struct fwi_solid {
    fw_hit_kind kind;
    union {
        fw_vec3 corners[3]; /* anticlockwise from above */
        const fwi_trunk *trunk;
        struct {
            fw_block_place place;
            const fw_shape_box *box; /* one of the block's */
        };
        struct {
            const fwi_prop_shape *prop; /* for FW_HIT_PROP, though it may be a tree */
            const fw_vec3 *triangle;    /* the corners of one of its mesh's; NULL for a box */
        };
    };
} fwi_solid;

/* Returns false to stop. It may look up entries only when it is given a block. */
typedef bool (*fwi_solid_visitor)(void *user, const fwi_solid *solid);

/* Both visit in an order that depends on the world and the box alone. */
void fwi_solids_visit(fw_collider *c, fw_vec3 low, fw_vec3 high, fwi_solid_visitor visit,
                      void *user);

/* Visits the trunks in a region, at any height. */
void fwi_trunks_visit(fw_collider *c, fw_region region, fwi_solid_visitor visit, void *user);

/* False if a box is above all trees that stand within `reach` of it. */
bool fwi_may_meet_trees(fw_collider *c, fw_vec3 low, fw_vec3 high, double reach);

/* Gives the same bits as fwi_ground_at(), from the cache. */
fwi_surface fwi_collider_ground(fw_collider *c, double x, double z);

#endif
