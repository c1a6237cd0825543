/* A shape as the rigid stages read it: in the world's coordinates, where its trajectory starts. */
#ifndef WEFT_RIGID_PLACED_H
#define WEFT_RIGID_PLACED_H

#include "bodies/moving_shape.h"

static inline moving_shape placed_shape(const table *states, const proxy *p, hull_room *room) {
    moving_shape s = moving_shape_in(states, p, room);
    if (!(p->flags & PROXY_LOCAL))
        return s;
    for (uint32_t i = 0; i < s.hull.count; i++)
        room->vertices[i] = cpvadd(s.trajectory->origin, s.hull.vertices[i]);
    s.hull = hull_from_outline(room->vertices, s.hull.count, s.hull.radius);
    return s;
}

/* How far it has come from there. */
static inline cpVect placed_shift(const moving_shape *s, instant now, cpFloat dt) {
    return cpvmult(s->trajectory->velocity, seconds_between(s->trajectory->start, now, dt));
}

static inline bool is_rigid(const proxy *p) {
    return p->response == RESPONSE_SOLVED;
}

static inline bool can_move(const table *states, const proxy *p) {
    return is_rigid(p) || trajectory_moves(proxy_trajectory(states, p));
}

#endif
