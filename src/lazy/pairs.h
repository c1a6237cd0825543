/* The next event of one pair of shapes.
 *
 * It is worked out from the later of the two plans' starts, so it has the same bits whenever it is asked
 * for. The present matters only where that answer lies in the past, which takes a shape that has just
 * appeared: then the event is now, or never. */
#ifndef WEFT_LAZY_PAIRS_H
#define WEFT_LAZY_PAIRS_H

#include "lazy/lazy.h"

typedef enum relation { RELATION_NONE, RELATION_SENSING, RELATION_SOLID } relation;

/* Where and how a pair meets, as its a sees it. */
typedef struct contact_geometry {
    cpVect point, normal;
    cpFloat speed;
    bool sinking; /* Of a bump: they only touch, but have used up most of the tolerance. */
} contact_geometry;

static inline bool proxy_does(const proxy *c, weft_response response) {
    return c->kind == WEFT_LAZY && c->response == response;
}

static inline bool proxy_gives_way(const proxy *c) {
    return c->kind == WEFT_LAZY && c->response != WEFT_PUSH;
}

/* Whether its own motion takes it along direction, by more than the tilt of a resting rigid body explains. */
static inline bool proxy_heads_into(const proxy *c, cpVect direction) {
    cpFloat speed = cpvdot(c->velocity, direction);
    return speed > 0 && speed * speed > 0.005 * 0.005 * cpvlengthsq(c->velocity);
}

static inline bool rides_on(const carry *c, shape_ref rider, shape_ref pusher) {
    return c->pusher == pusher.id && c->shape_index == rider.shape_index &&
           c->pusher_shape_index == pusher.shape_index;
}

static inline relation relation_between(const proxy *x, const proxy *y) {
    if (x->id == y->id || (x->kind == WEFT_STATIC && y->kind == WEFT_STATIC) ||
        !filters_meet(x->filter, y->filter))
        return RELATION_NONE;
    bool passing = proxy_does(x, WEFT_PASS) || proxy_does(y, WEFT_PASS);
    return passing || ((x->flags | y->flags) & PROXY_SENSOR) ? RELATION_SENSING : RELATION_SOLID;
}

/* For two proxies with no persistent pair, a having the lower id. False if nothing is to come. where is set
 * for a bump. */
bool pair_predict(const world_scale *scale, const proxy *a, const proxy *b, instant now, prediction *out,
                  contact_geometry *where);
/* When a persistent pair ends. False if it never does. */
bool pair_predict_separation(const world_scale *scale, const lazy_state *s, const persistent_pair *persistent,
                             instant now, prediction *out);
/* Their closest points at now, and their distance. */
cpFloat pair_measure(const world_scale *scale, const proxy *a, const proxy *b, instant now,
                     contact_geometry *out);

#endif
