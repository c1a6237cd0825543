/* Where two hulls touch, or are nearest: one point, or the two ends of a stretch that their faces share.
 *
 * The method is the separating-axis test, and then one face clipped against the other. It uses doubles,
 * because a wall may be a million times as long as the shape that touches it. */
#ifndef WEFT_GEOMETRY_MANIFOLD_H
#define WEFT_GEOMETRY_MANIFOLD_H

#include "geometry/hull.h"

#include <math.h>

/* A hull with its faces' outward unit normals. Face i goes from vertex i to the next. A segment has two
 * faces, and a circle has none. */
typedef struct faced_hull {
    const cpVect *vertices, *normals;
    uint32_t count;
    cpFloat radius;
} faced_hull;

/* Room for a faced_hull that has been turned. */
typedef struct faced_hull_room {
    cpVect vertices[WEFT_MAX_VERTICES], normals[WEFT_MAX_VERTICES];
} faced_hull_room;

/* Puts the normals in `normals`. */
faced_hull hull_with_faces(hull h, cpVect *normals);

/* The distance from the hull's middle to its nearest side. */
cpFloat faced_hull_half_width(const faced_hull *h);

/* h turned about `center`, which becomes its origin. `rotation` is a unit vector. */
static inline faced_hull faced_hull_turned(const faced_hull *h, cpVect center, cpVect rotation,
                                           cpVect *vertices, cpVect *normals) {
    for (uint32_t i = 0; i < h->count; i++)
        vertices[i] = cpvrotate(cpvsub(h->vertices[i], center), rotation);
    for (uint32_t i = 0; h->count > 1 && i < h->count; i++)
        normals[i] = cpvrotate(h->normals[i], rotation);
    return (faced_hull){vertices, normals, h->count, h->radius};
}

/* How far the hull's vertices reach along a direction. The radius is not added. */
static inline cpFloat faced_hull_extent(const faced_hull *h, cpVect direction) {
    cpFloat most = cpvdot(h->vertices[0], direction);
    for (uint32_t i = 1; i < h->count; i++)
        most = cpfmax(most, cpvdot(h->vertices[i], direction));
    return most;
}

static inline cpFloat faced_hull_length(const faced_hull *h, cpVect direction) {
    return faced_hull_extent(h, direction) + faced_hull_extent(h, cpvneg(direction));
}

/* The mean of the hull's vertices. */
static inline cpVect faced_hull_middle(const faced_hull *h) {
    cpVect sum = cpvzero;
    for (uint32_t i = 0; i < h->count; i++)
        sum = cpvadd(sum, h->vertices[i]);
    return cpvmult(sum, 1.0 / h->count);
}

/* Whether the line through a point along a normal passes to one side of all the hull's vertices. */
static inline bool faced_hull_is_beside(const faced_hull *h, cpVect point, cpVect normal) {
    cpVect side = cpvperp(normal);
    return cpvdot(point, side) > faced_hull_extent(h, side) ||
           -cpvdot(point, side) > faced_hull_extent(h, cpvneg(side));
}

/* What gives a manifold its normal. */
typedef enum manifold_feature { FEATURE_FACE_OF_A, FEATURE_FACE_OF_B, FEATURE_CORNERS } manifold_feature;

typedef struct manifold {
    cpVect normal;      /* From a to b. */
    cpFloat separation; /* Between the whole hulls, along the normal. Negative in an overlap. */
    manifold_feature feature;
    uint32_t count;         /* 1 or 2. */
    cpVect points[2];       /* On a's surface and in a's frame, in order along cpvrperp(normal). */
    cpFloat separations[2]; /* From each point to b's surface. */
} manifold;

/* b's origin is at `offset` in a's frame. False if the hulls are farther apart than `within`.
 *
 * The separation is their distance, or less by up to twice `bias`. That slack is used to prefer b's face to
 * a's, and a face to a corner, so that shapes at rest keep one manifold. */
bool manifold_find(const faced_hull *a, const faced_hull *b, cpVect offset, cpFloat within, cpFloat bias,
                   manifold *out);

#endif
