/* Splitting one loop between the logic thread and the workers. */
#include "rigid/work.h"

enum { MOST_HELPERS = 16 };

typedef struct loop {
    void (*run)(const rigid *r, stretch part);
    const rigid *rigid;
    size_t count, grain;
    _Alignas(CACHE_LINE) atomic_size_t next;
} loop;

typedef struct helper {
    pool_task task;
    loop *loop;
} helper;

static void take_turns(loop *l) {
    for (size_t first;
         (first = atomic_fetch_add_explicit(&l->next, l->grain, memory_order_relaxed)) < l->count;) {
        size_t left = l->count - first;
        l->run(l->rigid, (stretch){(uint32_t)first, (uint32_t)(left < l->grain ? left : l->grain)});
    }
}

static void help(pool_task *task) {
    take_turns(((helper *)task)->loop);
}

void share_work(pool *workers, size_t count, size_t grain, void (*run)(const rigid *r, stretch part),
                const rigid *r) {
    loop l = {run, r, count, grain, 0};
    helper helpers[MOST_HELPERS];
    size_t asked = 0;
    for (; asked < MOST_HELPERS && asked < (size_t)pool_worker_count(workers) && (asked + 1) * grain < count;
         asked++) {
        helpers[asked] = (helper){.task.run = help, .loop = &l};
        pool_submit(workers, &helpers[asked].task);
    }
    if (asked)
        pool_wake(workers);
    take_turns(&l);
    while (asked)
        pool_finish(workers, &helpers[--asked].task);
}
