/* Prints the median time of a tick in three scenes. It builds for any system, to compare with WebAssembly. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/weft.h>

enum { TICKS = 301, SCRIPTS = 1000, ROWS = 20 };

static void add_box(weft_world *w, weft_body_kind kind, cpVect position, cpFloat width) {
    weft_body_def def = {kind, position, .shape = weft_box(width, 1)};
    def.shape.friction = 0.6;
    weft_set_body(w, weft_spawn(w, NULL, NULL), &def);
}

static void yield(weft_world *w, weft_object *self, void *data) {
    (void)self, (void)data;
    for (;;)
        weft_yield(w);
}

static void look(weft_world *w, weft_object *self, void *data) {
    (void)data;
    for (cpFloat angle = (cpFloat)weft_id(w, self);; angle += 0.1) {
        weft_raycast(w, (weft_ray){.from = {1, 1}, .to = cpvmult(weft_direction(angle), 40)});
        weft_yield(w);
    }
}

static void add_scripts(weft_world *w, const weft_type *type) {
    for (int i = 0; i < SCRIPTS; i++)
        weft_spawn(w, type, NULL);
}

static void add_yielders(weft_world *w) {
    static const weft_type type = {.name = "yielder", .script = yield};
    add_scripts(w, &type);
}

static void add_lookouts(weft_world *w) {
    static const weft_type type = {.name = "lookout", .script = look};
    for (int x = -45; x <= 45; x += 3)
        for (int y = -45; y <= 45; y += 3)
            add_box(w, WEFT_STATIC, cpv(x, y), 1);
    add_scripts(w, &type);
}

static void add_pyramid(weft_world *w) {
    add_box(w, WEFT_STATIC, cpv(0, -1), 100);
    for (int row = 0; row < ROWS; row++)
        for (int i = row; i < ROWS; i++)
            add_box(w, WEFT_RIGID, cpv(i - 0.5 * row, row), 1);
}

static double microseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The first rounds let the engine optimise. Every tenth tick starts over, so nothing falls asleep. */
static void measure(const char *name, void (*build)(weft_world *w)) {
    weft_world *w = weft_world_create(&(weft_world_def){.workers = WEFT_NO_WORKERS, .gravity = {0, -10}});
    build(w);
    weft_step(w);
    double times[TICKS];
    for (int tick = 0; tick < 10 * TICKS; tick++) {
        if (tick % 10 == 0) {
            weft_layer *left = weft_enter(w, weft_base(w));
            if (left != weft_base(w))
                weft_drop(w, left);
            weft_enter(w, weft_fork(w));
        }
        double start = microseconds();
        weft_step(w);
        times[tick % TICKS] = microseconds() - start;
    }
    qsort(times, TICKS, sizeof times[0], compare);
    printf("%-45s %6.0f us\n", name, times[TICKS / 2]);
    weft_world_destroy(w);
}

int main(void) {
    measure("1,000 scripts that yield", add_yielders);
    measure("1,000 scripts that cast a ray and yield", add_lookouts);
    measure("A pyramid of 210 boxes", add_pyramid);
}
