/* Each *_kernel.c file is compiled twice, and defines NAME_portable or NAME_simd. */
#ifndef FWI_CPU_H
#define FWI_CPU_H

#include <stdbool.h>

#define FWI_DECLARE_KERNEL(type, name, parameters)                                                 \
    type name##_portable parameters;                                                               \
    type name##_simd parameters

#define FWI_PICK_KERNEL(simd, name) ((simd) ? name##_simd : name##_portable)

static inline bool fwi_cpu_has_simd(void)
{
#if defined(__GNUC__) && defined(__x86_64__)
    unsigned zeros; /* without LZCNT this runs as BSR, and gives 0 */
    __asm__("lzcnt %1, %0" : "=r"(zeros) : "r"(1u) : "cc");
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && zeros == 31;
#elif defined(__GNUC__) && defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

#endif
