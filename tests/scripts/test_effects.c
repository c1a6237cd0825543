/* An effect's tick, source and sequence name it, in any layer. */
#include "suite.h"
#include "support/actors.h"
#include "support/saves.h"

/* Each query lets the others run, so their effects interleave. An effect's code is its expected sequence. */
SCRIPT(drummer) {
    for (;; weft_yield(w)) {
        for (int beat = 0; beat < me->number; beat++) {
            assert_ok(weft_emit(w, (weft_message){.code = beat}));
            weft_raycast(w, (weft_ray){.to = {1, 0}});
        }
    }
}

static void step_and_count(weft_world *w, size_t expected) {
    fixture_step(w, 1);
    size_t count;
    const weft_effect *effects = weft_effects(w, &count);
    ck_assert_uint_eq(count, expected);
    for (size_t i = 0; i < count; i++)
        assert_that(effects[i].sequence == effects[i].message.code && effects[i].tick == weft_now(w) - 1);
}

START_TEST(each_source_counts_from_0_in_each_tick) {
    enum { DRUMMERS = 40, BEATS = DRUMMERS * (DRUMMERS - 1) / 2 };
    weft_world *w = fixture_open((weft_world_def){.history = 5, .check_replay = true});
    for (int i = 0; i < DRUMMERS; i++)
        spawn_actor(w, &drummer, (actor){.number = i});
    step_and_count(w, BEATS);
    assert_ok(weft_emit(w, (weft_message){.code = 0}));
    assert_ok(weft_emit(w, (weft_message){.code = 1}));
    weft_layer *fork = weft_fork(w);
    step_and_count(w, BEATS + 2);
    assert_ok(weft_promote(w, fork));
    assert_ok(weft_emit(w, (weft_message){.code = 2}));
    step_and_count(w, BEATS + 3);
    assert_ok(weft_promote(w, weft_past(w, 1)));
    step_and_count(w, BEATS);
    copy_by_saving(w, w, TYPES(&drummer));
    step_and_count(w, BEATS);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("effects", each_source_counts_from_0_in_each_tick);
}
