/* The exact test of a ray without radius, in doubles.
 *
 * Nothing leaks, because a hit is decided by which side of the ray's line each vertex is on, and a vertex
 * gets the same side in every shape that has it. A vertex within rounding of the line counts as on the line.
 *
 * The fast tests here settle the plain cases with hardly a branch, and find no normal, since most of their
 * hits lose to a nearer one. They leave the rest to thin_ray_hit: a start near or inside the shape, a graze,
 * a rounded or one-way shape. Which of the two tests gives the answer depends on the ray and the shape
 * alone. */
#ifndef WEFT_QUERY_THIN_RAY_H
#define WEFT_QUERY_THIN_RAY_H

#include "query/query_path.h"

/* The face from one vertex to another, or the arc round a vertex that is named twice. */
typedef struct facet {
    uint32_t from, to;
} facet;

typedef struct fast_hit {
    bool unsure;      /* The other members mean nothing. */
    bool passes_by;   /* A miss that was found early. The members below mean nothing. */
    unsigned crosses; /* 1 if the line enters ahead of the start, even past the end; else 0. */
    facet facet;
    cpFloat alpha;
} fast_hit;

enum { MOST_FAST_VERTICES = 32 };

#define FAST_TEST static inline __attribute__((always_inline))

FAST_TEST fast_hit fast_hit_on_circle(const query_path *k, const local_path *ray, const proxy *c,
                                      bool has_loose_box) {
    f64x2 centre = f64x2_load(c->vertices) - ray->from;
    f64x2 products = f64x2_sums(ray->step * centre, ray->step * ray->step);
    f64x2 sizes = f64x2_sums(centre * centre, f64x2_abs(centre));
    cpFloat ahead = products[0];
    cpFloat lateral = fabs(f64x2_crosses(ray->step, centre, centre)[0]);
    cpFloat reach = c->radius * k->length;
    cpFloat clear = c->radius + k->skin + ROUNDING * sizes[1];
    if (sizes[0] <= clear * clear || fabs(reach - lateral) <= k->error_bound * k->length)
        return (fast_hit){.unsure = true};
    if (has_loose_box && lateral > reach)
        return (fast_hit){.passes_by = true};
    cpFloat half_chord = sqrt(fabs((reach - lateral) * (reach + lateral)));
    return (fast_hit){.crosses = (unsigned)(lateral < reach) & (unsigned)(ahead > half_chord),
                      .alpha = (ahead - half_chord) / products[1]};
}

typedef struct sides {
    uint32_t left; /* A bit for each vertex to the left of the line. */
    i64x2 near;    /* Not zero if any vertex is within rounding of the line. */
} sides;

FAST_TEST void add_two_sides(sides *s, const query_path *k, const local_path *ray, const proxy *c,
                             uint32_t first) {
    const cpVect *v = c->vertices + first;
    f64x2 laterals = f64x2_crosses(ray->step, f64x2_load(v) - ray->from, f64x2_load(v + 1) - ray->from);
    s->left |= f64x2_bits(laterals > 0) << first;
    s->near |= f64x2_abs(laterals) <= k->error_bound * k->length;
}

FAST_TEST facet face_from(uint32_t vertex, uint32_t count) {
    return (facet){vertex, (vertex + 1) & -(uint32_t)(vertex + 1 != count)};
}

/* Whether the start is clearly outside a face. *alpha is where the line crosses the face. */
FAST_TEST bool is_before_face(const query_path *k, const local_path *ray, const proxy *c, facet f,
                              cpFloat *alpha) {
    f64x2 corner = f64x2_load(&c->vertices[f.from]) - ray->from;
    f64x2 edge = f64x2_load(&c->vertices[f.to]) - f64x2_load(&c->vertices[f.from]);
    f64x2 height_and_rate = f64x2_crosses(edge, corner, ray->step);
    f64x2 sizes = f64x2_sums(f64x2_abs(edge), f64x2_abs(edge) + f64x2_abs(corner));
    *alpha = height_and_rate[0] / height_and_rate[1];
    return height_and_rate[0] > (k->skin + ROUNDING * sizes[1]) * sizes[0];
}

/* A segment is a polygon of two faces. */
FAST_TEST fast_hit fast_hit_on_outline(const query_path *k, const local_path *ray, const proxy *c,
                                       bool has_loose_box) {
    uint32_t count = c->vertex_count;
    if (c->radius > 0 || count > MOST_FAST_VERTICES)
        return (fast_hit){.unsure = true};
    /* The first two vertices and the last two, even if they are the same, so segments, triangles and boxes
     * take one path. */
    sides s = {0};
    add_two_sides(&s, k, ray, c, 0);
    add_two_sides(&s, k, ray, c, count - 2);
    for (uint32_t i = 2; i + 2 < count; i += 2)
        add_two_sides(&s, k, ray, c, i);
    if (f64x2_bits(s.near))
        return (fast_hit){.unsure = true};

    uint32_t next_left = s.left >> 1 | (s.left & 1) << (count - 1);
    uint32_t entries = s.left & ~next_left;
    if (has_loose_box && !entries)
        return (fast_hit){.passes_by = true};
    fast_hit g = {.facet = face_from(lowest_bit(entries | 1U << (count - 1)), count)};
    g.crosses = (unsigned)is_before_face(k, ray, c, g.facet, &g.alpha) & (entries != 0);
    if (__builtin_expect(g.crosses != (entries != 0), 0)) {
        facet exit = face_from(lowest_bit(~s.left & next_left), count);
        g.unsure = !is_before_face(k, ray, c, exit, &g.alpha);
    }
    return g;
}

FAST_TEST fast_hit fast_hit_on(const query_path *k, const proxy *c, const trajectory *placement,
                               bool is_circle) {
    if (k->radius > 0 || (c->flags & PROXY_ONE_WAY))
        return (fast_hit){.unsure = true};
    local_path ray = local_path_of(k, c, placement);
    /* A lazy body's box holds a stretch of its path. Most rays miss the shape, so a branch for that pays. */
    bool has_loose_box = placement && !ray.rotation;
    return is_circle ? fast_hit_on_circle(k, &ray, c, has_loose_box)
                     : fast_hit_on_outline(k, &ray, c, has_loose_box);
}

/* The point and normal of a hit. The point is moved onto the surface, so that its error is that of the
 * shape's coordinates however far the ray came, and a ray may start from it. */
FAST_TEST path_hit hit_on_facet(const query_path *k, const proxy *c, facet f, cpFloat alpha) {
    local_path ray = local_path_of(k, c, placement_of(k, c));
    f64x2 corner = f64x2_load(&c->vertices[f.from]);
    f64x2 edge = f64x2_load(&c->vertices[f.to]) - corner;
    f64x2 offset = ray.from + ray.step * alpha - corner;
    /* An arc has no edge, and faces along the offset. */
    f64x2 outward =
        f64x2_swapped(edge) * (f64x2){1, -1} + (f64x2)((i64x2)offset & -(int64_t)(f.from == f.to));
    f64x2 products = f64x2_sums(outward * outward, offset * edge);
    cpFloat size = sqrt(products[0]);
    if (size <= k->skin + ROUNDING * k->length * alpha && f.from == f.to) {
        /* A point, or a segment met end on. */
        return (path_hit){alpha, 0, f64x2_vect(direction_in_world(&ray, corner) + ray.position),
                          f64x2_vect(-k->step / k->length)};
    }
    f64x2 normal = outward / size;
    cpFloat along = cpfclamp(products[1] / size, 0, size);
    f64x2 point = corner + (f64x2_swapped(normal) * (f64x2){-along, along} + normal * c->radius);
    return (path_hit){alpha, 0, f64x2_vect(direction_in_world(&ray, point) + ray.position),
                      f64x2_vect(direction_in_world(&ray, normal))};
}

/* Any thin ray against any proxy. */
bool thin_ray_hit(const query_path *k, const proxy *c, path_hit *out);

#endif
