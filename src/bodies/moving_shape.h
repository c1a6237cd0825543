/* A proxy together with its motion: the one form in which lazy motion and queries see any kind of body. */
#ifndef WEFT_BODIES_MOVING_SHAPE_H
#define WEFT_BODIES_MOVING_SHAPE_H

#include "bodies/body_state.h"

typedef struct moving_shape {
    const proxy *proxy;
    const trajectory *trajectory;
    hull hull; /* Rotated as in the world, and relative to the trajectory's position. */
} moving_shape;

/* Where the vertices of a shape that turns are put. The room must outlast the moving_shape. */
typedef struct hull_room {
    cpVect vertices[WEFT_MAX_VERTICES];
} hull_room;

static inline moving_shape moving_shape_of(const proxy *p, const trajectory *t, hull_room *room) {
    hull h = proxy_hull(p);
    return (moving_shape){p, t, p->flags & PROXY_TURNS ? hull_turned(h, t->rotation, room->vertices) : h};
}

static inline moving_shape moving_shape_in(const table *states, const proxy *p, hull_room *room) {
    return moving_shape_of(p, proxy_trajectory(states, p), room);
}

static inline cpVect shape_position(const moving_shape *s, instant at, cpFloat dt) {
    return trajectory_position(s->trajectory, at, dt);
}

/* Whether a surface met with this outward normal, in the world, is solid. */
static inline bool shape_blocks(const moving_shape *s, cpVect normal, bool inside) {
    const proxy *p = s->proxy;
    return proxy_blocks(p, p->flags & PROXY_TURNS ? cpvunrotate(normal, s->trajectory->rotation) : normal,
                        inside);
}

/* The bounds of a proxy's vertices, without its radius, turned by `rotation` if the proxy has PROXY_TURNS. */
static inline cpBB proxy_vertex_bounds(const proxy *p, cpVect rotation) {
    bool turns = p->flags & PROXY_TURNS;
    cpVect first = turns ? cpvrotate(p->vertices[0], rotation) : p->vertices[0];
    cpBB box = {first.x, first.y, first.x, first.y};
    for (uint32_t i = 1; i < p->vertex_count; i++)
        box = cpBBExpand(box, turns ? cpvrotate(p->vertices[i], rotation) : p->vertices[i]);
    return box;
}

/* The distance from the proxy's origin to its farthest vertex. */
static inline cpFloat proxy_arm(const proxy *p) {
    return hull_arm(proxy_hull(p));
}

/* The bounds of a proxy's vertices while they turn by `turn` radians from `rotation`. An arc keeps close to
 * its tangent. */
static inline cpBB proxy_turning_bounds(const proxy *p, cpVect rotation, cpFloat turn) {
    cpBB box = proxy_vertex_bounds(p, rotation);
    if (turn == 0)
        return box;
    box = cpBBMerge(box, proxy_vertex_bounds(p, cpvrotate(rotation, cpv(1, turn))));
    return box_grown(box, proxy_arm(p) * turn * turn / 2);
}

/* Where a proxy is in the world at an instant. */
static inline cpBB proxy_bounds(const proxy *p, const trajectory *t, instant at, cpFloat dt) {
    return box_grown(cpBBOffset(proxy_vertex_bounds(p, t->rotation), trajectory_position(t, at, dt)),
                     p->radius);
}

/* Where all of a body's shapes are at an instant. For a body without shapes, its position. */
static inline cpBB state_bounds(const body_state *s, instant at, cpFloat dt) {
    if (!s->body->shape_count)
        return cpBBNewForCircle(trajectory_position(&s->trajectory, at, dt), 0);
    cpBB all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    EACH_PROXY (s->body, p)
        all = cpBBMerge(all, proxy_bounds(p, proxy_trajectory_in(s, p), at, dt));
    return all;
}

#endif
