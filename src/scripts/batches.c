#include "scripts/batches.h"

#include "platform/float_mode.h"
#include "platform/forking.h"

#include <string.h>

/* The hits have lines of their own, since another core writes them. */
static size_t hits_offset(uint32_t size) {
    return round_up_to_lines(sizeof(batch) + size * (sizeof(weft_ray) + sizeof(ray_caller)));
}

static size_t batch_bytes(uint32_t size) {
    return round_up_to_lines(hits_offset(size) + size * sizeof(weft_hit));
}

static void run_job(batch_job *e) {
    bool was_exempt = forking_set_exempt(true);
    float_mode_run_job(e->job, e->payload);
    forking_set_exempt(was_exempt);
}

/* On a worker, or on the logic thread when it helps. */
static void run_batch(pool_task *task) {
    batch *b = (batch *)task;
    if (b->ray_count)
        trace_rays(b->tracer, b->rays, b->callers, b->hits, b->ray_count);
    for (batch_job *e = b->batch_jobs; e; e = e->next) {
        if (e->job)
            run_job(e);
        else
            e->found = trace_shape_query(b->tracer, &e->query, (weft_hit *)e->payload, e->capacity);
    }
}

void batches_set_size(batches *q, uint32_t size) {
    while (q->spare) {
        batch *b = q->spare;
        q->spare = b->next;
        system_free(q->heap, b, batch_bytes(q->size));
    }
    q->size = size;
}

bool batches_open_next(batches *q) {
    batch *b = q->spare;
    if (b)
        q->spare = b->next;
    else if (!(b = system_alloc(q->heap, batch_bytes(q->size), CACHE_LINE)))
        return false;
    weft_ray *rays = (weft_ray *)(b + 1);
    *b = (batch){
        .task.run = run_batch,
        .tracer = &q->tracer,
        .rays = rays,
        .callers = (ray_caller *)(rays + q->size),
        .hits = (weft_hit *)((unsigned char *)b + hits_offset(q->size)),
    };
    *(q->oldest ? &q->newest->next : &q->oldest) = b;
    q->newest = b;
    if (!q->unfinished)
        q->unfinished = b;
    q->room = q->size;
    return true;
}

void batches_flush(batches *q) {
    if (!q->room)
        return;
    q->room = 0;
    q->counts.batches++;
    pool_submit(q->pool, &q->newest->task);
}

static batch_job *add_batch_job(batches *q, size_t payload) {
    size_t bytes = round_up_to_lines(sizeof(batch_job) + payload);
    batch_job *e = q->room || batches_open_next(q) ? try_alloc(q->heap, bytes) : NULL;
    if (e) {
        *e = (batch_job){.next = q->newest->batch_jobs, .bytes = bytes};
        q->newest->batch_jobs = e;
    }
    return e;
}

batch_job *batches_add_query(batches *q, const shape_query *p, size_t capacity) {
    size_t hit_bytes = capacity * sizeof(weft_hit), vertex_bytes = p->shape.count * sizeof(cpVect);
    batch_job *e = add_batch_job(q, hit_bytes + vertex_bytes);
    if (!e)
        return NULL;
    e->query = *p;
    e->capacity = capacity;
    if (vertex_bytes)
        e->query.shape.vertices = memcpy(e->payload + hit_bytes, p->shape.vertices, vertex_bytes);
    batches_count_query(q);
    return e;
}

void *batches_add_search(batches *q, void (*search)(void *data), size_t size) {
    batch_job *e = add_batch_job(q, size);
    if (!e)
        return NULL;
    e->job = search;
    return e->payload;
}

batch_job *batches_add_job(batches *q, void (*job)(void *data), const void *data, size_t size) {
    batch_job *e = add_batch_job(q, size);
    if (!e)
        return NULL;
    e->job = job;
    if (size)
        memcpy(e->payload, data, size);
    pool_expect_jobs(q->pool, true);
    batches_flush(q);
    pool_wake(q->pool);
    return e;
}

/* Only the batch that is needed is flushed: if it is an earlier one, the open one can still fill up. */
void batches_finish_through(batches *q, const batch *last) {
    if (last == q->newest)
        batches_flush(q);
    while (!last->finished) {
        batch *b = q->unfinished;
        pool_finish(q->pool, &b->task);
        q->counts.worker_batches += pool_ran_on_worker(&b->task);
        b->finished = true;
        q->unfinished = b->next;
        prefetch_lines(b->hits, round_up_to_lines(b->ray_count * sizeof(weft_hit)) / CACHE_LINE);
    }
}

void batches_recycle_before(batches *q, const batch *kept) {
    if (!kept && q->oldest) {
        batches_finish_through(q, q->newest);
        pool_expect_jobs(q->pool, false);
    }
    while (q->oldest != kept) {
        batch *b = q->oldest;
        while (b->batch_jobs) {
            batch_job *e = b->batch_jobs;
            b->batch_jobs = e->next;
            heap_free(q->heap, e, e->bytes);
        }
        q->oldest = b->next;
        b->next = q->spare;
        q->spare = b;
    }
}
