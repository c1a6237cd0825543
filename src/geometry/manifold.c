#include "geometry/manifold.h"

#include "geometry/impact.h"
#include "platform/f64x2.h"

/* Each of these is compiled again for the common vertex counts, so that its loops unroll. */
#define FOR_EACH_COUNT static inline __attribute__((always_inline))

static uint32_t after(uint32_t index, uint32_t count) {
    return index + 1 == count ? 0 : index + 1;
}

faced_hull hull_with_faces(hull h, cpVect *normals) {
    for (uint32_t i = 0; h.count > 1 && i < h.count; i++) {
        cpVect edge = cpvsub(h.vertices[after(i, h.count)], h.vertices[i]);
        f64x2 outward = {edge.y, -edge.x};
        bool upright = edge.x == 0 || edge.y == 0;
        normals[i] = f64x2_vect(outward / (upright ? fabs(edge.x + edge.y) : sqrt(cpvlengthsq(edge))));
    }
    return (faced_hull){h.vertices, normals, h.count, h.radius};
}

cpFloat faced_hull_half_width(const faced_hull *h) {
    cpFloat width = h->count > 2 ? (cpFloat)INFINITY : 0;
    cpVect middle = faced_hull_middle(h);
    for (uint32_t i = 0; h->count > 2 && i < h->count; i++)
        width = cpfmin(width, cpvdot(cpvsub(h->vertices[i], middle), h->normals[i]));
    return cpfmax(width, 0) + h->radius;
}

static bool one_point(cpVect normal, cpFloat gap, manifold_feature feature, cpVect on_a, cpFloat within,
                      manifold *out) {
    out->normal = normal;
    out->separation = out->separations[0] = gap;
    out->feature = feature;
    out->count = 1;
    out->points[0] = on_a;
    return gap <= within;
}

/* For what the quick tests cannot settle. */
static __attribute__((noinline)) bool by_distance(const faced_hull *a, const faced_hull *b, cpVect offset,
                                                  cpFloat within, manifold *out) {
    separation s = hull_distance((hull){b->vertices, b->count, b->radius}, offset,
                                 (hull){a->vertices, a->count, a->radius});
    return one_point(s.normal, s.distance, FEATURE_CORNERS, s.point, within, out);
}

static bool between_circles(const faced_hull *a, const faced_hull *b, cpVect offset, cpFloat within,
                            manifold *out) {
    cpVect apart = cpvsub(cpvadd(b->vertices[0], offset), a->vertices[0]);
    cpFloat radii = a->radius + b->radius, squared = cpvlengthsq(apart);
    if (squared > (radii + within) * (radii + within))
        return false;
    cpFloat distance = sqrt(squared);
    cpVect normal = distance > SHORTEST_LENGTH ? cpvmult(apart, 1 / distance) : cpv(0, 1);
    return one_point(normal, distance - radii, FEATURE_CORNERS,
                     cpvadd(a->vertices[0], cpvmult(normal, a->radius)), within, out);
}

typedef struct face_choice {
    cpFloat height;
    uint32_t index;
} face_choice;

/* Without a branch, since none could be predicted. */
FOR_EACH_COUNT void keep_higher(face_choice *best, cpFloat height, uint32_t index) {
    best->index ^= (best->index ^ index) & -(uint32_t)(height > best->height);
    best->height = height > best->height ? height : best->height;
}

/* The face of `own` that `other` lies farthest beyond. `shift` takes other's vertices into own's frame. */
FOR_EACH_COUNT face_choice parting_face(const faced_hull *own, uint32_t own_count, const faced_hull *other,
                                        uint32_t other_count, cpVect shift) {
    face_choice best = {-INFINITY, 0};
#pragma GCC unroll 2
    for (uint32_t i = 0; i < own_count; i += 2) {
        uint32_t k = i + 1 < own_count ? i + 1 : i;
        const cpVect *n = own->normals, *v = own->vertices;
        f64x2 x = {n[i].x, n[k].x}, y = {n[i].y, n[k].y};
        f64x2 least = x * other->vertices[0].x + y * other->vertices[0].y;
#pragma GCC unroll 4
        for (uint32_t j = 1; j < other_count; j++)
            least = f64x2_min(least, x * other->vertices[j].x + y * other->vertices[j].y);
        least += x * (shift.x - (f64x2){v[i].x, v[k].x}) + y * (shift.y - (f64x2){v[i].y, v[k].y});
        keep_higher(&best, least[0], i);
        keep_higher(&best, least[1], k);
    }
    return best;
}

/* `center` is in the outline's frame. */
static bool outline_and_circle(const faced_hull *outline, cpVect center, cpFloat radius, bool circle_is_a,
                               cpVect offset, cpFloat within, manifold *out) {
    face_choice face = {-INFINITY, 0};
    for (uint32_t i = 0; i < outline->count; i++)
        keep_higher(&face, cpvdot(outline->normals[i], cpvsub(center, outline->vertices[i])), i);
    cpFloat radii = radius + outline->radius, distance = face.height;
    if (distance - radii > within)
        return false;
    cpVect normal = outline->normals[face.index], along = cpvperp(normal);
    cpVect past_start = cpvsub(center, outline->vertices[face.index]);
    cpVect past_end = cpvsub(center, outline->vertices[after(face.index, outline->count)]);
    manifold_feature feature = circle_is_a ? FEATURE_FACE_OF_B : FEATURE_FACE_OF_A;
    bool before = cpvdot(past_start, along)<0, beyond = cpvdot(past_end, along)> 0;
    if ((before || beyond) && distance >= 0) {
        cpVect apart = before ? past_start : past_end;
        distance = cpvlength(apart);
        normal = distance > SHORTEST_LENGTH ? cpvmult(apart, 1 / distance) : normal;
        feature = FEATURE_CORNERS;
    }
    if (circle_is_a)
        return one_point(cpvneg(normal), distance - radii, feature,
                         cpvsub(cpvadd(center, offset), cpvmult(normal, radius)), within, out);
    return one_point(normal, distance - radii, feature,
                     cpvsub(center, cpvmult(normal, distance - outline->radius)), within, out);
}

/* The reference face, and the incident face: the other hull's face whose normal is most opposed to it. The
 * incident face's ends are in the reference face's frame: x is the height above that face, and y runs along
 * it from its start. */
typedef struct face_pair {
    const faced_hull *reference, *incident;
    cpVect shift; /* From the incident hull's frame into the reference's. */
    cpVect origin, normal;
    cpFloat length;
    cpVect low, high; /* The incident face's ends, in order of y. */
} face_pair;

/* Finds the direction from the reference face's nearer end to the incident face. Returns whether that
 * direction separates the whole hulls. */
static bool corner_parts(const face_pair *f, cpVect corner, cpVect apart, cpFloat distance, cpFloat bias,
                         cpVect *direction) {
    if (!(distance > SHORTEST_LENGTH))
        return false;
    *direction = cpvrotate(cpvmult(apart, 1 / distance), f->normal);
    cpFloat level = cpvdot(corner, *direction);
    return faced_hull_extent(f->reference, *direction) <= level + bias / 64 &&
           cpvdot(f->shift, *direction) - faced_hull_extent(f->incident, cpvneg(*direction)) >=
               level + distance - bias / 64;
}

FOR_EACH_COUNT bool between_outlines(const faced_hull *a, uint32_t a_count, const faced_hull *b,
                                     uint32_t b_count, cpVect offset, cpFloat within, cpFloat bias,
                                     manifold *out) {
    cpFloat radii = a->radius + b->radius;
    face_choice of_b = parting_face(b, b_count, a, a_count, cpvneg(offset));
    if (of_b.height - radii > within)
        return false;
    face_choice of_a = parting_face(a, a_count, b, b_count, offset);
    if (of_a.height - radii > within)
        return false;

    bool by_a = of_a.height > of_b.height + bias;
    cpFloat sign = 2.0 * by_a - 1, height = by_a ? of_a.height : of_b.height;
    uint32_t index = by_a ? of_a.index : of_b.index;
    uint32_t reference_count = by_a ? a_count : b_count, incident_count = by_a ? b_count : a_count;
    face_pair f = {.reference = by_a ? a : b, .incident = by_a ? b : a, .shift = cpvmult(offset, sign)};
    f.origin = f.reference->vertices[index];
    f.normal = f.reference->normals[index];
    f.length = cpvcross(f.normal, cpvsub(f.reference->vertices[after(index, reference_count)], f.origin));
    face_choice against = {-INFINITY, 0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < incident_count; i++)
        keep_higher(&against, -cpvdot(f.incident->normals[i], f.normal), i);
    cpVect to_face = cpvsub(f.shift, f.origin);
    f.high = cpvunrotate(cpvadd(f.incident->vertices[against.index], to_face), f.normal);
    f.low =
        cpvunrotate(cpvadd(f.incident->vertices[after(against.index, incident_count)], to_face), f.normal);

    /* Clip the incident face to the width of the reference face. A segment that points at that face has next
     * to no span, so no end may move past the other. */
    cpVect low = {f.low.x, cpfmax(f.low.y, 0)}, high = {f.high.x, cpfmin(f.high.y, f.length)};
    cpFloat span = f.high.y - f.low.y, slope = span > SHORTEST_LENGTH ? (f.high.x - f.low.x) / span : 0;
    low.x += slope * cpfmin(low.y - f.low.y, span);
    high.x += slope * cpfmax(high.y - f.high.y, -span);
    cpFloat clipped = low.y <= high.y + bias / 1024 ? cpfmin(low.x, high.x) : (cpFloat)INFINITY;
    cpVect to_a = cpvmult(offset, (1 - sign) / 2);

    if (clipped > height + bias && !(height < 0 && clipped < INFINITY)) {
        /* The incident face is nearest beyond an end of the reference face. */
        bool at_start = clipped < INFINITY ? f.low.x < f.high.x : f.high.y < 0;
        cpVect end = cpv(0, at_start ? 0 : f.length), edge = cpvsub(f.high, f.low);
        cpFloat share = cpfclamp01(cpvdot(cpvsub(end, f.low), edge) / cpvlengthsq(edge));
        cpVect apart = cpvsub(cpvadd(f.low, cpvmult(edge, share)), end), direction;
        cpFloat distance = cpvlength(apart);
        if (clipped > distance + bias) {
            cpVect corner = cpvadd(f.origin, cpvrotate(end, f.normal));
            if (!corner_parts(&f, corner, apart, distance, bias, &direction))
                return by_distance(a, b, offset, within, out);
            cpVect on_a = cpvadd(corner, cpvmult(direction, by_a ? a->radius : distance - a->radius));
            return one_point(cpvmult(direction, sign), distance - radii, FEATURE_CORNERS, cpvadd(on_a, to_a),
                             within, out);
        }
        if (distance > height + bias)
            return by_distance(a, b, offset, within, out);
    }

    out->normal = cpvmult(f.normal, sign);
    out->separation = height - radii;
    out->feature = by_a ? FEATURE_FACE_OF_A : FEATURE_FACE_OF_B;
    out->count = 1 + (high.y - low.y > bias);
    bool high_first = out->count == 2 ? by_a : high.x < low.x;
    const cpVect ends[] = {low, high};
    to_a = cpvadd(to_a, f.origin);
    for (unsigned i = 0; i < 2; i++) {
        cpVect end = ends[i ^ high_first];
        out->separations[i] = end.x - radii;
        out->points[i] = cpvadd(to_a, cpvrotate(cpv(by_a ? a->radius : end.x - a->radius, end.y), f.normal));
    }
    return true;
}

bool manifold_find(const faced_hull *a, const faced_hull *b, cpVect offset, cpFloat within, cpFloat bias,
                   manifold *out) {
    if (a->count == 4 && b->count == 4)
        return between_outlines(a, 4, b, 4, offset, within, bias, out);
    if (a->count == 1 && b->count == 1)
        return between_circles(a, b, offset, within, out);
    if (a->count == 1)
        return outline_and_circle(b, cpvsub(a->vertices[0], offset), a->radius, true, offset, within, out);
    if (b->count == 1)
        return outline_and_circle(a, cpvadd(b->vertices[0], offset), b->radius, false, offset, within, out);
    if (a->count == 2 && b->count == 2)
        return between_outlines(a, 2, b, 2, offset, within, bias, out);
    return between_outlines(a, a->count, b, b->count, offset, within, bias, out);
}
