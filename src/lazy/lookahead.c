#include "lazy/lookahead.h"

static void prefetch_arrivals(const lazy_motion *m, const body_batch *bodies) {
    const table_node *leaves[PREFETCH_BATCH];
    table_prefetch_leaves(&m->state->arrivals, bodies->ids, bodies->count, leaves);
}

void look_ahead_to_renewals(const lazy_motion *m, size_t first) {
    body_batch bodies;
    box_batch boxes;
    proxy *const *leaves = m->expired.items + first;
    bodies.count = boxes.count = batch_of(m->expired.count - first);
    for (size_t i = 0; i < bodies.count; i++)
        prefetch_proxy(leaves[i]);
    for (size_t i = 0; i < bodies.count; i++)
        bodies.ids[i] = leaves[i]->id;
    prefetch_bodies(m->store, &bodies);
    for (size_t i = 0; i < bodies.count; i++)
        boxes.boxes[i] = leaf_entry(m->scale, leaves[i], bodies.states[i], m->now).box;
    tree_prefetch(&m->store->broadphase.moving, boxes.boxes, boxes.count, NULL, 0);
}

/* An entry of the list has the time, as a share of the tick, above the id. A longer id only fetches in vain.
 */
enum { TIME_BITS = 20, ID_BITS = 64 - TIME_BITS };
#define ID_MASK (((uint64_t)1 << ID_BITS) - 1)
#define TIME_STEPS ((cpFloat)((1 << TIME_BITS) - 1))

bool list_upcoming_events(lazy_motion *m) {
    m->upcoming.count = m->upcoming_fetched = 0;
    m->fetched_until = INFINITY;
    if (!store_outgrows_cache(m->store) || m->due.count < PREFETCH_BATCH / 4)
        return true;
    if (!list_reserve(m->heap, &m->upcoming, 2 * m->due.count))
        return false;
    for (size_t i = 0; i < m->due.count; i++) {
        const prediction *p = m->due.items[i].prediction;
        uint64_t time = (uint64_t)(cpfclamp01(p->when.offset / m->scale->dt) * TIME_STEPS) << ID_BITS;
        m->upcoming.items[m->upcoming.count++] = time | (p->pair.a.id & ID_MASK);
        if (p->pair.b.id && p->pair.b.id < WEFT_HOST_ID)
            m->upcoming.items[m->upcoming.count++] = time | (p->pair.b.id & ID_MASK);
    }
    m->fetched_until = 0;
    return radix_sort(m->heap, &m->sorting, &m->upcoming, ~ID_MASK);
}

void fetch_upcoming_events(lazy_motion *m) {
    body_batch bodies;
    box_batch boxes;
    const uint64_t *entries = m->upcoming.items + m->upcoming_fetched;
    bodies.count = batch_of(m->upcoming.count - m->upcoming_fetched);
    m->upcoming_fetched += bodies.count;
    m->fetched_until = m->upcoming_fetched < m->upcoming.count
                           ? (cpFloat)(entries[bodies.count] >> ID_BITS) / TIME_STEPS * m->scale->dt
                           : INFINITY;
    for (size_t i = 0; i < bodies.count; i++)
        bodies.ids[i] = entries[i] & ID_MASK;
    prefetch_bodies(m->store, &bodies);
    prefetch_arrivals(m, &bodies);
    prefetch_first_proxies(&bodies);
    boxes.count = 0;
    for (size_t i = 0; i < bodies.count; i++) {
        const body_state *s = bodies.states[i];
        if (s && s->body->kind == WEFT_LAZY)
            boxes.boxes[boxes.count++] = leaf_bounds(m->scale, s->body->first, &s->trajectory, m->now);
    }
    prefetch_neighbours(m->store, &boxes);
}

static void prefetch_listed_circles(const busy_set *set, const busy_body *b) {
    for (size_t i = 0; i < b->circle_count; i++)
        prefetch_lines(set->circles.items[b->first_circle + i].trajectory, 1);
}

static void prefetch_busy_side(const busy_set *set, const busy_body *b) {
    prefetch_lines(b->state, sizeof(body_state) / CACHE_LINE);
    prefetch_lines(b->circle, 2);
    if (b->circle_count)
        prefetch_lines(&set->circles.items[b->first_circle], 3);
}

void look_ahead_to_busy_bumps(const lazy_motion *m, const prediction *taken) {
    enum { NEAR_THE_TOP = 3 };
    const busy_set *set = &m->busy;
    const busy_body *bodies = set->bodies.items;
    if (taken->busy) {
        const busy_body *b = &bodies[taken->busy - 1];
        if (b->turn == taken->stamp) {
            prefetch_listed_circles(set, b);
            if (b->partner) {
                prefetch_busy_side(set, b->partner);
                prefetch_listed_circles(set, b->partner);
            }
        }
    }
    for (size_t i = 0; i < NEAR_THE_TOP && i < m->due.count; i++) {
        const due_prediction *soon = &m->due.items[i];
        prefetch_lines(soon->prediction, 2);
        if (soon->busy)
            prefetch_lines(&bodies[soon->busy - 1], sizeof(busy_body) / CACHE_LINE);
    }
    if (m->due.count && m->due.items[0].busy) {
        const busy_body *next = &bodies[m->due.items[0].busy - 1];
        prefetch_busy_side(set, next);
        if (next->partner)
            prefetch_lines(next->partner, sizeof(busy_body) / CACHE_LINE);
    }
}
