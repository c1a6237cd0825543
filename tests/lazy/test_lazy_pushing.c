/* Bodies that are pushed go along while they are pushed, and no longer. */
#include "suite.h"
#include "support/stage.h"

#define LIFT figure_box(cpv(-2, -1), cpv(2, 0))

static weft_response passive(const stage *s) {
    return s->hosted ? WEFT_SLIDE : WEFT_STOP;
}

START_TEST(a_rider_stops_when_its_lift_arrives) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *lift = stage_mover(s, LIFT, cpvzero, cpvzero, WEFT_PUSH);
    weft_object *rider = stage_mover(s, CRATE, cpv(0, 1), cpvzero, passive(s));
    assert_ok(weft_move_to(s->w, lift, stage_point(s, cpv(0, 3.01)), 2 * s->scale));
    stage_step(s, 60);
    assert_motion(s, rider, cpv(0, 2.5), cpv(0, 2));
    stage_step(s, 60);
    assert_motion(s, rider, cpv(0, 3.51), cpvzero);
    assert_that(s->event_count == 1);
    stage_close(s);
}
END_TEST

START_TEST(a_rider_follows_every_change_of_its_lift) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int change = 0; change < 7; change++) {
        weft_object *lift = stage_mover(s, LIFT, cpvzero, cpv(0, 2), WEFT_PUSH);
        weft_object *rider = stage_mover(s, BALL, cpv(0, 0.5), cpvzero, passive(s));
        stage_step(s, 60);
        const cpFloat speeds[] = {5, 1, 0, -3};
        if (change < 4)
            stage_set_velocity(s, lift, cpv(0, speeds[change]));
        else if (change == 4)
            assert_ok(weft_teleport(s->w, lift, stage_point(s, cpv(30, 0)), 0));
        else if (change == 5)
            assert_ok(weft_set_body(s->w, lift, NULL));
        else
            assert_ok(weft_destroy(s->w, lift));
        stage_step(s, 60);
        cpFloat speed = change < 2 ? speeds[change] : 0;
        assert_motion(s, rider, cpv(0, 2.5 + speed), cpv(0, speed));
        assert_ok(weft_destroy(s->w, rider));
        weft_destroy(s->w, lift);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_rider_is_let_go_at_the_edge) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_mover(s, LIFT, cpvzero, cpv(0, 2), WEFT_PUSH);
    weft_object *walker = stage_mover(s, CRATE, cpv(0.02, 0.5), cpv(4, 0), WEFT_SLIDE);
    stage_mover(s, LIFT, cpv(-20, 0), cpv(-4, 2), WEFT_PUSH);
    weft_object *stander = stage_mover(s, CRATE, cpv(-19.98, 0.5), cpvzero, passive(s));
    stage_step(s, 120);
    assert_vect_near(stage_position(s, walker), cpv(8.02, 1.74), 1e-5);
    assert_vect_near(stage_velocity(s, walker), cpv(4, 0), 1e-6);
    assert_vect_near(stage_position(s, stander), cpv(-19.98, 1.74), 1e-5);
    assert_vect_near(stage_velocity(s, stander), cpvzero, 1e-6);
    stage_close(s);
}
END_TEST

START_TEST(a_push_goes_down_a_row_and_ends_for_all_at_once) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *row[12];
    for (int i = 11; i >= 0; i--)
        row[i] = stage_mover(s, CRATE, cpv(1.1 * (i + 1), 0), cpvzero, passive(s));
    weft_object *ram = stage_mover(s, CRATE, cpvzero, cpvzero, WEFT_PUSH);
    assert_ok(weft_move_to(s->w, ram, stage_point(s, cpv(5, 0)), 3.3 * s->scale));
    stage_step(s, 120);
    for (int i = 0; i < 12; i++)
        assert_motion(s, row[i], cpv(6 + i, 0), cpvzero);
    stage_close(s);
}
END_TEST

START_TEST(a_ball_that_is_pushed_aside_stays_near) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_mover(s, BALL, cpv(-3, 0), cpv(3, 0), WEFT_PUSH);
    weft_object *ball = stage_mover(s, BALL, cpv(0, 0.5), cpvzero, passive(s));
    stage_step(s, 300);
    cpVect at = stage_position(s, ball);
    assert_that(at.y > 1 - 1e-5 && at.y < 1.2 && at.x < 2);
    assert_vect_near(stage_velocity(s, ball), cpvzero, 1e-6);
    stage_close(s);
}
END_TEST

START_TEST(a_pushed_slider_goes_along_a_wall_that_it_meets) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_segment(cpv(-10, -10), cpv(20, 20), 0));
    stage_mover(s, figure_box(cpv(-30, -1), cpv(30, 0)), cpv(0, -3), cpv(0, 2), WEFT_PUSH);
    weft_object *crate = stage_mover(s, CRATE, cpv(1, -2.5), cpvzero, WEFT_SLIDE);
    stage_step(s, 180);
    assert_vect_near(stage_position(s, crate), cpv(4.5, 3.5), 1e-5);
    stage_close(s);
}
END_TEST

START_TEST(a_body_that_is_crushed_hears_it_and_is_overlapped) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(3, -5), cpv(4, 5)));
    for (weft_response response = WEFT_STOP; response <= WEFT_SLIDE; response++) {
        weft_object *victim = stage_mover(s, CRATE, cpv(2, 0), cpvzero, response);
        weft_object *press =
            stage_mover(s, figure_box(cpv(-2, -3), cpv(0, 3)), cpvzero, cpv(2, 0), WEFT_PUSH);
        stage_step(s, 80);
        assert_that(stage_count(s, WEFT_BUMP) >= 2);
        /* A bouncer rattles in the closing gap, and uses up its blocks just short of the wall. */
        assert_near(stage_position(s, victim).x, 2.5, response == WEFT_BOUNCE ? 0.05 : 1e-6);
        for (int tick = 0; tick < 160; tick++) {
            fixture_step(s->w, 1);
            assert_that(stage_position(s, victim).x < 2.5 + 1e-5);
        }
        assert_motion(s, press, cpv(8, 0), cpv(2, 0));
        assert_vect_near(stage_velocity(s, victim), cpvzero, 1e-6);
        assert_ok(weft_destroy(s->w, victim));
        assert_ok(weft_destroy(s->w, press));
        stage_forget(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_character_under_gravity_rides_a_lift_and_jumps_off) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_mover(s, LIFT, cpvzero, cpv(0, 2), WEFT_PUSH);
    weft_object *hero = stage_mover(s, CRATE, cpv(-1, 0.5), cpvzero, WEFT_SLIDE);
    for (int tick = 0; tick < 60; tick++) {
        stage_set_velocity(s, hero, cpv(1, stage_velocity(s, hero).y - 0.5));
        fixture_step(s->w, 1);
    }
    assert_vect_near(stage_position(s, hero), cpv(0, 2.5), 100 * s->slack);
    stage_set_velocity(s, hero, cpv(0, 9));
    stage_step(s, 60);
    assert_vect_near(stage_position(s, hero), cpv(0, 11.5), 100 * s->slack);
    stage_close(s);
}
END_TEST

START_TEST(a_stack_under_gravity_rides_a_lift_up_and_down) {
    enum { HEIGHT = 20 };
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *lift = stage_mover(s, LIFT, cpvzero, cpv(0, 2), WEFT_PUSH), *stack[HEIGHT];
    for (int i = 0; i < HEIGHT; i++)
        stack[i * 7 % HEIGHT] = stage_mover(s, CRATE, cpv(0, 0.5 + i * 7 % HEIGHT), cpvzero, WEFT_SLIDE);
    for (int tick = 0; tick < 120; tick++) {
        stage_set_velocity(s, lift, cpv(0, tick / 30 % 2 ? -1 : 2));
        for (int i = 0; i < HEIGHT; i++)
            stage_set_velocity(s, stack[i], cpv(0, stage_velocity(s, stack[i]).y - 0.5));
        fixture_step(s->w, 1);
    }
    for (int i = 0; i < HEIGHT; i++)
        assert_vect_near(stage_position(s, stack[i]), cpv(0, 1.5 + i), 1e-5);
    stage_close(s);
}
END_TEST

START_TEST(a_row_that_is_pushed_along_a_floor_under_gravity_keeps_together) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int x = 0; x < 20; x++)
        stage_prop(s, figure_box(cpv(x, -1.5), cpv(x + 1, -0.5)));
    stage_mover(s, CRATE, cpvzero, cpv(3, 0), WEFT_PUSH);
    weft_object *row[10];
    for (int i = 0; i < 10; i++)
        row[i] = stage_mover(s, CRATE, cpv(1 + 1.25 * i, 0), cpvzero, passive(s));
    for (int tick = 0; tick < 120; tick++) {
        for (int i = 0; i < 10; i++)
            stage_set_velocity(s, row[i], cpv(0, -1));
        fixture_step(s->w, 1);
    }
    for (int i = 0; i < 10; i++)
        assert_vect_near(stage_position(s, row[i]), cpv(7 + i, 0), 1e-5);
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_rider_stops_when_its_lift_arrives,
                                  a_rider_follows_every_change_of_its_lift,
                                  a_rider_is_let_go_at_the_edge,
                                  a_stack_under_gravity_rides_a_lift_up_and_down,
                                  a_row_that_is_pushed_along_a_floor_under_gravity_keeps_together,
                                  a_push_goes_down_a_row_and_ends_for_all_at_once,
                                  a_ball_that_is_pushed_aside_stays_near,
                                  a_pushed_slider_goes_along_a_wall_that_it_meets,
                                  a_body_that_is_crushed_hears_it_and_is_overlapped,
                                  a_character_under_gravity_rides_a_lift_and_jumps_off};
    return stage_suite("lazy pushing", tests, COUNT_OF(tests));
}
