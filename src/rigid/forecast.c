#include "rigid/forecast.h"

/* A corner that is passed by less than this share of the speculative distance hardly tilts the normal. */
#define PASSING_SHARE 0.25
/* Radians. Along the first normal, the face of a shape that turns farther rises without bound. */
#define MOST_EXACT_TURN 0.5

/* Between two inelastic bodies that are not fast, a near miss may as well be a touch. */
static bool needs_sweep(const rigid *r, const shape_pair *p, const manifold *m, cpFloat closing) {
    if (m->separation <= 0)
        return false;
    bool careful =
        p->immovable || closing > p->allowance / 2 || p->own->elasticity * p->other->elasticity > 0;
    return careful &&
           (m->separation > r->rules.speculative ||
            (m->feature == FEATURE_CORNERS &&
             fabs(cpvcross(swept_pair_travel(&p->swept), m->normal)) > PASSING_SHARE * r->rules.speculative));
}

/* A body that lies a little deep in a floor meets the next tile's corner with a normal that is nearly the
 * floor's. At speed, or under a load, the difference would throw the body. So the manifold gets the normal of
 * the tile's face. */
static void flatten_normal(const swept_pair *s, manifold *m) {
    const faced_hull *other = &s->b.hull;
    if (m->feature == FEATURE_FACE_OF_B || other->count < 2)
        return;
    cpFloat best = FLUSH_COSINE;
    cpVect normal = m->normal;
    for (uint32_t i = 0; i < other->count; i++) {
        cpFloat cosine = -cpvdot(other->normals[i], m->normal);
        if (cosine > best) {
            best = cosine;
            normal = cpvneg(other->normals[i]);
        }
    }
    for (uint32_t i = 0; i < m->count; i++)
        m->points[i] = cpvadd(m->points[i], cpvmult(cpvsub(normal, m->normal), s->a.hull.radius));
    m->normal = normal;
}

/* The solver treats a rotation as a straight line, and keeps one normal. Returns the arm at which that model
 * lifts a point as far as the turning face really does, at the place that the point will have slid to. */
static cpVect arm_on_turning_face(const swept_pair *s, cpVect arm, cpVect normal) {
    cpFloat turn = cpfclamp(s->b.turn, -MOST_EXACT_TURN, MOST_EXACT_TURN);
    cpVect rotation = trajectory_rotation(turn), tangent = cpvperp(normal);
    cpFloat along = cpvdot(arm, tangent), slid = along - cpvdot(swept_pair_travel(s), tangent);
    cpFloat height = s->a.hull.radius - cpvdot(arm, normal);
    cpFloat lift = (slid * rotation.y + height * (1 - rotation.x)) / rotation.x;
    return cpvadd(arm, cpvmult(tangent, lift / turn - along));
}

static void add_points(const rigid *r, const shape_pair *p, forecast *out) {
    const manifold *m = &out->meeting.manifold;
    cpFloat time = out->meeting.time;
    cpVect travel = swept_pair_travel(&p->swept), offset = cpvadd(p->swept.offset, cpvmult(travel, time));
    for (uint32_t i = 0; i < m->count; i++) {
        forecast_point *point = &out->points[out->count];
        point->arm_a = m->points[i];
        point->arm_b = p->immovable && p->swept.b.turn == 0
                           ? cpvzero
                           : cpvsub(cpvadd(m->points[i], cpvmult(m->normal, m->separations[i])), offset);
        if (p->immovable && p->swept.b.turn != 0 && m->feature == FEATURE_FACE_OF_B && time == 0)
            point->arm_b = arm_on_turning_face(&p->swept, point->arm_b, m->normal);
        cpFloat rate = cpvdot(travel, m->normal) + p->swept.b.turn * cpvcross(point->arm_b, m->normal) -
                       p->swept.a.turn * cpvcross(point->arm_a, m->normal);
        point->separation =
            time > 0 ? cpfmax(m->separations[i] - cpfmin(rate, 0) * time, 0) : m->separations[i];
        out->count +=
            (time > 0) | (point->separation < r->rules.speculative) | (point->separation + rate < 0);
    }
}

void forecast_contact(const rigid *r, shape_pair *p, forecast *out) {
    const swept_pair *s = &p->swept;
    manifold *m = &out->meeting.manifold;
    out->meeting.time = 0;
    out->count = 0;
    out->risky = false;
    if (!manifold_find(&s->a.hull, &s->b.hull, s->offset, cpfmax(r->rules.speculative, pair_reach(p)),
                       s->bias, m))
        return;
    if (p->immovable)
        pair_drop_yielding_approach(p, m->normal);
    cpFloat closing = swept_pair_closing(s, m->normal);
    if (m->separation > cpfmax(r->rules.speculative, closing))
        return;
    if (needs_sweep(r, p, m, closing)) {
        manifold start = *m;
        if (start.separation > closing || !sweep_find(s, &start, pair_graze(r, p), &out->meeting))
            return;
        out->risky = pair_reach(p) * (1 - out->meeting.time) > p->allowance / 2 - r->rules.graze;
    } else {
        out->risky = m->separation - cpfmax(closing, 0) < -p->allowance / 2;
    }
    if (p->immovable)
        flatten_normal(s, m);
    add_points(r, p, out);
}
