/* Worker threads, and the queue through which one logic thread hands them tasks.
 *
 * A task is often only a few microseconds of work, and waking a thread costs more than that. So the hand-off
 * takes no lock, a worker spins briefly before it parks, and the logic thread runs tasks itself instead of
 * waiting. Only the logic thread may call these functions.
 *
 * Workers run in the default floating-point mode, and a task must leave it so. A pool goes on working in a
 * child of fork(), with the tasks that were outstanding. */
#ifndef WEFT_WORKERS_POOL_H
#define WEFT_WORKERS_POOL_H

#include "base/heap.h"
#include "platform/sanitizers.h"

#include <stdatomic.h>
#include <weft/world.h>

typedef enum pool_task_state {
    POOL_TASK_OPEN,
    POOL_TASK_AWAITED, /* The logic thread sleeps until the task is done. */
    POOL_TASK_DONE,
} pool_task_state;

/* Make this the first member of the struct that holds the work, and set `run`. The other members belong to
 * the pool. */
typedef struct pool_task {
    void (*run)(struct pool_task *task);
    struct pool_task *next;
    _Atomic pool_task_state state;
    uint16_t slot;
    bool on_worker;
} pool_task;

typedef struct pool pool;

/* With 0 workers there are no threads, and a task runs only in pool_finish. If `executor` has its functions,
 * the workers are the host's (executor.h), and the host must pause them for a fork(). Fails with
 * WEFT_ERR_MEMORY, or WEFT_ERR_LIMIT if a thread cannot be created, and sets the last error. */
weft_status pool_create(heap *h, int workers, weft_executor executor, pool **out);
/* Waits for the tasks that workers are running, and forgets those still queued. p may be NULL. */
void pool_destroy(pool *p);
int pool_worker_count(const pool *p);

/* Never fails or allocates. Any number of tasks may be outstanding; each must stay in place until it is done.
 * A lone task wakes nobody, and no more workers are woken than there are spare cores. */
void pool_submit(pool *p, pool_task *t);
/* Makes sure that the workers take up all that is queued now, as many at once as there are workers. Use this
 * for tasks that may be long, and for a caller that will poll pool_done. */
void pool_wake(pool *p);
/* pool_wake, for a caller that is polling. If the host runs its tasks inline, this runs all that is queued.
 */
void pool_poll(pool *p);
/* Whether tasks may hold the game's own code, which may wait for anything. While they may, a fork() on
 * another thread does not wait for them. */
void pool_expect_jobs(pool *p, bool expected);
/* Returns when t is done. Meanwhile the caller runs t, or other queued tasks. */
void pool_finish(pool *p, pool_task *t);
/* Returns when t is done. The caller runs t if it is still queued, but no other task, since that might take
 * far longer. If the queue has overflowed, this acts as pool_finish. */
void pool_finish_only(pool *p, pool_task *t);

/* Once this is true, the task's results are visible and the pool no longer touches the task. */
static inline bool pool_done(const pool_task *t) {
    if (atomic_load_explicit(&t->state, memory_order_acquire) != POOL_TASK_DONE)
        return false;
    announce_acquire(t);
    return true;
}

/* The task must be done. */
static inline bool pool_ran_on_worker(const pool_task *t) {
    return t->on_worker;
}

#endif
