/* The ray kernel with one box tested at a time. */
#include "collision/trace_lane.h"

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline ticket *push_crossed(const slabs *s, const tree_node *node, uint32_t place, ticket *top) {
    float alphas[TREE_WIDTH];
    unsigned slots = 0;
    for (unsigned slot = 0; slot < TREE_WIDTH; slot++) {
        float at[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            at[i] = node->sides[s->sides[i]][slot] * s->scales[i] + s->offsets[i];
        alphas[slot] = greater(greater(at[0], at[1]), 0);
        slots |= (unsigned)(alphas[slot] * (ALPHA_SLACK - 1) >= greater(greater(at[2], at[3]), -s->limit))
                 << slot;
    }
    return push_sorted(top, slots, alphas, place);
}

static inline ticket *drop_useless(const slabs *s, ticket *top) {
    while (top[-1] > last_useful_ticket(s))
        top--;
    return top;
}

#define vertex_sides sides_of
#include "collision/trace_kernel.h"

void trace_rays_scalar(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                       size_t count) {
    trace_by_turns(t, rays, askers, hits, count);
}
