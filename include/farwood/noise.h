/* Noise that gives the same bits on every machine, for hosts that shape their own terrain. */
#ifndef FARWOOD_NOISE_H
#define FARWOOD_NOISE_H

#include <farwood/base.h>

#define FW_MAX_OCTAVES 16

typedef enum fw_noise_kind { FW_NOISE_PERLIN = 0, FW_NOISE_VALUE = 1 } fw_noise_kind;

/** A noise function with values in -1..1. Each octave doubles the frequency. */
typedef struct fw_noise {
    uint64_t seed; /**< 0 is a seed like the others. */
    fw_noise_kind kind;
    uint32_t octaves; /**< 0 selects 1. More than FW_MAX_OCTAVES count as that many. */
    double frequency; /**< Lattice cells per unit in the first octave. 0 selects 1. */

    double gain;  /**< Weight of an octave relative to the one before. 0 selects 0.5. */
    bool ridges;  /**< Folds each octave into sharp crests. */
    bool no_simd; /**< Uses the portable kernels. The values are the same. */
} fw_noise;

/* None of these allocates or fails. A coordinate that is not finite counts as 0. Threads: any. */

/** The value at one point; equal to the bit to what a grid gives there. */
FW_API float fw_noise2(const fw_noise *noise, double x, double z);
FW_API float fw_noise3(const fw_noise *noise, double x, double y, double z);

/** Fills `out[j * x->count + i]` for coordinate `i` of `x` and `j` of `z`. Far faster per value. */
FW_API void fw_noise_grid2(const fw_noise *noise, const fw_axis *x, const fw_axis *z, float *out);

/** Fills `out[(k * y->count + j) * x->count + i]`, for `i` of `x`, `j` of `y` and `k` of `z`. */
FW_API void fw_noise_grid3(const fw_noise *noise, const fw_axis *x, const fw_axis *y,
                           const fw_axis *z, float *out);

#endif
