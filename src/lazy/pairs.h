/* The next event of one pair of shapes.
 *
 * The event is worked out from the later of the two trajectories' starts, so it has the same bits whenever it
 * is asked for. The present matters only if that answer lies in the past. That happens only for a shape that
 * has just appeared, and then the event is now, or never. */
#ifndef WEFT_LAZY_PAIRS_H
#define WEFT_LAZY_PAIRS_H

#include "lazy/lazy.h"

typedef enum relation { RELATION_NONE, RELATION_SENSING, RELATION_SOLID } relation;

static inline bool proxy_gives_way(const proxy *p) {
    return proxy_is_lazy(p) && p->response != RESPONSE_PUSH;
}

/* Whether a velocity leads along direction, by more than the tilt of a resting rigid body explains. */
static inline bool heads_into(cpVect velocity, cpVect direction) {
    cpFloat speed = cpvdot(velocity, direction);
    return speed > 0 && speed * speed > 0.005 * 0.005 * cpvlengthsq(velocity);
}

/* Whether a lazy body is pushed in a direction that it would not go by itself. To an awake rigid body there,
 * it is a PUSH. */
static inline bool is_pushed_toward(const body_tables *t, const proxy *p, cpVect direction) {
    const body_state *s = proxy_gives_way(p) ? state_at(&t->states, p->id) : NULL;
    return s && s->carried && heads_into(s->trajectory.velocity, direction) &&
           !heads_into(carry_of(t, s).own, direction);
}

static inline bool can_break(const proxy *ram, const proxy *pane) {
    return proxy_is_rigid(ram) && proxy_strength(pane) > 0;
}

static inline bool rides_on(const carry *c, shape_ref rider, shape_ref pusher) {
    return c->pusher == pusher.id && c->shape_index == rider.shape_index &&
           c->pusher_shape_index == pusher.shape_index;
}

static inline relation relation_between(const proxy *x, const proxy *y) {
    if (x->id == y->id || (x->response == RESPONSE_FIXED && y->response == RESPONSE_FIXED) ||
        !filters_meet(x->filter, y->filter))
        return RELATION_NONE;
    bool passing = x->response == RESPONSE_PASS || y->response == RESPONSE_PASS;
    return passing || ((x->flags | y->flags) & PROXY_SENSOR) ? RELATION_SENSING : RELATION_SOLID;
}

typedef struct pair_shapes {
    moving_shape a, b;
    hull_room rooms[2];
} pair_shapes;

/* False if either shape has gone. */
bool pair_find_shapes(const body_tables *t, const pair *p, pair_shapes *out);

/* The two shapes must not be a persistent pair, unless in a heap, and a must have the lower id. False if they
 * have no event. where is set for a bump. */
bool pair_predict(const lazy_motion *m, const moving_shape *a, const moving_shape *b, prediction *out,
                  contact_geometry *where);
/* The same, for two busy bodies whose filters meet. */
bool pair_predict_circles(const lazy_motion *m, const busy_body *a, const busy_body *b, prediction *out,
                          contact_geometry *where);
/* When a persistent pair ends, as of m->now. False if it never does. */
bool pair_predict_separation(const lazy_motion *m, const persistent_pair *persistent, prediction *out);
/* Two shapes' closest points at now, and their distance. If either turns, now is a tick's start, and the
 * speed leaves out the turn. */
cpFloat pair_measure(const world_scale *scale, const moving_shape *a, const moving_shape *b, instant now,
                     contact_geometry *out);

/* Of a carrying pair: whether one passes the other a push that began at a turning shape in this tick. They
 * may still bump, and that is then their predicted separation. */
bool pair_is_in_heap(const lazy_motion *m, const persistent_pair *persistent, const pair_shapes *both);

#endif
