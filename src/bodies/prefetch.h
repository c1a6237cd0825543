/* Fetching, ahead of time, what a batch of bodies is about to need. Nothing here affects a result.
 *
 * In a large world each step from an id to its state, its body, its leaf and its neighbours is a cache miss
 * that waits for the one before. So each step is taken for a whole batch before the next, and the batch's
 * misses overlap. */
#ifndef WEFT_BODIES_PREFETCH_H
#define WEFT_BODIES_PREFETCH_H

#include "bodies/store.h"

/* A smaller world stays in the cache by itself. */
static inline bool store_outgrows_cache(const body_store *s) {
    return s->current.bodies.count > CACHED_OBJECTS;
}

typedef struct body_batch {
    size_t count;
    uint64_t ids[PREFETCH_BATCH];             /* Any ids. */
    const body_state *states[PREFETCH_BATCH]; /* NULL where there is no body. */
} body_batch;

/* For up to a batch of any ids. `states` gets the address of each id's record, or NULL if the id has no
 * page. */
void prefetch_trajectories(const body_store *s, const uint64_t *ids, size_t count, const body_state **states);
/* Fills in the states, and fetches them and their bodies. */
void prefetch_bodies(const body_store *s, body_batch *batch);
/* Then their first proxies. A state becomes NULL if its body has none. */
void prefetch_first_proxies(body_batch *batch);

typedef struct box_batch {
    size_t count;
    cpBB boxes[PREFETCH_BATCH];
} box_batch;

/* What a search in each box reads: the nodes of the still and moving trees, their leaves, and those leaves'
 * states. */
void prefetch_neighbours(const body_store *s, const box_batch *batch);

/* One body's state, for a loop that looks a few ids ahead. Any id will do. */
static inline void prefetch_state(const body_store *s, uint64_t id) {
    const page *p = page_at(&s->current.states, id / PAGE_RECORDS);
    if (p)
        prefetch_lines(page_record(p, id, sizeof(body_state)), sizeof(body_state) / CACHE_LINE);
}

#endif
