#include "geometry/sweep.h"

#include "platform/maths.h"

enum { MOST_STEPS = 64 };

static faced_hull hull_at(const swept_hull *h, cpFloat time, faced_hull_room *room) {
    if (h->turn * time == 0 || h->arm == 0)
        return h->hull;
    return faced_hull_turned(&h->hull, cpvzero, maths_direction(h->turn * time), room->vertices,
                             room->normals);
}

/* For how long height + rate * t - curve * t^2 / 2 stays above 0. height is above 0. */
static cpFloat time_to_sink(cpFloat height, cpFloat rate, cpFloat curve) {
    cpFloat root = sqrt(rate * rate + 2 * curve * height);
    return rate < 0 ? 2 * height / (root - rate) : curve > 0 ? (root + rate) / curve : (cpFloat)INFINITY;
}

/* One moment of a sweep, in the frame of the hull that carries the axis. */
typedef struct axis_view {
    const faced_hull *own, *other;
    cpVect normal, offset, travel;
    cpFloat own_turn, other_turn, other_arm;
} axis_view;

typedef struct advance {
    cpFloat time; /* For this long, no vertex can pass the depth. */
    bool closing; /* A vertex that is as deep as `least` is going deeper. */
} advance;

/* The most that a point's height can accelerate because the axis turns. */
static cpFloat curve_at(const axis_view *v, cpVect point, cpFloat left) {
    if (v->own_turn == 0)
        return 0;
    cpFloat speed = fabs(v->travel.x) + fabs(v->travel.y),
            farthest = fabs(point.x) + fabs(point.y) + speed * left;
    return fabs(v->own_turn) * (fabs(v->own_turn) * farthest + 2 * speed);
}

static advance advance_along(const axis_view *v, sweep_depths depths, cpFloat left) {
    cpFloat base = cpvdot(v->offset, v->normal) - faced_hull_extent(v->own, v->normal) -
                   (v->own->radius + v->other->radius);
    cpFloat turn = v->other_turn - v->own_turn;
    cpFloat rate = cpvdot(v->travel, v->normal) + v->own_turn * cpvcross(v->normal, v->offset);
    bool turns = v->other_turn != 0;
    cpFloat of_origin = turns ? curve_at(v, v->offset, left) : 0;

    advance safe = {INFINITY, false};
    for (uint32_t i = 0; i < v->other->count; i++) {
        cpVect vertex = v->other->vertices[i];
        cpFloat height = base + cpvdot(vertex, v->normal),
                own_rate = rate + turn * cpvcross(vertex, v->normal);
        cpFloat curve =
            turns ? of_origin + turn * turn * v->other_arm : curve_at(v, cpvadd(v->offset, vertex), left);
        cpFloat slack = cpfmax(height + depths.most, (depths.most - depths.least) / 4);
        safe.closing |= height <= -depths.least && own_rate < 0;
        if (own_rate * left - curve * left * left / 2 + slack < 0)
            safe.time = cpfmin(safe.time, time_to_sink(slack, own_rate, curve));
    }
    /* However fast the other hull turns, its vertices stay within its arm. */
    cpFloat clearance = base - v->other_arm + depths.most;
    if (turns && clearance > 0)
        safe.time = cpfmax(safe.time, time_to_sink(clearance, rate, of_origin));
    return safe;
}

/* A circle about its own origin does not change by turning. */
static cpFloat turn_of(const swept_hull *h) {
    return h->arm > 0 ? h->turn : 0;
}

static axis_view view_of(const swept_pair *p, const faced_hull *a, const faced_hull *b, cpVect offset,
                         const manifold *m) {
    cpFloat turn_a = turn_of(&p->a), turn_b = turn_of(&p->b);
    cpVect travel = swept_pair_travel(p);
    if (m->feature == FEATURE_CORNERS ? fabs(turn_a) <= fabs(turn_b) : m->feature == FEATURE_FACE_OF_A)
        return (axis_view){a, b, m->normal, offset, travel, turn_a, turn_b, p->b.arm};
    return (axis_view){b, a, cpvneg(m->normal), cpvneg(offset), cpvneg(travel), turn_b, turn_a, p->a.arm};
}

bool sweep_find(const swept_pair *p, const manifold *start, sweep_depths depths, sweep_hit *out) {
    faced_hull_room rooms[2];
    faced_hull a = p->a.hull, b = p->b.hull;
    cpVect offset = p->offset;
    *out = (sweep_hit){0, *start};
    for (int step = 0; step < MOST_STEPS; step++) {
        cpFloat left = 1 - out->time;
        axis_view view = view_of(p, &a, &b, offset, &out->manifold);
        advance safe = advance_along(&view, depths, left);
        if (safe.closing)
            return true;
        if (!(safe.time < left))
            return false;
        out->time += safe.time;
        a = hull_at(&p->a, out->time, &rooms[0]);
        b = hull_at(&p->b, out->time, &rooms[1]);
        offset = cpvadd(p->offset, cpvmult(swept_pair_travel(p), out->time));
        if (!manifold_find(&a, &b, offset, INFINITY, p->bias, &out->manifold))
            return false;
    }
    return true;
}

bool sweep_manifold_at(const swept_pair *p, cpFloat time, cpFloat within, manifold *out) {
    faced_hull_room rooms[2];
    faced_hull a = hull_at(&p->a, time, &rooms[0]), b = hull_at(&p->b, time, &rooms[1]);
    return manifold_find(&a, &b, cpvadd(p->offset, cpvmult(swept_pair_travel(p), time)), within, p->bias,
                         out);
}

cpFloat sweep_final_separation(const swept_pair *p, cpVect normal) {
    cpVect for_a = p->a.turn != 0 ? cpvunrotate(normal, maths_direction(p->a.turn)) : normal;
    cpVect for_b = p->b.turn != 0 ? cpvunrotate(normal, maths_direction(p->b.turn)) : normal;
    return cpvdot(cpvadd(p->offset, swept_pair_travel(p)), normal) - faced_hull_extent(&p->a.hull, for_a) -
           faced_hull_extent(&p->b.hull, cpvneg(for_b)) - (p->a.hull.radius + p->b.hull.radius);
}
