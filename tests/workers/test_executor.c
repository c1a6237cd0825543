/* Worlds whose work runs on the host's job system, however that treats it. */
#include "suite.h"

#include "platform/clock.h"
#include "platform/threads.h"
#include "support/actors.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { WORKERS = 3, TICKS = 12, RAYS = 400, CAPACITY = 4096, THREADS = 2, NAP_NANOSECONDS = 100 * 1000 };

typedef struct host_task {
    void (*run)(void *argument);
    void *argument;
} host_task;

/* A plain queue. Its tasks run only when the test says so, until it is given threads. */
typedef struct job_system {
    bool runs_inline;
    os_mutex lock;
    os_semaphore queued;
    host_task tasks[CAPACITY];
    size_t submitted, taken;
    os_thread threads[THREADS];
    int thread_count;
} job_system;

static void submit(void *user, void (*task)(void *argument), void *argument) {
    job_system *jobs = user;
    os_mutex_lock(&jobs->lock);
    assert_that(jobs->submitted - jobs->taken < CAPACITY);
    jobs->tasks[jobs->submitted++ % CAPACITY] = (host_task){task, argument};
    jobs->taken += jobs->runs_inline;
    os_mutex_unlock(&jobs->lock);
    if (jobs->runs_inline)
        task(argument);
    else
        os_semaphore_post(&jobs->queued);
}

static bool run_one(job_system *jobs) {
    host_task task = {0};
    os_mutex_lock(&jobs->lock);
    if (jobs->taken < jobs->submitted)
        task = jobs->tasks[jobs->taken++ % CAPACITY];
    os_mutex_unlock(&jobs->lock);
    if (task.run)
        task.run(task.argument);
    return task.run != NULL;
}

static void run_all(job_system *jobs) {
    while (run_one(jobs))
        continue;
}

/* A post without a task ends the thread. */
static void serve(void *user) {
    job_system *jobs = user;
    do
        os_semaphore_wait(&jobs->queued);
    while (run_one(jobs));
}

static job_system *jobs_open(int threads) {
    job_system *jobs = calloc(1, sizeof *jobs);
    ck_assert_ptr_nonnull(jobs);
    os_mutex_open(&jobs->lock);
    os_semaphore_open(&jobs->queued);
    for (; jobs->thread_count < threads; jobs->thread_count++)
        ck_assert(os_thread_start(&jobs->threads[jobs->thread_count], "host", serve, jobs));
    return jobs;
}

static void jobs_close(job_system *jobs) {
    for (int i = 0; i < jobs->thread_count; i++)
        os_semaphore_post(&jobs->queued);
    for (int i = 0; i < jobs->thread_count; i++)
        os_thread_join(&jobs->threads[i]);
    run_all(jobs);
    os_semaphore_close(&jobs->queued);
    os_mutex_close(&jobs->lock);
    free(jobs);
}

static weft_world *open_on(job_system *jobs, int workers) {
    return fixture_open((weft_world_def){
        .workers = workers, .batch_size = 2, .gravity = {0, -10}, .executor = {jobs ? submit : NULL, jobs}});
}

static void divide_by_three(void *data) {
    *(volatile cpFloat *)data /= 3;
}

SCRIPT(looker) {
    for (;; weft_yield(w)) {
        cpFloat x = weft_random_range(w, -9, 9);
        me->place = weft_raycast(w, (weft_ray){{x, 30}, {-x, -5}}).point;
    }
}

SCRIPT(divider) {
    for (;; weft_yield(w)) {
        me->place.x += 1;
        assert_ok(weft_run_job(w, divide_by_three, &me->place.x, sizeof me->place.x));
    }
}

static void add_scripts(weft_world *w, const weft_type *type, int count) {
    for (int i = 0; i < count; i++)
        spawn_actor(w, type, (actor){0});
}

static void add_pile(weft_world *w, int count) {
    fixture_body(w, (weft_body_def){WEFT_STATIC, {0, -1}, .shape = weft_box(100, 2)});
    for (int i = 0; i < count; i++) {
        int column = i % 40, row = i / 40;
        fixture_body(
            w, (weft_body_def){WEFT_RIGID, cpv(column - 20 + 0.1 * row, row + 0.5), .shape = weft_box(1, 1)});
    }
}

typedef struct volley {
    weft_ray rays[RAYS];
    weft_hit hits[RAYS];
    weft_request *request;
} volley;

/* Straight down onto the floor of add_pile, beside the pile. */
static volley *volley_start(weft_world *w) {
    volley *v = calloc(1, sizeof *v);
    ck_assert_ptr_nonnull(v);
    for (int i = 0; i < RAYS; i++)
        v->rays[i] = (weft_ray){{30 + 0.01 * i, 1}, {30 + 0.01 * i, -2}};
    v->request = weft_submit(w, v->rays, v->hits, RAYS);
    return v;
}

static void volley_finish(weft_world *w, volley *v) {
    assert_ok(weft_finish(w, v->request));
    for (int i = 0; i < RAYS; i++)
        assert_near(v->hits[i].alpha, 1.0 / 3, 1e-12);
    free(v);
}

/* Every kind of work. The world is gone when this returns. */
static uint64_t hash_of_a_game(job_system *jobs, void (*between_steps)(job_system *jobs)) {
    weft_world *w = open_on(jobs, jobs ? WORKERS : WEFT_NO_WORKERS);
    add_pile(w, 400);
    add_scripts(w, &looker, 30);
    add_scripts(w, &divider, 5);
    for (int tick = 0; tick < TICKS; tick++) {
        volley *v = volley_start(w);
        fixture_step(w, 1);
        if (between_steps)
            between_steps(jobs);
        volley_finish(w, v);
    }
    uint64_t hash = weft_hash(w);
    fixture_close(w);
    return hash;
}

/* fixture_close has checked that the world's allocator got everything back, and jobs_close runs the tasks. */
START_TEST(no_step_waits_for_tasks_that_run_only_after_the_world_has_gone) {
    job_system *jobs = jobs_open(0);
    ck_assert_uint_eq(hash_of_a_game(jobs, NULL), hash_of_a_game(NULL, NULL));
    ck_assert_uint_eq(jobs->submitted, WORKERS);
    jobs_close(jobs);
}
END_TEST

START_TEST(tasks_may_run_late_between_steps) {
    job_system *jobs = jobs_open(0);
    ck_assert_uint_eq(hash_of_a_game(jobs, run_all), hash_of_a_game(NULL, NULL));
    ck_assert_uint_eq(jobs->submitted, (size_t)TICKS * WORKERS);
    jobs_close(jobs);
}
END_TEST

START_TEST(tasks_may_run_inside_submit) {
    job_system *jobs = jobs_open(0);
    jobs->runs_inline = true;
    ck_assert_uint_eq(hash_of_a_game(jobs, NULL), hash_of_a_game(NULL, NULL));
    weft_world *w = open_on(jobs, WORKERS);
    add_pile(w, 0);
    volley *v = volley_start(w);
    ck_assert(weft_ready(w, v->request));
    volley_finish(w, v);
    fixture_close(w);
    jobs_close(jobs);
}
END_TEST

START_TEST(a_request_is_ready_once_the_host_has_run_its_tasks) {
    job_system *jobs = jobs_open(0);
    weft_world *w = open_on(jobs, WORKERS);
    add_pile(w, 0);
    volley *v = volley_start(w);
    ck_assert(!weft_ready(w, v->request));
    run_all(jobs);
    ck_assert(weft_ready(w, v->request));
    volley_finish(w, v);
    fixture_close(w);
    jobs_close(jobs);
}
END_TEST

START_TEST(rays_jobs_and_the_solver_each_go_to_the_executor) {
    for (int kind = 0; kind < 4; kind++) {
        job_system *jobs = jobs_open(0);
        weft_world *w = open_on(jobs, WORKERS);
        add_scripts(w, &looker, kind == 1 ? 30 : 0);
        add_scripts(w, &divider, kind == 2);
        add_pile(w, kind == 3 ? 400 : 0);
        fixture_step(w, 2);
        ck_assert_int_eq(jobs->submitted > 0, kind > 0);
        fixture_close(w);
        jobs_close(jobs);
    }
}
END_TEST

START_TEST(workers_says_how_many_tasks_the_host_holds) {
    static const int counts[] = {WEFT_NO_WORKERS, 1, 5, 2};
    job_system *jobs = jobs_open(0);
    weft_world *w = open_on(jobs, WEFT_NO_WORKERS);
    add_scripts(w, &divider, 20);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        size_t before = jobs->submitted;
        assert_ok(weft_set_workers(w, counts[i]));
        fixture_step(w, 3);
        ck_assert_uint_eq(jobs->submitted - before, counts[i] < 0 ? 0 : (size_t)counts[i]);
    }
    run_all(jobs);
    fixture_close(w);
    jobs_close(jobs);
}
END_TEST

#ifdef FE_UPWARD
START_TEST(a_task_computes_in_the_default_mode_and_gives_the_hosts_back) {
    job_system *jobs = jobs_open(0);
    weft_world *w = open_on(jobs, WORKERS);
    add_pile(w, 0);
    volley *v = volley_start(w);
    weft_hit expected = weft_raycast(w, v->rays[0]);
    fesetround(FE_UPWARD);
    run_all(jobs);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    ck_assert(weft_ready(w, v->request));
    ck_assert(v->hits[0].alpha == expected.alpha);
    volley_finish(w, v);
    fixture_close(w);
    jobs_close(jobs);
}
END_TEST
#endif

#ifndef __wasm__
START_TEST(the_hosts_threads_change_no_result) {
    job_system *jobs = jobs_open(THREADS);
    uint64_t expected = hash_of_a_game(NULL, NULL);
    for (int round = 0; round < 3; round++)
        ck_assert_uint_eq(hash_of_a_game(jobs, NULL), expected);
    jobs_close(jobs);
}
END_TEST

static atomic_int arrivals;

static void meet(void *data) {
    (void)data;
    atomic_fetch_add(&arrivals, 1);
    while (atomic_load(&arrivals) < THREADS + 1)
        os_sleep(NAP_NANOSECONDS);
}

SCRIPT(meeter) {
    assert_ok(weft_run_job(w, meet, NULL, 0));
}

/* No job ends until both of the host's threads, and the logic thread, are each in one. */
START_TEST(jobs_run_on_all_the_hosts_threads_at_once) {
    job_system *jobs = jobs_open(THREADS);
    weft_world *w = open_on(jobs, THREADS);
    add_scripts(w, &meeter, THREADS + 1);
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).worker_batches, THREADS);
    fixture_close(w);
    jobs_close(jobs);
}
END_TEST

START_TEST(a_thousand_worlds_share_two_threads) {
    enum { WORLDS = 1000 };
    static weft_world *worlds[WORLDS + 1];
    job_system *jobs = jobs_open(THREADS);
    for (int i = 0; i <= WORLDS; i++) {
        worlds[i] = weft_world_create(&(weft_world_def){
            .workers = i ? THREADS : WEFT_NO_WORKERS, .batch_size = 1, .executor = {submit, jobs}});
        assert_that(worlds[i] != NULL);
        assert_that(weft_spawn(worlds[i], &looker, NULL) && weft_spawn(worlds[i], &divider, NULL));
    }
    for (int tick = 0; tick < 3; tick++)
        for (int i = 0; i <= WORLDS; i++)
            assert_ok(weft_step(worlds[i]));
    uint64_t expected = weft_hash(worlds[0]);
    for (int i = 0; i <= WORLDS; i++) {
        assert_that(weft_hash(worlds[i]) == expected);
        weft_world_destroy(worlds[i]);
    }
    ck_assert_uint_ge(jobs->submitted, WORLDS);
    jobs_close(jobs);
}
END_TEST
#endif

Suite *test_suite(void) {
    const TTest *const tests[] = {
        no_step_waits_for_tasks_that_run_only_after_the_world_has_gone,
        tasks_may_run_late_between_steps,
        tasks_may_run_inside_submit,
        a_request_is_ready_once_the_host_has_run_its_tasks,
        rays_jobs_and_the_solver_each_go_to_the_executor,
        workers_says_how_many_tasks_the_host_holds,
#ifdef FE_UPWARD
        a_task_computes_in_the_default_mode_and_gives_the_hosts_back,
#endif
#ifndef __wasm__
        the_hosts_threads_change_no_result,
        jobs_run_on_all_the_hosts_threads_at_once,
        a_thousand_worlds_share_two_threads,
#endif
    };
    return suite_of("executor", tests, COUNT_OF(tests));
}
