/* A course against a node's boxes, in floats.
 *
 * The test only has to be conservative: it may pass a box that the course misses, and may put it too early,
 * but never the reverse. So it may differ between machines while answers do not. Errors in proportion to the
 * origin are covered by widening the course, and errors in proportion to alpha by ALPHA_SLACK. */
#ifndef WEFT_COLLISION_SLABS_H
#define WEFT_COLLISION_SLABS_H

#include "collision/course.h"
#include "collision/tree_node.h"

#define ALPHA_SLACK 0x1p-20F

/* Side i, times scales[i], plus offsets[i], is the alpha of entering a slab for i 0 and 1, and minus the
 * alpha of leaving it for 2 and 3. No scale is infinite or zero, so there is never a NaN. */
typedef struct slabs {
    quad scales, offsets;
    uint32_t sides[4]; /* Which of the node's. */
    float limit;       /* No box beyond this alpha matters. */
} slabs;

static inline float limit_at(cpFloat alpha) {
    return (float)alpha * (1 + ALPHA_SLACK) + 1e-30F;
}

/* The limits on the sides of a box that may meet the course at its start. extents: how far what travels
 * reaches to the right, up, to the left and down. */
static inline quad start_limits(const course *k, quad extents) {
    quad from = {(float)k->from.x, (float)k->from.y, (float)-k->from.x, (float)-k->from.y};
    /* Sweeps grow thin shapes by two tolerances, and count a start within one more as touching. */
    float margin = (float)(4 * (k->tracer->tolerance + k->blur) + 1e-15);
    return from + (extents + ((quad_abs(from) + quad_abs(extents)) * 0x1.8p-22F + margin));
}

static inline void slabs_begin(slabs *s, const course *k, quad extents) {
    quad step = {(float)k->step.x, (float)k->step.y, (float)k->step.x, (float)k->step.y};
    quad limits = start_limits(k, extents);
    quad_int backward = step < 0;
    s->scales = 1 / quad_max(quad_abs(step), quad_of(1e-18F));
    s->offsets = -(quad)quad_pick(backward, (quad_int)quad_swap_halves(limits), (quad_int)limits) * s->scales;
    quad_int sides = (quad_int){0, 1, 2, 3} ^ (backward & 2);
    for (int i = 0; i < 4; i++)
        s->sides[i] = (uint32_t)sides[i];
    s->limit = limit_at(1);
}

/* Returns the slots that the course may meet, and stores when: never below 0. */
static inline unsigned slots_crossed(const slabs *s, const tree_node *node, quad alphas[2]) {
    quad_int crossed[2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        quad at[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            at[i] = node->side_quads[s->sides[i]][half] * s->scales[i] + s->offsets[i];
        alphas[half] = quad_max(quad_max(at[0], at[1]), quad_of(0));
        crossed[half] =
            alphas[half] * (ALPHA_SLACK - 1) >= quad_max(quad_max(at[2], at[3]), quad_of(-s->limit));
    }
    return quad_bits(crossed[0], crossed[1]);
}

#endif
