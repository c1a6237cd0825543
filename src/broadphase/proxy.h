/* A leaf of the trees: one shape in the world's coordinates, with its motion and all that a worker needs.
 * It never changes once made, so layers and workers share it; a change of plan makes a new one. */
#ifndef WEFT_BROADPHASE_PROXY_H
#define WEFT_BROADPHASE_PROXY_H

#include "base/heap.h"
#include "geometry/hull.h"
#include "memory/cow.h"

#include <weft/bodies.h>
#include <weft/queries.h>

/* An instant. Kept in two parts so that an old world is as exact as a new one. */
typedef struct instant {
    weft_tick tick;
    cpFloat offset; /* Seconds into that tick. */
} instant;

static inline cpFloat seconds_between(instant from, instant to, cpFloat dt) {
    return (cpFloat)(to.tick - from.tick) * dt + (to.offset - from.offset);
}

typedef enum proxy_flag {
    PROXY_SENSOR = 1,
    PROXY_ONE_WAY = 2,
    PROXY_MOVING = 4,      /* velocity is not zero. */
    PROXY_HOST = 8,        /* A shape of the host's space. */
    PROXY_NEVER_MOVES = 16 /* Of a static body: it lives in the still tree. */
} proxy_flag;

/* What a ray reads of every candidate comes last, next to the vertices. */
typedef struct proxy {
    counted count;
    uint8_t kind;     /* weft_body_kind; the host's shapes are WEFT_STATIC. */
    uint8_t response; /* weft_response. */
    uint8_t pace;   /* A hint for choosing horizons, which the logic thread may change: no result uses it. */
    uint64_t stamp; /* Differs between any two plans. */
    cpFloat friction, elasticity;
    cpVect one_way;
    cpFloat duration; /* From start until the plan arrives, or INFINITY. A rigid body's is one tick. */
    instant start;    /* When the vertices were where they are. */
    cpVect velocity;

    cpShape *shape; /* The host's. Never dereferenced: it may have been freed. */
    uint64_t id;    /* The object's, or WEFT_HOST_ID plus the shape's hashid. */
    union {
        weft_object *object;
        cpBody *host_body;
    } owner;
    weft_filter filter; /* Defaults filled in. */
    int32_t shape_index;
    uint32_t flags : 8, vertex_count : 24;
    cpFloat radius;
    cpVect vertices[];
} proxy;

static inline size_t proxy_size(uint32_t vertex_count) {
    return sizeof(proxy) + vertex_count * sizeof(cpVect);
}

static inline void proxy_release(heap *h, proxy *c) {
    if (--c->count.refs == 0)
        heap_free(h, c, proxy_size(c->vertex_count));
}

static inline hull proxy_hull(const proxy *c) {
    return (hull){c->vertices, c->vertex_count, c->radius};
}

/* How far it has come from its vertices. */
static inline cpVect proxy_shift(const proxy *c, instant at, cpFloat dt) {
    return c->flags & PROXY_MOVING ? cpvmult(c->velocity, seconds_between(c->start, at, dt)) : cpvzero;
}

static inline bool filters_meet(weft_filter a, weft_filter b) {
    return (a.group == 0 || a.group != b.group) && (a.categories & ~b.ignores) && (b.categories & ~a.ignores);
}

/* Whether a surface met with this outward normal is solid. One-way shapes are not, at 84 degrees or more
 * from their side, which must be a unit vector; nor to what starts inside them. */
static inline bool proxy_blocks(const proxy *c, cpVect normal, bool inside) {
    return !(c->flags & PROXY_ONE_WAY) || (!inside && cpvdot(normal, c->one_way) > 0.1);
}

#endif
