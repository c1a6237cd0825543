/* The public calls for rays that the host does not wait for. A request retains the trees that it reads, so
 * the world copies what it changes meanwhile. */
#include "platform/float_mode.h"
#include "world/query_common.h"

typedef struct request {
    size_t bytes;
    tracer tracer;
    broadphase *views;
    size_t view_count;
    weft_hit *hits;
    size_t ray_count, slice_count;
    bool outdated;      /* It may have been asked of shapes that the host had removed already. */
    uint64_t removals;  /* The host's, when it was asked. */
    ray_slice slices[]; /* Then the views, then the rays. */
} request;

static request *make_request(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count, int deepest) {
    const batches *q = &w->scheduler.batches;
    size_t slice_count = slices_needed(count, q->size), view_count = (size_t)deepest + 1;
    size_t bytes = sizeof(request) + slice_count * sizeof(ray_slice) + view_count * sizeof(broadphase) +
                   count * sizeof(weft_ray);
    bytes = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    request *r = try_alloc(&w->heap, bytes);
    if (!r)
        return NULL;
    broadphase *views = (broadphase *)(r->slices + slice_count);
    bool outdated = deepest || world_state(w)->bodies.in_trees.host.root != w->host.shapes.root;
    *r = (request){bytes, q->tracer, views, view_count, hits, count, slice_count, outdated, w->host.removals};
    r->tracer.views = views;
    for (int ticks_ago = 0; ticks_ago <= deepest; ticks_ago++)
        views[ticks_ago] = broadphase_retain(layer_view(w->current, ticks_ago));
    ray_slice whole = {.tracer = &r->tracer, .hits = hits, .count = count};
    if (count)
        whole.rays = memcpy(views + view_count, rays, count * sizeof *rays);
    slices_submit(q->pool, r->slices, &whole, q->size);
    if (pool_worker_count(q->pool))
        pool_wake(q->pool);
    else
        slices_finish(q->pool, r->slices, slice_count);
    return r;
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
    request *r = make_request(w, rays, hits, count, deepest);
    if (r)
        return handle_of(handles_add(&w->requests, r));
    w->current->cursor = before;
    world_out_of_memory(w, __func__);
    return NULL;
}

static handle_entry *find_request(const weft_world *w, const char *call, const weft_request *handle) {
    if (!world_at_rest(w, call))
        return NULL;
    handle_entry *slot = handles_find(&w->requests, handle, "request");
    if (!slot)
        world_refuse(w, call);
    return slot;
}

bool weft_ready(weft_world *w, const weft_request *handle) {
    DEFAULT_FLOAT_MODE;
    const handle_entry *slot = find_request(w, __func__, handle);
    const request *r = slot ? slot->item : NULL;
    for (size_t left = r ? r->slice_count : 0; left > 0; left--) {
        if (!pool_done(&r->slices[left - 1].task)) {
            pool_wake(w->scheduler.batches.pool);
            return false;
        }
    }
    return r != NULL;
}

static void end_request(weft_world *w, handle_entry *slot) {
    request *r = slot->item;
    for (size_t i = 0; i < r->view_count; i++)
        broadphase_release(&w->heap, &r->views[i]);
    heap_free(&w->heap, r, r->bytes);
    handles_remove(&w->requests, slot);
}

weft_status weft_finish(weft_world *w, weft_request *handle) {
    DEFAULT_FLOAT_MODE;
    handle_entry *slot = find_request(w, __func__, handle);
    if (!slot)
        return weft_last_status();
    request *r = slot->item;
    slices_finish(w->scheduler.batches.pool, r->slices, r->slice_count);
    if (!world_notice_removals(w, __func__)) {
        /* Any of the host's shapes may have been freed. Another call names those that are left. */
        for (size_t i = 0; i < r->ray_count; i++)
            r->hits[i].shape = NULL;
        r->outdated = true;
        return WEFT_ERR_MEMORY;
    }
    if (r->outdated || r->removals != w->host.removals)
        hits_forget_removed(w, r->hits, r->ray_count);
    end_request(w, slot);
    return WEFT_OK;
}

void world_settle_requests(weft_world *w, bool end_them) {
    for (size_t i = 0; w->requests.count && i < w->requests.capacity; i++) {
        request *r = w->requests.slots[i].item;
        if (!r)
            continue;
        slices_finish(w->scheduler.batches.pool, r->slices, r->slice_count);
        if (end_them)
            end_request(w, &w->requests.slots[i]);
    }
}
