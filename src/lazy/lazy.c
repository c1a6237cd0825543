/* The lifetimes of motion's structs. */
#include "lazy/lazy.h"

#include "chipmunk/host_space.h"

#include <string.h>

void lazy_open(motion *m, heap *h, cpFloat dt, cpFloat units_per_meter) {
    *m = (motion){
        .heap = h,
        .scale = {dt, units_per_meter, TOLERANCE_IN_METERS * units_per_meter},
        .maker = {.heap = h, .dt = dt},
    };
}

void lazy_close(motion *m) {
    list_free(m->heap, &m->contacts);
    list_free(m->heap, &m->arrivals);
    list_free(m->heap, &m->due);
    list_free(m->heap, &m->new_plans);
    list_free(m->heap, &m->ids);
    list_free(m->heap, &m->neighbours);
    list_free(m->heap, &m->expired);
    list_free(m->heap, &m->touches);
    list_free(m->heap, &m->new_still);
    list_free(m->heap, &m->new_moving);
}

static shape_tables shape_tables_retain(const shape_tables *t) {
    return (shape_tables){table_retain(t->bodies), table_retain(t->host)};
}

void shape_tables_assign(heap *h, shape_tables *t, const shape_tables *from) {
    table_assign(h, &t->bodies, from->bodies);
    table_assign(h, &t->host, from->host);
}

void shape_tables_release(heap *h, shape_tables *t) {
    table_release(h, &t->bodies);
    table_release(h, &t->host);
}

bool shape_tables_compare(heap *h, const shape_tables *a, const shape_tables *b, key_list *ids) {
    ids->count = 0;
    return table_collect_changed(h, &a->bodies, &b->bodies, 0, ids) &&
           table_collect_changed(h, &a->host, &b->host, WEFT_HOST_ID, ids);
}

proxy *shape_tables_proxy(const shape_tables *t, uint64_t id, int32_t shape_index) {
    if (id >= WEFT_HOST_ID)
        return shape_index == 0 ? (proxy *)table_item(&t->host, id - WEFT_HOST_ID) : NULL;
    const body *b = body_find(&t->bodies, id);
    return b && (uint32_t)shape_index < b->shape_count ? b->proxies[shape_index] : NULL;
}

lazy_state lazy_state_empty(weft_tick now) {
    shape_tables none = {table_empty(&table_of_bodies), table_empty(&table_of_proxies)};
    return (lazy_state){
        .current = none,
        .persistent_pairs = table_empty(&table_of_sorted_sets),
        .in_trees = none,
        .predicted = none,
        .broadphase.tick = now,
        .event_queue = table_empty(&table_of_event_queues),
        .arrivals = table_empty(&table_of_ticks),
    };
}

lazy_state lazy_state_retain(const lazy_state *s) {
    return (lazy_state){
        .current = shape_tables_retain(&s->current),
        .persistent_pairs = table_retain(s->persistent_pairs),
        .contacts = blob_retain(s->contacts),
        .in_trees = shape_tables_retain(&s->in_trees),
        .predicted = shape_tables_retain(&s->predicted),
        .broadphase = broadphase_retain(s->broadphase),
        .event_queue = table_retain(s->event_queue),
        .arrivals = table_retain(s->arrivals),
    };
}

void lazy_state_drop_caches(heap *h, lazy_state *s) {
    shape_tables_release(h, &s->in_trees);
    shape_tables_release(h, &s->predicted);
    broadphase_release(h, &s->broadphase);
    s->broadphase = (broadphase){.tick = s->broadphase.tick};
    table_release(h, &s->event_queue);
    table_release(h, &s->arrivals);
}

void lazy_state_release(heap *h, lazy_state *s) {
    lazy_state_drop_caches(h, s);
    shape_tables_release(h, &s->current);
    table_release(h, &s->persistent_pairs);
    blob_release(h, &s->contacts);
}

bool lazy_keep_contacts(motion *m, lazy_state *s) {
    blob_release(m->heap, &s->contacts);
    if (!m->contacts.count)
        return true;
    s->contacts = blob_make(m->heap, m->contacts.count * sizeof(contact_event));
    if (s->contacts)
        memcpy(s->contacts->bytes, m->contacts.items, s->contacts->size);
    return s->contacts != NULL;
}

static const char *placement_validate(const motion *m, const lazy_state *s, uint64_t id, size_t *count) {
    instant now = {s->broadphase.tick, 0};
    const proxy *c;
    for (int32_t i = 0; (c = shape_tables_proxy(&s->in_trees, id, i)); i++, ++*count) {
        const tree *home = c->flags & PROXY_NEVER_MOVES ? &s->broadphase.still : &s->broadphase.moving;
        tree_entry entry = tree_find(home, c, horizon_point(&m->scale, c, now), now.tick);
        cpBB bounds = cpBBOffset(hull_bounds(proxy_hull(c)), proxy_shift(c, now, m->scale.dt));
        if (entry.leaf != c || !cpBBContainsBB(entry.box, bounds) || entry.expiry < now.tick)
            return "a collider is outside its box in the tree";
    }
    return NULL;
}

const char *lazy_validate(const motion *m, const lazy_state *s) {
    const table *tables[] = {&s->current.bodies, &s->current.host, &s->persistent_pairs, &s->event_queue,
                             &s->arrivals};
    const char *fault = tree_validate(&s->broadphase.still, s->broadphase.tick);
    if (!fault)
        fault = tree_validate(&s->broadphase.moving, s->broadphase.tick);
    for (size_t i = 0; !fault && i < sizeof tables / sizeof(table *); i++)
        fault = table_validate(tables[i]);
    for (uint64_t id = 0; !fault && table_seek(&s->persistent_pairs, &id); id++)
        fault = sorted_validate(&set_of_persistent_pairs, sorted_at(&s->persistent_pairs, id));
    size_t count = 0;
    for (uint64_t id = 0; !fault && table_seek(&s->in_trees.bodies, &id); id++)
        fault = placement_validate(m, s, id, &count);
    for (uint64_t hashid = 0; !fault && table_seek(&s->in_trees.host, &hashid); hashid++)
        fault = placement_validate(m, s, WEFT_HOST_ID + hashid, &count);
    if (!fault && count != s->broadphase.still.count + s->broadphase.moving.count)
        fault = "the trees hold colliders that no body has";
    uint64_t first = 0;
    if (!fault && table_seek(&s->event_queue, &first) && (weft_tick)first < s->broadphase.tick)
        fault = "a prediction was never taken";
    return fault;
}
