/* Whole worlds: a loaded one goes on exactly, whatever it holds, however large, and when memory runs out. */
#include "suite.h"
#include "support/actors.h"

#include "support/calls.h"
#include "support/saves.h"
#include "support/showcase.h"
#include "support/spaces.h"
#include "support/validate.h"
#include "support/yard.h"

#include <inttypes.h>
#include <stdlib.h>

static const weft_type rover;

static void add_rover(weft_world *w) {
    static const cpVect wedge[] = {{-1, -0.5}, {1, -0.5}, {0, 1}};
    dice d = {weft_random(w)};
    weft_shape shapes[] = {weft_circle(0.7), weft_box(2, 1), weft_polygon(wedge, 3, 0.1)};
    int first = dice_below(&d, 3);
    shapes[first].sensor = dice_one_in(&d, 6);
    shapes[first].friction = 0.6;
    weft_body_def def = {.shapes = shapes + first, .shape_count = first < 2 && dice_one_in(&d, 4) ? 2 : 1};
    def.kind = dice_one_in(&d, 8) ? WEFT_STATIC : dice_one_in(&d, 2) ? WEFT_RIGID : WEFT_LAZY;
    def.position = dice_point(&d, YARD_REACH - 2);
    def.on_bump = (weft_response)dice_below(&d, WEFT_PUSH + 1);
    def.angle = dice_between(&d, 0, 3);
    assert_ok(weft_set_body(w, weft_spawn(w, &rover, NULL), &def));
}

/* All that it hears goes into its number, and so into the hash. */
static weft_tick rove(weft_world *w, weft_object *self, void *data, weft_event why) {
    actor *me = data;
    caller heard = {w, .digest = (uint64_t)me->number};
    absorb_event(&heard, why);
    absorb(&heard, why.other == me->other);
    me->number = (int64_t)heard.digest;
    me->other = why.other ? why.other : me->other;
    if (why.kind == WEFT_BUMP && weft_alive(w, why.other))
        weft_watch(w, self, why.other);
    if (why.kind != WEFT_STARTED && why.kind != WEFT_TIMER)
        return 0;
    dice d = {weft_random(w)};
    weft_body_def def;
    assert_ok(weft_get_body(w, self, &def));
    if (def.kind == WEFT_LAZY)
        weft_move_to(w, self, dice_point(&d, YARD_REACH), 8);
    if (def.kind == WEFT_RIGID && dice_one_in(&d, 6))
        weft_apply_force(w, self, cpv(0, 300), cpvadd(def.position, cpv(0.25, 0)));
    if (def.kind == WEFT_RIGID && weft_alive(w, me->other) && me->other != self && dice_one_in(&d, 6))
        weft_slide_joint(w, (weft_joint_def){self, me->other, 100}, cpvzero, cpvzero, 0, 4);
    if (weft_alive(w, me->other))
        weft_send(w, me->other, (weft_message){.code = dice_below(&d, 100), .object = self});
    if (dice_one_in(&d, 8)) {
        add_rover(w);
        weft_destroy(w, self);
    }
    return 1 + dice_below(&d, 60);
}

static const weft_type rover = {ACTOR_TYPE(rover), .think = rove};

START_TEST(a_world_that_is_loaded_again_and_again_keeps_up_with_one_that_never_is) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        yard y = yard_make();
        dice d = {seed};
        weft_world_def def = {.space = y.space, .seed = seed, .gravity = {0, -10}};
        weft_world *straight = fixture_open(def), *w = fixture_open(def);
        for (int i = 0; i < 40; i++)
            add_rover(straight);
        copy_by_saving(straight, w, TYPES(&rover));
        for (int tick = 0; tick < 300; tick++) {
            yard_change(&y, &d);
            if (dice_one_in(&d, (int)(seed * seed))) {
                weft_object *victim = weft_next(straight, &rover, NULL);
                if (dice_one_in(&d, 10)) {
                    weft_destroy(w, weft_find(w, weft_id(straight, victim)));
                    weft_destroy(straight, victim);
                }
                assert_that(saves_were_equal(save_of(straight), save_of(w)));
                copy_by_saving(w, w, TYPES(&rover));
            }
            fixture_step(straight, 1);
            fixture_step(w, 1);
            if (weft_hash(w) != weft_hash(straight))
                ck_abort_msg("seed %" PRIu64 ": the worlds part in tick %d", seed, tick);
        }
        fixture_close(straight);
        fixture_close(w);
        yard_free(&y);
    }
}
END_TEST

static weft_object *add_box(weft_world *w, cpVect position) {
    weft_shape box = weft_box(1, 1);
    box.friction = 0.6;
    return fixture_body(w, (weft_body_def){WEFT_RIGID, position, .shape = box});
}

START_TEST(a_pile_in_mid_collapse_goes_on_alike_forked_and_loaded_until_it_sleeps) {
    weft_world_def def = showcase_def();
    weft_world *old = fixture_open(def), *w = fixture_open(def), *restless = fixture_open(def);
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 3; column++)
            add_box(old, cpv(1.1 * column + 0.4 * row, row - 99.5));
    fixture_step(old, 50);
    weft_layer *fork = weft_fork(old);
    copy_by_saving(old, w, NULL, 0);
    copy_by_saving(old, restless, NULL, 0);
    for (int tick = 0; tick < 600; tick++) {
        fixture_step(old, 1);
        fixture_step(w, 1);
        fixture_step(restless, 1);
        copy_by_saving(restless, restless, NULL, 0);
        uint64_t hash = weft_hash(old);
        weft_enter(old, fork);
        fixture_step(old, 1);
        assert_that(weft_hash(old) == hash && weft_hash(w) == hash && weft_hash(restless) == hash);
        weft_enter(old, weft_base(old));
    }
    for (weft_object *box = NULL; (box = weft_next(w, NULL, box));)
        assert_that(weft_resting(w, box) && weft_position(w, box).y < -95);
    fixture_close(old);
    fixture_close(w);
    fixture_close(restless);
    space_free_all(def.space);
}
END_TEST

START_TEST(a_sleeper_whose_floor_the_host_lacks_starts_to_fall) {
    weft_world_def def = showcase_def();
    weft_world *old = fixture_open(def),
               *w = fixture_open((weft_world_def){.dt = def.dt, .gravity = def.gravity});
    weft_object *box = add_box(old, cpv(0, -99.5));
    fixture_step(old, 64);
    assert_that(weft_resting(old, box));
    copy_by_saving(old, w, NULL, 0);
    fixture_step(w, 1);
    assert_vect_near(weft_velocity(w, weft_find(w, 1)), cpvmult(def.gravity, def.dt), 1e-12);
    fixture_close(old);
    fixture_close(w);
    space_free_all(def.space);
}
END_TEST

START_TEST(whatever_random_calls_have_made_loads_and_hashes_alike) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        weft_world *old = fixture_open((weft_world_def){.gravity = {0, -10}}),
                   *w = fixture_open((weft_world_def){0});
        caller host = {old, {seed}};
        for (int tick = 0; tick < 100; tick++) {
            call_spawn(&host);
            call_set_body(&host);
            fixture_step(old, 1);
            for (int i = dice_below(&host.dice, 6); i > 0; i--)
                call_anything(&host);
            copy_by_saving(old, w, gremlin_types, GREMLIN_TYPE_COUNT);
            assert_that(weft_hash(w) == weft_hash(old) && saves_were_equal(save_of(old), save_of(w)));
        }
        fixture_forgive(old);
        fixture_close(old);
        fixture_close(w);
    }
}
END_TEST

START_TEST(bodies_at_and_past_the_limits_of_the_calls_are_saved_too) {
    const cpFloat most = WEFT_MAX_COORDINATE;
    weft_world *w = fixture_open((weft_world_def){.dt = 1000});
    fixture_body(
        w, (weft_body_def){WEFT_LAZY, {most, -most}, {most, -most}, most, weft_circle(1), .mass = most});
    weft_move_to(w, fixture_body(w, (weft_body_def){.position = {-0.0, 0}, .angle = -0.0}), cpv(most, 0),
                 1e-300);
    fixture_body(
        w, (weft_body_def){.velocity = {0, -0.0}, .shape = {WEFT_CIRCLE, .b = {NAN, INFINITY}, .radius = 1}});
    fixture_step(w, 100);
    weft_set_velocity(w, weft_find(w, 1), cpv(1, 0));
    uint64_t hash = weft_hash(w);
    copy_by_saving(w, w, NULL, 0);
    ck_assert_uint_eq(weft_hash(w), hash);
    fixture_close(w);
}
END_TEST

START_TEST(a_crowd_takes_a_few_bytes_more_than_its_positions_and_velocities) {
    enum { COUNT = 20000 };
    weft_world *w = fixture_open((weft_world_def){0});
    dice d = {1};
    for (int i = 0; i < COUNT; i++) {
        weft_body_def def = {.position = dice_point(&d, 1000),
                             .shape = i % 2 ? weft_circle(0.3) : weft_box(0.3, 0.7)};
        def.velocity = dice_point(&d, 1);
        fixture_body(w, def);
    }
    ck_assert_uint_lt(weft_save_bytes(w, NULL, 0), COUNT * (2 * sizeof(cpVect) + 15));
    uint64_t hash = weft_hash(w);
    copy_by_saving(w, w, NULL, 0);
    ck_assert_uint_eq(weft_hash(w), hash);
    fixture_close(w);
}
END_TEST

/* Returns whether the allocation that was to fail came. */
static bool save_and_load_with_failure(weft_world_def def, save s, size_t nth, bool loading) {
    weft_world *w =
        world_create_tuned((weft_world_def[]){fixture_def(def)}, (world_tuning){.fault_injection = true});
    ledger *book = &fixture_of(w)->memory;
    if (loading)
        weft_spawn(w, &inert, NULL);
    else
        assert_ok(weft_load_bytes(w, s.bytes, s.size, showcase_types, SHOWCASE_TYPE_COUNT));
    cpShape *added = space_add_wall(def.space, cpBBNew(500, 0, 501, 1));
    uint64_t hash = weft_hash(w);
    ledger_fail_in(book, nth);
    bool done = loading ? !weft_load_bytes(w, s.bytes, s.size, showcase_types, SHOWCASE_TYPE_COUNT)
                        : weft_save_bytes(w, NULL, 0) == s.size;
    book->fail_at = 0;
    assert_that(done == !book->failures);
    if (!done) {
        assert_refused(w, WEFT_ERR_MEMORY, "out of memory");
        assert_that(weft_hash(w) == hash && weft_get_stats(w).graveyard == 0);
        assert_ok(weft_load_bytes(w, s.bytes, s.size, showcase_types, SHOWCASE_TYPE_COUNT));
    }
    assert_that(weft_raycast(w, (weft_ray){{499, 0.5}, {502, 0.5}}).shape == added);
    fixture_close(w);
    cpSpaceRemoveShape(def.space, added);
    cpShapeFree(added);
    return !done;
}

START_TEST(any_allocation_may_fail_without_a_change_or_a_leak) {
    weft_world_def def = showcase_def();
    save s = showcase_save(SHOWCASE_ALL);
    for (int loading = 0; loading <= 1; loading++) {
        size_t nth = 1;
        while (save_and_load_with_failure(def, s, nth, loading))
            nth++;
        ck_assert_uint_gt(nth, loading ? 50 : 10);
    }
    free(s.bytes);
    space_free_all(def.space);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving worlds", a_world_that_is_loaded_again_and_again_keeps_up_with_one_that_never_is,
                    a_pile_in_mid_collapse_goes_on_alike_forked_and_loaded_until_it_sleeps,
                    a_sleeper_whose_floor_the_host_lacks_starts_to_fall,
                    whatever_random_calls_have_made_loads_and_hashes_alike,
                    bodies_at_and_past_the_limits_of_the_calls_are_saved_too,
                    a_crowd_takes_a_few_bytes_more_than_its_positions_and_velocities,
                    any_allocation_may_fail_without_a_change_or_a_leak);
}
