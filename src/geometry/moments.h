/* The moments of a hull's area, from which a body gets its centre of mass and its moment of inertia. */
#ifndef WEFT_GEOMETRY_MOMENTS_H
#define WEFT_GEOMETRY_MOMENTS_H

#include "geometry/hull.h"

/* Integrals over an area: of 1, of the position, and of its square. */
typedef struct moments {
    cpFloat area;
    cpVect first;
    cpFloat second;
} moments;

/* The moments about `origin`, with the rounded rim included. */
moments hull_moments(hull h, cpVect origin);
/* `part` is taken about the point `at`. */
static inline void moments_add(moments *sum, moments part, cpVect at) {
    sum->area += part.area;
    sum->first = cpvadd(sum->first, cpvadd(part.first, cpvmult(at, part.area)));
    sum->second += part.second + 2 * cpvdot(at, part.first) + part.area * cpvlengthsq(at);
}

static inline moments moments_scaled(moments m, cpFloat factor) {
    return (moments){m.area * factor, cpvmult(m.first, factor), m.second * factor};
}

#endif
