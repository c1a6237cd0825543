/* How a public call joins the journal of a resumable script. The call's first line is one of the macros
 * below.
 *
 * For any other caller that line is one test. For a resumable script the line records the call, makes the
 * call by calling the same function with the journal set aside, and records the answer. In a replay the line
 * finds the call, and reads the answer. So nothing that a call does inside, on_error included, is
 * journaled. */
#ifndef WEFT_JOURNAL_JOURNALED_H
#define WEFT_JOURNAL_JOURNALED_H

#include "journal/answers.h"
#include "journal/arguments.h"
#include "journal/replay.h"

static inline bool world_journals(const weft_world *w) {
    return __builtin_expect(w && w->scheduler.journal, false) && world_in_script(w);
}

typedef enum call_mode {
    CALL_LIVE,     /* Make the call. */
    CALL_REPLAYED, /* The call's answer is in the journal. */
    /* The script was saved in this call, and its wait is now over. If that was a runaway's deferral, before
     * the call had done anything, make the call. */
    CALL_RESUMED,
} call_mode;

call_mode journal_enter_slowly(scheduler *s, call_kind kind, uint32_t digest);

/* Call this after digesting the call's arguments. */
static inline call_mode journal_enter(weft_world *w, call_kind kind, uint64_t digest) {
    scheduler *s = &w->scheduler;
    journal *j = s->journal;
    s->journal = NULL;
    s->refusal = WEFT_OK;
    if (s->replay || s->argument_references.count || !j->room)
        return journal_enter_slowly(s, kind, (uint32_t)(digest >> 32));
    journal_commit(j, (record_head){.kind = (uint8_t)kind, .value = (uint32_t)(digest >> 32)});
    return CALL_LIVE;
}

void journal_note_failure(scheduler *s);

/* Call this after the call itself. A call that has failed has no answer. */
static inline weft_status journal_outcome(weft_world *w) {
    scheduler *s = &w->scheduler;
    if (s->replay)
        return s->replay->failure;
    if (s->refusal)
        journal_note_failure(s);
    return s->refusal;
}

/* Call this after the answer has been journaled. */
static inline void journal_leave(weft_world *w, call_kind kind) {
    scheduler *s = &w->scheduler;
    if (s->replay)
        replay_leave(s);
    else if (call_waits(kind))
        recording_after_wait(s);
    else
        recording_resume(s);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists, and parts of names. */

/* `kind` is an ANSWER kind of answers.h: that of the call's result, which the macro returns. The last
 * arguments are the function's own, with `w` first. */
#define JOURNAL(kind, name, ...) JOURNAL_AS(kind, name, (__VA_ARGS__), (__VA_ARGS__), (void)0)

/* If the call succeeds, `more` is evaluated after the result has been noted or read. `more` journals what the
 * call stores through pointers, or checks the variable `answer` against the arguments. */
#define JOURNAL_WITH(kind, more, name, ...) JOURNAL_AS(kind, name, (__VA_ARGS__), (__VA_ARGS__), more)

/* `digested` is another list in brackets, for arguments that take two parameters. */
#define JOURNAL_AS(kind, name, arguments, digested, more) \
    JOURNAL_SURE(kind, false, name, arguments, digested, more)

/* For a call whose failure a script may rightly ignore, and would not survive. `sure` is true if with these
 * arguments only a dead object can make it fail. A replay evaluates `sure`, to refuse a forged failure. */
#define JOURNAL_SURE(kind, sure, name, arguments, digested, more) \
    JOURNAL_ANY(kind, sure, CALL_##name, answer = name arguments, digested, more, answer)

#define JOURNAL_VOID(name, ...) \
    JOURNAL_ANY(status, false, CALL_##name, name(__VA_ARGS__), (__VA_ARGS__), (void)answer, )

#define JOURNAL_ANY(kind, sure, call, make, digested, more, result)      \
    do {                                                                 \
        if (world_journals(w)) {                                         \
            weft_world *journaled = (weft_world *)w;                     \
            kind##_answer answer = kind##_failure(WEFT_OK);              \
            uint64_t digest = 0;                                         \
            JOURNAL_DIGEST(journaled, digest, JOURNAL_UNWRAP digested);  \
            if (journal_enter(journaled, call, digest) != CALL_REPLAYED) \
                make;                                                    \
            weft_status failure = journal_outcome(journaled);            \
            if (failure) {                                               \
                if (journaled->scheduler.replay)                         \
                    replay_judge_failure(&journaled->scheduler, sure);   \
                answer = kind##_failure(failure);                        \
            } else {                                                     \
                journal_##kind(journaled, &answer);                      \
                more;                                                    \
            }                                                            \
            journal_leave(journaled, call);                              \
            return result;                                               \
        }                                                                \
    } while (0)
#define JOURNAL_UNWRAP(...) __VA_ARGS__
#define JOURNAL_DIGEST(...) DIGEST_ALL(__VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
