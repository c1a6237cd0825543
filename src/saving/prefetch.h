/* Hashing and saving visit objects in id order, and would wait for each body's state: it is several cache
 * lines from the last, which the processor does not foresee. */
#ifndef WEFT_SAVING_PREFETCH_H
#define WEFT_SAVING_PREFETCH_H

#include "bodies/store.h"

enum { IDS_PREFETCHED_AHEAD = 4 };

static inline void prefetch_later_state(const body_store *bodies, uint64_t id) {
    uint64_t later = id + IDS_PREFETCHED_AHEAD;
    const page *p = page_at(&bodies->current.states, later / PAGE_RECORDS);
    if (p)
        prefetch_lines(page_record(p, later, sizeof(body_state)), sizeof(body_state) / CACHE_LINE);
}

#endif
