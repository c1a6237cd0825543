/* Restitution, and the ranges of mass, distance and time that the solver's floats must cover. */
#include "suite.h"
#include "support/crates.h"

#include <math.h>

static weft_shape elastic(weft_shape shape, cpFloat elasticity) {
    shape.elasticity = elasticity;
    return shape;
}

/* Steps until the body has risen and starts to fall again. Returns its greatest y on the way. */
static cpFloat next_apex(weft_world *w, weft_object *body) {
    cpFloat apex = -INFINITY;
    for (int tick = 0; tick < 5000 && !(apex > -INFINITY && weft_velocity(w, body).y < 0); tick++) {
        fixture_step(w, 1);
        if (apex > -INFINITY || weft_velocity(w, body).y > 0)
            apex = fmax(apex, weft_position(w, body).y);
    }
    return apex;
}

START_TEST(a_drop_rebounds_by_the_square_of_the_elasticity) {
    const cpFloat heights[] = {0.2, 0.5, 1, 3, 10, 40};
    for (size_t i = 0; i < 4 * COUNT_OF(heights); i++) {
        cpFloat height = heights[i / 4], elasticity = i & 1 ? 1 : 0.5;
        weft_world *w = open_with_gravity((weft_world_def){0});
        add_static(w, elastic(box_between(-9, -1, 9, 0), 1));
        weft_object *body = add_rigid(w, elastic(i & 2 ? weft_box(1, 1) : weft_circle(0.5), elasticity),
                                      cpv(0, 0.5 + height), cpvzero);
        assert_near((next_apex(w, body) - 0.5) / (height * elasticity * elasticity), 1, 0.005);
        fixture_close(w);
    }
}
END_TEST

START_TEST(an_approach_bounces_if_it_is_faster_than_three_ticks_of_gravity) {
    const cpFloat speeds[] = {0.1, 0.48, 0.52, 1};
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        cpFloat speed = speeds[i / 2], gravity = i % 2 ? GRAVITY : 0;
        weft_world *w = fixture_open((weft_world_def){.gravity = {0, -gravity}});
        add_static(w, elastic(box_between(0.52, -9, 2, 9), 1));
        weft_object *ball =
            fixture_body(w, (weft_body_def){WEFT_RIGID, .velocity = {speed, 0},
                                            .shape = elastic(weft_circle(0.5), 1), .weightless = true});
        fixture_step(w, 30);
        assert_near(weft_velocity(w, ball).x, speed > 3 * gravity * TICK ? -speed : 0, 1e-4);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_ball_rebounds_from_an_elastic_plate_on_a_dull_floor) {
    for (int i = 0; i < 10; i++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        add_floor(w);
        fixture_body(
            w, (weft_body_def){
                   WEFT_RIGID, {0, 0.1}, .shape = elastic(weft_box(3, 0.2), 1), .mass = pow(10, i % 5 - 2)});
        weft_object *ball = add_rigid(w, elastic(weft_circle(0.5), 1), cpv(i < 5 ? 0 : 0.7, 3.7), cpvzero);
        assert_near(next_apex(w, ball), 3.7, 0.015);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_chain_of_elastic_planks_gains_no_energy) {
    enum { PLANKS = 5 };
    const cpFloat moment = cpMomentForBox(1, 1, 0.2);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        dice d = {seed};
        weft_world *w = open_with_gravity((weft_world_def){0});
        add_static(
            w, elastic(seed & 1 ? rough(box_between(-900, -1, 900, 0)) : box_between(-900, -1, 900, 0), 1));
        weft_object *planks[PLANKS];
        cpVect along = cpvforangle(dice_between(&d, 0, 3)), start = cpv(0, dice_between(&d, 1, 20));
        for (int i = 0; i < PLANKS; i++) {
            cpVect place = cpvadd(start, cpvmult(along, i));
            planks[i] =
                fixture_body(w, (weft_body_def){WEFT_RIGID, place, .angle = cpvtoangle(along),
                                                .shape = elastic(rough(weft_box(1, 0.2)), 1), .mass = 1});
            if (!i || seed % 3 == 0)
                continue;
            weft_object *hinge = weft_pivot_joint(w, (weft_joint_def){planks[i - 1], planks[i]},
                                                  cpvsub(place, cpvmult(along, 0.5)));
            if (seed % 3 == 1)
                assert_ok(weft_set_joint_limits(w, hinge, -0.4, 0.4));
        }
        cpFloat first = 0;
        for (int tick = 0; tick < 600; tick++) {
            cpFloat energy = 0;
            for (int i = 0; i < PLANKS; i++)
                energy += GRAVITY * weft_position(w, planks[i]).y +
                          cpvlengthsq(weft_velocity(w, planks[i])) / 2 +
                          moment * pow(weft_spin(w, planks[i]), 2) / 2;
            first = tick ? first : energy;
            assert_that(energy <= 1.01 * first);
            fixture_step(w, 1);
        }
        fixture_close(w);
    }
}
END_TEST

typedef struct scale {
    cpFloat mass, x, unit, dt;
    int iterations;
    cpFloat sag; /* The most, in metres. */
} scale;

static void check_scale(scale s) {
    const cpFloat u = s.unit;
    weft_world *w = fixture_open((weft_world_def){
        .dt = s.dt, .units_per_meter = u, .gravity = {0, -GRAVITY * u}, .iterations = s.iterations});
    fixture_body(
        w, (weft_body_def){WEFT_STATIC, {s.x, -0.5 * u}, .shape = elastic(rough(weft_box(40 * u, u)), 1)});
    weft_object *top = NULL, *link = NULL, *hook = NULL;
    for (int i = 0; i < 4; i++) {
        top = fixture_body(
            w, (weft_body_def){
                   WEFT_RIGID, {s.x, (0.5 + i) * u}, .shape = rough(weft_box(u, u)), .mass = s.mass});
        weft_object *next = fixture_body(
            w, (weft_body_def){
                   WEFT_RIGID, {s.x - 5 * u, (9.5 - i) * u}, .shape = weft_box(0.2 * u, u), .mass = s.mass});
        weft_object *hinge =
            weft_pivot_joint(w, (weft_joint_def){link, next}, cpv(s.x - 5 * u, (10 - i) * u));
        hook = i ? hook : hinge;
        link = next;
    }
    weft_object *ball = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                        {s.x + 5 * u, 2.5 * u},
                                                        .shape = elastic(weft_circle(0.5 * u), 0.8),
                                                        .mass = s.mass});
    assert_near(next_apex(w, ball) / u, 0.5 + 2 * 0.8 * 0.8, 0.015);
    step_until_resting(w, top);
    step_until_resting(w, link);
    assert_near(weft_position(w, top).y / u, 3.5, s.sag);
    assert_near(weft_position(w, link).y / u, 6.5, s.sag);
    assert_near(weft_joint_force(w, hook) / (4 * s.mass * GRAVITY * u), 1, 0.01);
    fixture_close(w);
}

START_TEST(a_stack_a_chain_and_a_ball_behave_alike_at_every_scale) {
    const scale scales[] = {
        {1e-12, 0, 1e-6, TICK, 10, 0.01}, {1e-12, 0, 1e6, TICK, 10, 0.01}, {1e12, 0, 1e-6, TICK, 10, 0.01},
        {1e12, 0, 1e6, TICK, 10, 0.01},   {1, 9e8, 1, TICK, 10, 0.01},     {1, 0, 1, 1e-3, 10, 1e-3},
        {1, 0, 1, 0.1, 10, 0.03},         {1, 0, 1, TICK, 1, 0.03},        {1, 0, 1, TICK, 1000, 1e-3},
    };
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        check_scale(scales[i]);
}
END_TEST

START_TEST(a_tall_stack_comes_to_rest_with_few_iterations_or_long_ticks) {
    const weft_world_def defs[] = {{.iterations = 1}, {.dt = 0.1}};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        weft_world *w = open_with_gravity(defs[i]);
        add_floor(w);
        weft_object *top = NULL;
        for (int level = 0; level < 20; level++)
            top = fixture_body(
                w, (weft_body_def){
                       WEFT_RIGID, {0, 0.5 + level}, .shape = weft_box(1, 1), .fixed_rotation = true});
        step_until_resting(w, top);
        assert_near(weft_position(w, top).y, 19.5, 0.25);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_heavy_box_that_lands_squarely_on_a_light_one_stays_there) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    add_crate(w, 0, 0.5);
    weft_object *heavy =
        fixture_body(w, (weft_body_def){WEFT_RIGID, {0, 2.5}, .shape = rough(weft_box(1, 1)), .mass = 100});
    step_until_resting(w, heavy);
    assert_near(weft_position(w, heavy).x, 0, SETTLED);
    assert_near(weft_position(w, heavy).y, 1.5, 0.05);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("bounce", a_drop_rebounds_by_the_square_of_the_elasticity,
                    an_approach_bounces_if_it_is_faster_than_three_ticks_of_gravity,
                    a_ball_rebounds_from_an_elastic_plate_on_a_dull_floor,
                    a_chain_of_elastic_planks_gains_no_energy,
                    a_stack_a_chain_and_a_ball_behave_alike_at_every_scale,
                    a_tall_stack_comes_to_rest_with_few_iterations_or_long_ticks,
                    a_heavy_box_that_lands_squarely_on_a_light_one_stays_there);
}
