/* What lazy bodies do when they meet, in every frame of support/stage.h. */
#include "suite.h"
#include "support/stage.h"

#include <math.h>

/* Each reaches from x -0.5 to 0.5, and does so at y 0. */
static figure unit_wide(int kind) {
    figure rounded = figure_box(cpv(-0.25, -1), cpv(0.25, 1));
    rounded.radius = 0.25;
    const figure shapes[] = {CRATE, BALL, figure_segment(cpv(0, -1), cpv(0, 1), 0.5), rounded};
    return shapes[kind % 4];
}

START_TEST(a_bullet_bounces_off_a_thin_wall) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *bullet = stage_mover(s, figure_circle(cpvzero, 0.1), cpvzero, cpv(600, 0), WEFT_BOUNCE);
    prop wall = stage_prop(s, figure_box(cpv(7, -5), cpv(7.2, 5)));
    stage_step(s, 1);
    weft_event bump = stage_event(s, WEFT_BUMP, 0);
    assert_that(s->event_count == 1 && bump.object == bullet);
    assert_that(bump.other == wall.object && bump.shape == wall.shape);
    assert_near(bump.time, 0.0115, s->slack);
    assert_near(bump.speed, 600, s->slack);
    assert_vect_near(bump.point, cpv(7, 0), s->slack);
    assert_vect_near(bump.normal, cpv(-1, 0), s->slack);
    assert_motion(s, bullet, cpv(3.8, 0), cpv(-600, 0));
    stage_close(s);
}
END_TEST

START_TEST(each_response_meets_a_wall_in_its_own_way) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, _i % 3 ? figure_box(cpv(5, -90), cpv(6, 90)) : figure_segment(cpv(5, -90), cpv(5, 90), 0));
    const cpVect after[] = {[WEFT_STOP] = {0, 0},
                            [WEFT_BOUNCE] = {-10, 2},
                            [WEFT_SLIDE] = {0, 2},
                            [WEFT_PASS] = {10, 2},
                            [WEFT_PUSH] = {10, 2}};
    for (weft_response response = WEFT_STOP; response <= WEFT_PUSH; response++)
        for (int kind = 0; kind < 4; kind++) {
            weft_object *body = stage_mover(s, unit_wide(kind), cpv(0.4, 0), cpv(10, 2), response);
            stage_step(s, 60);
            assert_motion(s, body, cpvadd(cpv(4.5, 0.82), cpvmult(after[response], 0.59)), after[response]);
            assert_that(stage_count(s, WEFT_BUMP) == (response != WEFT_PASS));
            assert_that(stage_count(s, WEFT_ENTER) == (response == WEFT_PASS));
            assert_that(stage_count(s, WEFT_LEAVE) == (response == WEFT_PASS));
            assert_ok(weft_destroy(s->w, body));
            stage_forget(s);
        }
    stage_close(s);
}
END_TEST

/* The first comes at 3 and the second at -1. Each pair of speeds is theirs afterwards. */
START_TEST(every_pair_of_responses_meets_head_on) {
    const struct {
        weft_response first, second;
        cpFloat speeds[2];
    } pairs[] = {{WEFT_STOP, WEFT_STOP, {0, 0}},     {WEFT_STOP, WEFT_SLIDE, {0, 0}},
                 {WEFT_SLIDE, WEFT_SLIDE, {0, 0}},   {WEFT_BOUNCE, WEFT_STOP, {-5, 0}},
                 {WEFT_BOUNCE, WEFT_SLIDE, {-5, 0}}, {WEFT_BOUNCE, WEFT_BOUNCE, {-1, 3}},
                 {WEFT_PUSH, WEFT_STOP, {3, 3}},     {WEFT_PUSH, WEFT_SLIDE, {3, 3}},
                 {WEFT_PUSH, WEFT_BOUNCE, {3, 7}},   {WEFT_PUSH, WEFT_PUSH, {3, -1}},
                 {WEFT_PASS, WEFT_STOP, {3, -1}},    {WEFT_PASS, WEFT_BOUNCE, {3, -1}},
                 {WEFT_PASS, WEFT_SLIDE, {3, -1}},   {WEFT_PASS, WEFT_PASS, {3, -1}},
                 {WEFT_PASS, WEFT_PUSH, {3, -1}}};
    stage *s = stage_open(_i, (weft_world_def){0});
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        weft_object *both[2];
        both[s->hosted] = weft_spawn(s->w, NULL, NULL);
        both[!s->hosted] = weft_spawn(s->w, NULL, NULL);
        stage_body_for(
            s, both[0], CRATE,
            (weft_body_def){.position = {-1.73, 0}, .velocity = {3, 0}, .on_bump = pairs[i].first});
        stage_body_for(
            s, both[1], unit_wide((int)i + _i / 4),
            (weft_body_def){.position = {0.91, 0}, .velocity = {-1, 0}, .on_bump = pairs[i].second});
        stage_step(s, 60);
        for (int j = 0; j < 2; j++) {
            cpFloat speed = pairs[i].speeds[j];
            assert_motion(s, both[j], cpv(j - 0.5 + 0.59 * speed, 0), cpv(speed, 0));
        }
        assert_that(stage_count(s, WEFT_BUMP) == (pairs[i].first != WEFT_PASS));
        assert_near(s->events[0].speed, 4, s->slack);
        assert_ok(weft_destroy(s->w, both[0]));
        assert_ok(weft_destroy(s->w, both[1]));
        stage_step(s, 1);
        stage_forget(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(bouncers_trade_momentum_by_mass) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *heavy =
        stage_body(s, BALL, (weft_body_def){.velocity = {4, 0}, .on_bump = WEFT_BOUNCE, .mass = 3});
    weft_object *light = stage_mover(s, BALL, cpv(3, 0), cpvzero, WEFT_BOUNCE);
    stage_step(s, 60);
    assert_motion(s, heavy, cpv(3, 0), cpv(2, 0));
    assert_motion(s, light, cpv(6, 0), cpv(6, 0));
    stage_close(s);
}
END_TEST

START_TEST(a_row_of_bouncers_passes_a_knock_along) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *row[20];
    for (int i = 0; i < 20; i++)
        row[i] = stage_mover(s, CRATE, cpv(i ? i : -1, 0), cpv(i ? 0 : 2.5, 0), WEFT_BOUNCE);
    stage_step(s, 60);
    for (int i = 0; i < 19; i++)
        assert_near(stage_position(s, row[i]).x, i, 10 * s->slack);
    assert_near(stage_position(s, row[19]).x, 20.5, 10 * s->slack);
    stage_close(s);
}
END_TEST

START_TEST(a_slider_comes_to_rest_in_a_wedge_and_then_costs_nothing) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_segment(cpv(0, 0), cpv(20, 0), 0));
    stage_prop(s, figure_segment(cpv(0, 0), cpv(16, 12), 0));
    weft_object *ball = stage_mover(s, figure_circle(cpvzero, 1), cpv(10, 2), cpv(-4, 0), WEFT_SLIDE);
    stage_step(s, 240);
    assert_motion(s, ball, cpv(3, 1), cpvzero);
    stage_forget(s);
    for (int tick = 0; tick < 300; tick++) {
        stage_step(s, 1);
        assert_that(weft_get_stats(s->w).predictions == 0 && s->event_count == 0);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_slider_under_gravity_crosses_tiles_without_snagging) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int x = 15; x >= -15; x--)
        stage_prop(s, figure_box(cpv(x, -1), cpv(x + 1, 0)));
    const cpVect pulls[] = {{6, 0}, {6, -0.5}, {-6, -6}, {6, -20}, {-6, -20}};
    for (size_t i = 0; i < 2 * COUNT_OF(pulls); i++) {
        cpVect pull = pulls[i / 2];
        weft_object *body = stage_mover(s, unit_wide((int)i % 2), cpv(0.5, 0.5), cpvzero, WEFT_SLIDE);
        for (int tick = 0; tick < 120; tick++) {
            stage_set_velocity(s, body, pull);
            fixture_step(s->w, 1);
        }
        assert_vect_near(stage_position(s, body), cpv(0.5 + 2 * pull.x, 0.5), 100 * s->slack);
        assert_ok(weft_destroy(s->w, body));
    }
    stage_close(s);
}
END_TEST

START_TEST(a_corner_that_presses_on_a_seam_slides_on) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *older = weft_spawn(s->w, NULL, NULL);
    for (int x = -8; x < 8; x++)
        stage_prop(s, figure_box(cpv(x, -1), cpv(x + 1, 0)));
    weft_object *both[] = {older, weft_spawn(s->w, NULL, NULL)};
    const figure diamond = {4, 0, {{0, 0}, {0.5, 0.5}, {0, 1}, {-0.5, 0.5}}};
    const cpVect pulls[] = {{6, -0.5}, {6, -6}, {6, -20}, {-6, -60}, {0, -9}};
    for (size_t i = 0; i < 2 * COUNT_OF(pulls); i++) {
        weft_object *body = stage_body_for(s, both[i % 2], diamond, (weft_body_def){.on_bump = WEFT_SLIDE});
        for (int tick = 0; tick < 60; tick++) {
            stage_set_velocity(s, body, pulls[i / 2]);
            fixture_step(s->w, 1);
        }
        assert_motion(s, body, cpv(pulls[i / 2].x, 0), cpv(pulls[i / 2].x, 0));
        assert_ok(weft_set_body(s->w, body, NULL));
    }
    stage_close(s);
}
END_TEST

START_TEST(a_slow_body_keeps_its_appointments) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop_with(s, figure_box(cpv(2.5, -1), cpv(3.5, 1)), (weft_shape){.sensor = true});
    stage_prop(s, figure_box(cpv(6.5, -1), cpv(7, 1)));
    stage_mover(s, BALL, cpvzero, cpv(0.04, 0), WEFT_STOP);
    stage_step(s, 9100);
    assert_that(s->event_count == 3);
    for (int i = 0; i < 3; i++)
        assert_near(s->events[i].time, 50 * (i + 1), 100 * s->slack);
    stage_close(s);
}
END_TEST

START_TEST(rounding_never_sinks_a_slider_into_a_long_floor) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int x = 0; x < 60; x++)
        stage_prop(s, figure_box(cpv(x, -1), cpv(x + 1, 0)));
    weft_object *bodies[4];
    int ticks = s->upright ? 60 : 3000; /* Only a slope rounds. */
    for (int i = 0; i < 4; i++)
        bodies[i] = stage_mover(s, CRATE, cpv(1 + 2 * i, 0.5), cpvzero, WEFT_SLIDE);
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < 4; i++)
            stage_set_velocity(s, bodies[i], cpv(0.7 + 0.1 * i, -0.5));
        fixture_step(s->w, 1);
    }
    for (int i = 0; i < 4; i++)
        assert_vect_near(stage_position(s, bodies[i]), cpv(1 + 2 * i + (0.7 + 0.1 * i) * ticks / 60, 0.5),
                         1e-4);
    stage_close(s);
}
END_TEST

START_TEST(a_slider_does_not_regain_what_it_lost) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(-1, -1), cpv(2, 0)));
    weft_object *body = stage_mover(s, CRATE, cpv(0, 1), cpv(5, -5), WEFT_SLIDE);
    stage_step(s, 120);
    assert_motion(s, body, cpv(10, 0.5), cpv(5, 0));
    stage_close(s);
}
END_TEST

START_TEST(bodies_that_start_overlapped_may_part_but_not_close_in) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(-9, -5), cpv(9, 0)));
    weft_object *leaving = stage_mover(s, BALL, cpv(-3, 0.2), cpv(0, 1), WEFT_STOP);
    weft_object *closing = stage_mover(s, CRATE, cpv(3, 0.2), cpv(1, -1), WEFT_SLIDE);
    stage_step(s, 60);
    assert_motion(s, leaving, cpv(-3, 1.2), cpv(0, 1));
    assert_motion(s, closing, cpv(4, 0.2), cpv(1, 0));
    assert_that(s->event_count == 1);
    stage_close(s);
}
END_TEST

START_TEST(a_one_way_platform_holds_only_from_its_side) {
    stage *s = stage_open(_i, (weft_world_def){0});
    figure plank = _i % 3 ? figure_box(cpv(-9, -0.2), cpv(9, 0)) : figure_segment(cpv(-9, 0), cpv(9, 0), 0);
    stage_body(s, plank, (weft_body_def){s->hosted ? WEFT_STATIC : WEFT_LAZY, .shape.one_way = {0, 1}});
    weft_object *through = stage_mover(s, CRATE, cpv(-4, -2), cpv(0, 4), WEFT_STOP);
    weft_object *halfway = stage_mover(s, BALL, cpv(0, -2), cpv(0, 2.3), WEFT_STOP);
    weft_object *sideways = stage_mover(s, CRATE, cpv(11, 0), cpv(-3, 0), WEFT_STOP);
    stage_step(s, 60);
    assert_that(s->event_count == 0);
    stage_set_velocity(s, through, cpv(0, -4));
    stage_set_velocity(s, halfway, cpv(0, -2.3));
    stage_step(s, 60);
    assert_motion(s, through, cpv(-4, 0.5), cpvzero);
    assert_motion(s, halfway, cpv(0, -2), cpv(0, -2.3));
    assert_motion(s, sideways, cpv(5, 0), cpv(-3, 0));
    stage_close(s);
}
END_TEST

START_TEST(filters_let_bodies_through) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop_with(s, figure_box(cpv(2, -20), cpv(3, 20)), (weft_shape){.filter = {7, 2, 8}});
    const weft_filter filters[] = {{.group = 7}, {.ignores = 2}, {.categories = 8}, {6, 9, 1}};
    weft_object *bodies[4];
    for (int i = 0; i < 4; i++)
        bodies[i] = stage_body(
            s, BALL, (weft_body_def){.position = {0, 2 * i}, .velocity = {5, 0}, .shape.filter = filters[i]});
    stage_step(s, 60);
    for (int i = 0; i < 4; i++)
        assert_near(stage_position(s, bodies[i]).x, i < 3 ? 5 : 1.5, s->slack);
    assert_that(s->event_count == 1);
    stage_close(s);
}
END_TEST

START_TEST(a_body_is_stopped_by_whichever_of_its_shapes_meets_first) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_shape shapes[3];
    const cpVect centres[] = {{0, 0}, {1, 3}, {3, -3}};
    for (int i = 0; i < 3; i++)
        shapes[i] =
            (weft_shape){WEFT_CIRCLE, stage_vector(s, centres[i]), .radius = s->scale, .sensor = i == 2};
    weft_object *body = fixture_body(s->w, (weft_body_def){.position = s->origin,
                                                           .velocity = stage_vector(s, cpv(9, 0)),
                                                           .shapes = shapes,
                                                           .shape_count = 3});
    stage_prop(s, figure_box(cpv(7, -9), cpv(12, 9)));
    stage_step(s, 60);
    assert_motion(s, body, cpv(5, 0), cpvzero);
    assert_that(s->event_count == 2 && stage_event(s, WEFT_BUMP, 0).shape_index == 1);
    assert_that(stage_event(s, WEFT_ENTER, 0).shape_index == 2);
    stage_close(s);
}
END_TEST

START_TEST(a_change_in_the_way_corrects_the_prediction) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *ball = stage_mover(s, BALL, cpvzero, cpv(6, 0), WEFT_STOP);
    prop gone = stage_prop(s, figure_box(cpv(1.5, -1), cpv(2, 1)));
    weft_object *moved = stage_mover(s, CRATE, cpv(3, 0), cpvzero, WEFT_STOP);
    weft_object *dodger = stage_mover(s, CRATE, cpv(5, 0), cpvzero, WEFT_STOP);
    stage_step(s, 9);
    stage_remove(s, gone);
    stage_step(s, 10);
    assert_ok(weft_teleport(s->w, moved, stage_point(s, cpv(3, 9)), 0));
    stage_step(s, 20);
    stage_set_velocity(s, dodger, cpv(0, -600));
    stage_step(s, 20);
    assert_that(s->event_count == 0);
    stage_prop(s, figure_box(cpv(6.45, -1), cpv(7, 1)));
    stage_step(s, 1);
    assert_motion(s, ball, cpv(5.95, 0), cpvzero);
    stage_close(s);
}
END_TEST

START_TEST(a_move_that_ends_at_a_wall_arrives_without_a_bump) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(5, -1), cpv(6, 1)));
    weft_object *body = stage_mover(s, CRATE, cpvzero, cpvzero, WEFT_BOUNCE);
    cpVect target = stage_point(s, cpv(4.5, 0));
    assert_ok(weft_move_to(s->w, body, target, 7 * s->scale));
    stage_step(s, 60);
    assert_that(s->event_count == 0 && cpveql(weft_position(s->w, body), target));
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_bullet_bounces_off_a_thin_wall,
                                  each_response_meets_a_wall_in_its_own_way,
                                  every_pair_of_responses_meets_head_on,
                                  bouncers_trade_momentum_by_mass,
                                  a_row_of_bouncers_passes_a_knock_along,
                                  a_slider_comes_to_rest_in_a_wedge_and_then_costs_nothing,
                                  a_slider_under_gravity_crosses_tiles_without_snagging,
                                  rounding_never_sinks_a_slider_into_a_long_floor,
                                  a_corner_that_presses_on_a_seam_slides_on,
                                  a_slow_body_keeps_its_appointments,
                                  a_slider_does_not_regain_what_it_lost,
                                  bodies_that_start_overlapped_may_part_but_not_close_in,
                                  a_one_way_platform_holds_only_from_its_side,
                                  filters_let_bodies_through,
                                  a_body_is_stopped_by_whichever_of_its_shapes_meets_first,
                                  a_change_in_the_way_corrects_the_prediction,
                                  a_move_that_ends_at_a_wall_arrives_without_a_bump};
    return stage_suite("lazy responses", tests, COUNT_OF(tests));
}
