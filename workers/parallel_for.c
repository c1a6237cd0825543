/* A piece belongs to whoever takes it out of a share's `untaken`. A thread reads the share's loop only while
 * it owns a piece, and the logic thread writes the next loop only when none is unfinished. So a helper needs
 * no notion of which loop it is in, however long it has been away. */
#include "workers/parallel_for.h"

#include "platform/threads.h"

enum {
    SPINS_PER_YIELD = 256, /* The thread that is awaited may need this very core. */
    IDLE_SPINS = 16384,    /* Some hundreds of microseconds: longer than most serial stages of a tick. */
};

#define END_UNIT (UINT64_C(1) << 32) /* One piece, in the high half of `untaken`. */

static void spin(uint32_t turn) {
    if (turn % SPINS_PER_YIELD == SPINS_PER_YIELD - 1)
        os_thread_yield();
    spin_hint();
}

static uint32_t piece_count(const parallel_loop *loop) {
    return loop->first < loop->end ? (loop->end - loop->first - 1) / loop->grain + 1 : 0;
}

static void run_piece(const parallel_loop *loop, uint32_t piece) {
    uint32_t first = loop->first + piece * loop->grain;
    loop->body(loop->context, first, loop->end - first > loop->grain ? first + loop->grain : loop->end);
}

static bool is_empty(uint64_t untaken) {
    return (uint32_t)untaken == (uint32_t)(untaken >> 32);
}

/* Runs pieces of one share until none is left to take. Returns whether any piece was run. */
static bool drain(parallel_share *share, bool from_back) {
    uint32_t done = 0;
    uint64_t untaken = atomic_load_explicit(&share->untaken, memory_order_relaxed);
    while (!is_empty(untaken)) {
        uint64_t rest = from_back ? untaken - END_UNIT : untaken + 1;
        if (!atomic_compare_exchange_weak_explicit(&share->untaken, &untaken, rest, memory_order_acquire,
                                                   memory_order_relaxed))
            continue;
        announce_acquire(&share->untaken);
        run_piece(&share->loop, from_back ? (uint32_t)(rest >> 32) : (uint32_t)untaken);
        done++;
        untaken = rest;
    }
    if (!done)
        return false;
    announce_release(&share->unfinished);
    atomic_fetch_sub_explicit(&share->unfinished, done, memory_order_release);
    return true;
}

static void drain_others(parallel_team *team, uint32_t own) {
    for (uint32_t step = 1; step < team->size; step++)
        drain(&team->shares[(own + step) % team->size], true);
}

static void help(pool_task *task) {
    parallel_share *share = (parallel_share *)((char *)task - offsetof(parallel_share, helper));
    parallel_team *team = share->team;
    uint32_t own = (uint32_t)(share - team->shares);
    drain(share, false);
    drain_others(team, own);
    for (uint32_t idle = 0;
         idle < IDLE_SPINS && atomic_load_explicit(&team->staying, memory_order_relaxed);) {
        if (drain(share, false)) {
            drain_others(team, own);
            idle = 0;
        } else {
            spin(idle++);
        }
    }
}

static bool is_finished(parallel_share *share) {
    if (atomic_load_explicit(&share->unfinished, memory_order_acquire) > 0)
        return false;
    announce_acquire(&share->unfinished);
    return true;
}

static uint32_t thread_count(const pool *workers) {
    uint32_t threads = workers ? (uint32_t)pool_worker_count(workers) + 1 : 1;
    return threads < PARALLEL_MAX_THREADS ? threads : PARALLEL_MAX_THREADS;
}

static void open_team(parallel_team *team, pool *workers, uint32_t size, bool staying) {
    team->workers = workers;
    team->size = size;
    atomic_init(&team->staying, staying);
    for (uint32_t i = 0; i < size; i++)
        team->shares[i] = (parallel_share){.helper.run = help, .team = team};
}

/* Deals the pieces evenly among the shares from `first` up to `end`, and submits the helpers that are not
 * running. */
static void deal(parallel_team *team, const parallel_loop *loop, uint32_t first, uint32_t end) {
    uint32_t left = piece_count(loop);
    for (uint32_t i = end; i-- > first;) {
        parallel_share *share = &team->shares[i];
        uint32_t count = left / (i - first + 1);
        share->loop = *loop;
        atomic_store_explicit(&share->unfinished, count, memory_order_relaxed);
        announce_release(&share->untaken);
        atomic_store_explicit(&share->untaken, left * END_UNIT + (left - count), memory_order_release);
        left -= count;
    }
    bool called = false;
    for (uint32_t i = 1; i < end; i++) {
        parallel_share *share = &team->shares[i];
        if (share->submitted && !pool_done(&share->helper))
            continue;
        pool_submit(team->workers, &share->helper);
        share->submitted = called = true;
    }
    if (called)
        pool_wake(team->workers);
}

static void run_alone(const parallel_loop *loop) {
    for (uint32_t piece = 0, pieces = piece_count(loop); piece < pieces; piece++)
        run_piece(loop, piece);
}

static uint32_t lesser(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

void parallel_for(pool *workers, parallel_loop loop) {
    uint32_t size = lesser(thread_count(workers), piece_count(&loop));
    if (size < 2) {
        run_alone(&loop);
        return;
    }
    parallel_team team;
    open_team(&team, workers, size, false);
    deal(&team, &loop, 0, size);
    parallel_finish(&team);
}

void parallel_open(parallel_team *team, pool *workers) {
    open_team(team, workers, thread_count(workers), true);
}

void parallel_run(parallel_team *team, parallel_loop loop) {
    uint32_t size = lesser(team->size, piece_count(&loop));
    if (size < 2) {
        run_alone(&loop);
        return;
    }
    deal(team, &loop, 0, size);
    for (uint32_t i = 0; i < size; i++)
        drain(&team->shares[i], i > 0);
    for (uint32_t i = 0; i < size; i++)
        for (uint32_t turn = 0; !is_finished(&team->shares[i]); turn++)
            spin(turn);
}

/* A helper that has not started is taken back, and finds nothing to do. */
void parallel_close(parallel_team *team) {
    atomic_store_explicit(&team->staying, false, memory_order_relaxed);
    for (uint32_t i = team->size; i-- > 1;)
        if (team->shares[i].submitted)
            pool_finish_only(team->workers, &team->shares[i].helper);
    team->size = 0;
}

void parallel_begin(parallel_team *team, pool *workers, parallel_loop loop) {
    uint32_t helpers = lesser(thread_count(workers) - 1, piece_count(&loop));
    open_team(team, workers, helpers + 1, false);
    deal(team, &loop, helpers ? 1 : 0, helpers + 1);
}

/* The child of a fork() has no workers until the pool is woken. */
bool parallel_done(parallel_team *team) {
    for (uint32_t i = 0; i < team->size; i++) {
        if (is_finished(&team->shares[i]))
            continue;
        if (team->size > 1)
            pool_poll(team->workers);
        if (!is_finished(&team->shares[i]))
            return false;
    }
    return true;
}

/* A piece may be long, so this waits in the pool, which sleeps. A helper leaves only with its pieces done. */
void parallel_finish(parallel_team *team) {
    for (uint32_t i = 0; i < team->size; i++)
        drain(&team->shares[i], i > 0);
    parallel_close(team);
}
