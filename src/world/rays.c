/* The public calls that cast rays and wait for them. */
#include "platform/float_mode.h"
#include "scripts/waiting.h"
#include "world/query_common.h"

/* A think function's rays go through a buffer of askers this long. */
enum { ASKERS_AT_ONCE = 64 };

static const weft_hit miss = {.alpha = 1};

/* Not inlined, so that its locals stay out of a waiting script's image. NULL if it was refused. */
__attribute__((noinline)) static const weft_hit *enqueue_ray(weft_world *w, const char *call,
                                                             const weft_ray *ray, bool any) {
    DEFAULT_FLOAT_MODE;
    if (ray_check(w, ray)) {
        error_prefix("ray.");
        world_refuse_wait(w, call);
        return NULL;
    }
    scheduler *s = &w->scheduler;
    wait_for_a_round(s);
    world_show(w, ray->scope.ticks_ago);
    uint32_t slot;
    const batch *b = batches_add_ray(&s->batches, ray, (ray_asker){s->running->reference, any}, &slot);
    if (b)
        return &b->hits[slot];
    world_out_of_memory(w, call);
    return NULL;
}

__attribute__((noinline)) static weft_hit cast_at_once(weft_world *w, const char *call, const weft_ray *ray,
                                                       bool any) {
    DEFAULT_FLOAT_MODE;
    weft_hit hit = miss;
    if (!world_usable(w, call))
        return hit;
    if (ray_check(w, ray)) {
        error_prefix("ray.");
        world_refuse(w, call);
    } else if (world_update_for_query(w, call, ray)) {
        world_show(w, ray->scope.ticks_ago);
        w->scheduler.batches.counts.queries += w->phase == PHASE_STEP;
        trace_rays(&w->scheduler.batches.tracer, ray, &(ray_asker){world_asker(w), any}, &hit, 1);
        hits_finish(w, &hit, !any, ray->scope.ticks_ago);
    }
    return hit;
}

weft_hit weft_raycast(weft_world *w, weft_ray ray) {
    if (!w || !world_in_script(w))
        return cast_at_once(w, __func__, &ray, false);
    weft_hit *answer = (weft_hit *)enqueue_ray(w, __func__, &ray, false);
    if (!answer)
        return miss;
    wait_for_answers(&w->scheduler);
    hits_finish(w, answer, 1, ray.scope.ticks_ago);
    return *answer;
}

__attribute__((noinline)) static bool any_at_once(weft_world *w, const char *call, const weft_ray *ray) {
    return cast_at_once(w, call, ray, true).hit;
}

bool weft_raycast_any(weft_world *w, weft_ray ray) {
    if (!w || !world_in_script(w))
        return any_at_once(w, __func__, &ray);
    const weft_hit *answer = enqueue_ray(w, __func__, &ray, true);
    if (answer)
        wait_for_answers(&w->scheduler);
    return answer && answer->hit;
}

static void show_all(weft_world *w, const weft_ray *rays, size_t count, int deepest) {
    world_show(w, 0);
    for (size_t i = 0; deepest && i < count; i++)
        if (i == 0 || rays[i].scope.ticks_ago != rays[i - 1].scope.ticks_ago)
            world_show(w, rays[i].scope.ticks_ago);
}

static bool cast_many_in_script(scheduler *s, const weft_ray *rays, weft_hit *hits, size_t count) {
    ray_asker asker = {s->running->reference, false};
    uint32_t slot, later;
    const batch *b = batches_add_ray(&s->batches, rays, asker, &slot);
    for (size_t i = 1; b && i < count; i++)
        if (!batches_add_ray(&s->batches, &rays[i], asker, &later))
            b = NULL;
    if (!b)
        return false;
    wait_for_answers(s);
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
    ray_asker askers[ASKERS_AT_ONCE];
    for (size_t i = 0; i < ASKERS_AT_ONCE && i < count; i++)
        askers[i] = (ray_asker){world_asker(w), false};
    for (size_t first = 0; first < count; first += ASKERS_AT_ONCE)
        trace_rays(&w->scheduler.batches.tracer, rays + first, askers, hits + first,
                   count - first < ASKERS_AT_ONCE ? count - first : ASKERS_AT_ONCE);
    w->scheduler.batches.counts.queries += count;
}

/* Without workers, or without memory for the slices, the rays are traced here in one go. */
__attribute__((noinline)) static void cast_many_for_host(weft_world *w, const weft_ray *rays, weft_hit *hits,
                                                         size_t count) {
    const batches *q = &w->scheduler.batches;
    size_t slices = slices_needed(count, q->size);
    if (slices < 2 || !pool_worker_count(q->pool) || !list_reserve(&w->heap, &w->slices, slices)) {
        trace_rays(&q->tracer, rays, NULL, hits, count);
        return;
    }
    slices_submit(q->pool, w->slices.items,
                  &(ray_slice){.tracer = &q->tracer, .rays = rays, .hits = hits, .count = count}, q->size);
    slices_finish(q->pool, w->slices.items, slices);
}

weft_status weft_raycast_many(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count) {
    DEFAULT_FLOAT_MODE;
    int deepest;
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (rays_check(w, rays, hits, count, &deepest))
        return world_refuse_wait(w, __func__);
    if (!world_update_for_query(w, __func__, count ? rays : NULL))
        return weft_last_status();
    if (!count)
        return WEFT_OK;
    bool in_script = world_in_script(w);
    if (in_script)
        wait_for_a_round(&w->scheduler);
    show_all(w, rays, count, deepest);
    if (in_script) {
        if (!cast_many_in_script(&w->scheduler, rays, hits, count))
            return world_out_of_memory(w, __func__);
    } else if (w->scheduler.running) {
        cast_many_in_think(w, rays, hits, count);
    } else {
        cast_many_for_host(w, rays, hits, count);
    }
    hits_finish(w, hits, count, deepest);
    return WEFT_OK;
}
