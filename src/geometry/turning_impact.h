/* When two hulls that travel and turn meet and part, within one tick, to the tolerance of lazy motion.
 *
 * There is no closed form, so this uses conservative advancement, as sweep.h does. That module serves the
 * solver, which needs manifolds and allows millimetres. This one uses exact distances.
 *
 * Times are seconds into the tick. Normals point from b to a. Shapes with no thickness are grown, as in
 * impact.h. */
#ifndef WEFT_GEOMETRY_TURNING_IMPACT_H
#define WEFT_GEOMETRY_TURNING_IMPACT_H

#include "geometry/impact.h"

typedef struct turning_pair {
    hull a, b; /* Turned as they are at time 0. Each turns about its origin. */
    cpFloat spin_a, spin_b;
    /* The place and velocity of a's origin relative to b's. `shift` is the place at `start`. */
    cpVect shift, velocity;
    cpFloat start, end;
    cpFloat tolerance;
} turning_pair;

static inline cpVect turning_shift(const turning_pair *p, cpFloat time) {
    return cpvadd(p->shift, cpvmult(p->velocity, time - p->start));
}

/* The result's point is relative to b's origin. */
separation turning_distance(const turning_pair *p, cpFloat time);
/* How far a lies beyond b along a unit vector. */
cpFloat turning_height(const turning_pair *p, cpVect normal, cpFloat time);
/* How fast the hulls approach each other at a point of b. */
cpFloat turning_approach(const turning_pair *p, separation at, cpFloat time);

typedef struct turning_sink {
    cpFloat time;
    cpFloat apart; /* The last time before `time` when the hulls were more than the tolerance apart, or -1. */
} turning_sink;

/* The first time, from `from` to the end, when the hulls overlap by `depth`. The search may miss an overlap
 * that is less than half a tolerance deeper. */
bool turning_find_sink(const turning_pair *p, cpFloat from, cpFloat depth, turning_sink *out);
/* When the hulls touch, between a time when they are apart and one when they overlap. Either of those times
 * may be the earlier. */
cpFloat turning_find_touch(const turning_pair *p, cpFloat apart, cpFloat overlapping);
/* The first time from `from` when the hulls do not overlap. INFINITY if that is after the end. */
cpFloat turning_find_parting(const turning_pair *p, cpFloat from);

#endif
