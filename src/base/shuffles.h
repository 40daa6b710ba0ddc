/* Moving words between lanes, for kernels. Results must not come to depend on LANES. */
#ifndef FWI_SHUFFLES_H
#define FWI_SHUFFLES_H

#include "base/lanes.h"

LANE_INLINE vu lane_numbers(void)
{
    static const uint32_t numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load_u(numbers);
}

/* All ones in each lane that is above `limit`, and else 0. Both must be below 2^31. */
LANE_INLINE vu lanes_above(vu a, uint32_t limit)
{
    return 0 - ((limit - a) >> 31);
}

#if LANES > 1
/* Loads groups of four lanes from addresses that are `step` bytes apart. */
LANE_INLINE vu load_fours(const uint8_t *from, size_t step)
{
#if LANES == 8
    return (vu)_mm256_loadu2_m128i((const void *)(from + step), (const void *)from);
#else
    (void)step;
    return vreinterpretq_u32_u8(vld1q_u8(from));
#endif
}
#endif

/* Moves the lanes that have a bit in `kept` to the front. The others are left undefined. */
LANE_INLINE vu pack_lanes(vu a, unsigned kept)
{
#if LANES == 8
    /* For each mask, the positions of its set bits, in four bits each. */
#define BIT(m, n, rest) ((rest) << 4 * ((m) >> (n)&1) | (n) * ((m) >> (n)&1))
#define ONE(m)                                                                                     \
    BIT(m, 0, BIT(m, 1, BIT(m, 2, BIT(m, 3, BIT(m, 4, BIT(m, 5, BIT(m, 6, BIT(m, 7, 0u))))))))
#define FOUR(of, m, step) of(m), of((m) + (step)), of((m) + 2 * (step)), of((m) + 3 * (step))
#define ROW(m) ONE(m), ONE((m) + 1), ONE((m) + 2), ONE((m) + 3)
#define ROWS(m) FOUR(ROW, m, 4), FOUR(ROW, (m) + 16, 4)
    static const uint32_t orders[256] = {ROWS(0u),   ROWS(32u),  ROWS(64u),  ROWS(96u),
                                         ROWS(128u), ROWS(160u), ROWS(192u), ROWS(224u)};
#undef BIT
#undef ONE
#undef FOUR
#undef ROW
#undef ROWS
    return (vu)_mm256_permutevar8x32_epi32((__m256i)a,
                                           (__m256i)(orders[kept] >> 4 * lane_numbers()));
#elif LANES == 4
    vu packed = a;
    for (unsigned lane = 0, count = 0; lane < LANES; count += kept >> lane++ & 1)
        packed[count] = a[lane];
    return packed;
#else
    (void)kept;
    return a;
#endif
}

/* Lane i of square[k] goes to to[i * pitch + k]. */
LANE_INLINE void store_transposed(uint32_t *to, size_t pitch, const vu square[LANES])
{
#if LANES == 8
    __m256i pairs[8], fours[8];
    for (size_t k = 0; k < 8; k += 2) {
        pairs[k] = _mm256_unpacklo_epi32((__m256i)square[k], (__m256i)square[k + 1]);
        pairs[k + 1] = _mm256_unpackhi_epi32((__m256i)square[k], (__m256i)square[k + 1]);
    }
    for (size_t k = 0; k < 8; k += 2) {
        const size_t from = (k & 4) + k / 2 % 2;
        fours[k] = _mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
        fours[k + 1] = _mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
    }
    for (size_t k = 0; k < 4; k++) {
        store_u(to + k * pitch, (vu)_mm256_permute2x128_si256(fours[k], fours[k + 4], 0x20));
        store_u(to + (k + 4) * pitch, (vu)_mm256_permute2x128_si256(fours[k], fours[k + 4], 0x31));
    }
#elif LANES == 4
    for (size_t i = 0; i < 4; i++)
        store_u(to + i * pitch, (vu){square[0][i], square[1][i], square[2][i], square[3][i]});
#else
    (void)pitch;
    *to = *square;
#endif
}

#endif
