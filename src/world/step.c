/* The tick. take_tick lists its stages in order. */
#include "world/characters.h"
#include "world/checks.h"
#include "world/events.h"
#include "world/world.h"

/* A level's first tick handles every body, and later ticks handle few, so scratch lists are trimmed. That is
 * done seldom, so that a need that comes and goes costs little. */
enum { TICKS_BETWEEN_TRIMS = 256 };

static bool run_objects(weft_world *w) {
    layer_state *state = world_state(w);
    scheduler *s = &w->scheduler;
    scheduler_wake(s, &state->objects, &state->bodies, state->lazy.contacts);
    for (weft_object *over; (over = scheduler_run(s));)
        if (!world_destroy_object(w, handle_slot_of(over)->id))
            s->out_of_memory = true;
    return world_publish_effects(w) && !s->out_of_memory;
}

static void look_ahead_to_arrivals(const weft_world *w, size_t first) {
    uint64_t ids[PREFETCH_BATCH];
    size_t count = batch_of(w->lazy.arrivals.count - first);
    for (size_t i = 0; i < count; i++)
        ids[i] = w->lazy.arrivals.items[first + i].id;
    table_prefetch_items(&world_state(w)->objects.versions, ids, count, 1);
}

static bool announce_arrivals(weft_world *w) {
    object_table *r = &world_state(w)->objects;
    for (size_t i = 0; i < w->lazy.arrivals.count; i++) {
        if (i % PREFETCH_BATCH == 0 && object_table_outgrows_cache(r))
            look_ahead_to_arrivals(w, i);
        arrival a = w->lazy.arrivals.items[i];
        if (version_find(&r->versions, a.id)->activity == ACTIVITY_NONE)
            continue;
        version *v = scheduler_prepare_mail(&w->scheduler, r, a.id);
        if (!v)
            return false;
        scheduler_deliver(&w->scheduler, r, v,
                          &(mail){.kind = WEFT_ARRIVED, .time = a.time, .message.vector = a.point});
    }
    return true;
}

/* A joint that has diverged would only do so again. */
static bool settle_divergence(weft_world *w) {
    const layer_state *state = world_state(w);
    for (size_t i = 0; i < w->rigid.diverged.count; i++) {
        uint64_t id = w->rigid.diverged.items[i];
        bool joint = rigid_joint_find(&state->rigid, id) != NULL;
        scheduler_add_error(&w->scheduler, joint ? STEP_ERROR_DIVERGED_JOINT : STEP_ERROR_DIVERGED_BODY,
                            version_find(&state->objects.versions, id), NULL);
        if (w->scheduler.out_of_memory || (joint && !world_destroy_object(w, id)))
            return false;
    }
    return true;
}

/* False when memory runs out. */
static bool take_tick(weft_world *w) {
    layer *l = w->current;
    layer_state *s = &l->state;
    profiler *p = &w->profiler;
    int history = w->def.history;

    /* Put the host's edits into the trees, so that this tick's queries see them. */
    profiler_enter(p, STAGE_BROAD_PHASE);
    if (!broadphase_update(&w->bodies, &s->bodies))
        return false;

    /* History begins with the world at the start of the first step. A layer that was taken back to before its
     * first step records that again, because its input may have changed. */
    profiler_enter(p, STAGE_HISTORY);
    if (history && l->views.count <= 1 && !layer_remember_start(&w->heap, l, history))
        return false;

    /* Wake the objects that are due, and run them until all of them wait. */
    profiler_enter(p, STAGE_SCRIPTS);
    if (!run_objects(w))
        return false;

    /* Put the scripts' edits into the trees. */
    profiler_enter(p, STAGE_BROAD_PHASE);
    sweep_note_queries(&w->bodies.scale, w->scheduler.batches.counts.queries,
                       s->bodies.broadphase.moving.count);
    if (!broadphase_update(&w->bodies, &s->bodies))
        return false;

    /* Turn the characters' wishes into straight lines, now that the ground's motion is known. */
    profiler_enter(p, STAGE_LAZY);
    if (s->characters.count && !world_launch_characters(w))
        return false;

    /* Predict contacts for the trajectories that changed. */
    if (!lazy_open_tick(&w->lazy, &s->lazy, &s->bodies, w->scheduler.batches.pool))
        return false;

    /* Solve the awake rigid bodies, which gives each a straight line for this tick. */
    if (!rigid_solve(&w->rigid, &s->rigid, &s->bodies, w->scheduler.batches.pool))
        return false;

    /* Move lazy bodies from one predicted contact to the next, and give rigid bodies their impulses. */
    profiler_enter(p, STAGE_LAZY);
    if (!lazy_advance(&w->lazy) || !rigid_follow_lazy(&w->rigid))
        return false;
    lazy_close_tick(&w->lazy);
    if (!store_turn_bodies(&w->bodies, &s->bodies))
        return false;

    /* Put the islands that have come to rest to sleep. */
    profiler_enter(p, STAGE_SOLVER);
    if (!rigid_sleep(&w->rigid))
        return false;

    /* Set the characters down on their ground. */
    profiler_enter(p, STAGE_LAZY);
    if (s->characters.count && !world_settle_characters(w))
        return false;

    /* Keep this tick's events, which objects receive in the next. */
    if (!lazy_keep_contacts(&w->lazy, &s->lazy) || !announce_arrivals(w) || !settle_divergence(w))
        return false;

    /* Keep the result in history. */
    profiler_enter(p, STAGE_HISTORY);
    if (history && !layer_remember(&w->heap, l, history))
        return false;

    profiler_enter(p, STAGE_OTHER);
    return true;
}

/* Takes the tick first in a fork, which reports no errors, and then in the real layer. */
static bool take_tick_twice(weft_world *w, run_comparer *compare, weft_status *verdict) {
    layer *real = w->current, twin = layer_retain(real);
    size_t step_errors = w->scheduler.step_errors.count;
    w->current = &twin;
    w->quiet = true;
    bool taken = take_tick(w);
    w->current = real;
    w->quiet = false;
    checks_keep_hidden_writes(w, step_errors);
    taken = taken && take_tick(w);
    if (taken && compare(&real->state, &twin.state))
        *verdict = world_refuse(w, "weft_step");
    layer_release(&w->heap, &twin);
    return taken;
}

static void finish_profile(weft_world *w) {
    const nanoseconds *spent = w->profiler.spent;
    profiler_enter(&w->profiler, STAGE_OTHER);
    nanoseconds total = 0;
    for (tick_stage stage = 0; stage < STAGE_COUNT; stage++)
        total += spent[stage];
    w->profile = (weft_profile){
        .step = (cpFloat)total / 1e9,
        .scripts = (cpFloat)spent[STAGE_SCRIPTS] / 1e9,
        .broad_phase = (cpFloat)spent[STAGE_BROAD_PHASE] / 1e9,
        .lazy = (cpFloat)spent[STAGE_LAZY] / 1e9,
        .narrow_phase = (cpFloat)spent[STAGE_NARROW_PHASE] / 1e9,
        .solver = (cpFloat)spent[STAGE_SOLVER] / 1e9,
        .history = (cpFloat)spent[STAGE_HISTORY] / 1e9,
        .host_space = (cpFloat)spent[STAGE_HOST_SPACE] / 1e9,
    };
}

weft_status world_step(weft_world *w, const char *call, run_comparer *compare) {
    weft_status verdict = WEFT_OK;
    w->phase = PHASE_STEP;
    profiler_start(&w->profiler);
    checks_audit_writes(w);
    profiler_enter(&w->profiler, STAGE_HOST_SPACE);
    bool taken =
        world_meet_host(w) && (w->def.check_replay ? take_tick_twice(w, compare, &verdict) : take_tick(w));
    if (taken)
        checks_audit_writes(w);
    if (taken && state_now(world_state(w)) % TICKS_BETWEEN_TRIMS == 0) {
        body_context_trim(&w->bodies);
        scheduler_trim(&w->scheduler);
    }
    if (w->profiler.on)
        finish_profile(w);
    w->phase = PHASE_HOST;
    hash_context_end_lending(&w->hashing);
    w->current->cursor = (host_log_cursor){0};
    w->current->broken = !taken;
    if (w->scheduler.step_errors.count && checks_report_step_errors(w))
        verdict = WEFT_ERR_DESYNC;
    if (taken)
        return verdict;
    return world_fail(w, call, WEFT_ERR_MEMORY,
                      "out of memory; this layer is broken, so drop it, replace it or load over it");
}
