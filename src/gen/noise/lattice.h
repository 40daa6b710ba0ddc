/* The lattice that all noise stands on. For kernels only. */
#ifndef FWI_LATTICE_H
#define FWI_LATTICE_H

#include "base/lanes.h"
#include "base/maths.h"
#include "gen/noise/points.h"

/* A lattice point's key is its cell times these, combined with the seed by exclusive or. */
#define STRIDE_X 0x8da6b343u
#define STRIDE_Y 0xd8163841u
#define STRIDE_Z 0xcb1ab31fu

/* Splitting in double, before any float sees it, keeps a coordinate exact far from the origin. */
typedef struct split {
    uint32_t cell; /* wraps, so noise repeats after 2^32 cells */
    float fraction;
} split;

LANE_INLINE split split_coordinate(double t)
{
    t = fabs(t) < 0x1p62 ? t : 0;
    const int64_t cell = fwi_floor(t);
    return (split){(uint32_t)cell, (float)(t - (double)cell)};
}

/* Splits `place * scale + shift` for each place, in whole vectors. `shift` is within -1..1. */
LANE_INLINE void split_places(const fwi_places *places, double scale, double shift,
                              uint32_t *restrict cells, float *restrict fractions)
{
    const size_t count = whole_lanes(places->count);
    if (LIKELY(places->farthest * fabs(scale) < 0x1p30)) {
        /* These cells fit in 32 bits, so the compiler can vectorise the loop. */
        for (size_t i = 0; i < count; i++) {
            const double t = places->at[i] * scale + shift, cell = floor(t);
            cells[i] = (uint32_t)(int32_t)cell;
            fractions[i] = (float)(t - cell);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const split parts = split_coordinate(places->at[i] * scale + shift);
        cells[i] = parts.cell;
        fractions[i] = parts.fraction;
    }
}

LANE_INLINE vu hash_point(vu key)
{
    key = (key ^ (key >> 16)) * 0x21f0aaadu;
    key = (key ^ (key >> 15)) * 0x735a2d97u;
    return key ^ (key >> 15);
}

/* Number 0, 1 or 2 of the three that a hash holds, in -1..1. */
LANE_INLINE vf component(vu hash, unsigned which)
{
    return to_float(hash << (11 * which)) * 0x1p-31f;
}

/* Perlin's quintic ("Improving Noise", 2002): slope and curvature are 0 at both ends. */
#define FADE(t) ((t) * (t) * (t) * ((t) * ((t)*6.0f - 15.0f) + 10.0f))

#endif
