/* One octave of noise, and the steps that interpolate it. For kernels only. */
#ifndef FWI_OCTAVE_H
#define FWI_OCTAVE_H

#include <farwood/noise.h>

#include "base/hash.h"
#include "gen/noise/lattice.h"

typedef struct octave {
    double frequency;
    double shift[3]; /* so that the octaves' lattices do not line up */
    uint32_t seed;
    float weight;
    bool perlin, ridges;
    bool first, alone;
} octave;

/* Returns how many there are. */
static inline uint32_t list_octaves(const fw_noise *noise, octave out[FW_MAX_OCTAVES])
{
    const uint32_t count = noise->octaves ? fwi_minu(noise->octaves, FW_MAX_OCTAVES) : 1;
    const double gain = noise->gain > 0 ? fwi_min(noise->gain, 16) : 0.5;
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total = total * gain + 1;

    double frequency = noise->frequency != 0 ? noise->frequency : 1, weight = 1 / total;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t dice = fwi_hash(noise->seed, i);
        out[i] = (octave){.frequency = frequency,
                          .shift = {fwi_die(dice, 0), fwi_die(dice, 1), fwi_die(dice, 2)},
                          .seed = (uint32_t)fwi_mix(dice),
                          .weight = (float)weight,
                          .perlin = noise->kind != FW_NOISE_VALUE,
                          .ridges = noise->ridges,
                          .first = i == 0,
                          .alone = count == 1 && !noise->ridges};
        frequency *= 2;
        weight *= gain;
    }
    return count;
}

LANE_INLINE split split_axis(const octave *o, const fw_axis *axis, uint32_t i, int which)
{
    return split_coordinate(fwi_axis_at(axis, i) * o->frequency + o->shift[which]);
}

/* One lattice line along x, interpolated: its value, and its slopes along the other two axes. */
typedef struct crossing {
    vf value, slope[2];
} crossing;

/* `t` is the fraction along x. `line_key` combines the seed with the keys of the other axes. */
LANE_INLINE crossing cross(vu x_key, vf t, vu line_key, bool perlin)
{
    const vf fade = FADE(t);
    const vu west = hash_point(x_key ^ line_key), east = hash_point((x_key + STRIDE_X) ^ line_key);
    if (!perlin)
        return (crossing){.value = lerp(component(west, 0), component(east, 0), fade)};
    return (crossing){lerp(component(west, 0) * t, component(east, 0) * (t - 1.0f), fade),
                      {lerp(component(west, 1), component(east, 1), fade),
                       lerp(component(west, 2), component(east, 2), fade)}};
}

/* What is left of Perlin noise along its last axis, from one lattice line: `value + slope * t`. */
typedef struct ray {
    vf value, slope;
} ray;

/* Interpolates along z, where `t` is the fraction, and leaves a ray along y. */
LANE_INLINE ray ray_3d(crossing north, crossing south, float t, vf fade)
{
    const float range = 2.0f / 3; /* gradients fill a cube, so the sum can reach 1.5 */
    const vf value =
        lerp(north.value + north.slope[0] * t, south.value + south.slope[0] * (t - 1), fade);
    return (ray){value * range, lerp(north.slope[1], south.slope[1], fade) * range};
}

LANE_INLINE vf between_rays(ray a, ray b, vf t, vf fade)
{
    return lerp(a.value + a.slope * t, b.value + b.slope * (t - 1.0f), fade);
}

#endif
