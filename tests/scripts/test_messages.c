#include "suite.h"
#include "support/actors.h"

#include <inttypes.h>

static const weft_type *const listeners[] = {&listening_script, &listening_thinker};

static void send_code(weft_world *w, weft_object *to, int code) {
    assert_ok(weft_send(w, to, (weft_message){.code = code}));
}

SCRIPT(sender) {
    weft_yield(w);
    assert_ok(weft_send(w, me->other, (weft_message){1, 2.5, {3, 4}, me->other}));
    send_code(w, me->other, 2);
    note(w, "sent");
}

START_TEST(messages_come_oldest_first_and_within_the_tick) {
    for (size_t i = 0; i < COUNT_OF(listeners); i++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *listener = weft_spawn(w, listeners[i], NULL);
        spawn_actor(w, &sender, (actor){.other = listener});
        send_code(w, listener, 8);
        send_code(w, listener, 9);
        fixture_step(w, 2);
        send_code(w, listener, 3);
        fixture_step(w, 2);
        assert_notes(w, "MESSAGE8@0 MESSAGE9@0 sent MESSAGE1@1 MESSAGE2@1 MESSAGE3@2");
        fixture_close(w);
    }
}
END_TEST

SCRIPT(inspector) {
    weft_event event = weft_wait(w, WEFT_FOREVER);
    assert_that(event.kind == WEFT_MESSAGE && event.object == self && !event.other && event.other_id == 0);
    event = weft_wait(w, WEFT_FOREVER);
    assert_that(event.other == me->other && event.other_id == 2 && !weft_alive(w, event.other));
    assert_that(event.message.code == 1 && event.message.value == 2.5 && event.message.object == self);
    assert_vect_near(event.message.vector, cpv(3, 4), 0);
    assert_near(event.time, 0.25, 0);
    assert_that(!event.shape && event.speed == 0 && cpveql(event.normal, cpvzero));
    note(w, "inspected");
}

START_TEST(a_message_carries_its_contents_and_names_its_sender) {
    weft_world *w = fixture_open((weft_world_def){.dt = 0.25});
    weft_object *receiver = weft_spawn(w, &inspector, NULL);
    weft_object *from = spawn_actor(w, &sender, (actor){.other = receiver});
    write_actor(w, receiver)->other = from;
    send_code(w, receiver, 0);
    fixture_step(w, 2);
    assert_notes(w, "sent inspected");
    fixture_close(w);
}
END_TEST

START_TEST(sending_to_an_object_without_behaviour_does_nothing) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *deaf[] = {weft_spawn(w, &inert, NULL), weft_spawn(w, NULL, NULL)};
    uint64_t hash = weft_hash(w);
    for (int i = 0; i < 4 * WEFT_MAX_MAILBOX; i++)
        send_code(w, deaf[i % 2], i);
    ck_assert_uint_eq(weft_hash(w), hash);
    fixture_close(w);
}
END_TEST

SCRIPT(late_reader) {
    weft_sleep(w, 2);
    for (int code = 0; code < WEFT_MAX_MAILBOX; code++)
        assert_that(weft_wait(w, 0).message.code == code);
    for (;;)
        note_event(w, weft_wait(w, WEFT_FOREVER));
}

START_TEST(a_full_mailbox_refuses_messages_but_not_the_librarys_events) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *reader = weft_spawn(w, &late_reader, NULL);
    weft_object *watched = weft_spawn(w, NULL, NULL);
    assert_ok(weft_watch(w, reader, watched));
    for (int code = 0; code < WEFT_MAX_MAILBOX; code++)
        send_code(w, reader, code);
    uint64_t hash = weft_hash(w);
    ck_assert_int_eq(weft_send(w, reader, (weft_message){0}), WEFT_ERR_LIMIT);
    assert_refused(w, WEFT_ERR_LIMIT, "mailbox");
    ck_assert_uint_eq(weft_hash(w), hash);

    assert_ok(weft_destroy(w, watched));
    fixture_step(w, 4);
    send_code(w, reader, 5);
    fixture_step(w, 1);
    assert_notes(w, "GONE2@2 MESSAGE5@4");
    fixture_close(w);
}
END_TEST

START_TEST(mailboxes_are_hashed_and_forked) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *listener = weft_spawn(w, &listening_script, NULL);
    send_code(w, listener, 1);
    weft_layer *fork = weft_fork(w);
    send_code(w, listener, 2);
    uint64_t hash = weft_hash(w);
    weft_layer *base = weft_enter(w, fork);
    send_code(w, listener, 3);
    ck_assert_uint_ne(weft_hash(w), hash);
    fixture_step(w, 1);
    weft_enter(w, base);
    fixture_step(w, 1);
    assert_notes(w, "MESSAGE1@0 MESSAGE3@0 MESSAGE1@0 MESSAGE2@0");
    fixture_close(w);
}
END_TEST

START_TEST(watching_twice_is_watching_once) {
    for (size_t i = 0; i < COUNT_OF(listeners); i++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *watcher = weft_spawn(w, listeners[i], NULL);
        weft_object *watched = weft_spawn(w, NULL, NULL);
        uint64_t unwatched = weft_hash(w);
        assert_ok(weft_watch(w, watcher, watched));
        uint64_t once = weft_hash(w);
        assert_ok(weft_watch(w, watcher, watched));
        ck_assert(once != unwatched && weft_hash(w) == once);
        fixture_step(w, 1);
        assert_ok(weft_destroy(w, watched));
        fixture_step(w, 2);
        assert_notes(w, "GONE2@1");
        fixture_close(w);
    }
}
END_TEST

SCRIPT(mourner) {
    weft_event event = weft_wait(w, WEFT_FOREVER);
    assert_that(event.kind == WEFT_GONE && event.other == me->other && event.other_id == 1);
    note(w, "%" PRIu64, weft_id(w, self));
}

SCRIPT(mayfly) {
    weft_yield(w);
}

START_TEST(watchers_hear_of_a_death_in_id_order_unless_they_died_first) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *watched = weft_spawn(w, &mayfly, NULL);
    for (int i = 0; i < 4; i++)
        spawn_actor(w, &mourner, (actor){.other = watched});
    for (uint64_t id = 5; id >= 2; id--)
        assert_ok(weft_watch(w, weft_find(w, id), watched));
    assert_ok(weft_destroy(w, weft_find(w, 3)));
    weft_spawn(w, &mourner, NULL);
    fixture_step(w, 2);
    assert_notes(w, "2 4 5");
    fixture_close(w);
}
END_TEST

START_TEST(watching_again_copies_nothing) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *watched = weft_spawn(w, NULL, NULL);
    for (int i = 0; i < 1000; i++)
        assert_ok(weft_watch(w, weft_spawn(w, &listening_thinker, NULL), watched));
    weft_fork(w);
    size_t bytes = weft_get_stats(w).bytes;
    for (weft_object *watcher = NULL; (watcher = weft_next(w, &listening_thinker, watcher));)
        assert_ok(weft_watch(w, watcher, watched));
    ck_assert_uint_eq(weft_get_stats(w).bytes, bytes);
    fixture_close(w);
}
END_TEST

START_TEST(watches_take_no_memory_once_either_side_is_dead) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *lasting = weft_spawn(w, &listening_thinker, NULL);
    size_t bytes = 0;
    for (int i = 0; i < 5000; i++) {
        weft_object *brief = weft_spawn(w, &listening_thinker, NULL);
        assert_ok(weft_watch(w, brief, lasting));
        assert_ok(weft_watch(w, brief, brief));
        assert_ok(weft_destroy(w, brief));
        bytes = i == 100 ? weft_get_stats(w).bytes : bytes;
    }
    ck_assert_uint_le(weft_get_stats(w).bytes, bytes + 4096);
    fixture_close(w);
}
END_TEST

SCRIPT(noisy) {
    for (;;) {
        assert_ok(weft_emit(w, (weft_message){.code = 1}));
        weft_raycast_any(w, (weft_ray){0});
        assert_ok(weft_emit(w, (weft_message){.code = 2}));
        weft_sleep(w, 2);
    }
}

static void note_effects(weft_world *w) {
    size_t count = SIZE_MAX;
    const weft_effect *effects = weft_effects(w, &count);
    for (size_t i = 0; i < count; i++)
        note(w, "%" PRIu64 ":%d@%" PRId64, effects[i].source_id, effects[i].message.code, effects[i].tick);
    note(w, "|");
}

START_TEST(effects_are_those_of_the_layers_last_step_in_order) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &noisy, NULL);
    weft_spawn(w, &noisy, NULL);
    assert_ok(weft_emit(w, (weft_message){.code = 9}));
    note_effects(w);
    fixture_step(w, 1);
    assert_ok(weft_emit(w, (weft_message){.code = 8}));
    weft_layer *base = weft_enter(w, weft_fork(w));
    fixture_step(w, 1);
    note_effects(w);
    weft_enter(w, base);
    note_effects(w);
    fixture_step(w, 3);
    note_effects(w);
    assert_notes(w, "| 0:8@1 | 0:9@0 1:1@0 2:1@0 1:2@0 2:2@0 | |");
    fixture_close(w);
}
END_TEST

START_TEST(a_step_holds_any_number_of_effects) {
    enum { EFFECTS = 50000 };
    weft_world *w = fixture_open((weft_world_def){0});
    for (int code = 0; code < EFFECTS; code++)
        assert_ok(weft_emit(w, (weft_message){.code = code}));
    fixture_step(w, 1);
    size_t count = 0;
    const weft_effect *effects = weft_effects(w, &count);
    ck_assert_uint_eq(count, EFFECTS);
    for (int code = 0; code < EFFECTS; code++)
        assert_that(effects[code].message.code == code);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("messages", messages_come_oldest_first_and_within_the_tick,
                    a_message_carries_its_contents_and_names_its_sender,
                    sending_to_an_object_without_behaviour_does_nothing,
                    a_full_mailbox_refuses_messages_but_not_the_librarys_events,
                    mailboxes_are_hashed_and_forked, watching_twice_is_watching_once,
                    watchers_hear_of_a_death_in_id_order_unless_they_died_first,
                    watching_again_copies_nothing, watches_take_no_memory_once_either_side_is_dead,
                    effects_are_those_of_the_layers_last_step_in_order, a_step_holds_any_number_of_effects);
}
