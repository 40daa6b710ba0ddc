/* What covers the generated ground at one place: up to two materials, each with a weight. */
#ifndef FWI_BLEND_H
#define FWI_BLEND_H

#include <stdbool.h>
#include <stdint.h>

/*
 * From the lowest byte: the stronger material, its weight, the weaker, and its weight. The weights
 * add up to at most 255, and the rest is the generated ground's. A material without weight is 0, so
 * a blend of 0 covers nothing.
 */
typedef uint32_t fwi_blend;

static inline uint32_t fwi_blend_material(fwi_blend blend, int layer)
{
    return blend >> 16 * layer & 255;
}

static inline uint32_t fwi_blend_weight(fwi_blend blend, int layer)
{
    return blend >> (16 * layer + 8) & 255;
}

static inline uint32_t fwi_blend_total(fwi_blend blend)
{
    return fwi_blend_weight(blend, 0) + fwi_blend_weight(blend, 1);
}

/* The two may come in either order. */
static inline fwi_blend fwi_blend_of(uint32_t a, uint32_t a_weight, uint32_t b, uint32_t b_weight)
{
    const uint32_t first = a_weight ? a | a_weight << 8 : 0,
                   second = b_weight ? b | b_weight << 8 : 0;
    return a_weight >= b_weight ? first | second << 16 : second | first << 16;
}

/* Whether it covers something, and is as fwi_blend_of() would make it of the first `count` ids. */
static inline bool fwi_blend_is_valid(fwi_blend blend, uint32_t count)
{
    const uint32_t a = fwi_blend_material(blend, 0), b = fwi_blend_material(blend, 1);
    return blend != 0 && a < count && b < count && fwi_blend_total(blend) <= 255 &&
           (a != b || !fwi_blend_weight(blend, 1)) &&
           blend == fwi_blend_of(a, fwi_blend_weight(blend, 0), b, fwi_blend_weight(blend, 1));
}

enum { FWI_MOST_IN_MIXTURE = 16 };

/* Any materials with weights from 0 to 1, on their way to a blend. Start with a `count` of 0. */
typedef struct fwi_mixture {
    uint32_t count;
    uint8_t materials[FWI_MOST_IN_MIXTURE];
    float weights[FWI_MOST_IN_MIXTURE];
} fwi_mixture;

static inline void fwi_mixture_add(fwi_mixture *mixture, uint32_t material, float weight)
{
    uint32_t i = 0;
    while (i < mixture->count && mixture->materials[i] != material)
        i++;
    if (i < mixture->count) {
        mixture->weights[i] += weight;
    } else if (weight > 0 && i < FWI_MOST_IN_MIXTURE) {
        mixture->materials[i] = (uint8_t)material;
        mixture->weights[mixture->count++] = weight;
    }
}

static inline void fwi_mixture_add_blend(fwi_mixture *mixture, fwi_blend blend, float share)
{
    for (int layer = 0; layer < 2 && fwi_blend_weight(blend, layer); layer++)
        fwi_mixture_add(mixture, fwi_blend_material(blend, layer),
                        (float)fwi_blend_weight(blend, layer) * (share / 255));
}

/* The two strongest share the weight of all, so that no hole opens where three meet. */
static inline fwi_blend fwi_mixture_blend(const fwi_mixture *mixture)
{
    uint32_t best = 0, next = 0;
    float best_weight = 0, next_weight = 0, total = 0;
    for (uint32_t i = 0; i < mixture->count; i++) {
        const float weight = mixture->weights[i];
        total += weight;
        if (weight > best_weight) {
            next = best;
            next_weight = best_weight;
            best = mixture->materials[i];
            best_weight = weight;
        } else if (weight > next_weight) {
            next = mixture->materials[i];
            next_weight = weight;
        }
    }
    if (best_weight == 0)
        return 0;
    const uint32_t whole = total < 1 ? (uint32_t)(total * 255 + 0.5f) : 255;
    const uint32_t weaker =
        (uint32_t)((float)whole * next_weight / (best_weight + next_weight) + 0.5f);
    return fwi_blend_of(best, whole - weaker, next, weaker);
}

/* Interpolates between the corners of a square, which are given row by row. */
static inline fwi_blend fwi_blend_between(const fwi_blend corners[4], float u, float v)
{
    if (corners[0] == corners[1] && corners[0] == corners[2] && corners[0] == corners[3])
        return corners[0];
    fwi_mixture mixture;
    mixture.count = 0;
    for (int i = 0; i < 4; i++)
        fwi_mixture_add_blend(&mixture, corners[i], (i & 1 ? u : 1 - u) * (i & 2 ? v : 1 - v));
    return fwi_mixture_blend(&mixture);
}

/* Lays `upper` over `lower`, which keeps its part of what `upper` leaves. */
static inline fwi_blend fwi_blend_over(fwi_blend upper, fwi_blend lower)
{
    if (!upper || !lower)
        return upper | lower;
    fwi_mixture mixture;
    mixture.count = 0;
    fwi_mixture_add_blend(&mixture, upper, 1);
    fwi_mixture_add_blend(&mixture, lower, (float)(255 - fwi_blend_total(upper)) / 255);
    return fwi_mixture_blend(&mixture);
}

#endif
