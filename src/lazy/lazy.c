/* The lifetimes of lazy motion's structs. */
#include "lazy/lazy.h"

#include "base/binary_search.h"

#include <string.h>

void lazy_open(lazy_motion *m, body_context *bodies) {
    *m = (lazy_motion){.heap = bodies->heap, .bodies = bodies, .scale = &bodies->scale};
}

static void free_busy_set(heap *h, busy_set *set) {
    list_free(h, &set->bodies);
    key_map_free(h, &set->places);
    list_free(h, &set->circles);
    list_free(h, &set->outsiders);
    list_free(h, &set->leavers);
    list_free(h, &set->next);
    list_free(h, &set->order);
}

void lazy_close(lazy_motion *m) {
    free_busy_set(m->heap, &m->busy);
    list_free(m->heap, &m->contacts);
    list_free(m->heap, &m->arrivals);
    list_free(m->heap, &m->redirected);
    list_free(m->heap, &m->pushed);
    list_free(m->heap, &m->due);
    list_free(m->heap, &m->redirections);
    list_free(m->heap, &m->new_entries);
    list_free(m->heap, &m->ids);
    list_free(m->heap, &m->neighbours);
    list_free(m->heap, &m->expired);
    list_free(m->heap, &m->candidates);
    list_free(m->heap, &m->surveys);
    list_free(m->heap, &m->touches);
    list_free(m->heap, &m->upcoming);
    radix_scratch_free(m->heap, &m->sorting);
}

static int compare_pushed(const void *item, const void *id) {
    uint64_t own = ((const pushed_body *)item)->id, other = *(const uint64_t *)id;
    return own < other ? -1 : own > other;
}

const pushed_body *lazy_find_pushed(const lazy_motion *m, uint64_t id) {
    return binary_search(m->pushed.items, m->pushed.count, sizeof(pushed_body), &id, compare_pushed);
}

lazy_state lazy_state_empty(void) {
    return (lazy_state){
        .persistent_pairs = table_empty(&table_of_sorted_sets),
        .predicted = body_tables_empty(),
        .event_queue = table_empty(&table_of_event_queues),
        .arrivals = table_empty(&table_of_ticks),
    };
}

lazy_state lazy_state_retain(const lazy_state *s) {
    return (lazy_state){
        .persistent_pairs = table_retain(s->persistent_pairs),
        .contacts = blob_retain(s->contacts),
        .predicted = body_tables_retain(&s->predicted),
        .event_queue = table_retain(s->event_queue),
        .arrivals = table_retain(s->arrivals),
        .busy = blob_retain(s->busy),
    };
}

void lazy_state_drop_caches(heap *h, lazy_state *s) {
    body_tables_release(h, &s->predicted);
    table_release(h, &s->event_queue);
    table_release(h, &s->arrivals);
    blob_release(h, &s->busy);
}

void lazy_state_release(heap *h, lazy_state *s) {
    lazy_state_drop_caches(h, s);
    table_release(h, &s->persistent_pairs);
    blob_release(h, &s->contacts);
}

bool lazy_keep_contacts(lazy_motion *m, lazy_state *s) {
    blob_release(m->heap, &s->contacts);
    if (!m->contacts.count)
        return true;
    s->contacts = blob_make(m->heap, m->contacts.count * sizeof(contact_event));
    if (s->contacts)
        memcpy(s->contacts->bytes, m->contacts.items, s->contacts->size);
    return s->contacts != NULL;
}
