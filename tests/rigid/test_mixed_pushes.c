/* A push that passes between lazy and rigid bodies. */
#include "suite.h"
#include "support/course.h"
#include "support/replays.h"

#include <math.h>
#include <string.h>

#define DT (1.0 / 60)
#define DOWN cpv(0, -10)
#define UP cpv(0, 1)
#define RIGHT cpv(1, 0)
#define PLATFORM figure_box(cpv(-4, -0.5), cpv(4, 0.5))
/* What the solver's contacts may sink by, in a short row. */
#define SINK 0.003

enum { LONGEST_ROW = 6, CROWD = 12 };

/* The frames whose scenery is objects. */
static stage *open_frame(int index, cpVect gravity) {
    return replayed_stage_open(2 * (index % (STAGE_COUNT / 2)), gravity);
}

/* A pusher at the origin, and then a crate for each letter: Rigid, Slide, sTop, or a slider that Falls. */
typedef struct row {
    const char *kinds;
    cpVect along;
    weft_object *pusher, *bodies[LONGEST_ROW];
} row;

static row row_of(stage *s, const char *kinds, cpVect along, cpFloat gap) {
    row r = {kinds, along, stage_mover(s, along.y > 0 ? PLATFORM : CRATE, cpvzero, cpvzero, WEFT_PUSH)};
    for (int i = 0; kinds[i]; i++) {
        cpVect at = cpvmult(along, (i + 1) * (1 + gap));
        r.bodies[i] = kinds[i] == 'R'
                          ? stage_body(s, CRATE, (weft_body_def){WEFT_RIGID, at})
                          : stage_mover(s, CRATE, at, cpvzero, kinds[i] == 'T' ? WEFT_STOP : WEFT_SLIDE);
    }
    return r;
}

static void fall(const stage *s, weft_object *body) {
    stage_set_velocity(s, body, cpvadd(stage_velocity(s, body), cpvmult(DOWN, DT)));
}

static void assert_row_is_closed(const stage *s, const row *r, cpFloat pusher_at) {
    for (int i = 0; r->kinds[i]; i++)
        assert_near(cpvdot(stage_position(s, r->bodies[i]), r->along), pusher_at + i + 1, SINK);
}

static const char *const rows[] = {"RS", "SR", "RT", "TR", "RSRS", "SSRRSS"};

START_TEST(a_lift_raises_a_sleeping_stack_of_both_kinds) {
    stage *s = open_frame(_i, DOWN);
    row r = row_of(s, rows[(size_t)(_i + _i / 6) % COUNT_OF(rows)], UP, 0);
    stage_step(s, 45);
    assert_that(weft_resting(s->w, r.bodies[strchr(r.kinds, 'R') - r.kinds]));
    stage_set_velocity(s, r.pusher, cpv(0, 2));
    for (int tick = 3; tick <= 12; tick += 3) {
        replayed_step(s, 3);
        assert_row_is_closed(s, &r, 2 * tick * DT);
    }
    stage_forget(s);
    stage_step(s, 48);
    assert_row_is_closed(s, &r, 2);
    for (int i = 0; r.kinds[i]; i++)
        assert_near(stage_velocity(s, r.bodies[i]).y, 2, 0.01);
    if (strlen(r.kinds) == 2)
        assert_that(s->event_count == 0);
    stage_close(s);
}
END_TEST

START_TEST(a_slider_that_falls_in_every_tick_rides_above_or_below_a_crate) {
    stage *s = open_frame(_i, DOWN);
    row r = row_of(s, _i % 2 ? "RF" : "FR", UP, 0);
    stage_set_velocity(s, r.pusher, cpv(0, 8));
    for (int tick = 1; tick <= 30; tick++) {
        fall(s, r.bodies[_i % 2]);
        (tick % 10 ? stage_step : replayed_step)(s, 1);
        assert_row_is_closed(s, &r, 8 * tick * DT);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_slider_lands_on_a_rising_crate) {
    stage *s = open_frame(_i, DOWN);
    row r = row_of(s, "R", UP, 0);
    weft_object *slider = stage_mover(s, CRATE, cpv(0, 3), cpv(0, -5), WEFT_SLIDE);
    stage_set_velocity(s, r.pusher, cpv(0, 2));
    for (int tick = 1; tick <= 15; tick++) {
        (tick == 9 ? replayed_step : stage_step)(s, 1);
        assert_near(stage_position(s, slider).y, cpfmax(3 - 5 * tick * DT, 2 + 2 * tick * DT), SINK);
        assert_row_is_closed(s, &r, 2 * tick * DT);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_piston_gathers_a_row_and_lets_go_when_it_stops) {
    stage *s = open_frame(_i, cpvzero);
    row r = row_of(s, rows[(size_t)(_i + _i / 6) % COUNT_OF(rows)], RIGHT, 0.11);
    stage_set_velocity(s, r.pusher, cpv(3, 0));
    for (int tick = 1; tick <= 20; tick++) {
        (tick % 4 ? stage_step : replayed_step)(s, 1);
        for (int i = 0; r.kinds[i]; i++)
            assert_near(stage_position(s, r.bodies[i]).x, cpfmax(1.11 * (i + 1), 3 * tick * DT + i + 1),
                        SINK);
    }
    stage_set_velocity(s, r.pusher, cpvzero);
    replayed_step(s, 5);
    for (int i = 0; r.kinds[i]; i++)
        if (r.kinds[i] != 'R')
            assert_near(stage_position(s, r.bodies[i]).x, i + 2, SINK);
    stage_close(s);
}
END_TEST

START_TEST(a_free_crate_still_moves_no_lazy_body) {
    stage *s = open_frame(_i, DOWN);
    weft_object *lift = stage_mover(s, PLATFORM, cpvzero, cpv(0, 2), WEFT_PUSH);
    weft_object *slider = stage_mover(s, CRATE, cpv(2, 1), cpvzero, WEFT_SLIDE);
    weft_object *crate =
        stage_body(s, CRATE, (weft_body_def){WEFT_RIGID, {0, 1}, .velocity = {5, 2}, .mass = 500});
    weft_object *dropped = stage_body(s, CRATE, (weft_body_def){WEFT_RIGID, {2.2, 4}, .velocity = {0, -10}});
    stage_step(s, 30);
    assert_vect_near(stage_position(s, lift), cpv(0, 1), 1e-6);
    assert_vect_near(stage_position(s, slider), cpv(2, 2), 1e-6);
    assert_vect_near(stage_position(s, crate), cpv(1, 2), 0.01);
    assert_near(stage_position(s, dropped).y, 3, SINK);
    stage_close(s);
}
END_TEST

START_TEST(a_pushed_crate_leaves_alone_what_it_passes) {
    stage *s = open_frame(_i, cpvzero);
    row r = row_of(s, "R", RIGHT, 0);
    weft_object *beside = stage_mover(s, CRATE, cpv(2.5, 1.005), cpvzero, WEFT_SLIDE);
    stage_set_velocity(s, r.pusher, cpv(8, 0));
    stage_step(s, 30);
    assert_row_is_closed(s, &r, 4);
    assert_motion(s, beside, cpv(2.5, 1.005), cpvzero);
    stage_close(s);
}
END_TEST

START_TEST(a_bouncer_leaves_a_pushed_crate_at_twice_its_speed) {
    stage *s = open_frame(_i, cpvzero);
    row r = row_of(s, "R", RIGHT, 0);
    weft_object *ball = stage_mover(s, BALL, cpv(2.21, 0), cpvzero, WEFT_BOUNCE);
    stage_set_velocity(s, r.pusher, cpv(2, 0));
    replayed_step(s, 10);
    assert_row_is_closed(s, &r, 20 * DT);
    assert_vect_near(stage_velocity(s, ball), cpv(4, 0), 0.01);
    stage_close(s);
}
END_TEST

START_TEST(the_wall_holds_when_a_row_is_crushed) {
    stage *s = open_frame(_i, cpvzero);
    row r = row_of(s, _i % 2 ? "RS" : "SR", RIGHT, 0);
    stage_prop(s, figure_box(cpv(2.7, -50), cpv(2.8, 50)));
    stage_set_velocity(s, r.pusher, cpv(4, 0));
    for (int tick = 1; tick <= 60; tick++) {
        (tick % 10 ? stage_step : replayed_step)(s, 1);
        assert_that(stage_position(s, r.bodies[0]).x < 2.7 && stage_position(s, r.bodies[1]).x < 2.7);
    }
    stage_close(s);
}
END_TEST

/* From a point to a box about the origin. It is negative inside. */
static cpFloat box_distance(cpVect point, cpVect half) {
    cpVect out = {fabs(point.x) - half.x, fabs(point.y) - half.y};
    return out.x > 0 && out.y > 0 ? cpvlength(out) : cpfmax(out.x, out.y);
}

static void add_crowd(stage *s, cpVect corner, int seed, weft_object **crowd) {
    for (int i = 0; i < CROWD; i++) {
        int column = i % 4, line = i / 4;
        bool rigid = (i * 5 + line + seed) % 3 == seed % 2 || i == seed;
        cpVect at = cpvadd(corner, cpv(0.7 * column + 0.02 * line, 0.7 * line + 0.01 * column));
        crowd[i] = stage_body(
            s, figure_circle(cpvzero, 0.3),
            (weft_body_def){rigid ? WEFT_RIGID : WEFT_LAZY, at, .on_bump = rigid ? 0 : WEFT_SLIDE});
    }
}

static bool is_lazy(const stage *s, weft_object *object) {
    weft_body_def def;
    assert_ok(weft_get_body(s->w, object, &def));
    return def.kind == WEFT_LAZY;
}

START_TEST(a_door_sweeps_a_mixed_crowd) {
    stage *s = open_frame(_i, cpvzero);
    cpVect half = {4, 0.15};
    weft_object *door =
        stage_body(s, figure_box(cpvneg(half), half), (weft_body_def){.on_bump = WEFT_PUSH, .spin = 1});
    weft_object *crowd[CROWD];
    add_crowd(s, cpv(0.8, 0.6), _i, crowd);
    for (int tick = 1; tick <= 90; tick++) {
        (tick % 30 ? stage_step : replayed_step)(s, 1);
        for (int i = 0; i < CROWD; i++) {
            cpVect at = stage_position(s, crowd[i]);
            cpFloat clear = box_distance(cpvunrotate(at, cpvforangle(weft_angle(s->w, door))), half) - 0.3;
            assert_that(clear > (is_lazy(s, crowd[i]) ? -1e-5 : -0.05));
            for (int k = 0; k < i; k++)
                assert_that(cpvdist(at, stage_position(s, crowd[k])) > 0.6 - 0.05);
        }
    }
    stage_close(s);
}
END_TEST

START_TEST(a_drum_keeps_a_mixed_load) {
    stage *s = open_frame(_i, DOWN);
    figure side = figure_box(cpv(-2.5, -2.5), cpv(2.5, -2));
    weft_object *drum = stage_body(s, side, (weft_body_def){.on_bump = WEFT_PUSH, .spin = 1 + _i % 3});
    for (int i = 1; i < 4; i++) {
        figure turned = stage_figure(s, figure_placed(side, cpvzero, i * CP_PI / 2));
        assert_that(weft_add_shape(s->w, drum, figure_shape(&turned)) == i);
    }
    weft_object *load[CROWD];
    add_crowd(s, cpv(-1.2, -1.5), _i, load);
    for (int tick = 1; tick <= 90; tick++) {
        for (int i = 0; i < CROWD; i++)
            if (is_lazy(s, load[i]))
                fall(s, load[i]);
        (tick % 30 ? stage_step : replayed_step)(s, 1);
        for (int i = 0; i < CROWD; i++) {
            cpVect at = cpvunrotate(stage_position(s, load[i]), cpvforangle(weft_angle(s->w, drum)));
            assert_that(box_distance(at, cpv(2, 2)) < (is_lazy(s, load[i]) ? 1e-5 - 0.3 : 0));
        }
    }
    stage_close(s);
}
END_TEST

/* The crowd presses together, so each body overlaps its neighbours, and is wedged between them. */
START_TEST(a_push_gains_no_speed_in_a_crowd) {
    enum { CHASERS = 300 };
    const cpFloat door_speed = 3;
    stage *s = open_frame(_i, cpvzero);
    weft_object *player = stage_mover(s, figure_circle(cpvzero, 0.4), cpvzero, cpvzero, WEFT_SLIDE);
    weft_object *door =
        stage_body(s, figure_box(cpv(-0.2, -1.5), cpv(0.2, 1.5)),
                   (weft_body_def){.position = {3.5, 0}, .on_bump = WEFT_PUSH, .spin = _i % 2 * 2});
    weft_object *chasers[CHASERS];
    for (int i = 0; i < CHASERS; i++)
        chasers[i] =
            stage_body(s, figure_circle(cpvzero, 0.25),
                       (weft_body_def){WEFT_RIGID, cpvmult(cpvforangle(2.4 * i), sqrt(30 + 0.11 * i)),
                                       .fixed_rotation = true});
    for (int tick = 0; tick < 240; tick++) {
        cpVect at = stage_position(s, player);
        for (int i = 0; i < CHASERS; i++)
            stage_set_velocity(s, chasers[i],
                               cpvmult(cpvnormalize(cpvsub(at, stage_position(s, chasers[i]))), 3));
        stage_set_velocity(s, player, cpvzero);
        stage_set_velocity(s, door, _i % 2 ? cpvzero : cpv(0, tick / 30 % 2 ? -door_speed : door_speed));
        stage_step(s, 1);
        /* The door's speed, and at most 3 m/s to relieve an overlap, from each of two sides. */
        assert_that(cpvdist(at, stage_position(s, player)) <= 2 * (door_speed + 3) * DT);
    }
    stage_close(s);
}
END_TEST

/* Characters. Each is tried lazy and rigid, in three shapes. */

static weft_object *add_pusher(course *c, weft_shape shape) {
    return course_add(c, (weft_body_def){.shape = shape, .on_bump = WEFT_PUSH});
}

static weft_object *add_crate(course *c, cpVect at, cpFloat half_height) {
    return course_add(
        c, (weft_body_def){WEFT_RIGID, at, .shape = slab(-0.5, -half_height, 0.5, half_height), .mass = 20});
}

static void set_going(course *c, weft_object *pusher, cpVect velocity) {
    assert_ok(weft_set_velocity(c->world, pusher, cpvmult(velocity, c->units)));
}

static void is_whole(course *c, int tick) {
    (void)tick;
    assert_that(!seen(c)->crushed);
}

START_TEST(a_character_rides_a_crate_on_a_lift) {
    course c = course_open(_i);
    weft_object *lift = add_pusher(&c, slab(-4, -1, 4, 0)), *crate = add_crate(&c, cpv(0, 0.5), 0.5);
    course_enter(&c, cpv(0, 1));
    course_run(&c, 10, NULL);
    set_going(&c, lift, cpv(0, 2));
    course_run(&c, 30, is_whole);
    assert_near(place_of(&c, crate).y, 1.5, SINK);
    assert_vect_near(feet(&c), cpv(0, 2), SINK);
    assert_that(seen(&c)->grounded);
    course_close(&c);
}
END_TEST

START_TEST(a_character_bears_a_crate_on_a_lift) {
    course c = course_open(_i);
    weft_object *lift = add_pusher(&c, slab(-4, -1, 4, 0));
    course_enter(&c, cpvzero);
    weft_object *crate = add_crate(&c, cpv(0, c.height + 0.1), 0.1);
    course_run(&c, 10, NULL);
    set_going(&c, lift, cpv(0, 2));
    course_run(&c, 30, is_whole);
    assert_vect_near(feet(&c), cpv(0, 1), SINK);
    assert_near(place_of(&c, crate).y, 1 + c.height + 0.1, SINK);
    course_close(&c);
}
END_TEST

START_TEST(a_piston_pushes_a_character_and_a_crate_in_either_order) {
    for (int crate_first = 0; crate_first < 2; crate_first++) {
        course c = course_open(_i);
        course_fixed(&c, slab(-9, -1, 9, 0));
        weft_object *piston = add_pusher(&c, slab(-1, 0.01, 0, 2));
        cpFloat crate_x = crate_first ? 0.5 : 2 * c.half_width + 0.5;
        cpFloat runner_x = crate_first ? 1 + c.half_width : c.half_width;
        weft_shape box = slab(-0.5, -0.5, 0.5, 0.5);
        box.friction = 0.3;
        weft_object *crate = course_add(
            &c,
            (weft_body_def){WEFT_RIGID, {crate_x + 0.1 * (2 - crate_first), 0.5}, .shape = box, .mass = 20});
        course_enter(&c, cpv(runner_x + 0.1 * (1 + crate_first), 0));
        set_going(&c, piston, cpv(2, 0));
        course_run(&c, 30, is_whole);
        assert_vect_near(place_of(&c, crate), cpv(1 + crate_x, 0.5), 0.01);
        assert_vect_near(feet(&c), cpv(1 + runner_x, 0), 0.01);
        course_close(&c);
    }
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_lift_raises_a_sleeping_stack_of_both_kinds,
                                  a_slider_that_falls_in_every_tick_rides_above_or_below_a_crate,
                                  a_slider_lands_on_a_rising_crate,
                                  a_piston_gathers_a_row_and_lets_go_when_it_stops,
                                  a_free_crate_still_moves_no_lazy_body,
                                  a_pushed_crate_leaves_alone_what_it_passes,
                                  a_bouncer_leaves_a_pushed_crate_at_twice_its_speed,
                                  the_wall_holds_when_a_row_is_crushed,
                                  a_door_sweeps_a_mixed_crowd,
                                  a_drum_keeps_a_mixed_load,
                                  a_character_rides_a_crate_on_a_lift,
                                  a_character_bears_a_crate_on_a_lift,
                                  a_piston_pushes_a_character_and_a_crate_in_either_order};
    _Static_assert(STAGE_COUNT / 2 == COURSE_VARIANTS, "one loop serves both");
    /* Chipmunk prints a banner for a process's first space. */
    cpSpaceFree(cpSpaceNew());
    Suite *suite = suite_create("mixed pushes");
    TCase *variants = tcase_create("variants");
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        tcase_add_loop_test(variants, tests[i], 0, COURSE_VARIANTS);
    tcase_add_loop_test(variants, a_push_gains_no_speed_in_a_crowd, 0, 2);
    suite_add_tcase(suite, variants);
    return suite;
}
