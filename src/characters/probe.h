/* Casts of a character's shape. They read one view and allocate nothing, so workers may make them. */
#ifndef WEFT_CHARACTERS_PROBE_H
#define WEFT_CHARACTERS_PROBE_H

#include "characters/character.h"
#include "geometry/impact.h"
#include "rigid/state.h"

/* Lengths are in metres. */

/* Surfaces that are out of line by this much count as one, and a wall this near counts as touched. */
#define CHARACTER_SLACK 0.001
/* The gap or the overlap that the solver, or a shape that turns, may leave at a contact. */
#define CHARACTER_SLOP 0.005
/* More than the solver's speculative distance, so that the solver makes no contact across this gap. */
#define CHARACTER_HOVER 0.03

/* A character's shape and abilities, and the world that it moves in. */
typedef struct probe {
    const broadphase *view;
    /* NULL if the character has no joint. Otherwise no script may run while the probe is in use. */
    const rigid_state *joints;
    const table *joined; /* The bodies that have joints. Read it only while no script runs. */
    /* The persistent pairs, if one of the character's is broken, or else NULL. If set, no script may run
     * either. */
    const table *broken;
    const proxy *solid; /* Read only with `broken`. */
    hull shape;         /* Turned as in the world, and relative to the character's position. */
    uint64_t id;
    weft_filter filter;
    bool is_rigid, drop;
    cpVect up, right;
    cpVect steepest; /* The cosine and the sine of max_slope. */
    cpFloat step_height;
    cpFloat dt, meter; /* `meter` is the number of units in a metre. */
    cpFloat tolerance, slack, slop;
} probe;

/* `room` must outlast the probe. */
probe probe_of(const broadphase *view, const rigid_state *rigid_bodies, const table *persistent_pairs,
               const world_scale *scale, const body_state *s, const proxy *solid,
               const weft_character_def *wish, hull_room *room);

/* Where a cast meets a shape. */
typedef struct surface {
    const proxy *proxy; /* NULL if the cast met nothing. */
    cpFloat distance;   /* Along the cast. */
    cpFloat sink;       /* Orders equal distances, so that a floor comes before a seam in that floor. */
    cpFloat depth;      /* The depth of the overlap that the cast began in, or 0. */
    cpVect point, normal;
} surface;

/* The nearest few surfaces, nearest first. A shape cannot rest on more distinct surfaces at once. */
typedef struct surfaces {
    surface items[4];
    unsigned count;
} surfaces;

/* `heading` has length 1. */
surfaces probe_cast(const probe *p, cpVect from, cpVect heading, cpFloat length);
/* The same for a point, in place of the character's shape. */
surface probe_ray(const probe *p, cpVect from, cpVect heading, cpFloat length);
/* Casts over one tick, in which lazy bodies move too. The result's distance is a share of the tick. */
surface probe_flight(const probe *p, cpVect from, cpVect travel);
/* Whether that flight meets a one-way shape's solid side, whatever else is in the way. */
bool probe_lands_on_one_way(const probe *p, cpVect from, cpVect travel);
/* Moves the character as far as it can go, sliding along surfaces that are nearly parallel. Returns the
 * position reached. */
cpVect probe_shift(const probe *p, cpVect from, cpVect heading, cpFloat length);

typedef bool neighbour_test(const probe *p, cpVect at, const moving_shape *other, const void *context);
/* Whether the test holds for any shape that the character may meet within `reach` of `at`. */
bool probe_any(const probe *p, cpVect at, cpFloat reach, neighbour_test *test, const void *context);

/* How far a lazy shape's origin moves in this tick. Zero for any other. */
cpVect probe_travel_of(const probe *p, const proxy *other);

static inline cpVect probe_position_of(const probe *p, const moving_shape *other) {
    return shape_position(other, (instant){p->view->tick, 0}, p->dt);
}

/* The distance between the character's shape and another. The point is in the other's frame. */
separation probe_distance(const probe *p, cpVect at, const moving_shape *other);

/* Whether the other shape is one-way, and the character is too deep inside to stand on it. */
bool probe_is_within_one_way(const probe *p, cpVect at, const moving_shape *other);

static inline cpFloat probe_height(const probe *p, cpVect v) {
    return cpvdot(v, p->up);
}

static inline cpFloat probe_sideways(const probe *p, cpVect v) {
    return cpvdot(v, p->right);
}

static inline cpFloat probe_width(const probe *p) {
    return hull_extent(p->shape, p->right) + hull_extent(p->shape, cpvneg(p->right));
}

#endif
