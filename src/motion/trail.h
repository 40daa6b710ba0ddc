/* A line across the map, cut into the legs that each lie over one triangle of the ground. */
#ifndef FWI_TRAIL_H
#define FWI_TRAIL_H

#include "motion/collider.h"

/* Times run from 0 at the start of the line to 1 at its end. */
typedef struct fwi_leg {
    double start, end;
    double height, rate; /* of the ground at `start`, and its rise in a time of 1 */
    fw_vec3 gradient;    /* level, pointing uphill: rise over run */
    fw_vec3 edge;        /* level, of any length, across the edge that it began at; or else zero */
} fwi_leg;

typedef struct fwi_trail {
    fw_collider *collider;
    int64_t x, z;        /* the cell */
    double u, v, du, dv; /* the line, in cells from that one's corner */
    double time;
    fw_vec3 edge;
    bool past_diagonal;
} fwi_trail;

fwi_trail fwi_trail_start(fw_collider *c, fw_vec3 from, fw_vec3 by);

/* False after the last. */
bool fwi_trail_next(fwi_trail *trail, fwi_leg *out);

static inline double fwi_leg_height(const fwi_leg *leg, double time)
{
    return leg->height + leg->rate * (time - leg->start);
}

#endif
