/** @file
 * Waiting. Outside a script these calls fail with WEFT_ERR_STATE, except weft_run_job() and weft_remember().
 *
 * A *wait* is any call that lets other scripts run, and that includes every query. A negative number of ticks
 * is WEFT_ERR_ARGUMENT.
 *
 * @warning A script must not wait inside a C++ `catch` block. The exception being handled belongs to the
 * thread, which all scripts share. Copy what you need, leave the block, and then wait.
 *
 * @warning A script must not keep the address of a thread-local variable across a wait, since another thread
 * may make the next step. A compiler may keep that address by itself, even for `errno`. Use thread-locals
 * only in a function that does not wait and is not inlined, or always step the world on the same thread.
 */
#ifndef WEFT_SCRIPTS_H
#define WEFT_SCRIPTS_H

#include <weft/events.h>

WEFT_BEGIN_DECLARATIONS

/** The most bytes in a resumable script's journal, including the arrays of the structs that it has read. */
#define WEFT_MAX_JOURNAL 65536

/** Waits until the next tick. */
WEFT_API void weft_yield(weft_world *w);
/**
 * Waits for `ticks` ticks; 0 returns at once. No event ends the wait early, and contact events are missed.
 */
WEFT_API void weft_sleep(weft_world *w, weft_tick ticks);
/**
 * Takes the object's oldest event. If there is none, waits up to `timeout` ticks for one.
 *
 * @return The event, or WEFT_TIMER after the timeout. A `timeout` of 0 polls, and gives WEFT_NO_EVENT if
 * there is no event.
 */
WEFT_API weft_event weft_wait(weft_world *w, weft_tick timeout);
/** The bit for one weft_event_kind, for weft_wait_for(). Combine bits with `|`. */
#define WEFT_EVENT_BIT(kind) (1u << (kind))
/**
 * Like weft_wait(), but takes only an event whose kind is in `kinds`, and wakes for no other.
 *
 * Other events stay in the mailbox, in order. Other contact events expire after their one tick. The timeout
 * applies whether or not `kinds` has WEFT_TIMER. If `kinds` has no kind that a script can receive, the call
 * fails with WEFT_ERR_ARGUMENT.
 */
WEFT_API weft_event weft_wait_for(weft_world *w, unsigned kinds, weft_tick timeout);
/**
 * Calls weft_move_to() on the script's object, then waits until the move ends or the body is bumped.
 *
 * Messages stay in the mailbox. If a bump does not change the body's velocity, the call returns but the move
 * continues. For a WEFT_PUSH body, a bump does not end the wait.
 *
 * @return WEFT_ARRIVED, WEFT_BUMP or WEFT_INTERRUPTED; WEFT_NO_EVENT if the move was refused.
 */
WEFT_API weft_event weft_go_to(weft_world *w, cpVect target, cpFloat speed);
/** Returns whether a load restarted this script from the top. */
WEFT_API bool weft_restarted(weft_world *w);
/**
 * Restarts the script from the top, at once, with its current data. The call returns only on an error.
 *
 * The call empties a resumable script's journal, clears weft_restarted(), and counts toward WEFT_MAX_ROUNDS.
 * The stack is dropped without unwinding.
 */
WEFT_API void weft_repeat(weft_world *w);
/**
 * Records in the journal some bytes that a resumable script has just read from outside the world.
 *
 * When a load replays the script, this call overwrites `bytes` with the recorded ones. The bytes must hold no
 * pointers or padding. For any other caller, the call does nothing.
 */
WEFT_API weft_status weft_remember(weft_world *w, void *bytes, size_t size);

/**
 * Runs `job` on a copy of the `size` bytes at `data`, and copies the result back.
 *
 * A script waits within the tick, while a worker or the logic thread runs the job. For the host and `think`
 * functions, the job runs at once on the logic thread, on `data` itself. The job must not call Weft, and
 * should depend on its data alone. A `size` above WEFT_MAX_ARRAY_SIZE is WEFT_ERR_LIMIT.
 */
WEFT_API weft_status weft_run_job(weft_world *w, void (*job)(void *data), void *data, size_t size);

WEFT_END_DECLARATIONS
#endif
