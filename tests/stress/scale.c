/* Scale: each workload runs at one size and at ten times that, and its cost for each unit is compared. */
#include "support/dice.h"
#include "trial.h"

#include <math.h>
#include <time.h>

enum { FULL_SIZE = 1000000, FULL_SECONDS = 10, TICKS = 6, LAYERS = 256, ATTEMPTS = 3 };

/* Leaving the processor's caches costs a few times as much for each unit; quadratic work would cost ten. */
static const double most_time_growth = 5, most_byte_growth = 1.3;

typedef struct cost {
    double seconds, bytes; /* For each unit. */
} cost;

/* Returns the most bytes held. */
typedef size_t workload(trial *t, weft_world *w, int size);

static void count_turns(weft_world *w, weft_object *self, void *data) {
    for (weft_tick period = 1 + (weft_tick)(weft_id(w, self) % 3);; weft_sleep(w, period))
        *(int64_t *)data += !weft_raycast_any(w, (weft_ray){.to = {1, 1}});
}

static const weft_type counter = {.name = "counter", .size = sizeof(int64_t), .script = count_turns};

static int64_t turns_of(weft_world *w, uint64_t id) {
    const int64_t *turns = weft_read(w, weft_find(w, id));
    return turns ? *turns : -1;
}

static size_t run_scripts(trial *t, weft_world *w, int size) {
    for (int i = 0; i < size; i++)
        weft_spawn(w, &counter, NULL);
    for (int tick = 0; tick < TICKS; tick++)
        weft_step(w);
    for (int id = 1; id <= size; id++)
        trial_check(t, turns_of(w, (uint64_t)id) == TICKS / (1 + id % 3));
    return weft_get_stats(w).bytes;
}

/* Equal masses that bounce without loss keep their total energy. */
static size_t run_movers(trial *t, weft_world *w, int size) {
    dice d = {t->seed};
    int side = (int)ceil(sqrt(size));
    double energy = 0;
    for (int i = 0; i < size; i++) {
        int row = i / side;
        weft_body_def body = {
            .position = {4.0 * (i % side), 4.0 * row}, .shape = weft_circle(0.5), .on_bump = WEFT_BOUNCE};
        body.position = cpvadd(body.position, dice_point(&d, 1.4));
        body.velocity = dice_point(&d, 4);
        energy += cpvlengthsq(body.velocity);
        weft_set_body(w, weft_spawn(w, NULL, NULL), &body);
    }
    size_t bumps = 0;
    for (int tick = 0; tick < 5 * TICKS; tick++) {
        size_t count = 0;
        weft_step(w);
        weft_contacts(w, &count);
        bumps += count;
    }
    for (weft_object *at = weft_next(w, NULL, NULL); at; at = weft_next(w, NULL, at))
        energy -= cpvlengthsq(weft_velocity(w, at));
    trial_check(t, bumps > 0 && fabs(energy) < 1e-9 * size);
    return weft_get_stats(w).bytes;
}

/* A chain of forks, each of which writes a thousandth of the objects. */
static size_t run_layers(trial *t, weft_world *w, int size) {
    static const weft_type number = {.name = "number", .size = sizeof(int64_t)};
    weft_layer *layers[LAYERS];
    for (int i = 0; i < size; i++)
        weft_spawn(w, &number, NULL);
    weft_stats alone = weft_get_stats(w);
    for (int i = 0; i < LAYERS && !t->fault[0]; i++) {
        layers[i] = weft_fork(w);
        weft_enter(w, layers[i]);
        for (int id = i + 1; id <= size; id += 1000)
            *(int64_t *)weft_write(w, weft_find(w, (uint64_t)id)) = id;
        weft_step(w);
    }
    size_t bytes = weft_get_stats(w).bytes;
    for (int turn = 0; turn < LAYERS && !t->fault[0]; turn++) {
        int i = turn * 77 % LAYERS;
        weft_enter(w, layers[i]);
        for (int id = 1; id <= LAYERS; id++)
            trial_check(t, turns_of(w, (uint64_t)id) == (id <= i + 1 ? id : 0));
        weft_drop(w, weft_enter(w, weft_base(w)));
    }
    trial_check(t, weft_get_stats(w).bytes == alone.bytes && weft_get_stats(w).clones == 0);
    return bytes;
}

static cost measure(trial *t, workload *run, int size) {
    clock_t start = clock();
    weft_world *w = trial_world(t, (weft_world_def){.workers = WEFT_NO_WORKERS}, NULL);
    size_t bytes = run(t, w, size);
    weft_world_destroy(w);
    return (cost){(double)(clock() - start) / CLOCKS_PER_SEC / size, (double)bytes / size};
}

static void compare_sizes(trial *t, workload *run, const char *units, int size) {
    double time_growth = INFINITY;
    cost small = {0};
    cost large = {0};
    for (int attempt = 0; attempt < ATTEMPTS && time_growth > most_time_growth; attempt++) {
        small = measure(t, run, size / 10);
        large = measure(t, run, size);
        time_growth = large.seconds / small.seconds;
    }
    double byte_growth = large.bytes / small.bytes;
    trial_expect(t, time_growth <= most_time_growth && byte_growth <= most_byte_growth,
                 "each of %d %s takes %.1f times the time and %.2f times the bytes of one of %d", size, units,
                 time_growth, byte_growth, size / 10);
    trial_found(t, "%d %s: %.0f bytes each; %.1fx the time and %.1fx the bytes of a tenth as many", size,
                units, large.bytes, 10 * time_growth, 10 * byte_growth);
}

void stress_scale(trial *t) {
    int size = t->seconds >= (double)FULL_SECONDS ? FULL_SIZE : FULL_SIZE / 20;
    compare_sizes(t, run_scripts, "scripts", size);
    compare_sizes(t, run_movers, "movers", size);
    compare_sizes(t, run_layers, "objects in 256 layers", size);
}
