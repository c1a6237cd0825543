/* Moving what is awake, and finding what it may touch.
 *
 * The tree still holds each mover's old shapes, in boxes that cover the tick's travel but not its turn. So it
 * can serve as the broad phase as it is, and each body enters it once a tick, when its next travel is known.
 */
#include "rigid/work.h"

/* Below any other, so that a body woken late never looks for one that has looked already. */
#define WOKEN_LATE (-1.0)

static uint32_t place_of(const rigid *r, uint64_t id) {
    return (uint32_t)(key_map_get(&r->places, id) - 1);
}

/* Bodies that were spawned together mostly lie as far apart in the list as their ids do. */
static uint32_t place_near(const rigid *r, uint32_t near, uint64_t id) {
    uint64_t guess = near + (id - r->awake_bodies.items[near].id);
    return guess < r->awake_bodies.count && r->awake_bodies.items[guess].id == id ? (uint32_t)guess
                                                                                  : place_of(r, id);
}

static bool enlist(rigid *r, uint64_t id, bool late) {
    const trajectory *old = &state_at(current_states(r), id)->trajectory;
    rigid_body *b = rigid_body_edit(r->heap, r->state, id);
    if (!b || !heap_ready(r->heap))
        return false;
    cpFloat dt = r->rules.dt, turn = (b->spin + b->bias_spin) * dt;
    cpVect travel = rigid_body_travel(b);
    b->centre = cpvadd(b->centre, cpvmult(travel, dt));
    trajectory next = trajectory_standing((weft_pose){b->centre, old->angle + turn}, r->now);
    trajectory_end_with_tick(&next, dt);
    if (!cpveql(b->local_centre, cpvzero))
        next.origin = cpvsub(b->centre, cpvrotate(b->local_centre, next.rotation));
    cpVect struck = cpvsub(travel, old->velocity);
    cpFloat aabb_margin = b->reach * cpfmin(fabs(turn), 2) + (fabs(struck.x) + fabs(struck.y)) * dt;
    awake_body m = {
        .id = id,
        .state = b,
        .contact_caches = (blob *)table_item(&r->state->contact_caches, id),
        /* The pad covers a little, and between equals the lower id looks, which is the owner. */
        .aabb_margin = late                              ? WOKEN_LATE
                       : aabb_margin < r->rules.slop / 2 ? 0
                                                         : aabb_margin,
        .no_lazy_neighbours = true,
        .expected = b->velocity,
        .record = store_redirect(r->motion->bodies, r->shapes, id, &next),
    };
    return list_push(r->heap, &r->awake_bodies, m);
}

static bool enlist_island_of(rigid *r, uint64_t id) {
    uint64_t name = rigid_body_find(r->state, id)->island;
    id_span members = id_lists_get(&r->state->islands, name);
    for (size_t i = 0; i < members.count; i++)
        if (!enlist(r, members.ids[i], true) ||
            !key_map_put(r->heap, &r->places, members.ids[i], r->awake_bodies.count))
            return false;
    return wake_island(r, name);
}

static bool reaches_sleeper(const rigid *r, const proxy *own, const proxy *sleeper) {
    const proxy *a = owns_pair(own, sleeper) ? own : sleeper, *b = a == own ? sleeper : own;
    hull_room rooms[2];
    return hull_distance(placed_shape(current_states(r), a, &rooms[0]).hull, cpvzero,
                         placed_shape(current_states(r), b, &rooms[1]).hull)
               .distance <= r->rules.margin;
}

static bool consider(rigid *r, uint32_t place, const proxy *own, const proxy *other) {
    candidate found = {own, other, place, NOT_AWAKE};
    if (is_rigid(other)) {
        if (r->awake_bodies.items[place].aabb_margin <= 0 && other->id < own->id &&
            trajectory_moves(proxy_trajectory(states_in_trees(r), other)))
            return true;
        if ((found.other_awake_body = place_near(r, place, other->id)) == NOT_AWAKE) {
            if (!proxies_collide(r->state, own, other) || !reaches_sleeper(r, own, other))
                return true;
            if (!enlist_island_of(r, other->id))
                return false;
            found.other_awake_body = place_of(r, other->id);
        }
        const awake_body *m = &r->awake_bodies.items[place],
                         *partner = &r->awake_bodies.items[found.other_awake_body];
        if (m->aabb_margin != partner->aabb_margin ? m->aabb_margin < partner->aabb_margin
                                                   : m->id > partner->id)
            return true;
        if (m->id > partner->id)
            found = (candidate){found.other, own, found.other_awake_body, place};
    }
    return !proxies_collide(r->state, own, other) || list_push(r->heap, &r->candidates, found);
}

static bool look_around(rigid *r, uint32_t place) {
    const awake_body *m = &r->awake_bodies.items[place];
    const body *b = m->record->body;
    const trajectory *t = &m->record->trajectory;
    cpFloat pad = cpfmax(m->aabb_margin, 0) + 2 * r->rules.slop;
    cpVect ahead = cpvmult(m->expected, r->rules.dt);
    bool no_lazy_neighbours = true;
    EACH_PROXY (b, own) {
        if (own->flags & PROXY_SENSOR) {
            no_lazy_neighbours = false;
            continue;
        }
        cpBB box = box_grown(proxy_bounds(own, t, r->now, r->rules.dt), pad);
        if (!collect_neighbours(r, r->shapes, cpBBMerge(box, cpBBOffset(box, ahead))))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const proxy *other = r->neighbours.items[k];
            no_lazy_neighbours &= !proxy_is_lazy(other) && !(other->flags & PROXY_SENSOR);
            if (other->id != b->id && !consider(r, place, own, other))
                return false;
        }
    }
    r->awake_bodies.items[place].no_lazy_neighbours = no_lazy_neighbours;
    id_span joints = id_lists_get(&r->state->joined, b->id);
    for (size_t i = 0; i < joints.count; i++) {
        const rigid_joint *j = rigid_joint_find(r->state, joints.ids[i]);
        uint64_t partner = j->a == b->id ? j->b : j->a;
        if (rigid_body_find(r->state, partner) && place_of(r, partner) == NOT_AWAKE &&
            !enlist_island_of(r, partner))
            return false;
    }
    return true;
}

static bool mover_before(const void *x, const void *y) {
    return ((const awake_body *)x)->id < ((const awake_body *)y)->id;
}

static bool candidate_before(const void *x, const void *y) {
    const candidate *a = x, *b = y;
    return a->other->id != b->other->id                 ? a->other->id < b->other->id
           : a->own->shape_index != b->own->shape_index ? a->own->shape_index < b->own->shape_index
                                                        : a->other->shape_index < b->other->shape_index;
}

/* Groups the candidates by their owners, each group in the order of its manifolds. */
static bool sort_candidates(rigid *r) {
    size_t count = r->candidates.count;
    if (!list_reserve(r->heap, &r->touches, count) || !list_reserve(r->heap, &r->candidates, 2 * count))
        return false;
    r->touches.count = count;
    if (!count)
        return true;
    candidate *found = r->candidates.items, *sorted = found + count;
    for (size_t i = 0; i < count; i++)
        r->awake_bodies.items[found[i].awake_body].touches.first++;
    uint32_t end = 0;
    for (size_t i = 0; i < r->awake_bodies.count; i++)
        end = r->awake_bodies.items[i].touches.first += end;
    for (size_t i = 0; i < count; i++) {
        range *group = &r->awake_bodies.items[found[i].awake_body].touches;
        sorted[--group->first] = found[i];
        group->count++;
    }
    for (uint32_t place = 0; place < r->awake_bodies.count; place++) {
        range group = r->awake_bodies.items[place].touches;
        sort_items(sorted + group.first, group.count, candidate_before);
        EACH_IN (group, i)
            r->touches.items[i].shapes = sorted[i];
    }
    return true;
}

static bool joint_before(const void *x, const void *y) {
    return ((const awake_joint *)x)->id < ((const awake_joint *)y)->id;
}

static bool gather_joints(rigid *r) {
    for (size_t place = 0; r->state->joined.count && place < r->awake_bodies.count; place++) {
        id_span joints = id_lists_get(&r->state->joined, r->awake_bodies.items[place].id);
        for (size_t i = 0; i < joints.count; i++) {
            rigid_joint *j = rigid_joint_edit(r->heap, r->state, joints.ids[i]);
            if (!j)
                return false;
            awake_joint t = {joints.ids[i], j, place_of(r, j->a), place_of(r, j->b)};
            if ((t.a == place || t.a == NOT_AWAKE) && !list_push(r->heap, &r->awake_joints, t))
                return false;
        }
    }
    list_sort(&r->awake_joints, joint_before);
    return true;
}

/* The solver has pushed its records out of the cache, or a worker has them in its own. */
static void fetch_body(const rigid *r, uint64_t id) {
    const char *record = (const char *)state_at(current_states(r), id);
    const char *state = (const char *)table_item(&r->state->bodies, id);
    for (size_t at = 0; at < sizeof(rigid_body); at += CACHE_LINE) {
        __builtin_prefetch(record + at);
        __builtin_prefetch(state + at, 1);
    }
}

/* Makes places map ids. It maps the last tick's movers, which are mostly the same. */
static bool map_places(rigid *r) {
    size_t same = 0;
    while (same < r->awake_bodies.count && same < r->ids.count &&
           r->awake_bodies.items[same].id == r->ids.items[same])
        same++;
    if (r->places.count != r->awake_bodies.count) { /* Memory ran out in that tick. */
        key_map_free(r->heap, &r->places);
        r->places = (key_map){0};
        same = 0;
    }
    for (size_t i = same; i < r->awake_bodies.count; i++)
        key_map_remove(&r->places, r->awake_bodies.items[i].id);
    r->awake_bodies.count = 0;
    for (size_t i = same; i < r->ids.count; i++)
        if (!key_map_put(r->heap, &r->places, r->ids.items[i], i + 1))
            return false;
    return true;
}

/* Those woken late are out of order. */
static void sort_movers(rigid *r) {
    list_sort(&r->awake_bodies, mover_before);
    for (size_t place = 0; place < r->awake_bodies.count; place++)
        key_map_probe(&r->places, r->awake_bodies.items[place].id)->value = place + 1;
    for (size_t i = 0; i < r->candidates.count; i++) {
        candidate *found = &r->candidates.items[i];
        found->awake_body = place_of(r, found->own->id);
        found->other_awake_body = place_of(r, found->other->id);
    }
}

bool gather_movers(rigid *r) {
    r->candidates.count = r->awake_joints.count = r->ids.count = 0;
    if (!table_collect(r->heap, &r->state->awake, &r->ids) || !map_places(r))
        return false;
    for (size_t i = 0; i < r->ids.count; i++) {
        if (i + 2 < r->ids.count)
            fetch_body(r, r->ids.items[i + 2]);
        if (!enlist(r, r->ids.items[i], false))
            return false;
    }
    for (uint32_t place = 0; place < r->awake_bodies.count; place++)
        if (!look_around(r, place))
            return false;
    if (r->awake_bodies.count > r->ids.count)
        sort_movers(r);
    return sort_candidates(r) && gather_joints(r);
}
