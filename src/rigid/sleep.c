/* Falling asleep, and waking.
 *
 * Whether a sleeper is disturbed is a question about the state alone: it keeps a digest of each thing that it
 * rests on or hangs from, and a manifold for all that it touches. Comparing the shapes with those last seen
 * only spares asking the others, so a load or a lost cache wakes the same ones. */
#include "base/hash.h"
#include "rigid/work.h"

static uint64_t digest_of_shape(const rigid *r, const proxy *c) {
    if (!c || is_rigid(c))
        return 0;
    hull_room room;
    moving_shape s = placed_shape(current_states(r), c, &room);
    cpVect velocity = s.trajectory->velocity;
    const cpFloat numbers[] = {c->radius, c->friction, c->one_way.x, c->one_way.y, velocity.x, velocity.y};
    const uint64_t words[] = {c->filter.group, c->filter.categories, c->filter.ignores,
                              (c->flags & PROXY_SENSOR) || c->response == RESPONSE_PASS};
    uint64_t digest = hash_bytes(words, sizeof words, hash_bytes(numbers, sizeof numbers, 0));
    return hash_bytes(s.hull.vertices, s.hull.count * sizeof(cpVect), digest) | 1;
}

static uint64_t digest_of_other(const rigid *r, const contact_cache *m) {
    return digest_of_shape(r, proxy_find(&r->shapes->current, m->other, (int32_t)m->other_shape_index));
}

static uint64_t digest_of_end(const rigid *r, uint64_t id) {
    const body_state *b = store_state(r->shapes, id);
    if (!b || b->body->kind == WEFT_RIGID)
        return 0;
    const trajectory *t = &b->trajectory;
    const cpFloat numbers[] = {t->origin.x, t->origin.y, t->velocity.x, t->velocity.y, t->angle};
    return hash_bytes(numbers, sizeof numbers, 0) | 1;
}

static uint64_t digest_of_ends(const rigid *r, const rigid_joint *j) {
    return digest_of_end(r, j->a) + digest_of_end(r, j->b);
}

bool put_to_sleep(rigid *r, const island *sleepy) {
    rigid_state *s = r->state;
    const uint32_t *places = r->order.items + sleepy->awake_bodies.first;
    blob *members = blob_make(r->heap, sleepy->awake_bodies.count * sizeof(uint64_t));
    if (!members)
        return false;
    key_list ids = {blob_items(members, uint64_t), sleepy->awake_bodies.count};
    for (size_t i = 0; i < ids.count; i++)
        ids.items[i] = r->awake_bodies.items[places[i]].id;
    key_list_sort(&ids);
    uint64_t name = ids.items[0];
    table_put(r->heap, &s->islands, name, &members->count);
    for (uint32_t i = 0; i < sleepy->awake_bodies.count; i++) {
        const awake_body *m = &r->awake_bodies.items[places[i]];
        m->state->island = name;
        blob *list = (blob *)table_item(&s->contact_caches, m->id);
        for (size_t k = 0; k < blob_count(list, contact_cache); k++)
            blob_items(list, contact_cache)[k].support =
                digest_of_other(r, blob_items(list, contact_cache) + k);
        if (!heap_ready(r->heap))
            return false;
        table_set(r->heap, &s->awake, m->id, 0);
    }
    for (uint32_t i = 0; i < sleepy->awake_joints.count; i++) {
        rigid_joint *j = r->awake_joints.items[r->order.items[sleepy->awake_joints.first + i]].state;
        j->support = digest_of_ends(r, j);
    }
    return true;
}

bool wake_island(rigid *r, uint64_t name) {
    rigid_state *s = r->state;
    id_span members = id_lists_get(&s->islands, name);
    for (size_t i = 0; i < members.count; i++) {
        const rigid_body *member = rigid_body_find(s, members.ids[i]);
        if (!member || member->island != name)
            continue;
        rigid_body *own = rigid_body_edit(r->heap, s, members.ids[i]);
        if (!own)
            return false;
        own->island = own->idle_ticks = 0;
        table_set(r->heap, &s->awake, members.ids[i], 1);
    }
    if (!heap_ready(r->heap))
        return false;
    table_put(r->heap, &s->islands, name, NULL);
    return true;
}

static bool supports_changed(const rigid *r, uint64_t id) {
    blob *list = (blob *)table_item(&r->state->contact_caches, id);
    for (size_t i = 0; i < blob_count(list, contact_cache); i++)
        if (blob_items(list, contact_cache)[i].support !=
            digest_of_other(r, blob_items(list, contact_cache) + i))
            return true;
    id_span joints = id_lists_get(&r->state->joined, id);
    for (size_t i = 0; i < joints.count; i++) {
        const rigid_joint *j = rigid_joint_find(r->state, joints.ids[i]);
        if (j->support != digest_of_ends(r, j))
            return true;
    }
    return false;
}

/* What moves into a sleeper bumps it. This is for what has appeared in it. */
static bool intrudes(const rigid *r, const moving_shape *own, const proxy *other) {
    hull_room room;
    return !can_move(current_states(r), other) && proxies_collide(r->state, own->proxy, other) &&
           !contact_cache_between(r->state, own->proxy, other) &&
           hull_distance(own->hull, cpvzero, placed_shape(current_states(r), other, &room).hull).distance <
               -r->rules.tolerance;
}

static bool wake_if_disturbed(rigid *r, uint64_t id) {
    const rigid_body *sleeper = rigid_body_find(r->state, id);
    if (!sleeper || !sleeper->island)
        return true;
    const body *b = body_find(&r->shapes->current, id);
    bool disturbed = supports_changed(r, id);
    EACH_PROXY (b, p) {
        hull_room room;
        moving_shape own = placed_shape(current_states(r), p, &room);
        if (!disturbed && !collect_neighbours(r, r->shapes, hull_bounds(own.hull)))
            return false;
        for (size_t k = 0; !disturbed && k < r->neighbours.count; k++)
            disturbed = intrudes(r, &own, r->neighbours.items[k]);
    }
    return !disturbed || wake_island(r, sleeper->island);
}

static bool suspect_neighbours(rigid *r, const table *states, const proxy *c) {
    if (!c || can_move(states, c))
        return true;
    r->neighbours.count = 0;
    if (!tree_collect(
            r->heap, &r->shapes->broadphase.moving,
            box_grown(proxy_bounds(c, proxy_trajectory(states, c), r->now, r->rules.dt), 2 * r->rules.slop),
            &r->neighbours))
        return false;
    for (size_t i = 0; i < r->neighbours.count; i++)
        if (is_rigid(r->neighbours.items[i]) && !list_push(r->heap, &r->ids, r->neighbours.items[i]->id))
            return false;
    return true;
}

/* Appends to ids the bodies that a change to this one, or to this shape of the host's, may have disturbed. */
static bool suspect_around(rigid *r, comparison *changes, body_change change) {
    uint64_t id = change.id;
    if (!compare_proxies(r->heap, changes, change, change_moves(change)))
        return false;
    for (size_t i = 0; i < changes->proxies.count; i++)
        if (!suspect_neighbours(r, &changes->old->states, changes->proxies.items[i].old) ||
            !suspect_neighbours(r, current_states(r), changes->proxies.items[i].fresh))
            return false;
    id_span joints = id_lists_get(&r->state->joined, id);
    for (size_t i = 0; i < joints.count; i++) {
        const rigid_joint *j = rigid_joint_find(r->state, joints.ids[i]);
        if (!list_push(r->heap, &r->ids, j->a == id ? j->b : j->a))
            return false;
    }
    return true;
}

bool wake_disturbed(rigid *r) {
    rigid_state *s = r->state;
    comparison *changes = &r->motion->bodies->changes;
    r->ids.count = 0;
    if (s->islands.count && !s->seen.bodies.count) {
        if (!table_collect(r->heap, &s->bodies, &r->ids))
            return false;
    } else if (s->islands.count) {
        if (!compare_tables(r->heap, changes, &s->seen, &r->shapes->current))
            return false;
        for (size_t i = 0; i < changes->bodies.count; i++)
            if (!suspect_around(r, changes, changes->bodies.items[i]))
                return false;
    }
    for (size_t i = 0; i < r->ids.count; i++)
        if (!wake_if_disturbed(r, r->ids.items[i]))
            return false;
    body_tables_release(r->heap, &s->seen);
    return true;
}
