/* The calls of weft/scripts.h. */
#include "platform/float_mode.h"
#include "scripts/waiting.h"
#include "world/body_edits.h"

__attribute__((cold, noinline)) static void refuse_wait(weft_world *w, const char *call, const char *name,
                                                        weft_tick ticks) {
    if (!w)
        world_exists(w, call);
    else if (w->in_on_error)
        world_fail(w, call, WEFT_ERR_STATE, "called inside on_error, which cannot wait");
    else if (!world_in_script(w))
        world_fail(w, call, WEFT_ERR_STATE, "called outside a script%s",
                   w->scheduler.running ? "; a think function cannot wait, it returns its next timer" : "");
    else
        world_fail(w, call, WEFT_ERR_ARGUMENT, "%s is %lld; it must be 0 or more", name, (long long)ticks);
    world_count_refused_wait(w);
}

static inline bool may_wait(weft_world *w, const char *call, const char *name, weft_tick ticks) {
    if (w && world_in_script(w) && ticks >= 0)
        return true;
    refuse_wait(w, call, name, ticks);
    return false;
}

void weft_yield(weft_world *w) {
    if (may_wait(w, __func__, "", 0))
        wait_until(&w->scheduler, ACTIVITY_SLEEPING, w->scheduler.now + 1);
}

void weft_sleep(weft_world *w, weft_tick ticks) {
    if (!may_wait(w, __func__, "ticks", ticks))
        return;
    if (ticks)
        wait_until(&w->scheduler, ACTIVITY_SLEEPING, tick_after(w->scheduler.now, ticks));
    else
        count_empty_wait(&w->scheduler);
}

weft_event weft_wait(weft_world *w, weft_tick timeout) {
    if (!may_wait(w, __func__, "timeout", timeout))
        return (weft_event){.kind = WEFT_NO_EVENT};
    return wait_for_event(&w->scheduler, ANY_EVENT, timeout);
}

weft_event weft_wait_for(weft_world *w, unsigned kinds, weft_tick timeout) {
    if (!may_wait(w, __func__, "timeout", timeout))
        return (weft_event){.kind = WEFT_NO_EVENT};
    if (kinds & (ANY_EVENT | WEFT_EVENT_BIT(WEFT_TIMER)))
        return wait_for_event(&w->scheduler, kinds, timeout);
    error_set(WEFT_ERR_ARGUMENT, "kinds is %u, which has no event that a script gets; use WEFT_EVENT_BIT",
              kinds);
    world_refuse_wait(w, __func__);
    return (weft_event){.kind = WEFT_NO_EVENT};
}

weft_event weft_go_to(weft_world *w, cpVect target, cpFloat speed) {
    DEFAULT_FLOAT_MODE;
    if (!may_wait(w, __func__, "", 0) ||
        world_move_to(w, __func__, w->scheduler.running->reference, target, speed)) {
        world_count_refused_wait(w);
        return (weft_event){.kind = WEFT_NO_EVENT};
    }
    const body *b = body_find(&world_bodies(w)->current, w->scheduler.running->id);
    return wait_for_move(&w->scheduler,
                         b->settings.on_bump == WEFT_PUSH ? ACTIVITY_PUSHING : ACTIVITY_WALKING);
}

bool weft_restarted(weft_world *w) {
    return may_wait(w, __func__, "", 0) && w->scheduler.running->restarted;
}

weft_status weft_run_job(weft_world *w, void (*job)(void *data), void *data, size_t size) {
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (!job || (!data && size)) {
        error_set(WEFT_ERR_ARGUMENT, "%s is NULL", job ? "data" : "job");
        return world_refuse_wait(w, __func__);
    }
    if (size > WEFT_MAX_ARRAY_SIZE) {
        error_set(WEFT_ERR_LIMIT, "size is %zu; the limit is %zu", size, WEFT_MAX_ARRAY_SIZE);
        return world_refuse_wait(w, __func__);
    }
    if (!world_in_script(w)) {
        float_mode_run_job(job, data);
        return WEFT_OK;
    }
    return wait_for_job(&w->scheduler, job, data, size) ? WEFT_OK : world_out_of_memory(w, __func__);
}
