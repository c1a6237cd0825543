#include "world/requests.h"

struct request {
    size_t bytes;
    tracer tracer;
    broadphase *views;
    size_t view_count;
    weft_hit *hits;
    size_t ray_count, slice_count;
    bool outdated;      /* It may have been asked of shapes that the host had removed already. */
    uint64_t removals;  /* The host's, when it was asked. */
    ray_slice slices[]; /* Then the views, then the rays. */
};

request *request_start(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count, int deepest) {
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

static void end_request(weft_world *w, handle_entry *slot) {
    request *r = slot->item;
    for (size_t i = 0; i < r->view_count; i++)
        broadphase_release(&w->heap, &r->views[i]);
    heap_free(&w->heap, r, r->bytes);
    handles_remove(&w->requests, slot);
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

bool request_is_ready(weft_world *w, request *r) {
    for (size_t left = r->slice_count; left > 0; left--) {
        if (!pool_done(&r->slices[left - 1].task)) {
            pool_wake(w->scheduler.batches.pool);
            return false;
        }
    }
    return true;
}

weft_status request_finish(weft_world *w, const char *call, handle_entry *slot) {
    request *r = slot->item;
    slices_finish(w->scheduler.batches.pool, r->slices, r->slice_count);
    if (!world_notice_removals(w, call)) {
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
