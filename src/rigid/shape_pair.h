/* An awake shape and another shape, placed for a manifold or a sweep. Any thread may call these functions. */
#ifndef WEFT_RIGID_SHAPE_PAIR_H
#define WEFT_RIGID_SHAPE_PAIR_H

#include "rigid/work.h"

/* The share of their half widths by which two shapes may overlap, with each middle still well outside. */
#define ALLOWED_SHARE 0.7

/* `a` is the awake shape. Its origin is its body's centre. */
typedef struct shape_pair {
    swept_pair swept;
    const proxy *own, *other;
    bool immovable;    /* The other is an outsider. */
    cpFloat allowance; /* How deep the shapes may overlap without any risk of passing through. */
    cpVect
        pushed_travel; /* Of an outsider that gives way: the part of its travel that a push forces on it. */
} shape_pair;

/* The straight line of a body that is not awake, and its turn about its origin, over this tick. */
typedef struct outsider_path {
    cpVect start, travel;
    cpFloat turn;
} outsider_path;

static inline outsider_path outsider_path_of(const rigid *r, const body_state *b) {
    const trajectory *t = &b->trajectory;
    cpFloat dt = r->rules.dt;
    cpVect start = state_pose_at_tick(b, r->now.tick, dt).position;
    cpFloat turn = t->turns ? b->turning.spin * dt : 0;
    if (trajectory_arrives(t) || instant_before(r->now, t->start))
        return (outsider_path){start, cpvsub(trajectory_position_by(t, r->now.tick + 1, dt), start), turn};
    return (outsider_path){start, cpvmult(t->velocity, dt), turn};
}

/* For a static shape, or the host's, the start is zero: its vertices are the world's. */
static inline outsider_path proxy_path_of(const rigid *r, const proxy *p) {
    return p->flags & PROXY_LOCAL ? outsider_path_of(r, state_at(current_states(r), p->id))
                                  : (outsider_path){0};
}

/* The box of an outsider over a straight line. Unlike the box in a tree, this box depends on the state
 * alone. */
f32x4 outsider_box(const rigid *r, const proxy *p, outsider_path path);

static inline swept_hull swept_shape(const rigid *r, uint32_t place) {
    const awake_shape *s = &r->awake.shapes.items[place];
    const awake_body *b = body_of_shape(r, place);
    return (swept_hull){s->hull, b->travel, b->turn, s->arm};
}

/* Whether a body is a wall to another, by their reaches. See cores.c. */
static inline bool dwarfs(cpFloat reach, cpFloat other_reach) {
    return reach > 1.5 * other_reach;
}

/* Sets the allowance, and pads shapes that are too thin to hold each other off. */
static inline void shape_pair_finish(const rigid *r, shape_pair *p, cpFloat half_widths) {
    cpFloat thickness = cpfmax(half_widths, r->rules.least_thickness);
    p->swept.a.hull.radius += thickness - half_widths;
    p->swept.bias = r->rules.bias;
    p->allowance = ALLOWED_SHARE * thickness;
}

static inline void pair_with_awake(const rigid *r, uint32_t own, uint32_t other, shape_pair *out) {
    const awake_shape *a = &r->awake.shapes.items[own], *b = &r->awake.shapes.items[other];
    out->swept.a = swept_shape(r, own);
    out->swept.b = swept_shape(r, other);
    out->swept.offset = cpvsub(body_of_shape(r, other)->center, body_of_shape(r, own)->center);
    out->own = a->proxy;
    out->other = b->proxy;
    out->immovable = false;
    cpFloat reach_a = body_of_shape(r, own)->reach, reach_b = body_of_shape(r, other)->reach;
    shape_pair_finish(r, out,
                      (dwarfs(reach_a, reach_b) ? 0 : a->half_width) +
                          (dwarfs(reach_b, reach_a) ? 0 : b->half_width));
}

/* `room` must outlast the pair. */
void pair_with_outsider(const rigid *r, uint32_t own, const proxy *other, faced_hull_room *room,
                        shape_pair *out);

static inline bool pair_is_one_way(const shape_pair *p) {
    return (p->own->flags | p->other->flags) & PROXY_ONE_WAY;
}

/* Whether both shapes are solid to an approach along a normal from a to b. */
bool pair_blocks(const rigid *r, const shape_pair *p, cpVect normal);

/* A lazy body that does not PUSH gives way when it meets a rigid one. So the part of its travel that heads
 * into the other, against `normal`, does not count, unless the lazy body is pushed there. */
static inline void pair_drop_yielding_approach(shape_pair *p, cpVect normal) {
    cpVect *travel = &p->swept.b.travel;
    if (!proxy_gives_way(p->other) || !heads_into(*travel, cpvneg(normal)))
        return;
    cpFloat along = cpvdot(*travel, normal);
    *travel = cpvsub(*travel, cpvmult(normal, along - cpfclamp(cpvdot(p->pushed_travel, normal), along, 0)));
}

/* The most that the shapes' distance can shrink in the tick. */
static inline cpFloat pair_reach(const shape_pair *p) {
    cpFloat travel = p->immovable ? manhattan_length(p->swept.a.travel) + manhattan_length(p->swept.b.travel)
                                  : manhattan_length(swept_pair_travel(&p->swept));
    return travel + swept_hull_swing(&p->swept.a) + swept_hull_swing(&p->swept.b);
}

/* A bound on how far the solver, which treats a rotation as a straight line, misjudges an awake shape's
 * distance from another. Of a long shape, only the stretch that the other can reach counts. */
static inline cpFloat turn_error(const rigid *r, uint32_t shape, uint32_t other) {
    const awake_body *b = body_of_shape(r, shape);
    cpFloat arm = r->awake.shapes.items[shape].arm, turn = fabs(b->turn);
    if (other != NOT_AWAKE) {
        const awake_body *theirs = body_of_shape(r, other);
        arm =
            cpfmin(arm, 2 * theirs->reach + manhattan_length(cpvsub(b->travel, theirs->travel)) + arm * turn);
    }
    return 2 * arm * cpfmin(turn, 2);
}

/* The same for both shapes. The other may be NOT_AWAKE. */
static inline cpFloat turn_errors(const rigid *r, uint32_t shape, uint32_t other) {
    return turn_error(r, shape, other) + (other != NOT_AWAKE ? turn_error(r, other, shape) : 0);
}

/* How deep a path may cut before that is an impact. Only outsiders have seams. */
static inline sweep_depths pair_graze(const rigid *r, const shape_pair *p) {
    cpFloat most = p->immovable ? r->rules.graze : r->rules.graze / 8;
    return (sweep_depths){most / 2, most};
}

#endif
