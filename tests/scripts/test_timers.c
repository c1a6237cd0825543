#include "suite.h"
#include "support/actors.h"

#include <inttypes.h>

SCRIPT(napper) {
    for (;;) {
        weft_tick due = weft_now(w) + me->number;
        weft_sleep(w, me->number);
        assert_that(weft_now(w) == due);
        me->place.x++;
    }
}

THINK(ticker) {
    assert_that(why.kind == (weft_now(w) == 0 ? WEFT_STARTED : WEFT_TIMER) && why.object == self);
    assert_that(weft_now(w) % me->number == 0);
    me->place.x += why.kind == WEFT_TIMER;
    return me->number;
}

START_TEST(each_tick_resumes_exactly_those_who_are_due) {
    enum { SLEEPERS = 1500, TICKS = 700 };
    weft_world *w = fixture_open((weft_world_def){0});
    int periods[SLEEPERS];
    dice d = {4};
    for (int i = 0; i < SLEEPERS; i++) {
        periods[i] = 1 + dice_below(&d, 1000);
        spawn_actor(w, i % 3 ? &napper : &ticker, (actor){.number = periods[i]});
    }
    for (int tick = 0; tick <= TICKS; tick++) {
        size_t due = 0;
        for (int i = 0; i < SLEEPERS; i++)
            due += tick % periods[i] == 0;
        fixture_step(w, 1);
        assert_that(weft_get_stats(w).resumed == due);
    }
    for (int i = 0; i < SLEEPERS; i++)
        assert_that((int)read_actor(w, weft_find(w, (uint64_t)i + 1))->place.x == TICKS / periods[i]);
    fixture_close(w);
}
END_TEST

SCRIPT(sleeper) {
    weft_yield(w);
    weft_sleep(w, me->number);
    note(w, "woke@%" PRId64, weft_now(w));
    note_event(w, weft_wait(w, 0));
}

SCRIPT(waiter) {
    weft_yield(w);
    for (int i = 0; i < 2; i++)
        note_event(w, weft_wait(w, me->number));
}

THINK(alarm_clock) {
    if (why.kind == WEFT_STARTED)
        return 1;
    note_event(w, why);
    return why.kind == WEFT_MESSAGE ? why.message.code : me->number;
}

START_TEST(a_wait_of_zero_returns_at_once) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &sleeper, NULL);
    weft_spawn(w, &waiter, NULL);
    fixture_step(w, 2);
    assert_notes(w, "woke@1 NO_EVENT@1 NO_EVENT@1 NO_EVENT@1");
    fixture_close(w);
}
END_TEST

START_TEST(the_longest_waits_do_not_wrap_round) {
    static const weft_tick long_waits[] = {WEFT_FOREVER, WEFT_FOREVER - 1, (weft_tick)1 << 32,
                                           ((weft_tick)1 << 48) + 2};
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_step(w, 5);
    for (size_t i = 0; i < COUNT_OF(long_waits); i++) {
        spawn_actor(w, &sleeper, (actor){.number = long_waits[i]});
        spawn_actor(w, &waiter, (actor){.number = long_waits[i]});
        spawn_actor(w, &alarm_clock, (actor){.number = long_waits[i]});
    }
    fixture_step(w, 20);
    assert_notes(w, "TIMER@6 TIMER@6 TIMER@6 TIMER@6");
    fixture_close(w);
}
END_TEST

/* Sends the object a message before the fourth step, and steps on. */
static void disturb(const weft_type *type, weft_tick period, int code, const char *expected) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = spawn_actor(w, type, (actor){.number = period});
    fixture_step(w, 3);
    assert_ok(weft_send(w, object, (weft_message){.code = code}));
    fixture_step(w, 9);
    assert_notes(w, expected);
    fixture_close(w);
}

START_TEST(nothing_cuts_a_sleep_short) {
    disturb(&sleeper, 5, 7, "woke@6 MESSAGE7@6");
}
END_TEST

START_TEST(an_event_ends_a_wait_and_cancels_its_timeout) {
    disturb(&waiter, 5, 7, "MESSAGE7@3 TIMER@8");
}
END_TEST

START_TEST(an_event_wins_over_a_timeout_in_the_same_tick) {
    disturb(&waiter, 2, 7, "MESSAGE7@3 TIMER@5");
}
END_TEST

START_TEST(think_keeps_or_replaces_its_timer) {
    disturb(&alarm_clock, 5, 0, "TIMER@1 MESSAGE0@3 TIMER@6 TIMER@11");
    disturb(&alarm_clock, 5, 1, "TIMER@1 MESSAGE1@3 TIMER@4 TIMER@9");
    disturb(&alarm_clock, 5, 6, "TIMER@1 MESSAGE6@3 TIMER@9");
    disturb(&alarm_clock, 0, 0, "TIMER@1 MESSAGE0@3");
}
END_TEST

START_TEST(think_loses_no_timer_to_an_event_in_the_same_tick) {
    disturb(&alarm_clock, 2, 0, "TIMER@1 MESSAGE0@3 TIMER@3 TIMER@5 TIMER@7 TIMER@9 TIMER@11");
}
END_TEST

START_TEST(a_destroyed_sleepers_timer_wakes_nobody) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *early = spawn_actor(w, &sleeper, (actor){.number = 4});
    fixture_step(w, 2);
    assert_ok(weft_destroy(w, early));
    spawn_actor(w, &sleeper, (actor){.number = 6});
    fixture_step(w, 10);
    assert_notes(w, "woke@9 NO_EVENT@9");
    fixture_close(w);
}
END_TEST

THINK(quitter) {
    note_event(w, why);
    assert_ok(weft_destroy(w, self));
    note(w, weft_alive(w, self) ? "alive" : "dead");
    return 1;
}

START_TEST(think_may_destroy_itself_and_hears_no_more) {
    weft_world *w = fixture_open((weft_world_def){0});
    assert_ok(weft_send(w, weft_spawn(w, &quitter, NULL), (weft_message){0}));
    fixture_step(w, 3);
    assert_notes(w, "STARTED@0 dead");
    fixture_close(w);
}
END_TEST

START_TEST(the_hash_covers_timers_and_the_tick) {
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *object = spawn_actor(w, &sleeper, (actor){.number = i == 1 ? 51 : 50});
        fixture_step(w, i == 2 ? 3 : 2);
        write_actor(w, object)->number = 0;
        hashes[i] = weft_hash(w);
        fixture_close(w);
    }
    ck_assert(hashes[0] != hashes[1] && hashes[0] != hashes[2]);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("timers", each_tick_resumes_exactly_those_who_are_due, a_wait_of_zero_returns_at_once,
                    the_longest_waits_do_not_wrap_round, nothing_cuts_a_sleep_short,
                    an_event_ends_a_wait_and_cancels_its_timeout,
                    an_event_wins_over_a_timeout_in_the_same_tick, think_keeps_or_replaces_its_timer,
                    think_loses_no_timer_to_an_event_in_the_same_tick,
                    a_destroyed_sleepers_timer_wakes_nobody, think_may_destroy_itself_and_hears_no_more,
                    the_hash_covers_timers_and_the_tick);
}
