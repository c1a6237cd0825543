/* Dense crowds of circles, with visitors of every kind. A twin world drops its caches before each step, so no
 * body of the twin is ever busy. The two must agree to the bit. */
#include "suite.h"
#include "support/fixture.h"
#include "support/validate.h"
#include "world/world.h"

enum { SIDE = 9, CIRCLES = SIDE * SIDE, VISITORS = 6, BODIES = CIRCLES + VISITORS, TICKS = 70, SEEDS = 36 };

typedef enum visitor_kind {
    VISITOR_BOX,
    VISITOR_BULLET,
    VISITOR_SENSOR,
    VISITOR_PUSHER,
    VISITOR_PADDLE,
    VISITOR_RIGID,
    VISITOR_KINDS
} visitor_kind;

/* One of the two worlds. Both draw the same numbers. */
typedef struct arena {
    weft_world *w;
    dice d;
    cpVect middle;
    cpFloat meter;
    unsigned responses; /* A bit for each response that the circles may have. */
    weft_object *bodies[BODIES];
} arena;

static cpVect place_in(arena *a, cpFloat reach) {
    return cpvadd(a->middle, dice_point(&a->d, reach * a->meter));
}

static weft_response any_response(arena *a) {
    for (;;) {
        weft_response response = (weft_response)dice_below(&a->d, WEFT_SLIDE + 1);
        if (a->responses >> response & 1)
            return response;
    }
}

static weft_body_def circle_at(arena *a, cpVect position) {
    weft_body_def def = {.position = position, .velocity = dice_point(&a->d, 3 * a->meter)};
    def.shape = weft_circle(dice_between(&a->d, 0.24, 0.3) * a->meter);
    def.shape.filter.group = dice_one_in(&a->d, 8);
    def.mass = dice_one_in(&a->d, 6) ? 40 : 1;
    def.on_bump = any_response(a);
    return def;
}

static weft_body_def visitor(arena *a, visitor_kind kind) {
    weft_body_def def = circle_at(a, place_in(a, 2.5));
    if (kind == VISITOR_BOX || kind == VISITOR_PUSHER || kind == VISITOR_PADDLE)
        def.shape = weft_box((kind == VISITOR_PADDLE ? 1.5 : 0.4) * a->meter, 0.3 * a->meter);
    if (kind == VISITOR_PUSHER || kind == VISITOR_PADDLE)
        def.on_bump = WEFT_PUSH;
    if (kind == VISITOR_BULLET) {
        def.velocity = cpvmult(def.velocity, 20);
        def.on_bump = WEFT_BOUNCE;
    }
    def.spin = kind == VISITOR_PADDLE ? 2 : 0;
    def.shape.sensor = kind == VISITOR_SENSOR;
    if (kind == VISITOR_RIGID) {
        def.kind = WEFT_RIGID;
        def.on_bump = WEFT_STOP;
    }
    return def;
}

/* The seed chooses the units, the distance from the origin, the responses and the visitors. */
static arena arena_open(int seed) {
    static const unsigned mixes[] = {1U << WEFT_SLIDE, 1U << WEFT_BOUNCE, 7};
    arena a = {.d = {(uint64_t)seed}, .meter = seed % 5 == 4 ? 32 : 1, .responses = mixes[seed % 3]};
    a.middle = seed % 4 == 3 ? cpvmult(cpv(3e6, -7e6), a.meter) : cpvzero;
    a.w = fixture_open((weft_world_def){.units_per_meter = a.meter, .history = seed % 2 * 3});
    for (int side = 0; side < 4; side++) {
        cpVect outward = weft_direction(side * CP_PI / 2);
        fixture_body(a.w,
                     (weft_body_def){WEFT_STATIC, cpvadd(a.middle, cpvmult(outward, 3.4 * a.meter)),
                                     .angle = side * CP_PI / 2, .shape = weft_box(a.meter, 8 * a.meter)});
    }
    for (int i = 0; i < CIRCLES; i++) {
        int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        a.bodies[i] =
            fixture_body(a.w, circle_at(&a, cpvadd(a.middle, cpvmult(cpv(column, row), 0.62 * a.meter))));
    }
    for (int i = CIRCLES; i < BODIES; i++)
        a.bodies[i] =
            fixture_body(a.w, visitor(&a, (visitor_kind)dice_below(&a.d, 1 + seed / 3 % VISITOR_KINDS)));
    return a;
}

static void edit_one(arena *a) {
    weft_world *w = a->w;
    weft_object **edited = &a->bodies[dice_below(&a->d, CIRCLES)];
    weft_body_def def = dice_one_in(&a->d, 3)
                            ? visitor(a, (visitor_kind)dice_below(&a->d, VISITOR_SENSOR + 1))
                            : circle_at(a, weft_position(w, *edited));
    switch (dice_below(&a->d, 6)) {
    case 0:
        assert_ok(weft_destroy(w, *edited));
        *edited = fixture_body(w, def);
        break;
    case 1:
        assert_ok(weft_set_body(w, *edited, &def));
        break;
    case 2:
        assert_ok(weft_set_shape(w, *edited, 0, def.shape));
        break;
    case 3:
        assert_ok(weft_teleport(w, *edited, place_in(a, 2.5), 0));
        break;
    default:
        assert_ok(weft_move_to(
            w, *edited, cpvadd(weft_position(w, *edited), dice_point(&a->d, 0.04 * a->meter)), 3 * a->meter));
    }
}

/* The steering pauses, so that bodies also stop being busy. */
static void steer(arena *a, int tick) {
    cpVect goal = place_in(a, 1);
    for (int i = 0; tick % 35 < 22 && i < BODIES; i++)
        if (dice_below(&a->d, 5) < (a->responses == 1U << WEFT_BOUNCE ? 1 : 4))
            assert_ok(weft_set_velocity(
                a->w, a->bodies[i],
                cpvmult(cpvnormalize(cpvsub(goal, weft_position(a->w, a->bodies[i]))), 3 * a->meter)));
    edit_one(a);
}

START_TEST(busy_bodies_change_no_result) {
    arena cached = arena_open(_i), plain = arena_open(_i);
    size_t listed = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        steer(&cached, tick);
        steer(&plain, tick);
        /* A fork that takes another course uses the same scratch lists. */
        if (tick % 9 == 8) {
            weft_layer *fork = weft_fork(cached.w), *base = weft_enter(cached.w, fork);
            fixture_step(cached.w, 2);
            weft_enter(cached.w, base);
            assert_ok(weft_drop(cached.w, fork));
        }
        assert_ok(world_rebuild_caches(plain.w));
        fixture_step(cached.w, 1);
        fixture_step(plain.w, 1);
        ck_assert_msg(weft_hash(cached.w) == weft_hash(plain.w), "they differ after tick %d", tick);
        ck_assert_pstr_eq(world_validate(cached.w), NULL);
        assert_that(plain.w->lazy.busy.bodies.count == 0);
        for (size_t i = 0; i < cached.w->lazy.busy.bodies.count; i++)
            listed += cached.w->lazy.busy.bodies.items[i].listed;
    }
    ck_assert_uint_gt(listed, CIRCLES * TICKS / 8);
    fixture_close(cached.w);
    fixture_close(plain.w);
}
END_TEST

START_TEST(a_crowd_that_has_come_to_rest_costs_nothing) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *circles[SIDE];
    fixture_body(w, (weft_body_def){WEFT_STATIC, {-0.8, 0}, .shape = weft_box(1, 1)});
    for (int i = 0; i < SIDE; i++)
        circles[i] = fixture_body(w, (weft_body_def){.position = {0.61 * i, 0}, .shape = weft_circle(0.3)});
    for (int tick = 0; tick < 10; tick++) {
        for (int i = 0; i < SIDE; i++)
            assert_ok(weft_set_velocity(w, circles[i], cpv(-3, 0)));
        fixture_step(w, 1);
    }
    ck_assert_uint_eq(w->lazy.busy.bodies.count, SIDE);
    fixture_step(w, 60);
    ck_assert_uint_eq(weft_get_stats(w).predictions, 0);
    for (int i = 0; i < SIDE; i++)
        assert_vect_near(weft_position(w, circles[i]), cpv(0.6 * i, 0), 1e-4);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("busy bodies");
    TCase *all = tcase_create("all");
    tcase_set_timeout(all, 60);
    tcase_add_loop_test(all, busy_bodies_change_no_result, 0, SEEDS);
    tcase_add_test(all, a_crowd_that_has_come_to_rest_costs_nothing);
    suite_add_tcase(suite, all);
    return suite;
}
