#include "world/query_common.h"

#include "workers/parallel_for.h"

weft_status scope_check(const weft_world *w, const weft_scope *scope) {
    if (scope->ticks_ago < 0 || scope->ticks_ago > w->def.history)
        return error_set(WEFT_ERR_ARGUMENT,
                         "scope.ticks_ago is %d; it must be from 0 to the world's history, %d",
                         scope->ticks_ago, w->def.history);
    return reference_check(w, scope->ignore, "scope.ignore");
}

weft_status ray_explain(const weft_world *w, const weft_ray *ray) {
    if (check_vector("from", ray->from) || check_vector("to", ray->to) || check_size("radius", ray->radius))
        return weft_last_status();
    return scope_check(w, &ray->scope);
}

enum { FEWEST_RAYS_FOR_WORKERS = 1024, RAYS_CHECKED_AT_ONCE = 256 };

typedef struct ray_checks {
    const weft_world *world;
    const weft_ray *rays;
    atomic_bool doubtful; /* A ray is not plain, or asks about the past. */
} ray_checks;

static void check_rays(void *context, uint32_t first, uint32_t end) {
    ray_checks *checks = context;
    for (const weft_ray *ray = checks->rays + first; ray < checks->rays + end; ray++) {
        if (!ray_is_plain(checks->world, ray) || ray->scope.ticks_ago) {
            atomic_store_explicit(&checks->doubtful, true, memory_order_relaxed);
            return;
        }
    }
}

/* Every ray must be checked before any hit is written. If the logic thread did that alone, the workers would
 * go to sleep meanwhile. */
static bool all_are_plain_and_present(const weft_world *w, const weft_ray *rays, size_t count) {
    ray_checks checks = {.world = w, .rays = rays};
    parallel_for(w->scheduler.batches.pool,
                 (parallel_loop){check_rays, &checks, 0, (uint32_t)count, RAYS_CHECKED_AT_ONCE});
    return !atomic_load_explicit(&checks.doubtful, memory_order_relaxed);
}

weft_status rays_check(const weft_world *w, const weft_ray *rays, const weft_hit *hits, size_t count,
                       int *deepest) {
    *deepest = 0;
    if (count && (!rays || !hits))
        return error_set(WEFT_ERR_ARGUMENT, "%s is NULL, but count is %zu", rays ? "hits" : "rays", count);
    if (count > WEFT_MAX_RAYS)
        return error_set(WEFT_ERR_LIMIT, "count is %zu; the limit is %d", count, WEFT_MAX_RAYS);
    if (count >= FEWEST_RAYS_FOR_WORKERS && w->phase == PHASE_HOST &&
        all_are_plain_and_present(w, rays, count))
        return WEFT_OK;
    for (size_t i = 0; i < count; i++) {
        if (ray_check(w, &rays[i]))
            return error_prefix("rays[%zu].", i);
        if (rays[i].scope.ticks_ago > *deepest)
            *deepest = rays[i].scope.ticks_ago;
    }
    return WEFT_OK;
}

void hits_forget_removed(const weft_world *w, weft_hit *hits, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (hits[i].id >= WEFT_HOST_ID)
            hits[i].shape = host_space_shape(&w->host, hits[i].id);
}
