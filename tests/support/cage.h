/* A closed cage, with mixed rigid bodies thrown round it. A seed decides the whole scene. */
#ifndef WEFT_TESTS_CAGE_H
#define WEFT_TESTS_CAGE_H

#include "dice.h"

#include <weft/weft.h>

enum { CAGE_MOST_SIDES = 8, CAGE_MOST_BODIES = 16, CAGE_MOST_PARTS = 3 };

typedef enum cage_kind {
    CAGE_STATIC,
    CAGE_FREE,   /* A rigid body. */
    CAGE_HINGED, /* A rigid body on a pivot. */
    /* The rest do work on what they hold. */
    CAGE_MOTOR,
    CAGE_PUSH,     /* A lazy body that is steered about. */
    CAGE_YIELDING, /* A steered lazy body that stops, slides or bounces. */
    CAGE_KINDS
} cage_kind;

typedef struct caged_body {
    weft_object *object;
    int part_count;
    cpVect middles[CAGE_MOST_PARTS]; /* The middles of the shapes, in the body's coordinates. */
} caged_body;

typedef struct cage {
    weft_world *world;
    dice dice;
    cage_kind kind;
    weft_object *walls;
    int sides;
    cpFloat units;                /* Units for each metre. */
    cpFloat radius, thickness;    /* From the middle to a wall, and through the wall. */
    cpFloat speed;                /* The most that a body starts with, in metres a second. */
    cpFloat friction, elasticity; /* Below 0, each shape has its own. */
    cpFloat most_spin;            /* The most spin that steering gives a CAGE_PUSH. 0 by default. */
    cpVect gravity;
    int body_count;
    caged_body bodies[CAGE_MOST_BODIES];
} cage;

/* The kind is seed % CAGE_KINDS. `def` lacks gravity and units. The caller destroys the world. */
cage cage_make(uint64_t seed, weft_world_def def);
/* Steers the cage, and steps the world. */
weft_status cage_step(cage *c);

static inline bool cage_does_work(const cage *c) {
    return c->kind >= CAGE_MOTOR;
}

/* Kinetic and potential energy, with heights taken from the lowest that a still cage can reach. */
cpFloat cage_energy(const cage *c);
/* The index of a body that has the middle of a shape beyond the outside of a wall, or -1. */
int cage_find_escaped(const cage *c);

#endif
