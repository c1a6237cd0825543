#include "suite.h"
#include "support/actors.h"
#include "support/caller.h"
#include "support/validate.h"
#include "support/yard.h"

enum { HISTORY = 6, TICKS = 60, GUARDS = 50 };

/* Walks to a place that depends on what it saw, now and some ticks ago. */
SCRIPT(guard) {
    weft_body_def def = {
        .position = me->place, .shape = weft_circle(0.4), .on_bump = (weft_response)(weft_id(w, self) % 4)};
    assert_ok(weft_set_body(w, self, &def));
    for (caller c = {w, {weft_id(w, self)}, 0};;) {
        for (int ago = 0; ago <= HISTORY; ago += 3) {
            cpVect to = dice_point(&c.dice, 2 * YARD_REACH);
            absorb_hit(
                &c, weft_raycast(w, (weft_ray){weft_position(w, self), to, 0.05 * ago, {.ticks_ago = ago}}));
        }
        me->number = (int64_t)(c.dice.state = c.digest);
        assert_ok(weft_move_to(w, self, dice_point(&c.dice, YARD_REACH), 20));
        absorb_event(&c, weft_wait(w, 1 + dice_below(&c.dice, 5)));
    }
}

static void populate(weft_world *w) {
    dice d = {7};
    for (int i = 0; i < GUARDS; i++)
        spawn_actor(w, &guard, (actor){.place = dice_point(&d, YARD_REACH - 1)});
}

/* What the players did before this tick. */
static void apply_input(weft_world *w, bool mispredicted) {
    dice d = {(uint64_t)weft_now(w) * 2 + mispredicted};
    assert_ok(weft_send(w, weft_find(w, 1 + (uint64_t)dice_below(&d, GUARDS)),
                        (weft_message){.code = dice_below(&d, 99)}));
    weft_body_def crate = {.kind = dice_one_in(&d, 2) ? WEFT_RIGID : WEFT_LAZY,
                           .shape = weft_box(0.5, 0.5),
                           .on_bump = WEFT_BOUNCE};
    crate.position = dice_point(&d, YARD_REACH - 1);
    crate.velocity = dice_point(&d, 40);
    fixture_body(w, crate);
    if (weft_now(w) >= 30)
        assert_ok(weft_destroy(w, weft_find(w, GUARDS + (uint64_t)weft_now(w) - 29)));
}

typedef struct variation {
    int workers, batch_size;
    world_tuning tuning;
    int rollback_period; /* The input between two rollbacks is wrong at first. */
    bool rebuilding, checked;
} variation;

static void roll_back(weft_world *w, int ticks) {
    weft_layer *replay = weft_past(w, ticks);
    ck_assert_ptr_nonnull(weft_enter(w, replay));
    for (int i = 0; i < ticks; i++) {
        apply_input(w, false);
        fixture_step(w, 1);
    }
    assert_ok(weft_promote(w, replay));
}

static uint64_t hash_of_the_scene(variation v) {
    yard y = yard_make();
    weft_world_def def = fixture_def((weft_world_def){y.space, v.workers, v.batch_size, .gravity = {0, -10},
                                                      .history = 2 * HISTORY, .check_writes = v.checked,
                                                      .check_replay = v.checked});
    weft_world *w = world_create_tuned(&def, v.tuning);
    ck_assert_ptr_nonnull(w);
    populate(w);
    apply_input(w, false);
    fixture_step(w, 1);
    dice d = {8};
    for (int tick = 1; tick <= TICKS; tick++) {
        yard_change(&y, &d);
        apply_input(w, v.rollback_period > 0);
        fixture_step(w, 1);
        if (v.rollback_period > 0 && tick % v.rollback_period == 0)
            roll_back(w, v.rollback_period);
        if (v.rebuilding && tick % 3 == 0)
            assert_ok(world_rebuild_caches(w));
    }
    uint64_t hash = weft_hash(w);
    fixture_close(w);
    yard_free(&y);
    return hash;
}

START_TEST(one_scene_hashes_alike_for_any_workers_and_batch_size) {
    const int workers[] = {WEFT_NO_WORKERS, 1, 7};
    const int batch_sizes[] = {1, 20, 64};
    uint64_t expected = hash_of_the_scene((variation){0});
    for (size_t i = 0; i < 9; i++)
        ck_assert_uint_eq(
            hash_of_the_scene((variation){.workers = workers[i / 3], .batch_size = batch_sizes[i % 3]}),
            expected);
}
END_TEST

START_TEST(one_scene_hashes_alike_for_every_simd_level_and_fiber_back_end) {
    uint64_t expected = hash_of_the_scene((variation){0});
    for (simd_level simd = 0; simd < SIMD_LEVEL_COUNT; simd++) {
        for (fiber_backend backend = FIBER_ASSEMBLY; simd_supported(simd) && backend <= FIBER_PORTABLE;
             backend++)
            ck_assert_uint_eq(hash_of_the_scene((variation){.workers = 1, .tuning = {simd, backend, false}}),
                              expected);
    }
}
END_TEST

START_TEST(a_run_with_rollbacks_hashes_like_a_straight_run) {
    uint64_t expected = hash_of_the_scene((variation){0});
    for (int period = 1; period <= HISTORY; period++)
        ck_assert_uint_eq(hash_of_the_scene((variation){.workers = period % 2, .rollback_period = period}),
                          expected);
}
END_TEST

START_TEST(neither_rebuilt_caches_nor_the_debug_checks_change_a_result) {
    uint64_t expected = hash_of_the_scene((variation){0});
    ck_assert_uint_eq(hash_of_the_scene((variation){.rebuilding = true}), expected);
    ck_assert_uint_eq(hash_of_the_scene((variation){.checked = true}), expected);
}
END_TEST

/* A rebuilt tree has other expiries, so a search that trusts a box past its expiry finds other shapes. */
START_TEST(fast_rigid_and_lazy_bodies_meet_alike_whatever_their_boxes) {
    uint64_t hashes[2];
    for (int rebuilding = 0; rebuilding < 2; rebuilding++) {
        yard y = yard_make();
        weft_world *w = fixture_open((weft_world_def){.space = y.space});
        dice d = {10};
        for (int i = 0; i < 12; i++) {
            weft_body_def ball = {i % 2 ? WEFT_RIGID : WEFT_LAZY, .shape = weft_circle(0.5),
                                  .on_bump = WEFT_BOUNCE};
            ball.position = cpv(2 * i - 11, 10);
            ball.velocity = dice_point(&d, 300);
            ball.shape.elasticity = 1;
            fixture_body(w, ball);
        }
        for (int tick = 0; tick < 400; tick++) {
            fixture_step(w, 1);
            if (rebuilding)
                assert_ok(world_rebuild_caches(w));
        }
        hashes[rebuilding] = weft_hash(w);
        fixture_close(w);
        yard_free(&y);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("determinism", one_scene_hashes_alike_for_any_workers_and_batch_size,
                    one_scene_hashes_alike_for_every_simd_level_and_fiber_back_end,
                    a_run_with_rollbacks_hashes_like_a_straight_run,
                    neither_rebuilt_caches_nor_the_debug_checks_change_a_result,
                    fast_rigid_and_lazy_bodies_meet_alike_whatever_their_boxes);
}
