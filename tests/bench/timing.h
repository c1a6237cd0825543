/* Timing that stands up to a busy machine. Noise only ever adds time, so the least of several tries is kept.
 */
#ifndef WEFT_BENCH_TIMING_H
#define WEFT_BENCH_TIMING_H

#include "bench.h"

typedef enum stopwatch {
    THREAD_TIME, /* Leaves out other processes, so it suits work on one thread. */
    WALL_TIME
} stopwatch;

double seconds_now(stopwatch watch);

typedef struct runner {
    void (*run)(void *state);
    void *state;
    size_t repeats; /* Of `run` in a turn. 0: as many as fill one. */
    double seconds; /* The result: for one `run`, in its best turn. */
} runner;

/* Gives the runners short turns in rotation, so that a slow spell of the machine meets them all. */
void race(const settings *chosen, stopwatch watch, runner *runners, size_t count);
/* One more turn for one runner, whose `repeats` is set. */
void take_turn(stopwatch watch, runner *who);

/* How often to repeat work that is too long for a race. */
int long_turns(const settings *chosen);

enum { SERIES_CAPACITY = 1000 };

/*
 * The time of each tick of a run that is repeated from its start. A tick does the same work every time, so
 * its least time drops the noise and keeps the spikes that are Weft's own. Starts zeroed.
 */
typedef struct series {
    stopwatch watch;
    double seconds[SERIES_CAPACITY];
    size_t count;
} series;

/* Notes the time from `start` to now. Each run gives its ticks in order, from 0. */
void series_record(series *ticks, size_t tick, double start);
double series_mean(const series *ticks);
double series_slowest(const series *ticks);

#endif
