#include "support/validate.h"

#include "saving/hashing.h"
#include "support/validate_tree.h"
#include "world/world.h"

uint64_t world_plain_hash(const weft_world *w) {
    return hash_of_state(world_state(w));
}

weft_status world_rebuild_caches(weft_world *w) {
    if (!world_for_host(w, __func__))
        return weft_last_status();
    store_drop_caches(&w->heap, world_bodies(w));
    lazy_state_drop_caches(&w->heap, &world_state(w)->lazy);
    body_tables_release(&w->heap, &world_state(w)->rigid.seen);
    world_state(w)->rigid.stamps = (rigid_stamps){0};
    w->rigid.awake.shapes.count = w->rigid.pairs.pairs.count = 0;
    w->rigid.stamps = (rigid_stamps){0};
    return WEFT_OK;
}

static const char *strays_validate(const layer_state *s, const table *by_id) {
    TABLE_EACH (by_id, id) {
        if (!version_find(&s->objects.versions, id))
            return "a dead object has left a body or a field's value";
    }
    return table_validate(by_id);
}

static const char *leaf_validate(const world_scale *scale, const body_store *s, const proxy *p,
                                 size_t *count) {
    const broadphase *view = &s->broadphase;
    instant now = store_now(s);
    const trajectory *t = proxy_trajectory(&view->states, p);
    const tree *home = p->flags & PROXY_NEVER_MOVES    ? &view->still
                       : t->end == TRAJECTORY_ONE_TICK ? &view->awake
                                                       : &view->moving;
    tree_entry entry = tree_find(home, p, leaf_point(scale, p, t, now), now.tick);
    ++*count;
    return entry.leaf == p && cpBBContainsBB(entry.box, proxy_bounds(p, t, now, scale->dt)) &&
                   entry.expiry >= now.tick
               ? NULL
               : "a proxy is outside its box in the tree";
}

static const char *trees_validate(const world_scale *scale, const body_store *s) {
    const broadphase *view = &s->broadphase;
    const char *problem = tree_validate(&view->still, view->tick);
    if (!problem)
        problem = tree_validate(&view->moving, view->tick);
    if (!problem)
        problem = tree_validate(&view->awake, view->tick);
    size_t count = 0;
    for (uint64_t id = 0; !problem && table_seek(&s->in_trees.bodies, &id); id++)
        EACH_PROXY (body_find(&s->in_trees, id), p)
            problem = problem ? problem : leaf_validate(scale, s, p, &count);
    for (uint64_t hashid = 0; !problem && table_seek(&s->in_trees.host, &hashid); hashid++)
        problem = leaf_validate(scale, s, proxy_find(&s->in_trees, WEFT_HOST_ID + hashid, 0), &count);
    return problem || count == view->still.count + view->moving.count + view->awake.count
               ? problem
               : "the trees hold proxies that no body has";
}

static const char *store_validate(const world_scale *scale, const body_store *s) {
    const body_tables *t = &s->current;
    const table *tables[] = {&t->bodies, &t->states, &t->carries, &t->host, &s->turning, &s->pushers};
    for (size_t i = 0; i < sizeof tables / sizeof(table *); i++)
        if (table_validate(tables[i]))
            return table_validate(tables[i]);
    size_t states = 0, carries = 0, turning_bodies = 0, pushers = 0, yielders = 0;
    TABLE_EACH (&t->states, number) {
        states += (size_t)__builtin_popcount(page_at(&t->states, number)->present);
    }
    TABLE_EACH (&t->bodies, id) {
        const body_state *state = store_state(s, id);
        if (!state || state->body != body_find(t, id) ||
            state->carried != (table_item(&t->carries, id) != NULL))
            return "a body and its state differ";
        bool pushes = state->body->kind == WEFT_LAZY && state->body->settings.on_bump == WEFT_PUSH;
        if (table_word(&s->pushers, id) != pushes)
            return "a body and the table of pushers differ";
        pushers += pushes;
        yielders += state->body->kind == WEFT_LAZY && !pushes && state->body->settings.on_bump != WEFT_PASS;
        carries += state->carried;
        turning_bodies += state->trajectory.turns && table_word(&s->turning, id);
        EACH_PROXY (state->body, p)
            if (proxy_spins(p) != state->trajectory.turns)
                return "a proxy and its body differ on whether they turn";
    }
    return states == t->bodies.count && carries == t->carries.count && turning_bodies == s->turning.count &&
                   pushers == s->pushers.count && yielders == s->yielders
               ? trees_validate(scale, s)
               : "a body has left its state, its carry, its spin or its push";
}

static const char *lazy_validate(const lazy_state *s, weft_tick now) {
    const table *tables[] = {&s->persistent_pairs, &s->event_queue, &s->arrivals};
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < sizeof tables / sizeof(table *); i++)
        problem = table_validate(tables[i]);
    for (uint64_t id = 0; !problem && table_seek(&s->persistent_pairs, &id); id++)
        problem = sorted_validate(&set_of_persistent_pairs, sorted_at(&s->persistent_pairs, id));
    uint64_t first = 0;
    if (!problem && table_seek(&s->event_queue, &first) && (weft_tick)first < now)
        problem = "a prediction was never taken";
    return problem;
}

static const char *state_validate(const weft_world *w, const layer_state *s) {
    const char *problem = object_table_validate(&s->objects, state_now(s));
    if (!problem)
        problem = store_validate(&w->bodies.scale, &s->bodies);
    if (!problem)
        problem = lazy_validate(&s->lazy, state_now(s));
    if (!problem)
        problem = strays_validate(s, &s->bodies.current.bodies);
    if (!problem)
        problem = rigid_state_validate(&s->rigid, &s->bodies);
    if (!problem)
        problem = strays_validate(s, &s->rigid.joints);
    for (uint64_t field = 0; !problem && table_seek(&s->fields, &field); field++)
        problem = strays_validate(s, &((const nested_table *)table_item(&s->fields, field))->table);
    uint64_t beyond = s->next_id;
    if (!problem && table_seek(&s->objects.versions, &beyond))
        problem = "an object has an id that is yet to be given";
    return problem;
}

const char *world_validate(weft_world *w) {
    if (w->heap.most_taken >= HEAP_RESERVE)
        return "a unit of work took more than the heap's reserve";
    const char *problem = table_validate(&w->host.shapes);
    for (size_t i = 0; !problem && i < w->layers.capacity; i++) {
        const layer *l = w->layers.slots[i].item;
        if (l && !l->broken)
            problem = state_validate(w, &l->state);
    }
    return problem;
}
