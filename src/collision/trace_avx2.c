/* The ray kernel for AVX2 with FMA. Only the box test fuses: the doubles round as at every other level. */
#include "collision/trace_lane.h"

#ifdef __x86_64__
#include <immintrin.h>

static inline __m256 side_alphas(const slabs *s, const tree_node *node, int i) {
    return _mm256_fmadd_ps(_mm256_load_ps(node->sides[s->sides[i]]), _mm256_set1_ps(s->scales[i]),
                           _mm256_set1_ps(s->offsets[i]));
}

/* One layer of a sorting network. Lanes in the mask get the lesser of each pair. */
#define EXCHANGE(tickets, partners, mask) \
    _mm256_blend_epi32(_mm256_max_epi32(tickets, partners), _mm256_min_epi32(tickets, partners), mask)

/* Greatest first. It takes about six cycles of throughput, which is less than one wrong guess at a branch. */
static inline __m256i sorted(__m256i t) {
    t = EXCHANGE(t, _mm256_shuffle_epi32(t, _MM_SHUFFLE(2, 3, 0, 1)), 0xAA);
    t = EXCHANGE(t, _mm256_shuffle_epi32(t, _MM_SHUFFLE(0, 1, 2, 3)), 0xCC);
    t = EXCHANGE(t, _mm256_shuffle_epi32(t, _MM_SHUFFLE(2, 3, 0, 1)), 0xAA);
    __m256i reversed = _mm256_shuffle_epi32(t, _MM_SHUFFLE(0, 1, 2, 3));
    t = EXCHANGE(t, _mm256_permute2x128_si256(reversed, reversed, 1), 0xF0);
    t = EXCHANGE(t, _mm256_shuffle_epi32(t, _MM_SHUFFLE(1, 0, 3, 2)), 0xCC);
    return EXCHANGE(t, _mm256_shuffle_epi32(t, _MM_SHUFFLE(2, 3, 0, 1)), 0xAA);
}

static inline ticket *push_crossed(const slabs *s, const tree_node *node, uint32_t place, ticket *top) {
    __m256 enter =
        _mm256_max_ps(_mm256_max_ps(side_alphas(s, node, 0), side_alphas(s, node, 1)), _mm256_setzero_ps());
    __m256 minus_leave = _mm256_max_ps(_mm256_max_ps(side_alphas(s, node, 2), side_alphas(s, node, 3)),
                                       _mm256_set1_ps(-s->limit));
    __m256 missed =
        _mm256_cmp_ps(_mm256_mul_ps(enter, _mm256_set1_ps(ALPHA_SLACK - 1)), minus_leave, _CMP_LT_OQ);
    __m256i places =
        _mm256_or_si256(_mm256_set1_epi32((int)place), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256i tickets = _mm256_and_si256(_mm256_castps_si256(enter), _mm256_set1_epi32(~TICKET_PLACE_MASK));
    /* A miss becomes -1, which sorts last and is left above the top. */
    tickets = _mm256_or_si256(_mm256_or_si256(tickets, places), _mm256_castps_si256(missed));
    _mm256_storeu_si256((__m256i *)top, sorted(tickets));
    return top + TREE_WIDTH - __builtin_popcount((unsigned)_mm256_movemask_ps(missed));
}

static inline ticket *drop_useless(const slabs *s, ticket *top) {
    for (;; top -= TREE_WIDTH) {
        __m256i useless = _mm256_cmpgt_epi32(_mm256_loadu_si256((const __m256i *)(top - TREE_WIDTH)),
                                             _mm256_set1_epi32(last_useful_ticket(s)));
        unsigned useful = ~(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(useless)) << 24;
        if (useful)
            return top - __builtin_clz(useful);
    }
}

#define vertex_sides sides_of
#include "collision/trace_kernel.h"

void trace_rays_avx2(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                     size_t count) {
    trace_by_turns(t, rays, askers, hits, count);
}
#endif
