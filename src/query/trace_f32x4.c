/* The ray kernel for SSE2 and NEON. SSE2 has no minimum of words, so tickets are kept as floats. */
#include "query/child_key.h"

typedef struct tickets {
    quad halves[2];
} tickets;

static const quad_int SLOTS[2] = {{0, 1, 2, 3}, {4, 5, 6, 7}};

/* Beyond every limit, yet a slot in its low bits does not make it a NaN. */
#define FAR_ALPHA 2.0F

KERNEL_STEP void tickets_none(tickets *all) {
    all->halves[0] = all->halves[1] = quad_of(FAR_ALPHA);
}

KERNEL_STEP void tickets_issue(tickets *all, const slabs *s, const tree_node *node) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        quad alphas = quad_min(entry_alphas(s, node, half), quad_of(FAR_ALPHA));
        all->halves[half] = (quad)(((quad_int)alphas & ~TICKET_SLOT) | SLOTS[half]);
    }
}

KERNEL_STEP ticket tickets_least(const tickets *all) {
    return ((quad_word)quad_least(quad_min(all->halves[0], all->halves[1])))[0];
}

KERNEL_STEP void tickets_use(tickets *all, unsigned slot) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        quad_int used = SLOTS[half] == (int32_t)slot;
        all->halves[half] = quad_max(all->halves[half], (quad)(used & (quad_int)quad_of(FAR_ALPHA)));
    }
}

#include "query/trace_kernel.h"

void trace_rays_quad(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                     size_t count) {
    trace_batch(t, rays, askers, hits, count);
}
