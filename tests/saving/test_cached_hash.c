#include "world/world.h"

#include "suite.h"
#include "support/actors.h"
#include "support/rollbacks.h"
#include "support/saves.h"
#include "support/validate.h"

static uint64_t checked_hash(weft_world *w) {
    uint64_t hash = weft_hash(w);
    assert_that(hash == world_plain_hash(w));
    return hash;
}

/* How many parts a hash reads. */
static size_t work_of_a_hash(weft_world *w) {
    checked_hash(w);
    size_t parts = 0;
    for (state_part part = 0; part < PART_COUNT; part++)
        parts += w->hashing.changed[part].count;
    return parts;
}

START_TEST(the_hash_is_the_plain_one_whatever_was_hashed_before) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        rollback_game g = rollback_game_open(seed);
        for (int move = 0; move < 1000; move++) {
            rollback_game_move(&g);
            if (one_in(&g.caller, 1 + (int)(seed % 5 * (seed % 5))))
                checked_hash(g.caller.world);
        }
        rollback_game_close(&g);
    }
}
END_TEST

START_TEST(the_hash_follows_a_pile_that_sleeps_and_wakes) {
    weft_world *w = fixture_open((weft_world_def){.gravity = {0, -10}});
    fixture_body(w, (weft_body_def){WEFT_STATIC, {0, -0.5}, .shape = weft_box(400, 1)});
    weft_object *crates[8];
    for (int i = 0; i < 8; i++) {
        /* Far apart in id, so that no crate is hashed only for its neighbour's sake. */
        for (int gap = 0; gap < 20; gap++)
            weft_spawn(w, NULL, NULL);
        int pile = i / 2;
        crates[i] =
            fixture_body(w, (weft_body_def){WEFT_RIGID, {3 * pile, 0.5 + i % 2}, .shape = weft_box(1, 1)});
    }
    weft_pin_joint(w, (weft_joint_def){crates[1], crates[3]}, cpvzero, cpvzero);
    for (int round = 0; round < 4; round++) {
        do {
            fixture_step(w, 1);
            checked_hash(w);
        } while (weft_get_stats(w).awake && weft_now(w) < 2000);
        fixture_step(w, 2);
        checked_hash(w);
        fixture_step(w, 1);
        ck_assert_uint_eq(work_of_a_hash(w), 0);
        assert_ok(weft_apply_torque(w, crates[2 * round + 1], 1));
        checked_hash(w);
    }
    fixture_close(w);
}
END_TEST

/* Calls and steps write a body's state along with these, which would hide a cache that overlooked them. */
START_TEST(a_record_counts_that_changes_without_its_bodys_state) {
    weft_world *w = fixture_open((weft_world_def){.gravity = {0, -10}});
    weft_shape box = weft_box(1, 1);
    fixture_body(w, (weft_body_def){WEFT_STATIC, {0, -1}, .shape = box});
    fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = box});
    fixture_body(w, (weft_body_def){WEFT_LAZY, {10, 9}, {6, 0}, .on_bump = WEFT_PUSH, .shape = box});
    fixture_body(w, (weft_body_def){WEFT_LAZY, {11.05, 9}, .shape = box});
    fixture_step(w, 1);
    layer_state *s = world_state(w);
    uint64_t whole = checked_hash(w);

    contact_array *contacts = s->rigid.contacts;
    s->rigid.contacts = NULL;
    ck_assert_uint_ne(checked_hash(w), whole);
    s->rigid.contacts = contacts;
    ck_assert_uint_eq(checked_hash(w), whole);

    copy_by_saving(w, w, NULL, 0);
    ck_assert_uint_eq(checked_hash(w), whole);
    blob_items(blob_reserve_at(&w->heap, &s->rigid.contacts_by_owner, 2, 0), contact)->touching ^= 1;
    uint64_t edited = checked_hash(w);
    blob_items(blob_reserve_at(&w->heap, &s->bodies.current.carries, 4, 0), carry)->speed++;
    assert_that(edited != whole && checked_hash(w) != edited);
    fixture_close(w);
}
END_TEST

START_TEST(a_hash_hides_no_write_through_a_pointer_that_is_still_valid) {
    weft_world *w = fixture_open((weft_world_def){.history = 2});
    weft_object *object = spawn_actor(w, &inert, (actor){0});
    for (int round = 0; round < 600; round++) {
        actor *data = write_actor(w, object);
        unsigned char *text = weft_array_write(w, object, &data->text, 3);
        uint64_t first = checked_hash(w);
        data->number++;
        uint64_t second = checked_hash(w);
        text[1]++;
        assert_that(first != second && second != checked_hash(w) && write_actor(w, object) == data);
        /* These last writes are hashed only after their pointers have ended, and in another layer first. */
        data->number++;
        text[2]++;
        if (round % 3)
            fixture_step(w, 1);
        weft_layer *base = weft_enter(w, weft_past(w, round % 2));
        checked_hash(w);
        assert_ok(weft_drop(w, weft_enter(w, base)));
        checked_hash(w);
    }
    fixture_close(w);
}
END_TEST

START_TEST(a_death_changes_what_refers_to_the_dead_and_a_rollback_undoes_that) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *target = spawn_actor(w, &listening_thinker, (actor){0}), *others[3];
    for (int i = 0; i < 3; i++) {
        for (int gap = 0; gap < 300; gap++)
            weft_spawn(w, NULL, NULL);
        others[i] = spawn_actor(w, &listening_thinker, (actor){.other = i ? NULL : target});
    }
    fixture_step(w, 1);
    assert_ok(weft_send(w, others[1], (weft_message){.object = target}));
    assert_ok(weft_watch(w, target, others[2]));
    weft_layer *before = weft_fork(w);
    uint64_t alive = checked_hash(w);
    assert_ok(weft_destroy(w, target));
    ck_assert_uint_eq(work_of_a_hash(w), 4);
    uint64_t dead = checked_hash(w);
    weft_layer *base = weft_enter(w, before);
    ck_assert_uint_eq(checked_hash(w), alive);
    weft_enter(w, base);
    copy_by_saving(w, w, TYPES(&listening_thinker));
    ck_assert_uint_eq(checked_hash(w), dead);
    fixture_close(w);
}
END_TEST

START_TEST(a_reference_from_another_layer_counts_as_dead_though_its_id_is_in_use) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *holder = spawn_actor(w, &inert, (actor){0});
    for (int gap = 0; gap < 3000; gap++)
        weft_spawn(w, NULL, NULL);
    weft_layer *trial = weft_fork(w);
    weft_object *target = weft_spawn(w, NULL, NULL);
    write_actor(w, holder)->other = target;
    uint64_t own = checked_hash(w);
    weft_enter(w, trial);
    weft_spawn(w, NULL, NULL);
    write_actor(w, holder)->other = target;
    ck_assert_uint_ne(checked_hash(w), own);
    fixture_close(w);
}
END_TEST

enum { CROWD = 5000, WRITES = 10 };

static weft_world *open_crowd(void) {
    weft_world *w = fixture_open((weft_world_def){.history = 4});
    for (int i = 0; i < CROWD; i++)
        spawn_actor(w, &inert, (actor){.other = weft_find(w, 1)});
    fixture_step(w, 1);
    return w;
}

static void write_some_and_step(weft_world *w, dice *d) {
    for (int i = 0; i < WRITES; i++)
        write_actor(w, weft_find(w, 1 + (uint64_t)dice_below(d, CROWD)))->number++;
    fixture_step(w, 1);
}

START_TEST(layers_that_drift_apart_each_cost_their_own_changes) {
    weft_world *w = open_crowd();
    dice d = {1};
    checked_hash(w);
    weft_layer *other = weft_fork(w);
    for (int round = 0; round < 60; round++) {
        other = weft_enter(w, other);
        write_some_and_step(w, &d);
        ck_assert_uint_le(work_of_a_hash(w), WRITES);
    }
    fixture_close(w);
}
END_TEST

START_TEST(a_host_that_hashes_only_past_ticks_pays_for_one_tick_each) {
    weft_world *w = open_crowd();
    dice d = {1};
    checked_hash(w);
    for (int round = 0; round < 100; round++) {
        write_some_and_step(w, &d);
        weft_layer *base = weft_enter(w, weft_past(w, 3));
        ck_assert_uint_le(work_of_a_hash(w), 256);
        assert_ok(weft_drop(w, weft_enter(w, base)));
    }
    fixture_close(w);
}
END_TEST

START_TEST(the_cache_keeps_no_object_and_forgets_the_dead) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = weft_spawn(w, NULL, NULL), *bullet = NULL;
    size_t settled = 0;
    for (int round = 0; round < 3000; round++) {
        weft_object *next = spawn_actor(w, &inert, (actor){.other = round % 2 ? owner : bullet});
        if (bullet)
            assert_ok(weft_destroy(w, bullet));
        bullet = next;
        weft_hash(w);
        weft_stats stats = weft_get_stats(w);
        settled = round == 300 ? stats.bytes : settled;
        assert_that(!stats.clones && !stats.graveyard && (!settled || stats.bytes < 2 * settled));
    }
    fixture_close(w);
}
END_TEST

/* Of three hashes, one meets a failure at its nth allocation. Returns whether it made so many. */
static bool starve_a_hash(int starved_round, size_t nth) {
    rollback_game g = rollback_game_open(2);
    weft_world *w = g.caller.world;
    ledger *book = &fixture_of(w)->memory;
    heap_enable_fault_injection(&w->heap);
    book->keep_failing = nth % 2;
    for (int round = 0; round < 3; round++) {
        for (int move = 0; move < 20; move++)
            rollback_game_move(&g);
        fixture_forgive(w);
        if (round == starved_round)
            ledger_fail_in(book, nth);
        checked_hash(w);
        book->fail_at = 0;
        assert_that(fixture_forgive(w) == 0);
    }
    bool failed = book->failures > 0;
    rollback_game_close(&g);
    return failed;
}

START_TEST(a_hash_is_right_whichever_allocation_fails) {
    for (int round = 0; round < 2; round++) {
        size_t nth = 1;
        while (starve_a_hash(round, nth))
            nth++;
        ck_assert_uint_gt(nth, 20);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "cached_hash", the_hash_is_the_plain_one_whatever_was_hashed_before,
        the_hash_follows_a_pile_that_sleeps_and_wakes, a_record_counts_that_changes_without_its_bodys_state,
        a_hash_hides_no_write_through_a_pointer_that_is_still_valid,
        a_death_changes_what_refers_to_the_dead_and_a_rollback_undoes_that,
        a_reference_from_another_layer_counts_as_dead_though_its_id_is_in_use,
        layers_that_drift_apart_each_cost_their_own_changes,
        a_host_that_hashes_only_past_ticks_pays_for_one_tick_each,
        the_cache_keeps_no_object_and_forgets_the_dead, a_hash_is_right_whichever_allocation_fails);
}
