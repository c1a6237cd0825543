/* Work and memory stay in proportion to what happens, and what spares them changes no answer. */
#include "suite.h"
#include "support/actors.h"

static size_t bytes_of(weft_world *w) {
    return weft_get_stats(w).bytes;
}

static weft_body_def sensor_def(weft_body_kind kind, weft_shape shape) {
    shape.sensor = true;
    return (weft_body_def){.kind = kind, .shape = shape};
}

/* side by side specks, round the origin. */
static void add_grid(weft_world *w, int side, cpFloat spacing, weft_body_kind kind, cpVect velocity) {
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            fixture_body(
                w, (weft_body_def){.kind = kind,
                                   .position = cpvmult(cpv(column - side / 2.0, row - side / 2.0), spacing),
                                   .velocity = velocity,
                                   .shape = weft_circle(spacing / 8)});
}

START_TEST(a_close_crowd_does_not_renew_all_at_once) {
    enum { SIDE = 100, TICKS = 300 };
    const cpFloat spacings[] = {0.02, 0.5};
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        weft_world *w = fixture_open((weft_world_def){0});
        add_grid(w, SIDE, spacings[i], WEFT_LAZY, cpv(2 * spacings[i], spacings[i]));
        fixture_step(w, 1);
        for (int tick = 0; tick < TICKS; tick++) {
            fixture_step(w, 1);
            assert_that(weft_get_stats(w).predictions < SIDE * SIDE / 6);
        }
        fixture_close(w);
    }
}
END_TEST

/* Returns the bytes that the later ticks add, once it has settled. */
static size_t growth_under(weft_world *w, void (*disturb)(weft_world *w, int tick)) {
    size_t settled = 0, most = 0;
    for (int tick = 0; tick < 300; tick++) {
        disturb(w, tick);
        fixture_step(w, 1);
        if (tick <= 30)
            settled = bytes_of(w);
        most = bytes_of(w) > most ? bytes_of(w) : most;
    }
    return most - settled;
}

static void steer_the_first(weft_world *w, int tick) {
    assert_ok(weft_set_velocity(w, weft_find(w, 1), cpvforangle(tick * 0.2)));
}

static void shake_the_first(weft_world *w, int tick) {
    assert_ok(weft_teleport(w, weft_find(w, 1), cpvmult(cpvforangle(tick), 0.001), 0));
}

static void replace_the_last(weft_world *w, int tick) {
    weft_object **last = fixture_of(w)->user;
    if (*last)
        assert_ok(weft_destroy(w, *last));
    weft_body_def zone = sensor_def(WEFT_LAZY, weft_circle(10));
    zone.velocity = cpvforangle(tick * 0.2);
    *last = fixture_body(w, zone);
}

START_TEST(a_steered_sensor_piles_up_no_predictions) {
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_body(w, sensor_def(WEFT_LAZY, weft_circle(10)));
    add_grid(w, 40, 1, WEFT_STATIC, cpvzero);
    size_t growth = growth_under(w, steer_the_first);
    ck_assert_uint_lt(growth, bytes_of(w) / 10);
    fixture_close(w);
}
END_TEST

START_TEST(a_shaken_sensor_among_movers_piles_up_no_predictions) {
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_body(w, sensor_def(WEFT_STATIC, weft_circle(10)));
    add_grid(w, 30, 1, WEFT_LAZY, cpv(0.2, 0.1));
    size_t growth = growth_under(w, shake_the_first);
    ck_assert_uint_lt(growth, bytes_of(w) / 10);
    fixture_close(w);
}
END_TEST

START_TEST(sensors_that_last_one_tick_leave_few_predictions) {
    weft_object *last = NULL;
    weft_world *w = fixture_open((weft_world_def){.user = &last});
    add_grid(w, 40, 1, WEFT_STATIC, cpvzero);
    size_t growth = growth_under(w, replace_the_last);
    ck_assert_uint_lt(growth, bytes_of(w) / 2);
    fixture_close(w);
}
END_TEST

/* After it has been steered, a plan lasts far beyond its sight. A post at x is in the sensor from x - 5 to
 * x + 5, and the wall stops the ball at 79. */
START_TEST(what_lies_beyond_a_plans_sight_happens_on_time) {
    enum { POSTS = 60, FIRST_POST = 3 };
    weft_world *w = fixture_open((weft_world_def){.dt = 0.125});
    weft_object *zone = fixture_body(w, sensor_def(WEFT_LAZY, weft_box(9, 9)));
    weft_object *ball = fixture_body(w, (weft_body_def){.position = {0, 100}, .shape = weft_circle(20)});
    for (int i = 0; i < POSTS; i++)
        fixture_body(
            w, (weft_body_def){.kind = WEFT_STATIC, .position = {i + 5.3, 0}, .shape = weft_circle(0.5)});
    fixture_body(w, (weft_body_def){.kind = WEFT_STATIC, .position = {100, 100}, .shape = weft_box(2, 50)});
    fixture_step(w, 1);
    assert_ok(weft_set_velocity(w, zone, cpv(1, 0)));
    assert_ok(weft_set_velocity(w, ball, cpv(1, 0)));
    size_t heard = 0;
    for (int tick = 0; tick < 800; tick++) {
        fixture_step(w, 1);
        size_t count;
        const weft_event *events = weft_contacts(w, &count);
        for (const weft_event *e = events; count > 0; count--, e++, heard++) {
            cpFloat post = (cpFloat)(e->other_id - FIRST_POST) + 5.3;
            assert_near(e->time - 0.125, e->kind == WEFT_BUMP ? 79 : post + (e->kind == WEFT_ENTER ? -5 : 5),
                        1e-5);
        }
    }
    ck_assert_uint_eq(heard, 2 * POSTS + 1);
    fixture_close(w);
}
END_TEST

static weft_tick do_nothing(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)w, (void)self, (void)data, (void)why;
    return WEFT_FOREVER;
}

static const weft_type idler = {.name = "idler", .think = do_nothing};

START_TEST(a_fork_copies_little_of_many_links_or_watchers) {
    enum { SIDE = 100, COUNT = SIDE * SIDE };
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *zone = fixture_body(w, sensor_def(WEFT_LAZY, weft_circle(SIDE)));
    add_grid(w, SIDE, 1, WEFT_STATIC, cpvzero);
    for (int i = 0; i < COUNT; i++)
        assert_ok(weft_watch(w, weft_spawn(w, &idler, NULL), zone));
    weft_object *latecomer = weft_spawn(w, &idler, NULL);
    fixture_step(w, 2);
    size_t before = bytes_of(w);
    weft_enter(w, weft_fork(w));
    assert_ok(weft_watch(w, latecomer, zone));
    assert_ok(weft_destroy(w, weft_find(w, COUNT / 2)));
    fixture_step(w, 1);
    size_t left;
    ck_assert(weft_contacts(w, &left)->kind == WEFT_LEAVE && left == 1);
    ck_assert_uint_lt(bytes_of(w) - before, (size_t)COUNT * 3);
    fixture_close(w);
}
END_TEST

START_TEST(dead_watchers_do_not_pile_up) {
    enum { LASTING = 100 };
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *watched = weft_spawn(w, NULL, NULL);
    for (int i = 0; i < LASTING; i++)
        assert_ok(weft_watch(w, weft_spawn(w, &idler, NULL), watched));
    size_t before = bytes_of(w);
    for (int i = 0; i < 20000; i++) {
        weft_object *brief = weft_spawn(w, &idler, NULL);
        assert_ok(weft_watch(w, brief, watched));
        assert_ok(weft_destroy(w, brief));
        assert_that(bytes_of(w) < before + 8192);
    }
    fixture_step(w, 1);
    assert_ok(weft_destroy(w, watched));
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).resumed, LASTING);
    fixture_close(w);
}
END_TEST

static const weft_type kinds[] = {
    {.name = "common"}, {.name = "scarce"}, {.name = "rare"}, {.name = "absent"}};

static void assert_each_type_is_listed(weft_world *w) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        weft_object *listed = weft_next(w, &kinds[k], NULL);
        for (weft_object *any = NULL; (any = weft_next(w, NULL, any));) {
            weft_object *after = weft_next(w, &kinds[k], any);
            assert_that(listed == (weft_type_of(w, any) == &kinds[k] ? any : after));
            listed = after;
        }
        assert_that(!listed);
    }
}

static const weft_type *any_kind(dice *d) {
    return dice_one_in(d, 150)  ? &kinds[2]
           : dice_one_in(d, 10) ? &kinds[1]
           : dice_one_in(d, 4)  ? NULL
                                : &kinds[0];
}

static void churn(weft_world *w, dice *d) {
    for (int i = 0; i < 400; i++) {
        uint64_t newest = weft_id(w, weft_spawn(w, any_kind(d), NULL));
        weft_object *victim = weft_find(w, 1 + dice_bits(d) % newest);
        if (victim)
            assert_ok(weft_destroy(w, victim));
    }
}

START_TEST(going_by_type_matches_going_through_all) {
    weft_world *w = fixture_open((weft_world_def){0});
    dice d = {3};
    for (int round = 0; round < 8; round++) {
        churn(w, &d);
        weft_layer *fork = weft_fork(w), *base = weft_enter(w, fork);
        churn(w, &d);
        assert_each_type_is_listed(w);
        weft_enter(w, base);
        assert_each_type_is_listed(w);
        assert_ok(weft_drop(w, fork));
    }
    fixture_close(w);
}
END_TEST

START_TEST(a_type_costs_an_object_under_a_byte) {
    enum { COUNT = 20000 };
    size_t bytes[2];
    for (size_t typed = 0; typed < 2; typed++) {
        weft_world *w = fixture_open((weft_world_def){0});
        for (int i = 0; i < COUNT; i++)
            assert_that(weft_spawn(w, typed ? &kinds[0] : NULL, NULL) != NULL);
        bytes[typed] = bytes_of(w);
        fixture_close(w);
    }
    ck_assert_uint_lt(bytes[1], bytes[0] + COUNT);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "growth", a_close_crowd_does_not_renew_all_at_once, a_steered_sensor_piles_up_no_predictions,
        a_shaken_sensor_among_movers_piles_up_no_predictions,
        sensors_that_last_one_tick_leave_few_predictions, what_lies_beyond_a_plans_sight_happens_on_time,
        a_fork_copies_little_of_many_links_or_watchers, dead_watchers_do_not_pile_up,
        going_by_type_matches_going_through_all, a_type_costs_an_object_under_a_byte);
}
