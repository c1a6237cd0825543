#include "scripts/waiting.h"

#include "objects/types.h"

bool take_event(scheduler *s, unsigned kinds, weft_event *out) {
    version *v = s->running;
    const contact_event *contact = contact_index_peek(&s->contact_index, v->id, kinds);
    const mail *item = v->mailbox ? mailbox_oldest(v, kinds) : NULL;
    if (contact && (!item || contact->time <= item->time)) {
        contact_index_take(&s->contact_index, v->id, contact);
        *out = contact_as_event(contact, contact->pair.a.id != v->id, s->host);
        return true;
    }
    if (!item)
        return false;
    mail_as_event(item, v->reference, out);
    if (mailbox_remove(s->heap, v, out->kind))
        return true;
    s->out_of_memory = true;
    if (s->in_script)
        fiber_exit(&s->stack);
    return false;
}

uint64_t note_filling(scheduler *s, const void *output) {
    for (array_walk walk = {.type = s->running->type}; array_walk_next(&walk);) {
        blob *array = array_at(s->data, walk.offset);
        if ((uintptr_t)output - (uintptr_t)blob_bytes(array) >= blob_size(array))
            continue;
        if (key_map_put(s->heap, &s->filling, (uintptr_t)array, 1))
            return (uintptr_t)array;
        s->out_of_memory = true;
    }
    return 0;
}

void defer_runaway(scheduler *s) {
    s->owes_deferral = false;
    scheduler_add_error(s, STEP_ERROR_RUNAWAY, s->running, NULL);
    wait_until(s, ACTIVITY_SLEEPING, s->now + 1);
}

/* A journal must have the call's answer before the script waits. */
void count_empty_wait(scheduler *s) {
    if (++s->empty_waits < WEFT_MAX_ROUNDS)
        return;
    if (version_has_journal(s->running))
        s->owes_deferral = true;
    else
        defer_runaway(s);
}

_Noreturn void start_again(scheduler *s) {
    s->repeats = true;
    s->owes_deferral = ++s->empty_waits >= WEFT_MAX_ROUNDS;
    fiber_exit(&s->stack);
}

/* Inlined, so that a waiting script's image has one frame for it. */
__attribute__((always_inline)) static inline weft_event take_event_by(scheduler *s, unsigned kinds,
                                                                      weft_tick deadline, bool polls) {
    weft_event event;
    while (!take_event(s, kinds, &event)) {
        if (polls) {
            count_empty_wait(s);
            return (weft_event){.kind = WEFT_NO_EVENT};
        }
        if (s->now >= deadline)
            return plain_event(s, WEFT_TIMER);
        s->running->ignored = ANY_EVENT & ~kinds;
        wait_until(s, ACTIVITY_WAITING, deadline);
        s->running->ignored = 0;
    }
    return event;
}

weft_event wait_for_event(scheduler *s, unsigned kinds, weft_tick timeout) {
    /* Receiving its own mail takes no turn in the FIFO, but it must still count as a round. */
    if (s->wrote_to_itself) {
        s->wrote_to_itself = false;
        if (++s->round >= WEFT_MAX_ROUNDS)
            defer_runaway(s);
    }
    return take_event_by(s, kinds, tick_after(s->now, timeout), !timeout);
}

weft_event finish_wait_for_event(scheduler *s, unsigned kinds) {
    s->running->ignored = 0;
    return take_event_by(s, kinds, s->running->timer, false);
}

weft_event end_of_move(scheduler *s, weft_tick started) {
    weft_event event;
    while (!take_event(s, s->now > started ? version_awaited(s->running) : MOVE_RESULTS, &event))
        wait_until(s, s->running->activity, WEFT_FOREVER);
    s->running->activity = ACTIVITY_SLEEPING;
    return event;
}
