#include "bodies/prefetch.h"

enum { MOST_NEIGHBOURS = 8 * PREFETCH_BATCH };

/* Only the addresses are worked out: a record that is absent is all zero. */
static void fetch_states(const table *states, const uint64_t *ids, size_t count, size_t lines,
                         const body_state **out) {
    uint64_t numbers[PREFETCH_BATCH] = {0};
    const table_node *leaves[PREFETCH_BATCH];
    for (size_t i = 0; i < count; i++)
        numbers[i] = ids[i] / PAGE_RECORDS;
    table_prefetch_leaves(states, numbers, count, leaves);
    for (size_t i = 0; i < count; i++) {
        const page *p = leaves[i] ? (const page *)leaves[i]->slots[table_digit(numbers[i], 0)].item : NULL;
        out[i] = p ? page_record(p, ids[i], sizeof(body_state)) : NULL;
        if (p && lines > 1)
            prefetch_lines(p, 1);
        if (p)
            prefetch_lines(out[i], lines);
    }
}

void prefetch_trajectories(const body_store *s, const uint64_t *ids, size_t count,
                           const body_state **states) {
    fetch_states(&s->current.states, ids, count, 1, states);
}

void prefetch_bodies(const body_store *s, body_batch *batch) {
    fetch_states(&s->current.states, batch->ids, batch->count, sizeof(body_state) / CACHE_LINE,
                 batch->states);
    for (size_t i = 0; i < batch->count; i++) {
        const body *b = batch->states[i] ? batch->states[i]->body : NULL;
        if (b)
            prefetch_lines(b, 2);
        else
            batch->states[i] = NULL;
    }
}

void prefetch_first_proxies(body_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const proxy *p = batch->states[i] ? batch->states[i]->body->first : NULL;
        if (p)
            prefetch_proxy(p);
        else
            batch->states[i] = NULL;
    }
}

void prefetch_neighbours(const body_store *s, const box_batch *batch) {
    const proxy *leaves[MOST_NEIGHBOURS];
    size_t count = tree_prefetch(&s->broadphase.moving, batch->boxes, batch->count, leaves, MOST_NEIGHBOURS);
    tree_prefetch(&s->broadphase.still, batch->boxes, batch->count, NULL, 0);
    for (size_t first = 0; first < count; first += PREFETCH_BATCH) {
        uint64_t ids[PREFETCH_BATCH];
        const body_state *states[PREFETCH_BATCH];
        size_t taken = batch_of(count - first);
        for (size_t i = 0; i < taken; i++)
            ids[i] = leaves[first + i]->id;
        fetch_states(&s->current.states, ids, taken, 1, states);
    }
}
