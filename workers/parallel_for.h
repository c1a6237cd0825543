/* The one way to split a loop between the logic thread and the workers.
 *
 * A loop is cut into pieces, and each thread gets a run of them. A thread takes from the front of its own
 * run, and then from the back of the others'. So from one loop to the next an item mostly stays with the core
 * that has it in its cache, and the logic thread does the share of a helper that comes late or never. The
 * logic thread waits only for pieces that a helper has begun.
 *
 * Nothing here allocates or fails. Only the logic thread may call these functions. */
#ifndef WEFT_WORKERS_PARALLEL_FOR_H
#define WEFT_WORKERS_PARALLEL_FOR_H

#include "workers/pool.h"

/* A loop uses at most this many threads, which keeps a team small enough for the stack. */
enum { PARALLEL_MAX_THREADS = 64 };

/* Does the items from `first` up to `end`, on any thread. */
typedef void parallel_body(void *context, uint32_t first, uint32_t end);

/* Pieces start at first + n * grain, and all but the last have `grain` items, whatever the number of workers.
 * So a body may keep a result for each piece. */
typedef struct parallel_loop {
    parallel_body *body;
    void *context;
    uint32_t first, end;
    uint32_t grain; /* 1 or more. */
} parallel_loop;

/* One thread's run of pieces. All that a helper needs to start is in one cache line. */
typedef struct parallel_share {
    /* The first piece is in the low half, and the end in the high half. */
    _Alignas(CACHE_LINE) _Atomic uint64_t untaken;
    _Atomic uint32_t unfinished;
    parallel_loop loop;
    _Alignas(CACHE_LINE) pool_task helper;
    struct parallel_team *team;
    bool submitted;
} parallel_share;

/* The members are private. A team must not move from parallel_open or parallel_begin until it is closed or
 * finished. */
typedef struct parallel_team {
    pool *workers;
    uint32_t size;       /* Threads, the logic thread included. */
    atomic_bool staying; /* Helpers wait for another loop. */
    parallel_share shares[PARALLEL_MAX_THREADS];
} parallel_team;

/* Runs one loop to its end. Here and below, `workers` may be NULL. */
void parallel_for(pool *workers, parallel_loop loop);

/* Many short loops, each done before the next starts. Between them the helpers spin, so that a loop of a few
 * microseconds is worth sharing. Opening wakes nobody: the first loop of two pieces or more does. A helper
 * that is idle for long goes back to the pool, and the next loop submits that helper again. */
void parallel_open(parallel_team *team, pool *workers);
void parallel_run(parallel_team *team, parallel_loop loop);
void parallel_close(parallel_team *team);

/* One loop that the workers do while the logic thread does something else. Without workers the loop runs only
 * in parallel_finish. The loop survives a fork(), because the pool lets its helpers finish first. */
void parallel_begin(parallel_team *team, pool *workers, parallel_loop loop);
/* Whether every piece is done. This never waits for a worker. parallel_finish must still be called. */
bool parallel_done(parallel_team *team);
/* Does the pieces that are left, and waits for the rest. A second call does nothing. */
void parallel_finish(parallel_team *team);

#endif
