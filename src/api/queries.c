/* The calls of weft/queries.h. */
#include "journal/journaled.h"
#include "platform/float_mode.h"
#include "query/distinct_hits.h"
#include "world/rays.h"
#include "world/requests.h"
#include "world/shape_queries.h"

static const weft_hit miss = {.alpha = 1};

/* Not inlined, so that its locals stay out of a waiting script's image. NULL if the ray was refused. */
__attribute__((noinline)) static const weft_hit *enqueue_ray(weft_world *w, const char *call,
                                                             const weft_ray *ray, bool any) {
    DEFAULT_FLOAT_MODE;
    if (ray_check(w, ray)) {
        error_prefix("ray.");
        world_refuse_wait(w, call);
        return NULL;
    }
    const weft_hit *answer = world_enqueue_ray(w, ray, any);
    if (!answer)
        world_out_of_memory(w, call);
    return answer;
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
        world_cast_ray(w, ray, any, &hit);
    }
    return hit;
}

/* The two commonest queries join a journal through these, and not through JOURNAL, whose locals would be in
 * every waiting script's image. */

__attribute__((noinline)) static bool is_replayed_ray(weft_world *w, call_kind kind, const weft_ray *ray) {
    return journal_enter(w, kind, digest_next(0, digest_ray_at(w, ray))) == CALL_REPLAYED;
}

/* found is NULL if the ray was refused, or is replayed. */
__attribute__((noinline)) static weft_hit leave_with_hit(weft_world *w, weft_hit *found) {
    weft_hit replayed = miss, *hit = found ? found : &replayed;
    if (!journal_outcome(w))
        journal_hit(w, hit);
    journal_leave(w, CALL_weft_raycast);
    return *hit;
}

__attribute__((noinline)) static bool leave_with_flag(weft_world *w, bool hit) {
    if (!journal_outcome(w))
        journal_flag(w, &hit);
    journal_leave(w, CALL_weft_raycast_any);
    return hit;
}

weft_hit weft_raycast(weft_world *w, weft_ray ray) {
    if (!w || !world_in_script(w))
        return cast_at_once(w, __func__, &ray, false);
    bool journaled = w->scheduler.journal;
    if (journaled && is_replayed_ray(w, CALL_weft_raycast, &ray))
        return leave_with_hit(w, NULL);
    weft_hit *answer = (weft_hit *)enqueue_ray(w, __func__, &ray, false);
    if (answer) {
        wait_for_answers(&w->scheduler);
        hits_finish(w, answer, 1, ray.scope.ticks_ago);
    }
    if (journaled)
        return leave_with_hit(w, answer);
    return answer ? *answer : miss;
}

__attribute__((noinline)) static bool any_at_once(weft_world *w, const char *call, const weft_ray *ray) {
    return cast_at_once(w, call, ray, true).hit;
}

bool weft_raycast_any(weft_world *w, weft_ray ray) {
    if (!w || !world_in_script(w))
        return any_at_once(w, __func__, &ray);
    bool journaled = w->scheduler.journal;
    if (journaled && is_replayed_ray(w, CALL_weft_raycast_any, &ray))
        return leave_with_flag(w, false);
    const weft_hit *answer = enqueue_ray(w, __func__, &ray, true);
    if (answer)
        wait_for_answers(&w->scheduler);
    bool hit = answer && answer->hit;
    return journaled ? leave_with_flag(w, hit) : hit;
}

weft_status weft_raycast_many(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count) {
    JOURNAL_SURE(status, !rays_check(w, rays, hits, count, &(int){0}), weft_raycast_many,
                 (w, rays, hits, count), (((ray_list){rays, count}), (kept_pointer){hits}),
                 journal_hits(w, hits, count));
    DEFAULT_FLOAT_MODE;
    int deepest;
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (rays_check(w, rays, hits, count, &deepest))
        return world_refuse_wait(w, __func__);
    if (!world_update_for_query(w, __func__, count ? rays : NULL))
        return weft_last_status();
    return !count || world_cast_rays(w, rays, hits, count, deepest) ? WEFT_OK
                                                                    : world_out_of_memory(w, __func__);
}

static weft_status check_path(const weft_world *w, const weft_ray *path, const char *name) {
    return ray_check(w, path) ? error_prefix("%s.", name) : WEFT_OK;
}

static weft_status check_placed(const weft_shape *shape, cpFloat angle) {
    return shape_check(shape) ? error_prefix("shape.") : check_number("angle", angle);
}

static weft_status check_reach(cpFloat max_distance) {
    return max_distance >= 0
               ? WEFT_OK
               : error_set(WEFT_ERR_ARGUMENT, "max_distance is %g; it must be 0 or more", max_distance);
}

static size_t run_query(weft_world *w, const char *call, const shape_query_args *args) {
    if (!args->hits && args->capacity) {
        error_set(WEFT_ERR_ARGUMENT, "hits is NULL, but capacity is %zu", args->capacity);
        world_refuse_wait(w, call);
        return 0;
    }
    return world_update_for_query(w, call, &args->query.path) ? world_query_shapes(w, call, args) : 0;
}

size_t weft_raycast_all(weft_world *w, weft_ray ray, weft_hit *hits, size_t capacity) {
    JOURNAL_AS(count, weft_raycast_all, (w, ray, hits, capacity), (ray, (kept_pointer){hits}, capacity),
               journal_found(w, hits, answer, capacity));
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return 0;
    if (!check_path(w, &ray, "ray"))
        return run_query(w, __func__,
                         &(shape_query_args){.query = {.kind = QUERY_RAY_ALL, .path = ray},
                                             .hits = hits,
                                             .capacity = capacity});
    world_refuse_wait(w, __func__);
    return 0;
}

weft_hit weft_shapecast(weft_world *w, weft_shape shape, cpFloat angle, weft_ray path) {
    JOURNAL(hit, weft_shapecast, w, shape, angle, path);
    DEFAULT_FLOAT_MODE;
    weft_hit hit = {.alpha = 1};
    if (!world_usable(w, __func__))
        return hit;
    if (check_placed(&shape, angle) || check_path(w, &path, "path"))
        world_refuse_wait(w, __func__);
    else
        run_query(w, __func__,
                  &(shape_query_args){{.kind = QUERY_CAST, .path = path}, &shape, angle, &hit, 1});
    return hit;
}

weft_hit weft_nearest(weft_world *w, cpVect point, cpFloat max_distance, weft_scope scope) {
    JOURNAL(hit, weft_nearest, w, point, max_distance, scope);
    DEFAULT_FLOAT_MODE;
    weft_hit hit = {.alpha = 1};
    if (!world_usable(w, __func__))
        return hit;
    shape_query p = {.kind = QUERY_NEAREST, .path = {point, point, max_distance, scope}};
    if (check_reach(max_distance) || check_vector("point", point) || scope_check(w, &scope))
        world_refuse_wait(w, __func__);
    else
        run_query(w, __func__, &(shape_query_args){.query = p, .hits = &hit, .capacity = 1});
    return hit;
}

size_t weft_overlap(weft_world *w, weft_shape shape, cpVect position, cpFloat angle, weft_scope scope,
                    weft_hit *hits, size_t capacity) {
    JOURNAL_AS(count, weft_overlap, (w, shape, position, angle, scope, hits, capacity),
               (shape, position, angle, scope, (kept_pointer){hits}, capacity),
               journal_found(w, hits, answer, capacity));
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return 0;
    shape_query p = {.kind = QUERY_OVERLAP, .path = {position, position, 0, scope}};
    if (!check_placed(&shape, angle) && !check_vector("position", position) && !scope_check(w, &scope))
        return run_query(w, __func__, &(shape_query_args){p, &shape, angle, hits, capacity});
    world_refuse_wait(w, __func__);
    return 0;
}

size_t weft_one_hit_each(weft_hit *hits, size_t count) {
    if (hits || !count)
        return keep_distinct_hits(hits, count, (weft_allocator){0});
    world_fail(NULL, __func__, WEFT_ERR_ARGUMENT, "hits is NULL, but count is %zu", count);
    return 0;
}

weft_request *weft_submit(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count) {
    DEFAULT_FLOAT_MODE;
    int deepest;
    if (!world_for_host(w, __func__))
        return NULL;
    if (rays_check(w, rays, hits, count, &deepest)) {
        world_refuse(w, __func__);
        return NULL;
    }
    if (w->requests.count == w->requests.capacity) {
        world_fail(w, __func__, WEFT_ERR_LIMIT, "%d requests are not finished, which is the limit",
                   WEFT_MAX_REQUESTS);
        return NULL;
    }
    host_log_cursor before = w->current->cursor;
    if (!world_update_for_query(w, __func__, count ? rays : NULL))
        return NULL;
    request *r = request_start(w, rays, hits, count, deepest);
    if (r)
        return handle_of(handles_add(&w->requests, r));
    w->current->cursor = before;
    world_out_of_memory(w, __func__);
    return NULL;
}

static handle_entry *find_request(const weft_world *w, const char *call, const weft_request *handle) {
    if (!world_between_steps(w, call))
        return NULL;
    handle_entry *slot = handles_find(&w->requests, handle, "request");
    if (!slot)
        world_refuse(w, call);
    return slot;
}

bool weft_ready(weft_world *w, const weft_request *handle) {
    DEFAULT_FLOAT_MODE;
    const handle_entry *slot = find_request(w, __func__, handle);
    return slot && request_is_ready(slot->item);
}

weft_status weft_finish(weft_world *w, weft_request *handle) {
    DEFAULT_FLOAT_MODE;
    handle_entry *slot = find_request(w, __func__, handle);
    return slot ? request_finish(w, __func__, slot) : weft_last_status();
}
