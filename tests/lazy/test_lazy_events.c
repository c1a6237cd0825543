/* Sensors, who hears a contact, and the host's shapes that move or go. */
#include "suite.h"
#include "support/stage.h"

enum { MOST_HEARD = 8 };

typedef struct diary {
    int count;
    weft_event events[MOST_HEARD];
} diary;

static void note(diary *d, weft_event e) {
    assert_that(d->count < MOST_HEARD);
    d->events[d->count++] = e;
}

static weft_tick think_and_note(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)w;
    (void)self;
    if (why.kind != WEFT_STARTED)
        note(data, why);
    return WEFT_FOREVER;
}

static void wait_and_note(weft_world *w, weft_object *self, void *data) {
    (void)self;
    for (;;)
        note(data, weft_wait(w, WEFT_FOREVER));
}

static const weft_type thinker = {"thinker", sizeof(diary), .think = think_and_note};
static const weft_type waiter = {"waiter", sizeof(diary), .script = wait_and_note};

static weft_object *listener(stage *s, const weft_type *type, figure f, weft_body_def def) {
    return stage_body_for(s, weft_spawn(s->w, type, NULL), f, def);
}

static const diary *diary_of(const stage *s, weft_object *object) {
    return weft_read(s->w, object);
}

static const weft_shape sensing = {.sensor = true};

START_TEST(a_sensor_crossed_within_a_tick_gives_enter_and_leave) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *ball = listener(s, &waiter, BALL, (weft_body_def){.velocity = {600, 0}});
    prop sensor = stage_prop_with(s, figure_box(cpv(4, -1), cpv(5, 1)), sensing);
    stage_step(s, 1);
    assert_that(s->event_count == 2);
    assert_near(stage_event(s, WEFT_ENTER, 0).time, 3.5 / 600, s->slack);
    assert_near(stage_event(s, WEFT_LEAVE, 0).time, 5.5 / 600, s->slack);
    assert_motion(s, ball, cpv(10, 0), cpv(600, 0));
    stage_step(s, 1);
    const diary *heard = diary_of(s, ball);
    assert_that(heard->count == 2 && heard->events[0].kind == WEFT_ENTER &&
                heard->events[1].kind == WEFT_LEAVE);
    assert_that(heard->events[1].other == sensor.object && heard->events[1].shape == sensor.shape);
    stage_close(s);
}
END_TEST

START_TEST(both_sides_hear_a_bump_from_their_own_side) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *ball = listener(s, &waiter, BALL, (weft_body_def){.velocity = {5, 0}});
    weft_object *wall = listener(s, &thinker, CRATE,
                                 (weft_body_def){s->hosted ? WEFT_STATIC : WEFT_LAZY, .position = {3.1, 0}});
    stage_step(s, 60);
    assert_that(diary_of(s, ball)->count == 1 && diary_of(s, wall)->count == 1);
    weft_event by_ball = diary_of(s, ball)->events[0], by_wall = diary_of(s, wall)->events[0];
    assert_that(by_ball.kind == WEFT_BUMP && by_ball.object == ball && by_ball.other == wall);
    assert_that(by_wall.kind == WEFT_BUMP && by_wall.object == wall &&
                by_wall.other_id == weft_id(s->w, ball));
    assert_vect_near(by_wall.normal, s->turn, s->slack);
    assert_vect_near(by_ball.normal, cpvneg(s->turn), s->slack);
    assert_near(by_ball.time, 0.42, s->slack);
    stage_close(s);
}
END_TEST

START_TEST(an_overlap_ends_with_one_leave_however_it_ends) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int way = 0; way < 10; way++) {
        weft_object *both[2];
        both[s->hosted] = listener(s, &thinker, CRATE, (weft_body_def){WEFT_STATIC, .shape = sensing});
        both[!s->hosted] = listener(s, &waiter, BALL, (weft_body_def){.velocity = {0.1 * (_i % 3), 0}});
        weft_object *goes = both[way % 2], *stays = both[1 - way % 2];
        uint64_t id = weft_id(s->w, goes);
        stage_step(s, 3);
        assert_that(diary_of(s, stays)->count == 1 && diary_of(s, stays)->events[0].kind == WEFT_ENTER);
        if (way / 2 == 0)
            assert_ok(weft_destroy(s->w, goes));
        else if (way / 2 == 1)
            assert_ok(weft_set_body(s->w, goes, NULL));
        else if (way / 2 == 2)
            assert_ok(weft_teleport(s->w, goes, stage_point(s, cpv(50, 0)), 0));
        else if (way / 2 == 3)
            stage_body_for(s, goes, BALL, (weft_body_def){.position = {9, 9}});
        else
            stage_body_for(s, goes, BALL, (weft_body_def){.shape.filter.ignores = 1});
        stage_step(s, 3);
        const diary *heard = diary_of(s, stays);
        assert_that(heard->count == 2 && heard->events[1].kind == WEFT_LEAVE &&
                    heard->events[1].other_id == id);
        assert_that(s->event_count == 2);
        weft_destroy(s->w, goes);
        assert_ok(weft_destroy(s->w, stays));
        stage_forget(s);
    }
    stage_close(s);
}
END_TEST

START_TEST(staying_inside_is_no_news) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop sensor = stage_prop_with(s, figure_box(cpv(-5, -5), cpv(5, 5)), sensing);
    weft_object *ball = stage_mover(s, BALL, cpvzero, cpv(1, 0), WEFT_STOP);
    stage_step(s, 30);
    stage_set_velocity(s, ball, cpv(0, -1));
    stage_step(s, 30);
    assert_ok(weft_teleport(s->w, ball, stage_point(s, cpv(-3, 3)), 0));
    stage_step(s, 30);
    stage_set_velocity(s, ball, cpvzero);
    stage_step(s, 300);
    assert_that(s->event_count == 1);
    stage_remove(s, sensor);
    stage_step(s, 2);
    assert_that(s->event_count == 2 && stage_event(s, WEFT_LEAVE, 0).shape == NULL);
    assert_that(s->events[1].other_id == s->events[0].other_id &&
                (s->events[1].other_id >= WEFT_HOST_ID) == s->hosted);
    stage_close(s);
}
END_TEST

START_TEST(brushing_past_a_sensor_does_not_enter_it) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop_with(s, figure_box(cpv(2, -3), cpv(4, -0.5)), sensing);
    stage_mover(s, CRATE, cpvzero, cpv(9, 0), WEFT_STOP);
    weft_object *visitor = stage_mover(s, BALL, cpv(3, -9), cpvzero, WEFT_STOP);
    assert_ok(weft_move_to(s->w, visitor, stage_point(s, cpv(3, -3.5)), 20 * s->scale));
    stage_step(s, 60);
    assert_that(s->event_count == 0);
    stage_close(s);
}
END_TEST

START_TEST(a_sensor_flush_with_a_wall_keeps_enter_and_leave_in_step) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop_with(s, figure_box(cpv(2, -3), cpv(4, 3)), sensing);
    stage_prop(s, figure_box(cpv(2, -3), cpv(4, 3)));
    stage_mover(s, BALL, cpv(0, 1), cpv(7, 0), WEFT_BOUNCE);
    weft_object *stopper = stage_mover(s, CRATE, cpv(0, -1), cpv(7, 0), WEFT_STOP);
    stage_step(s, 60);
    stage_set_velocity(s, stopper, cpv(-1, 0));
    stage_step(s, 2);
    assert_that(stage_count(s, WEFT_BUMP) == 2 && stage_count(s, WEFT_ENTER) == stage_count(s, WEFT_LEAVE));
    stage_close(s);
}
END_TEST

START_TEST(touching_lists_supports_and_overlaps) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop floor = stage_prop(s, figure_box(cpv(-5, -1), cpv(5, 0)));
    prop water = stage_prop_with(s, figure_box(cpv(-5, 0), cpv(5, 1)), sensing);
    weft_object *crate = stage_mover(s, CRATE, cpv(0, 3), cpv(0, -5), WEFT_STOP);
    weft_event found[3];
    assert_that(weft_touching(s->w, crate, found, 3) == 0);
    stage_step(s, 60);
    assert_that(weft_touching(s->w, crate, NULL, 0) == 2 && weft_touching(s->w, crate, found, 3) == 2);
    assert_that(found[0].kind == WEFT_BUMP && found[0].other == floor.object &&
                found[0].shape == floor.shape);
    assert_vect_near(found[0].normal, cpvperp(s->turn), s->slack);
    assert_that(found[1].kind == WEFT_ENTER && found[1].other == water.object &&
                found[1].shape == water.shape);
    stage_set_velocity(s, crate, cpv(0, 1));
    stage_step(s, 1);
    assert_that(weft_touching(s->w, crate, found, 3) == 1 && found[0].kind == WEFT_ENTER);
    stage_close(s);
}
END_TEST

/* A beam of 4 by 1 on the floor, which turns about its middle. */
static weft_tick lie_down_and_feel(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)why;
    weft_set_body(
        w, self,
        &(weft_body_def){.position = {0, 0.5}, .shape = weft_box(4, 1), .on_bump = WEFT_PUSH, .spin = 2});
    diary *felt = data;
    felt->count = (int)weft_touching(w, self, felt->events, MOST_HEARD);
    return WEFT_FOREVER;
}

START_TEST(touching_works_for_a_body_made_in_this_tick) {
    static const weft_type beam_type = {"beam", sizeof(diary), .think = lie_down_and_feel};
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *stone = fixture_body(w, (weft_body_def){WEFT_STATIC, {-1.5, -1}, .shape = weft_circle(1)});
    weft_object *beam = weft_spawn(w, &beam_type, NULL);
    fixture_step(w, 1);
    const diary *felt = weft_read(w, beam);
    assert_that(felt->count == 1 && felt->events[0].other == stone);
    assert_near(felt->events[0].speed, 2 * 1.5, 1e-6);
    fixture_close(w);
}
END_TEST

START_TEST(a_host_shape_that_moves_has_teleported) {
    stage *s = stage_open(_i, (weft_world_def){0});
    cpBody *door = cpSpaceAddBody(s->space, s->hosted ? cpBodyNewKinematic() : cpBodyNew(1, INFINITY));
    figure f = stage_figure(s, CRATE);
    cpShape *shape = figure_chipmunk(&f, door);
    cpBodySetPosition(door, stage_point(s, cpv(3, 0)));
    cpSpaceAddShape(s->space, shape);
    weft_object *ball = stage_mover(s, BALL, cpvzero, cpv(6, 0), WEFT_STOP);
    stage_step(s, 19);
    cpBodySetPosition(door, stage_point(s, cpv(5.05, 0)));
    cpSpaceStep(s->space, 1.0 / 60);
    stage_step(s, 60);
    assert_motion(s, ball, cpv(4.05, 0), cpvzero);
    assert_that(s->event_count == 1 && s->events[0].shape == shape);
    assert_that(cpveql(cpBodyGetVelocity(door), cpvzero));

    cpSpaceRemoveShape(s->space, shape);
    cpSpaceRemoveBody(s->space, door);
    cpShapeFree(shape);
    cpBodyFree(door);
    stage_set_velocity(s, ball, cpv(6, 0));
    stage_step(s, 60);
    assert_motion(s, ball, cpv(10.05, 0), cpv(6, 0));
    stage_close(s);
}
END_TEST

static void walk(weft_world *w, weft_object *self, void *data) {
    (void)self;
    const stage *s = *(stage **)fixture_of(w)->user;
    note(data, weft_go_to(w, stage_point(s, cpv(4, 0)), 9 * s->scale));
    note(data, weft_go_to(w, stage_point(s, cpv(9, 0)), 9 * s->scale));
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(a_walk_passes_sensors_and_ends_at_a_bump) {
    static const weft_type walker = {"walker", sizeof(diary), .script = walk};
    static stage *s;
    s = stage_open(_i, (weft_world_def){.user = (void *)&s});
    stage_prop_with(s, figure_box(cpv(1, -1), cpv(2, 1)), sensing);
    stage_prop(s, figure_box(cpv(7, -1), cpv(8, 1)));
    weft_object *body = listener(s, &walker, BALL, (weft_body_def){0});
    stage_step(s, 90);
    const diary *heard = diary_of(s, body);
    assert_that(heard->count == 2 && heard->events[0].kind == WEFT_ARRIVED &&
                heard->events[1].kind == WEFT_BUMP);
    assert_motion(s, body, cpv(6.5, 0), cpvzero);
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_sensor_crossed_within_a_tick_gives_enter_and_leave,
                                  both_sides_hear_a_bump_from_their_own_side,
                                  an_overlap_ends_with_one_leave_however_it_ends,
                                  staying_inside_is_no_news,
                                  brushing_past_a_sensor_does_not_enter_it,
                                  a_sensor_flush_with_a_wall_keeps_enter_and_leave_in_step,
                                  touching_lists_supports_and_overlaps,
                                  touching_works_for_a_body_made_in_this_tick,
                                  a_host_shape_that_moves_has_teleported,
                                  a_walk_passes_sensors_and_ends_at_a_bump};
    return stage_suite("lazy events", tests, COUNT_OF(tests));
}
