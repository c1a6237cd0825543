/* What forks and history cost. */
#include "engine.h"
#include "setup.h"

#include "scenes/bench_random.h"
#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

typedef struct score {
    int64_t points[4];
} score;

static const weft_member score_members[] = {WEFT_FIXED_ARRAY(score, points, WEFT_MEMBER_INT)};
static const weft_type scorer = {
    .name = "scorer", .size = sizeof(score), .members = score_members, .member_count = 1};

typedef struct forking {
    weft_world *world;
    weft_object **objects; /* Shuffled, so that picking one at random costs no cache miss of its own. */
    size_t count, next;
    uint64_t hash; /* Of the base, which no fork may disturb. */
} forking;

static forking open_forking(const bench_crowd *crowd) {
    forking made = {make_world((weft_world_def){0}), allocate(crowd->count, sizeof(weft_object *)),
                    crowd->count};
    bench_crowd_add_to_world(crowd, made.world, &scorer, made.objects);
    bench_random random = {SCENE_SEED};
    for (size_t i = 1; i < made.count; i++) {
        size_t other = bench_random_below(&random, i + 1);
        weft_object *swapped = made.objects[i];
        made.objects[i] = made.objects[other];
        made.objects[other] = swapped;
    }
    step_times(made.world, 600);
    made.hash = weft_hash(made.world);
    return made;
}

static forking open_still_forking(size_t count) {
    bench_crowd crowd = make_crowd(count, BENCH_SPARSE);
    for (size_t i = 0; i < count; i++)
        crowd.movers[i].velocity = cpvzero;
    forking made = open_forking(&crowd);
    bench_crowd_free(&crowd);
    return made;
}

static void check_and_close(forking *self) {
    check(weft_hash(self->world) == self->hash, "a fork changed the base");
    check(weft_get_stats(self->world).clones == 0, "clones outlived their forks");
    weft_world_destroy(self->world);
    free(self->objects);
}

static void run_fork(void *state) {
    forking *self = state;
    weft_layer *copy = weft_fork(self->world);
    weft_layer *base = weft_enter(self->world, copy);
    for (int i = 0; i < 10; i++) {
        score *written = weft_write(self->world, self->objects[self->next++ % self->count]);
        written->points[0]++;
    }
    weft_step(self->world);
    weft_enter(self->world, base);
    weft_drop(self->world, copy);
}

typedef struct copying {
    char *from, *to;
    size_t size;
} copying;

static void run_memcpy(void *state) {
    const copying *self = state;
    memcpy(self->to, self->from, self->size);
}

static void measure_still_forks(const settings *chosen) {
    forking large = open_still_forking(1000000);
    forking small = open_still_forking(1000);
    size_t size = weft_get_stats(large.world).bytes;
    copying copy = {allocate(size, 1), allocate(size, 1), size};
    memset(copy.from, 1, size); /* Untouched pages would all be the same page of zeros. */
    runner runners[] = {{run_fork, &large}, {run_fork, &small}, {run_memcpy, &copy}};
    race(chosen, THREAD_TIME, runners, COUNT_OF(runners));
    phrase label = say("FORK(1,000,000)");
    report_cost(label, SECONDS, runners[0].seconds, "FORK(1,000)", runners[1].seconds, 3);
    report_speed(label, runners[0].seconds, say("memcpy of %s", say_amount(BYTES, (double)size).text).text,
                 runners[2].seconds, NO_GOAL);
    free(copy.from);
    free(copy.to);
    check_and_close(&large);
    check_and_close(&small);
}

static void run_snapshot_and_restore(void *opened) {
    run_snapshot(opened);
    run_restore(opened);
}

static void measure_moving_fork(const settings *chosen) {
    bench_crowd crowd = make_crowd(10000, BENCH_SPARSE);
    forking ours = open_forking(&crowd);
    const engine *peer = snapshot_engine(chosen);
    scene *theirs = peer ? peer->open_crowd(&crowd) : NULL;
    runner runners[] = {{run_fork, &ours}, {run_snapshot_and_restore, theirs}};
    phrase label = say("FORK in CROWD(10,000)");
    if (peer) {
        peer->step(theirs);
        race(chosen, THREAD_TIME, runners, 2);
        report_speed(label, runners[0].seconds, peer->name, runners[1].seconds, NO_GOAL);
        peer->close(theirs);
    } else {
        race(chosen, THREAD_TIME, runners, 1);
        report_amount(label, SECONDS, runners[0].seconds, NO_GOAL);
    }
    check_and_close(&ours);
    bench_crowd_free(&crowd);
}

void measure_fork(const settings *chosen) {
    measure_still_forks(chosen);
    measure_moving_fork(chosen);
}

static const cpFloat walking_speed = 3;

static void walk_east(weft_world *w, weft_object *self, void *data) {
    (void)data;
    weft_go_to(w, cpvadd(weft_position(w, self), cpv(1e6, 0)), walking_speed);
}

static void measure_walkers(void) {
    static const weft_type walker = {.name = "walker", .size = sizeof(score), .script = walk_east};
    bench_crowd crowd = make_crowd(10000, BENCH_SPARSE);
    weft_world *w = make_world((weft_world_def){.history = HISTORY_TICKS});
    for (size_t i = 0; i < crowd.count; i++)
        bench_spawn(w, &walker,
                    &(weft_body_def){.position = crowd.movers[i].position, .shape = weft_circle(0.2)});
    step_times(w, HISTORY_TICKS + 2); /* Until history has forgotten their setting out. */
    size_t most = 0;
    for (int tick = 0; tick < 1000; tick++) {
        weft_step(w);
        size_t clones = weft_get_stats(w).clones;
        most = clones > most ? clones : most;
    }
    report_amount(say("Clones of 10,000 walking sleepers"), ITEMS, (double)most, 0);
    cpFloat walked = weft_position(w, weft_find(w, 1)).x - crowd.movers[0].position.x;
    check(fabs(walked - walking_speed * weft_dt(w) * (cpFloat)weft_now(w)) < 1e-6, "a walker went %g m",
          walked);
    weft_world_destroy(w);
    bench_crowd_free(&crowd);
}

/* Returns the world after its timed ticks. */
static weft_world *run_crowd(const bench_crowd *crowd, weft_world_def def, size_t tick_count, series *ticks) {
    weft_world *w = make_crowd_world(crowd, def);
    step_times(w, HISTORY_TICKS + 2);
    for (size_t tick = 0; tick < tick_count; tick++) {
        double start = seconds_now(ticks->watch);
        weft_step(w);
        series_record(ticks, tick, start);
    }
    return w;
}

void measure_history(const settings *chosen) {
    const int histories[2] = {HISTORY_TICKS, 0};
    const size_t tick_count = chosen->quick ? 300 : SERIES_CAPACITY;
    bench_crowd crowd = make_crowd(100000, BENCH_SPARSE);
    series ticks[2] = {0};
    double bytes[2];
    uint64_t hashes[2];
    /* The first turn counts the memory. That is slower, so the later turns give the times. */
    for (size_t i = 0; i < 2; i++) {
        ledger book = {0};
        weft_world_def def = {.history = histories[i], .allocator = ledger_allocator(&book)};
        weft_world *w = run_crowd(&crowd, def, tick_count, &ticks[i]);
        bytes[i] = (double)book.bytes;
        hashes[i] = weft_hash(w);
        weft_world_destroy(w);
    }
    for (int turn = 1; turn < long_turns(chosen); turn++)
        for (size_t i = 0; i < 2; i++)
            weft_world_destroy(
                run_crowd(&crowd, (weft_world_def){.history = histories[i]}, tick_count, &ticks[i]));
    check(hashes[0] == hashes[1], "history changed the crowd's course");
    report_cost(say("CROWD(100,000) with history, mean tick"), SECONDS, series_mean(&ticks[0]), "no history",
                series_mean(&ticks[1]), 2);
    report_cost(say("CROWD(100,000) with history, memory"), BYTES, bytes[0], "no history", bytes[1], 1.25);
    bench_crowd_free(&crowd);
    measure_walkers();
}
