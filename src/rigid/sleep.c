/* Falling asleep, and waking.
 *
 * Whether a sleeper is disturbed is a question about the state alone: it keeps a digest of each thing that it
 * rests on or hangs from, and a manifold for all that it touches. Comparing the shapes with those last seen
 * only spares asking the others, so a load or a lost cache wakes the same ones. */
#include "base/hash.h"
#include "rigid/work.h"

static uint64_t digest_of_shape(const proxy *c) {
    if (!c || c->kind == WEFT_RIGID)
        return 0;
    const cpFloat numbers[] = {c->radius,    c->friction,   c->one_way.x,
                               c->one_way.y, c->velocity.x, c->velocity.y};
    const uint64_t words[] = {c->filter.group, c->filter.categories, c->filter.ignores,
                              (c->flags & PROXY_SENSOR) || proxy_does(c, WEFT_PASS)};
    uint64_t digest = hash_bytes(words, sizeof words, hash_bytes(numbers, sizeof numbers, 0));
    return hash_bytes(c->vertices, c->vertex_count * sizeof(cpVect), digest) | 1;
}

static uint64_t digest_of_other(const rigid *r, const contact_cache *m) {
    return digest_of_shape(shape_tables_proxy(&r->shapes->current, m->other, (int32_t)m->other_shape_index));
}

static uint64_t digest_of_end(const rigid *r, uint64_t id) {
    const body *b = body_find(&r->shapes->current.bodies, id);
    if (!b || b->kind == WEFT_RIGID)
        return 0;
    const cpFloat numbers[] = {b->plan.origin.x, b->plan.origin.y, b->plan.velocity.x, b->plan.velocity.y,
                               b->angle};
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

static bool stands_outside(const proxy *c) {
    return c && !can_move(c);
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
static bool intrudes(const rigid *r, const proxy *own, const proxy *other) {
    return stands_outside(other) && proxies_collide(r->state, own, other) &&
           !contact_cache_between(r->state, own, other) &&
           hull_distance(proxy_hull(own), cpvzero, proxy_hull(other)).distance < -r->rules.tolerance;
}

static bool wake_if_disturbed(rigid *r, uint64_t id) {
    const rigid_body *sleeper = rigid_body_find(r->state, id);
    if (!sleeper || !sleeper->island)
        return true;
    const body *b = body_find(&r->shapes->current.bodies, id);
    bool disturbed = supports_changed(r, id);
    for (uint32_t i = 0; !disturbed && i < b->shape_count; i++) {
        if (!collect_neighbours(r, r->shapes, hull_bounds(proxy_hull(b->proxies[i]))))
            return false;
        for (size_t k = 0; !disturbed && k < r->neighbours.count; k++)
            disturbed = intrudes(r, b->proxies[i], r->neighbours.items[k]);
    }
    return !disturbed || wake_island(r, sleeper->island);
}

static bool suspect_neighbours(rigid *r, const proxy *c) {
    if (!stands_outside(c))
        return true;
    r->neighbours.count = 0;
    if (!tree_collect(r->heap, &r->shapes->broadphase.moving,
                      box_grown(hull_bounds(proxy_hull(c)), 2 * r->rules.slop), &r->neighbours))
        return false;
    for (size_t i = 0; i < r->neighbours.count; i++)
        if (r->neighbours.items[i]->kind == WEFT_RIGID &&
            !list_push(r->heap, &r->ids, r->neighbours.items[i]->id))
            return false;
    return true;
}

/* Appends to ids the bodies that a change to this one, or to this shape of the host's, may have disturbed. */
static bool suspect_around(rigid *r, uint64_t id) {
    for (int32_t shape = 0;; shape++) {
        const proxy *old = shape_tables_proxy(&r->state->seen, id, shape);
        const proxy *fresh = shape_tables_proxy(&r->shapes->current, id, shape);
        if (old == fresh)
            break;
        if (!suspect_neighbours(r, old) || !suspect_neighbours(r, fresh))
            return false;
    }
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
    size_t changed = r->ids.count = 0;
    if (s->islands.count && !s->seen.bodies.count) {
        if (!table_collect(r->heap, &s->bodies, &r->ids))
            return false;
    } else if (s->islands.count) {
        if (!shape_tables_compare(r->heap, &s->seen, &r->shapes->current, &r->ids))
            return false;
        changed = r->ids.count;
    }
    for (size_t i = 0; i < changed; i++)
        if (!suspect_around(r, r->ids.items[i]))
            return false;
    for (size_t i = changed; i < r->ids.count; i++)
        if (!wake_if_disturbed(r, r->ids.items[i]))
            return false;
    shape_tables_release(r->heap, &s->seen);
    return true;
}
