/* Shapes that give way to a rigid body. */
#include "suite.h"
#include "support/replays.h"

#include <math.h>

#define PANE figure_box(cpv(-0.02, -3), cpv(0.02, 3))
#define RAM_MASS 10.0

static void edit_shape(stage *s, weft_object *object, cpFloat strength, cpFloat elasticity) {
    weft_shape shape;
    assert_ok(weft_get_shape(s->w, object, 0, &shape));
    shape.strength = strength * s->scale;
    shape.elasticity = elasticity;
    assert_ok(weft_set_shape(s->w, object, 0, shape));
}

static weft_object *brittle(stage *s, figure f, weft_body_def def, cpFloat strength) {
    weft_object *object = stage_body(s, f, def);
    edit_shape(s, object, strength, 0);
    return object;
}

static weft_object *pane_at(stage *s, cpFloat x, cpFloat strength) {
    return brittle(s, PANE, (weft_body_def){WEFT_STATIC, {x, 0}}, strength);
}

static weft_object *ram_at(stage *s, cpFloat x, cpFloat speed) {
    return stage_body(s, s->hosted ? BALL : CRATE,
                      (weft_body_def){WEFT_RIGID, {x, 0}, {speed, 0}, .mass = RAM_MASS});
}

static void assert_breaks(const stage *s, int count, cpFloat strength) {
    int broken = 0;
    for (int i = 0; i < s->event_count; i++) {
        broken += s->events[i].broke;
        if (s->events[i].broke)
            assert_near(s->events[i].impulse / s->scale, strength, 1e-4 * strength);
    }
    ck_assert_int_eq(broken, count);
}

static void clear(stage *s) {
    for (weft_object *object; (object = weft_next(s->w, NULL, NULL));)
        assert_ok(weft_destroy(s->w, object));
    stage_step(s, 1);
    stage_forget(s);
}

/* The blow falls at many places within a tick. */
START_TEST(a_ram_keeps_its_momentum_less_what_the_pane_took) {
    const weft_body_def panes[] = {
        {WEFT_STATIC}, {.on_bump = WEFT_STOP}, {.on_bump = WEFT_PUSH}, {WEFT_RIGID, .mass = 40}};
    const cpFloat speeds[] = {0.5, 8, 300, 20000};
    stage *s = replayed_stage_open(_i, cpvzero);
    for (int round = 0; round < 32; round++) {
        cpFloat speed = speeds[round / 4 % 4], strength = 0.3 * RAM_MASS * speed,
                when = (2 + (round + 0.5) / 32) / 60;
        weft_object *pane = brittle(s, PANE, panes[(round + _i) % 4], strength);
        weft_object *ram = ram_at(s, -0.52 - speed * when, speed);
        replayed_step(s, 6);
        assert_vect_near(stage_velocity(s, ram), cpv(0.7 * speed, 0), 1e-4 * speed);
        assert_near(stage_position(s, ram).x, -0.52 + 0.7 * speed * (0.1 - when), 0.3 * speed / 240);
        assert_near(stage_velocity(s, pane).x, (round + _i) % 4 == 3 ? strength / 40 : 0, 1e-4 * speed);
        assert_that(weft_touching(s->w, ram, NULL, 0) == 0);
        stage_step(s, speed < 1 ? 220 : 20);
        assert_vect_near(stage_velocity(s, ram), cpv(0.7 * speed, 0), 1e-4 * speed);
        assert_that(stage_position(s, ram).x > stage_position(s, pane).x + 0.52 && s->event_count == 1);
        assert_breaks(s, 1, strength);
        clear(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_pane_holds_up_to_its_strength_wherever_the_blow_falls_in_a_tick) {
    stage *s = replayed_stage_open(_i, cpvzero);
    for (int round = 0; round < 32; round++) {
        bool holds = round % 2;
        cpFloat strength = RAM_MASS * 20 * (holds ? 1.02 : 0.98);
        pane_at(s, 0, strength);
        weft_object *ram = ram_at(s, -0.52 - 20 * (1 + (round - holds + 1.8) / 32) / 60, 20);
        replayed_step(s, 5);
        assert_near(stage_velocity(s, ram).x, holds ? 0 : 0.4, 0.002);
        assert_breaks(s, !holds, strength);
        clear(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_bullet_goes_through_as_many_panes_as_it_can_pay_for) {
    stage *s = replayed_stage_open(_i, cpvzero);
    cpFloat speed = _i % 3 ? 3000 : 30, strength = RAM_MASS * speed / 4.5;
    for (int i = 0; i < 6; i++)
        pane_at(s, 2 * i, strength);
    weft_object *bullet = ram_at(s, -2, speed);
    replayed_step(s, 90);
    assert_breaks(s, 4, strength);
    assert_vect_near(stage_position(s, bullet), cpv(8 - 0.52, 0), 0.01);
    assert_near(stage_velocity(s, bullet).x, 0, 0.01);
    stage_close(s);
}
END_TEST

START_TEST(a_pane_is_solid_again_once_they_have_parted) {
    stage *s = replayed_stage_open(_i, cpvzero);
    pane_at(s, 0, 50);
    weft_object *ram = ram_at(s, -1, 10);
    replayed_step(s, 30);
    stage_set_velocity(s, ram, cpv(-4, 0));
    replayed_step(s, 30);
    assert_vect_near(stage_position(s, ram), cpv(0.52, 0), 0.005);
    assert_breaks(s, 1, 50);

    /* A teleport parts them too. */
    stage_set_velocity(s, ram, cpv(-10, 0));
    replayed_step(s, 3);
    assert_breaks(s, 2, 50);
    assert_ok(weft_teleport(s->w, ram, stage_point(s, cpv(0.55, 0)), 0));
    stage_set_velocity(s, ram, cpv(-4, 0));
    replayed_step(s, 10);
    assert_vect_near(stage_position(s, ram), cpv(0.52, 0), 0.005);
    assert_breaks(s, 2, 50);
    stage_close(s);
}
END_TEST

START_TEST(a_ram_that_stops_inside_sleeps_there_undisturbed) {
    stage *s = replayed_stage_open(_i, cpvzero);
    pane_at(s, 0, 50);
    weft_object *ram = ram_at(s, -1, 10);
    replayed_step(s, 7);
    stage_set_velocity(s, ram, cpvzero);
    cpVect inside = stage_position(s, ram);
    assert_that(fabs(inside.x) < 0.3);
    replayed_step(s, 60);
    assert_that(weft_get_stats(s->w).awake == 0);
    assert_motion(s, ram, inside, cpvzero);
    stage_close(s);
}
END_TEST

START_TEST(a_floor_gives_way_under_a_weight_of_more_than_its_strength_a_tick) {
    stage *s = replayed_stage_open(_i, cpv(10, 0));
    cpFloat weight = RAM_MASS * 10 / 60;
    weft_object *ice = pane_at(s, 0, 3 * weight), *ram = ram_at(s, -0.52, 0);
    stage_step(s, 60);
    assert_that(weft_resting(s->w, ram));
    edit_shape(s, ice, 1.05 * weight, 0);
    replayed_step(s, 60);
    assert_breaks(s, 0, 0);
    edit_shape(s, ice, 0.95 * weight, 0);
    replayed_step(s, 60);
    assert_breaks(s, 1, 0.95 * weight);
    assert_near(stage_velocity(s, ram).x, 10 - 0.95 * weight / RAM_MASS, 0.001);
    stage_close(s);
}
END_TEST

START_TEST(an_elastic_pane_takes_no_more_than_its_strength) {
    stage *s = replayed_stage_open(_i, cpvzero);
    const cpFloat shares[] = {0.5, 1.5, 2.1};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        cpFloat strength = shares[i] * RAM_MASS * 10;
        edit_shape(s, pane_at(s, 0, 0), strength, 1);
        weft_object *ram = ram_at(s, -1, 10);
        edit_shape(s, ram, 0, 1);
        replayed_step(s, 20);
        assert_vect_near(stage_velocity(s, ram), cpv(10 - 10 * cpfmin(shares[i], 2), 0), 0.002);
        assert_breaks(s, shares[i] < 2, strength);
        clear(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(the_shapes_of_one_ram_share_a_strength) {
    stage *s = replayed_stage_open(_i, cpvzero);
    cpFloat strength = _i % 3 ? 30 : 80;
    pane_at(s, 0, strength);
    figure prongs[] = {stage_figure(s, figure_circle(cpv(0, 1), 0.5)),
                       stage_figure(s, figure_circle(cpv(0, -1), 0.5))};
    weft_shape shapes[] = {figure_shape(&prongs[0]), figure_shape(&prongs[1])};
    weft_object *fork = fixture_body(s->w, (weft_body_def){WEFT_RIGID, stage_point(s, cpv(-0.86, 0)),
                                                           stage_vector(s, cpv(10, 0)), .shapes = shapes,
                                                           .shape_count = 2, .mass = RAM_MASS});
    replayed_step(s, 50);
    assert_near(stage_velocity(s, fork).x, 10 - strength / RAM_MASS, 0.001);
    assert_that(s->event_count == 2 && s->events[0].broke && s->events[1].broke);
    stage_close(s);
}
END_TEST

START_TEST(what_is_joined_to_a_light_tip_drives_it_through) {
    stage *s = replayed_stage_open(_i, cpvzero);
    pane_at(s, 0, 30);
    weft_object *log = ram_at(s, -4, 10);
    weft_object *tip = stage_body(s, BALL, (weft_body_def){WEFT_RIGID, {-0.86, 0}, {10, 0}, .mass = 2});
    assert_that(weft_weld_joint(s->w, (weft_joint_def){.a = log, .b = tip}) != NULL);
    replayed_step(s, 18);
    assert_breaks(s, 1, 30);
    assert_near(RAM_MASS * stage_velocity(s, log).x + 2 * stage_velocity(s, tip).x, 120 - 30, 0.01);
    stage_close(s);
}
END_TEST

START_TEST(a_lazy_pane_breaks_on_a_rigid_body_that_it_runs_into) {
    stage *s = replayed_stage_open(_i, cpvzero);
    const weft_response responses[] = {WEFT_STOP, WEFT_BOUNCE, WEFT_SLIDE, WEFT_PUSH};
    for (int round = 0; round < 8; round++) {
        weft_response response = responses[round % 4];
        weft_object *ram = ram_at(s, 0, 0);
        stage_step(s, round < 4 ? 0 : 60);
        weft_object *pane = brittle(
            s, PANE,
            (weft_body_def){.position = {-1, 0}, .velocity = {10, 0}, .on_bump = response, .mass = 5}, 10);
        replayed_step(s, 30);
        assert_vect_near(stage_velocity(s, ram), cpv(1, 0), 0.001);
        assert_vect_near(stage_velocity(s, pane), cpv(response == WEFT_PUSH ? 10 : 8, 0), 1e-6);
        assert_that(s->event_count == 1);
        assert_breaks(s, 1, 10);
        clear(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_turning_pane_breaks_once_in_each_pass) {
    stage *s = replayed_stage_open(_i, cpvzero);
    brittle(s, figure_box(cpv(0, -0.02), cpv(5, 0.02)), (weft_body_def){.on_bump = WEFT_PUSH, .spin = 6},
            0.5);
    weft_object *ram = stage_body(s, BALL, (weft_body_def){WEFT_RIGID, {-3, 0}, .mass = RAM_MASS});
    replayed_step(s, 60);
    assert_near(cpvlength(stage_velocity(s, ram)), 0.05, 1e-4);
    replayed_step(s, 60);
    assert_breaks(s, 2, 0.5);
    stage_close(s);
}
END_TEST

START_TEST(only_a_rigid_body_breaks_a_shape_and_the_weaker_gives_way) {
    stage *s = replayed_stage_open(_i, cpvzero);
    pane_at(s, 0, 0);
    weft_object *vase = ram_at(s, -1, 10);
    edit_shape(s, vase, 1, 0);
    pane_at(s, 10, 1);
    weft_object *ball = stage_mover(s, BALL, cpv(9, 0), cpv(10, 0), WEFT_STOP);
    replayed_step(s, 10);
    assert_breaks(s, 0, 0);
    assert_near(stage_position(s, vase).x, -0.52, 0.005);
    assert_motion(s, ball, cpv(9.48, 0), cpvzero);
    clear(s);
    for (int weaker = 0; weaker < 2; weaker++) {
        edit_shape(s, ram_at(s, -1, 10), weaker ? 7 : 9, 0);
        edit_shape(s, ram_at(s, 1, -10), weaker ? 9 : 7, 0);
        replayed_step(s, 20);
        assert_breaks(s, 1, 7);
        clear(s);
    }
    weft_shape bad = weft_circle(1);
    bad.strength = -1;
    weft_set_body(s->w, weft_spawn(s->w, NULL, NULL), &(weft_body_def){.shape = bad});
    assert_refused(s->w, WEFT_ERR_ARGUMENT, "shape.strength is -1");
    stage_close(s);
}
END_TEST

/* Those that are put in it do not meet each other. */
static void put_in_group(stage *s, weft_object *object) {
    weft_shape shape;
    assert_ok(weft_get_shape(s->w, object, 0, &shape));
    shape.filter.group = 1;
    assert_ok(weft_set_shape(s->w, object, 0, shape));
}

/* The crate is struck and reaches the pane within one tick, so the solver has no contact for it. */
START_TEST(a_crate_that_is_pushed_through_a_pane_stays_before_its_pusher) {
    stage *s = replayed_stage_open(_i, cpvzero);
    for (int round = 0; round < 12; round++) {
        cpFloat speed = round % 2 ? 128 : 1000;
        bool is_rigid = round / 2 % 3, sleeps = round / 2 % 3 == 2;
        weft_object *pane =
            brittle(s, PANE, (weft_body_def){is_rigid ? WEFT_RIGID : WEFT_STATIC, .mass = 1000}, speed);
        put_in_group(s, pane);
        weft_object *crate = ram_at(s, -0.8, 0);
        stage_step(s, sleeps ? 60 : 0);
        weft_object *pusher =
            stage_mover(s, CRATE, cpv(-2 - speed * round / 480, 0), cpv(speed, 0), WEFT_PUSH);
        put_in_group(s, pusher);
        replayed_step(s, 10);
        assert_breaks(s, 1, speed);
        assert_near(stage_position(s, crate).x - stage_position(s, pusher).x, 1, 0.05);
        assert_near(stage_velocity(s, crate).x, speed, 0.01 * speed);
        assert_near(stage_velocity(s, pane).x, is_rigid ? speed / 1000 : 0, 1e-6 * speed);
        clear(s);
    }
    stage_close(s);
}
END_TEST

/* A wall that the solver did not foresee cuts short the path of the crate, and so that of the ram. */
START_TEST(a_ram_that_is_cut_short_before_a_pane_does_not_break_it) {
    stage *s = replayed_stage_open(_i, cpvzero);
    pane_at(s, 0, 100);
    stage_body(s, figure_box(cpv(-0.02, 3.1), cpv(0.02, 5)), (weft_body_def){WEFT_STATIC});
    weft_body_def tall = {WEFT_RIGID, {-0.8, 0}, .mass = RAM_MASS, .fixed_rotation = true};
    weft_object *crate = stage_body(s, figure_box(cpv(-0.5, -1), cpv(0.5, 4)), tall);
    weft_object *ram = ram_at(s, -3, 1000);
    uint64_t id = weft_id(s->w, ram);
    replayed_step(s, 1);
    cpFloat taken = 0;
    for (int i = 0; i < s->event_count; i++) {
        taken += s->events[i].broke ? s->events[i].impulse / s->scale : 0;
        assert_that(!s->events[i].broke || s->events[i].other_id != id);
    }
    assert_that(stage_position(s, ram).x < -1);
    assert_near(stage_velocity(s, ram).x + stage_velocity(s, crate).x, 1000 - taken / RAM_MASS, 0.1);
    stage_close(s);
}
END_TEST

START_TEST(a_ram_that_knocks_a_crate_through_a_pane_pays_for_it_once) {
    stage *s = replayed_stage_open(_i, cpvzero);
    const cpFloat speeds[] = {10, 100, 300, 1000, 10000};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        pane_at(s, 0, speeds[i]);
        weft_object *crate = ram_at(s, -0.8, 0), *ram = ram_at(s, -3, speeds[i]);
        replayed_step(s, 60);
        assert_breaks(s, 2, speeds[i]);
        assert_near(stage_velocity(s, crate).x + stage_velocity(s, ram).x, 0.8 * speeds[i], 1e-3 * speeds[i]);
        clear(s);
    }
    stage_close(s);
}
END_TEST

static weft_object *hero_at(stage *s, cpVect at) {
    return stage_body(
        s, s->hosted ? BALL : CRATE,
        (weft_body_def){WEFT_RIGID, at, .mass = RAM_MASS, .weightless = true, .fixed_rotation = true});
}

/* Up is the scene's y, or its x. */
static weft_character_state walk(stage *s, weft_object *hero, cpVect up, cpVect velocity) {
    weft_character_def wish = {stage_vector(s, velocity), stage_vector(s, up)};
    weft_character_state state = weft_move_character(s->w, hero, wish);
    stage_step(s, 1);
    return state;
}

START_TEST(a_character_goes_through_what_it_has_broken) {
    stage *s = replayed_stage_open(_i, cpvzero);
    for (int round = 0; round < 4; round++) {
        bool holds = round % 2, falls = round / 2;
        pane_at(s, 0, holds ? 200 : 5);
        if (!falls)
            stage_body(s, figure_box(cpv(-20, -1.5), cpv(20, -0.5)), (weft_body_def){WEFT_STATIC});
        weft_object *hero = hero_at(s, cpv(-1.1, 0));
        weft_character_state state = {0};
        for (int tick = 0; tick < 30; tick++)
            state = walk(s, hero, falls ? cpv(-1, 0) : cpv(0, 1), cpv(8, 0));
        assert_breaks(s, !holds, 5);
        assert_near(stage_position(s, hero).x, holds ? -0.52 : 2.9, holds ? 0.005 : 0.15);
        assert_that((falls ? state.grounded : state.at_wall) == holds);
        clear(s);
    }
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_ram_keeps_its_momentum_less_what_the_pane_took,
                                  a_pane_holds_up_to_its_strength_wherever_the_blow_falls_in_a_tick,
                                  a_bullet_goes_through_as_many_panes_as_it_can_pay_for,
                                  a_pane_is_solid_again_once_they_have_parted,
                                  a_ram_that_stops_inside_sleeps_there_undisturbed,
                                  a_floor_gives_way_under_a_weight_of_more_than_its_strength_a_tick,
                                  an_elastic_pane_takes_no_more_than_its_strength,
                                  the_shapes_of_one_ram_share_a_strength,
                                  what_is_joined_to_a_light_tip_drives_it_through,
                                  a_lazy_pane_breaks_on_a_rigid_body_that_it_runs_into,
                                  a_turning_pane_breaks_once_in_each_pass,
                                  a_crate_that_is_pushed_through_a_pane_stays_before_its_pusher,
                                  a_ram_that_is_cut_short_before_a_pane_does_not_break_it,
                                  a_ram_that_knocks_a_crate_through_a_pane_pays_for_it_once,
                                  a_character_goes_through_what_it_has_broken,
                                  only_a_rigid_body_breaks_a_shape_and_the_weaker_gives_way};
    return stage_suite("strength", tests, COUNT_OF(tests));
}
