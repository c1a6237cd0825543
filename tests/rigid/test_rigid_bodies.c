/* Rigid bodies against arithmetic, and the calls on them. */
#include "suite.h"
#include "support/crates.h"
#include "support/refusals.h"

#include <math.h>

/* Each of a tick's four substeps accelerates a body, and then moves it. */
START_TEST(free_fall_is_the_sum_of_its_substeps) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *stone = add_rigid(w, weft_circle(1), cpv(0, 100), cpv(3, 0));
    weft_object *balloon = fixture_body(w, (weft_body_def){WEFT_RIGID, {50, 0}, .weightless = true});
    fixture_step(w, 120);
    assert_vect_near(weft_velocity(w, stone), cpv(3, -20), 1e-12);
    assert_vect_near(weft_position(w, stone), cpv(6, 100 - GRAVITY * (TICK / 4) * (TICK / 4) * 480 * 481 / 2),
                     1e-10);
    assert_vect_near(weft_position(w, balloon), cpv(50, 0), 0);
    fixture_close(w);
}
END_TEST

START_TEST(damping_decays_at_its_rate) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *puck =
        fixture_body(w, (weft_body_def){WEFT_RIGID, .velocity = {8, 0}, .shape = weft_circle(1), .spin = 5,
                                        .linear_damping = 2, .angular_damping = 0.5});
    fixture_step(w, 60);
    assert_near(weft_velocity(w, puck).x, 8 * exp(-2), 1e-12);
    assert_near(weft_spin(w, puck), 5 * exp(-0.5), 1e-12);
    fixture_close(w);
}
END_TEST

START_TEST(friction_stops_a_slide_where_arithmetic_says) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *crate = add_rigid(w, rough(weft_box(1, 1)), cpv(0, 0.5), cpv(6, 0));
    fixture_step(w, 60);
    assert_near(weft_velocity(w, crate).x, 6 - 0.36 * GRAVITY, 1e-3);
    step_until_resting(w, crate);
    assert_vect_near(weft_position(w, crate), cpv(36 / (2 * 0.36 * GRAVITY) - 6 * (TICK / 4) / 2, 0.5),
                     SETTLED);
    fixture_close(w);
}
END_TEST

START_TEST(a_disc_rolls_down_a_slope_at_two_thirds_of_a_slide) {
    weft_world *w = fixture_open((weft_world_def){.gravity = {3, -9}});
    add_floor(w);
    weft_object *disc = add_rigid(w, rough(weft_circle(0.5)), cpv(0, 0.5), cpvzero);
    fixture_step(w, 120);
    assert_near(weft_velocity(w, disc).x, 4, 0.01);
    assert_near(weft_spin(w, disc), -8, 0.02);
    fixture_close(w);
}
END_TEST

START_TEST(a_collision_keeps_momentum_and_parts_by_elasticity) {
    for (int bounce = 0; bounce <= 2; bounce++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_shape ball = weft_circle(0.5);
        ball.elasticity = bounce / 2.0;
        weft_object *light = add_rigid(w, ball, cpv(0, 0), cpv(4, 0));
        weft_object *heavy =
            fixture_body(w, (weft_body_def){WEFT_RIGID, {3, 0}, {-1, 0}, .shape = ball, .mass = 3});
        weft_event bump;
        assert_that(step_counting(w, 60, WEFT_BUMP, &bump) == 1);
        assert_that(bump.object == light && bump.other == heavy);
        assert_vect_near(bump.normal, cpv(-1, 0), 1e-12);
        assert_near(bump.speed, 5, 1e-12);
        assert_near(bump.time, 0.4, TICK * 1.01);
        cpFloat slow = weft_velocity(w, light).x, fast = weft_velocity(w, heavy).x;
        assert_near(slow + 3 * fast, 1, 1e-12);
        assert_near(fast - slow, 5 * ball.elasticity * ball.elasticity, 1e-9);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_bouncing_ball_comes_to_rest) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_shape ball = weft_circle(0.5), floor = box_between(-5, -1, 5, 0);
    ball.elasticity = floor.elasticity = 0.8;
    add_static(w, floor);
    weft_object *dropped = add_rigid(w, ball, cpv(0, 3), cpvzero);
    assert_that(step_counting(w, 240, WEFT_BUMP, NULL) >= 4);
    step_until_resting(w, dropped);
    assert_near(weft_position(w, dropped).y, 0.5, SETTLED);
    fixture_close(w);
}
END_TEST

static void assert_mass(weft_body_def def, cpVect centre, cpFloat moment, cpFloat tolerance) {
    weft_world *w = fixture_open((weft_world_def){0});
    def.kind = WEFT_RIGID;
    def.mass = 2;
    weft_object *object = fixture_body(w, def);
    assert_vect_near(weft_center_of_mass(w, object), centre, tolerance);
    centre = weft_center_of_mass(w, object);
    assert_ok(weft_apply_impulse(w, object, cpv(0, 1), cpvadd(centre, cpv(1, 0))));
    assert_vect_near(weft_velocity(w, object), cpv(0, 0.5), 0);
    assert_near(1 / weft_spin(w, object), moment, tolerance);
    fixture_close(w);
}

START_TEST(shapes_give_the_centre_and_the_moment) {
    const cpVect corners[] = {{0, 0}, {3, 0}, {0, 6}};
    weft_shape sensor = weft_circle(9);
    sensor.sensor = true;
    const weft_shape dumbbell[] = {box_between(-1, -1, 1, 1), box_between(4.5, -0.5, 5.5, 0.5), sensor};
    assert_mass((weft_body_def){.shape = weft_box(2, 3)}, cpvzero, cpMomentForBox(2, 2, 3), 1e-12);
    assert_mass((weft_body_def){.shape = weft_circle(3), .position = {5, 6}}, cpv(5, 6), 9, 1e-12);
    assert_mass((weft_body_def){.shape = weft_polygon(corners, 3, 0), .angle = CP_PI / 2}, cpv(-2, 1),
                cpMomentForPoly(2, 3, corners, cpv(-1, -2), 0), 1e-12);
    assert_mass((weft_body_def){.shape = weft_segment(cpv(0, 0), cpv(6, 0), 0)}, cpv(3, 0), 6, 1e-4);
    assert_mass((weft_body_def){.shapes = dumbbell, .shape_count = 3}, cpv(1, 0),
                1.6 * (8.0 / 12 + 1) + 0.4 * (2.0 / 12 + 16), 1e-12);
    assert_mass((weft_body_def){0}, cpvzero, 2, 0);
}
END_TEST

START_TEST(a_rounded_shape_weighs_as_its_area_does) {
    const cpVect corners[] = {{0, 0}, {2, 0}, {0, 1}};
    cpBody *body = cpBodyNewStatic();
    cpShape *outline = cpPolyShapeNewRaw(body, 3, corners, 0.5);
    cpShapeCacheBB(outline);
    cpVect sum = cpvzero;
    cpFloat cells = 0, squares = 0;
    for (int i = 0; i < 300 * 200; i++) {
        cpVect at = cpv(-0.495 + 0.01 * (i % 300), -0.495 + 0.01 * floor(i / 300.0));
        if (cpShapePointQuery(outline, at, NULL) < 0) {
            sum = cpvadd(sum, at);
            squares += cpvlengthsq(at);
            cells++;
        }
    }
    cpVect centre = cpvmult(sum, 1 / cells);
    assert_mass((weft_body_def){.shape = weft_polygon(corners, 3, 0.5)}, centre,
                2 * (squares / cells - cpvlengthsq(centre)), 3e-3);
    cpShapeFree(outline);
    cpBodyFree(body);
}
END_TEST

START_TEST(a_body_turns_about_its_centre_of_mass) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *bar = fixture_body(
        w, (weft_body_def){WEFT_RIGID, .shape = box_between(0, -0.1, 4, 0.1), .spin = CP_PI / 2});
    fixture_step(w, 60);
    assert_near(weft_angle(w, bar), CP_PI / 2, 1e-12);
    assert_vect_near(weft_position(w, bar), cpv(2, -2), 1e-12);
    assert_near(weft_blended_pose(w, bar, 0.5).angle, CP_PI / 2 * (1 - TICK / 2), 1e-12);
    weft_hit hit = weft_raycast(w, (weft_ray){cpv(2, 10), cpv(2, 0)});
    assert_that(hit.object == bar);
    assert_near(hit.point.y, 2, 1e-9);
    fixture_close(w);
}
END_TEST

START_TEST(a_force_acts_for_one_tick) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *disc = fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = weft_circle(1), .mass = 2});
    weft_object *upright = fixture_body(w, (weft_body_def){WEFT_RIGID, {9, 9}, .fixed_rotation = true});
    assert_ok(weft_apply_force(w, disc, cpv(60, 0), cpv(0, 1)));
    assert_ok(weft_apply_force(w, disc, cpv(60, 0), cpv(0, 0)));
    assert_ok(weft_apply_force(w, upright, cpv(60, 0), cpvzero));
    fixture_step(w, 5);
    assert_vect_near(weft_velocity(w, disc), cpv(1, 0), 1e-12);
    assert_near(weft_spin(w, disc), -1, 1e-12);
    assert_near(weft_velocity(w, upright).x, 1, 1e-12);
    assert_near(weft_spin(w, upright), 0, 0);
    fixture_close(w);
}
END_TEST

START_TEST(a_body_reads_back_as_it_can_be_set) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *first = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                         {1, 2},
                                                         {3, 4},
                                                         0.5,
                                                         box_between(0, 0, 1, 2),
                                                         .mass = 3,
                                                         .spin = 2,
                                                         .linear_damping = 0.1,
                                                         .angular_damping = 0.2,
                                                         .weightless = true});
    fixture_step(w, 10);
    assert_ok(weft_set_spin(w, first, -1));
    assert_ok(weft_set_velocity(w, first, cpv(5, 0)));
    assert_ok(weft_teleport(w, first, cpv(7, 7), 1));
    weft_body_def def;
    assert_ok(weft_get_body(w, first, &def));
    assert_that(def.kind == WEFT_RIGID && def.weightless && !def.fixed_rotation && def.spin == -1);
    def.position.y += 50;
    weft_object *second = fixture_body(w, def);
    fixture_step(w, 30);
    assert_vect_near(weft_position(w, second), cpvadd(weft_position(w, first), cpv(0, 50)), 1e-12);
    assert_near(weft_angle(w, second), weft_angle(w, first), 0);
    fixture_close(w);
}
END_TEST

START_TEST(bad_calls_are_refused_and_change_nothing) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *crate = add_crate(w, 0, 5), *floor = add_floor(w);
    weft_object *upright = fixture_body(w, (weft_body_def){WEFT_RIGID, .fixed_rotation = true});
    uint64_t before = weft_hash(w);
    refuses(STATE, "static", weft_apply_force, w, floor, cpv(1, 0), cpvzero);
    refuses(STATE, "static", weft_set_spin, w, floor, 1);
    refuses(ARGUMENT, "force", weft_apply_force, w, crate, cpv(NAN, 0), cpvzero);
    refuses(ARGUMENT, "point", weft_apply_impulse, w, crate, cpv(1, 0), cpv(0, INFINITY));
    refuses(ARGUMENT, "spin", weft_set_spin, w, crate, NAN);
    refuses(ARGUMENT, "fixed_rotation", weft_set_spin, w, upright, 1);
    refuses(LIMIT, "spin", weft_set_spin, w, crate, 2e6);
    refuses(LIMIT, "speed", weft_set_velocity, w, crate, cpv(2e6, 0));
    refuses(LIMIT, "speed", weft_apply_impulse, w, crate, cpv(0, 2e6), cpv(0, 5));
    refuses(LIMIT, "speed", weft_set_body, w, crate, &(weft_body_def){WEFT_RIGID, .velocity = {0, 2e6}});
    assert_that(weft_hash(w) == before);
    assert_that(weft_spin(w, floor) == 0 && !weft_resting(w, floor));
    fixture_close(w);
}
END_TEST

START_TEST(a_force_that_diverges_is_reported_and_harms_no_other) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *below = add_crate(w, 0, 0.5), *above = add_crate(w, 0, 1.5);
    fixture_step(w, 10);
    assert_ok(weft_apply_force(w, above, cpv(0, -1e12), cpv(0, 1.5)));
    fixture_step(w, 1);
    assert_refused(w, WEFT_ERR_LIMIT, " 3 diverged");
    step_until_resting(w, above);
    assert_vect_near(weft_position(w, below), cpv(0, 0.5), SETTLED);
    assert_vect_near(weft_position(w, above), cpv(0, 1.5), 2 * SETTLED);
    fixture_close(w);
}
END_TEST

START_TEST(a_world_in_pixels_behaves_as_one_in_metres) {
    cpVect ends[2];
    for (int i = 0; i < 2; i++) {
        cpFloat meter = i ? 64 : 1;
        weft_world *w = fixture_open((weft_world_def){.units_per_meter = meter, .gravity = {0, -10 * meter}});
        add_static(w, rough(box_between(-20 * meter, -meter, 20 * meter, 0)));
        weft_object *crate = fixture_body(
            w, (weft_body_def){WEFT_RIGID, {0, 4 * meter}, {meter, 0}, 0.4, rough(weft_box(meter, meter))});
        step_until_resting(w, crate);
        ends[i] = cpvmult(weft_position(w, crate), 1 / meter);
        fixture_close(w);
    }
    assert_vect_near(ends[1], ends[0], 1e-9);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "rigid_bodies", free_fall_is_the_sum_of_its_substeps, damping_decays_at_its_rate,
        friction_stops_a_slide_where_arithmetic_says, a_disc_rolls_down_a_slope_at_two_thirds_of_a_slide,
        a_collision_keeps_momentum_and_parts_by_elasticity, a_bouncing_ball_comes_to_rest,
        shapes_give_the_centre_and_the_moment, a_rounded_shape_weighs_as_its_area_does,
        a_body_turns_about_its_centre_of_mass, a_force_acts_for_one_tick, a_body_reads_back_as_it_can_be_set,
        bad_calls_are_refused_and_change_nothing, a_force_that_diverges_is_reported_and_harms_no_other,
        a_world_in_pixels_behaves_as_one_in_metres);
}
