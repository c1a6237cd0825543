/* A rough test that spares the exact one most of a proxy's neighbours. It affects no result: it passes
 * every pair that comes within a few tolerances of touching. */
#ifndef WEFT_LAZY_CULL_H
#define WEFT_LAZY_CULL_H

#include "bodies/horizon.h"

#include <float.h>
#include <math.h>

/* A box grown by a radius, in motion: exact for circles, and for upright boxes and capsules. */
typedef struct rounded_box {
    cpVect centre, half, velocity;
    cpFloat radius;
} rounded_box;

static inline rounded_box rounded_box_of(const world_scale *scale, const proxy *c, instant now) {
    cpVect low = c->vertices[0], high = low, shift = proxy_shift(c, now, scale->dt);
    for (uint32_t i = 1; i < c->vertex_count; i++) {
        low = cpv(cpfmin(low.x, c->vertices[i].x), cpfmin(low.y, c->vertices[i].y));
        high = cpv(cpfmax(high.x, c->vertices[i].x), cpfmax(high.y, c->vertices[i].y));
    }
    cpVect half = cpvmult(cpvsub(high, low), 0.5);
    cpFloat magnitude = fabs(low.x) + fabs(low.y) + fabs(shift.x) + fabs(shift.y) + half.x + half.y;
    return (rounded_box){cpvadd(cpvadd(low, half), shift), half, c->velocity,
                         c->radius + 2 * scale->tolerance + 16 * DBL_EPSILON * magnitude};
}

/* Whether a's path over the next seconds, as b sees it, keeps clear of b along x, along y or sideways. */
static inline bool rounded_boxes_stay_apart(const rounded_box *a, const rounded_box *b, cpFloat seconds) {
    cpVect velocity = cpvsub(a->velocity, b->velocity), halfway = cpvmult(velocity, seconds / 2);
    cpVect offset = cpvsub(a->centre, b->centre), half = cpvadd(a->half, b->half);
    cpFloat radius = a->radius + b->radius + 16 * DBL_EPSILON * (fabs(halfway.x) + fabs(halfway.y));
    cpFloat beyond_x = cpfmax(0, fabs(offset.x + halfway.x) - fabs(halfway.x) - half.x);
    cpFloat beyond_y = cpfmax(0, fabs(offset.y + halfway.y) - fabs(halfway.y) - half.y);
    cpFloat aside = fabs(cpvcross(velocity, offset)) - half.x * fabs(velocity.y) - half.y * fabs(velocity.x);
    return (beyond_x * beyond_x + beyond_y * beyond_y > radius * radius) |
           (aside * fabs(aside) > radius * radius * cpvlengthsq(velocity));
}

#endif
