/* The one form that every shape takes: a convex outline, grown by a radius. */
#ifndef WEFT_GEOMETRY_HULL_H
#define WEFT_GEOMETRY_HULL_H

#include <math.h>
#include <weft/shapes.h>

/* One vertex is a circle, two distinct ones a segment. More are strictly convex, and anticlockwise. */
typedef struct hull {
    const cpVect *vertices;
    uint32_t count;
    cpFloat radius;
} hull;

/* Metres that two shapes may sink into each other and still only touch. Far above the rounding of
 * coordinates of 1e7, and far below what can be seen. */
#define TOLERANCE_IN_METERS 1e-6
/* Shorter edges and slower speeds count as none: their squares would underflow. */
#define SHORTEST_LENGTH 1e-100

/* These refuse what is not finite, or beyond WEFT_MAX_COORDINATE, through error_set with the name given. */
weft_status check_number(const char *name, cpFloat value);
weft_status check_size(const char *name, cpFloat value); /* Also refuses a negative value. */
weft_status check_vector(const char *name, cpVect value);

/* Refuses through error_set, with a text that starts at the member: "radius is -1; it must be 0 or more". */
weft_status shape_check(const weft_shape *shape);
/* The most vertices that shape_place writes. */
uint32_t shape_vertex_room(const weft_shape *shape);
/* Turns a checked shape by rotation, a unit vector, and moves it to position. */
hull shape_place(const weft_shape *shape, cpVect position, cpVect rotation, cpVect *vertices);
/* Turns a convex outline of either winding into a hull, in place. Drops repeated and collinear vertices. */
hull hull_from_outline(cpVect *vertices, uint32_t count, cpFloat radius);
/* h turned by rotation, a unit vector, with its vertices put in `vertices`. */
hull hull_turned(hull h, cpVect rotation, cpVect *vertices);
cpBB hull_bounds(hull h);

/* The index of a vertex that lies farthest along a direction. */
uint32_t farthest_vertex(hull h, cpVect direction);

static inline cpFloat hull_extent(hull h, cpVect direction) {
    return cpvdot(h.vertices[farthest_vertex(h, direction)], direction) + h.radius;
}

/* The distance from the origin to the hull's farthest vertex. */
static inline cpFloat hull_arm(hull h) {
    cpFloat squared = 0;
    for (uint32_t i = 0; i < h.count; i++)
        squared = cpfmax(squared, cpvlengthsq(h.vertices[i]));
    return sqrt(squared);
}

static inline cpFloat manhattan_length(cpVect v) {
    return fabs(v.x) + fabs(v.y);
}

/* The greatest absolute value of the box's coordinates. */
static inline cpFloat box_magnitude(cpBB box) {
    return cpfmax(cpfmax(-box.l, box.r), cpfmax(-box.b, box.t));
}

static inline cpBB box_grown(cpBB box, cpFloat by) {
    return cpBBNew(box.l - by, box.b - by, box.r + by, box.t + by);
}

#endif
