/* The boxes of the leaves in the trees. Nothing here affects a result.
 *
 * A leaf's box holds its shape up to a horizon, and is then renewed. The horizon lies far enough ahead that
 * renewals are rare, and near enough that few others lie in the box. Each proxy finds its own distance, from
 * how many neighbours it met last time.
 *
 * The box follows the trajectory, unless the body is steered: then the trajectory will not last, and the
 * body gets a fat box, with room to go in any direction. */
#ifndef WEFT_BODIES_HORIZON_H
#define WEFT_BODIES_HORIZON_H

#include "bodies/moving_shape.h"
#include "broadphase/tree.h"

enum {
    HORIZON_MAX_TICKS = 2048, /* Every moving proxy is looked at again within this many. */
    HORIZON_FIRST_PACE = 26,  /* A pace is a distance, in half doublings from a 1024th of a metre. */
    STEERED_LIFETIME = 8,     /* A body is steered once so few ticks have ended */
    STEERED_STREAK = 2,       /* this many of its trajectories in a row. */
};

/* A world's scales. */
typedef struct world_scale {
    cpFloat dt, units_per_meter, tolerance;
    cpFloat queries_per_mover; /* In a tick, of late. A hint for choosing horizons. */
} world_scale;

/* The entry that holds p from now until it is to be renewed. owner is NULL for a shape of the host's. */
tree_entry horizon_entry(const world_scale *scale, proxy *p, const body_state *owner, instant now);
/* A point of the box that p has in its tree at now. */
cpVect horizon_point(const world_scale *scale, const proxy *p, const trajectory *t, instant now);
/* Where p is at now, with room for all that touches it. */
cpBB horizon_bounds(const world_scale *scale, const proxy *p, const trajectory *t, instant now);
/* The same, from now until a tick. */
cpBB horizon_swept_bounds(const world_scale *scale, const proxy *p, const trajectory *t, instant now,
                          weft_tick until);
/* For a proxy that moves. */
void horizon_learn(proxy *c, size_t neighbours);
/* Long boxes slow every query that crosses them, so horizons draw in while many are asked. */
void horizon_note_queries(world_scale *scale, size_t queries, size_t movers);
/* For many new entries: guesses their horizons from how close together they are, and remakes them. */
void horizon_seed(const world_scale *scale, const table *states, tree_entry_list *entries, instant now);

/* For a trajectory that is being replaced after so many ticks. */
static inline void horizon_note_lifetime(body_state *s, weft_tick ticks) {
    s->streak = ticks > STEERED_LIFETIME ? 0 : (uint8_t)(s->streak + (s->streak < STEERED_STREAK));
}

static inline bool has_fat_box(const body_state *s) {
    return s->fat.half > 0;
}

static inline bool is_steered(const body_state *s, instant now) {
    const trajectory *t = &s->trajectory;
    return s->streak >= STEERED_STREAK && now.tick - t->start.tick <= STEERED_LIFETIME &&
           trajectory_moves(t) && t->end != TRAJECTORY_ONE_TICK;
}

static inline bool fat_box_contains(const fat_box *fat, cpVect position) {
    return fabs(position.x - fat->centre.x) <= fat->half && fabs(position.y - fat->centre.y) <= fat->half;
}

/* Whether the leaves that it has will do for its trajectory, until they expire. */
static inline bool fat_box_holds(const world_scale *scale, const body_state *s, instant now) {
    return has_fat_box(s) && fat_box_contains(&s->fat, trajectory_position(&s->trajectory, now, scale->dt)) &&
           fat_box_contains(&s->fat, trajectory_position_by(&s->trajectory, s->fat.expiry, scale->dt));
}

/* Gives it a new fat box if it is steered, and else none. All its leaves must then get new entries. */
void fat_box_choose(const world_scale *scale, body_state *s, instant now);

#endif
