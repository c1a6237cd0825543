#include "world/requests.h"

#include "world/rays.h"

struct request {
    parallel_team team;
    size_t bytes;
    tracer tracer;
    host_rays rays;
    size_t ray_count, view_count;
    bool outdated;      /* The views may hold shapes that the host had removed already. */
    uint64_t removals;  /* host_space.removals, as the request started. */
    broadphase views[]; /* The copy of the rays follows the views. */
};

request *request_start(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count, int deepest) {
    const batches *q = &w->scheduler.batches;
    size_t view_count = (size_t)deepest + 1;
    size_t bytes =
        round_up_to_lines(sizeof(request) + view_count * sizeof(broadphase) + count * sizeof *rays);
    request *r = try_alloc(&w->heap, bytes);
    if (!r)
        return NULL;
    r->bytes = bytes;
    r->tracer = q->tracer;
    r->tracer.views = r->views;
    r->rays = (host_rays){&r->tracer,
                          count ? memcpy(r->views + view_count, rays, count * sizeof *rays) : NULL, hits};
    r->ray_count = count;
    r->view_count = view_count;
    r->outdated = deepest || world_state(w)->bodies.in_trees.host.root != w->host.shapes.root;
    r->removals = w->host.removals;
    for (int ticks_ago = 0; ticks_ago <= deepest; ticks_ago++)
        r->views[ticks_ago] = broadphase_retain(layer_view(w->current, ticks_ago));
    parallel_begin(&r->team, q->pool, host_rays_loop(w, &r->rays, count));
    if (!pool_worker_count(q->pool))
        parallel_finish(&r->team);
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
        parallel_finish(&r->team);
        if (end_them)
            end_request(w, &w->requests.slots[i]);
    }
}

bool request_is_ready(request *r) {
    return parallel_done(&r->team);
}

weft_status request_finish(weft_world *w, const char *call, handle_entry *slot) {
    request *r = slot->item;
    parallel_finish(&r->team);
    if (!world_notice_removals(w, call)) {
        /* Any of the host's shapes may have been freed. Calling again fills in those that are left. */
        for (size_t i = 0; i < r->ray_count; i++)
            r->rays.hits[i].shape = NULL;
        r->outdated = true;
        return WEFT_ERR_MEMORY;
    }
    if (r->outdated || r->removals != w->host.removals)
        hits_forget_removed(w, r->rays.hits, r->ray_count);
    end_request(w, slot);
    return WEFT_OK;
}
