/* A rough test that rejects most of a proxy's neighbours before the exact test. It affects no result: it
 * passes every pair that comes within a few tolerances of touching. */
#ifndef WEFT_LAZY_CULL_H
#define WEFT_LAZY_CULL_H

#include "bodies/leaf_boxes.h"
#include "platform/f64x2.h"

#include <float.h>
#include <math.h>

/* A box grown by a radius, in motion: exact for circles, and for upright boxes and capsules. */
typedef struct rounded_box {
    f64x2 centre, half, velocity;
    cpFloat radius;
} rounded_box;

static inline __attribute__((always_inline)) rounded_box
rounded_box_of(const world_scale *scale, const proxy *p, const trajectory *t, instant now) {
    f64x2 centre = f64x2_load(p->vertices), half = {0, 0};
    cpFloat radius = p->radius;
    if (proxy_spins(p)) {
        centre = half;
        radius += proxy_arm(p);
    } else if (p->vertex_count > 1 || (p->flags & PROXY_TURNS)) {
        cpBB box = proxy_vertex_bounds(p, t->rotation);
        half = (f64x2){box.r - box.l, box.t - box.b} / 2;
        centre = (f64x2){box.l, box.b} + half;
    }
    f64x2 origin = f64x2_load(&t->origin), velocity = f64x2_load(&t->velocity);
    f64x2 position = origin + velocity * seconds_between(t->start, now, scale->dt);
    f64x2 magnitudes = (f64x2_abs(centre) + 2 * half) + (f64x2_abs(position) + f64x2_abs(origin));
    return (rounded_box){centre + position, half, velocity,
                         radius + 2 * scale->tolerance + 16 * DBL_EPSILON * (magnitudes[0] + magnitudes[1])};
}

/* Whether a's path over the next seconds, as b sees it, keeps clear of b along x, along y or sideways. */
static inline bool rounded_boxes_stay_apart(const rounded_box *a, const rounded_box *b, cpFloat seconds) {
    f64x2 velocity = a->velocity - b->velocity, halfway = velocity * (seconds / 2);
    f64x2 offset = a->centre - b->centre, half = a->half + b->half;
    f64x2 inward = f64x2_min(f64x2_abs(halfway) + half - f64x2_abs(offset + halfway), (f64x2){0, 0});
    f64x2 squares = f64x2_sums(inward * inward, velocity * velocity);
    f64x2 sizes = f64x2_sums(f64x2_abs(halfway), half * f64x2_abs(f64x2_swapped(velocity)));
    cpFloat radius = a->radius + b->radius + 16 * DBL_EPSILON * sizes[0];
    cpFloat lateral = fabs(f64x2_crosses(velocity, offset, offset)[0]) - sizes[1];
    return (squares[0] > radius * radius) | (lateral * fabs(lateral) > radius * radius * squares[1]);
}

#endif
