#include "journal/journaled.h"

call_mode journal_enter_slowly(scheduler *s, call_kind kind, uint32_t digest) {
    if (s->replay)
        return replay_enter(s, kind, digest) ? CALL_REPLAYED : CALL_RESUMED;
    size_t count = s->argument_references.count;
    s->argument_references.count = 0;
    journal *j = running_journal(s);
    journal_cell *record = recording_room(s, j, 1 + count);
    if (!record)
        return CALL_LIVE;
    for (size_t i = 0; i < count; i++)
        record[1 + i].reference = s->argument_references.items[i];
    journal_commit(j, (record_head){(uint8_t)kind, 0, (uint16_t)count, digest});
    return CALL_LIVE;
}

void journal_note_failure(scheduler *s) {
    record_bytes(s, RECORD_FAILURE, s->refusal, weft_last_error(), strlen(weft_last_error()));
}
