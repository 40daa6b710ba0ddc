/* Rows of 32 bits, for kernels. */
#ifndef FWI_BITS_H
#define FWI_BITS_H

#include "base/lanes.h"

LANE_INLINE uint32_t count_bits(uint32_t bits)
{
#if LANES > 1
    return (uint32_t)__builtin_popcount(bits);
#else
    uint32_t n = 0;
    for (; bits; bits &= bits - 1)
        n++;
    return n;
#endif
}

/* Both need a bit to be set. */

LANE_INLINE uint32_t lowest_bit(uint32_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t n = 0;
    while (!(bits >> n & 1))
        n++;
    return n;
#endif
}

LANE_INLINE uint32_t highest_bit(uint32_t bits)
{
#ifdef __GNUC__
    return 31 ^ (uint32_t)__builtin_clz(bits);
#else
    uint32_t n = 31;
    while (!(bits >> n))
        n--;
    return n;
#endif
}

/* Bit i is set if a[i] equals b[i], for 32 of each. */
LANE_INLINE uint32_t equal_bits(const uint16_t *a, const uint16_t *b)
{
#if LANES == 8
    __m256i equal[2];
    for (size_t k = 0; k < 2; k++)
        equal[k] = _mm256_cmpeq_epi16(_mm256_loadu_si256((const void *)(a + 16 * k)),
                                      _mm256_loadu_si256((const void *)(b + 16 * k)));
    /* Packing works within each half of a register, which swaps the middle quarters. */
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permute4x64_epi64(_mm256_packs_epi16(equal[0], equal[1]), 0xd8));
#elif LANES == 4
    const uint16x8_t weights = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t bits = 0;
    for (size_t k = 0; k < 32; k += 8)
        bits |=
            (uint32_t)vaddvq_u16(vandq_u16(vceqq_u16(vld1q_u16(a + k), vld1q_u16(b + k)), weights))
            << k;
    return bits;
#else
    uint32_t bits = 0;
    for (size_t k = 0; k < 32; k++)
        bits |= (uint32_t)(a[k] == b[k]) << k;
    return bits;
#endif
}

#endif
