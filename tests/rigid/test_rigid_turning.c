/* Rigid bodies on, against and joined to a lazy body that turns. */
#include "suite.h"
#include "support/replays.h"

#include <math.h>

#define BEAM figure_box(cpv(-4, -0.25), cpv(4, 0.25))
#define DOWN cpv(0, -10)

static weft_object *rough_body(stage *s, figure f, weft_body_def def) {
    weft_object *object = stage_body(s, f, def);
    weft_shape shape;
    assert_ok(weft_get_shape(s->w, object, 0, &shape));
    shape.friction = 1;
    assert_ok(weft_set_shape(s->w, object, 0, shape));
    return object;
}

static cpVect seen_from(const stage *s, weft_object *platform, weft_object *object) {
    return cpvunrotate(cpvsub(stage_position(s, object), stage_position(s, platform)),
                       cpvforangle(weft_angle(s->w, platform)));
}

START_TEST(a_sleeping_crate_rides_a_platform_that_begins_to_tilt) {
    stage *s = replayed_stage_open(_i, DOWN);
    weft_object *beam = rough_body(s, BEAM, (weft_body_def){.on_bump = WEFT_PUSH});
    weft_object *crate = rough_body(s, CRATE, (weft_body_def){WEFT_RIGID, {2, 0.75}});
    stage_step(s, 60);
    assert_that(weft_resting(s->w, crate));
    cpFloat spin = _i % 2 ? 0.25 : -0.005;
    assert_ok(weft_set_spin(s->w, beam, spin));
    replayed_step(s, 90);
    assert_vect_near(seen_from(s, beam, crate), cpv(2, 0.75), 0.005);
    assert_near(weft_angle(s->w, crate), 1.5 * spin, 0.001);
    assert_vect_near(stage_velocity(s, crate), cpvmult(cpvperp(stage_position(s, crate)), spin), 0.005);
    assert_ok(weft_set_spin(s->w, beam, 0));
    replayed_step(s, 60);
    assert_that(weft_resting(s->w, crate));
    stage_close(s);
}
END_TEST

START_TEST(a_roller_drives_a_plank_at_the_speed_of_its_rim) {
    stage *s = replayed_stage_open(_i, DOWN);
    for (int side = -1; side <= 1; side += 2)
        rough_body(s, BALL, (weft_body_def){.position = {side * 2, 0}, .on_bump = WEFT_PUSH, .spin = -2});
    weft_object *plank = rough_body(s, BEAM, (weft_body_def){WEFT_RIGID, {-0.5, 0.75}});
    replayed_step(s, 60);
    assert_vect_near(stage_velocity(s, plank), cpv(1, 0), 0.002);
    /* Friction of 1 takes a tenth of a second to bring it up to speed. */
    assert_vect_near(stage_position(s, plank), cpv(0.45, 0.75), 0.01);
    stage_close(s);
}
END_TEST

START_TEST(a_bat_wakes_a_sleeper_and_gives_it_the_speed_of_that_point) {
    const cpFloat spins[] = {1, 6, 20};
    cpFloat spin = spins[_i % 3];
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *bat = stage_body(s, BEAM, (weft_body_def){.angle = -0.41, .on_bump = WEFT_PUSH});
    weft_object *ball = stage_body(s, BALL, (weft_body_def){WEFT_RIGID, {3, 0.75}});
    stage_step(s, 60);
    assert_that(weft_resting(s->w, ball));
    assert_ok(weft_set_spin(s->w, bat, spin));
    replayed_step(s, (int)(0.41 / spin * 60) + 1);
    assert_that(s->event_count == 1);
    assert_near(s->events[0].speed, 3 * spin, 0.02 * spin);
    assert_near(s->events[0].time, 1 + 0.41 / spin, 1e-3);
    assert_vect_near(stage_velocity(s, ball), cpv(0, 3 * spin), 0.03 * spin);
    stage_close(s);
}
END_TEST

START_TEST(no_rigid_body_sinks_into_a_blade_at_any_spin) {
    const cpFloat spins[] = {3, -15, 40, -90};
    /* Contacts are springs, and the faster blades press with hundreds of times a body's weight. The
     * fastest sets a box tumbling by over a turn in a tick, and a corner then dips as it would into a wall.
     */
    const cpFloat deepest[] = {0.01, 0.03, 0.03, 0.1};
    stage *s = replayed_stage_open(_i, cpvzero);
    dice d = {(uint64_t)_i};
    figure edge = figure_box(cpv(-6, -0.02), cpv(6, 0.02));
    for (int round = 0; round < 24; round++) {
        figure f = figure_random(&d, (figure_kind)dice_below(&d, FIGURE_SEGMENT), 0.4);
        weft_object *blade =
            stage_body(s, edge, (weft_body_def){.on_bump = WEFT_PUSH, .spin = spins[round % 4]});
        weft_object *thing = stage_body(
            s, f, (weft_body_def){WEFT_RIGID, {dice_between(&d, -2, 2), dice_between(&d, 0.7, 2)}});
        int tick = 0;
        for (; cpvlength(stage_position(s, thing)) < 5 && tick < 200; tick++) {
            cpVect seen = seen_from(s, blade, thing);
            figure placed = figure_placed(f, seen, weft_angle(s->w, thing) - weft_angle(s->w, blade));
            cpFloat distance = figure_separation(&placed, cpvzero, &edge, cpv(0, 1));
            if (distance < -cpfmin(deepest[round % 4], f.count == 1 ? 0.03 : 1))
                ck_abort_msg("round %d is %g deep at tick %d", round, -distance, tick);
            (round == 2 ? replayed_step : stage_step)(s, 1);
        }
        ck_assert_int_lt(tick, 200);
        assert_ok(weft_destroy(s->w, blade));
        assert_ok(weft_destroy(s->w, thing));
    }
    stage_close(s);
}
END_TEST

START_TEST(a_crate_slides_over_the_seams_of_a_turning_platform) {
    enum { TILES = 16 };
    stage *s = replayed_stage_open(_i, DOWN);
    figure tiles[TILES];
    weft_shape shapes[TILES];
    for (int i = 0; i < TILES; i++) {
        tiles[i] = stage_figure(s, figure_placed(figure_box(cpv(i - 8, -1), cpv(i - 7, 0)), cpvzero, -1));
        shapes[i] = figure_shape(&tiles[i]);
    }
    fixture_body(s->w, (weft_body_def){.position = s->origin,
                                       .angle = 1,
                                       .shapes = shapes,
                                       .shape_count = TILES,
                                       .on_bump = WEFT_PUSH,
                                       .spin = -0.05});
    weft_object *crate = stage_body(s, CRATE, (weft_body_def){WEFT_RIGID, {-5, 0.5}, {5, 0.25}});
    stage_step(s, 120);
    /* The slope adds g * spin * t^2 / 2. */
    assert_near(cpvunrotate(stage_velocity(s, crate), cpvforangle(-0.1)).x, 6, 0.05);
    stage_close(s);
}
END_TEST

START_TEST(joints_follow_it_and_wake_when_it_starts) {
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *wheel = stage_body(s, BALL, (weft_body_def){.on_bump = WEFT_PUSH});
    weft_object *cabin = stage_body(s, CRATE, (weft_body_def){WEFT_RIGID, {3, 0}});
    assert_that(weft_weld_joint(s->w, (weft_joint_def){.a = wheel, .b = cabin}) != NULL);
    stage_step(s, 60);
    assert_that(weft_resting(s->w, cabin));
    cpFloat spin = _i % 2 ? 2 : 0.004;
    assert_ok(weft_set_spin(s->w, wheel, spin));
    replayed_step(s, 1);
    assert_that(!weft_resting(s->w, cabin));
    replayed_step(s, 89);
    assert_vect_near(stage_position(s, cabin), cpvmult(cpvforangle(1.5 * spin), 3), 0.002);
    assert_near(weft_angle(s->w, cabin), 1.5 * spin, 0.001);
    assert_near(weft_spin(s->w, cabin), spin, 0.001);
    stage_close(s);
}
END_TEST

START_TEST(a_blade_does_not_overtake_a_ball_that_its_heap_has_slowed) {
    enum { BALLS = 12 };
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *blade = rough_body(s, BEAM, (weft_body_def){.on_bump = WEFT_PUSH, .spin = 15}),
                *balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        int column = i % 4, line = i / 4;
        cpVect at = {0.6 + 0.7 * column + 0.01 * ((i * 7 + _i) % 10),
                     0.7 + 0.7 * line + 0.004 * (i * _i % 23)};
        balls[i] = rough_body(s, figure_circle(cpvzero, 0.3), (weft_body_def){WEFT_RIGID, at});
    }
    for (int tick = 0; tick < 12; tick++) {
        (tick == 2 ? replayed_step : stage_step)(s, 1);
        for (int i = 0; i < BALLS; i++) {
            cpVect seen = seen_from(s, blade, balls[i]);
            assert_that(cpvlength(cpv(cpfmax(fabs(seen.x) - 4, 0), cpfmax(fabs(seen.y) - 0.25, 0))) >
                        0.3 - 0.03);
        }
    }
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_sleeping_crate_rides_a_platform_that_begins_to_tilt,
                                  a_roller_drives_a_plank_at_the_speed_of_its_rim,
                                  a_bat_wakes_a_sleeper_and_gives_it_the_speed_of_that_point,
                                  no_rigid_body_sinks_into_a_blade_at_any_spin,
                                  a_blade_does_not_overtake_a_ball_that_its_heap_has_slowed,
                                  a_crate_slides_over_the_seams_of_a_turning_platform,
                                  joints_follow_it_and_wake_when_it_starts};
    return stage_suite("rigid turning", tests, COUNT_OF(tests));
}
