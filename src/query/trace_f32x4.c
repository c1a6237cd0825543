/* The ray kernel for SSE2 and NEON. SSE2 has no minimum of words, so child keys are kept as floats. */
#include "query/child_key.h"

typedef struct child_keys {
    f32x4 halves[2];
} child_keys;

static const i32x4 SLOTS[2] = {{0, 1, 2, 3}, {4, 5, 6, 7}};

/* Beyond every limit, yet a slot in its low bits does not make this value a NaN. */
#define FAR_ALPHA 2.0F

KERNEL_STEP void child_keys_none(child_keys *all) {
    all->halves[0] = all->halves[1] = f32x4_of(FAR_ALPHA);
}

KERNEL_STEP void child_keys_test(child_keys *all, const slabs *s, const tree_node *node) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        f32x4 alphas = f32x4_min(entry_alphas(s, node, half), f32x4_of(FAR_ALPHA));
        all->halves[half] = (f32x4)(((i32x4)alphas & ~CHILD_KEY_SLOT) | SLOTS[half]);
    }
}

KERNEL_STEP child_key child_keys_least(const child_keys *all) {
    return ((u32x4)f32x4_least(f32x4_min(all->halves[0], all->halves[1])))[0];
}

KERNEL_STEP void child_keys_use(child_keys *all, unsigned slot) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        i32x4 used = SLOTS[half] == (int32_t)slot;
        all->halves[half] = f32x4_max(all->halves[half], (f32x4)(used & (i32x4)f32x4_of(FAR_ALPHA)));
    }
}

#include "query/trace_kernel.h"

void trace_rays_f32x4(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                      size_t count) {
    trace_batch(t, rays, callers, hits, count);
}
