/* Scripts' queries on their way to the workers and back. A waiting script's stack is not where it was, so a
 * query is copied in and its answer copied out. Batches form a queue in the order of the FIFO, so they are
 * finished, and used again, from the front. */
#ifndef WEFT_SCRIPTS_BATCHES_H
#define WEFT_SCRIPTS_BATCHES_H

#include "query/trace.h"
#include "workers/pool.h"

/* A job, or a query that is not a plain ray. */
typedef struct batch_job {
    struct batch_job *next;
    size_t bytes;
    void (*job)(void *data); /* NULL: a query. */
    shape_query query;
    size_t capacity, found;
    _Alignas(CACHE_LINE) unsigned char payload[]; /* A job's data; or the hits, then the query's vertices. */
} batch_job;

typedef struct batch {
    pool_task task;
    const tracer *tracer;
    weft_ray *rays;
    ray_caller *callers;
    weft_hit *hits;
    batch_job *batch_jobs;
    uint32_t ray_count;

    _Alignas(CACHE_LINE) struct batch *next; /* Only the logic thread uses these. */
    bool finished;
} batch;

typedef struct batch_counts {
    size_t queries, batches, worker_batches;
} batch_counts;

typedef struct batches {
    heap *heap;
    pool *pool;
    tracer tracer;
    uint32_t size;
    batch *oldest, *newest, *spare;
    batch *unfinished; /* The first of the queue that the logic thread has not seen done. */
    uint32_t room;     /* In the newest. 0 once it has gone to the workers. */
    batch_counts counts;
} batches;

/* Call it between steps. It frees the spare batches, so it also serves to close the queue. */
void batches_set_size(batches *q, uint32_t size);

bool batches_open_next(batches *q);
void batches_flush(batches *q);

/* Counts a query that was just put in the newest batch, and submits the batch if it is now full. */
static inline void batches_count_query(batches *q) {
    q->counts.queries++;
    if (q->room == 1)
        batches_flush(q);
    else
        q->room--;
}

/* Each of these adds to the newest batch, and fails when memory runs out. */

/* Returns the batch. `slot` gets the ray's index in it. */
static inline batch *batches_add_ray(batches *q, const weft_ray *ray, ray_caller caller, uint32_t *slot) {
    if (!q->room && !batches_open_next(q))
        return NULL;
    batch *b = q->newest;
    *slot = b->ray_count++;
    b->rays[*slot] = *ray;
    b->callers[*slot] = caller;
    batches_count_query(q);
    return b;
}

batch_job *batches_add_query(batches *q, const shape_query *p, size_t capacity);
/* Room for the data of a search that is short, as a query is. Fill it in, and then call batches_count_query.
 */
void *batches_add_search(batches *q, void (*search)(void *data), size_t size);
/* The batch goes at once, so that long jobs do not queue behind each other. */
batch_job *batches_add_job(batches *q, void (*job)(void *data), const void *data, size_t size);

/* Returns when last, and all before it, have their answers. */
void batches_finish_through(batches *q, const batch *last);
/* Recycles the batches before `kept`, whose answers have been read. NULL finishes and recycles all
 * batches. */
void batches_recycle_before(batches *q, const batch *kept);

#endif
