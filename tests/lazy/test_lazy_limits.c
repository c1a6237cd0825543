/* Hard scenes end after a bounded amount of work, with sane results. */
#include "suite.h"
#include "support/crowd.h"

#include <math.h>

START_TEST(a_thousand_bodies_on_one_spot_disperse) {
    enum { COUNT = 1000 };
    static weft_object *bodies[COUNT];
    stage *s = stage_open(_i * 3, (weft_world_def){0});
    dice d = {1};
    /* Every pair of bodies that pass has its ENTER and its LEAVE. */
    int count = _i == WEFT_PASS ? COUNT / 4 : COUNT;
    for (int i = 0; i < count; i++)
        bodies[i] = stage_mover(s, i % 8 ? BALL : CRATE, cpvzero, dice_point(&d, 20), (weft_response)_i);
    stage_step(s, 12);
    cpFloat farthest = 0;
    for (int i = 0; i < count; i++) {
        assert_that(cpvlength(stage_position(s, bodies[i])) < 30);
        farthest = cpfmax(farthest, cpvlength(stage_position(s, bodies[i])));
    }
    assert_that(farthest > 4);
    assert_that(s->event_count <= (_i < WEFT_PASS ? 12 * count * (WEFT_MAX_BLOCKS + 1) : count * count));
    stage_close(s);
}
END_TEST

/* One body's list of overlaps is long, and in each tick many end and begin all through it. */
START_TEST(a_wide_sensor_keeps_count_of_a_crowd) {
    enum { COUNT = 400, FIRST_ID = 2 };
    bool inside[COUNT] = {false};
    weft_world *w = fixture_open((weft_world_def){.history = _i});
    dice d = {2};
    weft_body_def zone = {.velocity = {3, 0}, .shape = weft_circle(8)};
    zone.shape.sensor = true;
    weft_object *sensor = fixture_body(w, zone);
    weft_body_def mover = {.shape = weft_circle(0.5)};
    mover.shape.filter.group = 1;
    for (int i = 0; i < COUNT; i++)
        fixture_body(w, mover);
    for (int tick = 0; tick < 40; tick++) {
        for (int i = 0; i < COUNT / 2; i++) {
            mover.position = dice_point(&d, 12);
            mover.velocity = dice_point(&d, 300);
            assert_ok(weft_set_body(w, weft_find(w, FIRST_ID + (uint64_t)dice_below(&d, COUNT)), &mover));
        }
        if (tick % 8 == 7)
            assert_ok(weft_teleport(w, sensor, cpv(tick % 16 == 7 ? 1000 : 0, 0), 0));
        fixture_step(w, 1);
        size_t count;
        const weft_event *events = weft_contacts(w, &count);
        for (size_t i = 0; i < count; i++) {
            assert_that(inside[events[i].other_id - FIRST_ID] == (events[i].kind == WEFT_LEAVE));
            inside[events[i].other_id - FIRST_ID] = events[i].kind == WEFT_ENTER;
        }
        for (uint64_t i = 0; i < COUNT; i++)
            assert_that(inside[i] ==
                        cpvnear(weft_position(w, sensor), weft_position(w, weft_find(w, FIRST_ID + i)), 8.5));
    }
    fixture_close(w);
}
END_TEST

START_TEST(a_crowd_jams_in_a_funnel_without_overlap) {
    static crowd c;
    stage *s = stage_open(_i, (weft_world_def){0});
    c = (crowd){s};
    crowd_add_scenery(&c, figure_segment(cpv(-12, 24), cpv(-0.3, 0), 0), false);
    crowd_add_scenery(&c, figure_segment(cpv(12, 24), cpv(0.3, 0), 0), false);
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 8; column++)
            crowd_add_mover(&c, (row + column) % 5 ? BALL : CRATE,
                            cpv(1.2 * column - 4.2 + 0.03 * row, 11 + 1.2 * row), cpvzero,
                            (weft_response)(_i % 3));
    for (int tick = 0; tick < 60; tick++) {
        for (int i = 2; i < c.count; i++)
            stage_set_velocity(s, weft_find(s->w, c.members[i].id), cpv(0, -10));
        stage_forget(s);
        stage_step(s, 1);
        assert_that(s->event_count <= 64 * (WEFT_MAX_BLOCKS + 1));
        crowd_assert_apart(&c);
    }
    for (int i = 2; i < c.count; i++) {
        cpVect at = c.members[i].position;
        assert_that(at.y > 0 && at.y < 19 && fabs(at.x) < 0.3 + at.y / 2);
    }
    stage_close(s);
}
END_TEST

START_TEST(nothing_tunnels_at_a_million_metres_a_second) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_segment(cpv(30000, -50), cpv(30000, 50), 0));
    const figure shapes[] = {figure_circle(cpvzero, 0), figure_circle(cpvzero, 0.001), CRATE,
                             figure_segment(cpv(0, -1), cpv(0, 1), 0)};
    const cpFloat fronts[] = {0, 0.001, 0.5, 0};
    weft_object *bullets[4];
    for (int i = 0; i < 4; i++)
        bullets[i] = stage_mover(s, shapes[i], cpv(0, 10 * i), cpv(1e6, 0), WEFT_STOP);
    weft_object *left = stage_mover(s, shapes[1], cpv(-40000, -90), cpv(1e6, 0), WEFT_STOP);
    weft_object *right = stage_mover(s, shapes[1], cpv(40000, -90), cpv(-1e6, 0), WEFT_STOP);
    stage_step(s, 5);
    for (int i = 0; i < 4; i++)
        assert_near(stage_position(s, bullets[i]).x, 30000 - fronts[i], 1e-5);
    assert_near(stage_position(s, left).x, -0.001, 1e-6);
    assert_near(stage_position(s, right).x, 0.001, 1e-6);
    stage_close(s);
}
END_TEST

START_TEST(a_point_does_not_slip_down_a_seam) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(5, -1), cpv(6, 0)));
    stage_prop(s, figure_box(cpv(5, 0), cpv(6, 1)));
    weft_object *point = stage_mover(s, figure_circle(cpvzero, 0), cpvzero, cpv(600, 0), WEFT_STOP);
    stage_step(s, 2);
    assert_near(stage_position(s, point).x, 5, 1e-5);
    stage_close(s);
}
END_TEST

START_TEST(a_body_that_is_blocked_too_often_stops) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(-2, -1), cpv(-1, 1)));
    stage_prop(s, figure_box(cpv(1, -1), cpv(2, 1)));
    weft_object *ball = stage_mover(s, BALL, cpvzero, cpv(60 * WEFT_MAX_BLOCKS, 0), WEFT_BOUNCE);
    stage_step(s, 3);
    assert_that(s->event_count == 3 * WEFT_MAX_BLOCKS);
    assert_near(cpvlength(stage_velocity(s, ball)), 60 * WEFT_MAX_BLOCKS, 1e-9);
    stage_forget(s);
    stage_set_velocity(s, ball, cpv(1e6, 0));
    stage_step(s, 3);
    assert_that(s->event_count == WEFT_MAX_BLOCKS + 1 && cpveql(weft_velocity(s->w, ball), cpvzero));
    assert_near(fabs(stage_position(s, ball).x), 0.5, 1e-6);
    stage_close(s);
}
END_TEST

START_TEST(a_fast_gas_stays_in_its_yard) {
    static crowd c;
    stage *s = stage_open(_i, (weft_world_def){0});
    crowd_fill(&c, s, (crowd_def){30, 8, 1e6, 1U << WEFT_BOUNCE | 1U << WEFT_SLIDE}, (uint64_t)_i);
    for (int tick = 0; tick < 30; tick++) {
        crowd_stir(&c, true);
        stage_step(s, 1);
        crowd_assert_apart(&c);
        for (int i = 0; i < c.count; i++)
            assert_that(c.members[i].scenery ||
                        cpBBContainsVect(cpBBNew(-9, -9, 9, 9), c.members[i].position));
    }
    stage_close(s);
}
END_TEST

START_TEST(a_press_through_a_crowd_squeezes_nobody_into_another) {
    static crowd c;
    stage *s = stage_open(_i, (weft_world_def){0});
    unsigned responses = 1U << WEFT_STOP | 1U << WEFT_SLIDE | (_i % 3 ? 0 : 1U << WEFT_BOUNCE);
    crowd_fill(&c, s, (crowd_def){40, 6, 1, responses}, (uint64_t)_i);
    crowd_add_mover(&c, figure_box(cpv(-1, -7), cpv(0, 7)), cpv(-7, 0), cpv(8, 0), WEFT_PUSH);
    for (int tick = 0; tick < 120; tick++) {
        stage_forget(s);
        stage_step(s, 1);
        assert_that(s->event_count <= 41 * (WEFT_MAX_BLOCKS + 2));
        crowd_assert_apart(&c);
    }
    assert_near(c.members[c.count - 1].position.x, 9, s->slack);
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {nothing_tunnels_at_a_million_metres_a_second,
                                  a_point_does_not_slip_down_a_seam, a_body_that_is_blocked_too_often_stops,
                                  a_fast_gas_stays_in_its_yard};
    Suite *suite = stage_suite("lazy limits", tests, COUNT_OF(tests));
    TCase *heap = tcase_create("heaps");
    /* These are slow, so they take one upright turn and one slanted. */
    tcase_add_loop_test(heap, a_crowd_jams_in_a_funnel_without_overlap, 12, 20);
    tcase_add_loop_test(heap, a_press_through_a_crowd_squeezes_nobody_into_another, 12, 20);
    tcase_add_loop_test(heap, a_thousand_bodies_on_one_spot_disperse, WEFT_STOP, WEFT_PUSH + 1);
    tcase_add_loop_test(heap, a_wide_sensor_keeps_count_of_a_crowd, 0, 2);
    suite_add_tcase(suite, heap);
    return suite;
}
