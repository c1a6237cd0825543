/* No test here expects a speed. Each compares intervals of one clock, of which one contains the other. */
#include "platform/clock.h"
#include "suite.h"
#include "support/crates.h"

static cpFloat seconds_since(nanoseconds start) {
    return (cpFloat)(os_now() - start) / 1e9;
}

static cpFloat sum_of_stages(weft_profile p) {
    return p.scripts + p.broad_phase + p.lazy + p.narrow_phase + p.solver + p.history + p.host_space;
}

static bool same_profile(weft_profile a, weft_profile b) {
    return a.step == b.step && a.scripts == b.scripts && sum_of_stages(a) == sum_of_stages(b);
}

static weft_world *open_pyramid(bool profile) {
    weft_world *w = open_with_gravity((weft_world_def){.history = 4, .profile = profile});
    add_floor(w);
    add_pyramid(w, 0, 10);
    return w;
}

START_TEST(the_profile_is_zero_unless_asked_for_and_changes_no_state) {
    weft_world *plain = open_pyramid(false), *timed = open_pyramid(true);
    ck_assert(same_profile(weft_get_profile(timed), (weft_profile){0}));
    fixture_step(plain, 10);
    fixture_step(timed, 10);
    ck_assert(same_profile(weft_get_profile(plain), (weft_profile){0}));
    ck_assert_uint_eq(weft_hash(plain), weft_hash(timed));
    fixture_close(plain);
    fixture_close(timed);
}
END_TEST

START_TEST(the_stages_fit_in_the_step_and_the_step_in_its_call) {
    weft_world *w = open_pyramid(true);
    cpFloat solver = 0, broad_phase = 0;
    for (int tick = 0; tick < 20; tick++) {
        nanoseconds start = os_now();
        assert_ok(weft_step(w));
        cpFloat call = seconds_since(start);
        weft_profile p = weft_get_profile(w);
        assert_that(p.step <= call && sum_of_stages(p) <= p.step * (1 + 1e-12));
        solver += p.solver;
        broad_phase += p.broad_phase;
    }
    ck_assert(solver > 0 && broad_phase > 0);
    fixture_close(w);
}
END_TEST

static struct {
    cpFloat slept;
    weft_profile seen;
} sleeper_log;

static void sleep_in_real_time(weft_world *w, weft_object *self, void *data) {
    (void)self;
    (void)data;
    for (;;) {
        nanoseconds start = os_now();
        os_sleep(1000000);
        sleeper_log.slept += seconds_since(start);
        sleeper_log.seen = weft_get_profile(w);
        weft_sleep(w, 1);
    }
}

START_TEST(a_script_counts_as_scripts_and_sees_the_step_before_its_own) {
    static const weft_type sleeper = {.name = "sleeper", .script = sleep_in_real_time};
    for (int twice = 0; twice < 2; twice++) {
        weft_world *w = fixture_open((weft_world_def){.profile = true, .check_replay = twice});
        weft_spawn(w, &sleeper, NULL);
        for (int tick = 0; tick < 3; tick++) {
            weft_profile before = weft_get_profile(w);
            sleeper_log.slept = 0;
            fixture_step(w, 1);
            assert_that(sleeper_log.slept > 0 && weft_get_profile(w).scripts >= sleeper_log.slept);
            assert_that(same_profile(sleeper_log.seen, before));
        }
        fixture_close(w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("profile", the_profile_is_zero_unless_asked_for_and_changes_no_state,
                    the_stages_fit_in_the_step_and_the_step_in_its_call,
                    a_script_counts_as_scripts_and_sees_the_step_before_its_own);
}
