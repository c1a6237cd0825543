#include "scenes/hero.h"
#include "suite.h"
#include "support/fixture.h"

#define STANDING (HERO_HEIGHT / 2)
#define CLOSE 0.01

static weft_world *w;
static weft_object *player;

static void add_fixed(cpVect at, weft_shape shape) {
    fixture_body(w, (weft_body_def){.kind = WEFT_STATIC, .position = at, .shape = shape});
}

/* The hero stands at x = 0 on a floor of unit tiles, whose top is y = 0. */
static void set_up(void) {
    w = fixture_open((weft_world_def){0});
    for (int x = -20; x <= 20; x++)
        add_fixed(cpv(x, -0.5), weft_box(1, 1));
    player = hero_spawn(w, cpv(0, 1));
    fixture_step(w, 30);
}

static void tear_down(void) {
    fixture_close(w);
}

static hero *wishes(void) {
    return weft_write(w, player);
}

START_TEST(he_runs_over_seams_at_full_speed) {
    wishes()->run = 1;
    fixture_step(w, 120);
    assert_vect_near(weft_position(w, player), cpv(2 * HERO_RUN_SPEED, STANDING), CLOSE);
}
END_TEST

START_TEST(he_jumps_as_high_as_arithmetic_says_even_against_a_wall) {
    for (int y = 0; y < 5; y++)
        add_fixed(cpv(1, y + 0.5), weft_box(1, 1));
    wishes()->run = _i;
    wishes()->jump = 1;
    cpFloat top = 0;
    for (int tick = 0; tick < 60; tick++) {
        fixture_step(w, 1);
        top = cpfmax(top, weft_position(w, player).y - STANDING);
    }
    /* Gravity acts after each tick's move, which adds half a tick at the starting speed. */
    assert_near(top, HERO_JUMP_SPEED * (HERO_JUMP_SPEED / HERO_GRAVITY + weft_dt(w)) / 2, CLOSE);
    assert_near(weft_position(w, player).y, STANDING, CLOSE);
}
END_TEST

START_TEST(he_crosses_a_hill_without_leaving_the_ground) {
    add_fixed(cpvzero, weft_polygon((cpVect[]){{2, 0}, {10, 0}, {7, 3}, {5, 3}}, 4, 0));
    wishes()->run = 1;
    for (int tick = 0; tick < 140; tick++) {
        fixture_step(w, 1);
        assert_that(wishes()->grounded);
    }
    ck_assert_double_gt(weft_position(w, player).x, 12);
}
END_TEST

START_TEST(he_stands_still_on_a_slope) {
    add_fixed(cpvzero, weft_polygon((cpVect[]){{2, 0}, {8, 0}, {8, 6}}, 3, 0));
    wishes()->run = 1;
    fixture_step(w, 40);
    wishes()->run = 0;
    cpVect at = weft_position(w, player);
    ck_assert_double_gt(at.y, 1.5);
    fixture_step(w, 120);
    assert_vect_near(weft_position(w, player), at, CLOSE);
}
END_TEST

START_TEST(he_jumps_up_through_a_platform_and_lands_on_it) {
    add_fixed(cpvzero, (weft_shape){.kind = WEFT_BOX, .a = {-2, 1.8}, .b = {2, 2}, .one_way = {0, 1}});
    wishes()->jump = 1;
    fixture_step(w, 90);
    assert_vect_near(weft_position(w, player), cpv(0, 2 + STANDING), CLOSE);
}
END_TEST

START_TEST(he_rides_a_lift_in_any_direction) {
    weft_object *lift =
        fixture_body(w, (weft_body_def){.position = {0, 9.5}, .shape = weft_box(2, 1), .on_bump = WEFT_PUSH});
    assert_ok(weft_teleport(w, player, cpv(0, 10.5), 0));
    fixture_step(w, 10);
    cpVect way = cpvmult(cpvforangle(_i * CP_PI / 4), 5);
    assert_ok(weft_move_to(w, lift, cpvadd(cpv(0, 9.5), way), 4));
    fixture_step(w, 100);
    assert_vect_near(weft_position(w, player), cpvadd(cpv(0, 10 + STANDING), way), 0.1);
}
END_TEST

START_TEST(he_starts_again_when_he_is_crushed) {
    wishes()->run = 1;
    fixture_step(w, 60);
    wishes()->run = 0;
    weft_object *press = fixture_body(
        w, (weft_body_def){.position = {HERO_RUN_SPEED, 3}, .shape = weft_box(2, 2), .on_bump = WEFT_PUSH});
    assert_ok(weft_move_to(w, press, cpv(HERO_RUN_SPEED, 1), 4));
    fixture_step(w, 60);
    ck_assert_int_eq(wishes()->times_crushed, 1);
    assert_vect_near(weft_position(w, player), cpv(0, STANDING), CLOSE);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("hero");
    TCase *moves = tcase_create("moves");
    tcase_add_checked_fixture(moves, set_up, tear_down);
    tcase_add_test(moves, he_runs_over_seams_at_full_speed);
    tcase_add_loop_test(moves, he_jumps_as_high_as_arithmetic_says_even_against_a_wall, 0, 2);
    tcase_add_test(moves, he_crosses_a_hill_without_leaving_the_ground);
    tcase_add_test(moves, he_stands_still_on_a_slope);
    tcase_add_test(moves, he_jumps_up_through_a_platform_and_lands_on_it);
    tcase_add_loop_test(moves, he_rides_a_lift_in_any_direction, 0, 8);
    tcase_add_test(moves, he_starts_again_when_he_is_crushed);
    suite_add_tcase(suite, moves);
    return suite;
}
