/* The noises that give rock its ledges and its caves, under either generator. */
#ifndef FWI_ROCK_NOISES_H
#define FWI_ROCK_NOISES_H

#include "base/hash.h"
#include "gen/generator.h"
#include "gen/salts.h"

/* Rock juts sideways by moving up and down in step with the gradient, up to this gradient. */
#define FWI_STEEPEST_OVERHANG 5

/* Metres of rock over caves, away from their mouths. */
#define FWI_CRUST 10.0f

enum {
    FWI_NOISE_MOUTHS,
    FWI_NOISE_LEDGES,
    FWI_NOISE_TUNNEL_A,
    FWI_NOISE_TUNNEL_B,
    FWI_NOISE_CAVERNS,
    FWI_NOISE_WALLS,
    FWI_ROCK_NOISES
};

/* Seeds are numbered. Generator 1's patches and heat have the first two. */
enum { FWI_FIRST_ROCK_SEED = 2 };

static inline uint64_t fwi_block_noise_seed(uint64_t world_seed, unsigned number)
{
    return fwi_hash(fwi_hash(world_seed, FWI_SALT_BLOCKS), number);
}

static inline void fwi_rock_noises_init(uint64_t seed, bool simd, fw_noise out[FWI_ROCK_NOISES])
{
    static const fw_noise noises[FWI_ROCK_NOISES] = {
        [FWI_NOISE_MOUTHS] = {.frequency = 1 / 140.0},
        [FWI_NOISE_LEDGES] = {.frequency = 1 / 61.0, .octaves = 2, .gain = 0.4},
        [FWI_NOISE_TUNNEL_A] = {.frequency = 1 / 83.0},
        [FWI_NOISE_TUNNEL_B] = {.frequency = 1 / 101.0},
        [FWI_NOISE_CAVERNS] = {.frequency = 1 / 93.0},
        [FWI_NOISE_WALLS] = {.frequency = 1 / 13.0}};
    for (unsigned i = 0; i < FWI_ROCK_NOISES; i++) {
        out[i] = noises[i];
        out[i].seed = fwi_block_noise_seed(seed, FWI_FIRST_ROCK_SEED + i);
        out[i].no_simd = !simd;
    }
}

/* fwi_column.overhang, from `blocks.overhangs` in cells. */
static inline float fwi_overhang(float overhangs, float gradient)
{
    return overhangs * fwi_minf(gradient, FWI_STEEPEST_OVERHANG) *
           fwi_minf(fwi_maxf((gradient - 1.15f) * 1.2f, 0), 1);
}

/* From 0, where caves keep their crust, to 1, where they may break the surface. */
static inline float fwi_cave_mouth(float mouths)
{
    return fwi_minf(fwi_maxf((mouths - 0.1f) * 25, 0), 1);
}

/* fwi_column.cave_roof. `lowest` is the least height of the column and its neighbours, in cells. */
static inline float fwi_cave_roof(const fwi_column *column, float lowest, float mouth)
{
    return lowest - column->overhang - FWI_CRUST * (1 + column->gradient) * (1 - mouth) +
           mouth * (column->height - lowest + 2 * column->overhang + 1);
}

#endif
