/* Lazy PUSH bodies that turn, among other lazy bodies and sensors. */
#include "suite.h"
#include "support/replays.h"

#include <math.h>

#define BEAM figure_box(cpv(-4, -0.25), cpv(4, 0.25))
#define DT (1.0 / 60)

static weft_object *turner(stage *s, figure f, cpFloat spin) {
    return stage_body(s, f, (weft_body_def){.on_bump = WEFT_PUSH, .spin = spin});
}

static cpFloat distance_between(const stage *s, weft_object *a, figure of_a, weft_object *b, figure of_b) {
    of_a = figure_placed(of_a, stage_position(s, a), weft_angle(s->w, a));
    of_b = figure_placed(of_b, stage_position(s, b), weft_angle(s->w, b));
    return figure_distance(&of_a, cpvzero, &of_b);
}

static weft_response passive(const stage *s) {
    return s->hosted ? WEFT_SLIDE : WEFT_STOP;
}

START_TEST(its_angle_is_a_closed_form_through_every_change_of_course) {
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *beam = turner(s, BEAM, 2);
    assert_ok(weft_move_to(s->w, beam, stage_point(s, cpv(1.01, 0)), 3 * s->scale));
    replayed_step(s, 10);
    assert_motion(s, beam, cpv(0.5, 0), cpv(3, 0));
    assert_vect_near(stage_vector_back(s, weft_velocity_at(s->w, beam, stage_point(s, cpv(2.5, 1)))),
                     cpv(1, 4), 10 * s->slack);
    assert_ok(weft_set_spin(s->w, beam, -1));
    assert_near(weft_blended_pose(s->w, beam, 0.25).angle, 2 * 9.25 * DT, 1e-14);
    replayed_step(s, 11);
    assert_motion(s, beam, cpv(1.01, 0), cpvzero);
    assert_near(weft_blended_pose(s->w, beam, 0.5).angle, (20 - 10.5) * DT, 1e-14);
    stage_set_velocity(s, beam, cpv(0, 1));
    stage_step(s, 589);
    weft_body_def def;
    assert_ok(weft_get_body(s->w, beam, &def));
    assert_that(def.spin == -1 && weft_spin(s->w, beam) == -1 && def.angle == weft_angle(s->w, beam));
    assert_near(def.angle, 20 * DT - 10, 4e-15);

    assert_ok(weft_teleport(s->w, beam, stage_point(s, cpvzero), 3));
    replayed_step(s, 6);
    assert_ok(weft_set_spin(s->w, beam, 0));
    assert_near(weft_blended_pose(s->w, beam, 0).angle, 3 - 5 * DT, 1e-14);
    replayed_step(s, 6);
    assert_near(weft_angle(s->w, beam), 2.9, 1e-14);
    assert_motion(s, beam, cpv(0, 0.2), cpv(0, 1));
    stage_close(s);
}
END_TEST

static void note_corner(int count, const cpVect *vertices, cpFloat radius, cpSpaceDebugColor outline,
                        cpSpaceDebugColor fill, void *data) {
    (void)radius, (void)outline, (void)fill;
    for (int i = 0; i < count; i++)
        *(cpBB *)data = cpBBExpand(*(cpBB *)data, vertices[i]);
}

START_TEST(queries_and_drawing_see_it_where_it_is_and_was) {
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *beam = turner(s, BEAM, 3);
    stage_step(s, 12);
    for (int stopped = 0; stopped < 2; stopped++) {
        for (int ago = 0; ago <= REPLAY_HISTORY; ago++) {
            cpFloat angle = 3 * (12 - ago) * DT;
            weft_ray ray = stage_ray(s, cpv(2, 9), cpv(2, -9), 0);
            ray.scope.ticks_ago = ago;
            weft_hit hit = stage_hit_back(s, weft_raycast(s->w, ray));
            assert_vect_near(hit.point, cpv(2, 2 * tan(angle) + 0.25 / cos(angle)), 10 * s->slack);
            assert_vect_near(hit.normal, cpvperp(cpvforangle(angle)), 1e-9);
            hit = weft_nearest(s->w, stage_point(s, cpv(0, 2)), 9 * s->scale, ray.scope);
            assert_near(hit.distance / s->scale, 2 * cos(angle) - 0.25, 10 * s->slack);
        }
        figure placed = figure_placed(stage_figure(s, BEAM), s->origin, 0.6);
        cpBB expected = {INFINITY, INFINITY, -INFINITY, -INFINITY}, drawn = expected;
        for (int i = 0; i < placed.count; i++)
            expected = cpBBExpand(expected, placed.vertices[i]);
        cpSpaceDebugDrawOptions options = {
            .drawPolygon = note_corner, .flags = CP_SPACE_DEBUG_DRAW_SHAPES, .data = &drawn};
        assert_ok(weft_draw(s->w, &options, expected));
        const cpBB found[] = {weft_bounds(s->w, beam), drawn};
        for (size_t i = 0; i < COUNT_OF(found); i++) {
            assert_vect_near(cpv(found[i].l, found[i].b), cpv(expected.l, expected.b), s->slack * s->scale);
            assert_vect_near(cpv(found[i].r, found[i].t), cpv(expected.r, expected.t), s->slack * s->scale);
        }
        assert_ok(weft_set_spin(s->w, beam, 0));
    }
    stage_close(s);
}
END_TEST

START_TEST(a_ball_is_met_at_the_exact_time_and_swept_round) {
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *beam = turner(s, BEAM, 2);
    weft_object *ball = stage_mover(s, BALL, cpv(0, 3), cpvzero, passive(s));
    replayed_step(s, 70);
    weft_event bump = stage_event(s, WEFT_BUMP, 0);
    cpFloat met = acos(0.75 / 3), along = 3 * sin(met);
    assert_near(bump.time, met / 2, 10 * s->slack);
    assert_near(bump.speed, 2 * along, 1e-6);
    assert_vect_near(bump.normal, cpvrperp(cpvforangle(met)), 1e-6);

    /* It moves only along the normal, so the face slides under it at the spin times its height. */
    cpFloat angle = weft_angle(s->w, beam);
    cpVect seen = cpvunrotate(stage_position(s, ball), cpvforangle(angle));
    along += 0.75 * (angle - met);
    assert_near(seen.x, along, 1e-3);
    assert_near(seen.y, 0.75, 2e-6);
    weft_event touch;
    assert_that(weft_touching(s->w, ball, &touch, 1) == 1 && touch.other == beam);
    assert_near(touch.speed / s->scale, 0, 0.05);

    assert_ok(weft_set_spin(s->w, beam, 0));
    cpVect left = stage_position(s, ball);
    replayed_step(s, 5);
    assert_vect_near(stage_position(s, ball), left, 1e-6);
    stage_close(s);
}
END_TEST

START_TEST(a_ball_bounces_as_off_a_wall_with_the_speed_of_that_point) {
    stage *s = replayed_stage_open(_i, cpvzero);
    /* The beam is level when the ball comes down on it, in the middle of a tick. */
    const cpFloat when = 0.11, speeds[] = {5, 3000};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        weft_object *beam =
            stage_body(s, BEAM, (weft_body_def){.angle = -1.5 * when, .spin = 1.5, .on_bump = WEFT_PUSH});
        weft_object *ball =
            stage_mover(s, BALL, cpv(2, 0.75 + speeds[i] * when), cpv(0, -speeds[i]), WEFT_BOUNCE);
        replayed_step(s, 12);
        cpFloat after = speeds[i] + 2 * 1.5 * 2;
        assert_vect_near(stage_velocity(s, ball), cpv(0, after), 1e-6 * after);
        assert_vect_near(stage_position(s, ball), cpv(2, 0.75 + after * (0.2 - when)), 1e-6 * after);
        assert_that(s->event_count == (int)i + 1);
        assert_ok(weft_destroy(s->w, beam));
        assert_ok(weft_destroy(s->w, ball));
    }
    stage_close(s);
}
END_TEST

START_TEST(nothing_sinks_into_it_at_any_spin) {
    const cpFloat spins[] = {0.01, 1, -7, 30, -89};
    stage *s = stage_open(_i, (weft_world_def){0});
    dice d = {(uint64_t)_i};
    int bumps = 0;
    for (int round = 0; round < 60; round++) {
        figure arm = figure_placed(figure_any(&d, 3), dice_point(&d, 1), 0), small = figure_any(&d, 0.7);
        cpVect from = dice_point(&d, 3);
        if (figure_distance(&small, from, &arm) < 0)
            continue;
        weft_object *pusher = turner(s, arm, spins[round % 5]);
        weft_object *rider =
            stage_mover(s, small, from, cpvzero, (weft_response)dice_below(&d, WEFT_SLIDE + 1));
        stage_set_velocity(s, pusher, dice_point(&d, round % 2));
        for (int tick = 0; tick < 60; tick++) {
            if (tick % 2 == 0 || round % 3 == 0)
                stage_set_velocity(s, rider,
                                   cpvmult(cpvsub(stage_position(s, pusher), stage_position(s, rider)), 4));
            stage_step(s, 1);
            cpFloat distance = distance_between(s, rider, small, pusher, arm);
            if (distance < -3e-6)
                ck_abort_msg("round %d sinks by %g at tick %d", round, -distance, tick);
        }
        bumps += s->event_count;
        stage_forget(s);
        assert_ok(weft_destroy(s->w, pusher));
        assert_ok(weft_destroy(s->w, rider));
    }
    ck_assert_int_gt(bumps, 300);
    stage_close(s);
}
END_TEST

START_TEST(a_bare_blade_at_the_greatest_spin_passes_through_no_speck) {
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *blade = turner(s, figure_segment(cpvzero, cpv(5, 0), 0), 90);
    weft_object *speck =
        stage_mover(s, figure_circle(cpvzero, _i % 3 ? 0.001 : 0), cpv(3, 1), cpvzero, passive(s));
    for (int tick = 0; tick < 20; tick++) {
        replayed_step(s, 1);
        cpVect seen = cpvunrotate(stage_position(s, speck), cpvforangle(weft_angle(s->w, blade)));
        assert_vect_near(seen, cpv(sqrt(10), 0), 0.002 * (tick + 2));
        assert_that(seen.y > 0);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_closing_door_squeezes_a_crate_along_a_floor_and_then_crushes_it) {
    stage *s = replayed_stage_open(_i, cpvzero);
    stage_body(s, figure_box(cpv(-30, -4), cpv(30, -3)), (weft_body_def){.kind = WEFT_STATIC});
    stage_body(s, figure_box(cpv(-0.4, -3), cpv(5, 0)),
               (weft_body_def){.kind = WEFT_STATIC, .position = {3.9, 0}});
    weft_object *door = stage_body(s, figure_segment(cpvzero, cpv(0, -9), 0),
                                   (weft_body_def){.angle = -1, .spin = 1, .on_bump = WEFT_PUSH});
    weft_object *row[2];
    for (int i = 0; i < 2; i++)
        row[i] = stage_mover(s, CRATE, cpv(-2 + i, -2.5), cpvzero, passive(s));
    replayed_step(s, 54);
    /* The first crate's upper corner, 2 below the hinge, is on the door. */
    for (int i = 0; i < 2; i++)
        assert_vect_near(stage_position(s, row[i]), cpv(2 * tan(-0.1) + 0.5 + i, -2.5), 3e-6);
    replayed_step(s, 90);
    assert_near(weft_angle(s->w, door), 1.4, 1e-14);
    assert_that(stage_position(s, row[1]).x < 3 + 3e-6);
    stage_close(s);
}
END_TEST

START_TEST(a_row_stops_when_the_wheel_that_pushes_it_arrives) {
    stage *s = replayed_stage_open(_i, cpvzero);
    weft_object *wheel = turner(s, BALL, 3), *row[3];
    for (int i = 0; i < 3; i++)
        row[i] = stage_mover(s, CRATE, cpv(1.1 * (i + 1), 0), cpvzero, passive(s));
    assert_ok(weft_move_to(s->w, wheel, stage_point(s, cpv(1.01, 0)), 6 * s->scale));
    replayed_step(s, 14);
    for (int i = 0; i < 3; i++)
        assert_vect_near(stage_position(s, row[i]), cpv(2.01 + i, 0), 1e-3);
    stage_close(s);
}
END_TEST

static weft_object *square_drum(stage *s, cpFloat spin, figure sides[4]) {
    figure placed[4];
    weft_shape shapes[4];
    for (int i = 0; i < 4; i++) {
        sides[i] = figure_placed(figure_box(cpv(3, -3.2), cpv(3.2, 3.2)), cpvzero, i * CP_PI / 2);
        placed[i] = stage_figure(s, sides[i]);
        shapes[i] = figure_shape(&placed[i]);
    }
    return fixture_body(
        s->w,
        (weft_body_def){
            .position = s->origin, .shapes = shapes, .shape_count = 4, .on_bump = WEFT_PUSH, .spin = spin});
}

START_TEST(a_drum_holds_what_tumbles_in_it) {
    stage *s = replayed_stage_open(_i, cpvzero);
    figure sides[4];
    weft_object *drum = square_drum(s, 1 + _i % 3, sides);
    figure load = _i % 4 < 2 ? BALL : CRATE;
    weft_object *tumbling = stage_mover(s, load, cpvzero, cpvzero, _i % 5 ? WEFT_SLIDE : WEFT_BOUNCE);
    for (int tick = 0; tick < 400; tick++) {
        stage_set_velocity(s, tumbling, cpvclamp(cpvadd(stage_velocity(s, tumbling), cpv(0, -0.5)), 30));
        (tick % 20 ? stage_step : replayed_step)(s, 1);
        for (int i = 0; i < 4; i++)
            assert_that(distance_between(s, tumbling, load, drum, sides[i]) > -3e-6);
        assert_that(cpvlength(stage_position(s, tumbling)) < 3 * sqrt(2));
    }
    ck_assert_int_gt(s->event_count, 10);
    stage_close(s);
}
END_TEST

enum { HEAP = 12 };

static figure heap_figure(int index) {
    return index % 3 ? figure_circle(cpvzero, 0.3) : figure_box(cpv(-0.3, -0.3), cpv(0.3, 0.3));
}

static void fill_heap(stage *s, dice *d, cpVect corner, weft_object **heap) {
    for (int i = 0; i < HEAP; i++) {
        int column = i % 3, row = i / 3;
        cpVect place = cpvadd(cpvadd(corner, cpvmult(cpv(column, row), 0.9)), dice_point(d, 0.1));
        heap[i] = stage_mover(s, heap_figure(i), place, cpvzero, dice_one_in(d, 3) ? WEFT_STOP : WEFT_SLIDE);
    }
}

static void assert_heap_is_clear(const stage *s, weft_object *const *heap, weft_object *pusher, figure f) {
    cpFloat least = INFINITY;
    for (int i = 0; i < HEAP; i++) {
        least = cpfmin(least, distance_between(s, heap[i], heap_figure(i), pusher, f));
        for (int j = 0; j < i; j++)
            if (cpvdist(stage_position(s, heap[i]), stage_position(s, heap[j])) < 0.9)
                least = cpfmin(least, distance_between(s, heap[i], heap_figure(i), heap[j], heap_figure(j)));
    }
    if (least < -3e-6)
        ck_abort_msg("shapes overlap by %g at tick %d", -least, (int)weft_now(s->w));
}

START_TEST(a_gate_sweeps_a_heap_and_runs_over_none_of_it) {
    stage *s = replayed_stage_open(_i, cpvzero);
    dice d = {(uint64_t)_i};
    figure bar = figure_box(cpv(-60, -0.1), cpv(60, 0.1));
    weft_object *gate = turner(s, bar, 1 + _i % 3 * 2), *heap[HEAP];
    fill_heap(s, &d, cpv(2, 0.7), heap);
    for (int tick = 0; tick < 100; tick++) {
        (tick % 20 ? stage_step : replayed_step)(s, 1);
        assert_heap_is_clear(s, heap, gate, bar);
    }
    assert_ok(weft_set_spin(s->w, gate, 0));
    replayed_step(s, 2);
    for (int i = 0; i < HEAP; i++) {
        assert_that(cpvunrotate(stage_position(s, heap[i]), cpvforangle(weft_angle(s->w, gate))).y > 0);
        assert_vect_near(stage_velocity(s, heap[i]), cpvzero, s->slack);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_drum_holds_a_heap_that_is_steered_downward) {
    stage *s = replayed_stage_open(_i, cpvzero);
    dice d = {(uint64_t)_i};
    figure sides[4];
    weft_object *drum = square_drum(s, _i % 3 ? 0.5 : -4, sides), *heap[HEAP];
    fill_heap(s, &d, cpv(-1, -2.2), heap);
    for (int tick = 0; tick < 100; tick++) {
        for (int i = 0; i < HEAP; i++)
            stage_set_velocity(s, heap[i], cpvadd(stage_velocity(s, heap[i]), cpv(0, -0.3)));
        (tick % 20 ? stage_step : replayed_step)(s, 1);
        for (int i = 0; i < 4; i++)
            assert_heap_is_clear(s, heap, drum, sides[i]);
    }
    for (int i = 0; i < HEAP; i++)
        assert_that(cpvlength(stage_position(s, heap[i])) < 3 * sqrt(2));
    stage_close(s);
}
END_TEST

/* The heap lies against three faces at once, and each asks another speed of it. */
START_TEST(a_drum_with_a_paddle_lifts_a_heap_and_runs_over_none_of_it) {
    enum { SIDES = 6, PARTS = SIDES + 1 };
    stage *s = replayed_stage_open(_i, cpvzero);
    dice d = {(uint64_t)_i};
    figure parts[PARTS], placed[PARTS];
    weft_shape shapes[PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = i < SIDES ? figure_placed(figure_box(cpv(4, -2.5), cpv(4.2, 2.5)), cpvzero, i * CP_PI / 3)
                             : figure_box(cpv(-4, -0.1), cpv(-2.8, 0.1));
        placed[i] = stage_figure(s, parts[i]);
        shapes[i] = figure_shape(&placed[i]);
    }
    weft_object *heap[HEAP], *drum = fixture_body(s->w, (weft_body_def){.position = s->origin,
                                                                        .shapes = shapes,
                                                                        .shape_count = PARTS,
                                                                        .on_bump = WEFT_PUSH,
                                                                        .spin = 2 + _i % 3});
    fill_heap(s, &d, cpv(-1, -3.3), heap);
    for (int tick = 0; tick < 90; tick++) {
        for (int i = 0; i < HEAP; i++)
            stage_set_velocity(s, heap[i], cpv(0, -4));
        (tick % 15 ? stage_step : replayed_step)(s, 1);
        assert_heap_is_clear(s, heap, drum, parts[SIDES]);
        for (int i = 0; i < HEAP; i++)
            for (int side = 0; side < SIDES && cpvlength(stage_position(s, heap[i])) > 3.5; side++)
                assert_that(distance_between(s, heap[i], heap_figure(i), drum, parts[side]) > -3e-6);
    }
    for (int i = 0; i < HEAP; i++)
        assert_that(cpvlength(stage_position(s, heap[i])) < 4 / cos(CP_PI / (cpFloat)SIDES));
    stage_close(s);
}
END_TEST

START_TEST(the_seams_of_a_turning_platform_stop_nothing) {
    enum { TILES = 16 };
    stage *s = stage_open(_i, (weft_world_def){0});
    figure tiles[TILES];
    weft_shape shapes[TILES];
    for (int i = 0; i < TILES; i++) {
        tiles[i] = stage_figure(s, figure_box(cpv(i - 8, -1), cpv(i - 7, 0)));
        shapes[i] = figure_shape(&tiles[i]);
    }
    cpFloat spin = _i % 2 ? 0.2 : -0.2;
    weft_object *deck = fixture_body(s->w, (weft_body_def){.position = s->origin,
                                                           .shapes = shapes,
                                                           .shape_count = TILES,
                                                           .on_bump = WEFT_PUSH,
                                                           .spin = spin});
    weft_object *walker = stage_mover(s, CRATE, cpv(-6, 0.5), cpvzero, WEFT_SLIDE);
    for (int tick = 0; tick < 100; tick++) {
        cpVect along = cpvforangle(weft_angle(s->w, deck));
        stage_set_velocity(s, walker, cpvrotate(cpv(6, -3), along));
        stage_forget(s);
        stage_step(s, 1);
        for (int i = 0; i < s->event_count; i++)
            assert_near(cpvdot(s->events[i].normal, along), 0, 0.15);
    }
    assert_near(cpvunrotate(stage_position(s, walker), cpvforangle(weft_angle(s->w, deck))).x, 4, 0.3);
    stage_close(s);
}
END_TEST

START_TEST(a_one_way_platform_turns_its_solid_side) {
    stage *s = replayed_stage_open(_i, cpvzero);
    stage_body(s, BEAM, (weft_body_def){.shape.one_way = {0, 1}, .on_bump = WEFT_PUSH, .spin = 3});
    weft_object *passed = stage_mover(s, BALL, cpv(0, -3), cpvzero, passive(s));
    weft_object *pushed = stage_mover(s, BALL, cpv(0, 3), cpvzero, passive(s));
    replayed_step(s, 42);
    assert_motion(s, passed, cpv(0, -3), cpvzero);
    assert_that(stage_position(s, pushed).x < -1);
    stage_close(s);
}
END_TEST

/* Either may be the sensor. The last spin takes the hand across the post within one tick. */
START_TEST(a_sensor_hears_each_pass_at_its_time) {
    const cpFloat spins[] = {2, -11, 85};
    cpFloat spin = spins[_i % 3], half = asin(0.6 / 3);
    bool own = _i / 3 % 2;
    stage *s = replayed_stage_open(_i, cpvzero);
    stage_body(s, figure_segment(cpvzero, cpv(5, 0), 0.1),
               (weft_body_def){.shape.sensor = own, .on_bump = WEFT_PUSH, .spin = spin});
    stage_body(
        s, BALL,
        (weft_body_def){.kind = (weft_body_kind)(_i / 6 % 3), .position = {-3, 0}, .shape.sensor = !own});
    replayed_step(s, (int)(4 * CP_PI / fabs(spin) / DT) + 1);
    assert_that(s->event_count == 4);
    for (int i = 0; i < 4; i++) {
        assert_that(s->events[i].kind == (i % 2 ? WEFT_LEAVE : WEFT_ENTER));
        assert_near(s->events[i].time * fabs(spin), (i < 2 ? 1 : 3) * CP_PI + (i % 2 ? half : -half), 1e-6);
    }
    stage_close(s);
}
END_TEST

START_TEST(it_goes_through_walls_and_other_pushers_with_one_bump_each_time) {
    stage *s = replayed_stage_open(_i, cpvzero);
    figure hand = figure_segment(cpvzero, cpv(5, 0), 0.1);
    weft_object *first = turner(s, hand, 6);
    stage_body(s, BALL,
               (weft_body_def){
                   _i % 2 ? WEFT_STATIC : WEFT_LAZY, {-3, 0}, .on_bump = WEFT_PUSH, .spin = _i % 2 ? 0 : 5});
    replayed_step(s, 125);
    assert_that(s->event_count == 2);
    for (int i = 0; i < 2; i++)
        assert_near(s->events[i].time * 6, (1 + 2 * i) * CP_PI - asin(0.6 / 3), 1e-6);
    assert_near(weft_angle(s->w, first), 12.5, 1e-14);
    stage_close(s);
}
END_TEST

START_TEST(a_spin_that_it_cannot_have_is_refused_with_the_reason) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_world *w = s->w;
    weft_object *beam = turner(s, BEAM, 1), *ball = stage_mover(s, BALL, cpv(9, 9), cpvzero, WEFT_SLIDE);
    weft_object *wall = stage_body(s, BALL, (weft_body_def){.kind = WEFT_STATIC});
    uint64_t hash = weft_hash(w);
    weft_set_spin(w, ball, 1);
    assert_refused(w, WEFT_ERR_STATE, "only if it does WEFT_PUSH");
    weft_set_body(w, ball, &(weft_body_def){.spin = 1});
    assert_refused(w, WEFT_ERR_ARGUMENT, "only if it does WEFT_PUSH");
    weft_edit_body(w, beam, &(weft_body_def){.on_bump = WEFT_STOP});
    assert_refused(w, WEFT_ERR_STATE, "only if it does WEFT_PUSH");
    weft_set_spin(w, wall, 1);
    assert_refused(w, WEFT_ERR_STATE, "static");
    weft_set_body(w, wall, &(weft_body_def){.kind = WEFT_STATIC, .spin = 1, .on_bump = WEFT_PUSH});
    assert_refused(w, WEFT_ERR_ARGUMENT, "a static body cannot turn");
    weft_set_spin(w, beam, -91);
    assert_refused(w, WEFT_ERR_LIMIT, "the limit for a lazy body is 90");
    weft_set_spin(w, beam, NAN);
    assert_refused(w, WEFT_ERR_ARGUMENT, "spin");
    assert_ok(weft_set_spin(w, ball, 0));
    assert_ok(weft_set_spin(w, beam, 1));
    assert_that(weft_hash(w) == hash);
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {its_angle_is_a_closed_form_through_every_change_of_course,
                                  queries_and_drawing_see_it_where_it_is_and_was,
                                  a_ball_is_met_at_the_exact_time_and_swept_round,
                                  a_ball_bounces_as_off_a_wall_with_the_speed_of_that_point,
                                  nothing_sinks_into_it_at_any_spin,
                                  a_bare_blade_at_the_greatest_spin_passes_through_no_speck,
                                  a_closing_door_squeezes_a_crate_along_a_floor_and_then_crushes_it,
                                  a_row_stops_when_the_wheel_that_pushes_it_arrives,
                                  a_drum_holds_what_tumbles_in_it,
                                  a_gate_sweeps_a_heap_and_runs_over_none_of_it,
                                  a_drum_holds_a_heap_that_is_steered_downward,
                                  a_drum_with_a_paddle_lifts_a_heap_and_runs_over_none_of_it,
                                  the_seams_of_a_turning_platform_stop_nothing,
                                  a_one_way_platform_turns_its_solid_side,
                                  a_sensor_hears_each_pass_at_its_time,
                                  it_goes_through_walls_and_other_pushers_with_one_bump_each_time,
                                  a_spin_that_it_cannot_have_is_refused_with_the_reason};
    return stage_suite("lazy turning", tests, COUNT_OF(tests));
}
