#include "geometry/turning_impact.h"

#include "geometry/trajectory.h"

enum {
    /* Only shapes that stay very close to each other take more steps. They count as sinking. */
    MOST_STEPS = 2048,
    MOST_REFINEMENTS = 48,
    /* Shapes that part for less than this share of the time may be taken to have stayed together. */
    PARTING_STEPS = 64,
};

/* A touch is found to within this share of the tolerance. */
#define TOUCH_PRECISION (1.0 / 4096)

typedef struct placed_pair {
    hull a, b;
    cpVect shift;
    cpVect vertices[2][WEFT_MAX_VERTICES];
} placed_pair;

static void place(const turning_pair *p, cpFloat time, placed_pair *out) {
    out->a =
        p->spin_a != 0 ? hull_turned(p->a, trajectory_rotation(p->spin_a * time), out->vertices[0]) : p->a;
    out->b =
        p->spin_b != 0 ? hull_turned(p->b, trajectory_rotation(p->spin_b * time), out->vertices[1]) : p->b;
    out->shift = turning_shift(p, time);
}

/* Any two bare segments may come to be parallel. */
static cpFloat growth_of(const turning_pair *p) {
    bool thin = p->a.count == 1 || p->b.count == 1 || p->a.count + p->b.count == 4;
    return thin && p->a.radius + p->b.radius < 2 * p->tolerance ? 2 * p->tolerance : 0;
}

static separation measure(const turning_pair *p, const placed_pair *at) {
    separation between = hull_distance(at->a, at->shift, at->b);
    between.distance -= growth_of(p);
    return between;
}

separation turning_distance(const turning_pair *p, cpFloat time) {
    placed_pair at;
    place(p, time, &at);
    return measure(p, &at);
}

static cpFloat extent_of(hull h, cpVect direction) {
    cpFloat most = -INFINITY;
    for (uint32_t i = 0; i < h.count; i++)
        most = cpfmax(most, cpvdot(h.vertices[i], direction));
    return most + h.radius;
}

cpFloat turning_height(const turning_pair *p, cpVect normal, cpFloat time) {
    return cpvdot(turning_shift(p, time), normal) - growth_of(p) -
           extent_of(p->a, cpvunrotate(cpvneg(normal), trajectory_rotation(p->spin_a * time))) -
           extent_of(p->b, cpvunrotate(normal, trajectory_rotation(p->spin_b * time)));
}

cpFloat turning_approach(const turning_pair *p, separation at, cpFloat time) {
    return p->spin_b * cpvcross(at.point, at.normal) -
           p->spin_a * cpvcross(cpvsub(at.point, turning_shift(p, time)), at.normal) -
           cpvdot(p->velocity, at.normal);
}

/* One hull, as seen from a plane that is fixed to the other. */
typedef struct plane_view {
    hull own, other;
    cpFloat own_spin, other_spin;
    cpVect normal, offset, velocity; /* From the own hull to the other. */
} plane_view;

/* For how long no vertex can come `room` closer to the plane than touching. A parabola bounds each height. */
static cpFloat time_above_plane(const plane_view *v, cpFloat room, cpFloat left) {
    cpFloat base = cpvdot(v->offset, v->normal) - extent_of(v->own, v->normal) - v->other.radius + room;
    cpFloat spin = v->other_spin - v->own_spin, turning = fabs(v->own_spin), speed = cpvlength(v->velocity);
    cpFloat rate = cpvdot(v->velocity, v->normal) + v->own_spin * cpvcross(v->normal, v->offset);
    cpFloat safe = INFINITY;
    for (uint32_t i = 0; i < v->other.count; i++) {
        cpVect vertex = v->other.vertices[i];
        cpFloat height = cpfmax(base + cpvdot(vertex, v->normal), 0);
        cpFloat rise = rate + spin * cpvcross(vertex, v->normal);
        cpFloat farthest =
            cpvlength(v->other_spin != 0 ? v->offset : cpvadd(v->offset, vertex)) + speed * left;
        cpFloat curve = turning * (turning * farthest + 2 * speed) +
                        (v->other_spin != 0 ? spin * spin * cpvlength(vertex) : 0);
        cpFloat root = sqrt(rise * rise + 2 * curve * height);
        if (rise < 0 || curve > 0)
            safe = cpfmin(safe, rise < 0 ? 2 * height / (root - rise) : (root + rise) / curve);
    }
    return safe;
}

bool turning_find_sink(const turning_pair *p, cpFloat from, cpFloat depth, turning_sink *out) {
    cpFloat room = depth + p->tolerance / 2 - growth_of(p);
    placed_pair at;
    *out = (turning_sink){from, -1};
    for (int step = 0; step < MOST_STEPS; step++) {
        place(p, out->time, &at);
        separation between = measure(p, &at);
        if (between.distance <= -depth)
            return true;
        if (between.distance > p->tolerance)
            out->apart = out->time;
        cpFloat left = p->end - out->time;
        plane_view of_b = {at.b, at.a, p->spin_b, p->spin_a, between.normal, at.shift, p->velocity};
        plane_view of_a = {
            at.a, at.b, p->spin_a, p->spin_b, cpvneg(between.normal), cpvneg(at.shift), cpvneg(p->velocity)};
        cpFloat safe = cpfmax(time_above_plane(&of_b, room, left), time_above_plane(&of_a, room, left));
        if (!(safe < left))
            return false;
        out->time += safe;
    }
    return true;
}

/* Newton's method, and bisection where that would leave the bracket. */
cpFloat turning_find_touch(const turning_pair *p, cpFloat apart, cpFloat overlapping) {
    cpFloat time = overlapping;
    for (int i = 0; i < MOST_REFINEMENTS; i++) {
        separation between = turning_distance(p, time);
        if (fabs(between.distance) <= TOUCH_PRECISION * p->tolerance)
            break;
        *(between.distance > 0 ? &apart : &overlapping) = time;
        cpFloat approach = turning_approach(p, between, time);
        time = approach != 0 ? time + between.distance / approach : apart;
        if (!((time - apart) * (time - overlapping) < 0))
            time = (apart + overlapping) / 2;
    }
    return time;
}

cpFloat turning_find_parting(const turning_pair *p, cpFloat from) {
    cpFloat fastest =
        cpvlength(p->velocity) + fabs(p->spin_a) * hull_arm(p->a) + fabs(p->spin_b) * hull_arm(p->b);
    cpFloat time = from, depth = -turning_distance(p, from).distance;
    if (depth <= 0)
        return from;
    for (int step = 1; time < p->end && depth <= fastest * (p->end - time); step++) {
        cpFloat last = time, soonest = from + (p->end - from) * step / (cpFloat)PARTING_STEPS;
        time = step < PARTING_STEPS ? cpfmin(cpfmax(time + depth / fastest, soonest), p->end) : p->end;
        depth = -turning_distance(p, time).distance;
        if (depth <= 0)
            return turning_find_touch(p, time, last);
    }
    return INFINITY;
}
