/* The ray kernel for SSE2 and NEON. */
#include "collision/trace_lane.h"

static inline ticket *push_crossed(const slabs *s, const tree_node *node, uint32_t place, ticket *top) {
    union {
        quad quads[2];
        float each[TREE_WIDTH];
    } alphas;
    unsigned slots = slots_crossed(s, node, alphas.quads);
    return push_sorted(top, slots, alphas.each, place);
}

static inline ticket *drop_useless(const slabs *s, ticket *top) {
    for (;; top -= TREE_WIDTH) {
        quad_int low;
        quad_int high;
        memcpy(&low, top - TREE_WIDTH, sizeof low);
        memcpy(&high, top - TREE_WIDTH / 2, sizeof high);
        unsigned useful = quad_bits(low <= last_useful_ticket(s), high <= last_useful_ticket(s));
        if (useful)
            return top - __builtin_clz(useful << 24);
    }
}

#define vertex_sides sides_of
#include "collision/trace_kernel.h"

void trace_rays_quad(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                     size_t count) {
    trace_by_turns(t, rays, askers, hits, count);
}
