/* Casting rays that have been checked. With `any`, a cast finds only whether the ray hits. */
#ifndef WEFT_WORLD_RAYS_H
#define WEFT_WORLD_RAYS_H

#include "scripts/waiting.h"
#include "workers/parallel_for.h"
#include "world/query_common.h"

/* The host's rays are traced where they lie. Only a script's rays must be copied into batches. */
typedef struct host_rays {
    const tracer *tracer;
    const weft_ray *rays;
    weft_hit *hits;
} host_rays;

/* The loop that traces the host's rays, a batch at a time. Without workers the loop has one piece. */
parallel_loop host_rays_loop(const weft_world *w, host_rays *all, size_t count);

/* In a script. Returns where the answer will be after wait_for_answers, or NULL when memory runs out. */
static inline const weft_hit *world_enqueue_ray(weft_world *w, const weft_ray *ray, bool any) {
    scheduler *s = &w->scheduler;
    wait_for_a_round(s);
    world_select_view(w, ray->scope.ticks_ago);
    uint32_t slot;
    const batch *b = batches_add_ray(&s->batches, ray, (ray_caller){s->running->reference, any}, &slot);
    return b ? &b->hits[slot] : NULL;
}

/* Outside a script: answers at once. */
static inline void world_cast_ray(weft_world *w, const weft_ray *ray, bool any, weft_hit *hit) {
    world_select_view(w, ray->scope.ticks_ago);
    w->scheduler.batches.counts.queries += w->phase == PHASE_STEP;
    trace_rays(&w->scheduler.batches.tracer, ray, &(ray_caller){world_caller(w), any}, hit, 1);
    hits_finish(w, hit, !any, ray->scope.ticks_ago);
}

/* For any caller. count is not 0, and deepest is the greatest ticks_ago. False when memory runs out. */
bool world_cast_rays(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count, int deepest);

#endif
