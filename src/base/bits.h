/* Rows of 32 bits, for kernels. */
#ifndef FWI_BITS_H
#define FWI_BITS_H

#include "base/lanes.h"

LANE_INLINE uint32_t count_bits(uint32_t bits)
{
#if LANES > 1
    return (uint32_t)__builtin_popcount(bits);
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#endif
}

/* These two are undefined if no bit is set. */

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

LANE_INLINE uint32_t leading_zeros(uint32_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_clz(bits);
#else
    uint32_t n = 0;
    while (!(bits << n >> 31))
        n++;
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

/* Bit i is set if values[i] is `value`, for 32 of them. */
LANE_INLINE uint32_t bits_equal_to(const uint16_t *values, uint16_t value)
{
    uint16_t repeated[32];
    for (size_t k = 0; k < 32; k++)
        repeated[k] = value;
    return equal_bits(values, repeated);
}

enum { LONGEST_CODE_TABLE = 128 };

/*
 * Looks up the codes of 32 values. Entries of `codes` from `count` on must be 0, and a value beyond
 * the table has the code 0. Bit i of out[k] is bit 7 - k of the code of values[i].
 */
LANE_INLINE void code_bits(const uint16_t *values, const uint8_t codes[LONGEST_CODE_TABLE],
                           uint32_t count, uint32_t out[4])
{
#if LANES == 8
    const __m256i most = _mm256_set1_epi16(UINT8_MAX);
    __m256i found = {0};
    __m256i bytes = _mm256_permute4x64_epi64(
        _mm256_packus_epi16(
            _mm256_min_epu16(_mm256_loadu_si256((const void *)values), most),
            _mm256_min_epu16(_mm256_loadu_si256((const void *)(values + 16)), most)),
        0xd8);
    for (uint32_t first = 0; first < count; first += 16) {
        /* An index of 16 or more gets its top bit, which selects 0. */
        found |= _mm256_shuffle_epi8(
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(codes + first))),
            _mm256_adds_epu8(bytes, _mm256_set1_epi8(0x70)));
        bytes = _mm256_sub_epi8(bytes, _mm256_set1_epi8(16));
    }
    for (int k = 0; k < 4; k++, found = _mm256_add_epi8(found, found))
        out[k] = (uint32_t)_mm256_movemask_epi8(found);
#elif LANES == 4
    const uint8x8_t weights = {1, 2, 4, 8, 16, 32, 64, 128};
    memset(out, 0, 4 * sizeof *out);
    for (size_t i = 0; i < 32; i += 8) {
        const uint8x8_t bytes = vqmovn_u16(vld1q_u16(values + i));
        uint8x8_t found = {0};
        for (uint32_t first = 0; first < count; first += 16)
            found |= vqtbl1_u8(vld1q_u8(codes + first), bytes - (uint8_t)first);
        for (int k = 0; k < 4; k++)
            out[k] |= (uint32_t)vaddv_u8(vtst_u8(found, vdup_n_u8((uint8_t)(0x80 >> k))) & weights)
                      << i;
    }
#else
    memset(out, 0, 4 * sizeof *out);
    for (size_t i = 0; i < 32; i++)
        for (int k = 0; values[i] < count && k < 4; k++)
            out[k] |= (uint32_t)(codes[values[i]] >> (7 - k) & 1) << i;
#endif
}

/* Bit i is set if rows[i] lacks bit x, for LANES rows. */
LANE_INLINE unsigned lanes_without_bit(const uint32_t *rows, size_t x)
{
#if LANES == 8
#define FOUR(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
    /* Broadcasting a word to all lanes is free only if the word comes from memory. */
    static const uint32_t bits[32] = {FOUR(0),  FOUR(4),  FOUR(8),  FOUR(12),
                                      FOUR(16), FOUR(20), FOUR(24), FOUR(28)};
#undef FOUR
    return (unsigned)_mm256_movemask_ps((__m256)((load_u(rows) & bits[x]) == 0));
#else
    return lanes_not_zero(~load_u(rows) & 1u << x);
#endif
}

#endif
