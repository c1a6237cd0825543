/* The exact test of a ray without radius, in doubles.
 *
 * Nothing leaks, because a hit is decided by which side of the ray's line each vertex is on, and a vertex
 * gets the same side in every shape that has it. A vertex within rounding of the line counts as on it.
 *
 * The glances here settle the plain cases with hardly a branch, and find no normal, since most of their hits
 * lose to a nearer one. They leave the rest to thin_ray_strike: a start near or inside the shape, a graze, a
 * rounded or one-way shape. Which of the two answers depends on the ray and the shape alone. */
#ifndef WEFT_QUERY_THIN_RAY_H
#define WEFT_QUERY_THIN_RAY_H

#include "query/query_path.h"

/* The face from one vertex to another, or the arc round a vertex that is named twice. */
typedef struct facet {
    uint32_t from, to;
} facet;

typedef struct glance {
    bool unsure;      /* The other members mean nothing. */
    unsigned crosses; /* 1 if the line enters ahead of the start, even past the end; else 0. */
    facet facet;
    cpFloat alpha;
} glance;

enum { MOST_GLANCED_VERTICES = 32 };

#define GLANCE static inline __attribute__((always_inline))

/* In all of these, from is the ray's start less the collider's shift. */

GLANCE glance glance_at_circle(const course *k, duo from, const collider *c) {
    duo centre = duo_load(c->vertices) - from;
    duo products = duo_sums(k->step * centre, k->step * k->step);
    duo sizes = duo_sums(centre * centre, duo_abs(centre));
    cpFloat ahead = products[0];
    cpFloat aside = fabs(duo_crosses(k->step, centre, centre)[0]);
    cpFloat reach = c->radius * k->length;
    cpFloat clear = c->radius + k->skin + ROUNDING * sizes[1];
    cpFloat half_chord = sqrt(fabs((reach - aside) * (reach + aside)));
    if (sizes[0] <= clear * clear || fabs(reach - aside) <= k->blur * k->length)
        return (glance){.unsure = true};
    return (glance){.crosses = (unsigned)(aside < reach) & (unsigned)(ahead > half_chord),
                    .alpha = (ahead - half_chord) / products[1]};
}

typedef struct sides {
    uint32_t left; /* A bit for each vertex to the left of the line. */
    duo_int near;  /* Not zero if any is within rounding of it. */
} sides;

GLANCE void add_two_sides(sides *s, const course *k, duo from, const collider *c, uint32_t first) {
    const cpVect *v = c->vertices + first;
    duo asides = duo_crosses(k->step, duo_load(v) - from, duo_load(v + 1) - from);
    s->left |= duo_bits(asides > 0) << first;
    s->near |= duo_abs(asides) <= k->blur * k->length;
}

GLANCE facet face_from(uint32_t vertex, uint32_t count) {
    return (facet){vertex, (vertex + 1) & -(uint32_t)(vertex + 1 != count)};
}

/* Whether the start is clearly outside a face. *alpha is where the line crosses it. */
GLANCE bool is_before_face(const course *k, duo from, const collider *c, facet f, cpFloat *alpha) {
    duo corner = duo_load(&c->vertices[f.from]) - from;
    duo edge = duo_load(&c->vertices[f.to]) - duo_load(&c->vertices[f.from]);
    duo height_and_rate = duo_crosses(edge, corner, k->step);
    duo sizes = duo_sums(duo_abs(edge), duo_abs(edge) + duo_abs(corner));
    *alpha = height_and_rate[0] / height_and_rate[1];
    return height_and_rate[0] > (k->skin + ROUNDING * sizes[1]) * sizes[0];
}

/* A segment is a polygon of two faces. */
GLANCE glance glance_at_outline(const course *k, duo from, const collider *c) {
    uint32_t count = c->vertex_count;
    if (c->radius > 0 || count > MOST_GLANCED_VERTICES)
        return (glance){.unsure = true};
    /* The first two and the last two, even if they are the same: segments, triangles and boxes take one path.
     */
    sides s = {0};
    add_two_sides(&s, k, from, c, 0);
    add_two_sides(&s, k, from, c, count - 2);
    for (uint32_t i = 2; i + 2 < count; i += 2)
        add_two_sides(&s, k, from, c, i);
    if (duo_bits(s.near))
        return (glance){.unsure = true};

    uint32_t next_left = s.left >> 1 | (s.left & 1) << (count - 1);
    uint32_t entries = s.left & ~next_left;
    glance g = {.facet = face_from(lowest_bit(entries | 1U << (count - 1)), count)};
    g.crosses = (unsigned)is_before_face(k, from, c, g.facet, &g.alpha) & (entries != 0);
    if (__builtin_expect(g.crosses != (entries != 0), 0)) {
        facet exit = face_from(lowest_bit(~s.left & next_left), count);
        g.unsure = !is_before_face(k, from, c, exit, &g.alpha);
    }
    return g;
}

GLANCE glance glance_at(const course *k, const collider *c, bool is_circle) {
    if (k->radius > 0 || (c->flags & COLLIDER_ONE_WAY))
        return (glance){.unsure = true};
    duo from = k->from;
    if (c->flags & COLLIDER_MOVING)
        from -= course_shift(k, c);
    return is_circle ? glance_at_circle(k, from, c) : glance_at_outline(k, from, c);
}

/* The point and normal of a strike. The point is moved onto the surface, so that its error is that of the
 * shape's coordinates however far the ray came, and a ray may start from it. */
GLANCE strike strike_on(const course *k, const collider *c, facet f, cpFloat alpha) {
    duo shift = course_shift(k, c);
    duo corner = duo_load(&c->vertices[f.from]);
    duo edge = duo_load(&c->vertices[f.to]) - corner;
    duo offset = k->from - shift + k->step * alpha - corner;
    /* An arc has no edge, and faces along the offset. */
    duo outward = duo_swapped(edge) * (duo){1, -1} + (duo)((duo_int)offset & -(int64_t)(f.from == f.to));
    duo products = duo_sums(outward * outward, offset * edge);
    cpFloat size = sqrt(products[0]);
    if (size <= k->skin + ROUNDING * k->length * alpha && f.from == f.to) {
        /* A point, or a segment met end on. */
        return (strike){alpha, 0, duo_vect(corner + shift), duo_vect(-k->step / k->length)};
    }
    duo normal = outward / size;
    cpFloat along = cpfclamp(products[1] / size, 0, size);
    duo point = corner + (duo_swapped(normal) * (duo){-along, along} + normal * c->radius) + shift;
    return (strike){alpha, 0, duo_vect(point), duo_vect(normal)};
}

/* Any thin ray against any collider. */
bool thin_ray_strike(const course *k, const collider *c, strike *out);

#endif
