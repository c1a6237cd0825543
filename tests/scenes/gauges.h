/* Measures of a simulation, taken from its poses alone, so that they mean the same in every engine. */
#ifndef GAUGES_H
#define GAUGES_H

#include "simulation.h"

enum { MAX_GAUGES = 4 };

typedef enum gauge_time {
    GAUGE_AT_END,
    GAUGE_AT_WORST, /* The greatest reading after any tick. */
    GAUGE_AT_PEAK   /* For a swing: the absolute value of the least reading in the run's last quarter. */
} gauge_time;

/* In place of a limit, for an error that is set against another engine's. */
#define COMPARED INFINITY

/* An error, in metres: less is better. */
typedef struct gauge {
    const char *name;
    cpFloat (*read)(const simulation *run);
    gauge_time when;
    cpFloat limit; /* Past this, the engine has not done the scene. */
} gauge;

/* Starts zeroed. */
typedef struct readings {
    cpFloat values[MAX_GAUGES]; /* NAN if any pose was not finite. */
    cpFloat least[MAX_GAUGES];  /* For GAUGE_AT_PEAK. */
} readings;

/* Call this after each tick. The gauges end at the first one without a name. */
void gauges_read(const gauge gauges[MAX_GAUGES], simulation *run, readings *so_far);

/* The farthest that a body is from its start. */
cpFloat gauge_drift(const simulation *run);
/* The greatest distance between the two anchors of a joint. */
cpFloat gauge_joint_gap(const simulation *run);
/* How much less than `spacing` apart the closest two origins are, of the bodies from `first` on. */
cpFloat gauge_crowding(const simulation *run, size_t first, cpFloat spacing);

#endif
