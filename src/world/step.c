/* The tick. */
#include "world/checks.h"
#include "world/world.h"

weft_status world_adopt_host(weft_world *w, const char *call, weft_status status) {
    if (status != WEFT_ERR_MEMORY)
        table_assign(&w->heap, &w->base->state.motion.current.host, w->host.shapes);
    return status ? world_refuse(w, call) : WEFT_OK;
}

bool world_look_at_host(weft_world *w, const char *call) {
    return world_adopt_host(w, call, host_space_update(&w->host)) != WEFT_ERR_MEMORY;
}

bool world_notice_removals(weft_world *w, const char *call) {
    return !host_space_outdated(&w->host) || world_look_at_host(w, call);
}

weft_status weft_sync(weft_world *w) {
    return world_at_rest(w, __func__) ? world_adopt_host(w, __func__, host_space_scan(&w->host))
                                      : weft_last_status();
}

weft_status weft_sync_shape(weft_world *w, cpShape *shape) {
    if (!world_at_rest(w, __func__))
        return weft_last_status();
    if (!shape)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "shape is NULL");
    if (!w->host.space)
        return world_fail(w, __func__, WEFT_ERR_STATE, "this world has no space");
    return world_adopt_host(w, __func__, host_space_take(&w->host, shape));
}

/* The base reads the host's space. Any other layer meets it as the base did at that tick, if that is known.
 */
static bool meet_host(weft_world *w) {
    heap *h = &w->heap;
    weft_tick now = state_now(world_state(w));
    if (w->current != w->base) {
        const nested_table *seen = (const nested_table *)table_item(&w->host_log, (uint64_t)now);
        if (seen)
            table_assign(h, &world_state(w)->motion.current.host, seen->table);
        return world_notice_removals(w, "weft_step");
    }
    if (!world_look_at_host(w, "weft_step"))
        return false;
    if (!w->host.space || !w->def.history)
        return true;
    if (!heap_ready(h))
        return false;
    table_put(h, &w->host_log, (uint64_t)now, &nested_table_make(h, table_retain(w->host.shapes))->count);
    return forget_outside(h, &w->host_log, now + 1 - w->def.history, now);
}

static bool run_objects(weft_world *w) {
    layer_state *state = world_state(w);
    scheduler *s = &w->scheduler;
    scheduler_wake(s, &state->roster, state->motion.contacts, state_now(state));
    for (weft_object *over; (over = scheduler_run(s));)
        if (!world_destroy_object(w, anchor_of(over)->id))
            s->out_of_memory = true;
    blob_release(&w->heap, &state->effects);
    state->effects = state->emitted;
    state->emitted = NULL;
    return !s->out_of_memory;
}

static bool announce_arrivals(weft_world *w) {
    roster *r = &world_state(w)->roster;
    for (size_t i = 0; i < w->motion.arrivals.count; i++) {
        arrival a = w->motion.arrivals.items[i];
        if (version_find(&r->versions, a.id)->activity == ACTIVITY_NONE)
            continue;
        version *v = scheduler_prepare_letter(&w->scheduler, r, a.id);
        if (!v)
            return false;
        scheduler_deliver(&w->scheduler, r, v,
                          (letter){.kind = WEFT_ARRIVED, .time = a.time, .message.vector = a.point});
    }
    return true;
}

/* A joint that has diverged would only do so again. */
static bool settle_divergence(weft_world *w) {
    const layer_state *state = world_state(w);
    for (size_t i = 0; i < w->rigid.diverged.count; i++) {
        uint64_t id = w->rigid.diverged.items[i];
        bool joint = rigid_joint_find(&state->rigid, id) != NULL;
        scheduler_complain(&w->scheduler, joint ? COMPLAINT_WILD_JOINT : COMPLAINT_WILD_BODY,
                           version_find(&state->roster.versions, id), NULL);
        if (w->scheduler.out_of_memory || (joint && !world_destroy_object(w, id)))
            return false;
    }
    return true;
}

static bool move_bodies(weft_world *w) {
    motion_state *s = &world_state(w)->motion;
    rigid_state *r = &world_state(w)->rigid;
    horizon_note_queries(&w->motion.scale, w->scheduler.batches.counts.queries, s->scenery.moving.count);
    return motion_publish(&w->motion, s) && motion_open_tick(&w->motion, s) &&
           rigid_prepare(&w->rigid, r, s) && motion_advance(&w->motion, s) &&
           rigid_advance(&w->rigid, r, s, w->scheduler.batches.pool) && motion_keep_contacts(&w->motion, s) &&
           announce_arrivals(w) && settle_divergence(w);
}

/* False when memory runs out. */
static bool take_tick(weft_world *w) {
    layer *l = w->current;
    int history = w->def.history;
    /* A layer taken back to before its first step takes that step afresh, with whatever input it has now. */
    bool first = l->views.count <= 1;
    return motion_publish(&w->motion, &l->state.motion) &&
           (!history || !first || layer_remember(&w->heap, l, history)) && run_objects(w) && move_bodies(w) &&
           (!history || layer_remember(&w->heap, l, history));
}

/* Takes the tick in a fork first, unheard, then for real. */
static bool take_tick_twice(weft_world *w, weft_status *verdict) {
    layer *real = w->current, twin = layer_retain(real);
    size_t complaints = w->scheduler.complaints.count;
    w->current = &twin;
    w->quiet = true;
    bool taken = take_tick(w);
    w->current = real;
    w->quiet = false;
    checks_keep_hidden_writes(w, complaints);
    taken = taken && take_tick(w);
    if (taken)
        *verdict = checks_compare_runs(w, &real->state, &twin.state);
    layer_release(&w->heap, &twin);
    return taken;
}

weft_status weft_step(weft_world *w) {
    if (!world_for_host(w, __func__))
        return weft_last_status();
    weft_status verdict = WEFT_OK;
    w->phase = PHASE_STEP;
    checks_audit_writes(w);
    bool taken = meet_host(w) && (w->def.check_replay ? take_tick_twice(w, &verdict) : take_tick(w));
    if (taken)
        checks_audit_writes(w);
    w->phase = PHASE_HOST;
    if (w->scheduler.complaints.count && checks_report_complaints(w))
        verdict = WEFT_ERR_DESYNC;
    if (taken)
        return verdict;
    w->current->broken = true;
    return world_fail(w, __func__, WEFT_ERR_MEMORY,
                      "out of memory; this layer is broken, so drop it, replace it or load over it");
}
