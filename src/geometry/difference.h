/* The outline of the Minkowski difference of two hulls, b - a, produced face by face and never stored. The
 * hulls touch when the origin is on that outline, grown by both radii. */
#ifndef WEFT_GEOMETRY_DIFFERENCE_H
#define WEFT_GEOMETRY_DIFFERENCE_H

#include "geometry/hull.h"

typedef struct face {
    cpVect from, to; /* Anticlockwise. A face's `to` is bit for bit the next one's `from`. */
    cpVect normal;   /* Taken from the hull's own edge, so the shift cannot change the normal. */
} face;

typedef struct edge_cursor {
    const cpVect *vertices;
    uint32_t count, at, next, remaining;
} edge_cursor;

typedef struct difference {
    edge_cursor a, b;
    cpVect shift, corner;
} difference;

/* Starts at the lowest vertex of the hull times sign, so that its edges come in order of angle. */
static inline edge_cursor cursor_begin(hull h, cpFloat sign) {
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < h.count; i++) {
        cpVect step = cpvmult(cpvsub(h.vertices[i], h.vertices[lowest]), sign);
        if (step.y < 0 || (step.y == 0 && step.x < 0))
            lowest = i;
    }
    uint32_t next = lowest + 1 == h.count ? 0 : lowest + 1;
    return (edge_cursor){h.vertices, h.count, lowest, next, h.count == 1 ? 0 : h.count};
}

static inline void cursor_advance(edge_cursor *c) {
    c->at = c->next;
    c->next = c->next + 1 == c->count ? 0 : c->next + 1;
    c->remaining--;
}

static inline cpVect difference_corner(const difference *d) {
    return cpvsub(cpvsub(d->b.vertices[d->b.at], d->a.vertices[d->a.at]), d->shift);
}

/* Two circles have no faces, only `corner`. */
static inline difference difference_begin(hull a, cpVect shift, hull b) {
    difference d = {cursor_begin(a, -1), cursor_begin(b, 1), shift, {0, 0}};
    d.corner = difference_corner(&d);
    return d;
}

/* Dividing, unlike multiplying by the inverse, makes an upright face's normal exact. */
static inline cpVect outward_of(cpVect edge) {
    cpFloat length = cpvlength(edge);
    return cpv(edge.y / length, (0 - edge.x) / length);
}

/* Positive if first comes before second, anticlockwise from the x axis; 0 if they are parallel. */
static inline cpFloat angle_order(cpVect first, cpVect second) {
    bool first_late = first.y < 0 || (first.y == 0 && first.x < 0);
    bool second_late = second.y < 0 || (second.y == 0 && second.x < 0);
    if (first_late != second_late)
        return second_late ? 1 : -1;
    return cpvcross(first, second);
}

static inline __attribute__((always_inline)) bool difference_next(difference *d, face *out) {
    if (!d->a.remaining && !d->b.remaining)
        return false;
    cpVect of_a = cpvsub(d->a.vertices[d->a.at], d->a.vertices[d->a.next]);
    cpVect of_b = cpvsub(d->b.vertices[d->b.next], d->b.vertices[d->b.at]);
    cpFloat order = !d->a.remaining ? 1 : !d->b.remaining ? -1 : angle_order(of_b, of_a);
    if (order >= 0)
        cursor_advance(&d->b);
    if (order <= 0)
        cursor_advance(&d->a);
    out->normal = outward_of(order >= 0 ? of_b : of_a);
    out->from = d->corner;
    out->to = d->corner = difference_corner(d);
    return true;
}

#endif
