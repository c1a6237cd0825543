#include "suite.h"
#include "support/actors.h"

#include <math.h>
#include <string.h>

/* Every runaway counts its turns in the first object. */
static void count_turn(weft_world *w) {
    write_actor(w, weft_find(w, 1))->number++;
}

SCRIPT(bystander) {
    for (;;) {
        weft_raycast(w, (weft_ray){0});
        me->number++;
        weft_yield(w);
    }
}

static void assert_held_back(const weft_type *type, int count) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *tally = weft_spawn(w, &inert, NULL);
    weft_object *first = weft_spawn(w, type, NULL);
    weft_object *last = count == 2 ? spawn_actor(w, type, (actor){.other = first}) : first;
    write_actor(w, first)->other = last;
    weft_object *innocent = weft_spawn(w, &bystander, NULL);
    for (int64_t tick = 1; tick <= 3; tick++) {
        int64_t before = read_actor(w, tally)->number;
        fixture_step(w, 1);
        const fixture *f = fixture_of(w);
        ck_assert_msg(f->status == WEFT_ERR_LIMIT && strstr(f->message, type->name), "%s", f->message);
        ck_assert_int_le(f->errors, count);
        ck_assert_int_ge(fixture_forgive(w), 1);
        int64_t turns = read_actor(w, tally)->number - before;
        ck_assert_int_ge(turns, WEFT_MAX_ROUNDS - 1);
        ck_assert_int_le(turns, (int64_t)count * (WEFT_MAX_ROUNDS + 2));
        ck_assert_int_eq(read_actor(w, innocent)->number, tick);
    }
    fixture_close(w);
}

SCRIPT(endless_asker) {
    for (;;) {
        count_turn(w);
        weft_raycast_any(w, (weft_ray){0});
    }
}

START_TEST(a_script_that_asks_for_ever_is_reported_and_carries_on) {
    assert_held_back(&endless_asker, 1);
}
END_TEST

static void do_nothing(SPARE void *data) {}

SCRIPT(endless_employer) {
    for (;;) {
        count_turn(w);
        assert_ok(weft_run_job(w, do_nothing, NULL, 0));
    }
}

START_TEST(endless_jobs_are_held_back) {
    assert_held_back(&endless_employer, 1);
}
END_TEST

SCRIPT(ping_pong) {
    if (weft_id(w, self) > 2)
        weft_wait(w, WEFT_FOREVER);
    for (;;) {
        count_turn(w);
        assert_ok(weft_send(w, me->other, (weft_message){0}));
        weft_wait(w, WEFT_FOREVER);
    }
}

THINK(thinking_ping_pong) {
    if (why.kind == WEFT_MESSAGE || weft_id(w, self) == 2) {
        count_turn(w);
        assert_ok(weft_send(w, me->other, (weft_message){0}));
    }
    return WEFT_FOREVER;
}

START_TEST(two_that_ping_pong_are_held_back) {
    assert_held_back(&ping_pong, 2);
    assert_held_back(&thinking_ping_pong, 2);
}
END_TEST

START_TEST(one_that_writes_to_itself_is_held_back) {
    assert_held_back(&ping_pong, 1);
    assert_held_back(&thinking_ping_pong, 1);
}
END_TEST

SCRIPT(dynasty) {
    count_turn(w);
    weft_spawn(w, weft_type_of(w, self), NULL);
}

START_TEST(a_chain_of_spawns_is_held_back) {
    assert_held_back(&dynasty, 1);
}
END_TEST

/* Each of these calls could wait, but returns at once. The last ones are refused. */
enum { FIRST_REFUSED = 2, VAIN_WAYS = 12 };

static void wait_in_some_vain_way(weft_world *w, int64_t way) {
    weft_ray wild = {.to = {NAN, 0}};
    weft_hit hit;
    switch (way) {
    case 0:
        weft_sleep(w, 0);
        break;
    case 1:
        assert_that(weft_wait(w, 0).kind == WEFT_NO_EVENT);
        break;
    case 2:
        weft_sleep(w, -1);
        break;
    case 3:
        assert_that(weft_go_to(w, cpv(1, 0), 1).kind == WEFT_NO_EVENT);
        break;
    case 4:
        weft_raycast(w, wild);
        break;
    case 5:
        assert_that(weft_raycast_many(w, &wild, &hit, 1) == WEFT_ERR_ARGUMENT);
        break;
    case 6:
        weft_raycast_all(w, wild, &hit, 1);
        break;
    case 7:
        weft_shapecast(w, weft_circle(1), 0, wild);
        break;
    case 8:
        weft_nearest(w, cpvzero, -1, (weft_scope){0});
        break;
    case 9:
        weft_overlap(w, weft_circle(-1), cpvzero, 0, (weft_scope){0}, &hit, 1);
        break;
    case 10:
        weft_raycast_all(w, (weft_ray){0}, NULL, 1);
        break;
    default:
        assert_that(weft_run_job(w, NULL, NULL, 0) == WEFT_ERR_ARGUMENT);
    }
}

SCRIPT(vain_waiter) {
    for (int i = 0; i < 10 * WEFT_MAX_ROUNDS; i++) {
        count_turn(w);
        wait_in_some_vain_way(w, me->number);
    }
}

START_TEST(a_loop_of_waits_that_return_at_once_is_held_back) {
    for (int way = 0; way < VAIN_WAYS; way++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *tally = weft_spawn(w, &inert, NULL);
        spawn_actor(w, &vain_waiter, (actor){.number = way});
        for (int64_t tick = 1; tick <= 2; tick++) {
            fixture_step(w, 1);
            ck_assert_int_eq(read_actor(w, tally)->number, tick * WEFT_MAX_ROUNDS);
            ck_assert_ptr_nonnull(strstr(fixture_of(w)->message, "vain_waiter 2"));
            ck_assert_int_eq(fixture_forgive(w), way < FIRST_REFUSED ? 1 : 1 + WEFT_MAX_ROUNDS);
        }
        fixture_close(w);
    }
}
END_TEST

SCRIPT(poller) {
    for (;; weft_yield(w))
        weft_wait(w, 0);
}

START_TEST(a_poll_in_each_tick_is_no_runaway) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &poller, NULL);
    fixture_step(w, 2 * WEFT_MAX_ROUNDS);
    ck_assert_int_eq(fixture_forgive(w), 0);
    fixture_close(w);
}
END_TEST

SCRIPT(long_asker) {
    for (int i = 1; i <= me->number; i++) {
        weft_ray ray = {.from = {0, i + 1}, .to = {0, 0}};
        weft_hit hits[2];
        assert_near(weft_raycast(w, ray).distance, i, 1e-9);
        assert_ok(weft_raycast_many(w, (weft_ray[]){ray, ray}, hits, 2));
        assert_near(hits[1].distance, i, 1e-9);
        assert_that(weft_raycast_all(w, ray, hits, 2) == 1);
    }
    note(w, "done");
}

START_TEST(a_chain_within_the_limit_is_not_reported) {
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_body(w, (weft_body_def){.shape = weft_circle(1)});
    spawn_actor(w, &long_asker, (actor){.number = WEFT_MAX_ROUNDS / 3});
    fixture_step(w, 1);
    assert_notes(w, "done");
    fixture_close(w);
}
END_TEST

START_TEST(a_script_held_back_gets_its_answers_in_every_layer) {
    weft_world *w = fixture_open((weft_world_def){0});
    fixture_body(w, (weft_body_def){.shape = weft_circle(1)});
    for (int i = 0; i < 75; i++)
        weft_spawn(w, NULL, NULL);
    spawn_actor(w, &long_asker, (actor){.number = WEFT_MAX_ROUNDS + 100});
    fixture_step(w, 1);
    assert_refused(w, WEFT_ERR_LIMIT, "77");
    weft_layer *base = weft_enter(w, weft_fork(w));
    fixture_step(w, 3);
    weft_enter(w, base);
    fixture_step(w, 3);
    assert_notes(w, "done done");
    ck_assert_int_eq(fixture_forgive(w), 4);
    fixture_close(w);
}
END_TEST

START_TEST(a_wide_tick_is_no_runaway) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < 5 * WEFT_MAX_ROUNDS; i++)
        weft_spawn(w, &bystander, NULL);
    fixture_step(w, 2);
    ck_assert_uint_eq(weft_get_stats(w).resumed, (size_t)10 * WEFT_MAX_ROUNDS);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("runaways", a_script_that_asks_for_ever_is_reported_and_carries_on,
                    endless_jobs_are_held_back, two_that_ping_pong_are_held_back,
                    one_that_writes_to_itself_is_held_back, a_chain_of_spawns_is_held_back,
                    a_loop_of_waits_that_return_at_once_is_held_back, a_poll_in_each_tick_is_no_runaway,
                    a_chain_within_the_limit_is_not_reported,
                    a_script_held_back_gets_its_answers_in_every_layer, a_wide_tick_is_no_runaway);
}
