/* Memory: a scene of random calls runs once for each of its allocations, with that one failing. Its host
 * recovers as the manual says, and must go on with the answers of an undisturbed run. */
#include "support/chaos.h"
#include "trial.h"

/* The stride is a prime above any scene's count, so it visits all, and spreads a sweep that is cut short. */
enum { MOVES = 160, STRIDE = 1000003 };

typedef struct tally {
    size_t failures, whole_scenes;
} tally;

static void sweep(trial *t, tally *done) {
    chaos_def def = {.seed = t->seed, .moves = MOVES, .workers = t->seed % 4 ? WEFT_NO_WORKERS : 1};
    def.tuning = (world_tuning){.simd = simd_best(), .fault_injection = true};
    def.keep_failing = t->seed % 3 == 0;
    def.journaled = t->seed % 5 < 2;
    chaos_result whole = chaos_run(def);
    if (!trial_expect(t, !whole.fault[0], "%s", whole.fault))
        return;
    def.expected = &whole;
    for (size_t turn = 0; turn < whole.allocations; turn++) {
        if (turn > 0 && !trial_goes_on(t, 1))
            return;
        def.fail_at = 1 + turn * STRIDE % whole.allocations;
        chaos_result starved = chaos_run(def);
        trial_expect(t, !starved.fault[0], "when allocation %zu of %zu fails: %s", def.fail_at,
                     whole.allocations, starved.fault);
        done->failures++;
    }
    done->whole_scenes++;
}

void stress_memory(trial *t) {
    stress_thread_creation(t);
    tally done = {0};
    do {
        t->seed += done.failures > 0;
        sweep(t, &done);
    } while (trial_goes_on(t, 1));
    trial_found(t, "%zu failed allocations caused no leak and changed no answer (scenes swept whole: %zu)",
                done.failures, done.whole_scenes);
}
