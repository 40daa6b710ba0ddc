/* The horizon's arithmetic, a vector of boxes at a time. For horizon.c and for kernels. */
#ifndef FWI_HORIZON_LANES_H
#define FWI_HORIZON_LANES_H

#include "base/bits.h"
#include "base/maths.h"
#include "view/cull/horizon.h"

enum { SECTORS = 512, ELEVATIONS = 128, BAND_BITS = 2 /* four bands to an octave */ };

#define NEAREST_BAND 16.0f /* metres */
/* A share of a sector or an elevation step. It exceeds all rounding, here and in GL. */
#define HORIZON_SLACK 0.02f
/* Slopes below this get half the elevations, since most ridges are low. */
#define FLATTENING 0.35f

typedef struct elevations {
    uint64_t below, above; /* a bit for each elevation below and above the eye */
} elevations;

/* Takes `a` in the lanes where the mask is all ones, and `b` in the others. */
LANE_INLINE vf choose(vu mask, vf a, vf b)
{
    return float_of((bits_of(a) & mask) | (bits_of(b) & ~mask));
}

/* A float's bits are close to its logarithm. */
LANE_INLINE vu band_of(vf distance)
{
    return (bits_of(vmax(distance * (1 / NEAREST_BAND), splat(1))) - 0x3f800000) >>
           (23 - BAND_BITS);
}

/* A cheap stand-in for the compass angle: it grows with that angle, from 0 to SECTORS. */
LANE_INLINE vf bearing(vf x, vf z)
{
    const vf south = z / vmax(vabs(x) + vabs(z), splat(1e-20f));
    return choose(lanes_greater(splat(0), x), 3.0f - south, 1.0f + south) * (SECTORS / 4.0f);
}

/* `y` is seen at the distance `if_above` if it is above the eye, and else at `if_below`. */
LANE_INLINE vf elevation(vf y, vf if_above, vf if_below)
{
    const vf distance = choose(lanes_greater(y, splat(0)), if_above, if_below);
    return (y / (vabs(y) + FLATTENING * distance) + 1.0f) * (ELEVATIONS / 2.0f);
}

LANE_INLINE uint64_t bits_below(int32_t n)
{
    return n <= 0 ? 0 : n >= 64 ? UINT64_MAX : (UINT64_C(1) << n) - 1;
}

LANE_INLINE elevations between(int32_t first, int32_t end)
{
    return (elevations){bits_below(end) & ~bits_below(first),
                        bits_below(end - 64) & ~bits_below(first - 64)};
}

/* Boxes as the eye sees them. Distances are on the map. */
typedef struct outlines {
    vf near, far;
    vf left, right;
    vu apart; /* all ones, unless the eye is over or under the box, or nearly so */
} outlines;

LANE_INLINE outlines trace(const vf low[3], const vf high[3])
{
    const vf x0 = low[0], x1 = high[0], z0 = low[2], z1 = high[2], zero = splat(0);
    const vf near_x = vmax(x0, vmin(x1, zero)), near_z = vmax(z0, vmin(z1, zero));
    const vf far_x = vmax(-x0, x1), far_z = vmax(-z0, z1);
    const vu east = lanes_greater(x0, zero), west = lanes_greater(zero, x1);
    const vu south = lanes_greater(z0, zero), north = lanes_greater(zero, z1);
    const vf near = vsqrt(near_x * near_x + near_z * near_z);
    const vf left = bearing(choose(south, x1, choose(north, x0, near_x)),
                            choose(east, z0, choose(west, z1, near_z)));
    const vf right = bearing(choose(south, x0, choose(north, x1, near_x)),
                             choose(east, z1, choose(west, z0, near_z)));
    return (outlines){vmax(near, splat(1)), vmax(vsqrt(far_x * far_x + far_z * far_z), splat(1)),
                      left,
                      choose(lanes_greater(left - 1.0f, right), right + (float)SECTORS, right),
                      lanes_greater(near, splat(1))};
}

LANE_INLINE bool blocks_all(const elevations *from, const elevations *end, elevations needed)
{
    for (; from < end; from++)
        if ((needed.below & ~from->below) | (needed.above & ~from->above))
            return false;
    return true;
}

/* Of the lanes that have a bit in `asked`, returns those whose boxes a finished horizon hides. */
LANE_INLINE unsigned hidden_lanes(const fwi_horizon *horizon, const vf low[3], const vf high[3],
                                  unsigned asked)
{
    const outlines o = trace(low, high);
    uint32_t bands[LANES], firsts[LANES], widths[LANES], bottoms[LANES], tops[LANES];
    store_u(bands, band_of(o.near));
    store_u(firsts, (to_int(o.left) - horizon->first_sector) & (SECTORS - 1));
    store_u(widths, to_int(o.right) + 1 - to_int(o.left));
    store_u(bottoms, to_int(elevation(low[1], o.far, o.near)));
    store_u(tops, to_int(elevation(high[1], o.near, o.far)) + 1);

    const uint32_t stored = horizon->sector_count;
    unsigned hidden = 0;
    for (asked &= lanes_not_zero(o.apart); asked; asked &= asked - 1) {
        const uint32_t i = lowest_bit(asked), first = firsts[i], end = first + widths[i];
        const elevations needed = between((int32_t)bottoms[i], (int32_t)tops[i]);
        const elevations *row = (const elevations *)horizon->sectors.data +
                                (size_t)fwi_minu(bands[i], horizon->band_count - 1) * stored;
        if (blocks_all(row + fwi_minu(first, stored), row + fwi_minu(end, stored), needed) &&
            (end <= SECTORS || blocks_all(row, row + fwi_minu(end - SECTORS, stored), needed)) &&
            (needed.below | needed.above))
            hidden |= 1u << i;
    }
    return hidden;
}

#endif
