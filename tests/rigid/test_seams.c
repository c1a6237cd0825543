/* A frictionless body on a floor of many shapes keeps its speed, as it would on one slab. */
#include "suite.h"
#include "support/crates.h"
#include "support/spaces.h"

#include <math.h>

typedef enum flooring {
    FLOOR_BOXES,
    FLOOR_SEGMENTS,
    FLOOR_MIXED,
    FLOOR_ROUNDED,
    FLOOR_CAPSULES,
    FLOOR_UNEVEN, /* By less than a millimetre. */
    FLOOR_ONE_WAY,
    FLOOR_HOST,
    FLOOR_MOVING,
    FLOORINGS
} flooring;

enum { TILES = WEFT_MAX_MOVING_SHAPES, SLIDERS = 8, TICKS = 30 };

typedef struct slide {
    flooring floor;
    int slider;
    cpFloat speed, tile, slope;
    cpFloat load; /* Times its weight. */
    cpFloat drop; /* The speed that it lands with. */
} slide;

static weft_shape tile_of(flooring floor, int index, cpFloat left, cpFloat right, dice *d) {
    if (floor == FLOOR_SEGMENTS || (floor == FLOOR_MIXED && index % 2))
        return weft_segment(cpv(left, 0), cpv(right, 0), 0);
    if (floor == FLOOR_CAPSULES)
        return weft_segment(cpv(left, -0.1), cpv(right, -0.1), 0.1);
    cpFloat radius = floor == FLOOR_ROUNDED ? 0.05 : 0;
    weft_shape tile =
        box_between(left, -1, right, floor == FLOOR_UNEVEN ? dice_between(d, -0.00045, 0.00045) : -radius);
    tile.radius = radius;
    tile.one_way = cpv(0, floor == FLOOR_ONE_WAY);
    return tile;
}

/* Returns the floor's velocity. */
static cpVect lay_floor(weft_world *w, cpSpace *space, const slide *s, dice *d) {
    static weft_shape tiles[TILES];
    for (int i = 0; i < TILES; i++) {
        cpFloat left = s->speed > 0 ? i * s->tile - 2 : 2 - (i + 1) * s->tile, right = left + s->tile;
        tiles[i] = tile_of(s->floor, i, left, right, d);
        const cpVect corners[] = {{left, -1}, {right, -1}, {right, 0}, {left, 0}};
        if (space)
            cpSpaceAddShape(space, cpPolyShapeNew(cpSpaceGetStaticBody(space), 4, corners,
                                                  cpTransformRotate(s->slope), 0));
    }
    cpVect velocity = s->floor == FLOOR_MOVING ? cpv(-2, 1) : cpvzero;
    if (!space)
        fixture_body(w, (weft_body_def){s->floor == FLOOR_MOVING ? WEFT_LAZY : WEFT_STATIC,
                                        .velocity = velocity, .angle = s->slope, .shapes = tiles,
                                        .shape_count = TILES, .on_bump = WEFT_PUSH});
    return velocity;
}

/* Gravity is square to the floor, whatever its slope. */
static void check_slide(const slide *s, dice *d) {
    weft_shape rounded = weft_box(0.6, 0.6);
    rounded.radius = 0.2;
    const struct {
        weft_shape shape;
        cpFloat height;
        bool fixed;
    } sliders[SLIDERS] = {{weft_box(1, 1), 0.5, true},
                          {weft_segment(cpv(0, -0.25), cpv(0, 0.25), 0.25), 0.5, true},
                          {weft_circle(0.5), 0.5},
                          {weft_box(1, 1), 0.5},
                          {rounded, 0.5},
                          {weft_segment(cpv(-0.5, 0), cpv(0.5, 0), 0.5), 0.5},
                          {weft_box(0.3, 1), 0.5},
                          {weft_box(1, 0.04), 0.02}};
    cpVect along = weft_direction(s->slope), up = cpvperp(along);
    cpSpace *space = s->floor == FLOOR_HOST ? cpSpaceNew() : NULL;
    weft_world *w = fixture_open((weft_world_def){.space = space, .gravity = cpvmult(up, -GRAVITY)});
    cpVect carried = lay_floor(w, space, s, d);
    cpVect start =
        cpv(dice_between(d, 0, 1), sliders[s->slider].height + 0.001 + s->drop * dice_between(d, 0, 0.05));
    weft_object *body = fixture_body(
        w, (weft_body_def){WEFT_RIGID, cpvrotate(start, along),
                           cpvadd(carried, cpvrotate(cpv(s->speed, -s->drop), along)), s->slope,
                           sliders[s->slider].shape, .fixed_rotation = sliders[s->slider].fixed});
    cpFloat tolerance = 0.01 * cpfmax(fabs(s->speed), 1);
    for (int tick = 0; tick < TICKS; tick++) {
        assert_ok(weft_apply_force(w, body, cpvmult(up, -GRAVITY * s->load), weft_center_of_mass(w, body)));
        fixture_step(w, 1);
        cpVect velocity = cpvunrotate(cpvsub(weft_velocity(w, body), carried), along);
        if (fabs(velocity.x - s->speed) > tolerance || (tick > 5 && s->drop == 0 && velocity.y > 0.15))
            ck_abort_msg("floor %d, slider %d, load %g, drop %g: %g m/s became (%g, %g)", s->floor, s->slider,
                         s->load, s->drop, s->speed, velocity.x, velocity.y);
    }
    cpVect end = cpvunrotate(cpvsub(weft_position(w, body), cpvmult(carried, (cpFloat)TICKS * TICK)), along);
    assert_near(end.x, start.x + s->speed * (cpFloat)TICKS * TICK, tolerance);
    assert_that(end.y > 0);
    fixture_close(w);
    if (space)
        space_free_all(space);
}

/* With the first so many sliders, on each floor, slow to very fast. */
static void check_slides(uint64_t seed, int sliders, cpFloat load, cpFloat most_drop) {
    const cpFloat speeds[] = {0.3, 3, 15, 90};
    dice d = {seed};
    for (int i = 0; i < FLOORINGS * sliders * 4; i++) {
        slide s = {(flooring)(i % FLOORINGS), i / FLOORINGS % sliders, speeds[i / FLOORINGS / sliders],
                   .load = load};
        s.speed *= dice_between(&d, 0.7, 1.3);
        s.speed *= dice_one_in(&d, 2) ? 1 : -1;
        s.tile = dice_one_in(&d, 2) ? 1 : 0.25;
        s.slope = dice_one_in(&d, 4) ? dice_between(&d, -0.5, 0.5) : 0;
        s.drop = dice_between(&d, 0.05, 1) * most_drop;
        check_slide(&s, &d);
    }
}

START_TEST(no_seam_slows_or_throws_a_body_at_any_speed) {
    check_slides(1, SLIDERS, 0, 0);
}
END_TEST

START_TEST(nor_under_fifty_times_its_weight) {
    check_slides(2, SLIDERS, 50, 0);
}
END_TEST

/* The sliders that a flat landing on several tiles cannot set spinning. */
START_TEST(nor_as_it_lands) {
    check_slides(3, 3, 0, 40);
}
END_TEST

/* Each of these rises above the plane of the floor, so the floor does not hide it. */
START_TEST(a_low_step_or_a_wall_still_stops_a_body_that_lands_in_the_same_tick) {
    dice d = {4};
    for (int trial = 0; trial < 100; trial++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        slide s = {(flooring)(trial % FLOOR_ONE_WAY), .speed = dice_between(&d, 20, 100), .tile = 0.5};
        lay_floor(w, NULL, &s, &d);
        add_static(w, box_between(3, trial % 2 ? -1 : 0, 4, trial % 4 < 2 ? 0.02 : 3));
        cpFloat time = 2.5 / s.speed;
        weft_object *box =
            fixture_body(w, (weft_body_def){WEFT_RIGID,
                                            {0, 0.8},
                                            {s.speed, -0.3 / (time * dice_between(&d, 0.5, 0.95))},
                                            .shape = weft_box(1, 1),
                                            .fixed_rotation = true});
        fixture_step(w, 30);
        assert_vect_near(weft_position(w, box), cpv(2.5, 0.5), SETTLED);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_disc_rolls_over_seams_without_slipping_or_slowing) {
    dice d = {5};
    for (int segments = 0; segments < 2; segments++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        for (int i = 0; i < 200; i++)
            add_static(w, rough(tile_of(segments ? FLOOR_SEGMENTS : FLOOR_BOXES, i, 0.3 * i - 1,
                                        0.3 * (i + 1) - 1, &d)));
        weft_object *disc = fixture_body(
            w, (weft_body_def){WEFT_RIGID, {0, 0.4}, {20, 0}, .shape = rough(weft_circle(0.4)), .spin = -50});
        fixture_step(w, 120);
        assert_vect_near(weft_position(w, disc), cpv(40, 0.4), SETTLED);
        assert_near(weft_spin(w, disc), -50, 0.01);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_round_shape_that_bulges_from_the_floor_is_no_seam) {
    const cpFloat radius = 0.7;
    for (int trial = 0; trial < 32; trial++) {
        cpFloat buried = 0.1 + 0.15 * (trial % 4), speed = 2 + 3 * (trial / 4 % 4),
                length = trial < 16 ? 0 : 2;
        weft_world *w = fixture_open((weft_world_def){.gravity = {0, -10}});
        weft_shape bulge = length > 0 ? weft_segment(cpvzero, cpv(length, 0), radius) : weft_circle(radius);
        fixture_body(w, (weft_body_def){WEFT_STATIC, .shape = box_between(-9, -1, 9, 0)});
        fixture_body(w, (weft_body_def){WEFT_STATIC, {2, -buried}, .shape = bulge});
        weft_object *box = fixture_body(
            w, (weft_body_def){
                   WEFT_RIGID, {0, 0.5}, {speed, 0}, .shape = weft_box(0.6, 1), .fixed_rotation = true});
        for (int tick = 0; tick < 60; tick++) {
            fixture_step(w, 1);
            cpVect at = weft_position(w, box);
            cpFloat aside = cpfmax(fabs(at.x - (2 + length / 2)) - 0.3 - length / 2, 0);
            assert_that(hypot(aside, at.y - 0.5 + buried) > radius - 0.005);
        }
        fixture_close(w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("seams", no_seam_slows_or_throws_a_body_at_any_speed, nor_under_fifty_times_its_weight,
                    nor_as_it_lands, a_low_step_or_a_wall_still_stops_a_body_that_lands_in_the_same_tick,
                    a_disc_rolls_over_seams_without_slipping_or_slowing,
                    a_round_shape_that_bulges_from_the_floor_is_no_seam);
}
