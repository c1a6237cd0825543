/* A course against a node's boxes, in floats.
 *
 * The test only has to be conservative: it may pass a box that the course misses, and may put it too early,
 * but never the reverse. So it may differ between machines while answers do not. Errors in proportion to the
 * origin are covered by widening the course, and errors in proportion to alpha by ALPHA_SLACK. */
#ifndef WEFT_QUERY_SLABS_H
#define WEFT_QUERY_SLABS_H

#include "broadphase/tree_node.h"
#include "query/query_path.h"

#define ALPHA_SLACK 0x1p-20F
/* Boxes are entered no sooner than this. It is above 0 so that a ticket is never a subnormal float, which a
 * host may have asked the processor to flush, and below the alpha of any margin. */
#define EARLIEST_ALPHA 1e-35F

/* Side i, times scales[i], plus offsets[i], is the alpha of entering a slab for i 0 and 1, and of leaving it
 * for 2 and 3. No scale is infinite or zero, so there is never a NaN. */
typedef struct slabs {
    quad scales, offsets;
    quad_word sides; /* Where each lies in a node, in bytes. */
} slabs;

/* No box that is entered after this can hold a hit at alpha or before. */
static inline float limit_at(cpFloat alpha) {
    return (float)(alpha + 1e-30);
}

/* The limits on the sides of a box that may meet the course at its start. extents: how far what travels
 * reaches to the right, up, to the left and down. */
static inline quad start_limits(const course *k, quad extents) {
    quad from = duo_quad(k->from) * (quad){1, 1, -1, -1};
    /* Sweeps grow thin shapes by two tolerances, and count a start within one more as touching. */
    float margin = (float)(4 * (k->tracer->tolerance + k->blur) + 1e-15);
    return from + (extents + ((quad_abs(from) + quad_abs(extents)) * 0x1.8p-22F + margin));
}

static inline slabs slabs_of(const course *k, quad extents) {
    static const quad leanings = {1 - ALPHA_SLACK, 1 - ALPHA_SLACK, -1 - ALPHA_SLACK, -1 - ALPHA_SLACK};
    static const quad_word forward_sides = {0, 1, 2, 3};
    quad step = duo_quad(k->step);
    quad limits = start_limits(k, extents);
    quad_int backward = step < 0;
    quad scales = leanings / quad_max(quad_abs(step), quad_of(1e-18F));
    limits = (quad)quad_pick(backward, (quad_int)quad_swap_halves(limits), (quad_int)limits);
    quad_word sides = forward_sides ^ ((quad_word)backward & 2);
    return (slabs){scales, -limits * scales,
                   sides * (uint32_t)sizeof(float[TREE_WIDTH]) + (uint32_t)offsetof(tree_node, sides)};
}

static inline const float *slab_side(const slabs *s, const tree_node *node, int i) {
    return (const float *)((const unsigned char *)node + s->sides[i]);
}

/* When the course enters each of four boxes, or infinity. */
static inline quad entry_alphas(const slabs *s, const tree_node *node, int half) {
    quad at[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        at[i] = ((const quad *)slab_side(s, node, i))[half] * s->scales[i] + s->offsets[i];
    quad enter = quad_max(quad_max(at[0], at[1]), quad_of(EARLIEST_ALPHA));
    return quad_max(enter, (quad)((enter > quad_min(at[2], at[3])) & (quad_int)quad_of(INFINITY)));
}

#endif
