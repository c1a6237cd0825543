/* Which way three points turn, without error, so that no two answers contradict each other. The method is
 * Shewchuk's, from "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates". */
#ifndef WEFT_GEOMETRY_ORIENTATION_H
#define WEFT_GEOMETRY_ORIENTATION_H

#include <float.h>
#include <weft/base.h>

int exact_orientation(cpVect a, cpVect b, cpVect c);

/* 1 for a left turn, -1 for a right turn, 0 on a line. A coordinate is 0, or from SHORTEST_LENGTH to
 * WEFT_MAX_COORDINATE in size. */
static inline int orientation(cpVect a, cpVect b, cpVect c) {
    cpFloat left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
    cpFloat error = 2 * DBL_EPSILON * (fabs(left) + fabs(right));
    if (left - right > error)
        return 1;
    if (right - left > error)
        return -1;
    return error > 0 ? exact_orientation(a, b, c) : 0;
}

#endif
