/* The ray kernel with one box tested at a time. */
#include "query/child_key.h"

typedef struct tickets {
    ticket each[TREE_WIDTH];
} tickets;

KERNEL_STEP void tickets_none(tickets *all) {
    memset(all, 0xFF, sizeof *all);
}

KERNEL_STEP void tickets_issue(tickets *all, const slabs *s, const tree_node *node) {
    for (unsigned slot = 0; slot < TREE_WIDTH; slot++) {
        float at[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            at[i] = slab_side(s, node, i)[slot] * s->scales[i] + s->offsets[i];
        float enter = at[0] > at[1] ? at[0] : at[1];
        float leave = at[2] < at[3] ? at[2] : at[3];
        enter = enter > EARLIEST_ALPHA ? enter : EARLIEST_ALPHA;
        all->each[slot] = ticket_for(enter, slot) | -(ticket)(enter > leave);
    }
}

KERNEL_STEP ticket tickets_least(const tickets *all) {
    ticket least = all->each[0];
    for (unsigned slot = 1; slot < TREE_WIDTH; slot++)
        least = all->each[slot] < least ? all->each[slot] : least;
    return least;
}

KERNEL_STEP void tickets_use(tickets *all, unsigned slot) {
    all->each[slot] = UINT32_MAX;
}

#include "query/trace_kernel.h"

void trace_rays_scalar(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                       size_t count) {
    trace_batch(t, rays, askers, hits, count);
}
