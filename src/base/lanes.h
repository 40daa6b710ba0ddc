/*
 * The vocabulary of kernels: `vf` and `vu` are LANES floats or uint32_t, and take C's operators.
 *
 * With AVX2 there are 8 lanes, with NEON 4, and in portable C one. Every operation is exactly
 * rounded and works lane by lane, so one kernel source gives the same bits on all three.
 */
#ifndef FWI_LANES_H
#define FWI_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef FWI_SIMD_BUILD
#define FWI_KERNEL(name) name##_simd
#else
#define FWI_KERNEL(name) name##_portable
#endif

#ifdef __GNUC__
#define LANE_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect((condition) != 0, 1)
#else
#define LANE_INLINE static inline
#define OUT_OF_LINE static
#define LIKELY(condition) (condition)
#endif

#if defined(FWI_SIMD_BUILD) && defined(__GNUC__) &&                                                \
    (defined(__AVX2__) || defined(FWI_AVX2_BY_PRAGMA))
#include <immintrin.h>
#define LANES 8
#elif defined(FWI_SIMD_BUILD) && defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>
#define LANES 4
#else
#define LANES 1
#endif

#if LANES == 1
typedef float vf;
typedef uint32_t vu;
#else
typedef float vf __attribute__((vector_size(4 * LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
#endif

/* Put it on arrays that are read in whole vectors, so that no vector straddles two cache lines. */
#define LANE_ALIGNED _Alignas(vf)

/* clang-format off */
#if LANES == 8
#define BY_TARGET(avx2, neon, portable) avx2
#elif LANES == 4
#define BY_TARGET(avx2, neon, portable) neon
#else
#define BY_TARGET(avx2, neon, portable) portable
#endif

LANE_INLINE vf splat(float a) { return BY_TARGET(_mm256_set1_ps(a), vdupq_n_f32(a), a); }
LANE_INLINE vu splat_u(uint32_t a) { return (vu){0} + a; }
LANE_INLINE vf vsqrt(vf a) { return BY_TARGET(_mm256_sqrt_ps(a), vsqrtq_f32(a), sqrtf(a)); }
LANE_INLINE vf vfloor(vf a) { return BY_TARGET(_mm256_floor_ps(a), vrndmq_f32(a), floorf(a)); }
LANE_INLINE vf vabs(vf a) { return BY_TARGET(_mm256_andnot_ps(splat(-0.0f), a), vabsq_f32(a), fabsf(a)); }

/* NEON's own minimum and maximum order -0 and 0 differently from the other two. */
LANE_INLINE vf vmin(vf a, vf b) { return BY_TARGET(_mm256_min_ps(a, b), vbslq_f32(vcltq_f32(a, b), a, b), a < b ? a : b); }
LANE_INLINE vf vmax(vf a, vf b) { return BY_TARGET(_mm256_max_ps(a, b), vbslq_f32(vcgtq_f32(a, b), a, b), a > b ? a : b); }

/* Both treat the integer as signed. `to_int` truncates, and needs a value that fits. */
LANE_INLINE vf to_float(vu a) { return BY_TARGET(_mm256_cvtepi32_ps((__m256i)a), vcvtq_f32_s32((int32x4_t)a), (float)(int32_t)a); }
LANE_INLINE vu to_int(vf a) { return (vu)BY_TARGET(_mm256_cvttps_epi32(a), vcvtq_s32_f32(a), (int32_t)a); }

/* Bit i is set if lane i is not negative. */
LANE_INLINE unsigned lanes_not_negative(vf a)
{
    return BY_TARGET((unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, splat(0), _CMP_GE_OQ)),
                     vaddvq_u32(vandq_u32(vcgezq_f32(a), (uint32x4_t){1, 2, 4, 8})), a >= 0);
}

/* Bit i is set if lane i is not 0. */
LANE_INLINE unsigned lanes_not_zero(vu a)
{
    return BY_TARGET(255u ^ (unsigned)_mm256_movemask_ps((__m256)(a == 0)),
                     vaddvq_u32(vandq_u32(vtstq_u32(a, a), (uint32x4_t){1, 2, 4, 8})), a != 0);
}

LANE_INLINE vf load(const float *from) { vf a; memcpy(&a, from, sizeof a); return a; }
LANE_INLINE vu load_u(const uint32_t *from) { vu a; memcpy(&a, from, sizeof a); return a; }
LANE_INLINE void store(float *to, vf a) { memcpy(to, &a, sizeof a); }
LANE_INLINE void store_u(uint32_t *to, vu a) { memcpy(to, &a, sizeof a); }

LANE_INLINE vu bits_of(vf a) { vu bits; memcpy(&bits, &a, sizeof a); return bits; }
LANE_INLINE vf float_of(vu bits) { vf a; memcpy(&a, &bits, sizeof a); return a; }

/* All ones in each lane where the comparison holds, and else 0. */
LANE_INLINE vu lanes_greater(vf a, vf b) { return BY_TARGET((vu)(a > b), (vu)(a > b), 0u - (a > b)); }
LANE_INLINE vu lanes_equal(vu a, uint32_t b) { return BY_TARGET((vu)(a == b), (vu)(a == b), 0u - (a == b)); }

/* Takes `a` in the lanes where `mask` is all ones, and `b` where it is 0. */
LANE_INLINE vu choose_u(vu mask, vu a, vu b) { return (a & mask) | (b & ~mask); }

LANE_INLINE vf lerp(vf a, vf b, vf t) { return a + (b - a) * t; }
LANE_INLINE vf saturate(vf a) { return vmin(vmax(a, splat(0)), splat(1)); }
/* clang-format on */

/* Separate loads, since a processor's own gather is slower on many. */
#if LANES == 8
#define GATHERED(type, from, at)                                                                   \
    ((type){(from)[(at)[0]], (from)[(at)[1]], (from)[(at)[2]], (from)[(at)[3]], (from)[(at)[4]],   \
            (from)[(at)[5]], (from)[(at)[6]], (from)[(at)[7]]})
#elif LANES == 4
#define GATHERED(type, from, at)                                                                   \
    ((type){(from)[(at)[0]], (from)[(at)[1]], (from)[(at)[2]], (from)[(at)[3]]})
#else
#define GATHERED(type, from, at) ((from)[(at)[0]])
#endif

/* Each lane reads the entry at its own index. */
LANE_INLINE vu gather_u(const uint32_t *words, vu indices)
{
    uint32_t at[LANES];
    store_u(at, indices);
    return GATHERED(vu, words, at);
}

LANE_INLINE vf gather(const float *values, vu indices)
{
    uint32_t at[LANES];
    store_u(at, indices);
    return GATHERED(vf, values, at);
}

/* The least of the lanes. Between -0 and 0 it may be either. */
LANE_INLINE float least_lane(vf a)
{
#if LANES == 8
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
#elif LANES == 4
    return vminvq_f32(a);
#else
    return a;
#endif
}

/* 0 at `from`, 1 at `to`, and smooth between. */
LANE_INLINE vf ramp(float from, float to, vf a)
{
    const vf t = saturate((a - from) * (1 / (to - from)));
    return t * t * (3.0f - 2.0f * t);
}

LANE_INLINE void prefetch(const void *place)
{
#ifdef __GNUC__
    __builtin_prefetch(place);
#else
    (void)place;
#endif
}

/* Rounds a count up to whole vectors. */
LANE_INLINE uint32_t whole_lanes(uint32_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

#endif
