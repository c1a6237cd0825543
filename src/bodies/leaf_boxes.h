/* The boxes of the leaves in the trees. Nothing here affects a result.
 *
 * A moving leaf has a swept box, which holds the shape along its trajectory until an expiry tick, and is then
 * renewed. The sweep should be long enough that renewals are rare, and short enough that few other leaves lie
 * in the box. Each proxy adapts the length of its sweep to how many neighbours it found last time.
 *
 * A steered body's trajectory will not last, so that body gets a fat box
 * instead, with room to go in any direction. A body that turns gets a new box in each tick. */
#ifndef WEFT_BODIES_LEAF_BOXES_H
#define WEFT_BODIES_LEAF_BOXES_H

#include "bodies/moving_shape.h"
#include "broadphase/tree.h"

enum {
    LEAF_BOX_MAX_TICKS = 2048, /* Every moving proxy is renewed within this many ticks. */
    FIRST_SWEEP_LEVEL = 26,    /* Level n sweeps 2^(n/2) / 1024 metres. */
    STEERED_LIFETIME = 8,      /* A body is steered once its trajectories last at most this many ticks, */
    STEERED_STREAK = 2,        /* this many times in a row. */
};

/* A world's scales. */
typedef struct world_scale {
    cpFloat dt, units_per_meter, tolerance;
    cpFloat queries_per_moving_leaf; /* A moving average per tick. Only tunes the sweeps. */
} world_scale;

/* The entry that holds p from now until the next renewal. owner is NULL for a shape of the host's. */
tree_entry leaf_entry(const world_scale *scale, proxy *p, const body_state *owner, instant now);
/* A point of the box that p has in its tree at now. */
cpVect leaf_point(const world_scale *scale, const proxy *p, const trajectory *t, instant now);
/* Where p is at now, with room for all that touches it. */
cpBB leaf_bounds(const world_scale *scale, const proxy *p, const trajectory *t, instant now);
/* The same, from now until a tick. */
cpBB leaf_swept_bounds(const world_scale *scale, const proxy *p, const trajectory *t, instant now,
                       weft_tick until);
/* Adapts a moving proxy's sweep level to its number of neighbours. */
void sweep_adapt(proxy *p, size_t neighbours);
/* Long boxes slow every query that crosses them, so sweeps get shorter while there are many queries. */
void sweep_note_queries(world_scale *scale, size_t queries, size_t moving_leaves);
/* For many new entries: guesses their sweep levels from their density, and makes their boxes again. */
void sweep_seed(const world_scale *scale, const table *states, tree_entry_list *entries, instant now);

/* leaf_point, for a body with this pose. */
static inline cpVect leaf_point_at(const proxy *p, cpVect rotation, cpVect position) {
    return cpvadd(p->flags & PROXY_TURNS ? cpvrotate(p->vertices[0], rotation) : p->vertices[0], position);
}

/* For a trajectory that is being replaced after lasting `ticks`. */
static inline void note_trajectory_lifetime(body_state *s, weft_tick ticks) {
    s->streak = ticks > STEERED_LIFETIME ? 0 : (uint8_t)(s->streak + (s->streak < STEERED_STREAK));
}

static inline bool has_fat_box(const body_state *s) {
    return !(s->is_rigid | s->turns) && s->fat.half > 0;
}

static inline bool is_steered(const body_state *s, instant now) {
    const trajectory *t = &s->trajectory;
    return s->streak >= STEERED_STREAK && now.tick - t->start.tick <= STEERED_LIFETIME &&
           trajectory_moves(t) && t->end != TRAJECTORY_ONE_TICK && !t->turns;
}

static inline bool fat_box_contains(const fat_box *fat, cpVect position) {
    return fabs(position.x - fat->centre.x) <= fat->half && fabs(position.y - fat->centre.y) <= fat->half;
}

/* Whether the body's present leaves hold its trajectory until they expire. */
static inline bool fat_box_holds(const world_scale *scale, const body_state *s, instant now) {
    return has_fat_box(s) && fat_box_contains(&s->fat, trajectory_position(&s->trajectory, now, scale->dt)) &&
           fat_box_contains(&s->fat, trajectory_position_by(&s->trajectory, s->fat.expiry, scale->dt));
}

/* Gives a steered body a new fat box, or removes the fat box of a body that is not steered. All the body's
 * leaves must then get new entries. */
void fat_box_choose(const world_scale *scale, body_state *s, instant now);

#endif
