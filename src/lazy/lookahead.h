/* Prefetching for lazy motion in a large world: see bodies/prefetch.h. Each call covers one batch. */
#ifndef WEFT_LAZY_LOOKAHEAD_H
#define WEFT_LAZY_LOOKAHEAD_H

#include "bodies/prefetch.h"
#include "lazy/lazy.h"

/* For the loop over the expired leaves, at each index that is a multiple of PREFETCH_BATCH. */
void look_ahead_to_renewals(const lazy_motion *m, size_t first);

/* Lists the tick's predictions in time order, which their queue does not tell. False when memory runs out. */
bool list_upcoming_events(lazy_motion *m);
void fetch_upcoming_events(lazy_motion *m);

/* For a prediction that has just been taken. Fetching a busy body's bump takes several steps, of which the
 * first are made while the bump still lies near the top of the queue. */
void look_ahead_to_busy_bumps(const lazy_motion *m, const prediction *taken);

static inline void look_ahead_to_events(lazy_motion *m) {
    if (m->now.offset >= m->fetched_until)
        fetch_upcoming_events(m);
}

#endif
