/* Separate places that are sampled together, so that they fill whole vectors. */
#ifndef FWI_POINTS_H
#define FWI_POINTS_H

#include "base/maths.h"

enum { FWI_MOST_POINTS = 128, FWI_WIDEST_VECTOR = 8 };

/* Coordinates along one axis, in metres. */
typedef struct fwi_places {
    uint32_t count;
    double farthest; /* from 0; infinite if a place is NaN */
    double at[FWI_MOST_POINTS];
} fwi_places;

/* Both axes have the same count. */
typedef struct fwi_points {
    fwi_places x, z;
} fwi_points;

/* Call it once `count` and `at` are set. Kernels read whole vectors, so it repeats the last place.
 */
static inline void fwi_places_finish(fwi_places *places)
{
    double farthest = 0;
    for (uint32_t i = 0; i < places->count; i++)
        farthest = fwi_max(farthest, isnan(places->at[i]) ? (double)INFINITY : fabs(places->at[i]));
    places->farthest = farthest;
    for (uint32_t i = places->count; i % FWI_WIDEST_VECTOR; i++)
        places->at[i] = places->at[i - 1];
}

static inline void fwi_places_of_axis(fwi_places *places, const fw_axis *axis, uint32_t first,
                                      uint32_t count)
{
    places->count = count;
    for (uint32_t i = 0; i < count; i++)
        places->at[i] = fwi_axis_at(axis, first + i);
    fwi_places_finish(places);
}

static inline void fwi_points_finish(fwi_points *points, uint32_t count)
{
    points->x.count = points->z.count = count;
    fwi_places_finish(&points->x);
    fwi_places_finish(&points->z);
}

#endif
