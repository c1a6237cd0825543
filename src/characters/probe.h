/* Casts of a character's shape. They read one view and allocate nothing, so workers may make them. */
#ifndef WEFT_CHARACTERS_PROBE_H
#define WEFT_CHARACTERS_PROBE_H

#include "characters/character.h"
#include "geometry/impact.h"
#include "lazy/persistent_pairs.h"
#include "rigid/state.h"

/* Lengths are in metres. */

/* Surfaces this far out of line make one, and a wall this near is touched. */
#define CHARACTER_SLACK 0.001
/* The gap or the overlap that the solver, or a shape that turns, may leave at a contact. */
#define CHARACTER_SLOP 0.005
/* More than the solver's speculative distance, so that it makes no contact across this gap. */
#define CHARACTER_HOVER 0.03

/* A character's shape and abilities, and the world as it meets it. */
typedef struct probe {
    const broadphase *view;
    const rigid_state *joints; /* NULL if it has no joint. Otherwise no script may run meanwhile. */
    const table *broken;       /* The persistent pairs, if one of its own is broken. The same then holds. */
    const proxy *solid;        /* Read only with `broken`. */
    hull shape;                /* Turned as it is in the world, and relative to its position. */
    uint64_t id;
    weft_filter filter;
    bool is_rigid, drop;
    cpVect up, right;
    cpVect steepest; /* The cosine and the sine of its max_slope. */
    cpFloat step_height;
    cpFloat dt, meter; /* Units for each metre. */
    cpFloat tolerance, slack, slop;
} probe;

/* `room` must outlast the probe. */
probe probe_of(const broadphase *view, const rigid_state *rigid_bodies, const table *persistent_pairs,
               const world_scale *scale, const body_state *s, const proxy *solid,
               const weft_character_def *wish, hull_room *room);

/* Where a cast meets a shape. */
typedef struct surface {
    const proxy *proxy; /* NULL: there is none. */
    cpFloat distance;   /* Along the cast. */
    cpFloat sink;       /* Orders equal distances, so that a floor comes before the seam in it. */
    cpFloat depth;      /* Of the overlap that the cast began in, or 0. */
    cpVect point, normal;
} surface;

/* The nearest few, nearest first. A shape rests on no more at once that could differ. */
typedef struct surfaces {
    surface items[4];
    unsigned count;
} surfaces;

/* `heading` has length 1. */
surfaces probe_cast(const probe *p, cpVect from, cpVect heading, cpFloat length);
/* The same for a point, in place of its shape. */
surface probe_ray(const probe *p, cpVect from, cpVect heading, cpFloat length);
/* Over one tick, in which lazy bodies move too. The distance is a share of the tick. */
surface probe_flight(const probe *p, cpVect from, cpVect travel);
/* Whether that flight meets a one-way shape's solid side, whatever else is in its way. */
bool probe_lands_on_one_way(const probe *p, cpVect from, cpVect travel);
/* Moves it as far as it can go, sliding along what is nearly parallel. Returns where it ends. */
cpVect probe_shift(const probe *p, cpVect from, cpVect heading, cpFloat length);

typedef bool neighbour_test(const probe *p, cpVect at, const moving_shape *other, const void *context);
/* Whether the test holds for any shape that it may meet within `reach` of where it is. */
bool probe_any(const probe *p, cpVect at, cpFloat reach, neighbour_test *test, const void *context);

/* How far a lazy shape's origin moves in this tick. Zero for any other. */
cpVect probe_travel_of(const probe *p, const proxy *other);

static inline cpVect probe_position_of(const probe *p, const moving_shape *other) {
    return shape_position(other, (instant){p->view->tick, 0}, p->dt);
}

/* Between its shape and another. The point is in the other's frame. */
separation probe_distance(const probe *p, cpVect at, const moving_shape *other);

/* Whether the other is one-way, and it is too deep in that to stand on it. */
bool probe_is_within_one_way(const probe *p, cpVect at, const moving_shape *other);

static inline cpFloat probe_height(const probe *p, cpVect v) {
    return cpvdot(v, p->up);
}

static inline cpFloat probe_sideways(const probe *p, cpVect v) {
    return cpvdot(v, p->right);
}

#endif
