#include "suite.h"
#include "support/actors.h"
#include "support/chaos.h"

static chaos_result run_chaos(chaos_def def) {
    chaos_result result = chaos_run(def);
    if (result.fault[0])
        ck_abort_msg("seed %d, allocation %zu: %s", (int)def.seed, def.fail_at, result.fault);
    return result;
}

START_TEST(random_calls_give_the_same_answers_however_the_world_is_tuned) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        chaos_def def = {seed, 1000, .resumable = seed % 3 == 0, .journaled = seed == 4,
                         .workers = WEFT_NO_WORKERS};
        chaos_result first = run_chaos(def);
        def.expected = &first;
        def.tuning = (world_tuning){simd_best(), FIBER_PORTABLE, true};
        def.restless = true;
        def.checked = seed == 1;
        ck_assert_uint_gt(run_chaos(def).refusals, 0);
    }
}
END_TEST

START_TEST(a_host_that_recovers_from_a_failed_allocation_gets_the_same_answers) {
    chaos_def def = {1, 120, .workers = WEFT_NO_WORKERS, .tuning.fault_injection = true};
    chaos_result whole = run_chaos(def);
    def.expected = &whole;
    for (def.fail_at = 1; def.fail_at <= whole.allocations; def.fail_at += def.fail_at < 40 ? 1 : 11) {
        def.keep_failing = def.fail_at % 2;
        run_chaos(def);
    }
}
END_TEST

START_TEST(a_failed_allocation_in_a_journal_a_snapshot_or_a_restore_changes_no_answer) {
    chaos_def def = {1, 120, .journaled = true, .workers = WEFT_NO_WORKERS, .tuning.fault_injection = true};
    chaos_result whole = run_chaos(def);
    assert_that(whole.restores > 0);
    def.expected = &whole;
    for (def.fail_at = 1; def.fail_at <= whole.allocations; def.fail_at += 31) {
        def.keep_failing = def.fail_at % 2;
        run_chaos(def);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("chaos", random_calls_give_the_same_answers_however_the_world_is_tuned,
                    a_host_that_recovers_from_a_failed_allocation_gets_the_same_answers,
                    a_failed_allocation_in_a_journal_a_snapshot_or_a_restore_changes_no_answer);
}
