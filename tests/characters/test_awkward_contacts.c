/* A character among things that are small, light, or already a little inside it. */
#include "suite.h"
#include "support/course.h"

#include <math.h>

enum { ALL = COURSE_VARIANTS };

static course c;
static cpFloat fastest;

static weft_shape rough(weft_shape shape) {
    shape.friction = 0.7;
    return shape;
}

static void open_on_floor(int variant) {
    c = course_open(variant % ALL);
    course_fixed(&c, rough(slab(-30, -1, 30, 0)));
    fastest = 0;
}

static void note_sideways_speed(course *run, int tick) {
    (void)tick;
    fastest = cpfmax(fastest, fabs(speed_of(run, run->runner).x));
}

static void is_whole(course *run, int tick) {
    (void)tick;
    assert_that(!seen(run)->crushed);
}

START_TEST(it_walks_over_a_light_stone_at_its_own_speed) {
    open_on_floor(_i);
    weft_shape shape = rough(_i < ALL ? slab(-0.1, -0.1, 0.1, 0.1) : weft_circle(0.1));
    weft_object *stone = course_add(&c, (weft_body_def){WEFT_RIGID, {1, 0.1}, .shape = shape, .mass = 1});
    course_enter(&c, cpvzero);
    wishes(&c)->run = 2;
    course_run(&c, 60, note_sideways_speed);
    assert_near(fastest, 2, 0.5);
    /* The way over the stone is longer than the way along the floor, by less than the stone's height. */
    assert_near(feet(&c).x, 2, 0.2);
    assert_near(place_of(&c, stone).x, 1, 0.1);
}
END_TEST

START_TEST(a_light_ball_does_not_carry_it_off) {
    open_on_floor(_i);
    course_add(&c, (weft_body_def){WEFT_RIGID, {0, 0.15}, .shape = rough(weft_circle(0.15)), .mass = 1});
    cpFloat start = _i < ALL ? 0.05 : c.half_width + 0.05;
    course_enter(&c, cpv(start, 0.4));
    course_run(&c, 90, NULL);
    assert_near(feet(&c).x, start, 0.5);
    assert_near(speed_of(&c, c.runner).x, 0, 0.01);
}
END_TEST

START_TEST(it_stops_a_stone_that_flies_under_its_foot) {
    open_on_floor(_i);
    course_enter(&c, cpv(0, 0.202));
    weft_object *stone = course_add(
        &c, (weft_body_def){
                WEFT_RIGID, {-0.23, 0.1}, {14, 0}, .shape = rough(slab(-0.25, -0.1, 0.25, 0.1)), .mass = 4});
    course_run(&c, 30, note_sideways_speed);
    /* Their common speed, if no floor braked them. */
    assert_that(fastest <= 14 * 4 / (RUNNER_MASS + 4) + 0.1);
    assert_near(place_of(&c, stone).x, 0, 0.3);
}
END_TEST

START_TEST(a_stone_on_a_moving_platform_carries_it_along) {
    c = course_open(_i);
    weft_object *platform =
        course_add(&c, (weft_body_def){.shape = rough(slab(-9, -1, 9, 0)), .on_bump = WEFT_PUSH});
    weft_object *stone =
        course_add(&c, (weft_body_def){WEFT_RIGID, {0, 0.05}, .shape = rough(weft_box(0.4, 0.1)), .mass = 4});
    course_enter(&c, cpv(0, 0.1));
    assert_ok(weft_set_velocity(c.world, platform, cpv(3 * c.units, 0)));
    course_run(&c, 60, NULL);
    assert_near(speed_of(&c, c.runner).x, 3, 0.01);
    assert_near(feet(&c).x, place_of(&c, stone).x, 0.05);
}
END_TEST

START_TEST(it_cannot_jump_through_a_lift_that_has_stopped_just_inside_its_head) {
    open_on_floor(_i);
    weft_object *lift = course_add(
        &c,
        (weft_body_def){.position = {0, c.height + 0.2}, .shape = slab(-1, 0, 1, 0.3), .on_bump = WEFT_PUSH});
    course_enter(&c, cpvzero);
    assert_ok(weft_move_to(c.world, lift, cpv(0, (c.height - 0.005) * c.units), 2 * c.units));
    course_run(&c, 15, NULL);
    wishes(&c)->jump = 8;
    course_run(&c, 15, NULL);
    assert_near(feet(&c).y, 0, 0.01);
}
END_TEST

START_TEST(neither_a_bullet_inside_it_nor_a_falling_crate_crushes_it) {
    open_on_floor(_i);
    course_enter(&c, cpvzero);
    weft_body_def bullet = {.position = {0, c.height - 0.1}, .shape = weft_circle(0.08), .mass = 0.01};
    weft_body_def crate = {
        WEFT_RIGID, {0, c.height + 0.9}, {0, -12}, .shape = weft_box(0.8, 0.8), .mass = 20};
    course_add(&c, _i < ALL ? bullet : crate);
    course_run(&c, 30, is_whole);
}
END_TEST

START_TEST(a_press_crushes_it_against_a_crate) {
    open_on_floor(_i);
    course_add(&c, (weft_body_def){WEFT_RIGID, .shape = slab(-1, 0, 1, 1), .mass = 200});
    weft_object *press = course_add(
        &c,
        (weft_body_def){.position = {0, c.height + 1.1}, .shape = slab(-2, 0, 2, 2), .on_bump = WEFT_PUSH});
    course_enter(&c, cpv(0, 1));
    assert_ok(weft_move_to(c.world, press, cpv(0, (c.height + 0.9) * c.units), 2 * c.units));
    course_run(&c, 30, NULL);
    assert_that(seen(&c)->crushed);
}
END_TEST

START_TEST(it_does_not_ram_a_crate_in_the_tick_that_it_lands) {
    open_on_floor(_i);
    weft_object *crate = course_add(
        &c,
        (weft_body_def){WEFT_RIGID, {c.half_width + 0.08, 0}, .shape = rough(slab(0, 0, 2, 2)), .mass = 400});
    course_enter(&c, cpv(0, 0.016));
    assert_ok(weft_set_velocity(c.world, c.runner, cpv(0, -3 * c.units)));
    wishes(&c)->run = 10;
    wishes(&c)->push_force = 1;
    course_run(&c, 2, NULL);
    assert_near(speed_of(&c, crate).x, 0, 0.05);
}
END_TEST

static void close_course(void) {
    course_close(&c);
}

Suite *test_suite(void) {
    TCase *tests = tcase_create("awkward contacts");
    tcase_add_checked_fixture(tests, NULL, close_course);
    tcase_add_loop_test(tests, it_walks_over_a_light_stone_at_its_own_speed, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_light_ball_does_not_carry_it_off, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_stops_a_stone_that_flies_under_its_foot, 0, ALL);
    tcase_add_loop_test(tests, a_stone_on_a_moving_platform_carries_it_along, 0, ALL);
    tcase_add_loop_test(tests, it_cannot_jump_through_a_lift_that_has_stopped_just_inside_its_head, 0, ALL);
    tcase_add_loop_test(tests, neither_a_bullet_inside_it_nor_a_falling_crate_crushes_it, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_press_crushes_it_against_a_crate, 0, ALL);
    tcase_add_loop_test(tests, it_does_not_ram_a_crate_in_the_tick_that_it_lands, 0, ALL);
    Suite *suite = suite_create("awkward contacts");
    suite_add_tcase(suite, tests);
    return suite;
}
