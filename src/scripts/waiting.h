/* The scheduler's calls for the object that is running. All but the first two must be called by a script, on
 * its own stack. */
#ifndef WEFT_SCRIPTS_WAITING_H
#define WEFT_SCRIPTS_WAITING_H

#include "scripts/scheduler.h"

/* STARTED or TIMER. */
static inline weft_event plain_event(const scheduler *s, weft_event_kind kind) {
    return (weft_event){.kind = kind, .object = s->running->reference, .time = s->timer_event.time};
}

/* Takes the object's oldest event of these kinds. False if there is none. If memory runs out, it breaks the
 * layer, and in a script it does not return. */
bool take_event(scheduler *s, unsigned kinds, weft_event *out);

static inline void wait_until(scheduler *s, activity what, weft_tick timer) {
    s->running->activity = (uint8_t)what;
    s->running->timer = timer;
    fiber_suspend(&s->stack);
}

weft_event wait_for_event(scheduler *s, unsigned kinds, weft_tick timeout);
/* The rest of that, for a loaded script that has just woken in it. */
weft_event finish_wait_for_event(scheduler *s, unsigned kinds);
/* For a script that has woken during its move. In the tick in which that started, the contacts are older than
 * the move. */
weft_event end_of_move(scheduler *s, weft_tick started);

/* what is ACTIVITY_WALKING or ACTIVITY_PUSHING. */
static inline weft_event wait_for_move(scheduler *s, activity what) {
    weft_tick started = s->now;
    wait_until(s, what, WEFT_FOREVER);
    return end_of_move(s, started);
}

/* weft_repeat. */
_Noreturn void start_again(scheduler *s);
/* Records an error for the script, and suspends it until the next tick. */
void defer_runaway(scheduler *s);

/* Counts a call that could have waited, but returned at once. Otherwise a loop of such calls would never end
 * the tick. It must be the call's last act. */
void count_empty_wait(scheduler *s);

/* Call it before asking a query or a job, and before looking up anything of this tick for one. */
static inline void wait_for_a_round(scheduler *s) {
    if (s->round + 1 >= WEFT_MAX_ROUNDS)
        defer_runaway(s);
}

/* Waits until all the script's queries and jobs are answered. */
static inline void wait_for_answers(scheduler *s) {
    s->awaited = s->batches.newest;
    fiber_suspend(&s->stack);
}

/* Lists the script's own array that holds this address, if one does, in s->filling. Returns its key, or 0. */
uint64_t note_filling(scheduler *s, const void *output);

/* wait_for_answers, for a call that then writes them to output. */
static inline void wait_to_fill(scheduler *s, const void *output) {
    uint64_t array = fiber_stack_holds(&s->stack, output) ? 0 : note_filling(s, output);
    wait_for_answers(s);
    if (array)
        key_map_remove(&s->filling, array);
}

/* Has a worker run job on a copy of data, and copies the result back. False when memory runs out. */
static inline bool wait_for_job(scheduler *s, void (*job)(void *data), void *data, size_t size) {
    wait_for_a_round(s);
    const batch_job *queued = batches_add_job(&s->batches, job, data, size);
    if (!queued)
        return false;
    wait_to_fill(s, data);
    if (size)
        memcpy(data, queued->payload, size);
    return true;
}

#endif
