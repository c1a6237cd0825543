#include "suite.h"
#include "support/actors.h"

#include "support/model.h"

#include <inttypes.h>

static void assert_model_holds(weft_world_def def, uint64_t seed, int most_layers, int moves) {
    weft_world *w = fixture_open(def);
    model *m = model_open(w, (model_def){seed, def.history, most_layers});
    for (int i = 0; i < moves; i++) {
        const char *fault = model_move(m);
        if (fault)
            ck_abort_msg("seed %" PRIu64 ", move %d: %s", seed, i, fault);
    }
    model_close(m);
    fixture_close(w);
}

START_TEST(random_use_of_layers_matches_a_model_that_copies_everything) {
    for (uint64_t seed = 1; seed <= 12; seed++)
        assert_model_holds((weft_world_def){.history = (int)(seed % (MODEL_MOST_HISTORY + 1))}, seed,
                           2 + (int)seed, 3000);
    assert_model_holds((weft_world_def){.history = 2, .workers = 2}, 13, 256, 10000);
}
END_TEST

START_TEST(the_debug_checks_find_nothing_in_correct_use) {
    assert_model_holds((weft_world_def){.history = 2, .check_writes = true}, 14, 6, 2000);
    assert_model_holds((weft_world_def){.check_writes = true, .check_replay = true}, 15, 6, 2000);
}
END_TEST

SCRIPT(accumulator) {
    int64_t total = 0;
    int64_t *through_a_pointer = &total;
    for (;;) {
        *through_a_pointer += weft_wait(w, WEFT_FOREVER).message.code;
        me->number = total;
    }
}

START_TEST(forks_of_forks_live_at_once_and_go_in_any_order) {
    enum { LAYERS = 256 };
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, &accumulator, NULL);
    fixture_step(w, 1);
    weft_stats before = weft_get_stats(w);
    weft_layer *layers[LAYERS];
    for (int i = 0; i < LAYERS; i++) {
        layers[i] = weft_fork(w);
        weft_enter(w, layers[i]);
        assert_ok(weft_send(w, object, (weft_message){.code = i}));
        fixture_step(w, 1);
    }
    ck_assert_uint_eq(weft_get_stats(w).layers, LAYERS + 1);
    ck_assert_uint_eq(weft_get_stats(w).clones, LAYERS);
    for (int turn = 0; turn < LAYERS; turn++) {
        int i = turn * 77 % LAYERS;
        weft_enter(w, layers[i]);
        assert_ok(weft_send(w, object, (weft_message){.code = 1000}));
        fixture_step(w, 1);
        assert_that(read_actor(w, object)->number == i * (i + 1) / 2 + 1000 && weft_now(w) == i + 3);
        assert_ok(weft_drop(w, weft_enter(w, weft_base(w))));
    }
    ck_assert_uint_eq(weft_get_stats(w).bytes, before.bytes);
    fixture_close(w);
}
END_TEST

START_TEST(the_layer_past_the_limit_is_refused) {
    weft_world *w = fixture_open((weft_world_def){.history = 1});
    weft_layer *last = NULL;
    for (int i = 1; i < WEFT_MAX_LAYERS; i++)
        last = weft_fork(w);
    ck_assert(last && !weft_fork(w));
    assert_refused(w, WEFT_ERR_LIMIT, "4096");
    ck_assert_ptr_null(weft_past(w, 1));
    assert_refused(w, WEFT_ERR_LIMIT, "4096");
    assert_ok(weft_drop(w, last));
    ck_assert_ptr_nonnull(weft_fork(w));
    fixture_close(w);
}
END_TEST

START_TEST(nothing_is_cloned_before_it_is_written) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = spawn_actor(w, &inert, (actor){.number = 1});
    const actor *original = read_actor(w, object);
    ck_assert_ptr_eq(write_actor(w, object), original);
    weft_layer *fork = weft_fork(w);
    weft_enter(w, fork);
    ck_assert(read_actor(w, object) == original && weft_get_stats(w).clones == 0);
    actor *clone = write_actor(w, object);
    clone->number = 2;
    ck_assert(clone != original && write_actor(w, object) == clone && weft_get_stats(w).clones == 1);
    weft_enter(w, weft_base(w));
    ck_assert_int_eq(read_actor(w, object)->number, 1);

    assert_ok(weft_promote(w, fork));
    ck_assert(weft_base(w) == fork && read_actor(w, object)->number == 2);
    ck_assert(weft_get_stats(w).clones == 0 && weft_get_stats(w).layers == 1);
    assert_ok(weft_promote(w, fork));
    ck_assert_int_eq(read_actor(w, object)->number, 2);
    fixture_close(w);
}
END_TEST

START_TEST(the_graveyard_keeps_an_object_until_the_last_layer_lets_go) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = spawn_actor(w, &inert, (actor){.number = 1});
    weft_layer *forks[] = {weft_fork(w), weft_fork(w)};
    assert_ok(weft_destroy(w, object));
    for (int i = 0; i < 100; i++)
        weft_spawn(w, &inert, NULL);
    for (size_t i = 0; i < COUNT_OF(forks); i++) {
        ck_assert_uint_eq(weft_get_stats(w).graveyard, 1);
        weft_layer *base = weft_enter(w, forks[i]);
        ck_assert_int_eq(write_actor(w, object)->number++, 1);
        assert_ok(weft_drop(w, weft_enter(w, base)));
        ck_assert(!weft_alive(w, object));
    }
    ck_assert(weft_get_stats(w).graveyard == 0 && weft_get_stats(w).clones == 0);
    fixture_close(w);
}
END_TEST

/* The bytes that a fork adds when it changes one object and takes a step. */
static size_t cost_of_a_small_change(int objects) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < objects; i++) {
        weft_body_def body = {.position = {3 * (i % 300), 0.01 * (i - i % 300)}, .shape = weft_circle(1)};
        assert_ok(weft_set_body(w, weft_spawn(w, &accumulator, NULL), &body));
    }
    fixture_step(w, 2);
    size_t before = weft_get_stats(w).bytes;
    weft_layer *base = weft_enter(w, weft_fork(w));
    assert_ok(weft_send(w, weft_find(w, 50), (weft_message){.code = 1}));
    assert_ok(weft_teleport(w, weft_find(w, 50), cpv(-10, -10), 0));
    fixture_step(w, 1);
    size_t cost = weft_get_stats(w).bytes - before;
    assert_ok(weft_drop(w, weft_enter(w, base)));
    ck_assert_uint_eq(weft_get_stats(w).bytes, before);
    fixture_close(w);
    return cost;
}

START_TEST(a_layer_costs_what_it_changes_and_not_what_it_holds) {
    ck_assert_uint_le(cost_of_a_small_change(50000), 4 * cost_of_a_small_change(100));
}
END_TEST

SCRIPT(mother) {
    weft_sleep(w, 5);
    me->other = weft_spawn(w, &accumulator, NULL);
    weft_sleep(w, 3);
    assert_ok(weft_destroy(w, me->other));
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(a_rollback_across_a_spawn_keeps_ids_and_hashes_but_not_references) {
    weft_world *w = fixture_open((weft_world_def){.history = 7});
    weft_object *parent = weft_spawn(w, &mother, NULL);
    uint64_t hashes[11];
    while (weft_now(w) < 10) {
        fixture_step(w, 1);
        hashes[weft_now(w)] = weft_hash(w);
    }
    weft_object *first_child = read_actor(w, parent)->other;
    assert_ok(weft_promote(w, weft_past(w, 7)));
    ck_assert_int_eq(weft_now(w), 3);
    while (weft_now(w) < 10) {
        fixture_step(w, 1);
        ck_assert_uint_eq(weft_hash(w), hashes[weft_now(w)]);
        ck_assert(!weft_alive(w, first_child));
        if (weft_now(w) > 5)
            ck_assert_uint_eq(weft_id(w, read_actor(w, parent)->other), weft_now(w) <= 8 ? 2 : 0);
    }
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("layers", random_use_of_layers_matches_a_model_that_copies_everything,
                    the_debug_checks_find_nothing_in_correct_use,
                    forks_of_forks_live_at_once_and_go_in_any_order, the_layer_past_the_limit_is_refused,
                    nothing_is_cloned_before_it_is_written,
                    the_graveyard_keeps_an_object_until_the_last_layer_lets_go,
                    a_layer_costs_what_it_changes_and_not_what_it_holds,
                    a_rollback_across_a_spawn_keeps_ids_and_hashes_but_not_references);
}
