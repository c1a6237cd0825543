/* Nothing gets out of a closed cage, and nothing in one gains energy from nowhere. */
#include "suite.h"
#include "support/cage.h"
#include "support/crates.h"

#include <math.h>
#include <stdlib.h>

enum { CAGE_TICKS = 240 };

static void play_cage(uint64_t seed, cpFloat most_spin) {
    cage c = cage_make(seed, fixture_def((weft_world_def){0}));
    c.most_spin = most_spin;
    cpFloat start = cage_energy(&c);
    for (int tick = 0; tick < CAGE_TICKS; tick++) {
        assert_ok(cage_step(&c));
        int escaped = cage_find_escaped(&c);
        if (escaped >= 0)
            ck_abort_msg("seed %d: body %d escapes in tick %d", (int)seed, escaped, tick);
        if (!cage_does_work(&c) && cage_energy(&c) > 1.01 * start)
            ck_abort_msg("seed %d: energy is %g times its start in tick %d", (int)seed,
                         cage_energy(&c) / start, tick);
    }
    fixture_close(c.world);
}

static uint64_t seed_count(void) {
    const char *wanted = getenv("WEFT_CAGE_SEEDS");
    return wanted ? strtoull(wanted, NULL, 10) : 120;
}

START_TEST(no_body_escapes_a_cage_or_gains_energy) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        play_cage(seed, 0);
}
END_TEST

START_TEST(no_body_escapes_a_push_that_turns) {
    for (uint64_t seed = CAGE_PUSH; seed < seed_count(); seed += CAGE_KINDS)
        play_cage(seed, 8);
}
END_TEST

START_TEST(neither_in_the_hardest_cages) {
    static const uint64_t seeds[] = {
        228,  396,  578,        /* A thin body works its way through a thin wall, or a corner. */
        261,  279,  537,  627,  /* A small ball gets between two thick walls. */
        352,  406,  430,  946,  /* A body starts a tick deep in a corner. */
        278,  746,  812,  1148, /* A hinged cage is light, and what it holds is heavy and spins. */
        1166, 2174,             /* Likewise, or a light plank strikes a heavy pebble. */
        338,  1127, 2126, 2370, /* A body cannot turn with its cage. */
        419,  791,  1595,       /* A lazy cage changes its course in mid-tick. */
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        play_cage(seeds[i], 0);
}
END_TEST

enum { DRUM_SIDES = 24, DRUM_BODIES = 17 * 17 };

static weft_object *add_drum(weft_world *w, weft_body_kind kind, cpFloat radius) {
    weft_shape walls[DRUM_SIDES];
    for (int i = 0; i < DRUM_SIDES; i++)
        walls[i] = rough(weft_segment(
            cpvmult(weft_direction(2 * CP_PI * i / (cpFloat)DRUM_SIDES), radius),
            cpvmult(weft_direction(2 * CP_PI * ((i + 1) % DRUM_SIDES) / (cpFloat)DRUM_SIDES), radius), 0));
    return fixture_body(w, (weft_body_def){kind, .shapes = walls, .shape_count = DRUM_SIDES, .mass = 50});
}

/* The paddle's tips pass the wall by less than a body's width, and its motor has no limit. */
START_TEST(a_paddle_churns_a_packed_drum_and_spills_nothing) {
    for (int trial = 0; trial < 4; trial++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *drum = add_drum(w, trial % 2 ? WEFT_RIGID : WEFT_STATIC, 3);
        if (trial % 2)
            weft_set_joint_motor(w, weft_pivot_joint(w, (weft_joint_def){.b = drum}, cpvzero), -1, 1e9);
        weft_object *paddle =
            fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = rough(weft_box(5.7, 0.1)), .mass = 20});
        weft_set_joint_motor(w, weft_pivot_joint(w, (weft_joint_def){.b = paddle}, cpvzero),
                             trial < 2 ? 2 : 10, 1e9);
        const weft_shape kinds[] = {weft_circle(0.15), weft_box(0.28, 0.28),
                                    weft_segment(cpv(-0.1, 0), cpv(0.1, 0), 0.05)};
        weft_object *bodies[DRUM_BODIES];
        int count = 0;
        for (int row = -8; row <= 8; row++)
            for (int column = -8; column <= 8; column++)
                if (row && row * row + column * column <= 70)
                    bodies[count++] = add_rigid(w, rough(kinds[(row + column + 16) % 3]),
                                                cpv(0.32 * column, 0.32 * row), cpvzero);
        for (int tick = 0; tick < 200; tick++) {
            fixture_step(w, 1);
            for (int i = 0; i < count; i++)
                assert_that(cpvdist(weft_position(w, bodies[i]), weft_position(w, drum)) < 3);
        }
        assert_that(weft_angle(w, paddle) > 0.8 * (trial < 2 ? 2 : 10) * 200 * TICK);
        assert_vect_near(weft_position(w, paddle), cpvzero, 0.1);
        fixture_close(w);
    }
}
END_TEST

/* The press goes on whatever it meets. The static floor has the last word. */
START_TEST(a_push_crushes_nothing_through_a_static_floor) {
    dice d = {3};
    for (int trial = 0; trial < 60; trial++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        add_static(w, rough(trial % 2 ? weft_segment(cpv(-500, 0), cpv(500, 0), 0)
                                      : box_between(-500, -0.01, 500, 0)));
        const weft_shape kinds[] = {weft_circle(0.3), weft_box(0.6, 0.6), weft_box(1, 0.02),
                                    weft_segment(cpv(-0.4, 0), cpv(0.4, 0), 0)};
        weft_object *bodies[6];
        for (int i = 0; i < 6; i++)
            bodies[i] = add_rigid(w, rough(kinds[dice_below(&d, 4)]),
                                  cpv(1.2 * (i % 2), 0.4 + 0.35 * (i - i % 2)), cpvzero);
        fixture_step(w, trial % 3 ? 0 : 120);
        weft_object *press = fixture_body(
            w, (weft_body_def){WEFT_LAZY, {0, 4}, .shape = rough(weft_box(8, 2)), .on_bump = WEFT_PUSH});
        cpFloat speed = trial % 5 ? dice_between(&d, 2, 10) : 300;
        assert_ok(weft_move_to(w, press, cpv(0, 1), speed));
        for (int tick = 0; tick < 200; tick++) {
            if (tick == 100)
                assert_ok(weft_move_to(w, press, cpv(0, 6), 6));
            fixture_step(w, 1);
            for (int i = 0; i < 6; i++)
                assert_that(weft_position(w, bodies[i]).y > 0);
        }
        fixture_close(w);
    }
}
END_TEST

/* The door meets a post, or arrives, at each phase of a tick. */
START_TEST(a_bullet_stays_behind_a_door_that_stops_or_turns_back_in_mid_tick) {
    dice d = {8};
    const weft_response responses[] = {WEFT_STOP, WEFT_SLIDE, WEFT_BOUNCE, WEFT_PUSH};
    for (int trial = 0; trial < 800; trial++) {
        weft_world *w = fixture_open((weft_world_def){0});
        cpFloat speed = dice_between(&d, 5, 300), stop = 1 + speed * TICK * dice_between(&d, 1, 3);
        weft_shape post = box_between(stop, 400, stop + 1, 401);
        add_static(w, post);
        weft_shape leaf =
            trial % 8 < 4 ? weft_segment(cpv(1, -500), cpv(1, 500), 0) : box_between(0.98, -500, 1, 500);
        weft_response response = responses[trial % 4];
        weft_object *door =
            fixture_body(w, (weft_body_def){.velocity = {speed, 0}, .shape = leaf, .on_bump = response});
        if (response == WEFT_PUSH)
            assert_ok(weft_move_to(w, door, cpv(stop - 1, 0), speed));
        weft_shape shot = trial % 3 ? weft_circle(0.05) : weft_box(0.3, 0.02);
        weft_object *bullet = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                              {dice_between(&d, -1, 0.8), 0},
                                                              {speed * dice_between(&d, 0.9, 1.5), 0},
                                                              dice_between(&d, 0, 7),
                                                              shot,
                                                              .spin = dice_between(&d, -20, 20)});
        for (int tick = 0; tick < 12; tick++) {
            fixture_step(w, 1);
            assert_that(weft_position(w, bullet).x < weft_position(w, door).x + 1);
        }
        fixture_close(w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("cages", no_body_escapes_a_cage_or_gains_energy, no_body_escapes_a_push_that_turns,
                    neither_in_the_hardest_cages, a_paddle_churns_a_packed_drum_and_spills_nothing,
                    a_push_crushes_nothing_through_a_static_floor,
                    a_bullet_stays_behind_a_door_that_stops_or_turns_back_in_mid_tick);
}
