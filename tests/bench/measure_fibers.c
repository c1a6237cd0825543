/* What a script costs when it runs, and when it sleeps. */
#include "fibers.h"
#include "report.h"
#include "setup.h"
#include "timing.h"

#include "scenes/bench_random.h"
#include "support/ledger.h"

enum { YIELDER_COUNT = 100, MAX_FIBER_ENGINES = 3 };

__attribute__((noinline)) static void count_and_yield(weft_world *w, uint64_t *count) {
    ++*count;
    weft_yield(w);
    __asm__ volatile(""); /* Not a tail call: the script waits two calls deep. */
}

static void yield_for_ever(weft_world *w, weft_object *self, void *data) {
    (void)self;
    for (;;)
        count_and_yield(w, data);
}

/* Each has a timer of its own, far beyond any run. */
static void sleep_for_ages(weft_world *w, weft_object *self, void *data) {
    (void)self;
    for (uint64_t *count = data;; ++*count)
        weft_sleep(w, 1000000000 + (weft_tick)(weft_random(w) % 1000000));
}

static const weft_type yielder = {.name = "yielder", .size = sizeof(uint64_t), .script = yield_for_ever};
static const weft_type sleeper = {.name = "sleeper", .size = sizeof(uint64_t), .script = sleep_for_ages};

static uint64_t close_scripts(void *world) {
    uint64_t sum = 0;
    for (weft_object *object = weft_next(world, NULL, NULL); object; object = weft_next(world, NULL, object))
        sum += *(const uint64_t *)weft_read(world, object);
    weft_world_destroy(world);
    return sum;
}

static weft_world *open_sleepers(size_t sleepers, weft_allocator allocator) {
    weft_world *w = make_world((weft_world_def){.allocator = allocator});
    bench_random random = {SCENE_SEED};
    size_t yielders = YIELDER_COUNT;
    for (size_t left = sleepers + yielders; left > 0; left--) {
        bool yields = bench_random_below(&random, left) < yielders;
        yielders -= yields;
        weft_spawn(w, yields ? &yielder : &sleeper, NULL);
    }
    step_times(w, 100);
    return w;
}

static void check_and_close_sleepers(weft_world *w) {
    uint64_t expected = YIELDER_COUNT * (uint64_t)weft_now(w);
    check(close_scripts(w) == expected, "a yielder missed a tick, or a sleeper woke");
}

void measure_sleepers(const settings *chosen) {
    const size_t many = 1000000;
    runner runners[] = {{run_step, open_sleepers(many, (weft_allocator){0})},
                        {run_step, open_sleepers(1000, (weft_allocator){0})}};
    race(chosen, THREAD_TIME, runners, 2);
    report_cost(say("SLEEPERS(1,000,000), tick"), SECONDS, runners[0].seconds, "SLEEPERS(1,000)",
                runners[1].seconds, 2);
    check_and_close_sleepers(runners[0].state);
    check_and_close_sleepers(runners[1].state);

    ledger book = {0};
    weft_world *w = open_sleepers(many, ledger_allocator(&book));
    report_amount(say("Memory for a sleeping script"), BYTES, (double)book.bytes / (double)many, 384);
    report_note("weft_get_stats counts %.0f B a script", (double)weft_get_stats(w).bytes / (double)many);
    check_and_close_sleepers(w);
}

static void *open_scripts(size_t count) {
    weft_world *w = make_world((weft_world_def){0});
    for (size_t i = 0; i < count; i++)
        weft_spawn(w, &yielder, NULL);
    return w;
}

typedef struct fiber_run {
    const fiber_engine *engine;
    void *fibers;
    uint64_t rounds;
} fiber_run;

static void run_round(void *state) {
    fiber_run *self = state;
    self->engine->resume_all(self->fibers);
    self->rounds++;
}

void measure_fibers(const settings *chosen) {
    static const fiber_engine weft_fibers = {"Weft", open_scripts, run_step, close_scripts};
    static const fiber_engine *const engines[] = {
        &weft_fibers,
#if HAVE_BOOST
        &boost_fibers,
#endif
#if HAVE_LUA
        &lua_fibers,
#endif
    };
    size_t engine_count = chosen->quick ? 1 : COUNT_OF(engines);
    for (size_t count = 1000; count <= 100000; count *= 100) {
        fiber_run runs[MAX_FIBER_ENGINES];
        runner runners[MAX_FIBER_ENGINES];
        for (size_t i = 0; i < engine_count; i++) {
            runs[i] = (fiber_run){engines[i], engines[i]->open(count)};
            runners[i] = (runner){run_round, &runs[i]};
        }
        race(chosen, THREAD_TIME, runners, engine_count);
        phrase label = say("Resume and wait, among %s", say_count(count).text);
        double seconds = runners[0].seconds / (double)count;
        if (engine_count == 1)
            report_amount(label, SECONDS, seconds, NO_GOAL);
        for (size_t i = 0; i < engine_count; i++) {
            if (i > 0)
                report_speed(label, seconds, engines[i]->name, runners[i].seconds / (double)count, NO_GOAL);
            check(engines[i]->close(runs[i].fibers) == runs[i].rounds * count, "%s lost a resume",
                  engines[i]->name);
        }
    }
}
