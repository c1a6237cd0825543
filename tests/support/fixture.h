/* A world for Check tests. The fixture records errors and counts memory, and fixture_close checks both. */
#ifndef WEFT_TESTS_FIXTURE_H
#define WEFT_TESTS_FIXTURE_H

#include "dice.h"
#include "ledger.h"

#include <check.h>
#include <weft/weft.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The world's `user`. */
typedef struct fixture {
    int errors;         /* Received by on_error, and not yet claimed by assert_refused or fixture_forgive. */
    weft_status status; /* Of the last error. */
    char message[512];  /* Of the last error. */
    char notes[2048];   /* See actors.h. */
    ledger memory;
    void *user; /* The definition's own. */
} fixture;

/* Fills in `on_error`, `allocator` and `user`. `workers` 0 means none here. */
weft_world_def fixture_def(weft_world_def def);
/* Makes a world from fixture_def(def), or fails the test. */
weft_world *fixture_open(weft_world_def def);
/* Destroys the world. Fails the test on an unclaimed error, a fault that the validator finds, or a leak. */
void fixture_close(weft_world *w);
/* For the `user` of a fixture_def that made no world. Fails the test on a leak. */
void fixture_free(fixture *f);

fixture *fixture_of(const weft_world *w);
/* Claims every error so far, and returns how many there were. */
int fixture_forgive(weft_world *w);
/* Steps, and fails the test unless each step succeeds. */
void fixture_step(weft_world *w, int ticks);
/* Spawns an object with no data or behaviour, and gives it this body. */
weft_object *fixture_body(weft_world *w, weft_body_def def);

typedef struct source_line {
    const char *file;
    int line;
} source_line;
#define HERE ((source_line){__FILE__, __LINE__})

void check_true(source_line at, bool holds, const char *condition);
void check_ok(source_line at, weft_status status);
void check_refused(source_line at, weft_world *w, weft_status status, const char *text);
void check_near(source_line at, cpFloat actual, cpFloat expected, cpFloat tolerance);
void check_vect_near(source_line at, cpVect actual, cpVect expected, cpFloat tolerance);

/* Unlike Check's own, these make no system call when they pass, so they suit loops and scripts. */
#define assert_that(...) check_true(HERE, (__VA_ARGS__), #__VA_ARGS__)
#define assert_ok(...) check_ok(HERE, (__VA_ARGS__))
#define assert_near(actual, expected, tolerance) check_near(HERE, actual, expected, tolerance)
#define assert_vect_near(actual, expected, tolerance) check_vect_near(HERE, actual, expected, tolerance)
/* Claims an error: on_error received exactly one, with this status and with `text` in its message. */
#define assert_refused(w, status, text) check_refused(HERE, w, status, text)

#endif
