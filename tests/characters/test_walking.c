/* A character on ground that stands still. */
#include "suite.h"
#include "support/course.h"

#include <math.h>

static course c;
static cpVect start;

static void tear_down(void) {
    course_close(&c);
}

static void open_on_floor(int variant) {
    c = course_open(variant % COURSE_VARIANTS);
    course_fixed(&c, slab(-50, -1, 50, 0));
}

static void keeps_full_speed(course *on, int tick) {
    assert_that(seen(on)->grounded && !seen(on)->at_wall);
    assert_near(feet(on).x, start.x + seen(on)->run * tick * COURSE_DT, on->close);
}

static void run_level(cpFloat speed, int ticks) {
    start = feet(&c);
    wishes(&c)->run = speed;
    course_run(&c, ticks, keeps_full_speed);
}

/* A slope through the origin, which rises to the right, in pieces. */
static void add_slope(cpFloat angle, cpFloat from, cpFloat to, int pieces) {
    for (int i = 0; i < pieces; i++) {
        cpFloat left = cpflerp(from, to, (cpFloat)i / pieces), right = cpflerp(from, to, (i + 1.0) / pieces);
        cpVect corners[] = {
            {left, left * tan(angle)}, {left, -99}, {right, -99}, {right, right * tan(angle)}};
        course_fixed(&c, weft_polygon(corners, 4, 0));
    }
}

/* How far above a slope's line its soles' middle is, when it stands on that slope. */
static cpFloat above_slope(cpFloat angle) {
    return c.radius > 0 ? c.radius * (1 / cos(angle) - 1) : c.half_width * tan(angle);
}

static void keeps_level(course *on, int tick) {
    keeps_full_speed(on, tick);
    assert_near(feet(on).y, 0, on->close);
}

START_TEST(it_crosses_seams_at_full_speed_without_a_hop) {
    c = course_open(_i);
    for (int x = -2; x < 8; x++)
        course_fixed(&c, x < 4 ? slab(x, -1, x + 1, 0) : weft_segment(cpv(x, 0), cpv(x + 1, 0), 0));
    course_enter(&c, start = cpvzero);
    wishes(&c)->step_height = 0;
    wishes(&c)->run = 6;
    course_run(&c, 70, keeps_level);
    assert_vect_near(speed_of(&c, c.runner), cpv(6, 0), c.close);
    assert_vect_near(seen(&c)->normal, cpv(0, 1), 1e-9);
}
END_TEST

START_TEST(it_takes_stairs_up_and_down_at_full_speed) {
    static const struct {
        cpFloat speed, riser, tread;
    } flights[] = {{7, 0.2, 0.3}, {1.5, 0.3, 0.3}, {20, 0.18, 0.25}, {4, 0.001, 0.5}};
    enum { STEPS = 6 };
    cpFloat speed = flights[_i / COURSE_VARIANTS].speed, riser = flights[_i / COURSE_VARIANTS].riser;
    open_on_floor(_i);
    for (int i = 0; i < STEPS; i++)
        course_fixed(&c, slab(1 + i * flights[_i / COURSE_VARIANTS].tread, i * riser, 50, (i + 1) * riser));
    course_enter(&c, cpvzero);
    int ticks = (int)(4.5 / speed / COURSE_DT);
    run_level(speed, ticks);
    assert_near(feet(&c).y, (cpFloat)STEPS * riser, c.close);
    run_level(-speed, ticks);
    assert_near(feet(&c).y, 0, c.close);
}
END_TEST

START_TEST(it_takes_a_step_that_is_rounded_or_slants_or_has_little_headroom) {
    open_on_floor(_i);
    weft_shape rounded = slab(1.1, -1, 50, 0.15);
    rounded.radius = 0.1;
    const cpVect slanted[] = {{1, 0}, {50, 0}, {50, 0.25}, {1.1, 0.25}};
    const weft_shape steps[] = {rounded, weft_polygon(slanted, 4, 0), slab(1, 0, 50, 0.25)};
    course_fixed(&c, steps[_i / COURSE_VARIANTS]);
    if (_i / COURSE_VARIANTS == 2)
        course_fixed(&c, slab(1, 0.26 + c.height, 50, 9));
    course_enter(&c, cpvzero);
    run_level(2, 60);
    assert_near(feet(&c).y, 0.25, c.close);
}
END_TEST

START_TEST(a_higher_step_is_a_wall) {
    open_on_floor(_i);
    course_fixed(&c, slab(1, 0, 50, 0.31));
    course_enter(&c, cpvzero);
    wishes(&c)->run = _i < COURSE_VARIANTS ? 2 : 15;
    course_run(&c, 50, stays_grounded);
    cpFloat beside = c.radius > 0.31 ? sqrt(0.31 * (2 * c.radius - 0.31)) : c.half_width;
    assert_vect_near(feet(&c), cpv(1 - beside, 0), c.close);
    assert_that(seen(&c)->at_wall && !seen(&c)->at_ceiling && !seen(&c)->crushed);
    assert_vect_near(speed_of(&c, c.runner), cpvzero, 0.01);
}
END_TEST

static int ticks_in_the_air, bumps;
static cpFloat highest, bump_speed;

static void watch_flight(course *on, int tick) {
    if (tick == 1)
        highest = ticks_in_the_air = bumps = 0;
    ticks_in_the_air += !seen(on)->grounded;
    highest = cpfmax(highest, feet(on).y);
    size_t count;
    const weft_event *contacts = weft_contacts(on->world, &count);
    for (size_t i = 0; i < count; i++)
        if (contacts[i].kind == WEFT_BUMP && !bumps++)
            bump_speed = contacts[i].speed / on->units;
}

START_TEST(it_falls_from_a_higher_ledge) {
    open_on_floor(_i);
    course_fixed(&c, slab(-9, 0, 1, 0.33));
    course_enter(&c, cpv(0, 0.33));
    wishes(&c)->run = 5;
    course_run(&c, 50, watch_flight);
    ck_assert_int_gt(ticks_in_the_air, 5);
    assert_near(feet(&c).y, 0, c.close);
    assert_near(feet(&c).x, 50 * 5 * COURSE_DT, 0.02);
}
END_TEST

START_TEST(it_bumps_a_wall_once_at_its_speed) {
    open_on_floor(_i);
    course_fixed(&c, slab(1, 0, 2, 9));
    course_enter(&c, cpvzero);
    course_run(&c, 2, NULL);
    wishes(&c)->run = 5.5;
    course_run(&c, 30, watch_flight);
    ck_assert_int_eq(bumps, 1);
    assert_near(bump_speed, 5.5, 0.01);
    assert_vect_near(feet(&c), cpv(1 - c.half_width, 0), c.close);
}
END_TEST

START_TEST(it_lands_on_a_slope_where_it_fell_and_holds_still) {
    cpFloat angle = 45 * DEGREES;
    c = course_open(_i);
    add_slope(angle, -9, 9, 1);
    course_enter(&c, cpv(0, 3));
    course_run(&c, 60, NULL);
    assert_vect_near(feet(&c), cpv(0, above_slope(angle)), c.rigid ? 0.005 : c.close);
    start = feet(&c);
    course_run(&c, 60, stays_grounded);
    assert_vect_near(feet(&c), start, 1e-9);
    assert_vect_near(seen(&c)->normal, cpv(-sin(angle), cos(angle)), 1e-9);
}
END_TEST

START_TEST(its_speed_on_a_slope_is_along_the_slope) {
    cpFloat angle = 40 * DEGREES;
    c = course_open(_i);
    add_slope(angle, -9, 9, 18);
    course_enter(&c, start = cpv(0, above_slope(angle)));
    wishes(&c)->run = 6;
    course_run(&c, 60, stays_grounded);
    assert_vect_near(feet(&c), cpvadd(start, cpvmult(cpvforangle(angle), 6)), c.close);
    wishes(&c)->run = -6;
    course_run(&c, 60, stays_grounded);
    assert_vect_near(feet(&c), start, c.close);
}
END_TEST

/* With its vertical speed as the caller gives it, it falls as fast as it would in the open. */
START_TEST(it_slides_off_a_steep_slope) {
    enum { TICKS = 30 };
    cpFloat angle = _i < COURSE_VARIANTS ? 60 * DEGREES : 35 * DEGREES;
    c = course_open(_i % COURSE_VARIANTS);
    add_slope(angle, -9, 9, 1);
    course_enter(&c, cpv(0, 5));
    wishes(&c)->max_slope = _i < COURSE_VARIANTS ? 0 : 30 * DEGREES;
    assert_ok(weft_teleport(c.world, c.runner, cpv(0, above_slope(angle) * c.units), 0));
    assert_ok(weft_set_velocity(c.world, c.runner, cpvzero));
    course_run(&c, TICKS, watch_flight);
    cpFloat fall = COURSE_GRAVITY * COURSE_DT * COURSE_DT * (cpFloat)TICKS * (TICKS + 1) / 2;
    ck_assert_int_eq(ticks_in_the_air, TICKS);
    assert_vect_near(feet(&c), cpv(-fall / tan(angle), above_slope(angle) - fall), 10 * c.close);
}
END_TEST

START_TEST(a_steep_slope_is_a_wall_on_the_ground_and_in_the_air) {
    cpFloat angle = 60 * DEGREES, jump = 4;
    open_on_floor(_i);
    add_slope(angle, 0, 2, 20);
    course_enter(&c, cpv(-2, 0));
    wishes(&c)->run = 7;
    course_run(&c, 40, stays_grounded);
    cpVect foot = {c.radius > 0 ? -c.radius * tan(angle / 2) : -c.half_width, 0};
    assert_vect_near(feet(&c), foot, c.close);
    assert_that(seen(&c)->at_wall);
    wishes(&c)->jump = jump;
    course_run(&c, 70, watch_flight);
    assert_near(highest, jump * (jump / COURSE_GRAVITY + COURSE_DT) / 2, 0.002);
    assert_vect_near(feet(&c), foot, c.close);
}
END_TEST

static void stays_on_the_hill(course *on, int tick) {
    weft_event touches[4];
    stays_grounded(on, tick);
    assert_that(weft_touching(on->world, on->runner, touches, 4) > 0);
}

START_TEST(it_does_not_hop_on_a_crest) {
    open_on_floor(_i);
    course_fixed(&c, weft_polygon((cpVect[]){{1, 0}, {5, 0}, {3, 2}}, 3, 0));
    course_fixed(&c, weft_polygon((cpVect[]){{6, 0}, {11, 0}, {9, 1}, {8, 1}}, 4, 0));
    course_fixed(&c, (weft_shape){.kind = WEFT_CIRCLE, .a = {14, -2.5}, .radius = 3});
    course_enter(&c, cpvzero);
    wishes(&c)->step_height = 0;
    wishes(&c)->run = 9;
    course_run(&c, 130, stays_on_the_hill);
    /* The slopes add 2.3 to the way, of which a wide body cuts some short. */
    assert_vect_near(feet(&c), cpv(130 * 9 * COURSE_DT - 2.3, 0), 0.3);
    assert_near(feet(&c).y, 0, c.close);
}
END_TEST

static cpFloat last_x;

/* On the steepest ground, cos 45 degrees of its speed is sideways. */
static void goes_on(course *on, int tick) {
    cpFloat gone = (feet(on).x - (tick > 1 ? last_x : start.x)) / (seen(on)->run * COURSE_DT);
    assert_that(seen(on)->grounded && !seen(on)->at_wall && !seen(on)->crushed);
    assert_that(gone > 0.7 && gone < 1.001);
    last_x = feet(on).x;
}

/* Slopes of up to 45 degrees meet at any angle, and a step lies between two level pieces. */
START_TEST(it_crosses_any_ground_within_its_limits_and_never_leaves_it) {
    enum { TICKS = 100 };
    dice d = {(uint64_t)_i + 1};
    cpFloat speed = dice_between(&d, 2, 14);
    c = course_open(_i % COURSE_VARIANTS);
    course_fixed(&c, slab(-12, -99, 1, 0));
    bool was_level = true;
    for (cpVect at = {1, 0}; at.x < speed * (cpFloat)TICKS * COURSE_DT + 2;) {
        bool level = dice_one_in(&d, 2);
        if (level && was_level)
            at.y += dice_between(&d, -0.3, 0.3);
        cpFloat width = dice_between(&d, level ? 0.8 : 0.05, 1.5);
        cpVect to = {at.x + width, at.y + (level ? 0 : width * dice_between(&d, -1, 1))};
        course_fixed(&c, weft_polygon((cpVect[]){at, {at.x, -99}, {to.x, -99}, to}, 4, 0));
        at = to;
        was_level = level;
    }
    course_enter(&c, cpvzero);
    for (int way = 1; way >= -1; way -= 2) {
        start = feet(&c);
        wishes(&c)->run = way * speed;
        course_run(&c, TICKS, goes_on);
    }
}
END_TEST

START_TEST(it_can_jump_out_of_a_crevice) {
    c = course_open(_i);
    course_fixed(&c, weft_polygon((cpVect[]){{0, 0}, {2, 0}, {2, 5}}, 3, 0));
    course_fixed(&c, weft_polygon((cpVect[]){{0, 0}, {-2, 0}, {-2, 5}}, 3, 0));
    course_enter(&c, cpv(0.2, 2));
    course_run(&c, 80, NULL);
    cpFloat bottom = above_slope(atan(2.5));
    assert_vect_near(feet(&c), cpv(0, bottom), 0.002);
    wishes(&c)->jump = 4;
    course_run(&c, 30, watch_flight);
    assert_near(highest, bottom + 4 * (4 / COURSE_GRAVITY + COURSE_DT) / 2, 0.003);
}
END_TEST

/* Gravity acts after each tick's move, which adds half a tick at the starting speed. */
START_TEST(it_jumps_as_high_as_arithmetic_says_even_against_a_wall) {
    open_on_floor(_i);
    for (int y = 0; y < 4; y++)
        course_fixed(&c, slab(c.half_width, y, 2, y + 1));
    course_enter(&c, cpvzero);
    wishes(&c)->run = _i < COURSE_VARIANTS ? 0 : 7;
    wishes(&c)->jump = 6;
    course_run(&c, 80, watch_flight);
    assert_near(highest, 6 * (6 / COURSE_GRAVITY + COURSE_DT) / 2, c.close);
    assert_vect_near(feet(&c), cpvzero, c.close);
    assert_that(seen(&c)->grounded && seen(&c)->at_wall);
}
END_TEST

static bool met_ceiling;

static void watch_ceiling(course *on, int tick) {
    watch_flight(on, tick);
    met_ceiling = (tick > 1 && met_ceiling) || seen(on)->at_ceiling;
}

START_TEST(a_ceiling_ends_a_jump) {
    open_on_floor(_i);
    course_fixed(&c, slab(-9, c.height + 0.5, 9, 9));
    course_enter(&c, cpvzero);
    wishes(&c)->jump = 7;
    course_run(&c, 30, watch_ceiling);
    assert_near(highest, 0.5, 10 * c.close);
    assert_that(met_ceiling && seen(&c)->grounded && !seen(&c)->at_ceiling && !seen(&c)->crushed);
}
END_TEST

static weft_object *add_ledge(cpFloat top) {
    weft_shape ledge = slab(-2, top - 0.2, 2, top);
    ledge.one_way = cpv(0, 1);
    return course_fixed(&c, ledge);
}

START_TEST(it_jumps_up_through_a_one_way_ledge) {
    open_on_floor(_i);
    weft_object *ledge = add_ledge(2);
    course_enter(&c, cpvzero);
    wishes(&c)->jump = 7;
    course_run(&c, 80, watch_ceiling);
    assert_near(highest, 7 * (7 / COURSE_GRAVITY + COURSE_DT) / 2, c.close);
    assert_vect_near(feet(&c), cpv(0, 2), c.close);
    assert_that(!met_ceiling && seen(&c)->ground == ledge);
}
END_TEST

START_TEST(a_drop_of_one_tick_takes_it_down_one_ledge) {
    open_on_floor(_i);
    add_ledge(1.4);
    add_ledge(2);
    course_enter(&c, cpv(0, 2));
    for (int ledges = 0; ledges < 3; ledges++) {
        wishes(&c)->drop = true;
        course_run(&c, 1, NULL);
        wishes(&c)->drop = false;
        course_run(&c, 45, NULL);
        assert_vect_near(feet(&c), cpv(0, ledges ? 0 : 1.4), c.close);
        assert_that(seen(&c)->grounded);
    }
}
END_TEST

START_TEST(a_drop_that_is_held_falls_freely_through_every_ledge) {
    enum { TICKS = 60 };
    open_on_floor(_i);
    for (int top = 1; top < 6; top++)
        add_ledge(top);
    course_enter(&c, cpv(0, 6));
    wishes(&c)->drop = true;
    course_run(&c, TICKS - 1, watch_flight);
    ck_assert_int_eq(bumps, 0);
    assert_near(feet(&c).y, 6 - COURSE_GRAVITY * COURSE_DT * COURSE_DT * (cpFloat)TICKS * (TICKS + 1) / 2,
                c.close);
    course_run(&c, 20, NULL);
    assert_that(seen(&c)->grounded);
}
END_TEST

Suite *test_suite(void) {
    enum { ALL = COURSE_VARIANTS };
    TCase *tests = tcase_create("walking");
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, it_crosses_seams_at_full_speed_without_a_hop, 0, ALL);
    tcase_add_loop_test(tests, it_takes_stairs_up_and_down_at_full_speed, 0, 4 * ALL);
    tcase_add_loop_test(tests, it_takes_a_step_that_is_rounded_or_slants_or_has_little_headroom, 0, 3 * ALL);
    tcase_add_loop_test(tests, a_higher_step_is_a_wall, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_falls_from_a_higher_ledge, 0, ALL);
    tcase_add_loop_test(tests, it_bumps_a_wall_once_at_its_speed, 0, ALL);
    tcase_add_loop_test(tests, it_lands_on_a_slope_where_it_fell_and_holds_still, 0, ALL);
    tcase_add_loop_test(tests, its_speed_on_a_slope_is_along_the_slope, 0, ALL);
    tcase_add_loop_test(tests, it_slides_off_a_steep_slope, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_steep_slope_is_a_wall_on_the_ground_and_in_the_air, 0, ALL);
    tcase_add_loop_test(tests, it_does_not_hop_on_a_crest, 0, ALL);
    tcase_add_loop_test(tests, it_crosses_any_ground_within_its_limits_and_never_leaves_it, 0, 10 * ALL);
    tcase_add_loop_test(tests, it_can_jump_out_of_a_crevice, 0, ALL);
    tcase_add_loop_test(tests, it_jumps_as_high_as_arithmetic_says_even_against_a_wall, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_ceiling_ends_a_jump, 0, ALL);
    tcase_add_loop_test(tests, it_jumps_up_through_a_one_way_ledge, 0, ALL);
    tcase_add_loop_test(tests, a_drop_of_one_tick_takes_it_down_one_ledge, 0, ALL);
    tcase_add_loop_test(tests, a_drop_that_is_held_falls_freely_through_every_ledge, 0, ALL);
    Suite *suite = suite_create("walking");
    suite_add_tcase(suite, tests);
    return suite;
}
