/* Calls of the allocator once a world has reached its steady state. */
#include "report.h"
#include "setup.h"

#include "scenes/bench_pyramid.h"
#include "support/ledger.h"

#include <stdlib.h>

/* Warms the world up for as long as it is then watched, and ends it. `restless` may be NULL. */
static void count_and_close(const char *name, weft_world *w, const ledger *book, size_t ticks,
                            weft_object *restless) {
    size_t calls_before = 0;
    for (size_t tick = 0; tick < 2 * ticks; tick++) {
        if (tick == ticks)
            calls_before = book->calls;
        if (restless)
            keep_awake(w, restless);
        weft_step(w);
    }
    report_amount(say("%s, in %s ticks", name, say_count(ticks).text), ITEMS,
                  (double)(book->calls - calls_before), 0);
    weft_world_destroy(w);
}

void measure_allocations(const settings *chosen) {
    (void)chosen;
    ledger book = {0};
    const weft_allocator counted = ledger_allocator(&book);

    bench_level level = make_level(BENCH_UNIFORM, 10000);
    cpSpace *space = make_space(&level);
    weft_ray *rays = make_rays(SCRIPT_COUNT, BENCH_SIGHT, &level, space);
    weft_world *w = make_caster_world(rays, SCRIPT_COUNT,
                                      (weft_world_def){.space = space, .workers = 1, .allocator = counted});
    count_and_close("SCRIPTS, one worker", w, &book, 100, NULL);
    free(rays);
    bench_space_free(space);
    bench_level_free(&level);

    bench_crowd crowd = make_crowd(10000, BENCH_SPARSE);
    w = make_crowd_world(&crowd, (weft_world_def){.allocator = counted});
    count_and_close("CROWD(10,000)", w, &book, 2000, NULL);
    w = make_crowd_world(&crowd, (weft_world_def){.history = HISTORY_TICKS, .allocator = counted});
    count_and_close("CROWD(10,000) with history", w, &book, 2000, NULL);
    bench_crowd_free(&crowd);

    w = make_world((weft_world_def){.gravity = {0, -BENCH_GRAVITY}, .allocator = counted});
    bench_pyramid_add_to_world(20, w, NULL);
    count_and_close("A pyramid of 20 rows", w, &book, 300, weft_find(w, 2));
}
