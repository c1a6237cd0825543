/* When two hulls that travel and turn first overlap by some depth: conservative advancement, after Brian
 * Mirtich's thesis (1996).
 *
 * Each step takes the axis that parts the hulls best, fixes it to one of them, and bounds the height of each
 * vertex of the other by a parabola. So a hull that pivots on a corner, or slides along a face, takes few
 * steps. Time runs from 0 to 1. */
#ifndef WEFT_GEOMETRY_SWEEP_H
#define WEFT_GEOMETRY_SWEEP_H

#include "geometry/manifold.h"

typedef struct swept_hull {
    faced_hull hull; /* At time 0. The hull turns about its origin. */
    cpVect travel;
    cpFloat turn;
    cpFloat arm; /* The distance from the origin to the farthest vertex. Read only if the hull turns. */
} swept_hull;

typedef struct swept_pair {
    swept_hull a, b;
    cpVect offset; /* From a's origin to b's, at time 0. */
    cpFloat bias;  /* For manifold_find. */
} swept_pair;

/* The most that a vertex moves by the turn. */
static inline cpFloat swept_hull_swing(const swept_hull *h) {
    return h->arm * cpfmin(fabs(h->turn), 2);
}

/* The travel of b relative to a. */
static inline cpVect swept_pair_travel(const swept_pair *p) {
    return cpvsub(p->b.travel, p->a.travel);
}

/* The most that the hulls' separation along a fixed normal can shrink. */
static inline cpFloat swept_pair_closing(const swept_pair *p, cpVect normal) {
    return swept_hull_swing(&p->a) + swept_hull_swing(&p->b) - cpvdot(swept_pair_travel(p), normal);
}

typedef struct sweep_hit {
    cpFloat time;
    manifold manifold; /* At that time, with its points relative to a's origin then. */
} sweep_hit;

/* The depths between which a sweep stops. 0 <= least < most. */
typedef struct sweep_depths {
    cpFloat least, most;
} sweep_depths;

/* True if the hulls come to overlap by `least` or more, and are still closing. False if they never overlap by
 * more than `most`. Either may be the answer in between. A turn so fast that it cannot be followed counts as
 * a hit. `start` is their manifold at time 0. */
bool sweep_find(const swept_pair *p, const manifold *start, sweep_depths depths, sweep_hit *out);

/* False if the hulls are farther apart than `within` at that time. */
bool sweep_manifold_at(const swept_pair *p, cpFloat time, cpFloat within, manifold *out);

/* The hulls' separation along a normal, at time 1. */
cpFloat sweep_final_separation(const swept_pair *p, cpVect normal);

#endif
