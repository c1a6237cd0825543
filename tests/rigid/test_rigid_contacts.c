/* What rigid bodies meet: every kind of shape and of body, tiles, one-way shapes, sensors, and walls at
 * speed. */
#include "suite.h"
#include "support/crates.h"
#include "support/spaces.h"

#include <math.h>

enum { SHAPE_KINDS = 6 };

/* Each lies at rest with its origin half a metre above the floor. */
static weft_shape shape_of_kind(int kind) {
    static const cpVect wedge[] = {{-1, -0.5}, {1, -0.5}, {0, 0.3}};
    weft_shape rounded = weft_box(0.6, 0.6);
    rounded.radius = 0.2;
    const weft_shape all[SHAPE_KINDS] = {
        weft_box(1, 1), weft_circle(0.5),          weft_segment(cpv(-0.5, 0), cpv(0.5, 0), 0.5),
        rounded,        weft_polygon(wedge, 3, 0), weft_segment(cpv(-0.5, -0.5), cpv(0.5, -0.5), 0)};
    return all[kind];
}

START_TEST(every_shape_rests_on_every_floor) {
    weft_shape rounded = box_between(-5, -2, 5, -0.25);
    rounded.radius = 0.25;
    const weft_shape floors[] = {box_between(-5, -1, 5, 0), weft_segment(cpv(-5, 0), cpv(5, 0), 0),
                                 weft_segment(cpv(5, -1), cpv(-5, -1), 1), rounded};
    for (size_t i = 0; i < COUNT_OF(floors) * SHAPE_KINDS * 2; i++) {
        cpVect origin = i % 2 ? cpv(1e7, -1e7) : cpvzero;
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *floor = fixture_body(
            w, (weft_body_def){WEFT_STATIC, origin, .shape = rough(floors[i / 2 / SHAPE_KINDS])});
        weft_object *thing = add_rigid(w, rough(shape_of_kind((int)(i / 2 % SHAPE_KINDS))),
                                       cpvadd(origin, cpv(0, 2)), cpvzero);
        assert_that(step_counting(w, 150, WEFT_BUMP, NULL) == 1 && weft_resting(w, thing));
        assert_vect_near(cpvsub(weft_position(w, thing), origin), cpv(0, 0.5), SETTLED);
        weft_event touch;
        assert_that(weft_touching(w, thing, &touch, 1) == 1 && touch.kind == WEFT_BUMP &&
                    touch.other == floor);
        assert_vect_near(touch.normal, cpv(0, 1), 0.01);
        assert_that(weft_touching(w, floor, &touch, 1) == 1 && touch.other == thing);
        fixture_close(w);
    }
}
END_TEST

START_TEST(coincident_shapes_part) {
    for (int kind = 0; kind < SHAPE_KINDS - 1; kind++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_shape shape = shape_of_kind(kind);
        weft_object *a = add_rigid(w, shape, cpvzero, cpvzero), *b = add_rigid(w, shape, cpvzero, cpvzero);
        fixture_step(w, 180);
        assert_that(cpvdist(weft_position(w, a), weft_position(w, b)) > 0.5);
        fixture_close(w);
    }
}
END_TEST

typedef enum tiling { TILE_OBJECTS, TILE_SHAPES, TILE_HOST, TILE_SEGMENTS, TILE_ONE_WAY, TILINGS } tiling;

static void lay_tiles(weft_world *w, cpSpace *space, tiling how) {
    weft_shape tiles[20];
    for (int x = 0; x < 20; x++) {
        tiles[x] =
            how == TILE_SEGMENTS ? weft_segment(cpv(x, 0), cpv(x + 1, 0), 0) : box_between(x, -1, x + 1, 0);
        tiles[x].one_way = cpv(0, how == TILE_ONE_WAY);
        if (how == TILE_HOST)
            space_add_wall(space, cpBBNew(x, -1, x + 1, 0));
        else if (how != TILE_SHAPES)
            add_static(w, tiles[x]);
    }
    if (how == TILE_SHAPES)
        fixture_body(w, (weft_body_def){WEFT_STATIC, .shapes = tiles, .shape_count = 20});
}

START_TEST(bodies_slide_over_the_seams_between_tiles) {
    dice d = {5};
    for (int trial = 0; trial < TILINGS * 4 * 6; trial++) {
        bool first = trial < TILINGS * 4;
        cpSpace *space = trial % TILINGS == TILE_HOST ? cpSpaceNew() : NULL;
        weft_world *w = open_with_gravity((weft_world_def){.space = space});
        lay_tiles(w, space, (tiling)(trial % TILINGS));
        cpFloat speed = first ? 4 : dice_between(&d, 0.2, 3) * (trial % 2 ? 1 : -1),
                start = first ? 0.5 : dice_between(&d, 9.6, 10.4);
        weft_object *slider = add_rigid(w, shape_of_kind(trial / TILINGS % 4), cpv(start, 1), cpv(speed, 0));
        fixture_step(w, 180);
        assert_vect_near(weft_position(w, slider), cpv(start + 3 * speed, 0.5), 0.01);
        assert_near(weft_angle(w, slider), 0, 0.01);
        fixture_close(w);
        if (space)
            space_free_all(space);
    }
}
END_TEST

START_TEST(a_real_step_among_tiles_still_stops_a_box) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    lay_tiles(w, NULL, TILE_OBJECTS);
    add_static(w, box_between(5, 0, 6, 0.05));
    weft_object *box = fixture_body(
        w, (weft_body_def){WEFT_RIGID, {1, 0.5}, {3, 0}, .shape = weft_box(1, 1), .fixed_rotation = true});
    step_until_resting(w, box);
    assert_vect_near(weft_position(w, box), cpv(4.5, 0.5), SETTLED);
    fixture_close(w);
}
END_TEST

START_TEST(a_box_rides_up_a_ramp_from_any_start) {
    const cpVect ramp[] = {{5, 0}, {15, 0}, {15, 3}};
    for (int trial = 0; trial < 100; trial++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        add_floor(w);
        add_static(w, trial % 2 ? weft_polygon(ramp, 3, 0) : weft_segment(ramp[0], ramp[2], 0));
        weft_object *box = add_rigid(w, weft_box(1, 1), cpv(trial * 0.001 - 1, 0.6), cpv(5, 0));
        fixture_step(w, 110);
        assert_that(weft_position(w, box).x > 6.5);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_one_way_shape_lets_a_body_up_and_then_bears_it) {
    for (int thick = 0; thick < 2; thick++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_shape ledge = thick ? box_between(-9, 1, 9, 2) : weft_segment(cpv(-9, 2), cpv(9, 2), 0);
        ledge.one_way = cpv(0, 1);
        weft_object *platform = add_static(w, ledge);
        weft_object *jumper = add_rigid(w, weft_box(1, 1), cpv(0, 0), cpv(0, 9));
        weft_object *short_jumper = add_rigid(w, weft_box(1, 1), cpv(3, 0), cpv(0, 6.8));
        weft_object *inside = add_rigid(w, weft_box(1, 1), cpv(6, 2.3), cpvzero);
        fixture_step(w, 15);
        assert_that(weft_touching(w, jumper, NULL, 0) == 0);
        assert_that(step_counting(w, 165, WEFT_BUMP, NULL) == 1 && weft_resting(w, jumper));
        assert_near(weft_position(w, jumper).y, 2.5, SETTLED);
        weft_event touch;
        assert_that(weft_touching(w, jumper, &touch, 1) == 1 && touch.other == platform);
        assert_that(weft_position(w, short_jumper).y < 0 && weft_position(w, inside).y < 0);
        fixture_close(w);
    }
}
END_TEST

START_TEST(filters_let_bodies_through) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_shape ghost = weft_box(1, 1);
    ghost.filter.ignores = 1;
    weft_object *falling = add_rigid(w, ghost, cpv(0, 1), cpv(0, -100));
    assert_that(step_counting(w, 30, WEFT_BUMP, NULL) == 0 && weft_position(w, falling).y < -50);
    fixture_close(w);
}
END_TEST

START_TEST(no_bullet_passes_a_thin_wall) {
    dice d = {11};
    for (int trial = 0; trial < 600; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_shape wall =
            trial % 2 ? box_between(7, -1e5, 7.01, 1e5) : weft_segment(cpv(7, -1e5), cpv(7, 1e5), 0);
        weft_shape bullet = trial % 7 == 6 ? weft_circle(0.01) : shape_of_kind(trial % 7);
        wall.friction = bullet.friction = dice_between(&d, 0, 1);
        wall.elasticity = bullet.elasticity = trial % 3 / 2.0;
        fixture_body(w, (weft_body_def){trial % 5 ? WEFT_STATIC : WEFT_LAZY, .shape = wall});
        weft_object *shot =
            fixture_body(w, (weft_body_def){WEFT_RIGID,
                                            {dice_between(&d, -30, 5), 0},
                                            cpvmult(cpvforangle(dice_between(&d, -1, 1)), 1000),
                                            dice_between(&d, 0, 7),
                                            bullet,
                                            .spin = dice_between(&d, -50, 50)});
        assert_that(step_counting(w, 30, WEFT_BUMP, NULL) >= 1);
        assert_that(weft_center_of_mass(w, shot).x <= 7 + 1e-9);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_bullet_is_caught_by_a_mere_corner_and_stays_in_a_closed_room) {
    weft_world *w = fixture_open((weft_world_def){0});
    add_static(w, weft_segment(cpv(7, 0.3), cpv(7, 9), 0));
    add_rigid(w, weft_box(1, 1), cpvzero, cpv(1000, 0));
    assert_that(step_counting(w, 1, WEFT_BUMP, NULL) == 1);
    fixture_close(w);

    w = fixture_open((weft_world_def){0});
    const cpVect corners[] = {{-9, -9}, {9, -9}, {0, 9}};
    for (int i = 0; i < 3; i++) {
        weft_shape wall = weft_segment(corners[i], corners[(i + 1) % 3], 0);
        wall.elasticity = 1;
        add_static(w, wall);
    }
    weft_object *shots[8];
    for (int i = 0; i < 8; i++) {
        weft_shape bullet = i % 2 ? weft_circle(0.1) : weft_box(0.3, 0.2);
        bullet.elasticity = 0.95;
        shots[i] = add_rigid(w, bullet, cpv(i - 4, -4), cpvmult(cpvforangle(i), 1000));
    }
    fixture_step(w, 600);
    for (int i = 0; i < 8 * 3; i++)
        assert_that(cpvcross(cpvsub(corners[(i + 1) % 3], corners[i % 3]),
                             cpvsub(weft_position(w, shots[i / 3]), corners[i % 3])) > 0);
    fixture_close(w);
}
END_TEST

START_TEST(a_spinning_blade_hits_a_post_and_a_wheel_spins_freely) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_shape post = weft_circle(0.01);
    post.a = cpv(1.4, 1.4);
    add_static(w, post);
    add_static(w, box_between(5, -1, 15, 0));
    weft_object *blade =
        fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = weft_box(4.2, 0.1), .spin = 100});
    weft_object *wheel =
        fixture_body(w, (weft_body_def){WEFT_RIGID, {10, 0.5}, .shape = weft_circle(0.5), .spin = 600});
    fixture_step(w, 1);
    /* One impulse stops the point that meets the post. */
    cpFloat arm = cpvlength(post.a), moment = weft_moment(w, blade),
            impulse = 100 * arm / (1 + arm * arm / moment);
    assert_near(cpvlength(weft_velocity(w, blade)), impulse, 0.5);
    assert_near(weft_spin(w, blade), 100 - impulse * arm / moment, 0.5);
    assert_that(cpvcross(cpvforangle(weft_angle(w, blade)), cpvsub(post.a, weft_position(w, blade))) > 0);
    assert_near(weft_angle(w, wheel), 10, 1e-5);
    fixture_close(w);
}
END_TEST

START_TEST(a_bullet_gives_its_momentum_to_a_rigid_body) {
    for (int target_speed = -600; target_speed <= 600; target_speed += 300) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *shot = add_rigid(w, weft_circle(0.1), cpvzero, cpv(1000, 0));
        weft_object *target = add_rigid(w, weft_box(1, 1), cpv(40, 0), cpv(target_speed, 0));
        fixture_step(w, 20);
        assert_near(weft_velocity(w, shot).x, (1000 + target_speed) / 2.0, 1e-6);
        assert_near(weft_velocity(w, target).x, (1000 + target_speed) / 2.0, 1e-6);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_sensor_crossed_within_a_tick_is_heard_exactly) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_shape sensor = box_between(4, -1, 5, 1);
    sensor.sensor = true;
    add_static(w, sensor);
    add_rigid(w, weft_circle(0.5), cpvzero, cpv(600, 0));
    fixture_step(w, 1);
    size_t count;
    const weft_event *heard = weft_contacts(w, &count);
    assert_that(count == 2 && heard[0].kind == WEFT_ENTER && heard[1].kind == WEFT_LEAVE);
    assert_near(heard[0].time, 3.5 / 600, 1e-9);
    assert_near(heard[1].time, 5.5 / 600, 1e-9);
    fixture_close(w);
}
END_TEST

START_TEST(a_script_hears_one_bump_and_sleep_causes_no_leave) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_shape sensor = box_between(-5, -5, 5, 5);
    sensor.sensor = true;
    add_static(w, sensor);
    add_floor(w);
    weft_object *crate = spawn_actor(w, &listening_script, (actor){0});
    assert_ok(weft_set_body(w, crate, &(weft_body_def){WEFT_RIGID, {0, 1}, .shape = weft_box(1, 1)}));
    fixture_step(w, 200);
    assert_that(weft_resting(w, crate));
    assert_notes(w, "ENTER@1 BUMP@19");
    fixture_close(w);
}
END_TEST

START_TEST(a_lazy_body_gives_one_impulse_and_does_its_response) {
    static const struct {
        weft_response response;
        cpFloat own, given;
    } cases[] = {{WEFT_STOP, 0, 150}, {WEFT_SLIDE, 0, 150}, {WEFT_BOUNCE, -600, 300}, {WEFT_PUSH, 600, 600}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        weft_world *w = fixture_open((weft_world_def){0});
        cpFloat x = i % 2 ? 10.6 : 27; /* The first is met just as a tick ends. */
        weft_object *crate =
            fixture_body(w, (weft_body_def){WEFT_RIGID, {x, 0}, .shape = weft_box(1, 1), .mass = 3});
        step_until_resting(w, crate);
        weft_object *shot = fixture_body(w, (weft_body_def){.velocity = {600, 0},
                                                            .shape = weft_circle(0.1),
                                                            .on_bump = cases[i / 2].response});
        assert_that(step_counting(w, 10, WEFT_BUMP, NULL) == 1);
        assert_vect_near(weft_velocity(w, shot), cpv(cases[i / 2].own, 0), 1e-6);
        assert_vect_near(weft_velocity(w, crate), cpv(cases[i / 2].given, 0), 1e-6);
        assert_that(weft_position(w, crate).x >= weft_position(w, shot).x + 0.6 - SETTLED);
        fixture_close(w);
    }
}
END_TEST

START_TEST(lazy_bodies_bear_and_carry_rigid_ones) {
    static const struct {
        weft_response response;
        cpVect velocity;
    } cases[] = {{WEFT_PUSH, {0, 2}}, {WEFT_PUSH, {1, -1}}, {WEFT_STOP, {1, 0}}, {WEFT_BOUNCE, {0, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *lift = fixture_body(
            w, (weft_body_def){.shape = rough(box_between(-3, -1, 3, 0)), .on_bump = cases[i].response});
        weft_object *crate = add_crate(w, 0, 2);
        step_until_resting(w, crate);
        assert_vect_near(weft_position(w, lift), cpvzero, 0);
        assert_ok(weft_set_velocity(w, lift, cases[i].velocity));
        assert_that(step_counting(w, 180, WEFT_BUMP, NULL) == (cases[i].velocity.y < 0));
        assert_vect_near(weft_velocity(w, lift), cases[i].velocity, 0);
        assert_vect_near(weft_velocity(w, crate), cases[i].velocity, 1e-3);
        assert_near(weft_position(w, crate).y - weft_position(w, lift).y, 0.5, SETTLED);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_walker_pushes_a_crate_and_can_stand_on_one) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *pushed = add_crate(w, 2, 0.5), *perch = add_crate(w, -9, 0.5);
    weft_body_def walker = {
        .position = {0, 0.4}, .shape = weft_box(0.8, 0.8), .on_bump = WEFT_SLIDE, .mass = 5};
    weft_object *pusher = fixture_body(w, walker);
    walker.position = cpv(-9, 2);
    weft_object *stander = fixture_body(w, walker);
    for (int tick = 0; tick < 240; tick++) {
        assert_ok(weft_set_velocity(w, pusher, cpv(2, -GRAVITY * TICK)));
        assert_ok(weft_set_velocity(w, stander, cpvadd(weft_velocity(w, stander), cpv(0, -GRAVITY * TICK))));
        fixture_step(w, 1);
    }
    assert_that(weft_position(w, pushed).x > 7);
    assert_near(weft_position(w, pushed).x - weft_position(w, pusher).x, 0.9, 0.05);
    assert_vect_near(weft_position(w, perch), cpv(-9, 0.5), SETTLED);
    assert_vect_near(weft_position(w, stander), cpv(-9, 1.4), 2 * SETTLED);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "rigid_contacts", every_shape_rests_on_every_floor, coincident_shapes_part,
        bodies_slide_over_the_seams_between_tiles, a_real_step_among_tiles_still_stops_a_box,
        a_box_rides_up_a_ramp_from_any_start, a_one_way_shape_lets_a_body_up_and_then_bears_it,
        filters_let_bodies_through, no_bullet_passes_a_thin_wall,
        a_bullet_is_caught_by_a_mere_corner_and_stays_in_a_closed_room,
        a_spinning_blade_hits_a_post_and_a_wheel_spins_freely, a_bullet_gives_its_momentum_to_a_rigid_body,
        a_sensor_crossed_within_a_tick_is_heard_exactly, a_script_hears_one_bump_and_sleep_causes_no_leave,
        a_lazy_body_gives_one_impulse_and_does_its_response, lazy_bodies_bear_and_carry_rigid_ones,
        a_walker_pushes_a_crate_and_can_stand_on_one);
}
