/* Bringing a layer's trees up to date with its bodies. */
#include "lazy/lazy.h"

static tree *home_of(lazy_state *s, const proxy *c) {
    return c->flags & PROXY_NEVER_MOVES ? &s->broadphase.still : &s->broadphase.moving;
}

/* New proxies are gathered, so that a whole level is built as one. */
static bool update_proxy(motion *m, lazy_state *s, const proxy *old, proxy *fresh) {
    instant now = {s->broadphase.tick, 0};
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
    tree_entry_list *entries = fresh->flags & PROXY_NEVER_MOVES ? &m->new_still : &m->new_moving;
    return list_push(m->heap, entries, horizon_entry(&m->scale, fresh, now));
}

static bool update_body(motion *m, lazy_state *s, uint64_t id) {
    if (id >= WEFT_HOST_ID)
        return update_proxy(m, s, shape_tables_proxy(&s->in_trees, id, 0),
                            shape_tables_proxy(&s->current, id, 0));
    const body *old = body_find(&s->in_trees.bodies, id), *fresh = body_find(&s->current.bodies, id);
    uint32_t had = old ? old->shape_count : 0, has = fresh ? fresh->shape_count : 0;
    for (uint32_t i = 0; i < had || i < has; i++)
        if (!update_proxy(m, s, i < had ? old->proxies[i] : NULL, i < has ? fresh->proxies[i] : NULL))
            return false;
    return true;
}

static bool insert_all(motion *m, tree *t, tree_entry_list *entries) {
    return !entries->count || tree_insert_many(m->heap, t, entries->items, entries->count);
}

bool broadphase_update(motion *m, lazy_state *s) {
    if (broadphase_is_current(s))
        return true;
    if (!shape_tables_compare(m->heap, &s->in_trees, &s->current, &m->ids))
        return false;
    m->new_still.count = m->new_moving.count = 0;
    for (size_t i = 0; i < m->ids.count; i++)
        if (!update_body(m, s, m->ids.items[i]))
            return false;
    horizon_seed(&m->scale, &m->new_moving, (instant){s->broadphase.tick, 0});
    if (!insert_all(m, &s->broadphase.still, &m->new_still) ||
        !insert_all(m, &s->broadphase.moving, &m->new_moving))
        return false;
    shape_tables_assign(m->heap, &s->in_trees, &s->current);
    return true;
}

bool broadphase_update_safely(motion *m, lazy_state *s) {
    if (broadphase_is_current(s))
        return true;
    broadphase before = broadphase_retain(s->broadphase);
    bool in_trees = broadphase_update(m, s);
    broadphase_release(m->heap, in_trees ? &before : &s->broadphase);
    if (!in_trees)
        s->broadphase = before;
    return in_trees;
}
