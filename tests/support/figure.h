/* Random convex shapes, and their distances and times of impact by brute force. Shares no code with the
 * library: edges against vertices, separating axes, and bisection in time. */
#ifndef WEFT_TESTS_FIGURE_H
#define WEFT_TESTS_FIGURE_H

#include "dice.h"

#include <weft/shapes.h>

enum { FIGURE_MAX_VERTICES = 10 };

/* Anticlockwise vertices, grown by a radius. */
typedef struct figure {
    int count;
    cpFloat radius;
    cpVect vertices[FIGURE_MAX_VERTICES];
} figure;

typedef enum figure_kind {
    FIGURE_CIRCLE,
    FIGURE_BOX,
    FIGURE_TURNED_BOX,
    FIGURE_CAPSULE,
    FIGURE_POLYGON,
    FIGURE_ROUNDED_POLYGON,
    FIGURE_SEGMENT,
    FIGURE_KIND_COUNT
} figure_kind;

figure figure_circle(cpVect centre, cpFloat radius);
figure figure_box(cpVect low, cpVect high);
figure figure_segment(cpVect a, cpVect b, cpFloat radius);
/* Around the origin, and within about `size` of the origin. */
figure figure_random(dice *d, figure_kind kind, cpFloat size);
figure figure_any(dice *d, cpFloat size);
/* Turned about the origin, then moved. */
figure figure_placed(figure f, cpVect position, cpFloat angle);

/* Points into f. */
weft_shape figure_shape(const figure *f);
cpShape *figure_chipmunk(const figure *f, cpBody *body);

/* With a moved by shift. Negative: the depth of the overlap. */
cpFloat figure_distance(const figure *a, cpVect shift, const figure *b);
cpFloat figure_point_distance(cpVect point, const figure *f);
/* How far a lies beyond b along a unit vector. */
cpFloat figure_separation(const figure *a, cpVect shift, const figure *b, cpVect axis);

/* a moves from shift at velocity, and b stands still. */
typedef struct encounter {
    const figure *a, *b;
    cpVect shift, velocity;
} encounter;

cpFloat encounter_distance(encounter e, cpFloat time);
/* The time from 0 to limit at which the figures are closest, or deepest. */
cpFloat encounter_closest(encounter e, cpFloat limit);
/* The time at which the distance equals `level`. The distance is more at the time `outside`, and less at the
 * time `inside`. */
cpFloat encounter_crossing(encounter e, cpFloat level, cpFloat outside, cpFloat inside);

#endif
