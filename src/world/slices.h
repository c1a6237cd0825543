/* The host's rays, cut into batches where they lie. Unlike a script's, they need no copying. */
#ifndef WEFT_WORLD_SLICES_H
#define WEFT_WORLD_SLICES_H

#include "query/trace.h"
#include "workers/pool.h"

typedef struct ray_slice {
    _Alignas(CACHE_LINE) pool_task task;
    const tracer *tracer;
    const weft_ray *rays;
    weft_hit *hits;
    size_t count;
} ray_slice;

typedef LIST(ray_slice) slice_list;

static inline size_t slices_needed(size_t rays, size_t batch_size) {
    return (rays + batch_size - 1) / batch_size;
}

/* Cuts whole into slices_needed of them, and hands those to the pool. */
void slices_submit(pool *p, ray_slice *slices, const ray_slice *whole, size_t batch_size);
void slices_finish(pool *p, ray_slice *slices, size_t count);

#endif
