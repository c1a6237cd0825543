/* Splitting one loop between the logic thread and the workers. The first takes from the front and the others
 * from the back, so from one loop to the next an item mostly stays with the core that has it in its cache. */
#include "rigid/work.h"

enum { MOST_HELPERS = 16 };

typedef struct loop {
    _Alignas(CACHE_LINE) _Atomic uint64_t left; /* The first item in the low half, and the end in the high. */
    stage *run;
    const rigid *rigid;
    uint32_t grain;
} loop;

typedef struct helper {
    pool_task task;
    loop *loop;
} helper;

/* Empty once all are taken. */
static range take(loop *l, bool from_back) {
    uint64_t left = atomic_load_explicit(&l->left, memory_order_relaxed);
    for (;;) {
        uint32_t first = (uint32_t)left, end = (uint32_t)(left >> 32);
        uint32_t count = end - first < l->grain ? end - first : l->grain;
        uint64_t rest = from_back ? left - ((uint64_t)count << 32) : left + count;
        if (!count || atomic_compare_exchange_weak(&l->left, &left, rest))
            return (range){from_back ? end - count : first, count};
    }
}

static void take_turns(loop *l, bool from_back) {
    for (range part = take(l, from_back); part.count; part = take(l, from_back))
        EACH_IN (part, item)
            l->run(l->rigid, item);
}

static void help(pool_task *task) {
    take_turns(((helper *)task)->loop, true);
}

void share_work(pool *workers, range items, uint32_t grain, stage *run, const rigid *r) {
    if (items.count <= grain || !workers || !pool_worker_count(workers)) {
        EACH_IN (items, item)
            run(r, item);
        return;
    }
    loop l = {(uint64_t)(items.first + items.count) << 32 | items.first, run, r, grain};
    helper helpers[MOST_HELPERS];
    int asked = 0;
    for (; asked < MOST_HELPERS && asked < pool_worker_count(workers) &&
           (uint32_t)asked < (items.count - 1) / grain;
         asked++) {
        helpers[asked] = (helper){.task.run = help, .loop = &l};
        pool_submit(workers, &helpers[asked].task);
    }
    pool_wake(workers);
    take_turns(&l, false);
    while (asked)
        pool_finish(workers, &helpers[--asked].task);
}
