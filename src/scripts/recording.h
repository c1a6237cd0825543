/* Adding to the journal of the script that runs. src/journal decides what each call adds.
 *
 * A journal that passes its limit is reported and dropped, and then nothing more is added. When memory runs
 * out these calls break the layer, and do not return. */
#ifndef WEFT_SCRIPTS_RECORDING_H
#define WEFT_SCRIPTS_RECORDING_H

#include "scripts/scheduler.h"

/* The wait that puts a runaway off until the next tick, after a call that is over. */
enum { CALL_DEFERRAL = FIRST_WAITING_CALL };

static inline journal *running_journal(const scheduler *s) {
    return version_journal(s->running);
}

journal_cell *recording_grow(scheduler *s, size_t cells);

/* Room for a record of up to so many cells, its head included. NULL if there is no journal. */
static inline journal_cell *recording_room(scheduler *s, journal *j, size_t cells) {
    return cells <= j->room ? journal_end(j) : recording_grow(s, cells);
}

void record_bytes(scheduler *s, record_kind kind, uint32_t value, const void *bytes, size_t size);
void record_struct(scheduler *s, record_kind kind, const version *v);

/* From now on the script's calls are journaled, if it has a journal. */
static inline void recording_resume(scheduler *s) {
    journal *j = running_journal(s);
    s->journal = j->last ? j : NULL;
}

void recording_catch_up(scheduler *s);

/* Ends a call that may have waited: notes what others wrote meanwhile, and takes a deferral that is owed. */
static inline void recording_after_wait(scheduler *s) {
    if (running_journal(s)->written | s->owes_deferral | (s->touched_objects.count > 0))
        recording_catch_up(s);
    recording_resume(s);
}

/* At the script's top. */
void recording_start(scheduler *s);

/* Whether this is the first time since its last wait that the script reads or writes that object. */
bool recording_touch(scheduler *s, const version *v);

_Noreturn void recording_out_of_memory(scheduler *s);

#endif
