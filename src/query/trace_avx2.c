/* The ray kernel for AVX2 with FMA. Only the box test fuses: the doubles round as at every other level. */
#include "query/child_key.h"

#if SIMD_BUILDS_AVX2
#include <immintrin.h>

/* The top 16 bits of each alpha, because one instruction finds the least of eight such, and its place. */
typedef __m128i child_keys;

KERNEL_STEP void child_keys_none(child_keys *all) {
    *all = _mm_set1_epi16(-1);
}

/* GCC is not told that there is FMA, or GCC would fuse doubles too: see WeftFlags.cmake. */
KERNEL_STEP __m256 multiply_add(__m256 a, __m256 b, __m256 sum) {
#ifdef __FMA__
    return _mm256_fmadd_ps(a, b, sum);
#else
    __asm__("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(b), "xm"(a));
    return sum;
#endif
}

KERNEL_STEP __m256 side_alphas(const slabs *s, const tree_node *node, int i) {
    return multiply_add(_mm256_load_ps(slab_side(s, node, i)), _mm256_set1_ps(s->scales[i]),
                        _mm256_set1_ps(s->offsets[i]));
}

KERNEL_STEP void child_keys_test(child_keys *all, const slabs *s, const tree_node *node) {
    __m256 enter = _mm256_max_ps(side_alphas(s, node, 0), side_alphas(s, node, 1));
    __m256 leave = _mm256_min_ps(side_alphas(s, node, 2), side_alphas(s, node, 3));
    enter = _mm256_max_ps(enter, _mm256_set1_ps(EARLIEST_ALPHA));
    __m256 alphas = _mm256_or_ps(enter, _mm256_cmp_ps(enter, leave, _CMP_GT_OQ));
    __m256i tops = _mm256_srai_epi32(_mm256_castps_si256(alphas), 16);
    *all = _mm_packs_epi32(_mm256_castsi256_si128(tops), _mm256_extracti128_si256(tops, 1));
}

KERNEL_STEP child_key child_keys_least(const child_keys *all) {
    child_key slot_and_top = (child_key)_mm_cvtsi128_si32(_mm_minpos_epu16(*all));
    return slot_and_top << 16 | slot_and_top >> 16;
}

KERNEL_STEP void child_keys_use(child_keys *all, unsigned slot) {
    static const _Alignas(child_keys) int16_t marks[TREE_WIDTH][TREE_WIDTH] = {
        {-1}, {[1] = -1}, {[2] = -1}, {[3] = -1}, {[4] = -1}, {[5] = -1}, {[6] = -1}, {[7] = -1}};
    *all = _mm_or_si128(*all, *(const child_keys *)marks[slot]);
}

#include "query/trace_kernel.h"

void trace_rays_avx2(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                     size_t count) {
    trace_batch(t, rays, callers, hits, count);
}
#endif
