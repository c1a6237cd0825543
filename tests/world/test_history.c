#include "suite.h"
#include "support/actors.h"

#include <math.h>

enum { HISTORY = 5 };

/* Its centre is at x = weft_now. */
static weft_object *add_runner(weft_world *w) {
    return fixture_body(w, (weft_body_def){.velocity = {1, 0}, .shape = weft_circle(0.25)});
}

static void assert_runner_seen(weft_world *w, int ticks_ago, cpFloat x) {
    weft_scope then = {.ticks_ago = ticks_ago};
    weft_ray ray = {{-10, 0}, {1000, 0}, .scope = then};
    weft_hit hit;
    assert_near(weft_raycast(w, ray).point.x, x - 0.25, 1e-9);
    assert_that(weft_raycast_any(w, (weft_ray){{x, 1}, {x, -1}, .scope = then}));
    assert_ok(weft_raycast_many(w, &ray, &hit, 1));
    assert_near(hit.point.x, x - 0.25, 1e-9);
    assert_that(weft_raycast_all(w, ray, &hit, 1) == 1);
    assert_near(hit.point.x, x - 0.25, 1e-9);
    assert_near(weft_shapecast(w, weft_box(1, 1), 0, ray).point.x, x - 0.25, 1e-6);
    assert_near(weft_nearest(w, ray.from, INFINITY, then).point.x, x - 0.25, 1e-9);
    assert_that(weft_overlap(w, weft_circle(0.25), cpv(x, 0.1), 0, then, &hit, 1) == 1);
}

static void assert_whole_past_seen(weft_world *w) {
    for (int ago = 0; ago <= HISTORY; ago++)
        assert_runner_seen(w, ago, fmax((cpFloat)(weft_now(w) - ago), 0));
}

SCRIPT(historian) {
    for (;;) {
        assert_whole_past_seen(w);
        me->number++;
        weft_yield(w);
    }
}

START_TEST(every_query_asks_the_past_and_a_young_world_gives_its_oldest) {
    weft_world *w = fixture_open((weft_world_def){.dt = 1, .history = HISTORY, .workers = 1});
    add_runner(w);
    weft_object *script = weft_spawn(w, &historian, NULL);
    for (int tick = 0; tick < 3 * HISTORY; tick++) {
        uint64_t hash = weft_hash(w);
        assert_whole_past_seen(w);
        ck_assert_uint_eq(weft_hash(w), hash);
        fixture_step(w, 1);
    }
    ck_assert_int_eq(read_actor(w, script)->number, weft_now(w));
    fixture_close(w);
}
END_TEST

START_TEST(the_past_keeps_what_has_since_turned_or_died) {
    weft_world *w = fixture_open((weft_world_def){.dt = 1, .history = HISTORY});
    weft_object *runner = add_runner(w);
    fixture_step(w, 10);
    assert_ok(weft_teleport(w, runner, cpv(100, 0), 0));
    fixture_step(w, 1);
    assert_ok(weft_destroy(w, runner));
    fixture_step(w, 1);
    assert_runner_seen(w, 1, 101);
    assert_runner_seen(w, 2, 10);
    assert_runner_seen(w, 5, 7);
    weft_hit hit = weft_nearest(w, cpvzero, INFINITY, (weft_scope){.ticks_ago = 1});
    ck_assert(hit.object == runner && hit.id == 1 && weft_get_stats(w).graveyard == 1);
    ck_assert(!weft_nearest(w, cpvzero, INFINITY, (weft_scope){.ticks_ago = 1, .ignore = runner}).hit);
    fixture_step(w, HISTORY);
    ck_assert_uint_eq(weft_get_stats(w).graveyard, 0);
    fixture_close(w);
}
END_TEST

START_TEST(a_replay_of_the_first_step_sees_its_own_input_in_the_past) {
    weft_world *w = fixture_open((weft_world_def){.dt = 1, .history = HISTORY});
    weft_object *runner = add_runner(w);
    fixture_step(w, 2);
    assert_ok(weft_promote(w, weft_past(w, 2)));
    assert_ok(weft_teleport(w, runner, cpv(50, 0), 0));
    fixture_step(w, 2);
    assert_runner_seen(w, 2, 50);
    fixture_close(w);
}
END_TEST

SCRIPT(glancer) {
    weft_sleep(w, HISTORY);
    weft_raycast(w, (weft_ray){.scope.ticks_ago = (int)me->number});
}

START_TEST(past_and_present_share_their_batches) {
    weft_world *w = fixture_open((weft_world_def){.history = HISTORY});
    for (int i = 0; i < 60; i++)
        spawn_actor(w, &glancer, (actor){.number = i % (HISTORY + 1)});
    fixture_step(w, HISTORY + 1);
    ck_assert(weft_get_stats(w).queries == 60 && weft_get_stats(w).batches == 3);
    fixture_close(w);
}
END_TEST

SCRIPT(pilgrim) {
    assert_ok(weft_set_body(w, self, &(weft_body_def){.position = me->place, .shape = weft_circle(1)}));
    weft_go_to(w, cpvadd(me->place, cpv(1e6, 0)), 30);
}

START_TEST(a_sleeper_that_no_one_touches_is_never_cloned_however_far_it_walks) {
    weft_world *w = fixture_open((weft_world_def){.history = 30});
    for (int i = 0; i < 50; i++)
        spawn_actor(w, &pilgrim, (actor){.place = {0, 5 * i}});
    fixture_step(w, 32);
    for (int tick = 0; tick < 6000; tick++) {
        fixture_step(w, 1);
        assert_that(weft_get_stats(w).clones == 0);
    }
    assert_vect_near(weft_position(w, weft_find(w, 2)), cpv(3016, 5), 1e-9);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("history", every_query_asks_the_past_and_a_young_world_gives_its_oldest,
                    the_past_keeps_what_has_since_turned_or_died,
                    a_replay_of_the_first_step_sees_its_own_input_in_the_past,
                    past_and_present_share_their_batches,
                    a_sleeper_that_no_one_touches_is_never_cloned_however_far_it_walks);
}
