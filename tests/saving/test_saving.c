/* What a load restores, and what it does to the world around it. */
#include "suite.h"
#include "support/actors.h"

#include "support/refusals.h"
#include "support/saves.h"
#include "support/spaces.h"

#include <stdlib.h>
#include <string.h>

static weft_world *open_plain(void) {
    return fixture_open((weft_world_def){0});
}

START_TEST(the_tick_the_next_id_and_the_generator_go_on) {
    weft_world *old = fixture_open((weft_world_def){.seed = 7}), *w = open_plain();
    weft_destroy(old, weft_spawn(old, NULL, NULL));
    fixture_step(old, 5);
    weft_random(old);
    weft_spawn(w, NULL, NULL);
    copy_by_saving(old, w, NULL, 0);
    ck_assert_int_eq(weft_now(w), 5);
    ck_assert_ptr_null(weft_next(w, NULL, NULL));
    ck_assert_uint_eq(weft_hash(w), weft_hash(old));
    ck_assert_uint_eq(weft_random(w), weft_random(old));
    ck_assert_uint_eq(weft_id(w, weft_spawn(w, NULL, NULL)), 2);
    fixture_close(old);
    fixture_close(w);
}
END_TEST

THINK(alarm_clock) {
    note_event(w, why);
    return why.kind == WEFT_STARTED ? me->number : 0;
}

START_TEST(a_think_object_keeps_its_timer_its_letters_and_its_watches) {
    weft_world *old = open_plain(), *w = open_plain();
    weft_object *clock = spawn_actor(old, &alarm_clock, (actor){.number = 9});
    weft_object *watched = weft_spawn(old, NULL, NULL), *gone = weft_spawn(old, NULL, NULL);
    fixture_step(old, 3);
    weft_watch(old, clock, watched);
    weft_watch(old, clock, gone);
    weft_send(old, clock, (weft_message){.code = -4});
    weft_destroy(old, gone);
    spawn_actor(old, &alarm_clock, (actor){.number = 100});
    copy_by_saving(old, w, TYPES(&alarm_clock));
    fixture_step(w, 8);
    weft_destroy(w, weft_find(w, 2));
    fixture_step(w, 1);
    assert_notes(w, "MESSAGE-4@3 GONE3@3 STARTED@3 TIMER@9 GONE2@11");
    fixture_close(old);
    fixture_close(w);
}
END_TEST

SCRIPT(walker) {
    note(w, "%s%d@%d", weft_restarted(w) ? "again" : "first", (int)me->number++, (int)weft_now(w));
    if (me->number == 1 && me->place.x > 0)
        weft_go_to(w, me->place, 60);
    else if (me->number == 1)
        weft_sleep(w, WEFT_FOREVER);
    for (;;)
        note_event(w, weft_wait(w, WEFT_FOREVER));
}

START_TEST(a_script_starts_again_with_its_data_its_letters_and_its_move) {
    weft_world *old = open_plain(), *w = open_plain();
    weft_set_body(old, spawn_actor(old, &walker, (actor){.place = {5.5, 0}}), &(weft_body_def){0});
    weft_object *sleeper = weft_spawn(old, &walker, NULL);
    fixture_step(old, 2);
    weft_send(old, sleeper, (weft_message){.code = 8});
    weft_spawn(old, &walker, NULL);
    copy_by_saving(old, w, TYPES(&walker));
    ck_assert_uint_eq(weft_hash(w), weft_hash(old));
    copy_by_saving(w, w, TYPES(&walker));
    fixture_step(w, 8);
    assert_notes(w, "again1@2 again1@2 MESSAGE8@2 first0@2 ARRIVED@6");
    assert_vect_near(weft_position(w, weft_find(w, 1)), cpv(5.5, 0), 0);
    fixture_close(old);
    fixture_close(w);
}
END_TEST

typedef struct holder {
    weft_object *few[6];
    weft_array *many;
    weft_object *heard[4];
    int count;
} holder;

static weft_tick hold_what_is_heard(SPARE weft_world *w, SPARE weft_object *self, void *data,
                                    weft_event why) {
    holder *me = data;
    if (why.kind != WEFT_STARTED)
        me->heard[me->count++] = why.kind == WEFT_MESSAGE ? why.message.object : why.other;
    return 0;
}

static const weft_member holder_members[] = {
    WEFT_FIXED_ARRAY(holder, few, WEFT_MEMBER_REF), WEFT_MEMBER(holder, many, WEFT_MEMBER_REF_ARRAY),
    WEFT_FIXED_ARRAY(holder, heard, WEFT_MEMBER_REF), WEFT_MEMBER(holder, count, WEFT_MEMBER_INT)};
static const weft_type holder_type = {"holder",           sizeof(holder), NULL,
                                      hold_what_is_heard, holder_members, COUNT_OF(holder_members)};

START_TEST(references_come_back_living_or_dead_and_as_equal_as_they_were) {
    weft_world *old = open_plain(), *w = open_plain();
    weft_object *self = weft_spawn(old, &holder_type, NULL),
                *partner = spawn_actor(old, &inert, (actor){.other = self});
    weft_object *ancient = weft_spawn(old, NULL, NULL);
    weft_destroy(old, ancient);
    for (int i = 0; i < 3000; i++) /* Its anchor is used again, so nothing remembers its id. */
        weft_destroy(old, weft_spawn(old, NULL, NULL));
    weft_set_body(old, self, &(weft_body_def){.shape = weft_circle(1)});
    weft_object *sensor =
        fixture_body(old, (weft_body_def){.shape = {WEFT_CIRCLE, .radius = 1, .sensor = true}});
    fixture_step(old, 1);
    weft_watch(old, self, sensor);
    weft_send(old, self, (weft_message){.object = ancient});
    weft_destroy(old, sensor);
    holder *h = weft_write(old, self);
    memcpy(h->few, (weft_object *[]){partner, self, NULL, ancient, sensor, ancient}, sizeof h->few);
    memcpy(weft_array_write(old, self, &h->many, sizeof h->few), h->few, sizeof h->few);

    copy_by_saving(old, w, TYPES(&holder_type, &inert));
    ck_assert_uint_eq(weft_hash(w), weft_hash(old));
    assert_that(saves_were_equal(save_of(old), save_of(w)));
    ck_assert_uint_eq(weft_get_stats(w).graveyard, 0);
    for (int i = 0; i < 3000; i++)
        weft_spawn(w, NULL, NULL);
    fixture_step(w, 2);
    const holder *back = weft_read(w, weft_find(w, 1));
    assert_that(back->few[0] == weft_find(w, 2) && read_actor(w, back->few[0])->other == back->few[1]);
    assert_that(back->few[1] == weft_find(w, 1) && !back->few[2]);
    ancient = back->few[3];
    sensor = back->few[4];
    assert_that(ancient && sensor && ancient != sensor && ancient == back->few[5]);
    assert_that(!weft_alive(w, ancient) && !weft_alive(w, sensor));
    ck_assert_uint_eq(weft_array_size(back->many), sizeof back->few);
    ck_assert_mem_eq(weft_array_read(back->many), back->few, sizeof back->few);
    /* The ENTER from a contact, the message, the GONE from mail, and the LEAVE from a persistent pair. */
    ck_assert_mem_eq(back->heard, ((weft_object *[]){sensor, ancient, sensor, sensor}), sizeof back->heard);
    fixture_close(old);
    fixture_close(w);
}
END_TEST

static save save_after_a_past(bool eventful) {
    static const char text[] = "A text that is long enough to be written only once.";
    weft_world *w = open_plain();
    weft_object *a = weft_spawn(w, &listening_thinker, NULL), *b = weft_spawn(w, &inert, NULL);
    if (eventful) {
        weft_layer *fork = weft_fork(w), *base = weft_enter(w, fork);
        for (int i = 0; i < 2000; i++)
            weft_spawn(w, &alarm_clock, NULL);
        weft_enter(w, base);
        weft_drop(w, fork);
    }
    weft_object *watcher = weft_spawn(w, &listening_thinker, NULL);
    weft_string_set(w, a, &write_actor(w, a)->text, text);
    weft_string_set(w, b, &write_actor(w, b)->text, text);
    if (eventful) {
        weft_watch(w, watcher, a);
        weft_array_copy(w, b, &write_actor(w, b)->text, read_actor(w, a)->text);
        weft_field_set(w, weft_field_create(w), a, 5);
        weft_emit(w, (weft_message){0});
    }
    weft_destroy(w, watcher);
    write_actor(w, b)->other = watcher;
    save s = save_of(w);
    fixture_close(w);
    return s;
}

START_TEST(equal_states_give_equal_bytes_whatever_their_past) {
    ck_assert(saves_were_equal(save_after_a_past(false), save_after_a_past(true)));
}
END_TEST

START_TEST(an_array_that_many_share_is_saved_once_and_still_copied_on_write) {
    enum { SIZE = 100000, SHARERS = 1000 };
    weft_world *w = open_plain();
    weft_object *first = weft_spawn(w, &inert, NULL);
    memset(weft_array_write(w, first, &write_actor(w, first)->text, SIZE), 'a', SIZE);
    for (int i = 0; i < SHARERS; i++)
        spawn_actor(w, &inert, *read_actor(w, first));
    ck_assert_uint_lt(weft_save_bytes(w, NULL, 0), SIZE + 16 * SHARERS);
    copy_by_saving(w, w, TYPES(&inert));
    first = weft_find(w, 1);
    *(char *)weft_array_write(w, first, &write_actor(w, first)->text, SIZE) = 'b';
    const char *text = weft_string(read_actor(w, weft_find(w, SHARERS))->text);
    assert_that(strspn(text, "a") == SIZE && !text[SIZE]);
    fixture_close(w);
}
END_TEST

START_TEST(a_load_replaces_the_base_alone_and_clears_its_past) {
    weft_world *w = fixture_open((weft_world_def){.history = 4, .check_writes = true});
    weft_object *object = spawn_actor(w, &inert, (actor){.number = 1});
    weft_field *field = weft_field_create(w);
    weft_field_set(w, field, object, 3);
    fixture_step(w, 3);
    weft_layer *base = weft_base(w), *fork = weft_fork(w);
    weft_enter(w, fork);
    write_actor(w, object)->number = 2;
    fixture_step(w, 2);
    uint64_t forked = weft_hash(w);
    copy_by_saving(w, w, TYPES(&inert));
    assert_that(weft_hash(w) == forked && weft_field_get(w, field, object) == 3 && weft_base(w) == base);
    ck_assert_ptr_eq(weft_enter(w, base), fork);
    assert_that(weft_now(w) == 3 && !weft_alive(w, object) && weft_field_count(w, field) == 0);
    ck_assert_int_eq(read_actor(w, weft_find(w, 1))->number, 1);
    fixture_step(w, 1);
    weft_enter(w, weft_past(w, 4));
    ck_assert_int_eq(weft_now(w), 3);
    fixture_close(w);
}
END_TEST

START_TEST(a_fork_of_a_loaded_base_does_not_meet_the_host_of_the_old_one) {
    cpSpace *space = cpSpaceNew();
    weft_world *w = fixture_open((weft_world_def){.space = space, .history = 4});
    save start = save_of(w);
    fixture_step(w, 2);
    cpShape *wall = space_add_wall(space, cpBBNew(1, -1, 2, 1));
    assert_ok(weft_load_bytes(w, start.bytes, start.size, NULL, 0));
    weft_enter(w, weft_fork(w));
    fixture_step(w, 1);
    ck_assert_ptr_eq(weft_raycast(w, (weft_ray){{0, 0}, {3, 0}}).shape, wall);
    free(start.bytes);
    fixture_close(w);
    space_free_all(space);
}
END_TEST

START_TEST(a_contact_with_a_shape_that_the_host_lacks_ends_with_its_leave) {
    cpSpace *space = cpSpaceNew();
    cpShapeSetSensor(space_add_wall(space, cpBBNew(-5, -5, 5, 5)), true);
    weft_world *old = fixture_open((weft_world_def){.space = space}), *w = open_plain();
    weft_set_body(old, weft_spawn(old, &listening_thinker, NULL), &(weft_body_def){.shape = weft_circle(1)});
    fixture_step(old, 3);
    copy_by_saving(old, old, TYPES(&listening_thinker));
    copy_by_saving(old, w, TYPES(&listening_thinker));
    fixture_step(old, 3);
    fixture_step(w, 3);
    assert_notes(old, "ENTER@1");
    assert_notes(w, "LEAVE@4");
    fixture_close(old);
    fixture_close(w);
    space_free_all(space);
}
END_TEST

START_TEST(a_broken_base_cannot_be_saved_but_can_be_loaded_over) {
    weft_world *w = open_plain();
    save empty = save_of(w);
    weft_spawn(w, &listening_script, NULL);
    ledger_fail_in(&fixture_of(w)->memory, 1);
    refuses(MEMORY, "broken", weft_step, w);
    refuses(STATE, "broken", weft_save_bytes, w, NULL, 0);
    assert_ok(weft_load_bytes(w, empty.bytes, empty.size, NULL, 0));
    assert_that(saves_were_equal(empty, save_of(w)));
    fixture_step(w, 1);
    fixture_close(w);
}
END_TEST

START_TEST(too_small_a_buffer_is_left_alone_and_is_no_error) {
    weft_world *w = open_plain();
    unsigned char bytes[256], untouched[sizeof bytes];
    memset(bytes, 0xee, sizeof bytes);
    memset(untouched, 0xee, sizeof bytes);
    size_t size = weft_save_bytes(w, NULL, 0);
    ck_assert_uint_eq(weft_save_bytes(w, bytes, size - 1), size);
    ck_assert_mem_eq(bytes, untouched, sizeof bytes);
    ck_assert_uint_eq(weft_save_bytes(w, bytes + 1, sizeof bytes - 1), size);
    ck_assert_mem_eq(bytes + 1 + size, untouched, sizeof bytes - 1 - size);
    assert_ok(weft_load_bytes(w, bytes + 1, size, NULL, 0));
    fixture_close(w);
}
END_TEST

SCRIPT(meddler) {
    refuses(STATE, "inside a script", weft_save, w, "unused");
    refuses(STATE, "inside a script", weft_load, w, "unused", NULL, 0);
    refuses(STATE, "inside a script", weft_save_bytes, w, NULL, 0);
    refuses(STATE, "inside a script", weft_load_bytes, w, "", 0, NULL, 0);
    note(w, "done");
}

START_TEST(wrong_calls_are_refused_with_their_cause) {
    weft_world *w = open_plain();
    save s = save_of(w);
    refuses(ARGUMENT, "path is NULL", weft_save, w, NULL);
    refuses(ARGUMENT, "path is empty", weft_load, w, "", NULL, 0);
    refuses(ARGUMENT, "bytes is NULL", weft_save_bytes, w, NULL, 1);
    refuses(ARGUMENT, "bytes is NULL", weft_load_bytes, w, NULL, 1, NULL, 0);
    refuses(FORMAT, "empty", weft_load_bytes, w, NULL, 0, NULL, 0);
    refuses(ARGUMENT, "types is NULL", weft_load_bytes, w, s.bytes, s.size, NULL, 1);
    assert_load_refused(w, s, TYPES(&inert, NULL), WEFT_ERR_ARGUMENT, "types[1] is NULL");
    assert_that(weft_save(NULL, "unused") == WEFT_ERR_ARGUMENT && weft_save_bytes(NULL, NULL, 0) == 0);
    assert_that(weft_load(NULL, "unused", NULL, 0) == WEFT_ERR_ARGUMENT);
    assert_that(weft_load_bytes(NULL, s.bytes, s.size, NULL, 0) == WEFT_ERR_ARGUMENT);
    weft_spawn(w, &meddler, NULL);
    fixture_step(w, 1);
    assert_notes(w, "done");
    fixture_close(w);

    w = fixture_open((weft_world_def){.dt = 0.25});
    assert_load_refused(w, s, NULL, 0, WEFT_ERR_FORMAT,
                        "dt is 0.016666666666666666, but this world's is 0.25");
    fixture_close(w);
    w = fixture_open((weft_world_def){.units_per_meter = 32});
    assert_load_refused(w, s, NULL, 0, WEFT_ERR_FORMAT, "units_per_meter is 1, but this world's is 32");
    fixture_close(w);
    free(s.bytes);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving", the_tick_the_next_id_and_the_generator_go_on,
                    a_think_object_keeps_its_timer_its_letters_and_its_watches,
                    a_script_starts_again_with_its_data_its_letters_and_its_move,
                    references_come_back_living_or_dead_and_as_equal_as_they_were,
                    equal_states_give_equal_bytes_whatever_their_past,
                    an_array_that_many_share_is_saved_once_and_still_copied_on_write,
                    a_load_replaces_the_base_alone_and_clears_its_past,
                    a_fork_of_a_loaded_base_does_not_meet_the_host_of_the_old_one,
                    a_contact_with_a_shape_that_the_host_lacks_ends_with_its_leave,
                    a_broken_base_cannot_be_saved_but_can_be_loaded_over,
                    too_small_a_buffer_is_left_alone_and_is_no_error,
                    wrong_calls_are_refused_with_their_cause);
}
