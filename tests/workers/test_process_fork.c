/* Worlds and pools on both sides of a fork() of the process. */
#include "suite.h"

#include "support/actors.h"
#include "support/child_threads.h"
#include "workers/queue.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WORKERS = 3, RAYS = 4000, PATIENCE_SECONDS = 60 };

static bool children_have_threads;

static pid_t split(void) {
    pid_t child = fork();
    if (child == 0 && !children_have_threads)
        _exit(EXIT_SUCCESS);
    if (child == 0) {
        (void)signal(SIGALRM, SIG_DFL);
        alarm(PATIENCE_SECONDS);
    }
    return child;
}

static bool succeeds(pid_t child) {
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* Ends the child. The test fails unless both sides were right. */
static void rejoin(pid_t child, bool right) {
    if (child == 0)
        _exit(right ? EXIT_SUCCESS : EXIT_FAILURE);
    ck_assert_msg(succeeds(child), "the child failed");
    ck_assert_msg(right, "the parent failed");
}

static void nap(long microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
}

typedef struct tally {
    pool_task task;
    volatile int count;
} tally;

/* Cut short, or run twice, it leaves another count than 200. */
static void count_up(pool_task *task) {
    for (int i = 0; i < 200; i++)
        ((tally *)task)->count++;
}

START_TEST(each_task_runs_once_on_each_side_even_beyond_the_ring) {
    enum { COUNT = 3 * QUEUE_SLOTS };
    static tally tallies[COUNT];
    ledger book = {0};
    heap memory;
    pool *p;
    heap_open(&memory, ledger_allocator(&book));
    assert_ok(pool_create(&memory, WORKERS, (weft_executor){0}, &p));
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < COUNT; i++) {
            tallies[i] = (tally){.task.run = count_up};
            pool_submit(p, &tallies[i].task);
        }
        pool_wake(p);
        nap(round * 300L);
        pid_t child = split();
        bool right = true;
        for (int i = 0; i < COUNT; i++) {
            pool_finish(p, &tallies[i].task);
            right &= tallies[i].count == 200;
        }
        rejoin(child, right);
    }
    pool_destroy(p);
    ck_assert(ledger_is_settled(&book));
}
END_TEST

static weft_ray rays[RAYS];
static weft_hit hits[RAYS];

/* Each ray meets a wall half way. */
static weft_request *ask_of_a_wall(weft_world *w) {
    fixture_body(w, (weft_body_def){.kind = WEFT_STATIC, .position = {5, 0}, .shape = weft_box(2, 2 * RAYS)});
    for (int i = 0; i < RAYS; i++) {
        rays[i] = (weft_ray){{0, i / 2.0}, {8, i / 2.0}};
        hits[i] = (weft_hit){0};
    }
    return weft_submit(w, rays, hits, RAYS);
}

static bool all_met_the_wall(void) {
    bool right = true;
    for (int i = 0; i < RAYS; i++)
        right &= hits[i].hit && fabs(hits[i].alpha - 0.5) < 1e-9;
    return right;
}

static void refuse_threads(void) {
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, (size_t)1 << 60);
    pthread_setattr_default_np(&impossible);
}

typedef enum sequel { POLL, POLL_WITHOUT_THREADS, FINISH, SET_WORKERS, DESTROY, FORK_AGAIN, SEQUELS } sequel;

static bool go_on(weft_world *w, weft_request *request, sequel how) {
    if (how == DESTROY) {
        weft_world *other = fixture_open((weft_world_def){.workers = WORKERS});
        fixture_close(w);
        return go_on(other, ask_of_a_wall(other), POLL);
    }
    bool right = how != SET_WORKERS || weft_set_workers(w, 2) == WEFT_OK;
    while (how != FINISH && !weft_ready(w, request))
        nap(50);
    right &= weft_finish(w, request) == WEFT_OK && all_met_the_wall() && weft_step(w) == WEFT_OK;
    fixture_close(w);
    return right;
}

START_TEST(a_request_in_flight_is_answered_on_both_sides) {
    weft_world *w = fixture_open((weft_world_def){.workers = WORKERS});
    weft_request *request = ask_of_a_wall(w);
    pid_t child = split();
    if (child == 0 && _i == POLL_WITHOUT_THREADS)
        refuse_threads();
    if (child == 0 && _i == FORK_AGAIN) {
        pid_t grandchild = split();
        bool right = go_on(w, request, POLL);
        rejoin(child, right && (grandchild == 0 || succeeds(grandchild)));
    }
    rejoin(child, go_on(w, request, (sequel)_i));
}
END_TEST

static atomic_int jobs_begun;
static atomic_bool gate_open;
static pid_t scripts_child;

static void add_slowly(void *data) {
    ++*(int64_t *)data;
    jobs_begun++;
    nap(20000);
    ++*(int64_t *)data;
}

static void wait_for_gate(void *data) {
    jobs_begun++;
    while (!gate_open)
        nap(50);
    *(int64_t *)data = 2;
}

static void run_a_child(void *data) {
    jobs_begun++;
    while (jobs_begun < WORKERS)
        nap(50);
    pid_t child = split();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    *(int64_t *)data = succeeds(child) ? 2 : 0;
}

static void (*job)(void *data);

SCRIPT(employer) {
    for (;;) {
        assert_ok(weft_run_job(w, job, &me->number, sizeof me->number));
        weft_yield(w);
    }
}

SCRIPT(splitter) {
    while (jobs_begun == 0)
        nap(50);
    scripts_child = split();
}

static weft_world *open_with_jobs(void (*work)(void *data)) {
    weft_world *w = fixture_open((weft_world_def){.workers = WORKERS});
    job = work;
    jobs_begun = 0;
    for (int i = 0; i < WORKERS; i++)
        spawn_actor(w, &employer, (actor){0});
    return w;
}

static bool close_with_each_at(weft_world *w, int64_t number) {
    bool right = true;
    for (uint64_t id = 1; id <= WORKERS; id++)
        right &= read_actor(w, weft_find(w, id))->number == number;
    fixture_close(w);
    return right;
}

START_TEST(a_script_forks_while_a_job_is_half_done) {
    weft_world *w = open_with_jobs(add_slowly);
    spawn_actor(w, &splitter, (actor){0});
    fixture_step(w, 3);
    rejoin(scripts_child, close_with_each_at(w, 6));
}
END_TEST

START_TEST(several_jobs_fork_at_once) {
    weft_world *w = open_with_jobs(run_a_child);
    fixture_step(w, 1);
    ck_assert(close_with_each_at(w, 2));
}
END_TEST

static void *step_once(void *world) {
    weft_step(world);
    return NULL;
}

START_TEST(a_fork_does_not_wait_for_the_jobs_of_another_threads_step) {
    weft_world *w = open_with_jobs(wait_for_gate);
    pthread_t logic;
    pthread_create(&logic, NULL, step_once, w);
    while (jobs_begun < WORKERS)
        nap(50);
    rejoin(split(), true);
    gate_open = true;
    pthread_join(logic, NULL);
    ck_assert(close_with_each_at(w, 2));
}
END_TEST

Suite *test_suite(void) {
    children_have_threads = a_child_can_start_threads();
    if (!children_have_threads)
        puts("A child of fork() can start no thread here, so only parents are tested.");
    TCase *tests = tcase_create("process_fork");
    tcase_add_test(tests, each_task_runs_once_on_each_side_even_beyond_the_ring);
    tcase_add_loop_test(tests, a_request_in_flight_is_answered_on_both_sides, 0, SEQUELS);
    tcase_add_test(tests, a_script_forks_while_a_job_is_half_done);
    tcase_add_test(tests, several_jobs_fork_at_once);
    tcase_add_test(tests, a_fork_does_not_wait_for_the_jobs_of_another_threads_step);
    Suite *suite = suite_create("process_fork");
    suite_add_tcase(suite, tests);
    return suite;
}
