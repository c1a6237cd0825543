#include "geometry/manifold.h"

#include "platform/f64x2.h"

/* The side of a hull that best faces a direction, anticlockwise. */
typedef struct edge {
    cpVect from, to;
} edge;

static edge edge_facing(hull h, cpVect direction) {
    const cpVect *v = h.vertices;
    uint32_t best = 0;
    for (uint32_t i = 1; i < h.count; i++)
        if (cpvdot(cpvsub(v[i], v[best]), direction) > 0)
            best = i;
    edge before = {v[best ? best - 1 : h.count - 1], v[best]};
    edge after = {v[best], v[best + 1 == h.count ? 0 : best + 1]};
    cpVect in = cpvsub(before.to, before.from), out = cpvsub(after.to, after.from);
    /* The cosines between their normals and the direction, squared with their signs, times both lengths. */
    cpFloat in_facing = cpvcross(direction, in), out_facing = cpvcross(direction, out);
    return in_facing * fabs(in_facing) * cpvlengthsq(out) > out_facing * fabs(out_facing) * cpvlengthsq(in)
               ? before
               : after;
}

/* With x along the normal and y across it. */
static cpFloat slope_of(edge e) {
    return (e.to.x - e.from.x) / (e.to.y - e.from.y);
}

static edge seen_from(edge e, cpVect origin, cpVect normal) {
    return (edge){cpvunrotate(cpvsub(e.from, origin), normal), cpvunrotate(cpvsub(e.to, origin), normal)};
}

/* Both sides are relative to base. */
static inline __attribute__((always_inline)) bool clip_sides(cpVect base, edge of_a, cpFloat radius_a,
                                                             edge of_b, cpFloat radius_b, cpFloat keep,
                                                             manifold *out) {
    cpVect origin = of_b.from, normal = out->normal;
    of_a = seen_from(of_a, origin, normal);
    of_b = seen_from(of_b, origin, normal);
    cpFloat ends[] = {cpfmax(of_a.to.y, 0), cpfmin(of_a.from.y, of_b.to.y)};
    if (!(ends[1] - ends[0] > keep / 16))
        return false;
    cpFloat slope_a = slope_of(of_a), slope_b = slope_of(of_b);
    for (int i = 0; i < 2; i++) {
        cpFloat surface = slope_b * ends[i] + radius_b;
        out->points[i] = cpvadd(base, cpvadd(origin, cpvrotate(cpv(surface, ends[i]), normal)));
        out->distances[i] = of_a.to.x + slope_a * (ends[i] - of_a.to.y) - radius_a - surface;
        out->used[i] = out->distances[i] <= keep;
    }
    return out->used[0] || out->used[1];
}

static bool clip_hulls(hull a, cpVect shift, hull b, cpFloat keep, manifold *out) {
    edge of_a = edge_facing(a, cpvneg(out->normal));
    return clip_sides(cpvzero, (edge){cpvadd(of_a.from, shift), cpvadd(of_a.to, shift)}, a.radius,
                      edge_facing(b, out->normal), b.radius, keep, out);
}

/* A segment, triangle or quadrilateral, with its sides two to a register. One with fewer than four repeats
 * them. */
typedef struct outline {
    cpVect corners[5]; /* Side i goes from corner i to the next. */
    f64x2 normal_x[2], normal_y[2], reach[2];
} outline;

static inline void outline_of(const hull *h, cpVect shift, outline *out) {
    static const uint8_t corners[5][5] = {
        [2] = {0, 1, 0, 1, 0}, [3] = {0, 1, 2, 0, 1}, [4] = {0, 1, 2, 3, 0}};
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++)
        out->corners[i] = cpvadd(h->vertices[corners[h->count][i]], shift);
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        const cpVect *v = out->corners + 2 * half;
        f64x2 x = {v[0].x, v[1].x}, y = {v[0].y, v[1].y};
        f64x2 back_x = x - (f64x2){v[1].x, v[2].x}, along_y = (f64x2){v[1].y, v[2].y} - y;
        f64x2 squared = back_x * back_x + along_y * along_y, length = {sqrt(squared[0]), sqrt(squared[1])};
        out->normal_x[half] = along_y / length;
        out->normal_y[half] = back_x / length;
        out->reach[half] = out->normal_x[half] * x + out->normal_y[half] * y;
    }
}

typedef struct choice {
    cpFloat value;
    unsigned side;
} choice;

/* Without a branch, since none could be predicted. */
static inline choice greatest(f64x2 low, f64x2 high) {
    cpFloat most = cpfmax(cpfmax(low[0], low[1]), cpfmax(high[0], high[1]));
    return (choice){most,
                    (unsigned)__builtin_ctz(f64x2_bits(low == most) | f64x2_bits(high == most) << 2 | 8)};
}

/* The side of own that other lies farthest beyond. */
static inline choice parting_side(const outline *own, const outline *other) {
    f64x2 beyond[2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        f64x2 heights[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            heights[i] =
                own->normal_x[half] * other->corners[i].x + own->normal_y[half] * other->corners[i].y;
        beyond[half] = f64x2_min(f64x2_min(heights[0], heights[1]), f64x2_min(heights[2], heights[3])) -
                       own->reach[half];
    }
    return greatest(beyond[0], beyond[1]);
}

static inline edge side_facing(const outline *o, cpVect direction) {
    unsigned side = greatest(o->normal_x[0] * direction.x + o->normal_y[0] * direction.y,
                             o->normal_x[1] * direction.x + o->normal_y[1] * direction.y)
                        .side;
    return (edge){o->corners[side], o->corners[side + 1]};
}

typedef enum verdict { APART, TOUCHING, UNSURE } verdict;

/* Most pairs are boxes that lie side to side, or far apart, and their sides alone tell. The most that a side
 * parts them by is their distance if they overlap, and else no more than it. */
static verdict try_sides(const hull *a, cpVect shift, const hull *b, cpFloat within, cpFloat keep,
                         manifold *out) {
    cpVect base = cpvadd(a->vertices[0], shift);
    outline both[2];
    outline_of(a, cpvneg(a->vertices[0]), &both[0]);
    outline_of(b, cpvneg(base), &both[1]);
    choice of_a = parting_side(&both[0], &both[1]), of_b = parting_side(&both[1], &both[0]);
    out->distance = cpfmax(of_a.value, of_b.value) - (a->radius + b->radius);
    if (out->distance > within)
        return APART;
    unsigned by_b = of_b.value >= of_a.value, side = by_b ? of_b.side : of_a.side;
    cpFloat sign = 2.0 * by_b - 1;
    cpVect normal = {both[by_b].normal_x[side / 2][side % 2] * sign,
                     both[by_b].normal_y[side / 2][side % 2] * sign};
    out->normal = normal;
    return clip_sides(base, side_facing(&both[0], cpvneg(normal)), a->radius, side_facing(&both[1], normal),
                      b->radius, keep, out) &&
                   cpfmin(out->distances[0], out->distances[1]) <= cpfmin(within, out->distance + keep / 1024)
               ? TOUCHING
               : UNSURE;
}

bool manifold_find(const hull *a, cpVect shift, const hull *b, cpFloat within, cpFloat keep, manifold *out) {
    bool sided = a->count > 1 && b->count > 1;
    if (sided && a->count <= 4 && b->count <= 4 && a->count + b->count > 4) {
        verdict by_sides = try_sides(a, shift, b, within, keep, out);
        if (by_sides != UNSURE)
            return by_sides == TOUCHING;
    }
    separation nearest = hull_distance(*a, shift, *b);
    if (!(nearest.distance <= within))
        return false;
    out->normal = nearest.normal;
    out->distance = nearest.distance;
    if (!sided || !clip_hulls(*a, shift, *b, keep, out))
        *out = (manifold){nearest.normal, nearest.distance, {nearest.point}, {nearest.distance}, {true}};
    return true;
}
