#include "suite.h"
#include "support/actors.h"

#include <float.h>
#include <time.h>

START_TEST(a_world_needs_no_definition) {
    weft_world *w = weft_world_create(NULL);
    ck_assert(w && weft_now(w) == 0 && weft_dt(w) == 1.0 / 60 && weft_user(w) == NULL);
    fixture_step(w, 3);
    ck_assert_int_eq(weft_now(w), 3);
    ck_assert_str_eq(weft_version(), WEFT_VERSION);
    weft_stats stats = weft_get_stats(w);
    ck_assert(stats.layers == 1 && stats.objects == 0 && stats.clones == 0 && stats.graveyard == 0);
    weft_world_destroy(w);
}
END_TEST

START_TEST(random_numbers_follow_the_seed_and_are_forked_and_hashed) {
    weft_world *worlds[] = {fixture_open((weft_world_def){.seed = 1}),
                            fixture_open((weft_world_def){.seed = 2})};
    weft_world *w = fixture_open((weft_world_def){.seed = 1});
    uint64_t hash = weft_hash(w);
    uint64_t first = weft_random(w);
    ck_assert_uint_ne(weft_hash(w), hash);
    ck_assert_uint_eq(weft_random(worlds[0]), first);
    ck_assert_uint_ne(weft_random(worlds[1]), first);
    weft_layer *fork = weft_fork(w);
    uint64_t second = weft_random(w);
    weft_enter(w, fork);
    ck_assert(weft_random(w) == second && second != first);
    fixture_close(w);
    fixture_close(worlds[0]);
    fixture_close(worlds[1]);
}
END_TEST

START_TEST(random_bits_and_ranges_are_even) {
    enum { DRAWS = 64000, BUCKETS = 64 };
    weft_world *w = fixture_open((weft_world_def){0});
    int ones[64] = {0};
    int buckets[BUCKETS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        uint64_t bits = weft_random(w);
        for (int bit = 0; bit < 64; bit++)
            ones[bit] += (int)(bits >> bit & 1);
        cpFloat number = weft_random_range(w, -14, 50);
        assert_that(number >= -14 && number < 50);
        buckets[(int)(number + 14)]++;
    }
    /* Five standard deviations. */
    for (int i = 0; i < 64; i++) {
        assert_near(ones[i], 32000, 633);
        assert_near(buckets[i], 1000, 157);
    }
    fixture_close(w);
}
END_TEST

START_TEST(a_range_never_gives_its_upper_end) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < 1000; i++) {
        assert_that(weft_random_range(w, 1, 1 + DBL_EPSILON) == 1);
        assert_that(weft_random_range(w, 3, 3) == 3);
    }
    fixture_close(w);
}
END_TEST

SCRIPT(lookout) {
    for (int i = 0; i < 3; i++) {
        weft_raycast_any(w, (weft_ray){.to = {1, 1}});
        weft_yield(w);
    }
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(stats_count_the_last_step) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < 101; i++)
        weft_spawn(w, &lookout, NULL);
    const int batch_sizes[] = {0, 1, 64};
    const size_t batches[] = {6, 101, 2};
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        assert_ok(weft_set_batch_size(w, batch_sizes[i]));
        fixture_step(w, 1);
        weft_stats stats = weft_get_stats(w);
        ck_assert_uint_eq(stats.batches, batches[i]);
        ck_assert(stats.objects == 101 && stats.resumed == 202 && stats.queries == 101 &&
                  stats.worker_batches == 0);
    }
    fixture_step(w, 2);
    weft_stats stats = weft_get_stats(w);
    ck_assert(stats.resumed == 0 && stats.queries == 0 && stats.batches == 0 && stats.predictions == 0);
    ck_assert_uint_le(stats.bytes, fixture_of(w)->memory.bytes);
    fixture_close(w);
}
END_TEST

static double process_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

START_TEST(an_idle_world_uses_no_cpu) {
    weft_world *w = fixture_open((weft_world_def){.workers = 4});
    for (int i = 0; i < 2000; i++)
        weft_spawn(w, &lookout, NULL);
    fixture_step(w, 2);
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    double before = process_seconds();
    nanosleep(&(struct timespec){.tv_nsec = 400000000}, NULL);
    ck_assert_double_lt(process_seconds() - before, 0.02);
    fixture_close(w);
}
END_TEST

SCRIPT(sentry) {
    cpVect home = me->place;
    assert_ok(weft_set_body(w, self, &(weft_body_def){.position = home, .shape = weft_circle(0.5)}));
    for (int leg = 1;; leg++) {
        weft_hit hits[4];
        weft_ray sight = {home, cpvadd(home, cpv(20, 0)), .scope.ticks_ago = (int)me->number};
        weft_raycast(w, sight);
        weft_raycast_all(w, sight, hits, COUNT_OF(hits));
        weft_overlap(w, weft_circle(6), home, 0, sight.scope, hits, COUNT_OF(hits));
        assert_ok(weft_string_set(w, self, &me->text, leg % 2 ? "out" : "and back again"));
        assert_ok(weft_emit(w, (weft_message){.code = leg}));
        assert_ok(weft_send(w, self, (weft_message){0}));
        weft_wait(w, 0);
        weft_go_to(w, cpvadd(home, cpv(0, leg % 2)), 20);
    }
}

START_TEST(a_steady_tick_makes_no_call_to_the_allocator) {
    for (int history = 0; history <= 8; history += 8) {
        weft_world *w = fixture_open((weft_world_def){.workers = history / 8, .history = history});
        for (int i = 0; i < 300; i++)
            spawn_actor(w, &sentry, (actor){.number = history, .place = {5 * (i % 20), 5 * (i - i % 20)}});
        fixture_step(w, 200);
        size_t calls = fixture_of(w)->memory.calls;
        fixture_step(w, 400);
        ck_assert_uint_eq(fixture_of(w)->memory.calls, calls);
        fixture_close(w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("world", a_world_needs_no_definition,
                    random_numbers_follow_the_seed_and_are_forked_and_hashed, random_bits_and_ranges_are_even,
                    a_range_never_gives_its_upper_end, stats_count_the_last_step, an_idle_world_uses_no_cpu,
                    a_steady_tick_makes_no_call_to_the_allocator);
}
