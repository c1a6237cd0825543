/* What a static level costs to take in, to keep, and to edit. */
#include "casting.h"
#include "setup.h"

#include "scenes/bench_random.h"

#include <stdlib.h>

enum { LARGE_LEVEL = 100000 };

/* An engine may put off building until its first query, so that is timed too. */
static void cast_first_ray(scene *opened) {
    weft_hit hit;
    opened->engine->cast(opened, &(weft_ray){.from = {-10, -10}, .to = {100, 100}}, &hit, 1);
}

void measure_build(const settings *chosen) {
    bench_level level = make_level(BENCH_UNIFORM, LARGE_LEVEL);
    cpSpace *space = make_space(&level);
    const engine *engines[MAX_ENGINES] = {&weft_engine};
    size_t count = 1;
    for (const engine *const *peer = peer_engines(chosen); *peer; peer++)
        if ((*peer)->open_level)
            engines[count++] = *peer;

    lineup all = {0};
    double mirroring = INFINITY;
    double scanning = INFINITY;
    for (int turn = 0; turn < long_turns(chosen); turn++) {
        lineup_close(&all);
        for (size_t i = 0; i < count; i++) {
            double start = seconds_now(THREAD_TIME);
            lineup_add(&all, engines[i]->open_level(&level));
            cast_first_ray(all.scenes[i]);
            all.seconds[i] = fmin(turn ? all.seconds[i] : INFINITY, seconds_now(THREAD_TIME) - start);
        }
        double start = seconds_now(THREAD_TIME);
        weft_world *w = make_world((weft_world_def){.space = space});
        lineup_add(&all, scene_of_world(w, 1));
        cast_first_ray(all.scenes[count]);
        double built = seconds_now(THREAD_TIME);
        weft_sync(w);
        mirroring = fmin(mirroring, built - start);
        scanning = fmin(scanning, seconds_now(THREAD_TIME) - built);
    }
    lineup builders = all;
    builders.count = count;
    lineup_report(&builders, say("Build LEVEL(100,000) of static objects"), NO_GOAL);
    report_amount(say("Take in LEVEL(100,000) from a cpSpace"), SECONDS, mirroring, NO_GOAL);
    report_amount(say("weft_sync of it, unchanged"), SECONDS, scanning, NO_GOAL);

    weft_ray *rays = make_rays(RAY_SLICE, BENCH_SIGHT, &level, space);
    check_hits(&all, rays);
    free(rays);
    lineup_close(&all);
    bench_space_free(space);
    bench_level_free(&level);
}

static void measure_idle_step(const settings *chosen) {
    const size_t counts[] = {LARGE_LEVEL, 100};
    cpSpace *spaces[2];
    runner runners[2];
    for (size_t i = 0; i < 2; i++) {
        bench_level level = make_level(BENCH_UNIFORM, counts[i]);
        spaces[i] = make_space(&level);
        runners[i] = (runner){run_step, make_world((weft_world_def){.space = spaces[i]})};
        bench_level_free(&level);
    }
    race(chosen, THREAD_TIME, runners, 2);
    report_cost(say("Step over 100,000 unchanged shapes"), SECONDS, runners[0].seconds, "100 shapes",
                runners[1].seconds, 1.25);
    for (size_t i = 0; i < 2; i++) {
        weft_world_destroy(runners[i].state);
        bench_space_free(spaces[i]);
    }
}

/* Adds a shape and removes an old one, on alternate ticks. Chipmunk's own part is not timed. */
static void edit_level(size_t count, series *ticks) {
    bench_level level = make_level(BENCH_UNIFORM, count);
    bench_level spares = bench_level_make(BENCH_UNIFORM, count, SCENE_SEED + 1);
    cpSpace *space = cpSpaceNew();
    cpShape **shapes = allocate(count, sizeof(cpShape *));
    for (size_t i = 0; i < count; i++)
        shapes[i] = bench_shape_add_to_space(&level.shapes[i], space);
    weft_world *w = make_world((weft_world_def){.space = space});
    weft_step(w);

    bench_random random = {SCENE_SEED};
    size_t slot = 0;
    for (size_t tick = 0; tick < SERIES_CAPACITY && tick < spares.count; tick++) {
        bool removes = tick % 2 == 0;
        if (removes) {
            slot = bench_random_below(&random, count);
            cpSpaceRemoveShape(space, shapes[slot]);
        } else {
            shapes[slot] = bench_shape_add_to_space(&spares.shapes[tick], space);
        }
        double start = seconds_now(ticks->watch);
        weft_sync_shape(w, shapes[slot]);
        weft_step(w);
        series_record(ticks, tick, start);
        if (removes)
            cpShapeFree(shapes[slot]);
    }

    lineup both = {.scenes = {scene_of_world(w, 1), scene_of_space(space)}, .count = 2};
    weft_ray *rays = make_rays(RAY_SLICE, BENCH_SIGHT, &level, space);
    check_hits(&both, rays);
    free(rays);
    lineup_close(&both);
    free(shapes);
    bench_space_free(space);
    bench_level_free(&spares);
    bench_level_free(&level);
}

void measure_host(const settings *chosen) {
    measure_idle_step(chosen);
    /* These ticks are too short for the thread's clock, which takes a system call. */
    series large = {WALL_TIME};
    series small = {WALL_TIME};
    for (int turn = 0; turn < long_turns(chosen); turn++) {
        edit_level(LARGE_LEVEL, &large);
        edit_level(1000, &small);
    }
    /* A scan or a rebuild would cost 100 times as much in the large level. Its depth and cache misses do not.
     */
    report_cost(say("Add or remove one of 100,000, mean tick"), SECONDS, series_mean(&large), "one of 1,000",
                series_mean(&small), 5);
    report_amount(say("Add or remove one of 100,000, slowest tick"), SECONDS, series_slowest(&large),
                  NO_GOAL);
}
