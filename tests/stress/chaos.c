/* Chaos: each round checks random use against the plain model, then makes the same random calls on two
 * worlds that are tuned differently. It also loads levels over a living world, and plays a game on a host's
 * space. */
#include "support/chaos.h"
#include "platform/os.h"
#include "support/dice.h"
#include "support/gallery.h"
#include "support/model.h"
#include "support/reloads.h"
#include "trial.h"

enum { MODEL_MOVES = 2000, CHAOS_MOVES = 1500, GALLERY_TICKS = 300 };

static int any_workers(dice *d) {
    int crowd = 4 * os_core_count();
    const int choices[] = {WEFT_NO_WORKERS, 1, 2, crowd < WEFT_MAX_WORKERS ? crowd : WEFT_MAX_WORKERS};
    return choices[dice_below(d, 4)];
}

static void follow_the_model(trial *t, dice *d) {
    int history = dice_below(d, MODEL_MOST_HISTORY + 1);
    weft_world *w = trial_world(t, (weft_world_def){.workers = any_workers(d), .history = history}, NULL);
    model *m = model_open(w, (model_def){t->seed, history, 2 << dice_below(d, 8)});
    for (int i = 0; i < MODEL_MOVES && !t->fault[0]; i++) {
        const char *fault = model_move(m);
        if (!fault && i % 100 == 0)
            fault = world_validate(w);
        if (fault)
            trial_expect(t, false, "move %d of the model: %s", i, fault);
    }
    model_close(m);
    weft_world_destroy(w);
}

/* Returns how many calls were refused. */
static size_t compare_tunings(trial *t, dice *d) {
    chaos_def def = {
        .seed = t->seed, .moves = CHAOS_MOVES, .workers = WEFT_NO_WORKERS, .tuning.simd = simd_best()};
    def.resumable = t->seed % 3 == 0;
    def.journaled = t->seed % 3 == 1;
    chaos_result plain = chaos_run(def);
    if (!trial_expect(t, !plain.fault[0], "%s", plain.fault))
        return 0;
    def.expected = &plain;
    def.workers = any_workers(d);
    def.batch_size = 1 + dice_below(d, 64);
    do
        def.tuning.simd = (simd_level)dice_below(d, SIMD_LEVEL_COUNT);
    while (!simd_supported(def.tuning.simd));
    def.tuning.backend = dice_one_in(d, 2) ? FIBER_PORTABLE : FIBER_ASSEMBLY;
    def.tuning.fault_injection = dice_one_in(d, 2);
    def.restless = def.resumable || dice_one_in(d, 2);
    def.checked = dice_one_in(d, 8);
    chaos_result tuned = chaos_run(def);
    trial_expect(t, !tuned.fault[0], "with %d workers, batches of %d, SIMD level %d and back end %d%s%s: %s",
                 def.workers, def.batch_size, (int)def.tuning.simd, (int)def.tuning.backend,
                 def.restless ? ", retuned as it ran" : "", def.checked ? ", under the debug checks" : "",
                 tuned.fault);
    return plain.refusals;
}

static void load_levels(trial *t, dice *d) {
    const char *fault = reloads_run(t->seed, any_workers(d));
    if (fault)
        trial_expect(t, false, "%s", fault);
}

/* Returns how many queries the host asked. */
static size_t play_on_a_space(trial *t, dice *d) {
    gallery_def def = {.seed = t->seed, .ticks = GALLERY_TICKS, .workers = WEFT_NO_WORKERS};
    gallery_result plain = gallery_run(def);
    def.workers = any_workers(d);
    def.batch_size = 1 + dice_below(d, 8);
    gallery_result tuned = gallery_run(def);
    trial_expect(t, !plain.fault[0], "on a host's space, %s", plain.fault);
    trial_expect(t, !tuned.fault[0] && tuned.hash == plain.hash,
                 "on a host's space, with %d workers and batches of %d: %s", def.workers, def.batch_size,
                 tuned.fault[0] ? tuned.fault : "the hash differs");
    return plain.queries + plain.replayed;
}

void stress_chaos(trial *t) {
    size_t rounds = 0;
    size_t refusals = 0, queries = 0;
    do {
        t->seed += rounds++ > 0;
        dice d = {t->seed};
        follow_the_model(t, &d);
        refusals += compare_tunings(t, &d);
        load_levels(t, &d);
        queries += play_on_a_space(t, &d);
    } while (trial_goes_on(t, 1));
    trial_found(t, "%zu moves matched a model that copies everything", rounds * MODEL_MOVES);
    trial_found(t, "%zu random moves gave the same answers under two tunings; %zu bad calls were refused",
                rounds * CHAOS_MOVES, refusals);
    trial_found(t, "%zu levels, loaded over a living world, answered as when saved",
                rounds * RELOADS_PER_RUN);
    trial_found(t, "%zu queries of a moving space agreed with Chipmunk, or with the run that they replayed",
                queries);
}
