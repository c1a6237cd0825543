/* Small scenes of rigid bodies. */
#ifndef WEFT_TESTS_CRATES_H
#define WEFT_TESTS_CRATES_H

#include "actors.h"

#define GRAVITY 10.0
#define TICK (1.0 / 60)
/* How far a body at rest may lie from where arithmetic puts it. */
#define SETTLED 0.01

/* A world with gravity (0, -GRAVITY). */
weft_world *open_with_gravity(weft_world_def def);

/* A shape with a friction of 0.6. */
weft_shape rough(weft_shape shape);
weft_shape box_between(cpFloat left, cpFloat bottom, cpFloat right, cpFloat top);

weft_object *add_static(weft_world *w, weft_shape shape);
weft_object *add_rigid(weft_world *w, weft_shape shape, cpVect position, cpVect velocity);
/* Rough, 200 wide, with its top at 0. */
weft_object *add_floor(weft_world *w);
/* A rough unit box. */
weft_object *add_crate(weft_world *w, cpFloat x, cpFloat y);
/* A pyramid of crates, standing on y = 0 around x. Returns the top one. */
weft_object *add_pyramid(weft_world *w, cpFloat x, int rows);

/* Steps until the body rests, and fails the test if that takes over ten seconds. */
void step_until_resting(weft_world *w, weft_object *object);
/* Steps, and returns how many contacts of a kind there were. last, if not NULL, gets the last. */
int step_counting(weft_world *w, int ticks, weft_event_kind kind, weft_event *last);

#endif
