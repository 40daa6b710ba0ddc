/* A line across the map, cut into segments that each lie over one triangle of the ground. */
#ifndef FWI_MOTION_GROUND_LINE_H
#define FWI_MOTION_GROUND_LINE_H

#include "motion/collider.h"

/* Times run from 0 at the start of the line to 1 at its end. */
typedef struct fwi_segment {
    double start, end;
    double height, rate; /* of the ground at `start`, and its rise in a time of 1 */
    fw_vec3 gradient;    /* level, pointing uphill: rise over run */
    /* a horizontal normal of the edge at which the segment starts, of any length; or zero */
    fw_vec3 edge;
} fwi_segment;

typedef struct fwi_ground_line {
    fw_collider *collider;
    int64_t x, z;        /* the cell */
    double u, v, du, dv; /* the line, in cells from that one's corner */
    double time;
    fw_vec3 edge;
    bool past_diagonal;
} fwi_ground_line;

fwi_ground_line fwi_ground_line_start(fw_collider *c, fw_vec3 from, fw_vec3 by);

/* Gives the next segment. False after the last. */
bool fwi_ground_line_next(fwi_ground_line *line, fwi_segment *out);

static inline double fwi_segment_height(const fwi_segment *segment, double time)
{
    return segment->height + segment->rate * (time - segment->start);
}

#endif
