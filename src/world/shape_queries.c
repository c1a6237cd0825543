/* The public calls for casts, overlaps, nearest points and all the hits of a ray. */
#include "platform/float_mode.h"
#include "platform/maths.h"
#include "scripts/waiting.h"
#include "world/query_common.h"

/* A query as it was asked, once it has been checked. */
typedef struct question {
    shape_query query;
    const weft_shape *shape; /* NULL for none. */
    cpFloat angle;
    weft_hit *hits;
    size_t capacity;
} question;

/* Answers at once; or, in a script, returns the batch job to wait for. Not inlined, so that the vertices stay
 * out of a waiting script's image. */
__attribute__((noinline)) static const batch_job *pose(weft_world *w, const char *call, question *q,
                                                       size_t *found) {
    cpVect vertices[WEFT_MAX_VERTICES];
    shape_query p = q->query;
    p.asker = world_asker(w);
    if (q->shape) {
        p.shape = shape_place(q->shape, cpvzero, maths_direction(q->angle), vertices);
        p.shape.radius += p.path.radius;
    }
    world_show(w, p.path.scope.ticks_ago);
    batches *queue = &w->scheduler.batches;
    if (!world_in_script(w)) {
        queue->counts.queries += w->phase == PHASE_STEP;
        *found = trace_shape_query(&queue->tracer, &p, q->hits, q->capacity);
        return NULL;
    }
    const broadphase *view = &w->views[p.path.scope.ticks_ago];
    size_t most = view->still.count + view->moving.count + 1;
    const batch_job *e = batches_add_query(queue, &p, q->capacity < most ? q->capacity : most);
    if (!e)
        world_out_of_memory(w, call);
    return e;
}

static size_t ask(weft_world *w, const char *call, question *q) {
    if (!q->hits && q->capacity) {
        error_set(WEFT_ERR_ARGUMENT, "hits is NULL, but capacity is %zu", q->capacity);
        world_refuse_wait(w, call);
        return 0;
    }
    if (!world_update_for_query(w, call, &q->query.path))
        return 0;
    if (world_in_script(w))
        wait_for_a_round(&w->scheduler);
    size_t found = 0;
    const batch_job *e = pose(w, call, q, &found);
    if (e) {
        wait_for_answers(&w->scheduler);
        found = e->found;
    }
    bool single = q->query.kind == QUERY_CAST || q->query.kind == QUERY_NEAREST;
    size_t stored = single ? 1 : found < q->capacity ? found : q->capacity;
    if (e && stored)
        memcpy(q->hits, e->payload, stored * sizeof *q->hits);
    hits_finish(w, q->hits, stored, q->query.path.scope.ticks_ago);
    return found;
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

size_t weft_raycast_all(weft_world *w, weft_ray ray, weft_hit *hits, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return 0;
    if (!check_path(w, &ray, "ray"))
        return ask(
            w, __func__,
            &(question){.query = {.kind = QUERY_RAY_ALL, .path = ray}, .hits = hits, .capacity = capacity});
    world_refuse_wait(w, __func__);
    return 0;
}

weft_hit weft_shapecast(weft_world *w, weft_shape shape, cpFloat angle, weft_ray path) {
    DEFAULT_FLOAT_MODE;
    weft_hit hit = {.alpha = 1};
    if (!world_usable(w, __func__))
        return hit;
    if (check_placed(&shape, angle) || check_path(w, &path, "path"))
        world_refuse_wait(w, __func__);
    else
        ask(w, __func__, &(question){{.kind = QUERY_CAST, .path = path}, &shape, angle, &hit, 1});
    return hit;
}

weft_hit weft_nearest(weft_world *w, cpVect point, cpFloat max_distance, weft_scope scope) {
    DEFAULT_FLOAT_MODE;
    weft_hit hit = {.alpha = 1};
    if (!world_usable(w, __func__))
        return hit;
    shape_query p = {.kind = QUERY_NEAREST, .path = {point, point, max_distance, scope}};
    if (check_reach(max_distance) || check_vector("point", point) || scope_check(w, &scope))
        world_refuse_wait(w, __func__);
    else
        ask(w, __func__, &(question){.query = p, .hits = &hit, .capacity = 1});
    return hit;
}

size_t weft_overlap(weft_world *w, weft_shape shape, cpVect position, cpFloat angle, weft_scope scope,
                    weft_hit *hits, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return 0;
    shape_query p = {.kind = QUERY_OVERLAP, .path = {position, position, 0, scope}};
    if (!check_placed(&shape, angle) && !check_vector("position", position) && !scope_check(w, &scope))
        return ask(w, __func__, &(question){p, &shape, angle, hits, capacity});
    world_refuse_wait(w, __func__);
    return 0;
}
