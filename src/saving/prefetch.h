/* Hashing and saving visit objects in id order, and would wait for each body's state: each is several cache
 * lines from the last, which the hardware prefetcher does not foresee. */
#ifndef WEFT_SAVING_PREFETCH_H
#define WEFT_SAVING_PREFETCH_H

#include "bodies/prefetch.h"

enum { IDS_PREFETCHED_AHEAD = 4 };

static inline void prefetch_later_state(const body_store *bodies, uint64_t id) {
    prefetch_state(bodies, id + IDS_PREFETCHED_AHEAD);
}

#endif
