/* What a game hears and sees of rigid bodies: bumps, touches, sensors, and the poses of the past. */
#include "suite.h"
#include "support/crates.h"

#include <math.h>

/* The wall is static, lazy, rigid, or rigid and asleep. */
START_TEST(a_bump_comes_once_with_its_point_normal_speed_time_and_impulse) {
    dice d = {1};
    for (int trial = 0; trial < 400; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        cpFloat angle = dice_between(&d, 0, 7), elasticity = trial / 4 % 2;
        cpFloat speed = trial % 3 ? dice_between(&d, 1, 10) : dice_between(&d, 10, 500),
                across = dice_between(&d, -0.2, 0.2) * speed;
        cpVect axis = weft_direction(angle);
        weft_shape slab = weft_box(1, 40), round = weft_circle(0.25);
        slab.elasticity = round.elasticity = elasticity;
        weft_body_kind kind = trial % 4 == 0 ? WEFT_STATIC : trial % 4 == 1 ? WEFT_LAZY : WEFT_RIGID;
        weft_object *wall = fixture_body(w, (weft_body_def){kind, .angle = angle, .shape = slab,
                                                            .mass = kind == WEFT_RIGID ? 6 : 0,
                                                            .fixed_rotation = kind == WEFT_RIGID});
        if (trial % 4 == 3)
            step_until_resting(w, wall);
        cpFloat began = (cpFloat)weft_now(w) * TICK, ticks = dice_below(&d, 4) + dice_between(&d, 0.05, 0.7);
        weft_object *ball =
            fixture_body(w, (weft_body_def){WEFT_RIGID, cpvrotate(cpv(0.75 + speed * ticks * TICK, 0), axis),
                                            cpvrotate(cpv(-speed, across), axis), .shape = round, .mass = 2});
        weft_event bump;
        assert_that(step_counting(w, 20, WEFT_BUMP, &bump) == 1 && bump.object == wall && bump.other == ball);
        assert_vect_near(bump.normal, cpvneg(axis), 1e-6);
        assert_vect_near(cpvunrotate(bump.point, axis), cpv(0.5, across * ticks * TICK), 2e-3);
        assert_near(bump.speed, speed, 1e-4 * speed);
        assert_near(bump.time, began + ceil(ticks) * TICK, 1e-9);
        cpFloat impulse = (1 + elasticity) * speed * (kind == WEFT_RIGID ? 1.5 : 2);
        assert_near(bump.impulse, impulse, 0.01 * impulse);
        assert_near(cpvdot(weft_velocity(w, ball), axis), impulse / 2 - speed, 0.01 * speed);
        fixture_close(w);
    }
}
END_TEST

START_TEST(each_bounce_is_one_bump_and_reaches_the_height_that_arithmetic_gives) {
    const cpFloat heights[] = {0.2, 1, 7, 40};
    for (size_t i = 0; i < 2 * COUNT_OF(heights); i++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_shape floor = box_between(-9, -1, 9, 0), round = weft_circle(0.5);
        floor.elasticity = 1;
        round.elasticity = i % 2 ? 1 : 0.8;
        add_static(w, floor);
        cpFloat height = heights[i / 2];
        weft_object *ball = add_rigid(w, round, cpv(0, 0.5 + height), cpvzero);
        for (int bounce = 0; bounce < 3; bounce++) {
            int bumps = 0;
            while (weft_velocity(w, ball).y <= 0)
                bumps += step_counting(w, 1, WEFT_BUMP, NULL);
            while (weft_velocity(w, ball).y > 0)
                bumps += step_counting(w, 1, WEFT_BUMP, NULL);
            height *= round.elasticity * round.elasticity;
            assert_that(bumps == 1);
            assert_near(weft_position(w, ball).y - 0.5, height, 0.01 * height + 0.005);
        }
        fixture_close(w);
    }
}
END_TEST

/* The line of the tick in which it hits the wall ends at the wall, so nothing behind that hears it. */
START_TEST(sensors_hear_a_bullet_at_any_speed_and_none_behind_a_wall_does) {
    dice d = {2};
    for (int trial = 0; trial < 200; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        cpFloat speed = dice_between(&d, 20, 3000), drift = trial % 2 ? -5 : 0, wall = 10 + 2 * speed * TICK;
        weft_shape gate = weft_segment(cpv(4, -1), cpv(4, 1), 0),
                   behind = box_between(wall + 0.01, -1, wall + 9, 1);
        gate.sensor = behind.sensor = true;
        weft_body_kind kind = trial % 2 == 0 ? WEFT_STATIC : trial % 4 == 1 ? WEFT_LAZY : WEFT_RIGID;
        weft_object *sensor = fixture_body(w, (weft_body_def){kind, .velocity = {drift, 0}, .shape = gate});
        add_static(w, behind);
        add_static(w, weft_segment(cpv(wall, -9), cpv(wall, 9), 0));
        add_rigid(w, weft_circle(0.05), cpvzero, cpv(speed, 0));
        int heard = 0;
        for (int tick = 0; tick < 40; tick++) {
            fixture_step(w, 1);
            size_t count;
            const weft_event *events = weft_contacts(w, &count);
            for (size_t i = 0; i < count; i++, heard++) {
                assert_that(events[i].kind == (heard == 0   ? WEFT_ENTER
                                               : heard == 1 ? WEFT_LEAVE
                                                            : WEFT_BUMP));
                assert_that(heard == 2 || events[i].object == sensor);
                if (heard < 2)
                    assert_near(events[i].time, (heard ? 4.05 : 3.95) / (speed - drift), 1e-6);
            }
        }
        assert_that(heard == 3);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_one_way_ledge_bears_a_fall_and_passes_a_shot_from_below_at_any_speed) {
    dice d = {3};
    for (int trial = 0; trial < 300; trial++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_shape ledge =
            trial % 2 ? box_between(-90, -0.1, 90, 0) : weft_segment(cpv(-90, 0), cpv(90, 0), 0);
        ledge.one_way = cpv(0, 1);
        weft_body_kind kind = trial % 3 == 0 ? WEFT_STATIC : trial % 3 == 1 ? WEFT_LAZY : WEFT_RIGID;
        fixture_body(w, (weft_body_def){kind, .shape = ledge, .on_bump = WEFT_PUSH, .mass = 1e6,
                                        .weightless = kind == WEFT_RIGID});
        const weft_shape shapes[] = {weft_circle(0.1), weft_box(0.6, 0.4), weft_box(0.8, 0.02)};
        cpFloat speed = dice_one_in(&d, 2) ? dice_between(&d, 10, 30) : dice_between(&d, 30, 500);
        weft_object *bodies[2];
        for (int up = 0; up < 2; up++) {
            weft_body_def def = {WEFT_RIGID, .shape = shapes[trial / 6 % 3],
                                 .velocity = {0, up ? speed : -speed}};
            def.position = cpv(40 * up - 20, dice_between(&d, 0.5, 2) * (up ? -1 : 1));
            def.angle = dice_between(&d, 0, 7);
            bodies[up] = fixture_body(w, def);
        }
        fixture_step(w, 20);
        assert_that(weft_position(w, bodies[0]).y > -0.001 && weft_position(w, bodies[1]).y > 0);
        assert_near(weft_velocity(w, bodies[1]).y, speed - GRAVITY * 20 * TICK, 1e-3);
        fixture_close(w);
    }
}
END_TEST

/* Through a fall, a landing that is cut short, sleep and waking. */
START_TEST(blended_poses_and_past_queries_give_the_poses_that_there_were) {
    enum { HISTORY = 4, TICKS = 400 };
    weft_world *w = open_with_gravity((weft_world_def){.history = HISTORY});
    add_floor(w);
    weft_shape plank = rough(box_between(1, 2, 3, 2.5));
    weft_object *body =
        fixture_body(w, (weft_body_def){WEFT_RIGID, {0, 5}, {2, -60}, .shape = plank, .spin = 9});
    static weft_pose poses[TICKS + 1];
    poses[0] = (weft_pose){{0, 5}, 0};
    bool slept = false;
    for (int tick = 1; tick <= TICKS; tick++) {
        if (tick == TICKS - 20)
            assert_ok(weft_apply_impulse(w, body, cpv(1, 5), weft_position(w, body)));
        fixture_step(w, 1);
        slept |= weft_resting(w, body);
        poses[tick] = (weft_pose){weft_position(w, body), weft_angle(w, body)};
        for (int end = 0; end < 2; end++) {
            weft_pose blended = weft_blended_pose(w, body, end);
            assert_vect_near(blended.position, poses[tick - 1 + end].position, 1e-9);
            assert_near(blended.angle, poses[tick - 1 + end].angle, 1e-9);
        }
        for (int ago = 0; ago <= HISTORY && ago < tick; ago++) {
            weft_pose then = poses[tick - ago];
            cpVect turn = weft_direction(then.angle),
                   corner = cpvadd(then.position, cpvrotate(cpv(3, 2.5), turn));
            cpVect outside = cpvadd(corner, cpvrotate(cpv(0.03, 0.04), turn));
            weft_hit hits[2];
            size_t count =
                weft_overlap(w, weft_circle(0.0501), outside, 0, (weft_scope){.ticks_ago = ago}, hits, 2);
            assert_that(count > 0 && (hits[0].object == body || hits[count - 1].object == body));
            count = weft_overlap(w, weft_circle(0.0499), outside, 0, (weft_scope){.ticks_ago = ago}, hits, 2);
            assert_that(count == 0 || (count == 1 && hits[0].object != body));
        }
    }
    assert_that(slept);
    fixture_close(w);
}
END_TEST

/* A body that comes at a sleeper, or is pushed into one by a third that woke in the same tick. */
START_TEST(a_blow_passes_down_a_row_of_sleepers_and_keeps_its_momentum) {
    dice d = {4};
    for (int trial = 0; trial < 100; trial++) {
        enum { ROW = 5 };
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *row[ROW + 1];
        cpFloat gap = dice_between(&d, 0.05, 1), speed = dice_between(&d, 5, 400);
        for (int i = 1; i <= ROW; i++)
            row[i] = fixture_body(
                w, (weft_body_def){
                       WEFT_RIGID, {i * (0.2 + gap), 0}, .shape = weft_box(0.2, 1), .fixed_rotation = true});
        step_until_resting(w, row[ROW]);
        row[0] = fixture_body(
            w, (weft_body_def){
                   WEFT_RIGID, {-1, 0}, {speed, 0}, .shape = weft_box(0.2, 1), .fixed_rotation = true});
        for (int tick = 0; tick < 240; tick++) {
            fixture_step(w, 1);
            cpFloat momentum = 0;
            for (int i = 0; i <= ROW; i++) {
                momentum += weft_velocity(w, row[i]).x;
                assert_that(!i || weft_position(w, row[i]).x > weft_position(w, row[i - 1]).x);
            }
            assert_near(momentum, speed, 1e-4 * speed);
        }
        assert_that(weft_velocity(w, row[ROW]).x > 0.99 * speed / (ROW + 1));
        fixture_close(w);
    }
}
END_TEST

/* However the two are ordered, and whichever does the approaching. */
START_TEST(a_lazy_and_a_rigid_body_that_meet_hear_of_it_and_do_not_cross) {
    dice d = {5};
    const weft_response responses[] = {WEFT_STOP, WEFT_SLIDE, WEFT_BOUNCE, WEFT_PUSH};
    for (int trial = 0; trial < 800; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        cpFloat scale = trial / 8 % 2 ? 300 : 5, closing = scale * dice_between(&d, 0.2, 1);
        cpFloat own = closing * dice_between(&d, -1, 2);
        weft_body_def defs[] = {
            {.velocity = {own, 0}, .shape = weft_box(0.2, 1), .on_bump = responses[trial % 4]},
            {WEFT_RIGID,
             {0.3 + closing * TICK * dice_between(&d, 0.1, 3), 0},
             {own - closing, 0},
             .shape = weft_circle(0.2)}};
        weft_object *bodies[2];
        for (int i = 0; i < 2; i++)
            bodies[(i + trial / 4) % 2] = fixture_body(w, defs[(i + trial / 4) % 2]);
        int bumps = 0;
        for (int tick = 0; tick < 10; tick++) {
            bumps += step_counting(w, 1, WEFT_BUMP, NULL);
            assert_that(weft_position(w, bodies[1]).x - weft_position(w, bodies[0]).x > 0.3 - 2 * SETTLED);
        }
        /* Head on, the rigid one may arrive first. The lazy one then bumps it too, and does its response. */
        bool head_on = own > 0 && own < closing && responses[trial % 4] != WEFT_PUSH;
        if (bumps != 1 && !(bumps == 2 && head_on))
            ck_abort_msg("trial %d: %d bumps, at %g and %g m/s", trial, bumps, own, own - closing);
        fixture_close(w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("rigid_events", a_bump_comes_once_with_its_point_normal_speed_time_and_impulse,
                    each_bounce_is_one_bump_and_reaches_the_height_that_arithmetic_gives,
                    sensors_hear_a_bullet_at_any_speed_and_none_behind_a_wall_does,
                    a_one_way_ledge_bears_a_fall_and_passes_a_shot_from_below_at_any_speed,
                    blended_poses_and_past_queries_give_the_poses_that_there_were,
                    a_blow_passes_down_a_row_of_sleepers_and_keeps_its_momentum,
                    a_lazy_and_a_rigid_body_that_meet_hear_of_it_and_do_not_cross);
}
