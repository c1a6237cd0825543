/* Waking islands.
 *
 * Whether a sleeper is disturbed is a question about the state alone: a sleeper keeps a contact with all that
 * it touches, and a digest of each thing that it rests on or hangs from. Comparing the bodies with those last
 * seen only spares asking the other sleepers, so a load or a lost cache wakes the same ones. */
#include "base/hash.h"
#include "geometry/impact.h"
#include "rigid/breaking.h"
#include "rigid/forecast.h"

/* A proxy's hull in the world's coordinates, where its trajectory starts. */
static hull placed_hull(const table *states, const proxy *p, hull_room *room) {
    moving_shape s = moving_shape_in(states, p, room);
    if (!(p->flags & PROXY_LOCAL))
        return s.hull;
    for (uint32_t i = 0; i < s.hull.count; i++)
        room->vertices[i] = cpvadd(s.trajectory->origin, s.hull.vertices[i]);
    return hull_from_outline(room->vertices, s.hull.count, s.hull.radius);
}

static bool can_move(const table *states, const proxy *p) {
    return proxy_is_rigid(p) || trajectory_moves(proxy_trajectory(states, p));
}

/* Saves hold these digests, so what a released format could hold must keep its digest. */
uint64_t support_of_contact(const rigid *r, const contact *c) {
    const proxy *p = proxy_find(&r->store->current, c->other, c->other_shape_index);
    if (!p || proxy_is_rigid(p))
        return 0;
    hull_room room;
    hull placed = placed_hull(current_states(r), p, &room);
    cpVect velocity = proxy_trajectory(current_states(r), p)->velocity;
    const cpFloat numbers[] = {p->radius, p->friction, p->one_way.x, p->one_way.y, velocity.x, velocity.y};
    const uint64_t words[] = {p->filter.group, p->filter.categories, p->filter.ignores,
                              (p->flags & PROXY_SENSOR) || p->response == RESPONSE_PASS};
    uint64_t digest = hash_bytes(words, sizeof words, hash_bytes(numbers, sizeof numbers, 0));
    if (p->flags & PROXY_RICH_SURFACE) {
        const weft_shape *shape = &p->source.geometry->shape;
        const cpFloat surface[] = {shape->surface_speed, shape->rolling_resistance};
        digest = hash_bytes(surface, sizeof surface, digest);
        if (shape->strength > 0)
            digest = hash_bytes(&shape->strength, sizeof shape->strength, digest);
    }
    digest += proxy_spins(p);
    return hash_bytes(placed.vertices, placed.count * sizeof(cpVect), digest) | 1;
}

static uint64_t support_of_end(const rigid *r, uint64_t id) {
    const body_state *b = store_state(r->store, id);
    if (!b || b->is_rigid)
        return 0;
    const trajectory *t = &b->trajectory;
    const cpFloat numbers[] = {t->origin.x, t->origin.y, t->velocity.x, t->velocity.y, t->angle};
    return hash_bytes(numbers, sizeof numbers, t->turns) | 1;
}

uint64_t support_of_joint(const rigid *r, const rigid_joint *j) {
    return support_of_end(r, j->a) + support_of_end(r, j->b);
}

/* The body's leaves wait in r->entries, so that a whole pile enters the awake tree as one. */
static bool wake_body(rigid *r, uint64_t id) {
    if (!heap_ready(r->heap))
        return false;
    trajectory line =
        trajectory_redirected(&store_state(r->store, id)->trajectory, cpvzero, r->now, r->rules.dt);
    trajectory_end_with_tick(&line, r->rules.dt);
    body_state *record = store_redirect(r->lazy->bodies, r->store, id, &line);
    record->rigid.island = record->rigid.idle_ticks = 0;
    table_set(r->heap, &r->state->awake, id, 1);
    EACH_PROXY (record->body, p) {
        if (!list_push(r->heap, &r->entries, leaf_entry(r->lazy->scale, p, record, r->now)) ||
            !heap_ready(r->heap))
            return false;
        tree_remove(r->heap, &r->store->broadphase.moving, p, leaf_point(r->lazy->scale, p, &line, r->now));
    }
    return true;
}

static bool wake_island(rigid *r, uint64_t island) {
    id_span members = island_members(r->state, island);
    for (size_t i = 0; i < members.count; i++) {
        const rigid_motion *m = rigid_motion_of(store_state(r->store, members.ids[i]));
        if (m && m->island == island && !wake_body(r, members.ids[i]))
            return false;
    }
    if (!heap_ready(r->heap))
        return false;
    table_put(r->heap, &r->state->islands, island, NULL);
    r->state->stamps.bodies = 0;
    return true;
}

static uint64_t island_of(const rigid *r, uint64_t id) {
    const rigid_motion *m = rigid_motion_of(store_state(r->store, id));
    return m ? m->island : 0;
}

static bool enter_woken_leaves(rigid *r) {
    size_t count = r->entries.count;
    r->entries.count = 0;
    return tree_insert_many(r->heap, &r->store->broadphase.awake, r->entries.items, count);
}

static bool supports_changed(const rigid *r, const body_state *sleeper) {
    contact_span contacts = contacts_of(r->state, sleeper);
    for (size_t i = 0; i < contacts.count; i++)
        if (contacts.items[i].support != support_of_contact(r, &contacts.items[i]))
            return true;
    sorted_walk walk = joint_links_of(r->state, sleeper->body->id);
    for (const joint_link *link; (link = sorted_next(&walk));) {
        const joint_record *j = joint_record_find(r->state, link->joint);
        if (j->support != support_of_joint(r, &j->joint))
            return true;
    }
    return false;
}

/* A shape that moves into a sleeper bumps it. This test is for a shape that has appeared inside the
 * sleeper. */
static bool intrudes(const rigid *r, const proxy *own, hull placed, const proxy *other) {
    hull_room room;
    return !can_move(current_states(r), other) && proxies_collide(r->state, own, other) &&
           !find_broken(r->lazy->state, own, other) &&
           !contact_between(r->state, current_states(r), own, other) &&
           hull_distance(placed, cpvzero, placed_hull(current_states(r), other, &room)).distance <
               -r->rules.graze;
}

static bool wake_if_disturbed(rigid *r, uint64_t id) {
    uint64_t island = island_of(r, id);
    if (!island)
        return true;
    const body_state *sleeper = store_state(r->store, id);
    bool disturbed = supports_changed(r, sleeper);
    EACH_PROXY (sleeper->body, p) {
        hull_room room;
        hull placed = placed_hull(current_states(r), p, &room);
        if (!disturbed &&
            !broadphase_collect(r->heap, &r->store->broadphase, hull_bounds(placed), &r->neighbours))
            return false;
        for (size_t k = 0; !disturbed && k < r->neighbours.count; k++)
            disturbed = intrudes(r, p, placed, r->neighbours.items[k]);
    }
    return !disturbed || wake_island(r, island);
}

/* A sleeper has a contact with what was within the speculative distance, or was about to be. */
static bool suspect_neighbours(rigid *r, const table *states, const proxy *p) {
    if (!p || proxy_is_rigid(p))
        return true;
    const trajectory *t = proxy_trajectory(states, p);
    cpBB box = proxy_bounds(p, t, r->now, r->rules.dt);
    r->neighbours.count = 0;
    if (trajectory_moves(t))
        return true;
    if (!tree_collect(r->heap, &r->store->broadphase.moving,
                      box_grown(box, 2 * r->rules.speculative + manhattan_length(r->gravity) * r->rules.fall),
                      &r->neighbours))
        return false;
    for (size_t i = 0; i < r->neighbours.count; i++)
        if (proxy_is_rigid(r->neighbours.items[i]) &&
            !list_push(r->heap, &r->ids, r->neighbours.items[i]->id))
            return false;
    return true;
}

static bool suspect_partners(rigid *r, uint64_t id) {
    sorted_walk walk = joint_links_of(r->state, id);
    for (const joint_link *link; (link = sorted_next(&walk));)
        if (!list_push(r->heap, &r->ids, link->partner))
            return false;
    return true;
}

bool suspect_dependents(rigid *r, const body *b) {
    EACH_PROXY (b, p)
        if (!suspect_neighbours(r, current_states(r), p))
            return false;
    return suspect_partners(r, b->id);
}

/* Appends to r->ids the bodies that a change to this body, or to this shape of the host's, may have
 * disturbed. */
static bool suspect_around(rigid *r, comparison *changes, body_change change) {
    if (rigid_motion_of(change.old) && rigid_motion_of(change.fresh))
        return true;
    if (!compare_proxies(r->heap, changes, change, change_moves(change)))
        return false;
    for (size_t i = 0; i < changes->proxies.count; i++)
        if (!suspect_neighbours(r, &changes->old->states, changes->proxies.items[i].old) ||
            !suspect_neighbours(r, current_states(r), changes->proxies.items[i].fresh))
            return false;
    return suspect_partners(r, change.id);
}

static bool suspect_all(rigid *r) {
    TABLE_EACH (&r->state->islands, island) {
        id_span members = island_members(r->state, island);
        for (size_t i = 0; i < members.count; i++)
            if (!list_push(r->heap, &r->ids, members.ids[i]))
                return false;
    }
    return true;
}

static bool find_suspects(rigid *r) {
    comparison *changes = &r->lazy->bodies->changes;
    r->ids.count = 0;
    if (!r->state->seen.bodies.count)
        return suspect_all(r);
    if (!compare_tables(r->heap, changes, &r->state->seen, &r->store->current))
        return false;
    for (size_t i = 0; i < changes->bodies.count; i++)
        if (!suspect_around(r, changes, changes->bodies.items[i]))
            return false;
    return true;
}

static bool wake_sleepers(rigid *r) {
    rigid_state *s = r->state;
    if (!find_suspects(r))
        return false;
    body_tables_release(r->heap, &s->seen);
    const table *roused = s->gravity.changed ? &s->islands : &s->roused;
    TABLE_EACH (roused, island) {
        if (!wake_island(r, island))
            return false;
    }
    for (size_t i = 0; i < r->ids.count; i++)
        if (!wake_if_disturbed(r, r->ids.items[i]))
            return false;

    /* The solver must move a body out of the way of a PUSH, which goes on whatever it meets. */
    r->ids.count = 0;
    if (!lazy_collect_pushed(r->lazy, &r->ids))
        return false;
    for (size_t i = 0; i < r->ids.count; i++)
        if (island_of(r, r->ids.items[i]) && !wake_island(r, island_of(r, r->ids.items[i])))
            return false;
    return enter_woken_leaves(r);
}

bool wake_disturbed(rigid *r) {
    rigid_state *s = r->state;
    r->entries.count = 0;
    if (s->islands.count && !wake_sleepers(r))
        return false;
    body_tables_release(r->heap, &s->seen);
    table_release(r->heap, &s->roused);
    s->gravity.changed = false;
    return true;
}

bool wake_pushed(rigid *r) {
    for (size_t i = 0; i < r->ids.count; i++)
        if (!wake_if_disturbed(r, r->ids.items[i]))
            return false;
    for (size_t i = 0; i < r->lazy->pushed.count; i++) {
        uint64_t island = island_of(r, r->lazy->pushed.items[i].id);
        if (island && !wake_island(r, island))
            return false;
    }
    return enter_woken_leaves(r);
}

static bool would_touch(const rigid *r, const outsider *o) {
    faced_hull_room room;
    shape_pair p;
    forecast f;
    pair_with_outsider(r, o->shape, o->proxy, &room, &p);
    forecast_contact(r, &p, &f);
    return f.count > 0 && !passes_freely(r, &p);
}

bool wake_touched(rigid *r, bool *any) {
    for (size_t i = 0; r->state->islands.count && i < r->pairs.outsiders.count; i++) {
        const outsider *o = &r->pairs.outsiders.items[i];
        uint64_t island = proxy_is_rigid(o->proxy) ? island_of(r, o->proxy->id) : 0;
        if (!island || !would_touch(r, o))
            continue;
        *any = true;
        if (!wake_island(r, island))
            return false;
    }
    return enter_woken_leaves(r);
}
