#include "suite.h"

#include "support/dice.h"
#include "support/ledger.h"
#include "workers/parallel_for.h"

#include <string.h>
#ifndef _WIN32
#include "support/child_threads.h"
#endif
#include <time.h>
#include <unistd.h>

static const int worker_counts[] = {0, 1, 2, 7, PARALLEL_MAX_THREADS + 3};
enum { POOL_KINDS = sizeof worker_counts / sizeof worker_counts[0], ITEMS = 500 };

static ledger book;
static heap memory;
static pool *workers;

static void open_pool(int count) {
    book = (ledger){0};
    heap_open(&memory, ledger_allocator(&book));
    ck_assert_int_eq(pool_create(&memory, count, (weft_executor){0}, &workers), WEFT_OK);
}

static void close_pool(void) {
    pool_destroy(workers);
    ck_assert(ledger_is_settled(&book));
}

static void nap(long microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
}

typedef struct tally {
    uint32_t visits[ITEMS];
    uint32_t piece_ends[ITEMS]; /* By each piece's first item. */
} tally;

static void count_visits(void *context, uint32_t first, uint32_t end) {
    tally *t = context;
    t->piece_ends[first] = end;
    for (uint32_t i = first; i < end; i++)
        t->visits[i]++;
}

static parallel_loop random_loop(dice *d, tally *t) {
    memset(t, 0, sizeof *t);
    uint32_t first = (uint32_t)dice_below(d, 20),
             count = (uint32_t)dice_below(d, dice_one_in(d, 4) ? 4 : 480);
    return (parallel_loop){count_visits, t, first, first + count, 1 + (uint32_t)dice_below(d, 40)};
}

static bool was_done_once(const parallel_loop *loop) {
    const tally *t = loop->context;
    for (uint32_t i = 0; i < ITEMS; i++) {
        bool inside = i >= loop->first && i < loop->end,
             starts = inside && (i - loop->first) % loop->grain == 0;
        uint32_t end = i + loop->grain < loop->end ? i + loop->grain : loop->end;
        if (t->visits[i] != inside || t->piece_ends[i] != (starts ? end : 0))
            return false;
    }
    return true;
}

START_TEST(each_way_does_each_item_once_in_the_same_pieces) {
    open_pool(worker_counts[_i]);
    dice d = {1};
    tally t;
    parallel_team team;
    for (int trial = 0; trial < 120; trial++) {
        parallel_loop loop = random_loop(&d, &t);
        pool *chosen = trial < 6 ? NULL : workers;
        if (trial % 3 == 0) {
            parallel_for(chosen, loop);
        } else if (trial % 3 == 1) {
            parallel_open(&team, chosen);
            parallel_run(&team, loop);
            ck_assert(was_done_once(&loop));
            parallel_close(&team);
        } else {
            parallel_begin(&team, chosen, loop);
            parallel_finish(&team);
            parallel_finish(&team);
            ck_assert(parallel_done(&team));
        }
        ck_assert(was_done_once(&loop));
    }
    close_pool();
}
END_TEST

typedef struct blur {
    const uint32_t *from;
    uint32_t *to;
} blur;

static void blur_items(void *context, uint32_t first, uint32_t end) {
    const blur *b = context;
    for (uint32_t i = first; i < end; i++)
        b->to[i] = 3 * b->from[ITEMS - 1 - i] + b->from[(i + 77) % ITEMS] + 1;
}

START_TEST(each_stage_sees_all_that_the_last_one_wrote) {
    open_pool(worker_counts[_i]);
    uint32_t shared[2][ITEMS] = {{1, 2, 3}}, alone[2][ITEMS] = {{1, 2, 3}};
    parallel_team team;
    parallel_open(&team, workers);
    for (uint32_t stage = 0; stage < 1000; stage++) {
        uint32_t from = stage % 2;
        parallel_run(&team, (parallel_loop){blur_items, &(blur){shared[from], shared[!from]}, 0, ITEMS,
                                            5 + stage % 300});
        blur_items(&(blur){alone[from], alone[!from]}, 0, ITEMS);
    }
    parallel_close(&team);
    ck_assert(memcmp(shared, alone, sizeof shared) == 0);
    close_pool();
}
END_TEST

typedef struct blocker {
    pool_task task;
    atomic_bool started, released;
} blocker;

static void block(pool_task *task) {
    blocker *b = (blocker *)task;
    atomic_store(&b->started, true);
    while (!atomic_load(&b->released))
        nap(50);
}

START_TEST(no_loop_waits_for_a_worker_that_is_busy_elsewhere) {
    open_pool(1);
    blocker busy = {.task.run = block};
    pool_submit(workers, &busy.task);
    pool_wake(workers);
    while (!atomic_load(&busy.started))
        nap(50);
    dice d = {2};
    tally t;
    parallel_team team;
    parallel_open(&team, workers);
    for (int stage = 0; stage < 200; stage++) {
        parallel_loop loop = random_loop(&d, &t);
        if (stage < 100 && stage % 2)
            parallel_for(workers, loop);
        else
            parallel_run(&team, loop);
        ck_assert(was_done_once(&loop));
        atomic_store(&busy.released, stage >= 100);
    }
    parallel_close(&team);
    pool_finish(workers, &busy.task);
    close_pool();
}
END_TEST

/* Ends only once two threads are in it at the same time. */
static void meet(void *context, uint32_t first, uint32_t end) {
    atomic_uint *arrived = context;
    atomic_fetch_add(arrived, end - first);
    while (atomic_load(arrived) < 2)
        nap(50);
}

START_TEST(a_helper_that_has_left_an_idle_team_is_called_again) {
    open_pool(1);
    parallel_team team;
    parallel_open(&team, workers);
    for (int round = 0; round < 3; round++) {
        atomic_uint arrived = 0;
        parallel_run(&team, (parallel_loop){meet, &arrived, 0, 2, 1});
        ck_assert_uint_eq(atomic_load(&arrived), 2);
        while (!pool_done(&team.shares[1].helper))
            nap(200);
    }
    parallel_close(&team);
    close_pool();
}
END_TEST

START_TEST(begun_loops_get_done_by_the_workers_alone) {
    enum { LOOPS = 8 };
    open_pool(worker_counts[_i]);
    static parallel_team teams[LOOPS];
    static tally tallies[LOOPS];
    parallel_loop loops[LOOPS];
    dice d = {3};
    for (int i = 0; i < LOOPS; i++)
        parallel_begin(&teams[i], workers, loops[i] = random_loop(&d, &tallies[i]));
    for (int i = LOOPS - 1; i >= 0; i--) {
        while (!parallel_done(&teams[i]))
            nap(50);
        ck_assert(was_done_once(&loops[i]));
        parallel_finish(&teams[i]);
    }
    close_pool();
}
END_TEST

typedef struct nap_loop {
    atomic_bool started;
    blocker *bystander;
    bool bystander_ran;
} nap_loop;

static void nap_and_watch(void *context, uint32_t first, uint32_t end) {
    (void)first;
    (void)end;
    nap_loop *loop = context;
    atomic_store(&loop->started, true);
    nap(20000);
    loop->bystander_ran = atomic_load(&loop->bystander->started);
}

START_TEST(finishing_a_loop_takes_on_no_other_task) {
    open_pool(1);
    blocker other = {.task.run = block, .released = true};
    nap_loop loop = {.bystander = &other};
    parallel_team team;
    parallel_begin(&team, workers, (parallel_loop){nap_and_watch, &loop, 0, 1, 1});
    while (!atomic_load(&loop.started))
        nap(50);
    pool_submit(workers, &other.task);
    parallel_finish(&team);
    ck_assert(!loop.bystander_ran);
    pool_finish(workers, &other.task);
    close_pool();
}
END_TEST

START_TEST(a_loop_may_end_at_the_greatest_index) {
    open_pool(1);
    atomic_uint items = 0;
    parallel_for(workers, (parallel_loop){meet, &items, 5, UINT32_MAX, 1U << 30});
    ck_assert_uint_eq(atomic_load(&items), UINT32_MAX - 5);
    close_pool();
}
END_TEST

#ifndef _WIN32 /* It has no fork(). */
static void count_slowly(void *context, uint32_t first, uint32_t end) {
    nap(100);
    count_visits(context, first, end);
}

START_TEST(a_begun_loop_is_finished_on_both_sides_of_a_fork) {
    bool children_poll = a_child_can_start_threads(); /* Polling starts the workers again. */
    open_pool(2);
    for (int trial = 0; trial < 6; trial++) {
        tally t = {0};
        parallel_loop loop = {count_slowly, &t, 0, ITEMS, 25};
        parallel_team team;
        parallel_begin(&team, workers, loop);
        nap(trial * 100L);
        pid_t child = fork();
        ck_assert_int_ge(child, 0);
        while (trial % 2 && (child || children_poll) && !parallel_done(&team))
            nap(50);
        parallel_finish(&team);
        if (child == 0)
            _exit(!was_done_once(&loop));
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert(status == 0 && was_done_once(&loop));
    }
    close_pool();
}
END_TEST
#endif

Suite *test_suite(void) {
    Suite *suite = suite_create("parallel_for");
    TCase *all = tcase_create("all");
    tcase_set_timeout(all, 60);
    tcase_add_loop_test(all, each_way_does_each_item_once_in_the_same_pieces, 0, POOL_KINDS);
    tcase_add_loop_test(all, each_stage_sees_all_that_the_last_one_wrote, 0, POOL_KINDS);
    tcase_add_test(all, no_loop_waits_for_a_worker_that_is_busy_elsewhere);
    tcase_add_test(all, a_helper_that_has_left_an_idle_team_is_called_again);
    tcase_add_loop_test(all, begun_loops_get_done_by_the_workers_alone, 1, POOL_KINDS);
    tcase_add_test(all, finishing_a_loop_takes_on_no_other_task);
    tcase_add_test(all, a_loop_may_end_at_the_greatest_index);
#ifndef _WIN32
    tcase_add_test(all, a_begun_loop_is_finished_on_both_sides_of_a_fork);
#endif
    suite_add_tcase(suite, all);
    return suite;
}
