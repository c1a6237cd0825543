/* A cpSpace for tests of weft_import_space. The scaffold owns what is added to it, and takes lengths in
 * metres. */
#ifndef WEFT_TESTS_SCAFFOLD_H
#define WEFT_TESTS_SCAFFOLD_H

#include "fixture.h"

enum { MOST_PARTS = 400 };

/* The user data of a body or a constraint is its object, after an import. */
typedef struct scaffold {
    cpSpace *space;
    cpFloat meter;
    cpBody *ground, *bodies[MOST_PARTS];
    cpShape *shapes[MOST_PARTS];
    cpConstraint *constraints[MOST_PARTS];
    int body_count, shape_count, constraint_count;
} scaffold;

/* The space's gravity is 10 metres a second squared, and its slop is Weft's. */
void scaffold_open(scaffold *s, cpFloat meter);
void scaffold_close(scaffold *s);

static inline cpVect scaffold_vect(const scaffold *s, cpFloat x, cpFloat y) {
    return cpv(x * s->meter, y * s->meter);
}

/* Takes a body, and does not add it to the space. */
cpBody *scaffold_keep(scaffold *s, cpBody *body, cpFloat x, cpFloat y);
cpBody *scaffold_add(scaffold *s, cpBody *body, cpFloat x, cpFloat y);
cpShape *scaffold_shape(scaffold *s, cpShape *shape);
cpConstraint *scaffold_join(scaffold *s, cpConstraint *constraint);
/* A dynamic square with a side of 1 and a friction of 1. */
cpBody *scaffold_crate(scaffold *s, cpFloat mass, cpFloat x, cpFloat y);
/* A level floor, with its top at 0, and a friction and an elasticity of 1. */
cpShape *scaffold_floor(scaffold *s);

/* With the space's gravity and scale. */
weft_world_def scaffold_world_def(const scaffold *s);
weft_status scaffold_import(scaffold *s, weft_world *w);

#endif
