/* Matching a script's calls to those in its journal. */
#include "journal/replay.h"

/* Marks a call as matched. The mark is kept in the head's `references`, which a call does not use. */
enum { TAKEN = 1 };

_Noreturn void replay_stray(scheduler *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    s->replay->status = error_set_list(WEFT_ERR_FORMAT, format, arguments);
    va_end(arguments);
    fiber_exit(&s->stack);
}

_Noreturn void replay_out_of_memory(scheduler *s) {
    s->replay->status = error_no_memory();
    fiber_exit(&s->stack);
}

static const char *name_at(const replay *r, size_t at) {
    const char *name = at < r->cells.count ? call_name(r->cells.items[at].head.kind) : NULL;
    return name ? name : "no call";
}

_Noreturn void replay_refuse_answer(scheduler *s, const char *cause) {
    error_set(WEFT_ERR_FORMAT, "%s", cause);
    replay_refuse_with_error(s);
}

_Noreturn void replay_refuse_with_error(scheduler *s) {
    saved_error cause = error_save();
    replay_stray(s, "its journal has an answer that %s cannot give: %s", name_at(s->replay, s->replay->call),
                 cause.text);
}

static size_t record_after(const replay *r, size_t at) {
    return at + 1 + r->cells.items[at].head.size;
}

static size_t call_after(const replay *r, size_t at) {
    do
        at = record_after(r, at);
    while (at < r->cells.count && !record_is_call(r->cells.items + at));
    return at;
}

const journal_cell *replay_take_if(replay *r, record_kind kind) {
    const journal_cell *record = r->cells.items + r->next;
    if (r->next == r->cells.count || record->head.kind != kind)
        return NULL;
    r->next = record_after(r, r->next);
    return record;
}

const journal_cell *replay_take(scheduler *s, record_kind kind) {
    const journal_cell *record = replay_take_if(s->replay, kind);
    replay_expect(s, record, "a part is missing");
    return record;
}

void replay_expect_cells(scheduler *s, size_t cells) {
    replay_expect(s, cells <= s->replay->cells.count - s->replay->next, "a part is missing");
}

void replay_note_pointer(replay *r, const void *address) {
    r->kept_pointers[r->kept_pointer_count++ % MOST_KEPT_POINTERS] = address;
}

static bool matches(const scheduler *s, const journal_cell *call, call_kind kind, uint32_t digest) {
    if (call->head.kind != kind || call->head.value != digest || call->head.references == TAKEN ||
        call->head.size != s->argument_references.count)
        return false;
    for (size_t i = 0; i < call->head.size; i++)
        if (call[1 + i].reference != s->argument_references.items[i])
            return false;
    return true;
}

static size_t find_call(scheduler *s, call_kind kind, uint32_t digest) {
    const replay *r = s->replay;
    bool same_kind = false;
    for (size_t at = r->first_open; at < r->cells.count; at = call_after(r, at)) {
        const journal_cell *call = r->cells.items + at;
        if (matches(s, call, kind, digest))
            return at;
        same_kind |= call->head.kind == kind && call->head.references != TAKEN;
        if (!call_only_reads(kind) || !call_only_reads(call->head.kind))
            break;
    }
    if (same_kind)
        replay_stray(s,
                     "it calls %s with other arguments than in its journal; has it changed, or does it read "
                     "a global, or a member that `members` leaves out?",
                     call_name(kind));
    replay_stray(s, "it calls %s where its journal has %s", call_name(kind), name_at(r, r->first_open));
}

/* After a load, a reference that the host kept is dead. */
static void expect_given_references(scheduler *s, call_kind kind) {
    for (size_t i = 0; i < s->argument_references.count; i++)
        if (!key_map_get(&s->replay->given, (uintptr_t)s->argument_references.items[i]))
            replay_stray(s, "it passes %s a reference from outside the world; keep that in a member",
                         call_name(kind));
}

static bool may_wait_so(unsigned kind, activity what) {
    if (what == ACTIVITY_WAITING)
        return kind == CALL_weft_wait || kind == CALL_weft_wait_for;
    return what == ACTIVITY_SLEEPING || (what > ACTIVITY_WAITING && kind == CALL_weft_go_to);
}

/* The host ends the replay, and keeps the image. A step resumes the script. */
static void wait_at_end(scheduler *s, unsigned kind) {
    if (!call_waits(kind) || !may_wait_so(kind, s->running->activity))
        replay_stray(s, "its journal ends with %s, which is not what it was waiting in", call_name(kind));
    fiber_suspend(&s->stack);
}

static void expect_lasting_pointers(scheduler *s, call_kind kind) {
    const replay *r = s->replay;
    for (size_t i = 0; i < r->kept_pointer_count && i < MOST_KEPT_POINTERS; i++)
        if (replay_holds(r, r->kept_pointers[i]))
            replay_stray(s, "it waits in %s with a pointer that does not outlast a wait", call_name(kind));
}

static bool may_name_the_dead(const replay *r, const journal_cell *call) {
    for (size_t i = 0; i < call->head.size; i++)
        if (replay_may_be_dead(r, call[1 + i].reference))
            return true;
    return false;
}

/* A script that runs out of memory never sees the failure. */
void replay_judge_failure(scheduler *s, bool sure) {
    replay *r = s->replay;
    const journal_cell *failure = r->cells.items + record_after(r, r->call);
    uint32_t status = failure->head.value;
    if (status == WEFT_ERR_DEAD)
        replay_expect(s, may_name_the_dead(r, r->cells.items + r->call), "no object that it names is dead");
    else
        replay_expect(
            s, !sure && (status == WEFT_ERR_ARGUMENT || status == WEFT_ERR_STATE || status == WEFT_ERR_LIMIT),
            "it cannot fail in that way");
    r->failure = error_set((weft_status)status, "%.*s", (int)(failure->head.size * sizeof(journal_cell)),
                           (const char *)(failure + 1));
}

bool replay_enter(scheduler *s, call_kind kind, uint32_t digest) {
    replay *r = s->replay;
    r->call = find_call(s, kind, digest);
    if (r->in_place)
        expect_given_references(s, kind);
    s->argument_references.count = 0;
    r->cells.items[r->call].head.references = TAKEN;
    r->next = record_after(r, r->call);
    if (r->next == r->cells.count) {
        expect_lasting_pointers(s, kind);
        wait_at_end(s, kind);
        return false;
    }
    r->kept_pointer_count = 0;
    if (call_may_kill(kind))
        key_map_clear(&r->living);
    r->failure = WEFT_OK;
    if (replay_take_if(r, RECORD_FAILURE))
        replay_judge_failure(s, call_never_fails(kind));
    return true;
}

/* False if the journal ends with a deferral, and the script has waited there. */
static bool pass_wait(scheduler *s) {
    replay *r = s->replay;
    key_map_clear(&r->touched);
    for (;;) {
        const journal_cell *data = replay_take_if(r, RECORD_DATA);
        if (data) {
            replay_set_data(s, data);
        } else if (!replay_take_if(r, (record_kind)CALL_DEFERRAL)) {
            r->first_open = r->next;
            return true;
        } else if (r->next == r->cells.count) {
            wait_at_end(s, CALL_DEFERRAL);
            return false;
        }
    }
}

static void go_on(scheduler *s, bool waited) {
    if (waited && !pass_wait(s)) {
        recording_after_wait(s);
        return;
    }
    replay *r = s->replay;
    replay_expect(s, r->next == r->cells.count || record_is_call(r->cells.items + r->next),
                  "a part is left over");
    while (r->first_open < r->cells.count && r->cells.items[r->first_open].head.references == TAKEN)
        r->first_open = call_after(r, r->first_open);
    recording_resume(s);
}

void replay_leave(scheduler *s) {
    go_on(s, call_waits(s->replay->cells.items[s->replay->call].head.kind));
}

void replay_start(scheduler *s) {
    const journal_cell *start = replay_take_if(s->replay, RECORD_START);
    if (!start)
        replay_stray(s, "its journal does not start with its data");
    replay_set_data(s, start);
    go_on(s, true);
}
