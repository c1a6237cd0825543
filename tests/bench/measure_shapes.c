/* Editing one shape of a body that has many. */
#include "report.h"
#include "setup.h"
#include "timing.h"

#include "scenes/bench_random.h"

#include <stdlib.h>

enum { TILES_IN_ROW = 250 };

static cpVect center_of_tile(size_t index) {
    size_t row = index / TILES_IN_ROW;
    return cpv((cpFloat)(index % TILES_IN_ROW), (cpFloat)row);
}

static weft_shape tile(size_t index) {
    cpVect center = center_of_tile(index), half = cpv(0.5, 0.5);
    return (weft_shape){WEFT_BOX, cpvsub(center, half), cpvadd(center, half)};
}

static bool is_solid(weft_world *w, size_t index) {
    cpVect center = center_of_tile(index);
    return weft_raycast(w, (weft_ray){.from = center, .to = cpvadd(center, cpv(0.1, 0))}).hit;
}

/* Removes a tile and steps, then puts it back and steps. */
static void edit_tiles(size_t count, series *removals, series *additions) {
    weft_world *w = make_world((weft_world_def){.history = HISTORY_TICKS});
    weft_shape *tiles = allocate(count, sizeof *tiles);
    for (size_t i = 0; i < count; i++)
        tiles[i] = tile(i);
    weft_object *ground = bench_spawn(
        w, NULL, &(weft_body_def){.kind = WEFT_STATIC, .shapes = tiles, .shape_count = (int)count});
    free(tiles);
    step_times(w, HISTORY_TICKS + 1);

    bench_random random = {SCENE_SEED};
    size_t wrong = 0;
    for (size_t edit = 0; edit < SERIES_CAPACITY; edit++) {
        size_t index = bench_random_below(&random, count);
        double start = seconds_now(removals->watch);
        weft_remove_shape(w, ground, (int)index);
        weft_step(w);
        series_record(removals, edit, start);
        wrong += is_solid(w, index);

        start = seconds_now(additions->watch);
        int given = weft_add_shape(w, ground, tile(index));
        weft_step(w);
        series_record(additions, edit, start);
        wrong += given != (int)index || !is_solid(w, index);
    }
    check(wrong == 0, "%zu edits of a body with %zu shapes did not take effect", wrong, count);
    weft_world_destroy(w);
}

void measure_shapes(const settings *chosen) {
    /* These ticks are too short for the thread's clock, which takes a system call. */
    struct {
        series removals, additions;
    } large = {{WALL_TIME}, {WALL_TIME}}, small = large;
    for (int turn = 0; turn < long_turns(chosen); turn++) {
        edit_tiles(100000, &large.removals, &large.additions);
        edit_tiles(1000, &small.removals, &small.additions);
    }
    report_cost(say("Remove one of a body's 100,000, mean tick"), SECONDS, series_mean(&large.removals),
                "one of 1,000", series_mean(&small.removals), 5);
    report_amount(say("Remove one of a body's 100,000, slowest tick"), SECONDS,
                  series_slowest(&large.removals), NO_GOAL);
    report_cost(say("Add one to a body's 100,000, mean tick"), SECONDS, series_mean(&large.additions),
                "one to 1,000", series_mean(&small.additions), 5);
}
