/* The ray kernel with one box tested at a time. */
#include "query/child_key.h"

typedef struct child_keys {
    child_key each[TREE_WIDTH];
} child_keys;

KERNEL_STEP void child_keys_none(child_keys *all) {
    memset(all, 0xFF, sizeof *all);
}

KERNEL_STEP void child_keys_test(child_keys *all, const slabs *s, const tree_node *node) {
    for (unsigned slot = 0; slot < TREE_WIDTH; slot++) {
        float at[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            at[i] = slab_side(s, node, i)[slot] * s->scales[i] + s->offsets[i];
        float enter = at[0] > at[1] ? at[0] : at[1];
        float leave = at[2] < at[3] ? at[2] : at[3];
        enter = enter > EARLIEST_ALPHA ? enter : EARLIEST_ALPHA;
        all->each[slot] = child_key_for(enter, slot) | -(child_key)(enter > leave);
    }
}

KERNEL_STEP child_key child_keys_least(const child_keys *all) {
    child_key least = all->each[0];
    for (unsigned slot = 1; slot < TREE_WIDTH; slot++)
        least = all->each[slot] < least ? all->each[slot] : least;
    return least;
}

KERNEL_STEP void child_keys_use(child_keys *all, unsigned slot) {
    all->each[slot] = UINT32_MAX;
}

#include "query/trace_kernel.h"

void trace_rays_scalar(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                       size_t count) {
    trace_batch(t, rays, callers, hits, count);
}
