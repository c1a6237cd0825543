#include "world/rays.h"

/* A think function's rays go through a buffer of callers this long. */
enum { CALLERS_AT_ONCE = 64 };

static void select_views(weft_world *w, const weft_ray *rays, size_t count, int deepest) {
    world_select_view(w, 0);
    for (size_t i = 0; deepest && i < count; i++)
        if (i == 0 || rays[i].scope.ticks_ago != rays[i - 1].scope.ticks_ago)
            world_select_view(w, rays[i].scope.ticks_ago);
}

static bool cast_many_in_script(scheduler *s, const weft_ray *rays, weft_hit *hits, size_t count) {
    ray_caller caller = {s->running->reference, false};
    uint32_t slot, later;
    const batch *b = batches_add_ray(&s->batches, rays, caller, &slot);
    for (size_t i = 1; b && i < count; i++)
        if (!batches_add_ray(&s->batches, &rays[i], caller, &later))
            b = NULL;
    if (!b)
        return false;
    wait_to_fill(s, hits);
    for (size_t i = 0; i < count; i++) {
        if (slot == b->ray_count) {
            b = b->next;
            slot = 0;
        }
        hits[i] = b->hits[slot++];
    }
    return true;
}

__attribute__((noinline)) static void cast_many_in_think(weft_world *w, const weft_ray *rays, weft_hit *hits,
                                                         size_t count) {
    ray_caller callers[CALLERS_AT_ONCE];
    for (size_t i = 0; i < CALLERS_AT_ONCE && i < count; i++)
        callers[i] = (ray_caller){world_caller(w), false};
    for (size_t first = 0; first < count; first += CALLERS_AT_ONCE)
        trace_rays(&w->scheduler.batches.tracer, rays + first, callers, hits + first,
                   count - first < CALLERS_AT_ONCE ? count - first : CALLERS_AT_ONCE);
    w->scheduler.batches.counts.queries += count;
}

static void trace_piece(void *context, uint32_t first, uint32_t end) {
    const host_rays *all = context;
    trace_rays(all->tracer, all->rays + first, NULL, all->hits + first, end - first);
}

parallel_loop host_rays_loop(const weft_world *w, host_rays *all, size_t count) {
    const batches *q = &w->scheduler.batches;
    uint32_t grain = pool_worker_count(q->pool) ? q->size : WEFT_MAX_RAYS;
    return (parallel_loop){trace_piece, all, 0, (uint32_t)count, grain};
}

/* Not inlined, so that its locals stay out of a waiting script's image. */
__attribute__((noinline)) static void cast_many_for_host(weft_world *w, const weft_ray *rays, weft_hit *hits,
                                                         size_t count) {
    const batches *q = &w->scheduler.batches;
    parallel_for(q->pool, host_rays_loop(w, &(host_rays){&q->tracer, rays, hits}, count));
}

bool world_cast_rays(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count, int deepest) {
    bool in_script = world_in_script(w);
    if (in_script)
        wait_for_a_round(&w->scheduler);
    select_views(w, rays, count, deepest);
    if (in_script) {
        if (!cast_many_in_script(&w->scheduler, rays, hits, count))
            return false;
    } else if (w->scheduler.running) {
        cast_many_in_think(w, rays, hits, count);
    } else {
        cast_many_for_host(w, rays, hits, count);
    }
    hits_finish(w, hits, count, deepest);
    return true;
}
