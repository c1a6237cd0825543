/* Tasks in order, from one producer to any number of takers.
 *
 * A task belongs to whoever empties its slot of the ring, so a taker never reads a task that it does not own,
 * and one that is preempted holds nobody up. Only what the ring has no room for goes through a lock. */
#ifndef WEFT_WORKERS_QUEUE_H
#define WEFT_WORKERS_QUEUE_H

#include "platform/threads.h"
#include "workers/pool.h"

enum { QUEUE_SLOTS = 8192 };

/* Positions count up for ever. Each group of members has its own cache line, since different threads write
 * the groups. */
typedef struct task_queue {
    _Alignas(CACHE_LINE) uint64_t pushed; /* The producer's own copy of tail, */
    uint64_t room_until;                  /* and how far it may go without reading head. */
    _Alignas(CACHE_LINE) _Atomic uint64_t tail;
    /* Every task before this is taken. Some after it may be too. */
    _Alignas(CACHE_LINE) _Atomic uint64_t head;
    _Alignas(CACHE_LINE) atomic_bool spilled; /* The spill list is not empty. */
    os_mutex spill_lock;
    pool_task *spill_first, *spill_last;
    _Alignas(CACHE_LINE) _Atomic(pool_task *) slots[QUEUE_SLOTS];
} task_queue;

void queue_open(task_queue *q);
void queue_close(task_queue *q);

/* Only the producer may call these two. */
void queue_push(task_queue *q, pool_task *t);
/* Takes t out of turn. False if t is taken already, or is not in the ring. */
bool queue_take_back(task_queue *q, pool_task *t);

/* The oldest task, or NULL. `known_tail` is the taker's own copy of `tail`, which starts at 0 and saves reads
 * of the shared one. */
pool_task *queue_take(task_queue *q, uint64_t *known_tail);
/* Whether more than `count` tasks may be waiting. Sequentially consistent. */
bool queue_exceeds(task_queue *q, uint64_t count);

#endif
