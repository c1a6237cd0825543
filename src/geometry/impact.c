#include "geometry/impact.h"

#include "geometry/difference.h"

#include <float.h>
#include <math.h>

/* Motion inward by less than this part of the speed is taken for the rounding error of a slide. */
#define LEAST_APPROACH 1e-9
/* Faces within this many radians meet flat. Covers the turning of small edges at coordinates of 1e7. */
#define FLAT_ANGLE 1e-6

static inline cpFloat magnitude(hull h) {
    return cpfmax(manhattan_length(h.vertices[0]), manhattan_length(h.vertices[h.count / 2]));
}

/* Lengths up to this may be noise in the coordinates. */
static inline cpFloat rounding_of(hull a, cpVect shift, hull b) {
    return 2 * DBL_EPSILON * (magnitude(a) + manhattan_length(shift) + magnitude(b)) + SHORTEST_LENGTH;
}

static inline cpVect divided(cpVect v, cpFloat by) {
    return cpv(v.x / by, v.y / by);
}

/* The search for the part of the difference that is nearest the origin. */
typedef struct nearest {
    cpFloat height; /* The origin's greatest height above any face's line. Negative inside. */
    cpVect height_normal;
    cpFloat squared; /* The least distance to the outline, squared. */
    /* From the nearest point to the origin: a face's normal, or the whole vector from a corner. */
    cpVect toward;
    bool at_corner;
} nearest;

static inline nearest nearest_begin(cpVect corner) {
    return (nearest){-INFINITY, {0, 1}, cpvlengthsq(corner), cpvsub(cpvzero, corner), true};
}

/* Of ways out that are equally short, takes the one that heading follows best. */
static inline void nearest_add(nearest *n, face f, cpVect heading, cpFloat rounding) {
    cpFloat height = -cpvdot(f.normal, f.from);
    if (height > n->height + rounding ||
        (height >= n->height - rounding && cpvdot(f.normal, heading) > cpvdot(n->height_normal, heading))) {
        n->height = height;
        n->height_normal = f.normal;
    }
    bool over_face = cpvcross(f.normal, f.from) <= 0 && cpvcross(f.normal, f.to) >= 0;
    cpFloat squared = over_face ? height * height : cpvlengthsq(f.to);
    if (over_face ? height >= -rounding && squared <= n->squared : squared < n->squared) {
        n->squared = squared;
        n->toward = over_face ? f.normal : cpvsub(cpvzero, f.to);
        n->at_corner = !over_face;
    }
}

/* The distance between the outlines, without the radii. */
static inline cpFloat nearest_finish(const nearest *n, cpVect heading, cpFloat rounding, cpVect *normal) {
    cpFloat distance = sqrt(n->squared);
    bool faceless = n->height == -INFINITY;
    /* Past the tip of a sliver no face is clearly below the origin, so a height near 0 proves nothing. */
    if (!faceless && (n->height < -rounding || distance <= 2 * rounding)) {
        *normal = n->height_normal;
        return n->height;
    }
    if (distance <= SHORTEST_LENGTH)
        *normal = cpveql(heading, cpvzero) ? cpv(0, 1) : heading;
    else
        *normal = n->at_corner ? divided(n->toward, distance) : n->toward;
    return distance;
}

/* The search for where a line through the origin enters the difference, grown by radius. */
typedef struct entry {
    cpFloat radius;
    cpFloat travel; /* The distance along the line to the entry. */
    cpFloat exit;   /* The distance to the exit. Kept only if the radius is 0. */
    cpVect normal;
    bool at_corner;
} entry;

static inline entry entry_begin(cpFloat radius) {
    return (entry){radius, radius > 0 ? INFINITY : -INFINITY, INFINITY, {0, 0}, false};
}

static inline void entry_add_corner(entry *e, cpVect corner, cpVect heading) {
    cpFloat lateral = cpvcross(heading, corner);
    if (fabs(lateral) > e->radius)
        return;
    cpFloat before = sqrt((e->radius - lateral) * (e->radius + lateral));
    cpFloat travel = cpvdot(heading, corner) - before;
    if (travel < e->travel) {
        e->travel = travel;
        e->normal = cpvrotate(heading, cpv(-before, -lateral)); /* The length is `radius`. */
        e->at_corner = true;
    }
}

/* With a radius, the earliest of the moved faces and the round corners; without, the latest of the faces'
 * lines. Neither leaves a crack between two faces. */
static inline __attribute__((always_inline)) void entry_add(entry *e, face f, cpVect heading) {
    cpFloat rate = cpvdot(f.normal, heading), room = e->radius + cpvdot(f.normal, f.from);
    if (e->radius <= 0) {
        if (rate < 0 && room / rate > e->travel) {
            e->travel = room / rate;
            e->normal = f.normal;
        } else if (rate > 0) {
            e->exit = cpfmin(e->exit, room / rate);
        } else if (rate == 0 && room <= 0) {
            e->exit = -INFINITY;
        }
        return;
    }
    cpFloat moved_lateral = e->radius * cpvcross(heading, f.normal);
    if (rate < 0 && cpvcross(heading, f.from) >= -moved_lateral &&
        cpvcross(heading, f.to) <= -moved_lateral) {
        /* Along a face that the line all but follows, the quotient is mostly rounding. */
        cpFloat from = cpvdot(heading, f.from) + e->radius * rate,
                to = cpvdot(heading, f.to) + e->radius * rate;
        cpFloat travel = cpfclamp(room / rate, cpfmin(from, to), cpfmax(from, to));
        if (travel <= e->travel)
            *e = (entry){e->radius, travel, INFINITY, f.normal, false};
    }
    entry_add_corner(e, f.to, heading);
}

static inline bool entry_found(const entry *e) {
    return e->travel < e->exit;
}

/* The vertex or the flat face of a hull that lies farthest along normal; from comes first anticlockwise. */
typedef struct feature {
    cpVect from, to;
} feature;

static inline bool lies_flat(cpVect edge, cpVect normal) {
    return fabs(cpvdot(edge, normal)) <= FLAT_ANGLE * cpvcross(normal, edge);
}

static inline feature feature_toward(hull h, cpVect normal) {
    const cpVect *v = h.vertices;
    uint32_t best = 0;
    for (uint32_t i = 1; i < h.count; i++)
        if (cpvdot(cpvsub(v[i], v[best]), normal) > 0)
            best = i;
    cpVect before = v[best ? best - 1 : h.count - 1], after = v[best + 1 == h.count ? 0 : best + 1];
    return (feature){lies_flat(cpvsub(v[best], before), normal) ? before : v[best],
                     lies_flat(cpvsub(after, v[best]), normal) ? after : v[best]};
}

typedef struct contact_point {
    cpVect point;
    cpFloat hold; /* How far `a` would have to slide along b's surface to leave it. */
} contact_point;

static inline contact_point contact_point_at(hull a, cpVect shift, hull b, cpVect normal) {
    cpVect skin = cpvmult(normal, b.radius);
    if (a.count == 1 && b.count == 1)
        return (contact_point){cpvadd(b.vertices[0], skin), 0};
    feature of_a = feature_toward(a, cpvneg(normal)), of_b = feature_toward(b, normal);
    cpVect edge = cpvsub(of_b.to, of_b.from);
    cpFloat length = cpvcross(normal, edge);
    cpFloat low = cpvcross(normal, cpvadd(cpvsub(of_a.to, of_b.from), shift));
    cpFloat high = cpvcross(normal, cpvadd(cpvsub(of_a.from, of_b.from), shift));
    cpFloat middle = (cpfclamp(low, 0, length) + cpfclamp(high, 0, length)) / 2;
    cpVect along = length > 0 ? cpvmult(divided(edge, length), middle) : cpvzero;
    return (contact_point){cpvadd(of_b.from, cpvadd(along, skin)), cpfmin(high, length - low)};
}

separation hull_distance(hull a, cpVect shift, hull b) {
    cpFloat rounding = rounding_of(a, shift, b);
    difference d = difference_begin(a, shift, b);
    nearest n = nearest_begin(d.corner);
    for (face f; difference_next(&d, &f);)
        nearest_add(&n, f, cpvzero, rounding);
    separation g;
    g.distance = nearest_finish(&n, cpvzero, rounding, &g.normal) - (a.radius + b.radius);
    g.point = contact_point_at(a, shift, b, g.normal).point;
    return g;
}

/* Area over perimeter never exceeds the radius of the largest circle inside. */
static inline bool surely_holds_circle(hull h, cpFloat radius) {
    if (h.count < 3)
        return false;
    cpVect one = cpvsub(h.vertices[1], h.vertices[0]), other = cpvsub(h.vertices[2], h.vertices[0]);
    return cpvcross(one, other) > 4 * radius * (manhattan_length(one) + manhattan_length(other));
}

static bool difference_holds_circle(hull a, hull b, cpFloat radius) {
    difference d = difference_begin(a, cpvzero, b);
    cpVect first = d.corner;
    cpFloat twice_area = 0, perimeter = 0;
    for (face f; difference_next(&d, &f);) {
        twice_area += cpvcross(cpvsub(f.from, first), cpvsub(f.to, first));
        perimeter += cpvdist(f.from, f.to);
    }
    return twice_area > 2 * radius * perimeter;
}

/* What must be added to the difference's radius, so that an overlap deeper than the tolerance is possible. */
static inline cpFloat growth_of(hull a, hull b, cpFloat tolerance) {
    cpFloat growth = 2 * tolerance, lacking = growth - (a.radius + b.radius);
    if (lacking <= 0)
        return 0;
    if (a.count == 1 || b.count == 1)
        return growth;
    if (surely_holds_circle(a, lacking) || surely_holds_circle(b, lacking))
        return 0;
    return difference_holds_circle(a, b, lacking) ? 0 : growth;
}

/* The bounds of a hull, from its first vertex: x along velocity, y across it, both times the speed. */
static inline cpBB bounds_along(hull h, cpVect velocity) {
    cpBB box = {0, 0, 0, 0};
    for (uint32_t i = 1; i < h.count; i++)
        box = cpBBExpand(box, cpvunrotate(cpvsub(h.vertices[i], h.vertices[0]), velocity));
    return box;
}

/* Whether the path, from the time start to the time end, clears the difference's bounds by reach. */
static inline __attribute__((always_inline)) bool surely_misses(hull a, cpVect shift, cpVect velocity, hull b,
                                                                cpFloat reach, time_span when) {
    cpVect centre = cpvunrotate(cpvsub(cpvsub(b.vertices[0], a.vertices[0]), shift), velocity);
    cpBB of_a = bounds_along(a, velocity), of_b = bounds_along(b, velocity);
    cpFloat speed_squared = cpvlengthsq(velocity);
    cpFloat lateral = cpfmax(centre.y + of_b.b - of_a.t, -(centre.y + of_b.t - of_a.b));
    cpFloat apart = cpfmax(centre.x + of_b.l - of_a.r - when.leave * speed_squared,
                           when.enter * speed_squared - (centre.x + of_b.r - of_a.l));
    cpVect outside = {cpfmax(apart, 0), cpfmax(lateral, 0)};
    return cpvlengthsq(outside) > reach * reach * speed_squared;
}

/* One pass over the difference finds all that a sweep needs. */
typedef struct sweep_scan {
    cpFloat speed, rounding;
    cpVect heading;
    cpFloat distance; /* The distance between the true surfaces, at the start. */
    cpVect normal;
    entry touch, sink;
} sweep_scan;

static inline sweep_scan scan_path(hull a, cpVect shift, cpVect velocity, hull b, cpFloat radius,
                                   cpFloat tolerance) {
    sweep_scan s;
    s.speed = cpvlength(velocity);
    s.heading = s.speed > SHORTEST_LENGTH ? divided(velocity, s.speed) : cpvzero;
    s.rounding = rounding_of(a, shift, b);
    s.touch = entry_begin(radius);
    s.sink = entry_begin(radius - tolerance);
    difference d = difference_begin(a, shift, b);
    nearest n = nearest_begin(d.corner);
    if (a.count + b.count == 2) {
        entry_add_corner(&s.touch, d.corner, s.heading);
        entry_add_corner(&s.sink, d.corner, s.heading);
    }
    for (face f; difference_next(&d, &f);) {
        nearest_add(&n, f, s.heading, s.rounding);
        entry_add(&s.touch, f, s.heading);
        entry_add(&s.sink, f, s.heading);
    }
    s.distance = nearest_finish(&n, s.heading, s.rounding, &s.normal) - (a.radius + b.radius);
    return s;
}

/* Where a corner of a meets a corner of b, a face of either would hold them apart. Only b's face continues in
 * the next tile, so that face is taken. Returns `normal` unchanged if it belongs to a face of b already. */
static cpVect face_of_b(hull a, cpVect shift, hull b, cpVect normal, cpVect heading, cpFloat tolerance) {
    feature corner = feature_toward(b, normal);
    if (b.count == 1 || !cpveql(corner.from, corner.to))
        return normal;
    cpFloat best = a.radius + b.radius - tolerance;
    for (uint32_t from = b.count - 1, to = 0; to < b.count; from = to++) {
        if (!cpveql(b.vertices[from], corner.from) && !cpveql(b.vertices[to], corner.from))
            continue;
        cpVect outward = outward_of(cpvsub(b.vertices[to], b.vertices[from]));
        cpVect lowest = feature_toward(a, cpvneg(outward)).from;
        cpFloat height = cpvdot(outward, cpvadd(cpvsub(lowest, corner.from), shift));
        if (height > best && cpvdot(outward, heading) < -LEAST_APPROACH) {
            best = height;
            normal = outward;
        }
    }
    return normal;
}

static bool sweep_closely(hull a, cpVect shift, cpVect velocity, cpFloat limit, hull b, cpFloat tolerance,
                          impact *out) {
    cpFloat growth = growth_of(a, b, tolerance);
    sweep_scan s = scan_path(a, shift, velocity, b, a.radius + b.radius + growth, tolerance);
    bool inward = cpvdot(s.normal, s.heading) < -LEAST_APPROACH;
    if (s.distance < -tolerance) {
        *out = (impact){0,    0,     contact_point_at(a, shift, b, s.normal).point, s.normal, -s.distance,
                        true, inward};
        return true;
    }
    if (s.speed <= SHORTEST_LENGTH || !entry_found(&s.sink))
        return false;

    cpFloat start = s.distance - growth, sink = s.sink.travel;
    bool touching = start <= tolerance, through_face = !s.sink.at_corner && sink >= 0;
    if (sink < 0 && !touching)
        return false;
    /* An entry behind the start is in the past, unless the hulls start in touch and still move inward. */
    sink = cpfmax(sink, 0);
    cpFloat touch = entry_found(&s.touch) ? cpfclamp(s.touch.travel, 0, sink) : sink;
    cpVect normal = s.sink.normal;
    if (!through_face)
        normal = touching            ? s.normal
                 : s.touch.at_corner ? divided(s.touch.normal, s.touch.radius)
                                     : s.touch.normal;
    cpFloat approach = -cpvdot(normal, s.heading);
    if (touching && approach <= LEAST_APPROACH)
        return false;

    shift = cpvadd(shift, cpvmult(s.heading, touching ? 0 : touch));
    contact_point m = contact_point_at(a, shift, b, normal);
    if (through_face && m.hold < 2 * tolerance) {
        cpFloat delay = cpfmin(4 * (s.rounding + DBL_EPSILON * sink) / approach, (sink - touch) / 4);
        touch = start <= cpfmin(s.rounding, tolerance) ? 0 : touch + delay;
        sink += delay;
        normal = face_of_b(a, shift, b, normal, s.heading, tolerance);
    } else if (touching) {
        touch = 0;
    }
    if (!(sink / s.speed < limit))
        return false;
    *out = (impact){touch / s.speed, sink / s.speed, m.point, normal, growth - s.distance, false, false};
    return true;
}

static inline bool sweep(hull a, cpVect shift, cpVect velocity, cpFloat limit, hull b, cpFloat tolerance,
                         impact *out) {
    cpFloat reach = a.radius + b.radius + 2 * tolerance;
    return !surely_misses(a, shift, velocity, b, reach, (time_span){0, cpfmax(limit, 0)}) &&
           sweep_closely(a, shift, velocity, limit, b, tolerance, out);
}

/* Two circles get a copy of the same code, from which the compiler drops all that is about faces. */
__attribute__((flatten)) bool circle_sweep(const cpVect *a, cpFloat a_radius, cpVect shift, cpVect velocity,
                                           cpFloat limit, const cpVect *b, cpFloat b_radius,
                                           cpFloat tolerance, impact *out) {
    return sweep((hull){a, 1, a_radius}, shift, velocity, limit, (hull){b, 1, b_radius}, tolerance, out);
}

__attribute__((flatten)) bool outline_sweep(hull a, cpVect shift, cpVect velocity, cpFloat limit, hull b,
                                            cpFloat tolerance, impact *out) {
    return sweep(a, shift, velocity, limit, b, tolerance, out);
}

bool hull_span(hull a, cpVect shift, cpVect velocity, hull b, cpFloat tolerance, cpFloat margin,
               time_span *out) {
    cpFloat growth = growth_of(a, b, tolerance), speed = cpvlength(velocity);
    *out = (time_span){-INFINITY, INFINITY};
    if (speed <= SHORTEST_LENGTH)
        return hull_distance(a, shift, b).distance - growth < margin;
    cpFloat radius = a.radius + b.radius + growth + margin;
    if (surely_misses(a, shift, velocity, b, cpfmax(radius, 0) + tolerance, *out))
        return false;

    cpVect heading = divided(velocity, speed);
    entry forward = entry_begin(radius), backward = forward;
    difference d = difference_begin(a, shift, b);
    cpFloat least_lateral = cpvcross(heading, d.corner), most_lateral = least_lateral;
    if (a.count + b.count == 2) {
        entry_add_corner(&forward, d.corner, heading);
        entry_add_corner(&backward, d.corner, cpvneg(heading));
    }
    for (face f; difference_next(&d, &f);) {
        entry_add(&forward, f, heading);
        entry_add(&backward, f, cpvneg(heading));
        least_lateral = cpfmin(least_lateral, cpvcross(heading, f.to));
        most_lateral = cpfmax(most_lateral, cpvcross(heading, f.to));
    }
    *out = (time_span){forward.travel / speed, -backward.travel / speed};
    return least_lateral < radius && most_lateral > -radius && entry_found(&forward) &&
           entry_found(&backward) && out->enter <= out->leave;
}
