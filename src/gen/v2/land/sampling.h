/* The ground of one continent at any place. Places are in the world, unless they say otherwise. */
#ifndef FWI_SAMPLING_H
#define FWI_SAMPLING_H

#include "base/cpu.h"
#include "gen/land.h"
#include "gen/noise/points.h"
#include "gen/v2/land/continent.h"

/* The arrays of `out` have rows `pitch` apart. */
FWI_DECLARE_KERNEL(void, fwi_continent_grid,
                   (const fwi_globe *globe, const fwi_continent *continent, const fw_axis *x,
                    const fw_axis *z, const fwi_land *out, size_t pitch));

FWI_DECLARE_KERNEL(void, fwi_continent_points,
                   (const fwi_globe *globe, const fwi_continent *continent,
                    const fwi_points *points, const fwi_land *out));

/* The ground before any river is cut into it, and the level of a lake that is near, or else 0. */
FWI_DECLARE_KERNEL(void, fwi_continent_uncut,
                   (const fwi_globe *globe, const fwi_continent *continent,
                    const fwi_points *points, float *out_heights, float *out_lakes,
                    float *out_masks));

/* The floor that valleys leave of the ground at the start of each of a span's pieces. */
FWI_DECLARE_KERNEL(void, fwi_continent_valley,
                   (const fwi_continent *continent, const fwi_channel_span *span,
                    const float *heights, float *out));

/* Moves each point to the place that FWI_DETAIL_BEND or FWI_DETAIL_WIGGLE pushes onto it. */
FWI_DECLARE_KERNEL(void, fwi_undo_push,
                   (const fwi_globe *globe, int layer, int rounds, fwi_points *points));

/* A lake's mask is 1 inside it and 0 well outside. Its water ends here, on a rim of dry ground. */
#define FWI_LAKE_EDGE 0.5f

/* The speed of a river in its middle, in metres a second. */
static inline float fwi_river_speed(float slope, float depth)
{
    return fwi_minf(0.3f + 0.08f * depth + 7 * sqrtf(slope * depth), 3.5f);
}

#endif
