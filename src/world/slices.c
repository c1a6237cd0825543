#include "world/slices.h"

static void trace_slice(pool_task *task) {
    const ray_slice *slice = (const ray_slice *)task;
    trace_rays(slice->tracer, slice->rays, NULL, slice->hits, slice->count);
}

void slices_submit(pool *p, ray_slice *slices, const ray_slice *whole, size_t batch_size) {
    for (size_t first = 0; first < whole->count; first += batch_size, slices++) {
        size_t left = whole->count - first;
        *slices = (ray_slice){.task.run = trace_slice,
                              .tracer = whole->tracer,
                              .rays = whole->rays + first,
                              .hits = whole->hits + first,
                              .count = left < batch_size ? left : batch_size};
        pool_submit(p, &slices->task);
    }
}

void slices_finish(pool *p, ray_slice *slices, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!pool_done(&slices[i].task))
            pool_finish(p, &slices[i].task);
}
