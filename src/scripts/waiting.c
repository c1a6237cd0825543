#include "scripts/waiting.h"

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

void defer_runaway(scheduler *s) {
    scheduler_add_error(s, STEP_ERROR_RUNAWAY, s->running, NULL);
    wait_until(s, ACTIVITY_SLEEPING, s->now + 1);
}

void count_empty_wait(scheduler *s) {
    if (++s->empty_waits >= WEFT_MAX_ROUNDS)
        defer_runaway(s);
}

weft_event wait_for_event(scheduler *s, unsigned kinds, weft_tick timeout) {
    /* Receiving its own mail takes no turn in the FIFO, but it must still count as a round. */
    if (s->wrote_to_itself) {
        s->wrote_to_itself = false;
        if (++s->round >= WEFT_MAX_ROUNDS)
            defer_runaway(s);
    }
    weft_tick deadline = tick_after(s->now, timeout);
    weft_event event;
    while (!take_event(s, kinds, &event)) {
        if (!timeout) {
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

/* In the tick in which a move starts, the contacts are older than the move. */
weft_event wait_for_move(scheduler *s, activity what) {
    weft_tick started = s->now;
    weft_event event;
    do
        wait_until(s, what, WEFT_FOREVER);
    while (!take_event(s, s->now > started ? version_awaited(s->running) : MOVE_RESULTS, &event));
    s->running->activity = ACTIVITY_SLEEPING;
    return event;
}
