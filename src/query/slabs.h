/* A path against a node's boxes, in floats.
 *
 * The test only has to be conservative: it may pass a box that the path misses, and may give too early an
 * entry, but never the reverse. So the test may differ between machines while answers do not. Errors in
 * proportion to the origin are covered by widening the path, and errors in proportion to alpha by
 * ALPHA_SLACK. */
#ifndef WEFT_QUERY_SLABS_H
#define WEFT_QUERY_SLABS_H

#include "broadphase/tree_node.h"
#include "query/query_path.h"

#define ALPHA_SLACK 0x1p-20F
/* Boxes are entered no sooner than this. The value is above 0, so that a child key is never a subnormal
 * float, which a host may have asked the processor to flush. It is also below the alpha of any margin. */
#define EARLIEST_ALPHA 1e-35F

/* Side i, times scales[i], plus offsets[i], is the alpha of entering a slab for i 0 and 1, and of leaving it
 * for 2 and 3. No scale is infinite or zero, so there is never a NaN. */
typedef struct slabs {
    f32x4 scales, offsets;
    u32x4 sides; /* Where each side lies in a node, in bytes. */
} slabs;

/* No box that is entered after this can hold a hit at alpha or before. */
static inline float limit_at(cpFloat alpha) {
    return (float)(alpha + 1e-30);
}

/* The limits on the sides of a box that may meet the path at its start. extents: how far the moving shape
 * reaches to the right, up, to the left and down. */
static inline f32x4 start_limits(const query_path *k, f32x4 extents) {
    f32x4 from = f64x2_to_f32x4(k->from) * (f32x4){1, 1, -1, -1};
    /* Sweeps grow thin shapes by two tolerances, and count a start within one more as touching. */
    float margin = (float)(4 * (k->tracer->tolerance + k->error_bound) + 1e-15);
    return from + (extents + ((f32x4_abs(from) + f32x4_abs(extents)) * 0x1.8p-22F + margin));
}

static inline slabs slabs_of(const query_path *k, f32x4 extents) {
    static const f32x4 leanings = {1 - ALPHA_SLACK, 1 - ALPHA_SLACK, -1 - ALPHA_SLACK, -1 - ALPHA_SLACK};
    static const u32x4 forward_sides = {0, 1, 2, 3};
    f32x4 step = f64x2_to_f32x4(k->step);
    f32x4 limits = start_limits(k, extents);
    i32x4 backward = step < 0;
    f32x4 scales = leanings / f32x4_max(f32x4_abs(step), f32x4_of(1e-18F));
    limits = (f32x4)f32x4_pick(backward, (i32x4)f32x4_swap_halves(limits), (i32x4)limits);
    u32x4 sides = forward_sides ^ ((u32x4)backward & 2);
    return (slabs){scales, -limits * scales,
                   sides * (uint32_t)sizeof(float[TREE_WIDTH]) + (uint32_t)offsetof(tree_node, sides)};
}

static inline const float *slab_side(const slabs *s, const tree_node *node, int i) {
    return (const float *)((const unsigned char *)node + s->sides[i]);
}

/* When the path enters each of four boxes, or infinity. */
static inline f32x4 entry_alphas(const slabs *s, const tree_node *node, int half) {
    f32x4 at[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        at[i] = ((const f32x4 *)slab_side(s, node, i))[half] * s->scales[i] + s->offsets[i];
    f32x4 enter = f32x4_max(f32x4_max(at[0], at[1]), f32x4_of(EARLIEST_ALPHA));
    return f32x4_max(enter, (f32x4)((enter > f32x4_min(at[2], at[3])) & (i32x4)f32x4_of(INFINITY)));
}

#endif
