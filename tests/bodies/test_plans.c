#include "suite.h"
#include "support/actors.h"

#include <math.h>

/* A quarter of a second, so that times and places are exact. */
static weft_world *open_slow_world(void) {
    return fixture_open((weft_world_def){.dt = 0.25});
}

static weft_object *spawn_walker(weft_world *w, const weft_type *type, actor data) {
    weft_object *object = spawn_actor(w, type, data);
    assert_ok(weft_set_body(w, object, &(weft_body_def){.shape = weft_circle(0.5)}));
    return object;
}

START_TEST(a_position_is_a_closed_form_however_long_the_plan) {
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_step(w, 7);
    cpVect origin = {0.1, -0.2};
    cpVect velocity = {1.7, 0.3};
    weft_object *object = fixture_body(
        w, (weft_body_def){.position = origin, .velocity = velocity, .angle = 2, .shape = weft_box(1, 1)});
    for (int seconds = 100; seconds <= 1000; seconds += 100) {
        fixture_step(w, 6000);
        cpVect expected = cpvadd(origin, cpvmult(velocity, seconds));
        assert_vect_near(weft_position(w, object), expected, 1e-12);
        ck_assert_ptr_eq(weft_nearest(w, expected, 0, (weft_scope){0}).object, object);
    }
    assert_vect_near(weft_velocity(w, object), velocity, 0);
    assert_near(weft_angle(w, object), 2, 0);
    fixture_close(w);
}
END_TEST

START_TEST(reading_and_setting_the_same_velocity_change_nothing) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = fixture_body(w, (weft_body_def){.velocity = {0.7, 0.1}, .shape = weft_circle(1)});
    weft_layer *untouched = weft_fork(w);
    for (int i = 0; i < 100; i++) {
        weft_position(w, object);
        assert_ok(weft_set_velocity(w, object, weft_velocity(w, object)));
        fixture_step(w, 1);
    }
    uint64_t hash = weft_hash(w);
    weft_enter(w, untouched);
    fixture_step(w, 100);
    ck_assert_uint_eq(weft_hash(w), hash);
    fixture_close(w);
}
END_TEST

START_TEST(a_new_velocity_starts_from_where_the_body_is) {
    weft_world *w = open_slow_world();
    weft_object *object = fixture_body(w, (weft_body_def){.velocity = {4, 0}});
    fixture_step(w, 3);
    assert_ok(weft_set_velocity(w, object, cpv(0, -8)));
    assert_vect_near(weft_position(w, object), cpv(3, 0), 0);
    fixture_step(w, 2);
    assert_vect_near(weft_position(w, object), cpv(3, -4), 0);
    assert_ok(weft_teleport(w, object, cpv(10, 10), 1));
    fixture_step(w, 1);
    assert_vect_near(weft_position(w, object), cpv(10, 8), 0);
    assert_near(weft_angle(w, object), 1, 0);
    fixture_close(w);
}
END_TEST

SCRIPT(traveller) {
    weft_event event = weft_go_to(w, me->place, 4);
    note_event(w, event);
    if (event.kind == WEFT_ARRIVED) {
        assert_vect_near(event.point, me->place, 0);
        assert_near(event.time, cpvlength(me->place) / 4, 1e-12);
    }
    for (;;)
        note_event(w, weft_wait(w, WEFT_FOREVER));
}

START_TEST(go_to_sleeps_all_the_way_and_ends_exactly_at_its_target) {
    weft_world *w = open_slow_world();
    cpVect target = {3.3, 4.4};
    weft_object *object = spawn_walker(w, &traveller, (actor){.place = target});
    fixture_step(w, 1);
    assert_ok(weft_send(w, object, (weft_message){.code = 1}));
    for (int tick = 2; tick <= 6; tick++) {
        fixture_step(w, 1);
        ck_assert_uint_eq(weft_get_stats(w).resumed, 0);
        assert_vect_near(weft_position(w, object), cpvmult(cpv(0.6, 0.8), fmin(tick, 5.5)), 1e-12);
    }
    fixture_step(w, 3);
    assert_notes(w, "ARRIVED@6 MESSAGE1@6");
    assert_vect_near(weft_position(w, object), target, 0);
    assert_vect_near(weft_velocity(w, object), cpvzero, 0);
    fixture_close(w);
}
END_TEST

START_TEST(a_move_that_ends_with_a_tick_is_heard_in_the_next) {
    weft_world *w = open_slow_world();
    spawn_walker(w, &traveller, (actor){.place = {3, 0}});
    fixture_step(w, 6);
    assert_notes(w, "ARRIVED@3");
    fixture_close(w);
}
END_TEST

SCRIPT(homebody) {
    for (;;)
        me->number += weft_go_to(w, cpvzero, 1).kind == WEFT_ARRIVED;
}

START_TEST(a_move_of_no_length_arrives_and_cannot_hang_the_tick) {
    weft_world *w = open_slow_world();
    weft_object *object = spawn_walker(w, &homebody, (actor){0});
    fixture_step(w, 4);
    ck_assert_int_eq(read_actor(w, object)->number, 3);
    assert_vect_near(weft_position(w, object), cpvzero, 0);
    fixture_close(w);
}
END_TEST

START_TEST(random_moves_end_exactly_and_on_time) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = spawn_walker(w, &inert, (actor){0});
    dice d = {5};
    for (int i = 0; i < 300; i++) {
        cpVect target = dice_point(&d, i % 2 ? 10 : 1e6);
        cpFloat ticks = dice_between(&d, 0.01, 40);
        cpFloat speed = cpvdist(weft_position(w, object), target) / ticks * 60;
        assert_ok(weft_move_to(w, object, target, speed));
        fixture_step(w, (int)ticks);
        assert_near(cpvlength(weft_velocity(w, object)), speed, speed * 1e-9);
        fixture_step(w, 1);
        assert_vect_near(weft_position(w, object), target, 0);
        assert_vect_near(weft_velocity(w, object), cpvzero, 0);
    }
    fixture_close(w);
}
END_TEST

typedef enum meddling { BY_VELOCITY, BY_MOVE, BY_TELEPORT, BY_NEW_BODY, BY_NO_BODY, MEDDLINGS } meddling;

static void meddle(weft_world *w, weft_object *object, meddling how) {
    weft_body_def body = {.position = {0, 9}};
    if (how == BY_VELOCITY)
        assert_ok(weft_set_velocity(w, object, cpvzero));
    else if (how == BY_MOVE)
        assert_ok(weft_move_to(w, object, cpv(2, 1000), 1));
    else if (how == BY_TELEPORT)
        assert_ok(weft_teleport(w, object, body.position, 0));
    else
        assert_ok(weft_set_body(w, object, how == BY_NEW_BODY ? &body : NULL));
}

START_TEST(whatever_replaces_a_move_interrupts_it) {
    for (meddling how = 0; how < MEDDLINGS; how++) {
        weft_world *w = open_slow_world();
        weft_object *object = spawn_walker(w, &traveller, (actor){.place = {5, 0}});
        fixture_step(w, 2);
        meddle(w, object, how);
        fixture_step(w, 10);
        assert_notes(w, "INTERRUPTED@2");
        if (how == BY_TELEPORT)
            assert_vect_near(weft_position(w, object), cpv(0, 9), 0);
        fixture_close(w);
    }
}
END_TEST

SCRIPT(ditherer) {
    assert_ok(weft_move_to(w, self, cpv(5, 0), 4));
    weft_yield(w);
    meddle(w, self, (meddling)me->number);
    note_event(w, weft_wait(w, 8));
}

START_TEST(an_object_does_not_interrupt_itself) {
    for (meddling how = 0; how < MEDDLINGS; how++) {
        weft_world *w = open_slow_world();
        spawn_walker(w, &ditherer, (actor){.number = how});
        fixture_step(w, 10);
        assert_notes(w, "TIMER@9");
        fixture_close(w);
    }
}
END_TEST

SCRIPT(forgetful) {
    assert_ok(weft_move_to(w, self, cpv(2, 0), 4));
    weft_sleep(w, 4);
    assert_ok(weft_move_to(w, self, cpv(2, 3), 4));
    for (;;)
        note_event(w, weft_wait(w, WEFT_FOREVER));
}

START_TEST(a_new_move_withdraws_the_older_ones_ending) {
    for (int interrupted = 0; interrupted < 2; interrupted++) {
        weft_world *w = open_slow_world();
        weft_object *object = spawn_walker(w, &forgetful, (actor){0});
        fixture_step(w, 1);
        if (interrupted)
            assert_ok(weft_teleport(w, object, cpv(2, 0), 0));
        assert_ok(weft_send(w, object, (weft_message){.code = 1}));
        fixture_step(w, 10);
        assert_notes(w, "MESSAGE1@4 ARRIVED@7");
        fixture_close(w);
    }
}
END_TEST

START_TEST(think_hears_its_arrival) {
    weft_world *w = open_slow_world();
    assert_ok(weft_move_to(w, spawn_walker(w, &listening_thinker, (actor){0}), cpv(0, 1.5), 4));
    fixture_step(w, 5);
    assert_notes(w, "ARRIVED@2");
    fixture_close(w);
}
END_TEST

START_TEST(a_blended_pose_follows_motion_but_not_a_teleport) {
    weft_world *w = open_slow_world();
    weft_object *object = fixture_body(w, (weft_body_def){.velocity = {4, 0}});
    fixture_step(w, 3);
    for (int quarter = 0; quarter <= 4; quarter++)
        assert_vect_near(weft_blended_pose(w, object, quarter / 4.0).position, cpv(2 + quarter / 4.0, 0),
                         1e-12);
    assert_ok(weft_set_velocity(w, object, cpv(0, 40)));
    assert_vect_near(weft_blended_pose(w, object, 0).position, cpv(2, 0), 1e-12);
    assert_ok(weft_teleport(w, object, cpv(50, 0), 1));
    assert_vect_near(weft_blended_pose(w, object, 0.5).position, cpv(50, 0), 0);
    assert_near(weft_blended_pose(w, object, 0.5).angle, 1, 0);
    fixture_close(w);
}
END_TEST

START_TEST(get_body_gives_what_set_body_takes) {
    weft_world *w = open_slow_world();
    cpVect corners[] = {{0, 0}, {2, 0}, {0, 2}};
    weft_shape shapes[] = {weft_polygon(corners, 3, 0.25), weft_segment(cpv(5, 0), cpv(6, 0), 0.5)};
    shapes[1].sensor = true;
    shapes[1].filter = (weft_filter){3, 4, 8};
    weft_object *object = fixture_body(
        w, (weft_body_def){
               .velocity = {4, 0}, .shapes = shapes, .shape_count = 2, .on_bump = WEFT_SLIDE, .mass = 3});
    corners[1] = cpv(NAN, NAN);
    fixture_step(w, 2);
    for (int i = 0; i < 2; i++) {
        weft_body_def body;
        assert_ok(weft_get_body(w, object, &body));
        assert_vect_near(body.position, cpv(2, 0), 0);
        assert_vect_near(body.velocity, cpv(4, 0), 0);
        ck_assert(body.kind == WEFT_LAZY && body.on_bump == WEFT_SLIDE && body.mass == 3 &&
                  body.shape_count == 2);
        ck_assert(body.shapes[0].vertex_count == 3 && body.shapes[0].radius == 0.25);
        assert_near(fabs(cpAreaForPoly(3, body.shapes[0].vertices, 0)), 2, 0);
        ck_assert(body.shapes[1].sensor && body.shapes[1].filter.ignores == 8 && body.shapes[1].b.x == 6);
        assert_ok(weft_set_body(w, object, &body));
    }
    assert_near(weft_raycast(w, (weft_ray){.from = {3, -1}, .to = {3, 1}}).distance, 0.75, 1e-12);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "plans", a_position_is_a_closed_form_however_long_the_plan,
        reading_and_setting_the_same_velocity_change_nothing, a_new_velocity_starts_from_where_the_body_is,
        go_to_sleeps_all_the_way_and_ends_exactly_at_its_target,
        a_move_that_ends_with_a_tick_is_heard_in_the_next,
        a_move_of_no_length_arrives_and_cannot_hang_the_tick, random_moves_end_exactly_and_on_time,
        whatever_replaces_a_move_interrupts_it, an_object_does_not_interrupt_itself,
        a_new_move_withdraws_the_older_ones_ending, think_hears_its_arrival,
        a_blended_pose_follows_motion_but_not_a_teleport, get_body_gives_what_set_body_takes);
}
