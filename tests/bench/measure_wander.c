/* WANDER: a million scripts with bodies. */
#include "platform/os.h"
#include "report.h"
#include "scenes/wander.h"
#include "setup.h"
#include "timing.h"

enum { WARM_UP_TICKS = 400, TIMED_TICKS = 200 };

/* The library's own allocator, since a large world's speed depends on its huge pages. */
typedef struct counted_memory {
    weft_allocator inner;
    size_t bytes;
} counted_memory;

static void *allocate_counted(void *user, size_t size, size_t alignment) {
    counted_memory *book = user;
    void *memory = book->inner.allocate(book->inner.user, size, alignment);
    book->bytes += memory ? size : 0;
    return memory;
}

static void release_counted(void *user, void *memory, size_t size) {
    counted_memory *book = user;
    book->bytes -= size;
    book->inner.release(book->inner.user, memory, size);
}

typedef struct timed_ticks {
    double mean, slowest;
} timed_ticks;

/* A large world takes too long to build to be run again, so the slowest tick includes the machine's noise. */
static timed_ticks time_ticks(weft_world *w, int workers) {
    series ticks = {.watch = workers ? WALL_TIME : THREAD_TIME};
    weft_set_workers(w, workers ? workers : WEFT_NO_WORKERS);
    for (size_t tick = 0; tick < TIMED_TICKS; tick++) {
        double start = seconds_now(ticks.watch);
        weft_step(w);
        series_record(&ticks, tick, start);
    }
    return (timed_ticks){series_mean(&ticks), series_slowest(&ticks)};
}

static weft_world *open_wander(size_t count, weft_world_def def) {
    def.workers = 1;
    weft_world *w = make_world(def);
    check(wander_add_to_world(w, count), "WANDER could not be built");
    step_times(w, WARM_UP_TICKS);
    return w;
}

/* Most are under way, and a sample of them overlaps nothing. */
static void check_and_close(weft_world *w) {
    size_t sampled = 0, walking = 0, overlapping = 0;
    for (uint64_t id = 1; id <= weft_get_stats(w).objects; id += 97) {
        weft_object *object = weft_find(w, id);
        if (weft_type_of(w, object) != &wanderer_type)
            continue;
        sampled++;
        walking += !cpveql(weft_velocity(w, object), cpvzero);
        overlapping +=
            weft_nearest(w, weft_position(w, object), WANDER_RADIUS - 1e-3, (weft_scope){.ignore = object})
                .hit;
    }
    check(walking > sampled / 2 && !overlapping, "of %zu wanderers, %zu walk and %zu overlap", sampled,
          walking, overlapping);
    weft_world_destroy(w);
}

static void measure_million(size_t count) {
    counted_memory book = {os_allocator()};
    weft_world *w =
        open_wander(count, (weft_world_def){.allocator = {allocate_counted, release_counted, &book}});
    timed_ticks shared = time_ticks(w, 1), alone = time_ticks(w, 0);
    phrase name = say("WANDER(%s)", say_count(count).text);
    report_amount(say("%s, mean tick", name.text), SECONDS, shared.mean, 1.0 / 60);
    report_speed(say("%s, mean tick", name.text), shared.mean, "no worker", alone.mean, NO_GOAL);
    report_cost(say("%s, slowest tick", name.text), SECONDS, shared.slowest, "mean tick", shared.mean, 2);
    report_amount(say("%s, memory for each", name.text), BYTES, (double)book.bytes / (double)count, 800);
    check_and_close(w);
}

void measure_wander(const settings *chosen) {
    double means[2];
    for (int history = 0; history < 2; history++) {
        weft_world *w = open_wander(100000, (weft_world_def){.history = history * HISTORY_TICKS});
        means[history] = time_ticks(w, 1).mean;
        check_and_close(w);
    }
    report_amount(say("WANDER(100,000), mean tick"), SECONDS, means[0], NO_GOAL);
    report_cost(say("WANDER(100,000) with history, mean tick"), SECONDS, means[1], "no history", means[0],
                NO_GOAL);
    measure_million(chosen->quick ? 300000 : 1000000);
}
