/* The row of heights that lies nearest to another, when each may differ only so much from the next.
 */
#ifndef FWI_GRADED_FIT_H
#define FWI_GRADED_FIT_H

#include "base/memory.h"

typedef struct fwi_fit_point {
    double target, weight; /* the weight is above 0 */
    double most_rise;      /* up or down, from the point before */
    double height;         /* the result */
} fwi_fit_point;

/*
 * Minimises the weighted squares of `height - target`. So wherever the heights leave their targets,
 * as much lies above them as below. False when out of memory.
 */
bool fwi_graded_fit(const fw_allocator *allocator, fwi_fit_point *points, uint32_t count);

#endif
