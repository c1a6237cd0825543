#include "platform/simd.h"

#if defined(__x86_64__) && defined(__APPLE__)
#include <cpuid.h>

/* Not every toolchain for macOS has the table that __builtin_cpu_supports reads. */
static bool has_avx2_fma_and_bmi(void) {
    enum { SSE_AND_AVX_STATE = 6 }; /* The registers that the system must save. */
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_FMA, extended = bit_AVX2 | bit_BMI;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & extended) == extended;
}
#elif defined(__x86_64__)
static bool has_avx2_fma_and_bmi(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
}
#endif

bool simd_supported(simd_level level) {
#if defined(__x86_64__)
    if (level == SIMD_AVX2)
        return has_avx2_fma_and_bmi();
    return level == SIMD_SCALAR || level == SIMD_SSE2;
#elif defined(__aarch64__)
    return level == SIMD_SCALAR || level == SIMD_NEON;
#else
    return level == SIMD_SCALAR;
#endif
}

simd_level simd_best(void) {
    simd_level level = SIMD_LEVEL_COUNT - 1;
    while (!simd_supported(level))
        level--;
    return level;
}
