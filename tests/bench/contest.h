/* Runs a gauged scene from start to end, in Weft and in Box2D by turns. */
#ifndef WEFT_BENCH_CONTEST_H
#define WEFT_BENCH_CONTEST_H

#include "bench.h"
#include "report.h"

#include "scenes/gauged_scenes.h"

typedef enum contender {
    BY_WEFT,
    BY_BOX2D,
    BY_WEFT_WITH_HISTORY,
    BY_WEFT_WITH_WORKER,
    BY_BOX2D_WITH_WORKER,
    CONTENDER_COUNT
} contender;

typedef struct outcome {
    bool ran;
    double seconds; /* Of the mean tick. 0 if the contest is not timed. */
    readings errors;
    bool is_asleep; /* At the end. */
} outcome;

typedef struct contest {
    const gauged_scene *scene;
    bool entered[CONTENDER_COUNT];
    bool is_timed;
    outcome outcomes[CONTENDER_COUNT];
} contest;

/* Each ends the program, with a list of the names, if `name` is none of them. */
contender contender_named(const char *name);
const gauged_scene *scene_named(const char *name);

size_t scene_size(const settings *chosen, const gauged_scene *scene);
/* Runs those who are entered, installed and chosen. A gauge past its limit is a wrong answer. */
void contest_run(const settings *chosen, contest *held);
/* A row for Weft's time, against the peer's if that ran. If only the peer ran, a note. */
void contest_report(const contest *held, phrase label, contender weft, contender peer, double goal);

/* Only if HAVE_BOX2D. Returns NULL on failure. */
simulation *simulation_in_box2d(const blueprint *plan, int workers);

#endif
