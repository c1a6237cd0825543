/* Reading a body back: its definition, its pose between ticks, and its drawing. */
#include "suite.h"
#include "support/stage.h"

START_TEST(a_body_can_be_copied_through_its_definition) {
    stage *s = stage_open(_i, (weft_world_def){0});
    dice d = {(uint64_t)_i};
    figure outlines[3];
    weft_shape shapes[3];
    for (int i = 0; i < 3; i++) {
        outlines[i] = figure_placed(figure_any(&d, 1), cpv(i, 0), 0);
        shapes[i] = figure_shape(&outlines[i]);
        shapes[i].filter.group = 5;
        shapes[i].sensor = i == 1;
    }
    weft_object *first = fixture_body(s->w, (weft_body_def){.position = s->origin,
                                                            .velocity = {3, 0},
                                                            .angle = 1,
                                                            .shapes = shapes,
                                                            .shape_count = 1 + _i % 3,
                                                            .on_bump = WEFT_SLIDE,
                                                            .mass = 4});
    stage_step(s, 60);
    weft_body_def def;
    assert_ok(weft_get_body(s->w, first, &def));
    assert_vect_near(def.position, cpvadd(s->origin, cpv(3, 0)), s->slack);
    assert_that(def.kind == WEFT_LAZY && def.angle == 1 && def.on_bump == WEFT_SLIDE && def.mass == 4);
    assert_that(_i % 3 ? def.shape_count == 1 + _i % 3 && def.shapes[1].sensor : def.shape.filter.group == 5);
    weft_object *second = fixture_body(s->w, def);
    assert_ok(weft_get_body(s->w, first, &def));
    assert_ok(weft_set_body(s->w, first, &def));
    stage_step(s, 60);
    for (int i = 0; i < 20; i++) {
        cpVect at = cpvadd(s->origin, dice_point(&d, 9));
        assert_near(weft_nearest(s->w, at, 99, (weft_scope){.ignore = first}).distance,
                    weft_nearest(s->w, at, 99, (weft_scope){.ignore = second}).distance, s->slack);
    }
    stage_close(s);
}
END_TEST

static cpVect blended(const stage *s, weft_object *object, cpFloat blend) {
    return stage_point_back(s, weft_blended_pose(s->w, object, blend).position);
}

START_TEST(a_blended_pose_runs_from_the_last_tick_to_this_one) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(4.25, -1), cpv(5, 1)));
    weft_object *ball = stage_mover(s, BALL, cpvzero, cpv(60, 0), WEFT_BOUNCE);
    assert_vect_near(blended(s, ball, 0), cpvzero, s->slack);
    stage_step(s, 2);
    assert_vect_near(blended(s, ball, 0.25), cpv(1.25, 0), s->slack);
    for (int tick = 0; tick < 4; tick++) {
        cpVect before = stage_position(s, ball);
        stage_step(s, 1);
        assert_vect_near(blended(s, ball, 0), before, s->slack);
        assert_vect_near(blended(s, ball, 1), stage_position(s, ball), s->slack);
    }
    cpVect halfway = blended(s, ball, 0.5);
    stage_set_velocity(s, ball, cpv(0, 9));
    assert_vect_near(blended(s, ball, 0.5), halfway, s->slack);
    assert_ok(weft_teleport(s->w, ball, stage_point(s, cpv(-20, 0)), 2));
    assert_vect_near(blended(s, ball, 0), cpv(-20, 0), s->slack);
    assert_that(weft_blended_pose(s->w, ball, 0).angle == 2);
    stage_close(s);
}
END_TEST

START_TEST(reading_a_body_or_repeating_its_velocity_changes_nothing) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_object *ball = stage_mover(s, BALL, cpv(0.1, 0.2), cpv(0.7, 0.3), WEFT_STOP);
    stage_step(s, 17);
    uint64_t hash = weft_hash(s->w);
    weft_position(s->w, ball);
    weft_touching(s->w, ball, NULL, 0);
    assert_ok(weft_set_velocity(s->w, ball, weft_velocity(s->w, ball)));
    assert_that(weft_hash(s->w) == hash);
    stage_close(s);
}
END_TEST

typedef struct drawing {
    int circles, segments, polygons;
    cpVect centre;
    cpFloat radius;
} drawing;

static void draw_circle(cpVect at, cpFloat angle, cpFloat radius, cpSpaceDebugColor line,
                        cpSpaceDebugColor fill, cpDataPointer data) {
    (void)angle, (void)line, (void)fill;
    drawing *d = data;
    d->circles++;
    d->centre = at;
    d->radius = radius;
}

static void draw_segment(cpVect a, cpVect b, cpFloat radius, cpSpaceDebugColor line, cpSpaceDebugColor fill,
                         cpDataPointer data) {
    (void)a, (void)b, (void)radius, (void)line, (void)fill;
    ((drawing *)data)->segments++;
}

static void draw_polygon(int count, const cpVect *vertices, cpFloat radius, cpSpaceDebugColor line,
                         cpSpaceDebugColor fill, cpDataPointer data) {
    (void)vertices, (void)radius, (void)line, (void)fill;
    ((drawing *)data)->polygons += count == 4;
}

START_TEST(drawing_shows_the_objects_in_view_where_they_are_now) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(-3, -3), cpv(3, -2)));
    stage_mover(s, figure_segment(cpvzero, cpv(1, 0), 0.1), cpv(0, 3), cpvzero, WEFT_STOP);
    weft_object *ball = stage_mover(s, BALL, cpv(-30, 0), cpv(31, 0), WEFT_STOP);
    stage_mover(s, CRATE, cpv(0, 5), cpv(0, 30), WEFT_STOP);
    stage_step(s, 60);
    drawing d = {0};
    cpSpaceDebugDrawOptions options = {.drawCircle = draw_circle,
                                       .drawFatSegment = draw_segment,
                                       .drawPolygon = draw_polygon,
                                       .flags = CP_SPACE_DEBUG_DRAW_SHAPES,
                                       .data = &d};
    assert_ok(weft_draw(s->w, &options, cpBBNewForCircle(s->origin, 10 * s->scale)));
    assert_that(d.circles == 1 && d.segments == 1 && d.polygons == !s->hosted && d.radius == 0.5 * s->scale);
    assert_vect_near(d.centre, weft_position(s->w, ball), s->slack);
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_body_can_be_copied_through_its_definition,
                                  a_blended_pose_runs_from_the_last_tick_to_this_one,
                                  reading_a_body_or_repeating_its_velocity_changes_nothing,
                                  drawing_shows_the_objects_in_view_where_they_are_now};
    return stage_suite("lazy bodies", tests, COUNT_OF(tests));
}
