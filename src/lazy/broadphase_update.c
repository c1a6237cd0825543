/* Bringing a layer's trees up to date with its bodies. */
#include "lazy/lazy.h"

static tree *home_of(motion_state *s, const collider *c) {
    return c->flags & COLLIDER_NEVER_MOVES ? &s->scenery.still : &s->scenery.moving;
}

/* New colliders are gathered, so that a whole level is built as one. */
static bool publish_collider(motion *m, motion_state *s, const collider *old, collider *fresh) {
    moment now = {s->scenery.tick, 0};
    if (!heap_ready(m->heap))
        return false;
    if (old && fresh && home_of(s, old) == home_of(s, fresh)) {
        tree_replace(m->heap, home_of(s, old), old, horizon_point(&m->scale, old, now),
                     horizon_entry(&m->scale, fresh, now));
        return true;
    }
    if (old)
        tree_remove(m->heap, home_of(s, old), old, horizon_point(&m->scale, old, now));
    if (!fresh)
        return true;
    tree_entry_list *entries = fresh->flags & COLLIDER_NEVER_MOVES ? &m->new_still : &m->new_moving;
    return list_push(m->heap, entries, horizon_entry(&m->scale, fresh, now));
}

static bool publish_change(motion *m, motion_state *s, uint64_t id) {
    if (id >= WEFT_HOST_ID)
        return publish_collider(m, s, shape_tables_collider(&s->published, id, 0),
                                shape_tables_collider(&s->current, id, 0));
    const body *old = body_find(&s->published.bodies, id), *fresh = body_find(&s->current.bodies, id);
    uint32_t had = old ? old->shape_count : 0, has = fresh ? fresh->shape_count : 0;
    for (uint32_t i = 0; i < had || i < has; i++)
        if (!publish_collider(m, s, i < had ? old->colliders[i] : NULL, i < has ? fresh->colliders[i] : NULL))
            return false;
    return true;
}

static bool insert_all(motion *m, tree *t, tree_entry_list *entries) {
    return !entries->count || tree_insert_many(m->heap, t, entries->items, entries->count);
}

bool motion_publish(motion *m, motion_state *s) {
    if (motion_is_published(s))
        return true;
    if (!shape_tables_compare(m->heap, &s->published, &s->current, &m->ids))
        return false;
    m->new_still.count = m->new_moving.count = 0;
    for (size_t i = 0; i < m->ids.count; i++)
        if (!publish_change(m, s, m->ids.items[i]))
            return false;
    horizon_seed(&m->scale, &m->new_moving, (moment){s->scenery.tick, 0});
    if (!insert_all(m, &s->scenery.still, &m->new_still) ||
        !insert_all(m, &s->scenery.moving, &m->new_moving))
        return false;
    shape_tables_assign(m->heap, &s->published, &s->current);
    return true;
}

bool motion_publish_safely(motion *m, motion_state *s) {
    if (motion_is_published(s))
        return true;
    scenery before = scenery_retain(s->scenery);
    bool published = motion_publish(m, s);
    scenery_release(m->heap, published ? &before : &s->scenery);
    if (!published)
        s->scenery = before;
    return published;
}
