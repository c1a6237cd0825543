/* Characters in levels that are made of tiles: walls, ceilings, corners, doorways and one-way ledges. */
#include "suite.h"
#include "support/course.h"

#include <math.h>

#define TILE 0.5
/* What gravity takes from a speed in one tick. */
#define FALL (COURSE_GRAVITY * COURSE_DT)

static course c;

static void tear_down(void) {
    course_close(&c);
}

static void open_on_floor(int variant) {
    c = course_open(variant % COURSE_VARIANTS);
    course_fixed(&c, slab(-20, -1, 20, 0));
}

static void add_tiles(cpVect corner, int columns, int rows) {
    for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++) {
            cpVect at = cpvadd(corner, cpv(column * TILE, row * TILE));
            course_fixed(&c, slab(at.x, at.y, at.x + TILE, at.y + TILE));
        }
    }
}

typedef enum ledge_kind { OF_BOXES, OF_SEGMENTS, OF_CAPSULES, LEDGE_KINDS } ledge_kind;

/* From x = -1 to 5. */
static void add_ledge(cpFloat top, ledge_kind kind) {
    for (int i = -2; i < 10; i++) {
        cpFloat left = i * TILE, radius = kind == OF_CAPSULES ? 0.05 : 0;
        weft_shape tile = kind == OF_BOXES
                              ? slab(left, top - 0.2, left + TILE, top)
                              : weft_segment(cpv(left, top - radius), cpv(left + TILE, top - radius), radius);
        tile.one_way = cpv(0, 1);
        course_fixed(&c, tile);
    }
}

/* How far it has risen so many ticks after it had this upward speed for one. */
static cpFloat flown(cpFloat speed, int ticks) {
    return (speed * ticks - FALL * ticks * (ticks - 1) / 2) * COURSE_DT;
}

START_TEST(it_falls_freely_down_a_wall_that_it_presses_on) {
    open_on_floor(_i);
    add_tiles(cpv(c.half_width, 0), 1, 14);
    course_enter(&c, cpv(0, 5));
    wishes(&c)->run = 6;
    course_run(&c, 49, NULL);
    assert_vect_near(feet(&c), cpv(0, 5 + flown(-FALL, 50)), c.close);
    assert_that(seen(&c)->at_wall && !seen(&c)->grounded);
}
END_TEST

START_TEST(a_ceiling_that_it_jumps_against_does_not_slow_its_run) {
    open_on_floor(_i);
    add_tiles(cpv(-1, c.height + 0.1), 16, 1);
    course_enter(&c, cpvzero);
    wishes(&c)->run = 6;
    for (int jumps = 0; jumps < 3; jumps++) {
        wishes(&c)->jump = 8;
        course_run(&c, 18, NULL);
    }
    assert_vect_near(feet(&c), cpv(6 * 54 * COURSE_DT, 0), 2 * c.close);
}
END_TEST

START_TEST(it_fits_a_doorway_of_its_own_height_and_no_lower_one) {
    cpFloat lack = _i < COURSE_VARIANTS ? 0 : 0.05;
    open_on_floor(_i);
    add_tiles(cpv(1, c.height - lack), 3, 2);
    course_enter(&c, cpvzero);
    wishes(&c)->run = 6;
    course_run(&c, 30, stays_grounded);
    cpFloat front = c.radius > 0 ? sqrt(lack * (2 * c.radius - lack)) : c.half_width;
    assert_vect_near(feet(&c), cpv(lack > 0 ? 1 - front : 3, 0), c.close);
    assert_that(seen(&c)->at_wall == (lack > 0) && !seen(&c)->crushed);
}
END_TEST

START_TEST(it_comes_down_when_it_flies_into_a_low_doorway) {
    int trial = _i / COURSE_VARIANTS;
    open_on_floor(_i);
    add_tiles(cpv(0.5, c.height - 0.1), 2, 2);
    course_enter(&c, cpv(0, 0.01 + 0.03 * trial));
    wishes(&c)->run = 7;
    course_run(&c, 20, NULL);
    course_run(&c, 5, stays_grounded);
    assert_near(feet(&c).y, 0, c.close);
}
END_TEST

static void keeps_out_of_the_lintel(course *on, int tick) {
    (void)tick;
    cpVect at = feet(on);
    cpFloat aside = 0.5 - (at.x + on->half_width - on->radius),
            below = 0.5 - (at.y + on->height - on->radius);
    assert_that(hypot(cpfmax(aside, 0), cpfmax(below, 0)) - on->radius > -0.005);
    assert_that(!seen(on)->crushed);
}

START_TEST(a_landing_does_not_turn_a_ball_into_the_lintel_beside_it) {
    enum { CIRCLE = 1, SHAPES = 3, BALLS = COURSE_VARIANTS / SHAPES };
    open_on_floor(CIRCLE + SHAPES * (_i % BALLS));
    int trial = _i / BALLS;
    add_tiles(cpv(0.5, 0.5), 1, 10);
    course_enter(&c, cpv(0.5 - c.half_width, 3 + 0.02 * trial));
    wishes(&c)->run = 2;
    course_run(&c, 55, keeps_out_of_the_lintel);
    assert_vect_near(feet(&c), cpv(0.5 - sqrt(0.4 * 0.4 - 0.1 * 0.1), 0), 0.005);
}
END_TEST

static void never_speeds_upward(course *on, int tick) {
    assert_that(speed_of(on, on->runner).y <= cpfmax(5 - FALL * (tick - 1), 0) + 1e-3);
}

START_TEST(a_corner_does_not_turn_its_run_into_a_higher_jump) {
    int trial = _i / COURSE_VARIANTS;
    open_on_floor(_i);
    add_tiles(cpv(c.half_width + 0.2 * trial, 0), 14, 1);
    course_enter(&c, cpvzero);
    wishes(&c)->run = 9;
    wishes(&c)->jump = 5;
    course_run(&c, 20, never_speeds_upward);
}
END_TEST

START_TEST(it_drops_through_a_ledge_of_tiles_at_a_run) {
    enum { TICKS = 30 };
    open_on_floor(_i);
    add_ledge(4, (ledge_kind)(_i / COURSE_VARIANTS));
    course_enter(&c, cpv(0.2, 4));
    wishes(&c)->run = 4;
    wishes(&c)->drop = true;
    course_run(&c, 1, NULL);
    wishes(&c)->drop = false;
    cpFloat start = feet(&c).y;
    course_run(&c, TICKS, NULL);
    assert_vect_near(feet(&c), cpv(0.2 + 4 * (TICKS + 1) * COURSE_DT, start + flown(-FALL, TICKS)), c.close);
}
END_TEST

START_TEST(a_jump_that_falls_short_of_a_ledge_of_tiles_catches_on_no_seam) {
    enum { TICKS = 50 };
    const cpFloat jump = 30 * FALL;
    open_on_floor(_i);
    add_ledge(flown(jump, 30) + 0.04, (ledge_kind)(_i / COURSE_VARIANTS));
    course_enter(&c, cpvzero);
    wishes(&c)->run = 4;
    wishes(&c)->jump = jump;
    course_run(&c, TICKS, NULL);
    assert_vect_near(feet(&c), cpv(4 * TICKS * COURSE_DT, flown(jump, TICKS)), c.close);
}
END_TEST

START_TEST(it_lands_on_a_ledge_by_a_wall_with_its_head_in_the_ledge_above) {
    open_on_floor(_i);
    add_ledge(2, OF_BOXES);
    add_ledge(2.6, OF_BOXES);
    course_fixed(&c, slab(c.half_width, 0, 1, 5));
    course_enter(&c, cpv(0, 2.5));
    wishes(&c)->run = 4;
    course_run(&c, 40, NULL);
    assert_vect_near(feet(&c), cpv(0, 2), c.close);
}
END_TEST

Suite *test_suite(void) {
    enum { ALL = COURSE_VARIANTS };
    TCase *tests = tcase_create("tiled levels");
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, it_falls_freely_down_a_wall_that_it_presses_on, 0, ALL);
    tcase_add_loop_test(tests, a_ceiling_that_it_jumps_against_does_not_slow_its_run, 0, ALL);
    tcase_add_loop_test(tests, it_fits_a_doorway_of_its_own_height_and_no_lower_one, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_comes_down_when_it_flies_into_a_low_doorway, 0, 3 * ALL);
    tcase_add_loop_test(tests, a_landing_does_not_turn_a_ball_into_the_lintel_beside_it, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_corner_does_not_turn_its_run_into_a_higher_jump, 0, 4 * ALL);
    tcase_add_loop_test(tests, it_drops_through_a_ledge_of_tiles_at_a_run, 0, LEDGE_KINDS * ALL);
    tcase_add_loop_test(tests, a_jump_that_falls_short_of_a_ledge_of_tiles_catches_on_no_seam, 0,
                        LEDGE_KINDS * ALL);
    tcase_add_loop_test(tests, it_lands_on_a_ledge_by_a_wall_with_its_head_in_the_ledge_above, 0, ALL);
    Suite *suite = suite_create("tiled levels");
    suite_add_tcase(suite, tests);
    return suite;
}
