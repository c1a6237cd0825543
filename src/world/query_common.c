#include "world/query_common.h"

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

enum { MOST_SHARES = 16, RAYS_TO_SHARE = 1024 };

typedef struct ray_share {
    _Alignas(CACHE_LINE) pool_task task;
    const weft_world *world;
    const weft_ray *first, *end;
    bool plain; /* And of the present. */
} ray_share;

static void check_share(pool_task *task) {
    ray_share *share = (ray_share *)task;
    const weft_ray *ray = share->first;
    while (ray < share->end && ray_is_plain(share->world, ray) && !ray->scope.ticks_ago)
        ray++;
    share->plain = ray == share->end;
}

/* All must be checked before any hit is written. Alone, the logic thread would take so long over it that
 * the workers went to sleep. Not inlined, to keep its frame off scripts' stacks. */
__attribute__((noinline)) static bool workers_find_plain(const weft_world *w, const weft_ray *rays,
                                                         size_t count) {
    pool *workers = w->scheduler.batches.pool;
    ray_share shares[MOST_SHARES];
    for (size_t i = 0; i < MOST_SHARES; i++) {
        shares[i] = (ray_share){.task.run = check_share,
                                .world = w,
                                .first = rays + count * i / MOST_SHARES,
                                .end = rays + count * (i + 1) / MOST_SHARES};
        pool_submit(workers, &shares[i].task);
    }
    bool plain = true;
    for (size_t i = 0; i < MOST_SHARES; i++) {
        pool_finish(workers, &shares[i].task);
        plain &= shares[i].plain;
    }
    return plain;
}

weft_status rays_check(const weft_world *w, const weft_ray *rays, const weft_hit *hits, size_t count,
                       int *deepest) {
    *deepest = 0;
    if (count && (!rays || !hits))
        return error_set(WEFT_ERR_ARGUMENT, "%s is NULL, but count is %zu", rays ? "hits" : "rays", count);
    if (count > WEFT_MAX_RAYS)
        return error_set(WEFT_ERR_LIMIT, "count is %zu; the limit is %d", count, WEFT_MAX_RAYS);
    if (count >= RAYS_TO_SHARE && w->phase == PHASE_HOST && !w->requests.count &&
        pool_worker_count(w->scheduler.batches.pool) && workers_find_plain(w, rays, count))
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
