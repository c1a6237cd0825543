#include "workers/queue.h"

#include <string.h>

_Static_assert(QUEUE_SLOTS <= UINT16_MAX, "a task records its slot in 16 bits");

void queue_open(task_queue *q) {
    memset(q, 0, sizeof *q);
    os_mutex_open(&q->spill_lock);
}

void queue_close(task_queue *q) {
    os_mutex_close(&q->spill_lock);
}

static void spill(task_queue *q, pool_task *t) {
    t->next = NULL;
    os_mutex_lock(&q->spill_lock);
    if (q->spill_first) {
        q->spill_last->next = t;
    } else {
        q->spill_first = t;
        atomic_store(&q->spilled, true);
    }
    q->spill_last = t;
    os_mutex_unlock(&q->spill_lock);
}

static pool_task *take_spilled(task_queue *q) {
    if (!atomic_load_explicit(&q->spilled, memory_order_relaxed))
        return NULL;
    os_mutex_lock(&q->spill_lock);
    pool_task *t = q->spill_first;
    if (t)
        q->spill_first = t->next;
    if (!q->spill_first)
        atomic_store(&q->spilled, false);
    os_mutex_unlock(&q->spill_lock);
    return t;
}

void queue_push(task_queue *q, pool_task *t) {
    if (q->pushed == q->room_until)
        q->room_until = atomic_load_explicit(&q->head, memory_order_acquire) + QUEUE_SLOTS;
    uint16_t slot = (uint16_t)(q->pushed % QUEUE_SLOTS);
    t->slot = slot;
    announce_release(t);
    if (q->pushed == q->room_until || atomic_load_explicit(&q->spilled, memory_order_relaxed)) {
        spill(q, t);
        return;
    }
    atomic_store_explicit(&q->slots[slot], t, memory_order_release);
    atomic_store_explicit(&q->tail, ++q->pushed, memory_order_release);
}

/* Moves head past an empty slot, unless another thread has done so. Returns where head is now. */
static uint64_t pass(task_queue *q, uint64_t head) {
    return atomic_compare_exchange_strong(&q->head, &head, head + 1) ? head + 1 : head;
}

static pool_task *peek(task_queue *q, uint64_t position) {
    return atomic_load_explicit(&q->slots[position % QUEUE_SLOTS], memory_order_relaxed);
}

bool queue_take_back(task_queue *q, pool_task *t) {
    pool_task *expected = t;
    if (peek(q, t->slot) != t || !atomic_compare_exchange_strong(&q->slots[t->slot], &expected, NULL))
        return false;
    uint64_t head = atomic_load(&q->head);
    while (head < q->pushed && !peek(q, head))
        head = pass(q, head);
    return true;
}

/* A taker that stalls for a whole lap of the ring takes a later task early, which does no harm. */
pool_task *queue_take(task_queue *q, uint64_t *known_tail) {
    pool_task *t = NULL;
    for (uint64_t head = atomic_load(&q->head); !t; head = pass(q, head)) {
        if (head >= *known_tail)
            *known_tail = atomic_load(&q->tail);
        if (head >= *known_tail)
            return take_spilled(q);
        t = atomic_exchange(&q->slots[head % QUEUE_SLOTS], NULL);
    }
    announce_acquire(t);
    return t;
}

bool queue_exceeds(task_queue *q, uint64_t count) {
    uint64_t head = atomic_load(&q->head);
    return atomic_load(&q->tail) - head > count || atomic_load(&q->spilled);
}
