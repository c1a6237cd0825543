/* The lifetimes of motion's structs. */
#include "lazy/lazy.h"

#include "chipmunk/host_space.h"

#include <string.h>

void motion_open(motion *m, heap *h, cpFloat dt, cpFloat units_per_meter) {
    *m = (motion){
        .heap = h,
        .scale = {dt, units_per_meter, TOLERANCE_IN_METERS * units_per_meter},
        .maker = {.heap = h, .dt = dt},
    };
}

void motion_close(motion *m) {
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

collider *shape_tables_collider(const shape_tables *t, uint64_t id, int32_t shape_index) {
    if (id >= WEFT_HOST_ID)
        return shape_index == 0 ? (collider *)table_item(&t->host, id - WEFT_HOST_ID) : NULL;
    const body *b = body_find(&t->bodies, id);
    return b && (uint32_t)shape_index < b->shape_count ? b->colliders[shape_index] : NULL;
}

motion_state motion_state_empty(weft_tick now) {
    shape_tables none = {table_empty(&table_of_bodies), table_empty(&table_of_colliders)};
    return (motion_state){
        .current = none,
        .links = table_empty(&table_of_sorted_sets),
        .published = none,
        .predicted = none,
        .scenery.tick = now,
        .agenda = table_empty(&table_of_agendas),
        .arrivals = table_empty(&table_of_ticks),
    };
}

motion_state motion_state_retain(const motion_state *s) {
    return (motion_state){
        .current = shape_tables_retain(&s->current),
        .links = table_retain(s->links),
        .contacts = blob_retain(s->contacts),
        .published = shape_tables_retain(&s->published),
        .predicted = shape_tables_retain(&s->predicted),
        .scenery = scenery_retain(s->scenery),
        .agenda = table_retain(s->agenda),
        .arrivals = table_retain(s->arrivals),
    };
}

void motion_state_drop_caches(heap *h, motion_state *s) {
    shape_tables_release(h, &s->published);
    shape_tables_release(h, &s->predicted);
    scenery_release(h, &s->scenery);
    s->scenery = (scenery){.tick = s->scenery.tick};
    table_release(h, &s->agenda);
    table_release(h, &s->arrivals);
}

void motion_state_release(heap *h, motion_state *s) {
    motion_state_drop_caches(h, s);
    shape_tables_release(h, &s->current);
    table_release(h, &s->links);
    blob_release(h, &s->contacts);
}

bool motion_keep_contacts(motion *m, motion_state *s) {
    blob_release(m->heap, &s->contacts);
    if (!m->contacts.count)
        return true;
    s->contacts = blob_make(m->heap, m->contacts.count * sizeof(contact));
    if (s->contacts)
        memcpy(s->contacts->bytes, m->contacts.items, s->contacts->size);
    return s->contacts != NULL;
}

static const char *placement_fault(const motion *m, const motion_state *s, uint64_t id, size_t *count) {
    moment now = {s->scenery.tick, 0};
    const collider *c;
    for (int32_t i = 0; (c = shape_tables_collider(&s->published, id, i)); i++, ++*count) {
        const tree *home = c->flags & COLLIDER_NEVER_MOVES ? &s->scenery.still : &s->scenery.moving;
        tree_entry entry = tree_find(home, c, horizon_point(&m->scale, c, now), now.tick);
        cpBB bounds = cpBBOffset(hull_bounds(collider_hull(c)), collider_shift(c, now, m->scale.dt));
        if (entry.leaf != c || !cpBBContainsBB(entry.box, bounds) || entry.expiry < now.tick)
            return "a collider is outside its box in the tree";
    }
    return NULL;
}

const char *motion_fault(const motion *m, const motion_state *s) {
    const table *tables[] = {&s->current.bodies, &s->current.host, &s->links, &s->agenda, &s->arrivals};
    const char *fault = tree_fault(&s->scenery.still, s->scenery.tick);
    if (!fault)
        fault = tree_fault(&s->scenery.moving, s->scenery.tick);
    for (size_t i = 0; !fault && i < sizeof tables / sizeof(table *); i++)
        fault = table_fault(tables[i]);
    for (uint64_t id = 0; !fault && table_seek(&s->links, &id); id++)
        fault = sorted_fault(&set_of_links, sorted_at(&s->links, id));
    size_t count = 0;
    for (uint64_t id = 0; !fault && table_seek(&s->published.bodies, &id); id++)
        fault = placement_fault(m, s, id, &count);
    for (uint64_t hashid = 0; !fault && table_seek(&s->published.host, &hashid); hashid++)
        fault = placement_fault(m, s, WEFT_HOST_ID + hashid, &count);
    if (!fault && count != s->scenery.still.count + s->scenery.moving.count)
        fault = "the trees hold colliders that no body has";
    uint64_t first = 0;
    if (!fault && table_seek(&s->agenda, &first) && (weft_tick)first < s->scenery.tick)
        fault = "a prediction was never taken";
    return fault;
}
