/* A worker is running a task, searching for one, or parked.
 *
 * Nobody is woken while a worker is searching. In return, a worker that stops searching looks at the queue
 * once more, and wakes the next if work is left. So the logic thread pays for one wake-up, however many
 * workers follow. */
#include "workers/pool.h"

#include "base/error.h"
#include "base/os.h"
#include "workers/queue.h"

#include <semaphore.h>
#include <signal.h>
#include <time.h>

enum {
    SPIN_NANOSECONDS = 50 * 1000, /* About what it takes to wake a parked thread. */
    SPINS_PER_CLOCK_READING = 32,
};

struct pool {
    heap *memory;
    size_t bytes;
    int worker_count;
    int spare_cores;
    task_queue *queue; /* NULL without workers. */
    atomic_bool stopping;

    _Alignas(CACHE_LINE) atomic_int parked;
    _Alignas(CACHE_LINE) atomic_int searching; /* A worker counts from when its wake-up is posted. */
    _Atomic uint64_t urgent_until;             /* The position of the tail at the last pool_wake. */
    sem_t wake_ups;
    sem_t awaited_done;
    _Alignas(CACHE_LINE) uint64_t known_tail; /* The logic thread's. */
    pthread_t threads[];
};

typedef struct spinner {
    unsigned turns;
    int64_t deadline;
} spinner;

/* Pauses for a moment. False once it is time to sleep instead. */
static bool spin(spinner *s) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
    if (++s->turns % SPINS_PER_CLOCK_READING != 0)
        return true;
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    int64_t now = (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
    if (s->turns == SPINS_PER_CLOCK_READING)
        s->deadline = now + SPIN_NANOSECONDS;
    return now < s->deadline;
}

/* Only a signal makes sem_wait fail. */
static void sleep_on(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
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

/* Wakes one worker, if more than `backlog` tasks wait and nobody is about to find them. */
static void recruit(pool *p, uint64_t backlog) {
    while (wants_another(p) && atomic_load(&p->searching) == 0 && queue_exceeds(p->queue, backlog)) {
        int nobody = 0;
        if (!atomic_compare_exchange_strong(&p->searching, &nobody, 1))
            return;
        if (claim_parked(p)) {
            sem_post(&p->wake_ups);
            return;
        }
        atomic_fetch_sub(&p->searching, 1);
    }
}

static void park(pool *p) {
    atomic_fetch_add(&p->parked, 1);
    atomic_fetch_sub(&p->searching, 1);
    recruit(p, 0);
    sleep_on(&p->wake_ups);
}

/* NULL when the pool stops. */
static pool_task *search(pool *p, uint64_t *known_tail) {
    spinner patience = {0};
    while (!atomic_load(&p->stopping)) {
        pool_task *t = queue_take(p->queue, known_tail);
        if (t) {
            atomic_fetch_sub(&p->searching, 1);
            return t;
        }
        if (awake_count(p) > p->spare_cores || !spin(&patience)) {
            park(p);
            patience = (spinner){0};
        }
    }
    return NULL;
}

static void *work(void *argument) {
    pool *p = argument;
    uint64_t known_tail = 0;
    pool_task *t;
    while ((t = search(p, &known_tail))) {
        do {
            recruit(p, 0);
            t->run(t);
            t->on_worker = true;
            announce_release(t);
            if (atomic_exchange(&t->state, POOL_TASK_DONE) == POOL_TASK_AWAITED)
                sem_post(&p->awaited_done);
        } while (!atomic_load(&p->stopping) && (t = queue_take(p->queue, &known_tail)));
        atomic_fetch_add(&p->searching, 1);
    }
    return NULL;
}

static void stop(pool *p, int started) {
    atomic_store(&p->stopping, true);
    for (int i = 0; i < started; i++)
        sem_post(&p->wake_ups);
    for (int i = 0; i < started; i++)
        pthread_join(p->threads[i], NULL);
    sem_destroy(&p->wake_ups);
    sem_destroy(&p->awaited_done);
    if (p->queue)
        queue_close(p->queue);
    heap_return(p->memory, p->queue, sizeof *p->queue);
    heap_return(p->memory, p, p->bytes);
}

/* Returns how many started. They leave signals to the host's threads, but for those that a fault raises. */
static int start_threads(pool *p) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int started = 0;
    while (started < p->worker_count && pthread_create(&p->threads[started], NULL, work, p) == 0)
        pthread_setname_np(p->threads[started++], "weft-worker");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

weft_status pool_create(heap *h, int workers, pool **out) {
    size_t bytes = sizeof(pool) + (size_t)workers * sizeof(pthread_t);
    pool *p = heap_borrow(h, bytes, CACHE_LINE);
    if (!p)
        return error_no_memory();
    *p = (pool){.memory = h,
                .bytes = bytes,
                .worker_count = workers,
                .spare_cores = os_core_count() - 1,
                .searching = workers};
    sem_init(&p->wake_ups, 0, 0);
    sem_init(&p->awaited_done, 0, 0);
    if (workers > 0) {
        p->queue = heap_borrow(h, sizeof *p->queue, CACHE_LINE);
        if (!p->queue) {
            stop(p, 0);
            return error_no_memory();
        }
        queue_open(p->queue);
        int started = start_threads(p);
        if (started < workers) {
            stop(p, started);
            return error_set(WEFT_ERR_LIMIT, "the system could start only %d of %d workers", started,
                             workers);
        }
    }
    *out = p;
    return WEFT_OK;
}

void pool_destroy(pool *p) {
    if (p)
        stop(p, p->worker_count);
}

int pool_worker_count(const pool *p) {
    return p->worker_count;
}

/* No fence follows the push, so it may miss a worker that is just parking. The next call makes up for it. */
void pool_submit(pool *p, pool_task *t) {
    atomic_store_explicit(&t->state, POOL_TASK_OPEN, memory_order_relaxed);
    t->on_worker = false;
    if (!p->queue)
        return;
    queue_push(p->queue, t);
    recruit(p, 1);
}

void pool_wake(pool *p) {
    if (!p->queue)
        return;
    /* Storing the tail again orders the pushes before the look at who is parked. */
    uint64_t tail = p->queue->pushed;
    atomic_store(&p->queue->tail, tail);
    atomic_store(&p->urgent_until, tail);
    recruit(p, 0);
}

static void run_here(pool_task *t) {
    t->run(t);
    atomic_store_explicit(&t->state, POOL_TASK_DONE, memory_order_relaxed);
}

/* A worker has t, and nothing else is queued. */
static void await(pool *p, pool_task *t) {
    spinner patience = {0};
    while (!pool_done(t)) {
        if (p->spare_cores > 0 && spin(&patience))
            continue;
        pool_task_state open = POOL_TASK_OPEN;
        if (atomic_compare_exchange_strong(&t->state, &open, POOL_TASK_AWAITED))
            sleep_on(&p->awaited_done);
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
