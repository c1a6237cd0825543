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

static inline rounded_box rounded_box_of(const world_scale *scale, const proxy *p, const trajectory *t,
                                         instant now) {
    cpBB box = proxy_vertex_bounds(p, p->flags & PROXY_TURNS ? t->rotation : cpvzero);
    cpVect position = trajectory_position(t, now, scale->dt),
           half = {(box.r - box.l) / 2, (box.t - box.b) / 2};
    cpFloat magnitude = fabs(box.l) + fabs(box.b) + half.x + half.y + fabs(position.x) + fabs(position.y) +
                        fabs(t->origin.x) + fabs(t->origin.y);
    return (rounded_box){cpvadd(cpv(box.l + half.x, box.b + half.y), position), half, t->velocity,
                         p->radius + 2 * scale->tolerance + 16 * DBL_EPSILON * magnitude};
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
