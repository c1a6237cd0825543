/* Bringing a layer's trees up to date with its bodies. */
#include "bodies/prefetch.h"

/* A tree, and the entries that are to go into it. */
typedef struct home {
    tree *tree;
    tree_entry_list *newcomers;
} home;

/* owner is NULL for a shape of the host's. */
static home home_of(body_context *c, body_store *s, const proxy *p, const body_state *owner) {
    if (p->flags & PROXY_NEVER_MOVES)
        return (home){&s->broadphase.still, &c->new_still};
    return owner && state_is_awake(owner) ? (home){&s->broadphase.awake, &c->new_awake}
                                          : (home){&s->broadphase.moving, &c->new_moving};
}

static bool is_lazy_or_sensor(const proxy *p) {
    return p && proxy_is_lazy_or_sensor(p);
}

/* New proxies are gathered, so that a whole level is built as one. */
static bool update_leaf(body_context *c, body_store *s, body_change owner, proxy_change leaf) {
    instant now = store_now(s);
    if (!heap_ready(c->heap))
        return false;
    tree_entry entry = leaf.fresh ? leaf_entry(&c->scale, leaf.fresh, owner.fresh, now) : (tree_entry){0};
    home next = leaf.fresh ? home_of(c, s, leaf.fresh, owner.fresh) : (home){0};
    s->lazy_or_sensor_leaves += (size_t)(is_lazy_or_sensor(leaf.fresh) - is_lazy_or_sensor(leaf.old));
    if (leaf.old) {
        tree *last = home_of(c, s, leaf.old, owner.old).tree;
        cpVect within = leaf_point(&c->scale, leaf.old, proxy_trajectory_in(owner.old, leaf.old), now);
        if (last == next.tree) {
            tree_replace(c->heap, last, leaf.old, within, entry);
            return true;
        }
        tree_remove(c->heap, last, leaf.old, within);
    }
    return !leaf.fresh || list_push(c->heap, next.newcomers, entry);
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

/* A body that stays in its fat box leaves the tree alone. */
static void look_ahead(const body_context *c, const body_store *s, size_t first) {
    body_batch bodies;
    box_batch boxes;
    bodies.count = boxes.count = 0;
    for (size_t i = first; i < first + batch_of(c->changes.bodies.count - first); i++) {
        body_change change = change_in_turn(&c->changes, i);
        if (!change.old || !change.fresh || has_fat_box(change.fresh))
            continue;
        bodies.states[bodies.count++] = change.fresh;
        prefetch_lines(change.fresh->body, 2);
    }
    prefetch_first_proxies(&bodies);
    for (size_t i = 0; i < bodies.count; i++) {
        const body_state *state = bodies.states[i];
        if (state && state->body->kind == WEFT_LAZY)
            boxes.boxes[boxes.count++] = leaf_entry(&c->scale, state->body->first, state, store_now(s)).box;
    }
    tree_prefetch(&s->broadphase.moving, boxes.boxes, boxes.count, NULL, 0);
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
    c->new_still.count = c->new_moving.count = c->new_awake.count = 0;
    for (size_t i = 0; i < c->changes.bodies.count; i++) {
        if (i % PREFETCH_BATCH == 0 && store_outgrows_cache(s))
            look_ahead(c, s, i);
        if (!update_body(c, s, change_in_turn(&c->changes, i)))
            return false;
    }
    sweep_seed(&c->scale, &s->current.states, &c->new_moving, store_now(s));
    if (!insert_all(c->heap, &s->broadphase.still, &c->new_still) ||
        !insert_all(c->heap, &s->broadphase.moving, &c->new_moving) ||
        !insert_all(c->heap, &s->broadphase.awake, &c->new_awake))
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
