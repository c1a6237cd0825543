/* Makes what the benchmarks run on. Any failure ends the program, so callers need not look for one. */
#ifndef WEFT_BENCH_SETUP_H
#define WEFT_BENCH_SETUP_H

#include "bench.h"

#include "scenes/bench_crowd.h"
#include "scenes/bench_rays.h"

enum { HISTORY_TICKS = 30, SCRIPT_COUNT = 10000, TICKS_A_ROUND = 10 };

/* Zeroed. */
void *allocate(size_t count, size_t size);

bench_level make_level(bench_level_kind kind, size_t count);
bench_crowd make_crowd(size_t count, cpFloat spacing);
weft_ray *make_rays(size_t count, bench_ray_kind kind, const bench_level *level, cpSpace *space);
/* With its tree optimized. As built shape by shape, it can be ten times slower. */
cpSpace *make_space(const bench_level *level);

/* Here `workers` 0 means none. Any error in the world ends the program. */
weft_world *make_world(weft_world_def def);
weft_world *make_crowd_world(const bench_crowd *crowd, weft_world_def def);
/* A script for each ray, with ids from 1, that casts it every tick. Its data is a `caster`. */
weft_world *make_caster_world(const weft_ray *rays, size_t count, weft_world_def def);
/* The same, but each is resumable, and repeats after TICKS_A_ROUND. */
weft_world *make_resumable_caster_world(const weft_ray *rays, size_t count, weft_world_def def);

typedef struct caster {
    cpVect from, to;
    cpFloat alpha; /* Of the last answer. */
} caster;

void step_times(weft_world *w, size_t ticks);
/* weft_step(), as a runner's `run`. */
void run_step(void *world);
/* Pushes a rigid body, too gently to matter, so that its island does not fall asleep in the next step. */
void keep_awake(weft_world *w, weft_object *body);

#endif
