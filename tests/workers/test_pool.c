#include "suite.h"

#include "support/dice.h"
#include "support/ledger.h"
#include "workers/pool.h"
#include "workers/queue.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

static const int worker_counts[] = {0, 1, 2, 7};
enum { POOL_KINDS = sizeof worker_counts / sizeof worker_counts[0] };

static ledger book;
static heap memory;
static pool *workers;

static void open_pool(int count) {
    book = (ledger){0};
    heap_open(&memory, ledger_allocator(&book));
    ck_assert_int_eq(pool_create(&memory, count, (weft_executor){0}, &workers), WEFT_OK);
    ck_assert_int_eq(pool_worker_count(workers), count);
}

static void close_pool(void) {
    pool_destroy(workers);
    workers = NULL;
    ck_assert(ledger_is_settled(&book));
}

static void nap(long microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
}

/* Waits without helping. */
static void poll_until_done(const pool_task *t) {
    while (!pool_done(t))
        nap(50);
}

typedef struct series {
    pool_task task;
    long terms, sum; /* A second run would double the sum. */
    pthread_t thread;
} series;

static void add_terms(pool_task *task) {
    series *s = (series *)task;
    for (volatile long term = 1; term <= s->terms; term++)
        s->sum += term;
    s->thread = pthread_self();
}

static void submit_series(series *s, long terms) {
    *s = (series){.task.run = add_terms, .terms = terms};
    pool_submit(workers, &s->task);
}

static void finish_series(series *s) {
    pool_finish(workers, &s->task);
    bool elsewhere = !pthread_equal(s->thread, pthread_self());
    if (!pool_done(&s->task) || s->sum != s->terms * (s->terms + 1) / 2 ||
        pool_ran_on_worker(&s->task) != elsewhere)
        ck_abort_msg("the sum of %ld terms is %ld", s->terms, s->sum);
}

START_TEST(each_task_runs_once_in_any_order_of_finishing_and_may_be_freed_at_once) {
    enum { LIVE = 64 };
    open_pool(worker_counts[_i]);
    series *live[LIVE] = {0};
    dice d = {1};
    for (int turn = 0; turn < 100000 + LIVE; turn++) {
        bool draining = turn >= 100000;
        series **s = &live[draining ? turn % LIVE : dice_below(&d, LIVE)];
        if (*s) {
            finish_series(*s);
            free(*s);
            *s = NULL;
        } else if (!draining) {
            submit_series(*s = malloc(sizeof **s), 1 + dice_below(&d, 300));
        }
        if (dice_one_in(&d, 500))
            pool_wake(workers);
        if (dice_one_in(&d, 2000))
            nap(100);
    }
}
END_TEST

typedef struct meeting {
    pool_task task;
    atomic_int *arrived;
    int quorum;
} meeting;

static void meet(pool_task *task) {
    const meeting *m = (meeting *)task;
    ++*m->arrived;
    while (*m->arrived < m->quorum)
        nap(50);
}

/* Keeps every worker busy until `arrived` goes up once more. */
static void occupy_workers(meeting *meetings, atomic_int *arrived) {
    int count = pool_worker_count(workers);
    for (int i = 0; i < count; i++) {
        meetings[i] = (meeting){.task.run = meet, .arrived = arrived, .quorum = count + 1};
        pool_submit(workers, &meetings[i].task);
    }
    pool_wake(workers);
    while (*arrived < count)
        nap(50);
}

START_TEST(more_tasks_than_the_ring_holds_all_run_without_an_allocation) {
    enum { COUNT = 3 * QUEUE_SLOTS };
    open_pool(worker_counts[_i / 2]);
    bool polling = _i % 2 && pool_worker_count(workers) > 0;
    size_t allocations = book.calls;
    series *all = malloc(COUNT * sizeof *all);
    meeting meetings[7];
    atomic_int arrived = 0;
    occupy_workers(meetings, &arrived);
    for (int i = 0; i < COUNT; i++)
        submit_series(&all[i], 1 + i % 50);
    arrived++;
    pool_wake(workers);
    for (int i = COUNT - 1; i >= 0; i--) {
        if (polling)
            poll_until_done(&all[i].task);
        finish_series(&all[i]);
    }
    ck_assert_uint_eq(book.calls, allocations);
    close_pool();
    free(all);
}
END_TEST

START_TEST(a_task_does_not_wait_behind_long_jobs) {
    open_pool(worker_counts[_i]);
    meeting meetings[7];
    atomic_int arrived = 0;
    nap(2000);
    occupy_workers(meetings, &arrived);
    series quick;
    submit_series(&quick, 10);
    finish_series(&quick);
    ck_assert(!pool_ran_on_worker(&quick.task));
    arrived++;
    close_pool();
}
END_TEST

START_TEST(no_wake_up_is_lost_however_it_meets_a_worker_that_is_parking) {
    open_pool(worker_counts[_i]);
    dice d = {2};
    for (int turn = 0; turn < 1000; turn++) {
        series lone;
        series delay = {.terms = dice_below(&d, 40000)};
        add_terms(&delay.task);
        submit_series(&lone, 10);
        pool_wake(workers);
        for (int polls = 0; polls < 20000 && !pool_done(&lone.task);)
            polls++;
        poll_until_done(&lone.task);
        finish_series(&lone);
    }
}
END_TEST

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void linger(pool_task *task) {
    meet(task);
    nap(300000);
}

/* Spinning through the 0.3 seconds would cost as much. */
START_TEST(neither_idle_workers_nor_a_caller_that_waits_for_a_long_job_use_the_processor) {
    open_pool(7);
    atomic_int arrived = 0;
    meeting job = {.task.run = linger, .arrived = &arrived};
    pool_submit(workers, &job.task);
    pool_wake(workers);
    while (arrived == 0)
        nap(50);
    double before = processor_seconds();
    pool_finish(workers, &job.task);
    ck_assert(pool_ran_on_worker(&job.task));
    ck_assert_double_lt(processor_seconds() - before, 0.05);
}
END_TEST

#ifndef _WIN32 /* It has no signals. */
typedef struct mask_reading {
    pool_task task;
    sigset_t blocked;
} mask_reading;

static void read_mask(pool_task *task) {
    pthread_sigmask(SIG_BLOCK, NULL, &((mask_reading *)task)->blocked);
}

START_TEST(workers_leave_signals_to_the_host_but_for_faults) {
    open_pool(1);
    mask_reading worker = {.task.run = read_mask};
    mask_reading host;
    pool_submit(workers, &worker.task);
    pool_wake(workers);
    poll_until_done(&worker.task);
    read_mask(&host.task);
    ck_assert(sigismember(&worker.blocked, SIGINT) && sigismember(&worker.blocked, SIGALRM));
    ck_assert(!sigismember(&worker.blocked, SIGSEGV));
    ck_assert(!sigismember(&host.blocked, SIGINT));
}
END_TEST
#endif

START_TEST(a_pool_without_memory_is_refused_and_leaks_nothing) {
    book = (ledger){.fail_at = (size_t)_i};
    heap_open(&memory, ledger_allocator(&book));
    ck_assert_int_eq(pool_create(&memory, 3, (weft_executor){0}, &workers), WEFT_ERR_MEMORY);
    ck_assert_ptr_null(workers);
}
END_TEST

#ifdef __GLIBC__ /* musl and Windows cannot be made to refuse threads in this way. */
START_TEST(a_pool_without_threads_is_refused_and_leaks_nothing) {
    pthread_attr_t usual;
    pthread_attr_t impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, (size_t)1 << 60);
    pthread_setattr_default_np(&impossible);
    book = (ledger){0};
    heap_open(&memory, ledger_allocator(&book));
    weft_status status = pool_create(&memory, 3, (weft_executor){0}, &workers);
    pthread_setattr_default_np(&usual);
    ck_assert_int_eq(status, WEFT_ERR_LIMIT);
    ck_assert_str_eq(weft_last_error(), "the system could start only 0 of 3 workers");
}
END_TEST
#endif

Suite *test_suite(void) {
    TCase *tests = tcase_create("pool");
    tcase_add_checked_fixture(tests, NULL, close_pool);
    tcase_add_loop_test(tests, each_task_runs_once_in_any_order_of_finishing_and_may_be_freed_at_once, 0,
                        POOL_KINDS);
    tcase_add_loop_test(tests, more_tasks_than_the_ring_holds_all_run_without_an_allocation, 0,
                        2 * POOL_KINDS);
    tcase_add_loop_test(tests, a_task_does_not_wait_behind_long_jobs, 1, POOL_KINDS);
    tcase_add_loop_test(tests, no_wake_up_is_lost_however_it_meets_a_worker_that_is_parking, 1, POOL_KINDS);
    tcase_add_test(tests, neither_idle_workers_nor_a_caller_that_waits_for_a_long_job_use_the_processor);
#ifndef _WIN32
    tcase_add_test(tests, workers_leave_signals_to_the_host_but_for_faults);
#endif
    tcase_add_loop_test(tests, a_pool_without_memory_is_refused_and_leaks_nothing, 1, 3);
#ifdef __GLIBC__
    tcase_add_test(tests, a_pool_without_threads_is_refused_and_leaks_nothing);
#endif
    Suite *suite = suite_create("pool");
    suite_add_tcase(suite, tests);
    return suite;
}
