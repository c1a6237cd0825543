/* A character on ground that moves, and among rigid bodies. */
#include "suite.h"
#include "support/course.h"

#include <math.h>

static course c;
static weft_object *platform;
static cpVect offset;
static cpFloat highest;

static void tear_down(void) {
    course_close(&c);
}

static void open_on_floor(int variant) {
    c = course_open(variant % COURSE_VARIANTS);
    course_fixed(&c, slab(-50, -1, 50, 0));
}

static void keeps_its_place_on_the_platform(course *on, int tick) {
    cpVect walked = {seen(on)->run * tick * COURSE_DT, 0};
    assert_that(seen(on)->grounded && seen(on)->ground == platform && !seen(on)->crushed);
    assert_vect_near(cpvsub(feet(on), place_of(on, platform)), cpvadd(offset, walked), on->close);
}

/* A script that is spawned first runs first, so the lift turns back before the character's call, or after. */
START_TEST(it_rides_a_lift_that_reverses_at_8_meters_a_second) {
    static const cpVect velocities[] = {{0, 8}, {8, 0}, {-4.8, -6.4}};
    cpVect velocity = velocities[_i / COURSE_VARIANTS % 3];
    c = course_open(_i % COURSE_VARIANTS);
    if (_i >= 3 * COURSE_VARIANTS)
        course_enter(&c, cpv(0, 99));
    platform = course_shuttle(&c, cpvzero, slab(-3, -0.4, 3, 0), cpvzero, 10);
    if (_i < 3 * COURSE_VARIANTS)
        course_enter(&c, cpv(0, 99));
    assert_ok(weft_teleport(c.world, c.runner, offset = cpvzero, 0));
    course_run(&c, 2, NULL);
    assert_ok(weft_set_velocity(c.world, platform, cpvmult(velocity, c.units)));
    course_run(&c, 32, keeps_its_place_on_the_platform);
    assert_vect_near(seen(&c)->ground_velocity, cpvneg(velocity), 1e-9);
    wishes(&c)->run = 3;
    course_run(&c, 40, keeps_its_place_on_the_platform);
}
END_TEST

START_TEST(it_rides_a_move_that_arrives_within_a_tick) {
    static const cpVect targets[] = {{0, 1.03}, {0.7, -0.9}, {-1.01, -0.9}, {0.3, 2}};
    c = course_open(_i);
    platform = course_add(&c, (weft_body_def){.shape = slab(-1, -0.4, 1, 0), .on_bump = WEFT_PUSH});
    course_enter(&c, offset = cpvzero);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_ok(weft_move_to(c.world, platform, cpvmult(targets[i], c.units), 8 * c.units));
        course_run(&c, 30, keeps_its_place_on_the_platform);
    }
}
END_TEST

static void watch_height(course *on, int tick) {
    highest = cpfmax(tick > 1 ? highest : 0, feet(on).y - place_of(on, platform).y);
}

START_TEST(it_jumps_from_a_lift_as_from_a_floor_and_lands_on_it_once) {
    cpFloat speed = _i < COURSE_VARIANTS ? 8 : -8;
    c = course_open(_i % COURSE_VARIANTS);
    platform = course_add(&c, (weft_body_def){.shape = slab(-1, -0.4, 1, 0), .on_bump = WEFT_PUSH});
    course_enter(&c, offset = cpvzero);
    assert_ok(weft_set_velocity(c.world, platform, cpv(0, speed * c.units)));
    course_run(&c, 3, NULL);
    wishes(&c)->jump = 4;
    course_run(&c, 52, watch_height);
    assert_near(highest, 4 * (4 / COURSE_GRAVITY + COURSE_DT) / 2, c.close);
    course_run(&c, 10, keeps_its_place_on_the_platform);
}
END_TEST

START_TEST(a_lift_picks_it_up_from_a_floor_and_sets_it_down) {
    open_on_floor(_i);
    platform = course_shuttle(&c, cpv(0, -0.25), slab(-1, -0.4, 1, 0), cpv(0, 3), 20);
    course_enter(&c, cpvzero);
    course_run(&c, 19, stays_grounded);
    assert_vect_near(feet(&c), cpv(0, 0.75), c.close);
    course_run(&c, 20, stays_grounded);
    assert_vect_near(feet(&c), cpvzero, c.close);
}
END_TEST

START_TEST(a_conveyor_carries_it_and_takes_it_up_a_step) {
    c = course_open(_i);
    weft_shape belt = slab(-9, -1, 9, 0);
    belt.surface_speed = 2;
    platform = course_fixed(&c, belt);
    course_fixed(&c, slab(3, 0, 9, 0.2));
    course_enter(&c, cpvzero);
    course_run(&c, 59, stays_grounded);
    assert_vect_near(feet(&c), cpv(2, 0), c.close);
    assert_vect_near(seen(&c)->ground_velocity, cpv(2, 0), 1e-9);
    wishes(&c)->run = -5;
    course_run(&c, 20, stays_grounded);
    assert_vect_near(feet(&c), cpv(1, 0), c.close);
    wishes(&c)->run = 0;
    course_run(&c, 70, stays_grounded);
    assert_that(feet(&c).y > 0 && seen(&c)->ground != platform);
}
END_TEST

/* The point of the character that keeps its place on a platform that has turned anticlockwise. */
static cpVect pivot_of_character(void) {
    return cpvadd(feet(&c), c.radius > 0 ? cpv(0, c.radius) : cpv(c.half_width, 0));
}

static void turns_with_the_platform(course *on, int tick) {
    stays_grounded(on, tick);
    cpVect turned = cpvrotate(offset, cpvforangle(weft_angle(on->world, platform)));
    assert_vect_near(pivot_of_character(), turned, 10 * on->close);
}

START_TEST(it_rides_a_turning_platform) {
    bool lazy = _i < COURSE_VARIANTS;
    cpFloat spin = 0.8;
    c = course_open(_i % COURSE_VARIANTS);
    platform = course_add(&c, (weft_body_def){.kind = lazy ? WEFT_LAZY : WEFT_RIGID,
                                              .shape = slab(-4, -0.2, 4, 0.2),
                                              .on_bump = WEFT_PUSH,
                                              .mass = 1e9,
                                              .weightless = !lazy});
    course_enter(&c, cpv(_i % 2 ? 3 : -3, 0.2));
    assert_ok(weft_set_spin(c.world, platform, spin));
    course_run(&c, 1, NULL);
    offset = cpvunrotate(pivot_of_character(), cpvforangle(spin * COURSE_DT));
    course_run(&c, 55, turns_with_the_platform);
    cpVect normal = cpvperp(cpvforangle(weft_angle(c.world, platform)));
    cpVect underfoot = cpvsub(pivot_of_character(), cpvmult(normal, c.radius));
    course_run(&c, 1, NULL);
    assert_vect_near(seen(&c)->normal, normal, 1e-6);
    assert_vect_near(seen(&c)->ground_velocity, cpvmult(cpvperp(underfoot), spin), 1e-3);
    /* Past 50 degrees it is too steep. */
    course_run(&c, 15, NULL);
    assert_that(!seen(&c)->grounded);
}
END_TEST

/* The wheel's top moves left as fast as it runs right. Its centre is farther out, and so is carried faster.
 */
START_TEST(it_runs_on_the_spot_on_a_wheel) {
    cpFloat radius = 3, spin = 1;
    c = course_open(_i);
    platform = course_add(
        &c, (weft_body_def){.position = {0, -radius}, .shape = weft_circle(radius), .on_bump = WEFT_PUSH});
    course_enter(&c, cpvzero);
    assert_ok(weft_set_spin(c.world, platform, spin));
    wishes(&c)->run = spin * (radius + c.radius);
    course_run(&c, 90, stays_grounded);
    assert_vect_near(feet(&c), cpvzero, 0.01);
}
END_TEST

static void keeps_its_speed_on_the_platform(course *on, int tick) {
    stays_grounded(on, tick);
    assert_near(feet(on).x - place_of(on, platform).x, cpfmin(4 * tick * COURSE_DT, 3 - on->half_width),
                on->close);
}

START_TEST(it_takes_stairs_up_to_a_wall_on_a_lift) {
    c = course_open(_i);
    platform = course_shuttle(&c, cpvzero, slab(-3, -0.4, 4, 0), cpvzero, 10);
    for (int i = 1; i <= 3; i++)
        assert_that(weft_add_shape(c.world, platform,
                                   slab(i * c.units, 0, 4 * c.units, (i < 3 ? 0.25 * i : 9) * c.units)) == i);
    course_enter(&c, cpvzero);
    assert_ok(weft_set_velocity(c.world, platform, cpv(4.8 * c.units, 6.4 * c.units)));
    wishes(&c)->run = 4;
    course_run(&c, 70, keeps_its_speed_on_the_platform);
    assert_near(feet(&c).y - place_of(&c, platform).y, 0.5, c.close);
    assert_that(seen(&c)->at_wall && !seen(&c)->crushed);
}
END_TEST

static void keeps_ahead_of_the_wall(course *on, int tick) {
    stays_grounded(on, tick);
    assert_that(!seen(on)->crushed);
    assert_near(feet(on).x, cpfmax(place_of(on, platform).x + on->half_width, 0), 0.01);
}

START_TEST(a_moving_wall_shoves_it_along) {
    open_on_floor(_i);
    course_enter(&c, cpvzero);
    platform = course_add(
        &c, (weft_body_def){
                .position = {-1, 0}, .velocity = {4, 0}, .shape = slab(-1, 0, 0, 3), .on_bump = WEFT_PUSH});
    course_run(&c, 60, keeps_ahead_of_the_wall);
}
END_TEST

static weft_object *add_crate(cpFloat left, cpFloat mass, cpFloat friction) {
    weft_shape shape = slab(-0.6, -0.5, 0.6, 0.5);
    shape.friction = friction;
    return course_add(&c, (weft_body_def){WEFT_RIGID, {left + 0.6, 0.5}, .shape = shape, .mass = mass});
}

START_TEST(it_pushes_light_crates_at_its_own_speed) {
    open_on_floor(_i);
    weft_object *crate = add_crate(1, _i < COURSE_VARIANTS ? 20 : 1, 0.5);
    if (_i >= COURSE_VARIANTS)
        add_crate(2.2, 20, 0.5);
    course_enter(&c, cpvzero);
    wishes(&c)->run = 2;
    course_run(&c, 90, stays_grounded);
    cpFloat before = feet(&c).x;
    course_run(&c, 30, stays_grounded);
    assert_near(feet(&c).x - before, 1, 0.01);
    assert_near(place_of(&c, crate).x - 0.6, feet(&c).x + c.half_width, 0.01);
    assert_near(speed_of(&c, c.runner).x, 2, 0.05);
}
END_TEST

/* Friction holds it with 2500 N, and the default push is 800 N. */
START_TEST(it_cannot_push_a_heavy_crate_even_from_a_jump) {
    open_on_floor(_i);
    weft_object *crate = add_crate(1, 500, 0.5);
    course_enter(&c, cpv(-1, 0));
    wishes(&c)->run = 7;
    wishes(&c)->jump = _i < COURSE_VARIANTS ? 0 : 2;
    course_run(&c, 90, NULL);
    assert_near(place_of(&c, crate).x, 1.6, 0.001);
    assert_vect_near(feet(&c), cpv(1 - c.half_width, 0), 0.001);
    assert_that(seen(&c)->at_wall);
}
END_TEST

START_TEST(it_exerts_its_push_force_and_no_more) {
    cpFloat force = _i < COURSE_VARIANTS ? RUNNER_MASS * 10 : 1500, friction = 0.1;
    open_on_floor(_i);
    weft_object *crate = add_crate(c.half_width, 500, friction);
    course_enter(&c, cpvzero);
    course_run(&c, 10, NULL);
    wishes(&c)->run = 7;
    wishes(&c)->push_force = _i < COURSE_VARIANTS ? 0 : force;
    course_run(&c, 60, stays_grounded);
    assert_near(speed_of(&c, crate).x, force / 500 - friction * COURSE_GRAVITY, 0.005);
    assert_near(place_of(&c, crate).x - 0.6, feet(&c).x + c.half_width, 0.001);
}
END_TEST

/* They meet without a bounce, and then its push slows them. */
START_TEST(a_heavy_body_knocks_back_a_rigid_character_and_no_lazy_one) {
    open_on_floor(_i);
    weft_object *crate = add_crate(c.half_width, 500, 0);
    course_enter(&c, cpvzero);
    course_run(&c, 10, NULL);
    assert_ok(weft_set_velocity(c.world, crate, cpv(-5 * c.units, 0)));
    course_run(&c, 61, stays_grounded);
    cpFloat shared = 5 * 500 / (500 + RUNNER_MASS), slowing = RUNNER_MASS * 10 / 500;
    if (c.rigid) {
        assert_near(speed_of(&c, crate).x, slowing - shared, 0.15);
        assert_near(feet(&c).x, slowing / 2 - shared, 0.2);
    } else {
        assert_vect_near(feet(&c), cpvzero, c.close);
    }
}
END_TEST

static weft_object *add_see_saw(cpFloat mass) {
    weft_object *plank =
        course_add(&c, (weft_body_def){WEFT_RIGID, .shape = slab(-4, -0.01, 4, 0.01), .mass = mass});
    assert_that(weft_pivot_joint(c.world, (weft_joint_def){.a = plank}, cpvzero) != NULL);
    return plank;
}

/* It cannot fall faster than gravity, however light the plank is: its own mass adds to the moment. */
START_TEST(it_tips_a_see_saw_by_its_weight) {
    enum { TICKS = 20 };
    cpFloat mass = _i < COURSE_VARIANTS ? 400 : 20, arm = 2;
    c = course_open(_i % COURSE_VARIANTS);
    platform = add_see_saw(mass);
    course_enter(&c, cpv(arm, 0.01));
    course_run(&c, TICKS - 1, stays_grounded);
    cpFloat moment = mass * 8 * 8 / 12 + RUNNER_MASS * arm * arm;
    cpFloat spin = -RUNNER_MASS * COURSE_GRAVITY * arm / moment * (cpFloat)TICKS * COURSE_DT;
    assert_near(weft_spin(c.world, platform), spin, 0.04 * fabs(spin));
}
END_TEST

START_TEST(it_balances_a_see_saw_against_a_weight) {
    c = course_open(_i);
    platform = add_see_saw(40);
    weft_object *weight = course_add(
        &c, (weft_body_def){WEFT_RIGID, {-1, -1}, .shape = weft_circle(0.2), .mass = 3 * RUNNER_MASS});
    assert_that(weft_pin_joint(c.world, (weft_joint_def){platform, weight}, cpv(-c.units, 0), cpvzero) !=
                NULL);
    course_enter(&c, cpv(3, 0.01));
    course_run(&c, 60, stays_grounded);
    assert_near(weft_angle(c.world, platform), 0, 0.01);
    /* Nearer to the pivot it is the lighter, and is lifted. */
    wishes(&c)->run = -3;
    course_run(&c, 20, stays_grounded);
    wishes(&c)->run = 0;
    course_run(&c, 20, stays_grounded);
    ck_assert_double_gt(feet(&c).y, 0.1);
}
END_TEST

START_TEST(it_presses_a_spring_by_its_mass_and_the_layers_gravity) {
    cpFloat stiffness = 8000, gravity = 4;
    c = course_open(_i);
    assert_ok(weft_set_gravity(c.world, cpv(0, -gravity * c.units)));
    platform = course_add(&c, (weft_body_def){WEFT_RIGID, .shape = slab(-1, -0.1, 1, 0.1), .mass = 10,
                                              .fixed_rotation = true, .weightless = true});
    assert_that(weft_spring_joint(c.world, (weft_joint_def){.a = platform}, cpvzero, cpv(0, 3 * c.units),
                                  3 * c.units, stiffness, 1200) != NULL);
    course_enter(&c, cpv(0, 0.1));
    course_run(&c, 120, stays_grounded);
    assert_near(place_of(&c, platform).y, -RUNNER_MASS * gravity / stiffness, 0.001);
    assert_near(feet(&c).y, place_of(&c, platform).y + 0.1, c.close);
}
END_TEST

START_TEST(it_steps_onto_a_low_crate_and_stands_there) {
    open_on_floor(_i);
    platform = course_add(
        &c, (weft_body_def){WEFT_RIGID, {2, 0.125}, .shape = slab(-1, -0.125, 1, 0.125), .mass = 20});
    course_enter(&c, cpvzero);
    wishes(&c)->run = 3;
    course_run(&c, 40, stays_grounded);
    wishes(&c)->run = 0;
    course_run(&c, 30, stays_grounded);
    assert_vect_near(feet(&c), cpv(2, 0.25), 0.005);
    assert_vect_near(place_of(&c, platform), cpv(2, 0.125), 0.005);
}
END_TEST

/* A call tells of the tick's start. The gap closes by 5 cm in each tick, and is gone after ten. */
static void is_crushed_from_the_twelfth_call(course *on, int tick) {
    assert_that(seen(on)->crushed == (tick + 1 >= 12));
}

START_TEST(it_lands_on_a_light_crate_and_jumps_as_from_the_floor) {
    const cpFloat masses[] = {4, 20, 200};
    c = course_open(_i % COURSE_VARIANTS);
    course_fixed(&c, slab(-9, -1, 9, 0));
    platform = course_add(&c, (weft_body_def){WEFT_RIGID, .shape = slab(-0.5, 0, 0.5, 1),
                                              .mass = masses[_i / COURSE_VARIANTS]});
    course_enter(&c, cpv(0, 2.5));
    while (!seen(&c)->grounded)
        course_run(&c, 1, NULL);
    course_run(&c, 1, NULL);
    assert_near(speed_of(&c, platform).y, 0, 0.2);
    wishes(&c)->jump = 4;
    course_run(&c, 1, NULL);
    assert_near(speed_of(&c, c.runner).y, 4, 0.2);
}
END_TEST

/* Nothing holds the raft, so in the end all three share the momentum of the fall. */
START_TEST(its_fall_reaches_a_raft_through_a_light_crate) {
    enum { TICKS = 60 };
    const cpFloat masses[] = {2, 10, 60}, mass = masses[_i / COURSE_VARIANTS], raft_mass = 80;
    c = course_open(_i % COURSE_VARIANTS);
    weft_body_def floating = {WEFT_RIGID, .shape = slab(-2, -0.5, 2, 0), .mass = raft_mass,
                              .weightless = true, .fixed_rotation = true};
    platform = course_add(&c, floating);
    floating.shape = slab(-0.5, 0, 0.5, 1);
    floating.mass = mass;
    course_add(&c, floating);
    course_enter(&c, cpv(0, 3));
    course_run(&c, TICKS, NULL);
    cpFloat momentum = RUNNER_MASS * COURSE_GRAVITY * (cpFloat)weft_now(c.world) * COURSE_DT;
    assert_near(speed_of(&c, platform).y, -momentum / (RUNNER_MASS + mass + raft_mass), 0.3);
}
END_TEST

/* The weight rests as far from the pivot as the character lands. The plank adds its moment over that arm^2.
 */
START_TEST(its_landing_on_a_light_see_saw_launches_a_weight) {
    c = course_open(_i);
    /* The solver stops a rigid character, and is less exact under a very light plank. */
    const cpFloat mass = c.rigid ? 20 : 6, weight_mass = 40, arm = 3, height = 1.8;
    platform = add_see_saw(mass);
    course_fixed(&c, slab(-arm - 0.5, -1, -arm + 0.5, -0.01));
    weft_object *weight = course_add(
        &c, (weft_body_def){WEFT_RIGID, {-arm, 0.21}, .shape = weft_circle(0.2), .mass = weight_mass});
    course_enter(&c, cpv(arm, height));
    while (!seen(&c)->grounded)
        course_run(&c, 1, NULL);
    course_run(&c, 10, NULL);
    cpFloat total = RUNNER_MASS + weight_mass + mass * 8 * 8 / 12 / (arm * arm);
    cpFloat shared = RUNNER_MASS * sqrt(2 * COURSE_GRAVITY * height) / total;
    cpFloat gained = (RUNNER_MASS - weight_mass) * COURSE_GRAVITY * 10 * COURSE_DT / total;
    assert_near(speed_of(&c, weight).y, shared + gained, 0.2 * shared);
}
END_TEST

START_TEST(it_says_when_it_is_crushed) {
    open_on_floor(_i);
    weft_body_def press = {.on_bump = WEFT_PUSH};
    if (_i / COURSE_VARIANTS == 0) {
        press.shape = slab(-2, c.height + 0.5, 2, 9);
        press.velocity = cpv(0, -3);
    } else if (_i / COURSE_VARIANTS == 1) {
        course_fixed(&c, slab(c.half_width + 0.2, 0, 9, 9));
        press.shape = slab(-9, 0, -c.half_width - 0.3, 9);
        press.velocity = cpv(3, 0);
    } else {
        course_fixed(&c, slab(-2, c.height + 0.5, 2, 9));
        press.shape = slab(-2, -2, 2, 0);
        press.velocity = cpv(0, 3);
    }
    course_add(&c, press);
    course_enter(&c, cpvzero);
    course_run(&c, 14, is_crushed_from_the_twelfth_call);
}
END_TEST

Suite *test_suite(void) {
    enum { ALL = COURSE_VARIANTS };
    TCase *tests = tcase_create("riding");
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, it_rides_a_lift_that_reverses_at_8_meters_a_second, 0, 6 * ALL);
    tcase_add_loop_test(tests, it_rides_a_move_that_arrives_within_a_tick, 0, ALL);
    tcase_add_loop_test(tests, it_jumps_from_a_lift_as_from_a_floor_and_lands_on_it_once, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_lift_picks_it_up_from_a_floor_and_sets_it_down, 0, ALL);
    tcase_add_loop_test(tests, a_conveyor_carries_it_and_takes_it_up_a_step, 0, ALL);
    tcase_add_loop_test(tests, it_rides_a_turning_platform, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_runs_on_the_spot_on_a_wheel, 0, ALL);
    tcase_add_loop_test(tests, it_takes_stairs_up_to_a_wall_on_a_lift, 0, ALL);
    tcase_add_loop_test(tests, a_moving_wall_shoves_it_along, 0, ALL);
    tcase_add_loop_test(tests, it_pushes_light_crates_at_its_own_speed, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_cannot_push_a_heavy_crate_even_from_a_jump, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_exerts_its_push_force_and_no_more, 0, 2 * ALL);
    tcase_add_loop_test(tests, a_heavy_body_knocks_back_a_rigid_character_and_no_lazy_one, 0, ALL);
    tcase_add_loop_test(tests, it_tips_a_see_saw_by_its_weight, 0, 2 * ALL);
    tcase_add_loop_test(tests, it_balances_a_see_saw_against_a_weight, 0, ALL);
    tcase_add_loop_test(tests, it_presses_a_spring_by_its_mass_and_the_layers_gravity, 0, ALL);
    tcase_add_loop_test(tests, it_steps_onto_a_low_crate_and_stands_there, 0, ALL);
    tcase_add_loop_test(tests, it_lands_on_a_light_crate_and_jumps_as_from_the_floor, 0, 3 * ALL);
    tcase_add_loop_test(tests, its_fall_reaches_a_raft_through_a_light_crate, 0, 3 * ALL);
    tcase_add_loop_test(tests, its_landing_on_a_light_see_saw_launches_a_weight, 0, ALL);
    tcase_add_loop_test(tests, it_says_when_it_is_crushed, 0, 3 * ALL);
    Suite *suite = suite_create("riding");
    suite_add_tcase(suite, tests);
    return suite;
}
