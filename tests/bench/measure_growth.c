/* Work at two sizes, where only time would show a cost that grows too fast. */
#include "report.h"
#include "setup.h"
#include "timing.h"

#include <math.h>

/* A prime, so that its multiples visit every place of a list in a scattered order. */
enum { SCATTER = 7919, RARE_COUNT = 4 };

/* Each of these returns the seconds that one item took. */
typedef double sized_work(size_t count);

static double sweep_a_sensor(size_t count) {
    weft_world *w = make_world((weft_world_def){0});
    size_t rows = (size_t)sqrt((double)count);
    for (size_t i = 0; i < count; i++) {
        size_t place = i * SCATTER % count, column = place / rows;
        weft_body_def post = {.kind = WEFT_STATIC,
                              .position = {(cpFloat)column, (cpFloat)(place % rows)},
                              .shape = weft_circle(0.1)};
        weft_set_body(w, weft_spawn(w, NULL, NULL), &post);
    }
    cpFloat side = (cpFloat)rows + 4;
    weft_body_def zone = {
        .position = {-side, side / 2 - 2}, .velocity = {side, 0}, .shape = weft_box(side, side)};
    zone.shape.sensor = true;
    weft_set_body(w, weft_spawn(w, NULL, NULL), &zone);
    size_t events = 0;
    double start = seconds_now(THREAD_TIME);
    for (int tick = 0; tick < 180; tick++) {
        size_t more;
        weft_step(w);
        weft_contacts(w, &more);
        events += more;
    }
    double seconds = seconds_now(THREAD_TIME) - start;
    check(events == 2 * count, "a sensor that passed %zu shapes gave %zu events", count, events);
    weft_world_destroy(w);
    return seconds / (double)count;
}

static weft_tick do_nothing(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)w, (void)self, (void)data, (void)why;
    return WEFT_FOREVER;
}

static const weft_type idler = {.name = "idler", .think = do_nothing};

static double watch_one_object(size_t count) {
    weft_world *w = make_world((weft_world_def){0});
    for (size_t i = 0; i < count; i++)
        weft_spawn(w, &idler, NULL);
    weft_object *watched = weft_spawn(w, NULL, NULL);
    double start = seconds_now(THREAD_TIME);
    for (size_t i = 0; i < count; i++)
        weft_watch(w, weft_find(w, 1 + i * SCATTER % count), watched);
    double seconds = seconds_now(THREAD_TIME) - start;
    weft_world_destroy(w);
    return seconds / (double)count;
}

static double find_a_rare_type(size_t count) {
    enum { PASSES = 1000 };
    static const weft_type rare = {.name = "rare"};
    weft_world *w = make_world((weft_world_def){0});
    for (size_t i = 0; i < count; i++)
        weft_spawn(w, i % (count / RARE_COUNT) ? &idler : &rare, NULL);
    size_t found = 0;
    double start = seconds_now(THREAD_TIME);
    for (int pass = 0; pass < PASSES; pass++)
        for (weft_object *object = NULL; (object = weft_next(w, &rare, object));)
            found++;
    double seconds = seconds_now(THREAD_TIME) - start;
    check(found == (size_t)PASSES * RARE_COUNT, "%d passes found %zu rare objects", PASSES, found);
    weft_world_destroy(w);
    return seconds / (double)found;
}

static weft_object *add_unit_box(weft_world *w, weft_body_kind kind, cpVect position, cpVect velocity) {
    weft_object *box = weft_spawn(w, NULL, NULL);
    weft_set_body(w, box, &(weft_body_def){kind, position, velocity, .shape = weft_box(1, 1)});
    return box;
}

static weft_object *add_plank(weft_world *w, weft_body_kind kind, cpFloat length, cpFloat y) {
    weft_object *plank = weft_spawn(w, NULL, NULL);
    weft_set_body(w, plank, &(weft_body_def){kind, {length / 2, y}, .shape = weft_box(length, 1)});
    return plank;
}

static double seconds_of_step(weft_world *w) {
    double start = seconds_now(THREAD_TIME);
    weft_step(w);
    return seconds_now(THREAD_TIME) - start;
}

static double slide_over_tiles(size_t count) {
    weft_world *w = make_world((weft_world_def){.gravity = {0, -10}});
    for (size_t i = 0; i < count; i++)
        add_unit_box(w, WEFT_STATIC, cpv((cpFloat)i, -0.5), cpvzero);
    weft_set_velocity(w, add_plank(w, WEFT_RIGID, (cpFloat)count - 4, 0.5), cpv(3, 0));
    weft_step(w);
    double seconds = seconds_of_step(w);
    weft_world_destroy(w);
    return seconds / (double)count;
}

static double list_what_a_floor_bears(size_t count) {
    weft_world *w = make_world((weft_world_def){.gravity = {0, -10}});
    weft_object *floor = add_plank(w, WEFT_STATIC, 2 * (cpFloat)count, -0.5);
    for (size_t i = 0; i < count; i++)
        add_unit_box(w, WEFT_RIGID, cpv(2 * (cpFloat)i + 1, 0.5), cpvzero);
    weft_step(w);
    double start = seconds_now(THREAD_TIME);
    size_t found = weft_touching(w, floor, NULL, 0);
    double seconds = seconds_now(THREAD_TIME) - start;
    check(found == count, "a floor under %zu crates touches %zu", count, found);
    weft_world_destroy(w);
    return seconds / (double)count;
}

/* Half of those that land are lazy, and half are rigid. */
static double land_on_lazy_bodies(size_t count) {
    weft_world *w = make_world((weft_world_def){0});
    for (size_t i = 0; i < count; i++) {
        add_unit_box(w, WEFT_LAZY, cpv(3 * (cpFloat)i, 0), cpvzero);
        add_unit_box(w, i % 2 ? WEFT_LAZY : WEFT_RIGID, cpv(3 * (cpFloat)i, 1.15), cpv(0, -6));
    }
    weft_step(w);
    double seconds = seconds_of_step(w);
    size_t bumps;
    weft_contacts(w, &bumps);
    check(bumps == count, "%zu landings gave %zu bumps", count, bumps);
    weft_world_destroy(w);
    return seconds / (double)count;
}

static double step_and_dismantle_a_hub(size_t count) {
    weft_world *w = make_world((weft_world_def){.gravity = {0, -10}});
    weft_object *hub = add_unit_box(w, WEFT_RIGID, cpv(0, 5), cpvzero);
    for (size_t i = 0; i < count; i++)
        weft_pin_joint(w, (weft_joint_def){hub, add_unit_box(w, WEFT_RIGID, cpv(2 * (cpFloat)i, 0), cpvzero)},
                       cpvzero, cpvzero);
    double start = seconds_now(THREAD_TIME);
    weft_step(w);
    for (size_t i = 0; i < count; i++)
        weft_destroy(w, weft_find(w, 2 + 2 * (i * SCATTER % count)));
    double seconds = seconds_now(THREAD_TIME) - start;
    check(!weft_next_joint(w, NULL), "a joint outlived its body");
    weft_world_destroy(w);
    return seconds / (double)count;
}

static void compare_sizes(const settings *chosen, const char *label, sized_work *work, size_t count) {
    double large = INFINITY, small = INFINITY;
    for (int turn = 0; turn < long_turns(chosen); turn++) {
        large = fmin(large, work(count));
        small = fmin(small, work(count / 10));
    }
    report_cost(say("%s %s", label, say_count(count).text), SECONDS, large, "a tenth as many", small, 3);
}

void measure_growth(const settings *chosen) {
    compare_sizes(chosen, "A sensor passes one shape of", sweep_a_sensor, 100000);
    compare_sizes(chosen, "One watch of an object, out of", watch_one_object, 200000);
    compare_sizes(chosen, "Finding an object of a rare type among", find_a_rare_type, 500000);
    compare_sizes(chosen, "A plank slides over one tile of", slide_over_tiles, 5000);
    compare_sizes(chosen, "weft_touching finds one crate of", list_what_a_floor_bears, 20000);
    compare_sizes(chosen, "One landing on a lazy body, out of", land_on_lazy_bodies, 20000);
    compare_sizes(chosen, "A hub's tick and the end of one joint of", step_and_dismantle_a_hub, 20000);
}
