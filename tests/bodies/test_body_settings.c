/* weft_edit_body, and the calls that describe a body: weft_has_body, weft_mass, weft_moment, weft_bounds. */
#include "suite.h"
#include "support/crates.h"
#include "support/saves.h"

static void edit(weft_world *w, weft_object *object, weft_body_def def) {
    assert_ok(weft_edit_body(w, object, &def));
}

START_TEST(asking_for_a_body_is_never_an_error) {
    weft_world *w = fixture_open((weft_world_def){0}), *other = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, NULL, NULL), *alien = fixture_body(other, (weft_body_def){0});
    ck_assert(!weft_has_body(w, object) && !weft_has_body(w, NULL) && !weft_has_body(NULL, object));
    weft_layer *before = weft_fork(w);
    assert_ok(weft_set_body(w, object, &(weft_body_def){0}));
    ck_assert(weft_has_body(w, object) && !weft_has_body(w, alien));
    weft_layer *base = weft_enter(w, before);
    ck_assert(!weft_has_body(w, object));
    assert_ok(weft_drop(w, weft_enter(w, base)));
    assert_ok(weft_destroy(w, object));
    fixture_step(w, 1);
    ck_assert(weft_has_body(w, fixture_body(w, (weft_body_def){0})) && !weft_has_body(w, object));
    ck_assert_int_eq(weft_last_status(), WEFT_OK);
    fixture_close(other);
    fixture_close(w);
}
END_TEST

START_TEST(the_moment_follows_the_mass_and_the_shapes) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *plank =
        fixture_body(w, (weft_body_def){.kind = WEFT_RIGID, .mass = 6, .shape = box_between(10, 0, 14, 2)});
    ck_assert(weft_mass(w, plank) == 6);
    assert_near(weft_moment(w, plank), 6 * (16 + 4) / 12.0, 1e-5);
    assert_that(weft_add_shape(w, plank, box_between(14, 0, 18, 2)) == 1);
    assert_near(weft_moment(w, plank), 6 * (64 + 4) / 12.0, 1e-5);
    assert_ok(weft_remove_shape(w, plank, 0));
    assert_ok(weft_set_shape(w, plank, 1, weft_circle(3)));
    edit(w, plank, (weft_body_def){.mass = 2});
    assert_near(weft_moment(w, plank), 2 * 9 / 2.0, 1e-5);
    assert_ok(weft_apply_impulse(w, plank, cpv(0, 18), cpv(1, 0)));
    assert_vect_near(weft_velocity(w, plank), cpv(0, 9), 1e-5);
    assert_near(weft_spin(w, plank), 2, 1e-5);

    edit(w, plank, (weft_body_def){.fixed_rotation = true});
    ck_assert(weft_mass(w, plank) == 1 && isinf(weft_moment(w, plank)) && weft_spin(w, plank) == 0);
    edit(w, plank, (weft_body_def){0});
    assert_near(weft_moment(w, plank), 9 / 2.0, 1e-5);
    for (weft_body_kind kind = WEFT_LAZY; kind <= WEFT_STATIC; kind++) {
        weft_object *stiff =
            fixture_body(w, (weft_body_def){.kind = kind, .mass = 3, .shape = weft_circle(1)});
        ck_assert(weft_mass(w, stiff) == 3 && isinf(weft_moment(w, stiff)));
    }
    fixture_close(w);
}
END_TEST

START_TEST(bounds_hold_radii_and_sensors_and_are_a_point_without_shapes) {
    weft_world *w = fixture_open((weft_world_def){.dt = 0.5});
    weft_object *object = fixture_body(w, (weft_body_def){.position = {1, 2}, .velocity = {2, 0}});
    fixture_step(w, 3);
    cpBB b = weft_bounds(w, object);
    ck_assert(b.l == 4 && b.b == 2 && b.r == 4 && b.t == 2);
    weft_add_shape(w, object, weft_segment(cpv(1, 1), cpv(3, 2), 0.5));
    b = weft_bounds(w, object);
    ck_assert(b.l == 4.5 && b.b == 2.5 && b.r == 7.5 && b.t == 4.5);
    weft_add_shape(w, object, (weft_shape){WEFT_CIRCLE, .radius = 2, .sensor = true});
    b = weft_bounds(w, object);
    ck_assert(b.l == 2 && b.b == 0 && b.r == 7.5 && b.t == 4.5);
    fixture_close(w);
}
END_TEST

START_TEST(an_edit_takes_the_settings_and_nothing_else) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = fixture_body(
        w, (weft_body_def){WEFT_RIGID, {1, 2}, {3, 4}, .angle = 0.5, .spin = 6, .shape = weft_circle(1)});
    edit(w, object,
         (weft_body_def){WEFT_STATIC,
                         {NAN, 9},
                         {9, 9},
                         .angle = 9,
                         .spin = 9,
                         .shape_count = -1,
                         .mass = 7,
                         .linear_damping = 0.25,
                         .angular_damping = 0.75,
                         .weightless = true});
    weft_body_def got;
    assert_ok(weft_get_body(w, object, &got));
    ck_assert(got.kind == WEFT_RIGID && cpveql(got.position, cpv(1, 2)) && cpveql(got.velocity, cpv(3, 4)));
    ck_assert(got.angle == 0.5 && got.spin == 6 && got.shape.radius == 1);
    ck_assert(got.mass == 7 && got.linear_damping == 0.25 && got.angular_damping == 0.75 && got.weightless);
    fixture_close(w);
}
END_TEST

START_TEST(weight_and_damping_act_from_the_next_step) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *ball = add_rigid(w, weft_circle(1), cpvzero, cpvzero);
    fixture_step(w, 30);
    edit(w, ball, (weft_body_def){.weightless = true});
    fixture_step(w, 30);
    assert_near(weft_velocity(w, ball).y, -GRAVITY / 2, 1e-4);
    edit(w, ball, (weft_body_def){.weightless = true, .linear_damping = 1});
    fixture_step(w, 60);
    assert_near(weft_velocity(w, ball).y, -GRAVITY / 2 * exp(-1), 0.03);
    fixture_close(w);
}
END_TEST

START_TEST(setting_what_a_body_has_neither_wakes_nor_changes_it) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *crate = add_crate(w, 0, 0.5);
    step_until_resting(w, crate);
    uint64_t hash = weft_hash(w);
    weft_body_def def;
    assert_ok(weft_get_body(w, crate, &def));
    edit(w, crate, def);
    ck_assert(weft_resting(w, crate) && weft_hash(w) == hash);
    def.mass *= 2;
    edit(w, crate, def);
    ck_assert(!weft_resting(w, crate) && weft_hash(w) != hash);
    ck_assert_int_eq(step_counting(w, 60, WEFT_BUMP, NULL), 0);
    fixture_close(w);
}
END_TEST

START_TEST(a_predicted_contact_gets_the_response_that_the_body_has_by_then) {
    const cpVect after[] = {[WEFT_STOP] = {0, 0},
                            [WEFT_BOUNCE] = {-2, 1},
                            [WEFT_SLIDE] = {0, 1},
                            [WEFT_PASS] = {2, 1},
                            [WEFT_PUSH] = {2, 1}};
    for (weft_response from = WEFT_STOP; from <= WEFT_PUSH; from++) {
        for (weft_response to = WEFT_STOP; to <= WEFT_PUSH; to++) {
            weft_world *w = fixture_open((weft_world_def){0});
            add_static(w, box_between(3, -50, 4, 50));
            weft_object *ball = fixture_body(
                w, (weft_body_def){.velocity = {2, 1}, .shape = weft_circle(1), .on_bump = from});
            fixture_step(w, 50);
            edit(w, ball, (weft_body_def){.on_bump = to});
            weft_event heard;
            ck_assert_int_eq(step_counting(w, 70, to == WEFT_PASS ? WEFT_ENTER : WEFT_BUMP, &heard), 1);
            assert_near(heard.time, 1, 1e-9);
            assert_vect_near(weft_position(w, ball), cpvadd(cpv(2, 1), after[to]), 1e-9);
            fixture_close(w);
        }
    }
}
END_TEST

START_TEST(a_bounce_goes_by_the_edited_mass) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_body_def ball = {.velocity = {4, 0}, .shape = weft_circle(1), .on_bump = WEFT_BOUNCE};
    weft_object *heavy = fixture_body(w, ball);
    ball.position = cpv(4, 0);
    ball.velocity = cpvzero;
    weft_object *light = fixture_body(w, ball);
    fixture_step(w, 10);
    ball.mass = 3;
    edit(w, heavy, ball);
    fixture_step(w, 50);
    assert_vect_near(weft_velocity(w, heavy), cpv(2, 0), 1e-12);
    assert_vect_near(weft_velocity(w, light), cpv(6, 0), 1e-12);
    fixture_close(w);
}
END_TEST

START_TEST(a_body_that_turns_solid_inside_a_wall_hears_leave) {
    weft_world *w = fixture_open((weft_world_def){0});
    add_static(w, weft_box(4, 4));
    weft_object *ghost = fixture_body(w, (weft_body_def){.shape = weft_circle(1), .on_bump = WEFT_PASS});
    ck_assert_int_eq(step_counting(w, 3, WEFT_ENTER, NULL), 1);
    edit(w, ghost, (weft_body_def){.on_bump = WEFT_STOP});
    ck_assert_int_eq(step_counting(w, 3, WEFT_LEAVE, NULL), 1);
    edit(w, ghost, (weft_body_def){.on_bump = WEFT_PASS});
    ck_assert_int_eq(step_counting(w, 3, WEFT_ENTER, NULL), 1);
    fixture_close(w);
}
END_TEST

/* The plough pushes the crate at 1 m/s. Only STOP and SLIDE are carried, so any other response starts from
 * the crate's own velocity, which is zero. */
START_TEST(a_pushed_body_is_let_go_when_its_response_is_not_to_be_carried) {
    const cpFloat speeds[] = {
        [WEFT_STOP] = 1, [WEFT_BOUNCE] = 2, [WEFT_SLIDE] = 1, [WEFT_PASS] = 0, [WEFT_PUSH] = 0};
    for (weft_response to = WEFT_STOP; to <= WEFT_PUSH; to++) {
        weft_world *w = fixture_open((weft_world_def){0}), *loaded = fixture_open((weft_world_def){0});
        fixture_body(w, (weft_body_def){.velocity = {1, 0}, .shape = weft_box(1, 4), .on_bump = WEFT_PUSH});
        weft_object *crate = fixture_body(w, (weft_body_def){.position = {1.2, 0}, .shape = weft_box(1, 1)});
        fixture_step(w, 30);
        edit(w, crate, (weft_body_def){.on_bump = to});
        copy_by_saving(w, loaded, NULL, 0);
        fixture_step(w, 30);
        fixture_step(loaded, 30);
        assert_vect_near(weft_position(w, crate), cpv(1.5 + speeds[to] / 2, 0), 1e-5);
        ck_assert_uint_eq(weft_hash(loaded), weft_hash(w));
        fixture_close(loaded);
        fixture_close(w);
    }
}
END_TEST

/* A STOP body that nothing pushes cannot shove another. */
START_TEST(a_pusher_that_ceases_to_be_one_lets_go) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *plough =
        fixture_body(w, (weft_body_def){.velocity = {1, 0}, .shape = weft_box(1, 4), .on_bump = WEFT_PUSH});
    weft_object *crate = fixture_body(w, (weft_body_def){.position = {1.2, 0}, .shape = weft_box(1, 1)});
    fixture_step(w, 30);
    edit(w, plough, (weft_body_def){.on_bump = WEFT_STOP});
    fixture_step(w, 30);
    assert_vect_near(weft_position(w, plough), cpv(0.5, 0), 1e-5);
    assert_vect_near(weft_position(w, crate), cpv(1.5, 0), 1e-5);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("body settings", asking_for_a_body_is_never_an_error,
                    the_moment_follows_the_mass_and_the_shapes,
                    bounds_hold_radii_and_sensors_and_are_a_point_without_shapes,
                    an_edit_takes_the_settings_and_nothing_else, weight_and_damping_act_from_the_next_step,
                    setting_what_a_body_has_neither_wakes_nor_changes_it,
                    a_predicted_contact_gets_the_response_that_the_body_has_by_then,
                    a_bounce_goes_by_the_edited_mass, a_body_that_turns_solid_inside_a_wall_hears_leave,
                    a_pushed_body_is_let_go_when_its_response_is_not_to_be_carried,
                    a_pusher_that_ceases_to_be_one_lets_go);
}
