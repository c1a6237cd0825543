/* Bringing a layer's trees up to date with its bodies. */
#include "bodies/store.h"

static tree *home_of(body_store *s, const proxy *p) {
    return p->flags & PROXY_NEVER_MOVES ? &s->broadphase.still : &s->broadphase.moving;
}

/* New proxies are gathered, so that a whole level is built as one. */
static bool update_leaf(body_context *c, body_store *s, body_change owner, proxy_change leaf) {
    instant now = store_now(s);
    if (!heap_ready(c->heap))
        return false;
    tree_entry entry = leaf.fresh ? leaf_entry(&c->scale, leaf.fresh, owner.fresh, now) : (tree_entry){0};
    if (leaf.old) {
        tree *home = home_of(s, leaf.old);
        cpVect within = leaf_point(&c->scale, leaf.old, proxy_trajectory_in(owner.old, leaf.old), now);
        if (leaf.fresh && home == home_of(s, leaf.fresh)) {
            tree_replace(c->heap, home, leaf.old, within, entry);
            return true;
        }
        tree_remove(c->heap, home, leaf.old, within);
    }
    return !leaf.fresh ||
           list_push(c->heap, leaf.fresh->flags & PROXY_NEVER_MOVES ? &c->new_still : &c->new_moving, entry);
}

static bool update_body(body_context *c, body_store *s, body_change change) {
    instant now = store_now(s);
    bool new_boxes =
        change_moves(change) && !(change.old && change.fresh && fat_box_holds(&c->scale, change.fresh, now));
    if (!new_boxes && change.old->body == change.fresh->body)
        return true;
    if (new_boxes && change.fresh && (has_fat_box(change.fresh) || is_steered(change.fresh, now))) {
        if (!heap_ready(c->heap))
            return false;
        body_state *own = state_edit(c->heap, &s->current.states, change.id);
        fat_box_choose(&c->scale, own, now);
        change.fresh = own;
    }
    if (!compare_proxies(c->heap, &c->changes, change, new_boxes))
        return false;
    for (size_t i = 0; i < c->changes.proxies.count; i++)
        if (!update_leaf(c, s, change, c->changes.proxies.items[i]))
            return false;
    return true;
}

static bool insert_all(heap *h, tree *t, const tree_entry_list *entries) {
    return !entries->count || tree_insert_many(h, t, entries->items, entries->count);
}

void broadphase_detach(heap *h, body_store *s) {
    body_tables_release(h, &s->in_trees);
    table_release(h, &s->broadphase.states);
}

void broadphase_attach(heap *h, body_store *s) {
    body_tables_assign(h, &s->in_trees, &s->current);
    table_assign(h, &s->broadphase.states, s->current.states);
}

bool broadphase_update(body_context *c, body_store *s) {
    if (broadphase_is_current(s))
        return true;
    if (!compare_tables(c->heap, &c->changes, &s->in_trees, &s->current))
        return false;
    c->new_still.count = c->new_moving.count = 0;
    for (size_t i = 0; i < c->changes.bodies.count; i++)
        if (!update_body(c, s, change_in_turn(&c->changes, i)))
            return false;
    sweep_seed(&c->scale, &s->current.states, &c->new_moving, store_now(s));
    if (!insert_all(c->heap, &s->broadphase.still, &c->new_still) ||
        !insert_all(c->heap, &s->broadphase.moving, &c->new_moving))
        return false;
    broadphase_attach(c->heap, s);
    return true;
}

bool broadphase_update_safely(body_context *c, body_store *s) {
    if (broadphase_is_current(s))
        return true;
    body_store before = store_retain(s);
    bool updated = broadphase_update(c, s);
    store_release(c->heap, updated ? &before : s);
    if (!updated)
        *s = before;
    return updated;
}
