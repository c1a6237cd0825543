#include "world/shape_queries.h"

#include "platform/maths.h"
#include "scripts/waiting.h"

/* Answers at once; or, in a script, returns the batch job to wait for. Not inlined, so that the vertices stay
 * out of a waiting script's image. */
__attribute__((noinline)) static const batch_job *start_query(weft_world *w, const char *call,
                                                              const shape_query_args *q, size_t *found) {
    cpVect vertices[WEFT_MAX_VERTICES];
    shape_query p = q->query;
    p.caller = world_caller(w);
    if (q->shape) {
        p.shape = shape_place(q->shape, cpvzero, maths_direction(q->angle), vertices);
        p.shape.radius += p.path.radius;
    }
    world_select_view(w, p.path.scope.ticks_ago);
    batches *queue = &w->scheduler.batches;
    if (!world_in_script(w)) {
        queue->counts.queries += w->phase == PHASE_STEP;
        *found = trace_shape_query(&queue->tracer, &p, q->hits, q->capacity);
        return NULL;
    }
    const broadphase *view = &w->views[p.path.scope.ticks_ago];
    size_t most = view->still.count + view->moving.count + view->awake.count + 1;
    const batch_job *e = batches_add_query(queue, &p, q->capacity < most ? q->capacity : most);
    if (!e)
        world_out_of_memory(w, call);
    return e;
}

size_t world_query_shapes(weft_world *w, const char *call, const shape_query_args *q) {
    if (world_in_script(w))
        wait_for_a_round(&w->scheduler);
    size_t found = 0;
    const batch_job *e = start_query(w, call, q, &found);
    if (e) {
        wait_to_fill(&w->scheduler, q->hits);
        found = e->found;
    }
    bool single = q->query.kind == QUERY_CAST || q->query.kind == QUERY_NEAREST;
    size_t stored = single ? 1 : found < q->capacity ? found : q->capacity;
    if (e && stored)
        memcpy(q->hits, e->payload, stored * sizeof *q->hits);
    hits_finish(w, q->hits, stored, q->query.path.scope.ticks_ago);
    return found;
}
