/* A resumable script continues in mid-call after a load, whatever it was waiting in. */
#include "suite.h"
#include "support/peers.h"
#include "support/refusals.h"

#include <stdlib.h>
#include <string.h>

static void fold(actor *me, int64_t value) {
    me->number = (int64_t)((uint64_t)me->number * 1000003 + (uint64_t)value);
}

static void fold_event(actor *me, weft_event event) {
    fold(me,
         (int)event.kind + 16 * event.message.code + (int64_t)(event.time * 6000) + (int64_t)event.other_id);
}

static int64_t sum_deep_down(weft_world *w, int depth) {
    int64_t here = (int64_t)(weft_random(w) % 1000);
    weft_sleep(w, 2);
    return here + (depth ? 3 * sum_deep_down(w, depth - 1) : weft_now(w));
}

RESUMABLE(digger) {
    me->number = sum_deep_down(w, 9);
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(locals_many_calls_deep_come_back_from_a_save) {
    weft_world *w = fixture_open((weft_world_def){.seed = 5}), *loaded = fixture_open((weft_world_def){0});
    weft_world *same_seed = fixture_open((weft_world_def){.seed = 5});
    int64_t expected = 0, weight = 1;
    for (int depth = 0; depth < 10; depth++, weight *= 3)
        expected += weight * (int64_t)(weft_random(same_seed) % 1000);
    expected += weight / 3 * 20;
    spawn_actor(w, &digger, (actor){0});
    fixture_step(w, 13);
    copy_by_saving(w, loaded, TYPES(&digger));
    assert_that(weft_get_stats(loaded).restarted == 0 && weft_hash(loaded) == weft_hash(w));
    assert_that(saves_were_equal(save_of(w), save_of(loaded)));
    fixture_step(loaded, 10);
    assert_that(read_actor(loaded, weft_find(loaded, 1))->number == expected);
    fixture_close(w);
    fixture_close(loaded);
    fixture_close(same_seed);
}
END_TEST

RESUMABLE(waiter) {
    weft_set_body(w, self, &(weft_body_def){.shape = weft_circle(0.5)});
    weft_yield(w);
    weft_sleep(w, 3);
    fold_event(me, weft_wait(w, 4));
    fold_event(me, weft_wait(w, WEFT_FOREVER));
    fold_event(me, weft_wait_for(w, WEFT_EVENT_BIT(WEFT_GONE), 9));
    fold_event(me, weft_go_to(w, cpv(-1, 0), 12));
    fold_event(me, weft_go_to(w, cpv(9, 0), 30));
    fold_event(me, weft_wait(w, 0));
    fold(me, weft_restarted(w));
    weft_repeat(w);
}

static void send_now_and_then(weft_world *w) {
    if (weft_now(w) % 13 == 12)
        weft_send(w, weft_find(w, 1), (weft_message){(int)weft_now(w)});
}

START_TEST(a_peer_may_join_during_any_wait) {
    weft_world_def def = {.history = _i ? 3 : 0, .check_replay = _i == 2, .check_writes = _i == 2};
    weft_world *w = fixture_open(def);
    spawn_actor(w, &waiter, (actor){0});
    fixture_body(w, (weft_body_def){WEFT_STATIC, {3, 0}, .shape = weft_box(1, 5)});
    assert_peers_keep_in_step(w, (joining){70, 20, def, send_now_and_then}, TYPES(&waiter));
    fixture_close(w);
}
END_TEST

typedef enum endless_loop {
    OF_SLEEPS,
    OF_POLLS,
    OF_RAYS,
    OF_OWN_MAIL,
    OF_REFUSALS,
    OF_REPEATS,
    LOOP_COUNT
} endless_loop;

/* place.x says which loop it is in. */
RESUMABLE(runaway) {
    endless_loop loop = (endless_loop)me->place.x;
    int turns = 0;
    for (; loop != OF_REPEATS && turns < WEFT_MAX_ROUNDS + 30; turns++) {
        bool late = turns > WEFT_MAX_ROUNDS - 9;
        if (loop == OF_POLLS)
            fold_event(me, weft_wait_for(w, WEFT_EVENT_BIT(WEFT_GONE), 0));
        else if (loop == OF_OWN_MAIL && late && !weft_send(w, self, (weft_message){1}))
            fold_event(me, weft_wait(w, 5));
        else if (loop == OF_RAYS || loop == OF_OWN_MAIL)
            fold(me, weft_raycast_any(w, (weft_ray){.to = {1, 0}}));
        else if (loop == OF_REFUSALS && late)
            fold_event(me, weft_go_to(w, cpvzero, 1));
        else
            weft_sleep(w, 0);
    }
    fold(me, turns + weft_now(w));
    if (loop != OF_REPEATS)
        weft_yield(w);
    weft_repeat(w);
}

static void write_to_the_first(weft_world *w) {
    write_actor(w, weft_find(w, 1))->number ^= 5;
}

START_TEST(a_peer_may_join_while_a_runaway_is_put_off) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &runaway, (actor){.place.x = _i % LOOP_COUNT});
    fixture_step(w, 1);
    assert_that(strstr(fixture_of(w)->message, "it carries on in the next") && fixture_forgive(w));
    assert_peers_keep_in_step(w, (joining){4, 3, .input = _i < LOOP_COUNT ? NULL : write_to_the_first},
                              TYPES(&runaway));
    fixture_close(w);
}
END_TEST

/* Reads and writes its other, and its own text, through pointers that must alias. */
RESUMABLE(scribe) {
    for (int turn = 0; turn < 5; turn++) {
        actor *theirs = weft_write(w, me->other);
        const actor *seen = weft_read(w, me->other);
        theirs->number ^= 7;
        fold(me, seen->number);
        char *text = weft_array_write(w, me->other, &theirs->text, 3);
        seen = weft_read(w, me->other);
        text[turn % 3] = (char)('a' + (uint64_t)me->number % 26);
        fold(me, weft_string(seen->text)[turn % 3]);
        weft_array_copy(w, self, &me->text, seen->text);
        weft_string_set(w, me->other, &theirs->text, turn % 2 ? "" : "xyz");
        weft_sleep(w, 1 + turn % 2);
        fold(me, weft_string(((const actor *)weft_read(w, self))->text)[0]);
    }
    weft_repeat(w);
}

START_TEST(scripts_that_write_to_each_other_keep_in_step) {
    weft_world_def def = {.history = 2, .check_replay = _i, .check_writes = _i};
    weft_world *w = fixture_open(def);
    weft_object *first = spawn_actor(w, &scribe, (actor){0});
    weft_object *second = spawn_actor(w, &scribe, (actor){.other = first});
    write_actor(w, first)->other = second;
    assert_peers_keep_in_step(w, (joining){20, 12, def, write_to_the_first}, TYPES(&scribe));
    fixture_close(w);
}
END_TEST

RESUMABLE(mourner) {
    weft_object *kept[3];
    for (int i = 0; i < 3; i++) {
        kept[i] = weft_spawn(w, &inert, &(actor){i, self});
        weft_set_body(w, kept[i], &(weft_body_def){.position = {i, 0}});
        weft_yield(w);
    }
    for (int i = 0; i < 6; i++) {
        fold(me, weft_destroy(w, kept[i % 3]));
        weft_yield(w);
        fold(me, (int64_t)weft_position(w, kept[1]).x + (weft_type_of(w, kept[2]) == &inert));
        fold(me, kept[0] == kept[i % 3]);
        if (!weft_read(w, kept[1]) && weft_last_status() == WEFT_ERR_DEAD)
            weft_string_set(w, self, &me->text, weft_last_error());
    }
    weft_repeat(w);
}

START_TEST(dead_references_and_errors_replay_as_they_were) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *first = spawn_actor(w, &mourner, (actor){0});
    assert_peers_keep_in_step(w, (joining){14, 10}, TYPES(&mourner, &inert));
    ck_assert_str_eq(weft_string(read_actor(w, first)->text), "weft_read: object is dead in this layer");
    fixture_close(w);
}
END_TEST

static int outside;

typedef struct squaring {
    const int64_t *from;
    int64_t square;
} squaring;

static void square_in_a_large_frame(void *data) {
    squaring *job = data;
    volatile int64_t large[16 * 1024];
    large[COUNT_OF(large) - 1] = large[0] = *job->from;
    job->square = large[0] * large[0];
}

RESUMABLE(outsider) {
    static const int64_t constant = 12;
    int seen = outside;
    weft_remember(w, &seen, sizeof seen);
    squaring job = {&constant};
    weft_run_job(w, square_in_a_large_frame, &job, sizeof job);
    weft_emit(w, (weft_message){1});
    weft_sleep(w, 5);
    me->number = seen + job.square;
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(remembered_bytes_come_back_and_a_job_runs_again) {
    weft_world *w = fixture_open((weft_world_def){0});
    outside = 1000;
    spawn_actor(w, &outsider, (actor){0});
    fixture_step(w, 2);
    outside = 2000;
    weft_world *peer = join(w, (weft_world_def){.stack_size = 64 * 1024}, TYPES(&outsider));
    size_t effects;
    for (int tick = 0; tick < 5; tick++) {
        fixture_step(peer, 1);
        assert_that(!weft_effects(peer, &effects));
    }
    assert_that(read_actor(peer, weft_find(peer, 1))->number == 1144);
    assert_ok(weft_remember(w, &outside, sizeof outside));
    refuses(ARGUMENT, "bytes is NULL, but size is 4", weft_remember, w, NULL, 4);
    fixture_close(w);
    fixture_close(peer);
}
END_TEST

/* Each world stands for a compiler, which has its own order of evaluation. */
RESUMABLE(measurer) {
    int backward = fixture_of(w)->user != NULL;
    cpVect places[2];
    int64_t numbers[2];
    for (int turn = 0; turn < 4; turn++) {
        for (int k = 0; k < 2; k++) {
            int i = k ^ backward;
            places[i] = weft_position(w, i ? me->other : self);
            numbers[i] =
                (i ? (const actor *)weft_read(w, me->other) : (actor *)weft_write(w, me->other))->number;
        }
        fold(me, (int64_t)(cpvcross(places[0], places[1]) * 1000) + numbers[0] + numbers[1]);
        weft_yield(w);
    }
    weft_repeat(w);
}

START_TEST(calls_that_only_read_match_and_hash_in_any_order) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *other = spawn_actor(w, &inert, (actor){3}),
                *first = spawn_actor(w, &measurer, (actor){.other = other});
    weft_set_body(w, other, &(weft_body_def){.position = {1, 2}, .velocity = {3, 1}});
    weft_set_body(w, first, &(weft_body_def){.position = {5, 1}});
    assert_peers_keep_in_step(w, (joining){9, 6, {.user = &outside}}, TYPES(&measurer, &inert));
    fixture_close(w);
}
END_TEST

RESUMABLE(counter) {
    for (int i = 0; i < 300; i++) {
        fold_event(me, weft_wait(w, 1));
        fold(me, (int64_t)weft_random(w));
    }
    weft_repeat(w);
}

/* Each fork takes the right to append, so the base's journal becomes a long chain. */
START_TEST(a_journal_survives_forks_and_rollbacks) {
    weft_world_def def = {.history = 4};
    weft_world *w = fixture_open(def), *plain = fixture_open(def);
    spawn_actor(w, &counter, (actor){0});
    spawn_actor(plain, &counter, (actor){0});
    for (int tick = 0; tick < 400; tick++) {
        weft_layer *guess = weft_past(w, tick % 3), *base = weft_enter(w, guess);
        weft_send(w, weft_find(w, 1), (weft_message){9});
        fixture_step(w, 2);
        weft_hash(w);
        weft_enter(w, base);
        weft_drop(w, guess);
        if (tick % 7 == 6) {
            weft_promote(w, weft_past(w, 3));
            fixture_step(w, 3);
        }
        fixture_step(w, 1);
        fixture_step(plain, 1);
        assert_in_step(w, plain);
        if (tick % 50 == 49)
            fixture_close(join(w, def, TYPES(&counter)));
    }
    assert_that(saves_were_equal(save_of(w), save_of(plain)));
    fixture_close(w);
    fixture_close(plain);
}
END_TEST

SCRIPT(repeater) {
    note(w, "%d%s@%d", (int)me->number, weft_restarted(w) ? "r" : "", (int)weft_now(w));
    if (++me->number % 2 == 0)
        weft_yield(w);
    weft_repeat(w);
    note(w, "returned");
}

START_TEST(any_script_can_repeat_at_once_with_its_data) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &repeater, (actor){0});
    fixture_step(w, 2);
    assert_notes(w, "0@0 1@0 2@1 3@1");
    copy_by_saving(w, w, TYPES(&repeater));
    assert_that(weft_get_stats(w).restarted == 1);
    fixture_step(w, 1);
    assert_notes(w, "4r@2 5@2");
    refuses_void(STATE, "called outside a script", weft_repeat, w);
    fixture_close(w);
}
END_TEST

SCRIPT(spinner) {
    me->number++;
    weft_repeat(w);
}

START_TEST(repeating_for_ever_cannot_hang_a_tick) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = spawn_actor(w, &spinner, (actor){0});
    for (int tick = 1; tick <= 3; tick++) {
        fixture_step(w, 1);
        assert_refused(w, WEFT_ERR_LIMIT, "spinner 1 is in a chain of 1024 rounds");
        assert_that(read_actor(w, object)->number == tick * WEFT_MAX_ROUNDS);
    }
    fixture_close(w);
}
END_TEST

static void ask_in_on_error(void *user, weft_status status, const char *message) {
    (void)status, (void)message;
    weft_world *w = *(weft_world **)user;
    weft_raycast(w, (weft_ray){.to = {(cpFloat)weft_now(w), 1}});
    weft_position(w, NULL);
}

RESUMABLE(blunderer) {
    fold(me, weft_step(w));
    fold(me, weft_set_velocity(w, self, cpvzero));
    fold(me, weft_raycast(w, (weft_ray){.radius = -1}).alpha == 1);
    weft_sleep(w, 4);
    weft_repeat(w);
}

START_TEST(the_calls_of_on_error_are_not_journaled_and_a_replay_reports_nothing) {
    static weft_world *w;
    w = weft_world_create(
        &(weft_world_def){.workers = WEFT_NO_WORKERS, .on_error = ask_in_on_error, .user = &w});
    weft_spawn(w, &blunderer, NULL);
    weft_step(w);
    weft_set_workers(w, -5);
    weft_world *peer = join(w, (weft_world_def){0}, TYPES(&blunderer));
    assert_that(strstr(weft_last_error(), "weft_set_workers") && !fixture_forgive(peer));
    fixture_close(peer);
    weft_world_destroy(w);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = SUITE_OF(
        "resuming", locals_many_calls_deep_come_back_from_a_save,
        dead_references_and_errors_replay_as_they_were, remembered_bytes_come_back_and_a_job_runs_again,
        calls_that_only_read_match_and_hash_in_any_order, a_journal_survives_forks_and_rollbacks,
        any_script_can_repeat_at_once_with_its_data, repeating_for_ever_cannot_hang_a_tick,
        the_calls_of_on_error_are_not_journaled_and_a_replay_reports_nothing);
    TCase *loops = tcase_create("loops");
    tcase_set_timeout(loops, 120);
    tcase_add_loop_test(loops, a_peer_may_join_during_any_wait, 0, 3);
    tcase_add_loop_test(loops, a_peer_may_join_while_a_runaway_is_put_off, 0, 2 * LOOP_COUNT);
    tcase_add_loop_test(loops, scripts_that_write_to_each_other_keep_in_step, 0, 2);
    suite_add_tcase(suite, loops);
    return suite;
}
