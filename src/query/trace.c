/* Chooses the ray kernel. */
#include "query/child_key.h"

void trace_rays(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                size_t count) {
    ray_kernel *kernel = t->simd == SIMD_SCALAR ? trace_rays_scalar : trace_rays_f32x4;
#if SIMD_BUILDS_AVX2
    if (t->simd == SIMD_AVX2)
        kernel = trace_rays_avx2;
#endif
    kernel(t, rays, callers, hits, count);
}
