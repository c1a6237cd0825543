/* A course for a character, in each variant: both kinds of body, three shapes, metres and pixels. Tests give
 * and get every length in metres. Each run also checks that a rollback and a save go on as the world does. */
#ifndef WEFT_TESTS_COURSE_H
#define WEFT_TESTS_COURSE_H

#include "fixture.h"

enum { COURSE_VARIANTS = 12 };

#define COURSE_DT (1.0 / 60)
#define COURSE_GRAVITY 10.0
#define RUNNER_MASS 80.0
#define DEGREES (CP_PI / 180)

/* The data of the character's script. */
typedef struct runner {
    cpFloat run, jump; /* Speeds. The jump is made once, from the ground. */
    cpFloat step_height, max_slope, push_force;
    bool drop;
    bool stands; /* The character was on the ground, and did not jump. */
    cpFloat units;
    /* What the last weft_move_character returned. */
    bool grounded, at_wall, at_ceiling, crushed;
    weft_object *ground;
    cpVect normal, ground_velocity;
} runner;

typedef struct course {
    weft_world *world, *twin;
    weft_object *runner;
    cpFloat units;
    bool rigid;
    cpFloat half_width, height, radius; /* The character's. Its position is the middle of its soles. */
    cpFloat close;                      /* How near a position must be: the solver works in floats. */
} course;

course course_open(int variant);
void course_close(course *c);

/* Scales the def, which may have one shape. A polygon has up to eight vertices. */
weft_object *course_add(course *c, weft_body_def def);
/* From its lower left corner to its upper right one. */
weft_shape slab(cpFloat left, cpFloat bottom, cpFloat right, cpFloat top);
weft_object *course_fixed(course *c, weft_shape shape);
/* A lazy PUSH that turns back at once after every `ticks` ticks. */
weft_object *course_shuttle(course *c, cpVect at, weft_shape shape, cpVect velocity, int ticks);
/* Spawns the character, with a step height of 0.3, and lets it see where it stands. */
void course_enter(course *c, cpVect at);

runner *wishes(course *c);
const runner *seen(const course *c);
cpVect place_of(const course *c, weft_object *object);
cpVect speed_of(const course *c, weft_object *object);

static inline cpVect feet(const course *c) {
    return place_of(c, c->runner);
}

/* Called after each tick, with the number of ticks so far. A watcher must change nothing. */
typedef void course_watcher(course *c, int tick);
/* `watch` may be NULL. */
void course_run(course *c, int ticks, course_watcher *watch);
/* A watcher. */
void stays_grounded(course *c, int tick);

#endif
