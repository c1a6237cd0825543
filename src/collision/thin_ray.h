/* The exact test of a ray without radius, in doubles.
 *
 * Nothing leaks, because a hit is decided by which side of the ray's line each vertex is on, and a vertex
 * gets the same side in every shape that has it. A vertex within rounding of the line counts as on it.
 *
 * The glances here settle the plain cases with hardly a branch, and find no normal, since most of their hits
 * lose to a nearer one. They leave the rest to thin_ray_strike: a start near or inside the shape, a graze, a
 * rounded or one-way shape. Which of the two answers depends on the ray and the shape alone. */
#ifndef WEFT_COLLISION_THIN_RAY_H
#define WEFT_COLLISION_THIN_RAY_H

#include "collision/course.h"

/* The face from one vertex to another, or the arc round a vertex that is named twice. */
typedef struct facet {
    uint32_t from, to;
} facet;

typedef struct glance {
    bool unsure;  /* The other members mean nothing. */
    bool crosses; /* Ahead of the start, and maybe past the end. */
    facet facet;
    cpFloat alpha;
} glance;

enum { MOST_GLANCED_VERTICES = 32 };

/* In all of these, from is the ray's start less the collider's shift. */

static inline glance glance_at_circle(const course *k, cpVect from, const collider *c) {
    cpVect centre = cpvsub(c->vertices[0], from);
    cpFloat ahead = cpvdot(k->step, centre);
    cpFloat aside = fabs(cpvcross(k->step, centre));
    cpFloat reach = c->radius * k->length;
    cpFloat rounding = ROUNDING * span_of(centre);
    cpFloat clear = c->radius + k->skin + rounding;
    cpFloat half_chord = sqrt(fabs((reach - aside) * (reach + aside)));
    return (glance){
        .unsure = (cpvlengthsq(centre) <= clear * clear) | (fabs(reach - aside) <= k->blur * k->length),
        .crosses = (aside < reach) & (ahead > half_chord),
        .alpha = (ahead - half_chord) / cpvlengthsq(k->step),
    };
}

typedef struct sides {
    uint32_t left;  /* A bit for each vertex to the left of the line. Bits beyond the count mean nothing. */
    bool near_line; /* Whether any is within margin of it, measured in lengths of the step. */
} sides;

static inline sides sides_of(const collider *c, cpVect from, cpVect step, cpFloat margin) {
    uint32_t left = 0;
    cpFloat least = INFINITY;
    for (uint32_t i = c->vertex_count; i-- > 0;) {
        cpFloat aside = cpvcross(step, cpvsub(c->vertices[i], from));
        left = 2 * left + (aside > 0);
        least = least < fabs(aside) ? least : fabs(aside);
    }
    return (sides){left, least <= margin};
}

static inline facet face_from(uint32_t vertex, uint32_t count) {
    return (facet){vertex, vertex + 1 == count ? 0 : vertex + 1};
}

/* Whether the start is clearly outside a face. *alpha is where the line crosses it. */
static inline bool is_before_face(const course *k, cpVect from, const collider *c, facet f, cpFloat *alpha) {
    cpVect corner = cpvsub(c->vertices[f.from], from);
    cpVect edge = cpvsub(c->vertices[f.to], c->vertices[f.from]);
    cpFloat height = cpvcross(edge, corner);
    *alpha = height / cpvcross(edge, k->step);
    return height > (k->skin + ROUNDING * (span_of(corner) + span_of(edge))) * span_of(edge);
}

/* A segment or polygon without radius. A segment is a polygon of two faces. */
static inline glance glance_at_outline(const course *k, cpVect from, const collider *c, sides s) {
    uint32_t count = c->vertex_count;
    uint32_t last = 1U << (count - 1);
    uint32_t left = s.left & (last | (last - 1));
    uint32_t next_left = left >> 1 | (left & 1) << (count - 1);
    uint32_t entries = left & ~next_left;
    glance g = {.unsure = s.near_line, .facet = face_from(lowest_bit(entries | last), count)};
    bool before = is_before_face(k, from, c, g.facet, &g.alpha);
    g.crosses = (entries != 0) & before;
    if (g.crosses != (entries != 0)) {
        facet exit = face_from(lowest_bit(~left & next_left), count);
        g.unsure |= !is_before_face(k, from, c, exit, &g.alpha);
    }
    return g;
}

static inline bool can_glance(const course *k, const collider *c) {
    return !(k->shape.count | (c->flags & COLLIDER_ONE_WAY));
}

static inline bool can_glance_at_outline(const course *k, const collider *c) {
    return can_glance(k, c) && c->radius <= 0 && c->vertex_count <= MOST_GLANCED_VERTICES;
}

/* Gives a strike at this alpha its point and normal. The point is moved onto the surface, so that its error
 * is that of the shape's coordinates however far the ray came, and a ray may start from it. */
static inline void describe_strike(const course *k, const collider *c, facet f, strike *out) {
    cpVect shift = course_shift(k, c);
    cpVect point = cpvadd(cpvsub(k->from, shift), cpvmult(k->step, out->alpha));
    cpVect offset = cpvsub(point, c->vertices[f.from]);
    cpVect edge = cpvsub(c->vertices[f.to], c->vertices[f.from]);
    cpVect outward = cpvadd(cpvrperp(edge), cpvmult(offset, f.from == f.to));
    cpFloat size = sqrt(cpvlengthsq(outward));
    if (size <= k->skin + ROUNDING * k->length * out->alpha && f.from == f.to) {
        /* A point, or a segment met end on. */
        out->normal = cpv(-k->step.x / k->length, -k->step.y / k->length);
        out->point = cpvadd(c->vertices[f.from], shift);
        return;
    }
    cpVect normal = {outward.x / size, outward.y / size};
    cpVect along = cpvmult(cpvperp(normal), cpfclamp(cpvcross(normal, offset), 0, size));
    out->normal = normal;
    out->point = cpvadd(cpvadd(c->vertices[f.from], cpvadd(along, cpvmult(normal, c->radius))), shift);
}

/* Any thin ray against any collider. */
bool thin_ray_strike(const course *k, const collider *c, strike *out);

#endif
