/* A worker is running a task, searching for one, or parked.
 *
 * Nobody is woken while a worker is searching. In return, a worker that stops searching looks at the queue
 * once more, and wakes the next if work is left. So the logic thread pays for one wake-up, however many
 * workers follow.
 *
 * Before a fork() every worker finishes its task and parks, so the child inherits no task half done and no
 * lock held. The child starts threads of its own only when it first needs a worker, because most children
 * only call exec. */
#include "workers/pool.h"

#include "base/error.h"
#include "platform/clock.h"
#include "platform/float_mode.h"
#include "platform/forking.h"
#include "platform/os.h"
#include "platform/threads.h"
#include "workers/executor.h"
#include "workers/queue.h"

enum {
    SPIN_NANOSECONDS = 50 * 1000, /* About the time needed to wake a parked thread. */
    SPINS_PER_CLOCK_READING = 32,
    FORK_POLL_NANOSECONDS = 20 * 1000,
};

typedef enum pool_phase { POOL_RUNNING, POOL_PAUSED, POOL_STOPPING } pool_phase;

struct pool {
    fork_listener listener;
    heap *memory;
    size_t bytes;
    int worker_count;
    int spare_cores;
    task_queue *queue;       /* NULL without workers. */
    executor_link *borrowed; /* If set, the pool has no threads, and nobody searches or parks. */
    _Atomic pool_phase phase;
    atomic_int started; /* Threads in this process. Those that are missing count as parked. */

    _Alignas(CACHE_LINE) atomic_int parked;
    _Alignas(CACHE_LINE) atomic_int searching; /* A worker counts from when its wake-up is posted. */
    _Atomic uint64_t urgent_until;             /* The position of the tail at the last pool_wake. */
    os_semaphore wake_ups;
    os_semaphore awaited_done;
    _Alignas(CACHE_LINE) uint64_t known_tail; /* The logic thread's own copy, for queue_take. */
    _Atomic(const char *) job_owner; /* The logic thread's thread_mark while jobs may run, or else NULL. */
    os_thread threads[];
};

/* The address of this variable identifies the thread. */
static _Thread_local char thread_mark;

typedef struct spinner {
    unsigned turns;
    nanoseconds deadline;
} spinner;

/* Pauses for a moment. False once the spinner's time is up, and the caller should sleep. */
static bool spin(spinner *s) {
    spin_hint();
    if (++s->turns % SPINS_PER_CLOCK_READING != 0)
        return true;
    nanoseconds now = os_now();
    if (s->turns == SPINS_PER_CLOCK_READING)
        s->deadline = now + SPIN_NANOSECONDS;
    return now < s->deadline;
}

static int awake_count(pool *p) {
    return p->worker_count - atomic_load(&p->parked);
}

static bool claim_parked(pool *p) {
    int parked = atomic_load(&p->parked);
    while (parked > 0)
        if (atomic_compare_exchange_weak(&p->parked, &parked, parked - 1))
            return true;
    return false;
}

/* Workers beyond the spare cores would only take time from the logic thread. */
static bool wants_another(pool *p) {
    int awake = awake_count(p);
    if (awake == p->worker_count)
        return false;
    return awake == 0 || awake < p->spare_cores ||
           atomic_load(&p->queue->head) < atomic_load(&p->urgent_until);
}

static bool is_running(pool *p) {
    return atomic_load(&p->phase) == POOL_RUNNING;
}

static bool has_threads(pool *p);

/* Wakes one worker, if more than `backlog` tasks wait and nobody is about to find them. */
static void recruit(pool *p, uint64_t backlog) {
    if (p->borrowed) {
        executor_recruit(p->borrowed, backlog);
        return;
    }
    while (wants_another(p) && atomic_load(&p->searching) == 0 && queue_exceeds(p->queue, backlog)) {
        int nobody = 0;
        if (!is_running(p) || !has_threads(p) || !atomic_compare_exchange_strong(&p->searching, &nobody, 1))
            return;
        if (claim_parked(p)) {
            os_semaphore_post(&p->wake_ups);
            return;
        }
        atomic_fetch_sub(&p->searching, 1);
    }
}

static void park(pool *p) {
    atomic_fetch_add(&p->parked, 1);
    atomic_fetch_sub(&p->searching, 1);
    recruit(p, 0);
    os_semaphore_wait(&p->wake_ups);
}

/* NULL when the pool stops. */
static pool_task *search(pool *p, uint64_t *known_tail) {
    spinner patience = {0};
    for (pool_phase phase; (phase = atomic_load(&p->phase)) != POOL_STOPPING;) {
        pool_task *t = phase == POOL_RUNNING ? queue_take(p->queue, known_tail) : NULL;
        if (t) {
            atomic_fetch_sub(&p->searching, 1);
            return t;
        }
        if (phase == POOL_PAUSED || awake_count(p) > p->spare_cores || !spin(&patience)) {
            park(p);
            patience = (spinner){0};
        }
    }
    return NULL;
}

static void run_on_worker(pool *p, pool_task *t) {
    t->run(t);
    t->on_worker = true;
    announce_release(t);
    if (atomic_exchange(&t->state, POOL_TASK_DONE) == POOL_TASK_AWAITED)
        os_semaphore_post(&p->awaited_done);
}

static void work(void *argument) {
    pool *p = argument;
    uint64_t known_tail = 0;
    pool_task *t;
    float_mode_reset();
    forking_set_exempt(true);
    while ((t = search(p, &known_tail))) {
        do {
            recruit(p, 0);
            run_on_worker(p, t);
        } while (is_running(p) && (t = queue_take(p->queue, &known_tail)));
        atomic_fetch_add(&p->searching, 1);
    }
}

static void work_once_woken(void *argument) {
    pool *p = argument;
    os_semaphore_wait(&p->wake_ups);
    work(p);
}

static void stop(pool *p) {
    int started = atomic_load(&p->started);
    if (p->borrowed)
        executor_close(p->borrowed);
    else if (p->queue)
        forking_forget(&p->listener);
    atomic_store(&p->phase, POOL_STOPPING);
    for (int i = 0; i < started; i++)
        os_semaphore_post(&p->wake_ups);
    for (int i = 0; i < started; i++)
        os_thread_join(&p->threads[i]);
    os_semaphore_close(&p->wake_ups);
    os_semaphore_close(&p->awaited_done);
    if (p->queue)
        queue_close(p->queue);
    system_free(p->memory, p->queue, sizeof *p->queue);
    system_free(p->memory, p, p->bytes);
}

/* Returns how many started. */
static int start_threads(pool *p, void (*routine)(void *)) {
    int started = 0;
    while (started < p->worker_count && os_thread_start(&p->threads[started], "weft-worker", routine, p))
        started++;
    atomic_store(&p->started, started);
    return started;
}

/* Starts the threads if there are none, which only the logic thread of a fork()'s child can find. */
static bool has_threads(pool *p) {
    return atomic_load(&p->started) > 0 || start_threads(p, work_once_woken) > 0;
}

/* Jobs of another thread's step may be waiting for this thread, and a child could not finish that step
 * anyway. */
static bool has_jobs_of_another_thread(pool *p) {
    const char *owner = atomic_load(&p->job_owner);
    return owner && owner != &thread_mark;
}

static void hear_of_fork(fork_listener *listener, fork_stage stage) {
    pool *p = (pool *)listener;
    atomic_store(&p->phase, stage == FORK_BEFORE ? POOL_PAUSED : POOL_RUNNING);
    switch (stage) {
    case FORK_BEFORE:
        while (awake_count(p) > 0 && !has_jobs_of_another_thread(p))
            os_sleep(FORK_POLL_NANOSECONDS);
        break;
    case FORK_IN_PARENT:
        if (atomic_load(&p->started) > 0)
            recruit(p, 0);
        break;
    case FORK_IN_CHILD:
        atomic_store(&p->started, 0);
        atomic_store(&p->parked, p->worker_count);
        atomic_store(&p->searching, 0);
        os_semaphore_open(&p->wake_ups);
        os_semaphore_open(&p->awaited_done);
        break;
    }
}

static weft_status open_workers(pool *p, weft_executor executor) {
    p->queue = system_alloc(p->memory, sizeof *p->queue, CACHE_LINE);
    if (!p->queue)
        return error_no_memory();
    queue_open(p->queue);
    if (executor.submit) {
        p->borrowed = executor_open(executor, p->worker_count, p->queue, p, run_on_worker);
        return p->borrowed ? WEFT_OK : error_no_memory();
    }
    int started = start_threads(p, work);
    if (started < p->worker_count)
        return error_set(WEFT_ERR_LIMIT, "the system could start only %d of %d workers", started,
                         p->worker_count);
    return forking_listen(&p->listener) ? WEFT_OK : error_no_memory();
}

weft_status pool_create(heap *h, int workers, weft_executor executor, pool **out) {
    if (!OS_HAS_THREADS && !executor.submit)
        workers = 0;
    size_t bytes = sizeof(pool) + (size_t)workers * sizeof(os_thread);
    pool *p = system_alloc(h, bytes, CACHE_LINE);
    if (!p)
        return error_no_memory();
    *p = (pool){.listener.hear = hear_of_fork,
                .memory = h,
                .bytes = bytes,
                .worker_count = workers,
                .spare_cores = workers > 0 ? os_core_count() - 1 : 0,
                .searching = workers};
    os_semaphore_open(&p->wake_ups);
    os_semaphore_open(&p->awaited_done);
    weft_status status = workers > 0 ? open_workers(p, executor) : WEFT_OK;
    if (status) {
        stop(p);
        return status;
    }
    *out = p;
    return WEFT_OK;
}

void pool_destroy(pool *p) {
    if (p)
        stop(p);
}

int pool_worker_count(const pool *p) {
    return p->worker_count;
}

/* No fence follows the push, so this may miss a worker that is just parking. The next call wakes that
 * worker. */
void pool_submit(pool *p, pool_task *t) {
    atomic_store_explicit(&t->state, POOL_TASK_OPEN, memory_order_relaxed);
    t->on_worker = false;
    if (!p->queue)
        return;
    queue_push(p->queue, t);
    recruit(p, 1);
}

void pool_expect_jobs(pool *p, bool expected) {
    atomic_store_explicit(&p->job_owner, expected ? &thread_mark : NULL, memory_order_release);
}

static void run_here(pool_task *t) {
    t->run(t);
    atomic_store_explicit(&t->state, POOL_TASK_DONE, memory_order_relaxed);
}

static void run_all_here(pool *p) {
    DEFAULT_FLOAT_MODE;
    for (pool_task *t; (t = queue_take(p->queue, &p->known_tail));)
        run_here(t);
}

void pool_wake(pool *p) {
    if (!p->queue)
        return;
    /* Storing the tail again orders the pushes before the read of `parked`. */
    uint64_t tail = p->queue->pushed;
    atomic_store(&p->queue->tail, tail);
    atomic_store(&p->urgent_until, tail);
    recruit(p, 0);
    /* If the system gives a fork()'s child no thread, the caller would otherwise poll for ever. */
    if (!p->borrowed && !atomic_load(&p->started))
        run_all_here(p);
}

void pool_poll(pool *p) {
    pool_wake(p);
    if (p->borrowed && executor_ran_inline(p->borrowed))
        run_all_here(p);
}

/* Waits for a task that a worker has taken. */
static void await(pool *p, pool_task *t) {
    spinner patience = {0};
    while (!pool_done(t)) {
        if (p->spare_cores > 0 && spin(&patience))
            continue;
        pool_task_state open = POOL_TASK_OPEN;
        if (atomic_compare_exchange_strong(&t->state, &open, POOL_TASK_AWAITED))
            os_semaphore_wait(&p->awaited_done);
    }
}

void pool_finish(pool *p, pool_task *t) {
    while (!pool_done(t)) {
        if (!p->queue) {
            run_here(t);
            return;
        }
        pool_task *next = queue_take_back(p->queue, t) ? t : queue_take(p->queue, &p->known_tail);
        if (!next) {
            await(p, t);
            return;
        }
        recruit(p, 1);
        run_here(next);
    }
}

void pool_finish_only(pool *p, pool_task *t) {
    if (pool_done(t))
        return;
    if (!p->queue || queue_take_back(p->queue, t))
        run_here(t);
    else if (atomic_load(&p->queue->spilled))
        pool_finish(p, t);
    else
        await(p, t);
}
