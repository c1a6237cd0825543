/* Scenes that the solver of release 0.1 got wrong, and piles that it saved. */
#include "suite.h"
#include "support/crates.h"

#include <math.h>

/* Release 0.1 saved these asleep, on a floor with the id 1: a pyramid of eight rows of unit crates around x =
 * 0, and a tower of six at x = 10. */
START_TEST(piles_that_the_release_saved_keep_their_poses_and_stand_when_woken) {
    enum { FIRST = 2, CRATES = 36 + 6 };
    static const struct {
        uint64_t id;
        cpVect position;
        cpFloat angle;
    } tops[] = {{37, {0x1.663ded439937ep-12, 0x1.dff97e2060524p+2}, -0x1.4c7a64976a63dp-14},
                {43, {0x1.3ffaedea2dce5p+3, 0x1.5ff9fdb2f4fc3p+2}, 0x1.2ba2f47d3aafcp-12}};
    weft_world *w = open_with_gravity((weft_world_def){0});
    assert_ok(weft_load(w, WEFT_SOURCE_DIR "/tests/rigid/version-1-piles.weft", NULL, 0));
    fixture_step(w, 60);
    assert_that(weft_get_stats(w).awake == 0);
    for (size_t i = 0; i < COUNT_OF(tops); i++) {
        assert_vect_near(weft_position(w, weft_find(w, tops[i].id)), tops[i].position, 0);
        assert_near(weft_angle(w, weft_find(w, tops[i].id)), tops[i].angle, 0);
    }
    cpVect saved[CRATES];
    for (uint64_t i = 0; i < CRATES; i++)
        saved[i] = weft_position(w, weft_find(w, FIRST + i));
    assert_ok(weft_set_gravity(w, cpv(0, -GRAVITY - 1e-9)));
    for (int tick = 0; tick < 300; tick++) {
        assert_that(step_counting(w, 1, WEFT_BUMP, NULL) == 0 || tick > 0);
        assert_that(tick > 0 || weft_get_stats(w).awake == CRATES);
        for (uint64_t i = 0; i < CRATES; i++)
            assert_vect_near(weft_position(w, weft_find(w, FIRST + i)), saved[i], 0.04);
    }
    assert_that(weft_get_stats(w).awake == 0);
    fixture_close(w);
}
END_TEST

static weft_shape springy(weft_shape shape) {
    shape.elasticity = 1;
    return shape;
}

static void add_room(weft_world *w, cpBB room, weft_shape like) {
    const cpVect corners[] = {{room.l, room.b}, {room.r, room.b}, {room.r, room.t}, {room.l, room.t}};
    for (int i = 0; i < 4; i++) {
        like.a = corners[i];
        like.b = corners[(i + 1) % 4];
        add_static(w, like);
    }
}

static cpFloat kinetic_energy(weft_world *w, weft_object *body) {
    cpFloat spin = weft_spin(w, body);
    return (weft_mass(w, body) * cpvlengthsq(weft_velocity(w, body)) + weft_moment(w, body) * spin * spin) /
           2;
}

START_TEST(a_gas_of_elastic_balls_keeps_its_energy) {
    enum { BALLS = 12 };
    dice d = {1};
    weft_world *w = fixture_open((weft_world_def){0});
    add_room(w, cpBBNew(0, 0, 8, 4), springy(weft_segment(cpvzero, cpvzero, 0.2)));
    weft_object *balls[BALLS];
    for (int i = 0; i < BALLS; i++)
        balls[i] = add_rigid(w, springy(weft_circle(0.25)), cpv(0.7 + 0.6 * i, 1 + i % 3),
                             cpvmult(weft_direction(dice_between(&d, 0, 7)), 20));
    for (int second = 0; second < 60; second++) {
        fixture_step(w, 60);
        cpFloat energy = 0;
        for (int i = 0; i < BALLS; i++)
            energy += kinetic_energy(w, balls[i]);
        assert_near(energy / (BALLS * 200), 1, 0.01);
    }
    fixture_close(w);
}
END_TEST

START_TEST(an_elastic_plank_tumbles_for_minutes_and_gains_nothing) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_room(w, cpBBNew(-4, 0, 4, 9), springy(weft_segment(cpvzero, cpvzero, 0)));
    weft_object *plank =
        fixture_body(w, (weft_body_def){WEFT_RIGID, {0, 6}, {2, 0}, 0.4, springy(weft_box(1.8, 0.15))});
    cpFloat start = 6 * GRAVITY + 2, energy = start;
    for (int tick = 0; tick < 3 * 3600; tick++) {
        fixture_step(w, 1);
        energy = kinetic_energy(w, plank) + GRAVITY * weft_position(w, plank).y;
        assert_that(energy < 1.01 * start);
    }
    assert_that(energy > start / 2);
    fixture_close(w);
}
END_TEST

START_TEST(circles_in_a_room_too_small_for_them_fall_asleep) {
    enum { SIDE = 15 };
    weft_world *w = fixture_open((weft_world_def){0});
    cpFloat size = 0.8 * (cpFloat)SIDE;
    add_room(w, cpBBNew(-0.5, -0.5, size + 0.5, size + 0.5), weft_segment(cpvzero, cpvzero, 0.5));
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            add_rigid(w, weft_circle(0.5), cpv(1 + 0.72 * column, 1 + 0.72 * row), cpvzero);
    fixture_step(w, 1200);
    assert_that(weft_get_stats(w).awake == 0);
    fixture_close(w);
}
END_TEST

/* The ball is asleep, or drifts toward the bat. */
START_TEST(a_thin_bat_hits_a_small_ball_anywhere_in_its_arc) {
    dice d = {2};
    for (int trial = 0; trial < 200; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        cpFloat rate = dice_between(&d, 5, 45), distance = dice_between(&d, 0.4, 0.95);
        cpVect direction = weft_direction(dice_between(&d, 0.7, 1.6));
        weft_object *ball = fixture_body(w, (weft_body_def){WEFT_RIGID, cpvmult(direction, distance),
                                                            cpvmult(cpvrperp(direction), trial % 2),
                                                            .shape = weft_circle(0.04), .mass = 0.1});
        if (trial % 2 == 0)
            step_until_resting(w, ball);
        weft_object *bat =
            fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = box_between(0, -0.02, 1, 0.02), .mass = 5});
        assert_ok(
            weft_set_joint_motor(w, weft_pivot_joint(w, (weft_joint_def){.b = bat}, cpvzero), rate, 1e5));
        for (int tick = 0; tick < 60 && weft_angle(w, bat) < 2.5; tick++)
            fixture_step(w, 1);
        assert_that(cpvdot(weft_velocity(w, ball), cpvperp(direction)) > rate * distance / 2);
        fixture_close(w);
    }
}
END_TEST

/* The wall is a lazy door that creeps, or a rigid one. */
START_TEST(no_shot_passes_a_thin_wall_that_moves) {
    dice d = {3};
    const weft_shape shots[] = {weft_circle(0.15), weft_box(0.5, 0.3),
                                weft_segment(cpv(-0.4, 0), cpv(0.4, 0), 0)};
    for (int trial = 0; trial < 600; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *wall = fixture_body(w, (weft_body_def){trial % 2 ? WEFT_RIGID : WEFT_LAZY,
                                                            {5, 0},
                                                            {0, 0.001},
                                                            .shape = weft_box(trial % 4 < 2 ? 0.1 : 0.5, 400),
                                                            .on_bump = WEFT_PUSH,
                                                            .mass = 1000});
        cpFloat speed = trial % 5 ? dice_between(&d, 15, 40) : dice_between(&d, 40, 400);
        weft_body_def def = {
            WEFT_RIGID, {-speed * TICK * dice_between(&d, 0, 1), 0}, {speed, 0}, .shape = shots[trial % 3]};
        def.angle = dice_between(&d, 0, 7);
        weft_object *shot = fixture_body(w, def);
        assert_that(step_counting(w, 40, WEFT_BUMP, NULL) >= 1);
        assert_that(weft_position(w, shot).x < weft_position(w, wall).x);
        fixture_close(w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("rigid_hardships", piles_that_the_release_saved_keep_their_poses_and_stand_when_woken,
                    a_gas_of_elastic_balls_keeps_its_energy,
                    an_elastic_plank_tumbles_for_minutes_and_gains_nothing,
                    circles_in_a_room_too_small_for_them_fall_asleep,
                    a_thin_bat_hits_a_small_ball_anywhere_in_its_arc, no_shot_passes_a_thin_wall_that_moves);
}
