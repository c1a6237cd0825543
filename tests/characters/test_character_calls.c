/* weft_move_character as a call: its errors, its batches, its record, and its promises in any level. */
#include "suite.h"
#include "support/course.h"
#include "support/saves.h"
#include "support/spaces.h"
#include "world/world.h"

#include <math.h>

static const weft_body_def lazy_box = {.shape = {WEFT_BOX, {-0.3, 0}, {0.3, 1}}, .on_bump = WEFT_SLIDE};

static weft_world *open_with_floor(weft_world_def def) {
    weft_world *w = fixture_open(def);
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(-500, -1, 500, 0)});
    return w;
}

static void assert_move_refused(weft_world *w, weft_object *object, weft_character_def def,
                                weft_status status, const char *text) {
    uint64_t hash = weft_hash(w);
    assert_that(!weft_move_character(w, object, def).grounded);
    assert_refused(w, status, text);
    assert_that(weft_hash(w) == hash);
}

START_TEST(a_wrong_body_or_shape_is_refused_with_its_cause) {
    const weft_shape ball = weft_circle(1), two[] = {ball, ball};
    const struct {
        weft_body_def def;
        const char *text;
    } wrong[] = {
        {{WEFT_STATIC, .shape = ball}, "the body is static"},
        {{.shape = ball, .on_bump = WEFT_BOUNCE}, "on_bump is not WEFT_SLIDE"},
        {{WEFT_RIGID, .shape = ball, .fixed_rotation = true}, "not weightless"},
        {{WEFT_RIGID, .shape = ball, .weightless = true}, "lacks fixed_rotation"},
        {{.on_bump = WEFT_SLIDE}, "no solid shape"},
        {{.shape = {WEFT_CIRCLE, .radius = 1, .sensor = true}, .on_bump = WEFT_SLIDE}, "no solid shape"},
        {{.shapes = two, .shape_count = 2, .on_bump = WEFT_SLIDE}, "more than one solid shape"},
        {{.shape = {WEFT_CIRCLE, .radius = 1, .one_way = {0, 1}}, .on_bump = WEFT_SLIDE}, "is one_way"},
        {{.shape = weft_segment(cpvzero, cpv(0, 1), 0), .on_bump = WEFT_SLIDE}, "no thickness"},
    };
    weft_world *w = open_with_floor((weft_world_def){0});
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_move_refused(w, fixture_body(w, wrong[i].def), (weft_character_def){0}, WEFT_ERR_STATE,
                            wrong[i].text);
    fixture_close(w);
}
END_TEST

START_TEST(a_wrong_def_is_refused_with_its_cause) {
    const struct {
        weft_character_def def;
        const char *text;
    } wrong[] = {
        {{.velocity = {NAN, 0}}, "def.velocity is"},
        {{.up = {0, INFINITY}}, "def.up is"},
        {{.step_height = -1}, "def.step_height is -1"},
        {{.max_slope = 45}, "def.max_slope is 45; it must be in radians"},
        {{.max_slope = NAN}, "def.max_slope is"},
        {{.push_force = -2}, "def.push_force is -2"},
    };
    weft_world *w = open_with_floor((weft_world_def){0});
    weft_object *hero = fixture_body(w, lazy_box);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_move_refused(w, hero, wrong[i].def, WEFT_ERR_ARGUMENT, wrong[i].text);
    assert_ok(weft_set_body(
        w, hero,
        &(weft_body_def){WEFT_RIGID, .shape = lazy_box.shape, .fixed_rotation = true, .weightless = true}));
    assert_move_refused(w, hero, (weft_character_def){.velocity = {2e6, 0}}, WEFT_ERR_LIMIT, "speed");
    fixture_close(w);
}
END_TEST

START_TEST(its_record_is_state_and_goes_when_the_calls_stop) {
    weft_world *w = open_with_floor((weft_world_def){0});
    weft_object *hero = fixture_body(w, lazy_box);
    uint64_t plain = weft_hash(w);
    weft_layer *before = weft_fork(w);
    assert_that(weft_move_character(w, hero, (weft_character_def){.velocity = {6, 0}}).grounded);
    assert_that(weft_hash(w) != plain);

    weft_world *loaded = fixture_open((weft_world_def){0});
    copy_by_saving(w, loaded, NULL, 0);
    fixture_step(loaded, 1);
    fixture_step(w, 1);
    assert_that(weft_hash(loaded) == weft_hash(w));
    assert_vect_near(weft_position(w, hero), cpv(0.1, 0), 1e-12);
    assert_vect_near(weft_blended_pose(w, hero, 0.5).position, cpv(0.05, 0), 1e-12);

    /* Without a call it is a plain body, which keeps its velocity. */
    fixture_step(w, 1);
    assert_vect_near(weft_position(w, hero), cpv(0.2, 0), 1e-12);
    ck_assert_uint_eq(world_state(w)->characters.count, 0);
    weft_enter(w, before);
    assert_that(weft_hash(w) == plain);
    fixture_close(loaded);
    fixture_close(w);
}
END_TEST

START_TEST(a_body_that_is_gone_or_unfit_by_the_step_is_left_alone) {
    weft_world *w = open_with_floor((weft_world_def){0});
    weft_object *gone = fixture_body(w, lazy_box), *unfit = fixture_body(w, lazy_box);
    weft_move_character(w, gone, (weft_character_def){.velocity = {6, 0}});
    weft_move_character(w, unfit, (weft_character_def){.velocity = {6, 0}});
    assert_ok(weft_destroy(w, gone));
    assert_ok(weft_edit_body(w, unfit, &(weft_body_def){.on_bump = WEFT_STOP}));
    copy_by_saving(w, w, NULL, 0);
    fixture_step(w, 1);
    ck_assert_uint_eq(world_state(w)->characters.count, 0);
    assert_vect_near(weft_position(w, weft_next(w, NULL, weft_next(w, NULL, NULL))), cpvzero, 0);
    fixture_close(w);
}
END_TEST

START_TEST(it_is_drawn_from_where_it_stood_and_its_sensors_hear) {
    weft_world *w = open_with_floor((weft_world_def){0});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(0.35, 0, 9, 0.2)});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(1.05, 0.8, 9, 9)});
    const weft_shape shapes[] = {{WEFT_CIRCLE, {0.5, 1}, .radius = 0.5, .sensor = true}, lazy_box.shape};
    weft_object *hero =
        fixture_body(w, (weft_body_def){_i ? WEFT_RIGID : WEFT_LAZY, .shapes = shapes, .shape_count = 2,
                                        .on_bump = WEFT_SLIDE, .fixed_rotation = _i, .weightless = _i});
    weft_move_character(w, hero, (weft_character_def){.velocity = {6, 0}, .step_height = 0.3});
    fixture_step(w, 1);
    assert_vect_near(weft_blended_pose(w, hero, 0.5).position, cpv(0.05, 0.1), 1e-6);
    size_t count;
    const weft_event *contacts = weft_contacts(w, &count);
    assert_that(count == 1 && contacts[0].kind == WEFT_ENTER);
    fixture_close(w);
}
END_TEST

START_TEST(up_may_point_anywhere) {
    cpFloat angle = 0.9 * _i;
    cpVect right = cpvforangle(angle), up = cpvperp(right);
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .angle = angle, .shape = slab(-9, -1, 9, 0)});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .angle = angle, .shape = slab(1, 0, 9, 0.2)});
    weft_body_def def = lazy_box;
    def.angle = angle;
    weft_object *hero = fixture_body(w, def);
    for (int tick = 0; tick < 60; tick++) {
        weft_character_def wish = {cpvmult(right, 3), cpvmult(up, 5), .step_height = 0.3};
        assert_that(weft_move_character(w, hero, wish).grounded);
        fixture_step(w, 1);
    }
    assert_vect_near(weft_position(w, hero), cpvrotate(cpv(3, 0.2), right), 1e-5);
    fixture_close(w);
}
END_TEST

START_TEST(it_does_not_push_what_a_joint_lets_it_carry) {
    weft_world *w = open_with_floor((weft_world_def){0});
    weft_object *hero = fixture_body(w, lazy_box);
    weft_object *load = fixture_body(w, (weft_body_def){WEFT_RIGID, {0.45, 0.6}, .shape = weft_circle(0.2)});
    assert_that(weft_weld_joint(w, (weft_joint_def){hero, load}) != NULL);
    for (int tick = 0; tick < 60; tick++) {
        assert_that(!weft_move_character(w, hero, (weft_character_def){.velocity = {3, 0}}).at_wall);
        fixture_step(w, 1);
    }
    assert_vect_near(weft_position(w, hero), cpv(3, 0), 1e-6);
    fixture_close(w);
}
END_TEST

START_TEST(it_walks_on_the_hosts_shapes) {
    cpSpace *space = cpSpaceNew();
    space_add_wall(space, cpBBNew(-9, -1, 9, 0));
    space_add_wall(space, cpBBNew(1, 0, 9, 0.2));
    weft_world *w = fixture_open((weft_world_def){.space = space});
    weft_object *hero = fixture_body(w, lazy_box);
    for (int tick = 0; tick < 60; tick++) {
        weft_character_state found =
            weft_move_character(w, hero, (weft_character_def){{3, 0}, .step_height = 0.3});
        assert_that(found.grounded && !found.ground);
        fixture_step(w, 1);
        copy_by_saving(w, w, NULL, 0);
        hero = weft_next(w, NULL, NULL);
    }
    assert_vect_near(weft_position(w, hero), cpv(3, 0.2), 1e-5);
    fixture_close(w);
    space_free_all(space);
}
END_TEST

START_TEST(one_character_rides_on_another) {
    weft_world *w = open_with_floor((weft_world_def){.gravity = {0, -10}});
    weft_body_def def = {_i ? WEFT_RIGID : WEFT_LAZY, .shape = lazy_box.shape, .on_bump = WEFT_SLIDE,
                         .fixed_rotation = _i, .weightless = _i};
    weft_object *horse = fixture_body(w, def);
    def.position.y = 1;
    weft_object *rider = fixture_body(w, def);
    for (int tick = 0; tick < 60; tick++) {
        assert_that(weft_move_character(w, rider, (weft_character_def){0}).ground == horse);
        weft_move_character(w, horse, (weft_character_def){{tick < 40 ? 6 : -3, 0}});
        fixture_step(w, 1);
    }
    assert_vect_near(weft_position(w, horse), cpv(3, 0), 1e-3);
    assert_vect_near(weft_position(w, rider), cpv(3, 1), 1e-3);
    fixture_close(w);
}
END_TEST

static cpFloat any_extreme(dice *d, cpFloat most) {
    const cpFloat values[] = {0, 1e-300, 1e-6, 0.3, 1, most};
    return values[dice_below(d, COUNT_OF(values))];
}

/* A load checks the range of every field. */
START_TEST(extreme_wishes_leave_a_world_that_loads) {
    dice d = {(uint64_t)_i + 1};
    bool is_rigid = _i % 2;
    weft_world *w = open_with_floor((weft_world_def){.gravity = {0, -10}});
    weft_world *loaded = fixture_open((weft_world_def){0});
    fixture_body(w,
                 (weft_body_def){
                     WEFT_RIGID, {0, 0.1}, .shape = weft_box(4, 0.2), .mass = any_extreme(&d, 1e12) + 1e-9});
    fixture_body(w,
                 (weft_body_def){
                     WEFT_RIGID, {0.8, 0.7}, .shape = weft_box(1, 1), .mass = any_extreme(&d, 1e12) + 1e-9});
    weft_object *hero =
        fixture_body(w, (weft_body_def){is_rigid ? WEFT_RIGID : WEFT_LAZY, .shape = lazy_box.shape,
                                        .on_bump = WEFT_SLIDE, .mass = any_extreme(&d, 1e12) + 1e-9,
                                        .fixed_rotation = is_rigid, .weightless = is_rigid});
    for (int tick = 0; tick < 40; tick++) {
        if (tick % 4 == 0)
            assert_ok(weft_teleport(w, hero, cpv(0, 0.2), 0));
        weft_character_def def = {.up = {0, 1e-300}};
        def.velocity.x = any_extreme(&d, is_rigid ? 5e5 : 1e12);
        def.velocity.y = -any_extreme(&d, is_rigid ? 5e5 : 1e12);
        def.step_height = any_extreme(&d, 1e12);
        def.max_slope = any_extreme(&d, nextafter(CP_PI / 2, 0));
        def.push_force = any_extreme(&d, 1e12);
        weft_move_character(w, hero, def);
        assert_that(fixture_forgive(w) == 0);
        weft_step(w);
        /* A crate may have diverged, which is reported. */
        fixture_forgive(w);
        copy_by_saving(w, loaded, NULL, 0);
    }
    fixture_close(loaded);
    fixture_close(w);
}
END_TEST

typedef struct rambler {
    cpFloat run;
    bool stands;
} rambler;

static void ramble(weft_world *w, weft_object *self, void *data) {
    for (rambler *r = data;; weft_yield(w)) {
        uint64_t roll = weft_random(w);
        if (roll % 16 == 0)
            r->run = (cpFloat)(roll / 16 % 21) - 10;
        cpFloat upward = !r->stands ? weft_velocity(w, self).y - 20 * weft_dt(w) : roll % 23 == 0 ? 7 : 0;
        weft_character_def wish = {{r->run, upward}, .step_height = 0.3, .drop = roll % 31 == 0};
        r->stands = weft_move_character(w, self, wish).grounded && upward <= 0;
    }
}

static const weft_member rambler_members[] = {WEFT_MEMBER(rambler, run, WEFT_MEMBER_FLOAT),
                                              WEFT_MEMBER(rambler, stands, WEFT_MEMBER_UINT)};
static const weft_type rambler_type = {.name = "rambler",
                                       .size = sizeof(rambler),
                                       .script = ramble,
                                       .members = rambler_members,
                                       .member_count = COUNT_OF(rambler_members)};

enum { RAMBLERS = 40, RAMBLE_TICKS = 150, BATCH = 20 };

/* A pen full of rubble, with ramblers above it. */
static weft_world *open_pen(uint64_t seed, int workers, bool is_rigid) {
    weft_world *w = open_with_floor((weft_world_def){.seed = seed, .workers = workers, .batch_size = BATCH});
    dice d = {seed};
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(-9, 0, -1, 99)});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(RAMBLERS, 0, RAMBLERS + 9, 99)});
    for (int i = 0; i < 2 * RAMBLERS; i++) {
        weft_body_def rock = {WEFT_STATIC, {0.5 * i, dice_between(&d, -0.5, 0.3)}};
        rock.angle = i % 3 ? 0 : dice_between(&d, 0, 3);
        rock.shape =
            i % 7 ? weft_box(dice_between(&d, 0.2, 2), 0.6) : weft_circle(dice_between(&d, 0.1, 0.9));
        fixture_body(w, rock);
    }
    const weft_shape shapes[] = {weft_box(0.6, 1), weft_circle(0.4),
                                 weft_segment(cpv(0, -0.3), cpv(0, 0.3), 0.3)};
    for (int i = 0; i < RAMBLERS; i++)
        assert_ok(weft_set_body(w, weft_spawn(w, &rambler_type, NULL),
                                &(weft_body_def){is_rigid ? WEFT_RIGID : WEFT_LAZY,
                                                 {i, 2.5},
                                                 .shape = shapes[i % 3],
                                                 .on_bump = WEFT_SLIDE,
                                                 .fixed_rotation = is_rigid,
                                                 .weightless = is_rigid}));
    return w;
}

START_TEST(a_crowd_in_rubble_never_sinks_into_anything) {
    bool is_rigid = _i % 2;
    weft_world *w = open_pen((uint64_t)_i + 1, 0, is_rigid);
    for (int tick = 0; tick < RAMBLE_TICKS; tick++) {
        fixture_step(w, 1);
        for (weft_object *o = NULL; (o = weft_next(w, &rambler_type, o));) {
            weft_shape core;
            assert_ok(weft_get_shape(w, o, 0, &core));
            /* The solver's contacts are soft. */
            cpFloat give = is_rigid ? 0.08 : 1e-5;
            if (core.kind == WEFT_BOX)
                core = weft_box(0.6 - 2 * give, 1 - 2 * give);
            else
                core.radius -= give;
            assert_that(weft_overlap(w, core, weft_position(w, o), 0, (weft_scope){.ignore = o}, NULL, 0) ==
                        0);
        }
    }
    fixture_close(w);
}
END_TEST

START_TEST(casts_are_batched_and_workers_change_nothing) {
    weft_world *alone = open_pen(7, 0, _i), *helped = open_pen(7, 2, _i);
    fixture_step(alone, RAMBLE_TICKS / 2);
    fixture_step(helped, RAMBLE_TICKS / 2);
    assert_that(weft_hash(alone) == weft_hash(helped));
    ck_assert_uint_eq(weft_get_stats(helped).queries, RAMBLERS);
    ck_assert_uint_eq(weft_get_stats(helped).batches, RAMBLERS / BATCH);
    fixture_close(alone);
    fixture_close(helped);
}
END_TEST

static const weft_character_def trot = {.velocity = {3, 0}, .step_height = 0.3};

static weft_tick trotter_think(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)data, (void)why;
    assert_that(weft_move_character(w, self, trot).grounded);
    return 1;
}

START_TEST(think_moves_it_and_a_fork_leaves_the_base_alone) {
    static const weft_type trotter = {.name = "trotter", .think = trotter_think};
    weft_world *w = open_with_floor((weft_world_def){0});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(1, 0, 9, 0.2)});
    weft_object *hero = weft_spawn(w, &trotter, NULL);
    assert_ok(weft_set_body(w, hero, &lazy_box));
    fixture_step(w, 10);
    uint64_t before = weft_hash(w);
    weft_layer *base = weft_enter(w, weft_fork(w));
    fixture_step(w, 50);
    assert_vect_near(weft_position(w, hero), cpv(3, 0.2), 1e-5);
    uint64_t after = weft_hash(w);
    assert_ok(weft_drop(w, weft_enter(w, base)));
    assert_that(weft_hash(w) == before);
    fixture_step(w, 50);
    assert_that(weft_hash(w) == after);
    fixture_close(w);
}
END_TEST

typedef enum meddling { RESHAPE, REMOVE_GROUND, DESTROY, MEDDLINGS } meddling;

static struct {
    meddling what;
    weft_object *hero, *ground;
    int returns;
} meddled;

static void trotter_script(weft_world *w, weft_object *self, void *data) {
    (void)data;
    for (;; weft_yield(w))
        meddled.returns += weft_move_character(w, self, trot).grounded;
}

static void meddler_script(weft_world *w, weft_object *self, void *data) {
    (void)self, (void)data;
    if (meddled.what == RESHAPE)
        assert_ok(weft_set_shape(w, meddled.hero, 0, slab(-0.3, 0, 0.3, 0.5)));
    else
        assert_ok(weft_destroy(w, meddled.what == DESTROY ? meddled.hero : meddled.ground));
}

START_TEST(another_script_may_change_things_while_it_waits_for_its_batch) {
    static const weft_type trotter = {.name = "trotter", .script = trotter_script};
    static const weft_type meddler = {.name = "meddler", .script = meddler_script};
    weft_world *w = fixture_open((weft_world_def){0});
    meddled.what = (meddling)_i;
    meddled.returns = 0;
    meddled.ground = fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(-9, -1, 9, 0)});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = slab(1, 0.6, 9, 2)});
    meddled.hero = weft_spawn(w, &trotter, NULL);
    assert_ok(weft_set_body(w, meddled.hero, &lazy_box));
    weft_spawn(w, &meddler, NULL);
    fixture_step(w, 60);
    if (meddled.what == DESTROY)
        assert_that(!weft_alive(w, meddled.hero));
    else
        assert_vect_near(weft_position(w, meddled.hero), cpv(meddled.what == RESHAPE ? 3 : 0.7, 0), 1e-5);
    /* The first call sees the world as the tick found it, as a query does. */
    if (meddled.what != DESTROY)
        ck_assert_int_eq(meddled.returns, meddled.what == RESHAPE ? 60 : 1);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("calls");
    tcase_add_test(tests, a_wrong_body_or_shape_is_refused_with_its_cause);
    tcase_add_test(tests, a_wrong_def_is_refused_with_its_cause);
    tcase_add_test(tests, its_record_is_state_and_goes_when_the_calls_stop);
    tcase_add_test(tests, a_body_that_is_gone_or_unfit_by_the_step_is_left_alone);
    tcase_add_loop_test(tests, it_is_drawn_from_where_it_stood_and_its_sensors_hear, 0, 2);
    tcase_add_loop_test(tests, up_may_point_anywhere, 0, 7);
    tcase_add_test(tests, it_does_not_push_what_a_joint_lets_it_carry);
    tcase_add_test(tests, it_walks_on_the_hosts_shapes);
    tcase_add_loop_test(tests, one_character_rides_on_another, 0, 2);
    tcase_add_loop_test(tests, extreme_wishes_leave_a_world_that_loads, 0, 40);
    tcase_add_loop_test(tests, a_crowd_in_rubble_never_sinks_into_anything, 0, 8);
    tcase_add_loop_test(tests, a_crowd_in_rubble_never_sinks_into_anything, 61, 62);
    tcase_add_loop_test(tests, casts_are_batched_and_workers_change_nothing, 0, 2);
    tcase_add_test(tests, think_moves_it_and_a_fork_leaves_the_base_alone);
    tcase_add_loop_test(tests, another_script_may_change_things_while_it_waits_for_its_batch, 0, MEDDLINGS);
    Suite *suite = suite_create("character_calls");
    suite_add_tcase(suite, tests);
    return suite;
}
