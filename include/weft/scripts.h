/** @file
 * Waiting. Outside a script these calls fail with WEFT_ERR_STATE, weft_run_job() and weft_remember() aside.
 */
#ifndef WEFT_SCRIPTS_H
#define WEFT_SCRIPTS_H

#include <weft/events.h>

WEFT_BEGIN_DECLARATIONS

/** The most bytes in a resumable script's journal, with the arrays of the structs that it has read. */
#define WEFT_MAX_JOURNAL 65536

/** Waits until the next tick. */
WEFT_API void weft_yield(weft_world *w);
/** Waits for `ticks` ticks; 0 returns at once. Nothing cuts it short, and contacts go unheard. */
WEFT_API void weft_sleep(weft_world *w, weft_tick ticks);
/**
 * Takes the next event, oldest first, waiting up to `timeout` ticks for one.
 *
 * @return WEFT_TIMER if the time ran out. A `timeout` of 0 polls, and gives WEFT_NO_EVENT for none.
 */
WEFT_API weft_event weft_wait(weft_world *w, weft_tick timeout);
/** A weft_event_kind as a member of a set, for weft_wait_for(). Join them with `|`. */
#define WEFT_EVENT_BIT(kind) (1u << (kind))
/**
 * Like weft_wait(), but takes only an event whose kind is in `kinds`, and wakes for no other.
 *
 * Other mail stays in the mailbox, in order. Other contacts last their one tick, unheard. The time runs out
 * whether or not `kinds` has WEFT_TIMER. A set with no kind that a script can get is WEFT_ERR_ARGUMENT.
 */
WEFT_API weft_event weft_wait_for(weft_world *w, unsigned kinds, weft_tick timeout);
/**
 * Calls weft_move_to() on the script's object, then sleeps until the move ends or the body is bumped.
 *
 * Messages stay in the mailbox. A bump that leaves its velocity as it was leaves the move going. A body
 * that does WEFT_PUSH sleeps through its bumps.
 *
 * @return WEFT_ARRIVED, WEFT_BUMP or WEFT_INTERRUPTED; WEFT_NO_EVENT if the move was refused.
 */
WEFT_API weft_event weft_go_to(weft_world *w, cpVect target, cpFloat speed);
/** Whether a load started this script again from its top. */
WEFT_API bool weft_restarted(weft_world *w);
/**
 * Starts the script again from its top, at once, with its data as it is. It returns only on an error.
 *
 * That empties a resumable script's journal. It counts toward WEFT_MAX_ROUNDS, and clears weft_restarted().
 * The stack is dropped without unwinding.
 */
WEFT_API void weft_repeat(weft_world *w);
/**
 * Marks plain bytes, without pointers or padding, that a resumable script has just read from outside the
 * world.
 *
 * A replay writes them back. For any other caller it does nothing.
 */
WEFT_API weft_status weft_remember(weft_world *w, void *bytes, size_t size);

/**
 * Runs `job` on a worker, on a copy of `data`, and copies the result back.
 *
 * A script waits for it, within the tick. For the host and `think` functions it runs at once. The job must
 * not call Weft, and should depend on its data alone.
 */
WEFT_API weft_status weft_run_job(weft_world *w, void (*job)(void *data), void *data, size_t size);

WEFT_END_DECLARATIONS
#endif
