#include "suite.h"
#include "support/actors.h"

#include <sched.h>
#include <stdio.h>

enum { COLUMNS = 64, RAYS = 2000 };

/* Column x is a unit box that rises by one a tick, with its top at x + weft_now. */
static weft_world *open_rising_columns(int workers) {
    weft_world *w = fixture_open((weft_world_def){.workers = workers, .dt = 1, .history = 2});
    for (int x = 0; x < COLUMNS; x++)
        fixture_body(
            w, (weft_body_def){.position = {2 * x, x - 0.5}, .velocity = {0, 1}, .shape = weft_box(1, 1)});
    return w;
}

static weft_request *submit_drops(weft_world *w, weft_hit *hits, int ticks_ago) {
    static weft_ray rays[RAYS];
    for (int i = 0; i < RAYS; i++)
        rays[i] =
            (weft_ray){{2 * (i % COLUMNS), 1000}, {2 * (i % COLUMNS), -1000}, .scope.ticks_ago = ticks_ago};
    weft_request *request = weft_submit(w, rays, hits, RAYS);
    ck_assert_ptr_nonnull(request);
    for (int i = 0; i < RAYS; i++)
        rays[i] = (weft_ray){0};
    return request;
}

static void assert_drops(const weft_hit *hits, int tick) {
    for (int i = 0; i < RAYS; i++) {
        assert_that(hits[i].id == (uint64_t)(i % COLUMNS + 1));
        assert_near(hits[i].point.y, i % COLUMNS + tick, 1e-9);
    }
}

START_TEST(requests_see_the_world_as_submitted_while_it_steps_on) {
    enum { REQUESTS = 12 };
    static weft_hit hits[REQUESTS][RAYS];
    for (int workers = 0; workers <= 3; workers++) {
        weft_world *w = open_rising_columns(workers);
        fixture_step(w, 2);
        weft_request *requests[REQUESTS];
        for (int i = 0; i < REQUESTS; i++) {
            requests[i] = submit_drops(w, hits[i], i % 3);
            fixture_step(w, 1);
        }
        for (uint64_t id = 1; id <= COLUMNS; id++)
            assert_ok(weft_destroy(w, weft_find(w, id)));
        fixture_step(w, 4);
        for (int turn = 0; turn < REQUESTS; turn++) {
            int i = turn * 5 % REQUESTS;
            assert_ok(weft_finish(w, requests[i]));
            assert_drops(hits[i], 2 + i - i % 3);
            ck_assert(hits[i][0].object && !weft_alive(w, hits[i][0].object));
        }
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_request_becomes_ready_without_help) {
    static weft_hit hits[RAYS];
    for (int workers = 0; workers <= 1; workers++) {
        weft_world *w = open_rising_columns(workers);
        weft_request *request = submit_drops(w, hits, 0);
        ck_assert(workers > 0 || weft_ready(w, request));
        while (!weft_ready(w, request))
            sched_yield();
        assert_ok(weft_finish(w, request));
        assert_drops(hits, 0);

        request = weft_submit(w, NULL, NULL, 0);
        ck_assert(weft_ready(w, request));
        assert_ok(weft_finish(w, request));
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_request_outlives_its_layer_and_its_workers) {
    static weft_hit hits[RAYS];
    weft_world *w = open_rising_columns(2);
    weft_layer *base = weft_enter(w, weft_fork(w));
    fixture_step(w, 5);
    weft_request *request = submit_drops(w, hits, 0);
    assert_ok(weft_drop(w, weft_enter(w, base)));
    assert_ok(weft_set_workers(w, WEFT_NO_WORKERS));
    assert_ok(weft_set_batch_size(w, 3));
    ck_assert(weft_ready(w, request));
    assert_ok(weft_finish(w, request));
    assert_drops(hits, 5);
    fixture_close(w);
}
END_TEST

START_TEST(destroying_the_world_ends_its_requests) {
    static weft_hit hits[4][RAYS];
    weft_world *w = open_rising_columns(2);
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        submit_drops(w, hits[i], 0);
    fixture_close(w);
}
END_TEST

START_TEST(one_odd_ray_among_thousands_is_seen_wherever_it_is) {
    static weft_ray rays[RAYS];
    static weft_hit hits[RAYS];
    weft_world *w = open_rising_columns(2);
    fixture_step(w, 2);
    for (int odd = 0; odd < RAYS; odd += odd == 0 ? 124 : 125) {
        for (int i = 0; i < RAYS; i++) {
            rays[i] = (weft_ray){.from = {0, 1000}, .to = {0, -1000}};
            hits[i].alpha = -1;
        }
        rays[odd].to.y = NAN;
        char name[32];
        (void)snprintf(name, sizeof name, "rays[%d].to", odd);
        weft_raycast_many(w, rays, hits, RAYS);
        assert_refused(w, WEFT_ERR_ARGUMENT, name);
        for (int i = 0; i < RAYS; i++)
            assert_that(hits[i].alpha == -1);

        rays[odd].to.y = -1000;
        rays[odd].scope.ticks_ago = 1;
        assert_ok(weft_raycast_many(w, rays, hits, RAYS));
        for (int i = 0; i < RAYS; i++)
            assert_that(fabs(hits[i].point.y - (i == odd ? 1 : 2)) < 1e-9);
    }
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("requests", requests_see_the_world_as_submitted_while_it_steps_on,
                    a_request_becomes_ready_without_help, a_request_outlives_its_layer_and_its_workers,
                    destroying_the_world_ends_its_requests,
                    one_odd_ray_among_thousands_is_seen_wherever_it_is);
}
