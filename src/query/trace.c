/* Chooses the ray kernel. */
#include "query/child_key.h"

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

void trace_rays(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                size_t count) {
    ray_kernel *kernel = t->simd == SIMD_SCALAR ? trace_rays_scalar : trace_rays_f32x4;
#ifdef __x86_64__
    if (t->simd == SIMD_AVX2)
        kernel = trace_rays_avx2;
#endif
    kernel(t, rays, askers, hits, count);
}
