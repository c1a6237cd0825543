/* weft_wait_for: what wakes a script, and what is left for later. */
#include "suite.h"
#include "support/actors.h"
#include "support/saves.h"

#define BIT(kind) WEFT_EVENT_BIT(WEFT_##kind)

static void bereave(weft_world *w, weft_object *watcher) {
    weft_object *doomed = weft_spawn(w, NULL, NULL);
    assert_ok(weft_watch(w, watcher, doomed));
    assert_ok(weft_destroy(w, doomed));
}

static void note_the_rest(weft_world *w) {
    for (weft_event e; (e = weft_wait(w, 0)).kind;)
        note_event(w, e);
}

/* It has a deadline in `number`, and walks to `place` at a sixth of that distance a second. */
SCRIPT(courier) {
    if (!weft_restarted(w))
        assert_ok(weft_move_to(w, self, me->place, me->place.x / 6));
    note_event(w, weft_wait_for(w, BIT(ARRIVED) | BIT(BUMP) | BIT(MESSAGE), me->number - weft_now(w)));
    note_the_rest(w);
}

typedef enum ending { ARRIVES, BUMPS, IS_TOLD, IS_LATE, ENDINGS } ending;

static void finish_errand(weft_world *w, ending how) {
    static const char *const notes[] = {"ARRIVED@24 GONE4@24", "BUMP@15 GONE4@15", "MESSAGE7@12 GONE4@12",
                                        "TIMER@20 GONE4@20"};
    fixture_step(w, 2);
    if (how == IS_TOLD)
        assert_ok(weft_send(w, weft_find(w, 1), (weft_message){.code = 7}));
    fixture_step(w, 20);
    assert_notes(w, notes[how]);
}

/* It walks a metre a second, in ticks of a quarter. It crosses a sensor at 1 m, and a wall would stop it at
 * 3.6 m, in tick 14. */
static void run_errand(cpFloat meter, ending how) {
    weft_world_def def = {.units_per_meter = meter, .dt = 0.25, .history = 30};
    weft_world *w = fixture_open(def), *loaded = fixture_open(def);
    weft_object *walker =
        spawn_actor(w, &courier, (actor){.number = how == IS_LATE ? 20 : 99, .place = {6 * meter, 0}});
    assert_ok(weft_set_body(w, walker, &(weft_body_def){.shape = weft_circle(0.2 * meter)}));
    weft_body_def post = {.kind = WEFT_STATIC,
                          .position = {4 * meter, how == BUMPS ? 0 : meter},
                          .shape = weft_circle(0.2 * meter)};
    fixture_body(w, post);
    post.position = cpv(meter, 0);
    post.shape.sensor = true;
    fixture_body(w, post);
    fixture_step(w, 1);
    bereave(w, walker);
    while (weft_now(w) < 10) {
        fixture_step(w, 1);
        ck_assert_uint_eq(weft_get_stats(w).resumed, 0);
    }
    copy_by_saving(w, loaded, TYPES(&courier));
    assert_that(weft_hash(w) == weft_hash(loaded));
    finish_errand(w, how);
    uint64_t straight = weft_hash(w);
    assert_ok(weft_promote(w, weft_past(w, 22)));
    finish_errand(w, how);
    finish_errand(loaded, how);
    assert_that(weft_hash(w) == straight && weft_hash(loaded) == straight);
    fixture_close(w);
    fixture_close(loaded);
}

START_TEST(arrived_or_bumped_or_told_or_too_late) {
    for (ending how = 0; how < ENDINGS; how++) {
        run_errand(1, how);
        run_errand(64, how);
    }
}
END_TEST

SCRIPT(picky) {
    unsigned kinds = (unsigned)me->number;
    me->number = 0;
    note_event(w, weft_wait_for(w, kinds, 5));
    weft_sleep(w, WEFT_FOREVER);
}

static uint64_t hash_while_waiting(unsigned kinds, int ticks) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &picky, (actor){.number = kinds});
    fixture_step(w, ticks);
    uint64_t hash = weft_hash(w);
    fixture_close(w);
    return hash;
}

START_TEST(the_kinds_are_state_only_while_it_waits) {
    assert_that(hash_while_waiting(BIT(GONE), 2) != hash_while_waiting(BIT(MESSAGE), 2));
    assert_that(hash_while_waiting(BIT(GONE), 2) == hash_while_waiting(BIT(GONE) | BIT(TIMER) | 1U << 31, 2));
    assert_that(hash_while_waiting(BIT(GONE), 7) == hash_while_waiting(BIT(TIMER), 7));
}
END_TEST

SCRIPT(sorter) {
    weft_sleep(w, 1);
    static const unsigned order[] = {BIT(LEAVE), BIT(ENTER), BIT(ENTER) | BIT(GONE), BIT(BUMP), BIT(BUMP)};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        note_event(w, weft_wait_for(w, order[i], 0));
    note_the_rest(w);
}

START_TEST(contacts_are_taken_by_kind_and_the_rest_keep_their_order) {
    weft_world *w = fixture_open((weft_world_def){.dt = 1});
    weft_object *ball = spawn_actor(w, &sorter, (actor){0});
    assert_ok(weft_set_body(w, ball, &(weft_body_def){.shape = weft_circle(0.1), .velocity = {10, 0}}));
    for (int i = 1; i <= 4; i++)
        fixture_body(w, (weft_body_def){.kind = WEFT_STATIC,
                                        .position = {2 * i, 0},
                                        .shape = {.kind = WEFT_CIRCLE, .radius = 0.1, .sensor = i < 4}});
    fixture_step(w, 2);
    assert_notes(w, "LEAVE@1 ENTER@1 ENTER@1 BUMP@1 NO_EVENT@1 LEAVE@1 ENTER@1 LEAVE@1");
    fixture_close(w);
}
END_TEST

SCRIPT(clerk) {
    for (int code = 0; code < me->number; code++)
        assert_that(weft_wait_for(w, BIT(MESSAGE), WEFT_FOREVER).message.code == code);
    uint64_t id = weft_id(w, self);
    for (weft_event e; (e = weft_wait(w, 0)).kind;)
        assert_that(e.kind == WEFT_GONE && e.other_id == ++id);
    note(w, "%d", (int)(id - weft_id(w, self)));
}

START_TEST(mail_streams_past_a_long_backlog_in_constant_memory) {
    enum { BACKLOG = 900, PER_TICK = 100, TICKS = 300 };
    weft_world *w = fixture_open((weft_world_def){.history = 3});
    weft_object *reader = spawn_actor(w, &clerk, (actor){.number = (int64_t)PER_TICK * TICKS});
    for (int i = 0; i < BACKLOG; i++)
        bereave(w, reader);
    size_t settled = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < PER_TICK; i++)
            assert_ok(weft_send(w, reader, (weft_message){.code = tick * PER_TICK + i}));
        fixture_step(w, 1);
        settled = tick == 10 ? weft_get_stats(w).bytes : settled;
        assert_that(!settled || weft_get_stats(w).bytes < settled * 5 / 4);
    }
    assert_notes(w, "900");
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("wait for", arrived_or_bumped_or_told_or_too_late,
                    the_kinds_are_state_only_while_it_waits,
                    contacts_are_taken_by_kind_and_the_rest_keep_their_order,
                    mail_streams_past_a_long_backlog_in_constant_memory);
}
