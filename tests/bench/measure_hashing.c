/* What weft_hash and weft_changes cost, when little has changed. */
#include "report.h"
#include "setup.h"
#include "timing.h"

#include "saving/hashing.h"
#include "scenes/bench_random.h"
#include "world/world.h"

#include <math.h>
#include <stdlib.h>

enum { CHANGES = 10, ROUNDS = 200, MANY = 1000000, FEW = 1000 };

typedef struct unit_data {
    int64_t points[3];
    weft_object *target;
} unit_data;

static const weft_member unit_members[] = {WEFT_FIXED_ARRAY(unit_data, points, WEFT_MEMBER_INT),
                                           WEFT_MEMBER(unit_data, target, WEFT_MEMBER_REF)};
static const weft_type unit_type = {
    .name = "unit", .size = sizeof(unit_data), .members = unit_members, .member_count = 2};

typedef struct army {
    weft_world *world;
    weft_object **objects;
    size_t count;
    bench_random random;
    weft_layer *other; /* The layer that takes the next round, if two take turns. */
} army;

static army open_army(size_t count) {
    bench_crowd crowd = make_crowd(count, BENCH_SPARSE);
    for (size_t i = 0; i < count; i++)
        crowd.movers[i].velocity = cpvzero;
    army made = {
        make_world((weft_world_def){0}), allocate(count, sizeof(weft_object *)), count, {SCENE_SEED}};
    bench_crowd_add_to_world(&crowd, made.world, &unit_type, made.objects);
    bench_crowd_free(&crowd);
    weft_step(made.world);
    return made;
}

static void close_army(army *a) {
    weft_world_destroy(a->world);
    free(a->objects);
}

static size_t any_index(army *a) {
    return bench_random_below(&a->random, a->count);
}

static weft_object *any_unit(army *a) {
    return a->objects[any_index(a)];
}

static void give_targets(army *a) {
    for (size_t i = 0; i < a->count; i++)
        ((unit_data *)weft_write(a->world, a->objects[i]))->target = any_unit(a);
    weft_step(a->world);
    weft_hash(a->world);
}

/* Each of these returns how many objects weft_changes should list for it. */
typedef size_t change(army *a, weft_object **place);

static size_t score(army *a, weft_object **place) {
    ((unit_data *)weft_write(a->world, *place))->points[0]++;
    return 1;
}

static size_t replace(army *a, weft_object **place) {
    weft_body_def def = {.position = weft_position(a->world, *place), .shape = weft_circle(0.2)};
    weft_destroy(a->world, *place);
    *place = weft_spawn(a->world, &unit_type, &(unit_data){.target = any_unit(a)});
    weft_set_body(a->world, *place, &def);
    return 2;
}

/* The mean seconds of a round's two calls. The clock of real time is the one that is quick to read. */
static double time_rounds(army *a, change *make) {
    weft_world *w = a->world;
    double seconds = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (a->other)
            a->other = weft_enter(w, a->other);
        weft_layer *since = weft_fork(w);
        size_t expected = 0;
        /* One from each residue, so that no two are the same. */
        for (size_t i = 0; i < CHANGES; i++)
            expected += make(a, &a->objects[any_index(a) / CHANGES * CHANGES + i]);
        weft_step(w);
        weft_change changes[2 * CHANGES];
        double start = seconds_now(WALL_TIME);
        weft_hash(w);
        size_t count = weft_changes(w, since, changes, COUNT_OF(changes));
        seconds += seconds_now(WALL_TIME) - start;
        check(count == expected, "%zu changes were listed as %zu", expected, count);
        weft_drop(w, since);
    }
    return seconds / ROUNDS;
}

static void compare_armies(const settings *chosen, army armies[2], const char *variant, change *make) {
    double seconds[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 4 * long_turns(chosen); turn++)
        for (size_t i = 0; i < 2; i++)
            seconds[i] = fmin(seconds[i], time_rounds(&armies[i], make));
    report_cost(say("CHANGES(1,000,000)%s", variant), SECONDS, seconds[0], "CHANGES(1,000)", seconds[1], 15);
    for (size_t i = 0; i < 2; i++)
        check(weft_hash(armies[i].world) == hash_of_state(world_state(armies[i].world)),
              "the hash is not a full walk's");
}

void measure_hashing(const settings *chosen) {
    army armies[2] = {open_army(MANY), open_army(FEW)};
    size_t bytes = weft_get_stats(armies[0].world).bytes;
    double start = seconds_now(THREAD_TIME);
    uint64_t expected = hash_of_state(world_state(armies[0].world));
    double plain = seconds_now(THREAD_TIME) - start;
    check(weft_hash(armies[0].world) == expected, "the first hash is not a full walk's");
    double first = seconds_now(THREAD_TIME) - start - plain;
    bytes = weft_get_stats(armies[0].world).bytes - bytes;
    weft_hash(armies[1].world);

    compare_armies(chosen, armies, "", score);
    for (size_t i = 0; i < 2; i++)
        armies[i].other = weft_fork(armies[i].world);
    compare_armies(chosen, armies, ", two layers", score);
    for (size_t i = 0; i < 2; i++) {
        armies[i].other = NULL;
        give_targets(&armies[i]);
    }
    compare_armies(chosen, armies, ", deaths", replace);

    report_cost(say("The first hash of 1,000,000"), SECONDS, first, "a walk with no cache", plain, NO_GOAL);
    report_amount(say("Its cache, for each object"), BYTES, (double)bytes / MANY, NO_GOAL);
    close_army(&armies[0]);
    close_army(&armies[1]);
}
