/* Exact distance and time of impact between two hulls: a point, or a ray, against their rounded Minkowski
 * difference. Pure functions that allocate nothing, for hulls of any size.
 *
 * a is moved by shift, then by velocity times the time; b stands still. Normals point from b to a, and points
 * lie on b's surface. Where the difference is thinner than four tolerances (a point against a bare segment),
 * or is a bare point against a sharp hull, sweeps and spans grow the difference by two tolerances, so that an
 * overlap is possible and nothing tunnels, not even down a seam. */
#ifndef WEFT_GEOMETRY_IMPACT_H
#define WEFT_GEOMETRY_IMPACT_H

#include "geometry/hull.h"

typedef struct separation {
    cpFloat distance; /* Negative: the depth of the overlap, and normal is a's shortest way out. */
    cpVect point, normal;
} separation;

/* The normal is a unit vector even for coincident shapes. */
separation hull_distance(hull a, cpVect shift, hull b);

typedef struct impact {
    cpFloat time; /* The time of first touch; 0 if the hulls start within the tolerance, or overlap. */
    /* When the overlap would pass the tolerance. Orders impacts of equal time at a seam. */
    cpFloat sink_time;
    cpVect point; /* Where faces meet, the middle of the part they share. */
    /* The normal of the face that `a` would sink through, so that a seam stops nothing; b's face if in
     * doubt. */
    cpVect normal;
    cpFloat depth;  /* The overlap at the start; negative if the hulls are apart. */
    bool inside;    /* The hulls start deeper than the tolerance; `normal` is the shortest way out. */
    bool deepening; /* With inside: the motion makes the overlap deeper, by more than rounding. */
} impact;

/* The two cases of hull_sweep. */
bool circle_sweep(const cpVect *a, cpFloat a_radius, cpVect shift, cpVect velocity, cpFloat limit,
                  const cpVect *b, cpFloat b_radius, cpFloat tolerance, impact *out);
bool outline_sweep(hull a, cpVect shift, cpVect velocity, cpFloat limit, hull b, cpFloat tolerance,
                   impact *out);

/* True if a starts deeper in b than tolerance, or would get that deep before limit, which may be INFINITY. A
 * start within the tolerance counts only if a moves inward by more than 1e-9 of its speed. limit decides only
 * whether there is an impact: it never changes any bit of the result. Where a meets only the very end of a
 * face, both times are late by a few roundings, so that the tile before a seam always comes first. */
static inline bool hull_sweep(hull a, cpVect shift, cpVect velocity, cpFloat limit, hull b, cpFloat tolerance,
                              impact *out) {
    if (a.count == 1 && b.count == 1)
        return circle_sweep(a.vertices, a.radius, shift, velocity, limit, b.vertices, b.radius, tolerance,
                            out);
    return outline_sweep(a, shift, velocity, limit, b, tolerance, out);
}

typedef struct time_span {
    cpFloat enter, leave; /* Either may be negative; without velocity they are -INFINITY and INFINITY. */
} time_span;

/* When, on the whole line of its motion, a's distance from b is below margin: -tolerance, 0 or tolerance. */
bool hull_span(hull a, cpVect shift, cpVect velocity, hull b, cpFloat tolerance, cpFloat margin,
               time_span *out);

#endif
