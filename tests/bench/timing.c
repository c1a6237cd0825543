#include "timing.h"

#include <time.h>

static const double turn_seconds = 0.015;

double seconds_now(stopwatch watch) {
    struct timespec now;
    clock_gettime(watch == WALL_TIME ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_repeats(stopwatch watch, const runner *who) {
    double start = seconds_now(watch);
    for (size_t i = 0; i < who->repeats; i++)
        who->run(who->state);
    return seconds_now(watch) - start;
}

void take_turn(stopwatch watch, runner *who) {
    double seconds = time_repeats(watch, who) / (double)who->repeats;
    if (who->seconds == 0 || seconds < who->seconds)
        who->seconds = seconds;
}

static void fill_turn(runner *who) {
    who->run(who->state); /* A first run may pay for what later ones reuse. */
    for (who->repeats = 1;; who->repeats *= 4) {
        double seconds = time_repeats(THREAD_TIME, who);
        if (seconds > turn_seconds / 8) {
            who->repeats = (size_t)ceil((double)who->repeats * turn_seconds / seconds);
            return;
        }
    }
}

void race(const settings *chosen, stopwatch watch, runner *runners, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (runners[i].repeats == 0)
            fill_turn(&runners[i]);
    for (int turn = 0; turn < (chosen->quick ? 4 : 9); turn++)
        for (size_t i = 0; i < count; i++)
            take_turn(watch, &runners[i]);
}

int long_turns(const settings *chosen) {
    return chosen->quick ? 2 : 3;
}

void series_record(series *ticks, size_t tick, double start) {
    double seconds = seconds_now(ticks->watch) - start;
    if (tick == ticks->count)
        ticks->seconds[ticks->count++] = seconds;
    else
        ticks->seconds[tick] = fmin(ticks->seconds[tick], seconds);
}

double series_mean(const series *ticks) {
    double sum = 0;
    for (size_t i = 0; i < ticks->count; i++)
        sum += ticks->seconds[i];
    return sum / (double)ticks->count;
}

double series_slowest(const series *ticks) {
    double slowest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        slowest = fmax(slowest, ticks->seconds[i]);
    return slowest;
}
