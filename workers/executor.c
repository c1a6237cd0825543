#include "workers/executor.h"

#include "platform/clock.h"
#include "platform/float_mode.h"
#include "platform/os.h"

enum { CLOSE_POLL_NANOSECONDS = 20 * 1000 };

#define LINK_CLOSED (1U << 31) /* A bit of `inside`. */

struct executor_link {
    weft_executor executor;
    int most_visits;
    task_queue *queue;
    pool *owner;
    void (*run)(pool *owner, pool_task *t);
    bool ran_inline;

    _Atomic(const char *) submitter; /* The thread_mark of the thread that is in `submit`, or NULL. */
    atomic_int references;           /* One for the pool, and one for each visit that has not returned. */
    atomic_int visits;               /* Visits that have not yet found the queue empty. */
    atomic_int unstarted;            /* Visits that the host has not begun. */
    atomic_uint inside;              /* Visits that may touch the queue and its owner. */
};

/* The address of this variable identifies the thread. */
static _Thread_local char thread_mark;

static void release(executor_link *link) {
    announce_release(&link->references);
    if (atomic_fetch_sub(&link->references, 1) > 1)
        return;
    announce_acquire(&link->references);
    weft_allocator system = os_allocator();
    system.release(system.user, link, sizeof *link);
}

static bool enter(executor_link *link) {
    unsigned inside = atomic_load(&link->inside);
    while (!(inside & LINK_CLOSED))
        if (atomic_compare_exchange_weak(&link->inside, &inside, inside + 1))
            return true;
    return false;
}

static void leave(executor_link *link) {
    announce_release(&link->inside);
    atomic_fetch_sub(&link->inside, 1);
}

static bool claim_visit(executor_link *link) {
    int visits = atomic_load(&link->visits);
    while (visits < link->most_visits)
        if (atomic_compare_exchange_weak(&link->visits, &visits, visits + 1))
            return true;
    return false;
}

/* A task that is pushed just as this visit ends may be refused a visit of its own. So the queue is checked
 * once more at the end. */
static void drain(executor_link *link) {
    DEFAULT_FLOAT_MODE;
    uint64_t known_tail = 0;
    do {
        for (pool_task *t;
             !(atomic_load(&link->inside) & LINK_CLOSED) && (t = queue_take(link->queue, &known_tail));)
            link->run(link->owner, t);
        atomic_fetch_sub(&link->visits, 1);
    } while (!(atomic_load(&link->inside) & LINK_CLOSED) && queue_exceeds(link->queue, 0) &&
             claim_visit(link));
}

static void visit(void *argument) {
    executor_link *link = argument;
    atomic_fetch_sub(&link->unstarted, 1);
    if (atomic_load(&link->submitter) == &thread_mark) {
        link->ran_inline = true;
        atomic_fetch_sub(&link->visits, 1);
    } else if (enter(link)) {
        drain(link);
        leave(link);
    }
    release(link);
}

executor_link *executor_open(weft_executor executor, int most_visits, task_queue *queue, pool *owner,
                             void (*run)(pool *owner, pool_task *t)) {
    weft_allocator system = os_allocator();
    executor_link *link = system.allocate(system.user, sizeof *link, CACHE_LINE);
    if (link)
        *link = (executor_link){executor, most_visits, queue, owner, run, .references = 1};
    return link;
}

void executor_close(executor_link *link) {
    atomic_fetch_or(&link->inside, LINK_CLOSED);
    while (atomic_load(&link->inside) != LINK_CLOSED)
        os_sleep(CLOSE_POLL_NANOSECONDS);
    announce_acquire(&link->inside);
    release(link);
}

/* The host's code may leave another floating-point mode set. */
static void submit_visit(executor_link *link) {
    DEFAULT_FLOAT_MODE;
    atomic_fetch_add(&link->references, 1);
    atomic_fetch_add(&link->unstarted, 1);
    link->ran_inline = false;
    atomic_store(&link->submitter, &thread_mark);
    link->executor.submit(link->executor.user, visit, link);
    atomic_store(&link->submitter, NULL);
    float_mode_reset();
}

void executor_recruit(executor_link *link, uint64_t backlog) {
    while (atomic_load(&link->visits) < link->most_visits &&
           queue_exceeds(link->queue, backlog + (uint64_t)atomic_load(&link->unstarted)) &&
           claim_visit(link)) {
        submit_visit(link);
        if (link->ran_inline)
            return;
    }
}

bool executor_ran_inline(const executor_link *link) {
    return link->ran_inline;
}
