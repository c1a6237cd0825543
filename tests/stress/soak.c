/* Soak: memory stays flat under endless spawning, forking and dropping, and worlds on several threads do not
 * disturb each other. */
#include "support/calls.h"
#include "support/chaos.h"
#include "support/ledger.h"
#include "support/yard.h"
#include "trial.h"

#include <pthread.h>

enum { FORKS = 8, WARM_UP_TICKS = 1500, THREADS = 4, THREAD_MOVES = 600, SLACK_BYTES = 64 * 1024 };

typedef struct footprint {
    size_t held;      /* By layers and history. */
    size_t allocated; /* From the allocator: scratch space and spare blocks too. */
} footprint;

/* Gremlins spawn, destroy and change each other; the oldest goes every few ticks, so that no mailbox fills.
 */
static void churn(caller *c, yard *y, weft_layer **forks) {
    weft_world *w = c->world;
    call_spawn(c);
    call_set_body(c);
    if (weft_now(w) % 2 == 0)
        weft_destroy(w, weft_next(w, NULL, NULL));
    yard_change(y, &c->dice);
    weft_step(w);

    weft_layer **fork = &forks[weft_now(w) % FORKS];
    if (*fork)
        weft_drop(w, *fork);
    *fork = weft_past(w, dice_below(&c->dice, 2));
    weft_layer *base = weft_enter(w, *fork);
    do
        weft_step(w);
    while (dice_one_in(&c->dice, 4));
    weft_enter(w, base);
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static void stay_flat(trial *t) {
    ledger memory = {0};
    complaints heard = {0};
    yard y = yard_make();
    weft_world_def def = {
        .space = y.space, .gravity = {0, -10}, .history = 4, .allocator = ledger_allocator(&memory)};
    caller c = {trial_world(t, def, &heard), {t->seed}, .spawns_scripts = true};
    weft_layer *forks[FORKS] = {0};
    footprint peaks[2] = {0}; /* During the warm-up, and after it. */
    int tick = 0;
    for (; tick < 2 * WARM_UP_TICKS || trial_goes_on(t, 0.7); tick++) {
        churn(&c, &y, forks);
        footprint *peak = &peaks[tick >= WARM_UP_TICKS];
        *peak = (footprint){larger(peak->held, weft_get_stats(c.world).bytes),
                            larger(peak->allocated, memory.bytes)};
    }
    const char *fault = world_validate(c.world);
    trial_expect(t, !fault, "%s", fault ? fault : "");
    trial_check(t, weft_now(c.world) == tick);
    trial_expect(t,
                 peaks[1].held <= peaks[0].held * 3 / 2 + SLACK_BYTES &&
                     peaks[1].allocated <= 2 * peaks[0].allocated,
                 "in %d ticks, held bytes grew from %zu to %zu, and allocated bytes from %zu to %zu", tick,
                 peaks[0].held, peaks[1].held, peaks[0].allocated, peaks[1].allocated);
    weft_world_destroy(c.world);
    yard_free(&y);
    trial_check(t, ledger_is_settled(&memory));
    trial_found(
        t, "%d ticks of spawning, forking and dropping: a peak of %zu KiB, against %zu KiB in the first %d",
        tick, peaks[1].held / 1024, peaks[0].held / 1024, WARM_UP_TICKS);
}

typedef struct lane {
    pthread_t thread;
    chaos_def def;
    chaos_result result;
} lane;

static void *run_lane(void *data) {
    lane *l = data;
    l->result = chaos_run(l->def);
    return NULL;
}

static void run_side_by_side(trial *t, uint64_t seed) {
    chaos_def def = {.seed = seed, .moves = THREAD_MOVES, .workers = 1, .tuning.simd = simd_best()};
    chaos_result alone = chaos_run(def);
    def.expected = &alone;
    lane lanes[THREADS];
    int started = 0;
    for (; started < THREADS; started++) {
        lanes[started].def = def;
        lanes[started].def.tuning.backend = started % 2 ? FIBER_PORTABLE : FIBER_ASSEMBLY;
        if (!trial_check(t, pthread_create(&lanes[started].thread, NULL, run_lane, &lanes[started]) == 0))
            break;
    }
    for (lane *l = lanes; l < lanes + started; l++) {
        pthread_join(l->thread, NULL);
        trial_expect(t, !l->result.fault[0], "%s", l->result.fault);
    }
}

void stress_soak(trial *t) {
    stay_flat(t);
    int rounds = 0;
    while (!t->fault[0] && (rounds == 0 || trial_goes_on(t, 1)))
        run_side_by_side(t, t->seed + (uint64_t)rounds++);
    trial_found(t, "%d worlds, %d at a time on threads of their own, each answered as it does alone",
                rounds * THREADS, THREADS);
}
