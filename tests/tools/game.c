/* A game for the debugging tools to watch. Its scripts wait deep in calls, are forked, killed and dropped,
 * and step worlds of their own. An argument plants one fault in them: overflow, race or uninitialized. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/weft.h>

enum { SCRIPTS = 40, TICKS = 12, CELLS = 8 };

static const char *fault = "";
static int laps; /* Finished by all scripts, in all layers. */

static bool planted(const char *name) {
    return strcmp(fault, name) == 0;
}

/* The array is made before the waits and used after them, so the tools must remember its bounds, and which of
 * its cells were set. */
__attribute__((noinline)) static void wait_at_depth(weft_world *w, int depth) {
    int cells[CELLS];
    int *volatile cell = cells;
    for (int i = planted("uninitialized"); i < CELLS; i++)
        cell[i] = depth;
    if (depth > 0)
        wait_at_depth(w, depth - 1);
    else
        weft_yield(w);
    if (!weft_raycast_any(w, (weft_ray){.from = {0, 5}, .to = {0, -5}}))
        abort();
    if (planted("overflow"))
        cell[CELLS] = 0;
    if (cell[0] == depth) /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult): the planted fault. */
        laps += depth == 0;
}

static void square(void *data) {
    int *number = data;
    *number *= *number;
}

static void walk(weft_world *w, weft_object *self, void *data) {
    (void)data;
    int id = (int)weft_id(w, self);
    for (int lap = 0; id % 4 != 0 || lap < 2; lap++) {
        wait_at_depth(w, (id + lap) % 6);
        int number = id;
        if (weft_run_job(w, square, &number, sizeof number) != WEFT_OK || number != id * id)
            abort();
        if (id % 4 == 1 && lap == 5)
            weft_destroy(w, self);
    }
}

static weft_world *open_world(int scripts) {
    static const weft_type walker = {.name = "walker", .script = walk};
    weft_world *w = weft_world_create(&(weft_world_def){.workers = 2, .batch_size = 4});
    weft_set_body(w, weft_spawn(w, NULL, NULL),
                  &(weft_body_def){.kind = WEFT_STATIC, .shape = weft_box(2, 2)});
    for (int i = 0; i < scripts; i++)
        weft_spawn(w, &walker, NULL);
    return w;
}

static void step_inner_world(weft_world *w, weft_object *self, void *data) {
    (void)self;
    (void)data;
    for (;;) {
        weft_world *inner = open_world(3);
        for (int tick = 0; tick < 3; tick++)
            weft_step(inner);
        weft_world_destroy(inner);
        weft_sleep(w, 5);
    }
}

/* Relaxed atomics order nothing, so two of these jobs race, and are sure to overlap. */
static atomic_int racers;
static volatile int prize;

static void grab_prize(void *data) {
    (void)data;
    int place = atomic_fetch_add_explicit(&racers, 1, memory_order_relaxed);
    while (atomic_load_explicit(&racers, memory_order_relaxed) < 2)
        continue;
    nanosleep(&(struct timespec){.tv_nsec = place * 50000000L}, NULL);
    prize++;
}

static void race(weft_world *w, weft_object *self, void *data) {
    (void)self;
    (void)data;
    int unused = 0;
    weft_run_job(w, grab_prize, &unused, sizeof unused);
}

int main(int count, char **arguments) {
    static const weft_type nester = {.name = "nester", .script = step_inner_world};
    static const weft_type racer = {.name = "racer", .script = race};
    if (count > 1)
        fault = arguments[1];
    weft_world *w = open_world(SCRIPTS);
    weft_spawn(w, &nester, NULL);
    for (int i = 0; i < 2 && planted("race"); i++)
        weft_spawn(w, &racer, NULL);
    for (int tick = 0; tick < TICKS; tick++) {
        weft_step(w);
        weft_layer *base = weft_enter(w, weft_fork(w));
        weft_destroy(w, weft_find(w, 4 * (uint64_t)(tick / 2) + 2));
        weft_step(w);
        weft_drop(w, weft_enter(w, base));
    }
    weft_world_destroy(w);
    return laps > SCRIPTS * TICKS ? EXIT_SUCCESS : EXIT_FAILURE;
}
