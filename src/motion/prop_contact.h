/* An upright cylinder against the triangles of props, which are solid from both sides. */
#ifndef FWI_PROP_CONTACT_H
#define FWI_PROP_CONTACT_H

#include "motion/collider.h"

/* What props have under and over a disc. */
typedef struct fwi_prop_column {
    double floor;     /* the height at which the disc would rest, or -INFINITY */
    double slope;     /* of its support there, as rise over run; 0 on a point or a level edge */
    fw_vec3 downhill; /* level and of length 1, if there is a slope */
    double ceiling;   /* the lowest point of all that is no floor, or INFINITY */
} fwi_prop_column;

/*
 * A triangle is a floor if its part over or under the disc is nowhere higher than `centre.y`. The
 * search goes down to `lowest`, and up to `highest`.
 */
fwi_prop_column fwi_prop_column_at(fw_collider *c, fw_vec3 centre, double radius, double lowest,
                                   double highest);

typedef struct fwi_prop_wall {
    double time;    /* within the move; above 1 if there is none */
    fw_vec3 normal; /* level, of length 1, and against the move */
    double slope;   /* of the triangle, as rise over run */
} fwi_prop_wall;

/* The first thing that a cylinder from `foot` up to the height `top` meets in a level move. */
fwi_prop_wall fwi_prop_wall_ahead(fw_collider *c, fw_vec3 foot, double top, double radius,
                                  fw_vec3 by);

#endif
