#include "platform/simd.h"

bool simd_supported(simd_level level) {
#if defined(__x86_64__)
    if (level == SIMD_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi");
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
