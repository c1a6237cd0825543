#include "scripts/recording.h"

#include "scripts/waiting.h"

_Noreturn void recording_out_of_memory(scheduler *s) {
    s->out_of_memory = true;
    fiber_exit(&s->stack);
}

static bool settle(scheduler *s, journal_result result) {
    if (result == JOURNAL_NO_MEMORY)
        recording_out_of_memory(s);
    if (result == JOURNAL_FULL) {
        journal_release(s->heap, running_journal(s));
        scheduler_add_error(s, STEP_ERROR_FULL_JOURNAL, s->running, NULL);
    }
    return result == JOURNAL_OK;
}

journal_cell *recording_grow(scheduler *s, size_t cells) {
    journal *j = running_journal(s);
    return j->last && settle(s, journal_grow(s->heap, j, cells)) ? journal_end(j) : NULL;
}

void record_bytes(scheduler *s, record_kind kind, uint32_t value, const void *bytes, size_t size) {
    journal *j = running_journal(s);
    size_t cells = cells_for(size);
    journal_cell *record = recording_room(s, j, 1 + cells);
    if (!record)
        return;
    record[cells].word = 0;
    if (size)
        memcpy(record + 1, bytes, size);
    journal_commit(j, (record_head){(uint8_t)kind, 0, (uint16_t)cells, value});
}

/* The last record is a struct of this type. It must not share an array that a waiting call will write to. */
static void copy_filling_arrays(scheduler *s, const weft_type *type) {
    unsigned char *data = (unsigned char *)(journal_end(running_journal(s)) - cells_for(type->size));
    for (array_walk walk = {.type = type}; array_walk_next(&walk);) {
        blob *array = array_at(data, walk.offset);
        if (!array || !key_map_get(&s->filling, (uintptr_t)array))
            continue;
        if (!array_resize(s->heap, &array, blob_size(array)))
            recording_out_of_memory(s);
        memcpy(data + walk.offset, (const void *)&array, sizeof(blob *));
    }
}

void record_struct(scheduler *s, record_kind kind, const version *v) {
    journal *j = running_journal(s);
    record_head head = {(uint8_t)kind, .value = kind == RECORD_START && v->restarted};
    if (j->last &&
        settle(s, journal_add_struct(s->heap, j, head, v->reference, v->type, scheduler_data_of(s, v))) &&
        s->filling.count && v->type)
        copy_filling_arrays(s, v->type);
}

static void note_writes(scheduler *s) {
    journal *j = running_journal(s);
    if (j->written)
        record_struct(s, RECORD_DATA, s->running);
    j->written = false;
}

void recording_catch_up(scheduler *s) {
    note_writes(s);
    if (s->owes_deferral) {
        record_bytes(s, (record_kind)CALL_DEFERRAL, 0, NULL, 0);
        defer_runaway(s);
        note_writes(s);
    }
    for (size_t i = 0; i < s->touched_objects.count; i++)
        key_map_remove(&s->touched, s->touched_objects.items[i]);
    s->touched_objects.count = 0;
}

void recording_start(scheduler *s) {
    settle(s, journal_restart(s->heap, running_journal(s)));
    record_struct(s, RECORD_START, s->running);
    recording_after_wait(s);
}

bool recording_touch(scheduler *s, const version *v) {
    if (key_map_get(&s->touched, v->id))
        return false;
    if (!list_push(s->heap, &s->touched_objects, v->id) || !key_map_put(s->heap, &s->touched, v->id, 1))
        recording_out_of_memory(s);
    return true;
}
