#include "scripts/waiting.h"

static bool take_older(scheduler *s, contact_index_entry *entry, const mail *item, weft_event *out) {
    version *v = s->running;
    if (entry && (!item || entry->contact_event->time <= item->time)) {
        entry->taken = true;
        *out = contact_as_event(entry->contact_event, entry->contact_event->pair.a.id != v->id, s->host);
    } else if (item) {
        mail_as_event(item, v->reference, out);
        mailbox_remove(s->heap, v, item);
    }
    return entry || item;
}

bool take_event(scheduler *s, bool mail_too, weft_event *out) {
    const version *v = s->running;
    return take_older(s, contact_index_peek(&s->contact_index, v->id, WEFT_NO_EVENT),
                      mail_too && v->mailbox ? mailbox_at(v, 0) : NULL, out);
}

void defer_runaway(scheduler *s) {
    scheduler_add_error(s, STEP_ERROR_RUNAWAY, s->running, NULL);
    wait_until(s, ACTIVITY_SLEEPING, s->now + 1);
}

void count_empty_wait(scheduler *s) {
    if (++s->empty_waits >= WEFT_MAX_ROUNDS)
        defer_runaway(s);
}

weft_event wait_for_event(scheduler *s, weft_tick timeout) {
    /* Receiving its own mail takes no turn in the FIFO, but it must still count as a round. */
    if (s->wrote_to_itself) {
        s->wrote_to_itself = false;
        if (++s->round >= WEFT_MAX_ROUNDS)
            defer_runaway(s);
    }
    weft_tick deadline = tick_after(s->now, timeout);
    weft_event event;
    while (!take_event(s, true, &event)) {
        if (!timeout) {
            count_empty_wait(s);
            return (weft_event){.kind = WEFT_NO_EVENT};
        }
        if (s->now >= deadline)
            return plain_event(s, WEFT_TIMER);
        wait_until(s, ACTIVITY_WAITING, deadline);
    }
    return event;
}

/* In the tick in which a move starts, the contacts are older than the move, so bumps_too is false. */
static bool take_move_result(scheduler *s, bool bumps_too, weft_event *out) {
    version *v = s->running;
    const mail *result = mailbox_move_result(v);
    if (result && result != mailbox_at(v, 0) && !mailbox_prepare(s->heap, v, 0)) {
        s->out_of_memory = true;
        fiber_exit(&s->stack);
    }
    return take_older(s, bumps_too ? contact_index_peek(&s->contact_index, v->id, WEFT_BUMP) : NULL,
                      mailbox_move_result(v), out);
}

weft_event wait_for_move(scheduler *s, activity what) {
    weft_tick started = s->now;
    weft_event event;
    do
        wait_until(s, what, WEFT_FOREVER);
    while (!take_move_result(s, what == ACTIVITY_WALKING && s->now > started, &event));
    s->running->activity = ACTIVITY_SLEEPING;
    return event;
}
