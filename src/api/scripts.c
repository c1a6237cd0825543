/* The calls of weft/scripts.h. */
#include "journal/journaled.h"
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

static bool has_event_kinds(unsigned kinds) {
    return kinds & (ANY_EVENT | WEFT_EVENT_BIT(WEFT_TIMER));
}

/* These waits outlast a step, so a load can leave a script in the middle of one. They have the lines of
 * JOURNAL written out, with the case of CALL_RESUMED. They are not inlined, so that other scripts' images
 * stay small. */

__attribute__((noinline)) static void journaled_yield(weft_world *w) {
    if (journal_enter(w, CALL_weft_yield, 0) == CALL_LIVE)
        wait_until(&w->scheduler, ACTIVITY_SLEEPING, w->scheduler.now + 1);
    journal_leave(w, CALL_weft_yield);
}

__attribute__((noinline)) static void journaled_sleep(weft_world *w, weft_tick ticks) {
    if (journal_enter(w, CALL_weft_sleep, digest_next(0, (uint64_t)ticks)) == CALL_LIVE)
        weft_sleep(w, ticks);
    journal_outcome(w);
    journal_leave(w, CALL_weft_sleep);
}

/* `kinds` has every kind of event that the call can give. */
__attribute__((noinline)) static weft_event leave_with_event(weft_world *w, call_kind call, weft_event *event,
                                                             unsigned kinds) {
    if (!journal_outcome(w)) {
        journal_event(w, event);
        expect_answer(w, kinds & WEFT_EVENT_BIT(event->kind), "the event is of another kind");
        expect_answer(w, !event->kind || event->object == w->scheduler.running->reference,
                      "the event is another's");
    }
    journal_leave(w, call);
    return *event;
}

__attribute__((noinline)) static weft_event journaled_wait(weft_world *w, call_kind call, unsigned kinds,
                                                           weft_tick timeout) {
    weft_event event = {.kind = WEFT_NO_EVENT};
    call_mode mode = journal_enter(w, call, digest_next(digest_next(0, kinds), (uint64_t)timeout));
    if (mode == CALL_REPLAYED && journal_outcome(w))
        replay_judge_failure(&w->scheduler, timeout >= 0 && has_event_kinds(kinds));
    if (mode == CALL_RESUMED && w->scheduler.running->activity == ACTIVITY_WAITING)
        event = finish_wait_for_event(&w->scheduler, kinds);
    else if (mode != CALL_REPLAYED)
        event = call == CALL_weft_wait ? weft_wait(w, timeout) : weft_wait_for(w, kinds, timeout);
    return leave_with_event(w, call, &event,
                            (kinds & ANY_EVENT) | WEFT_EVENT_BIT(timeout ? WEFT_TIMER : WEFT_NO_EVENT));
}

__attribute__((noinline)) static weft_event journaled_go_to(weft_world *w, cpVect target, cpFloat speed) {
    weft_event event = {.kind = WEFT_NO_EVENT};
    call_mode mode =
        journal_enter(w, CALL_weft_go_to, digest_next(digest_vector(w, target), digest_number(w, speed)));
    if (mode == CALL_RESUMED && w->scheduler.running->activity > ACTIVITY_WAITING)
        event = end_of_move(&w->scheduler, w->scheduler.now - 1);
    else if (mode != CALL_REPLAYED)
        event = weft_go_to(w, target, speed);
    return leave_with_event(w, CALL_weft_go_to, &event, MOVE_RESULTS | WEFT_EVENT_BIT(WEFT_BUMP));
}

void weft_yield(weft_world *w) {
    if (world_journals(w))
        journaled_yield(w);
    else if (may_wait(w, __func__, "", 0))
        wait_until(&w->scheduler, ACTIVITY_SLEEPING, w->scheduler.now + 1);
}

void weft_sleep(weft_world *w, weft_tick ticks) {
    if (world_journals(w)) {
        journaled_sleep(w, ticks);
        return;
    }
    if (!may_wait(w, __func__, "ticks", ticks))
        return;
    if (ticks)
        wait_until(&w->scheduler, ACTIVITY_SLEEPING, tick_after(w->scheduler.now, ticks));
    else
        count_empty_wait(&w->scheduler);
}

weft_event weft_wait(weft_world *w, weft_tick timeout) {
    if (world_journals(w))
        return journaled_wait(w, CALL_weft_wait, ANY_EVENT, timeout);
    if (!may_wait(w, __func__, "timeout", timeout))
        return (weft_event){.kind = WEFT_NO_EVENT};
    return wait_for_event(&w->scheduler, ANY_EVENT, timeout);
}

weft_event weft_wait_for(weft_world *w, unsigned kinds, weft_tick timeout) {
    if (world_journals(w))
        return journaled_wait(w, CALL_weft_wait_for, kinds, timeout);
    if (!may_wait(w, __func__, "timeout", timeout))
        return (weft_event){.kind = WEFT_NO_EVENT};
    if (has_event_kinds(kinds))
        return wait_for_event(&w->scheduler, kinds, timeout);
    error_set(WEFT_ERR_ARGUMENT, "kinds is %u, which has no event that a script gets; use WEFT_EVENT_BIT",
              kinds);
    world_refuse_wait(w, __func__);
    return (weft_event){.kind = WEFT_NO_EVENT};
}

/* Not inlined, so that a walking script's image has none of this. ACTIVITY_NONE if the move was refused. */
__attribute__((noinline)) static activity start_walk(weft_world *w, const char *call, cpVect target,
                                                     cpFloat speed) {
    DEFAULT_FLOAT_MODE;
    if (!may_wait(w, call, "", 0) || world_move_to(w, call, w->scheduler.running->reference, target, speed)) {
        world_count_refused_wait(w);
        return ACTIVITY_NONE;
    }
    const body *b = store_state(world_bodies(w), w->scheduler.running->id)->body;
    return b->settings.on_bump == WEFT_PUSH ? ACTIVITY_PUSHING : ACTIVITY_WALKING;
}

weft_event weft_go_to(weft_world *w, cpVect target, cpFloat speed) {
    if (world_journals(w))
        return journaled_go_to(w, target, speed);
    activity what = start_walk(w, __func__, target, speed);
    return what ? wait_for_move(&w->scheduler, what) : (weft_event){.kind = WEFT_NO_EVENT};
}

bool weft_restarted(weft_world *w) {
    return may_wait(w, __func__, "", 0) && w->scheduler.running->restarted;
}

void weft_repeat(weft_world *w) {
    if (!may_wait(w, __func__, "", 0))
        return;
    if (w->scheduler.replay)
        replay_stray(&w->scheduler, "it calls weft_repeat before its journal ends");
    start_again(&w->scheduler);
}

weft_status weft_remember(weft_world *w, void *bytes, size_t size) {
    JOURNAL_SURE(status, bytes || !size, weft_remember, (w, bytes, size), (bytes != NULL, size),
                 journal_bytes(w, bytes, size));
    if (!world_usable(w, __func__))
        return weft_last_status();
    return bytes || !size
               ? WEFT_OK
               : world_fail(w, __func__, WEFT_ERR_ARGUMENT, "bytes is NULL, but size is %zu", size);
}

weft_status weft_run_job(weft_world *w, void (*job)(void *data), void *data, size_t size) {
    JOURNAL_SURE(status, job && (data || !size) && size <= WEFT_MAX_ARRAY_SIZE, weft_run_job,
                 (w, job, data, size), ((bool)job, (kept_pointer){data}, size),
                 journal_job(w, job, data, size));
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
