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
    uint64_t guess = near + (id - r->movers.items[near].id);
    return guess < r->movers.count && r->movers.items[guess].id == id ? (uint32_t)guess : place_of(r, id);
}

static bool enlist(rigid *r, uint64_t id, bool late) {
    const body *old = body_find(&r->shapes->current.bodies, id);
    rigid_body *b = rigid_body_edit(r->heap, r->state, id);
    if (!b)
        return false;
    cpFloat dt = r->rules.dt, turn = (b->spin + b->spin_drift) * dt;
    cpVect travel = rigid_body_travel(b);
    b->centre = cpvadd(b->centre, cpvmult(travel, dt));
    body draft = body_draft(old, cpvzero, r->now, dt);
    draft.angle += turn;
    draft.plan.origin = cpveql(b->local_centre, cpvzero)
                            ? b->centre
                            : cpvsub(b->centre, cpvrotate(b->local_centre, cpvforangle(draft.angle)));
    cpVect struck = cpvsub(travel, old->plan.velocity);
    cpFloat swing = b->reach * cpfmin(fabs(turn), 2) + (fabs(struck.x) + fabs(struck.y)) * dt;
    mover m = {
        .id = id,
        .state = b,
        .manifolds = (blob *)table_item(&r->state->manifolds, id),
        /* The pad covers a little, and between equals the lower id looks, which is the owner. */
        .swing = late                        ? WOKEN_LATE
                 : swing < r->rules.slop / 2 ? 0
                                             : swing,
        .secluded = true,
        .expected = b->velocity,
        .record = body_remake(&r->motion->maker, &draft, old),
    };
    if (!m.record)
        return false;
    table_put(r->heap, &r->shapes->current.bodies, id, &m.record->count);
    return list_push(r->heap, &r->movers, m);
}

static bool enlist_island_of(rigid *r, uint64_t id) {
    uint64_t name = rigid_body_find(r->state, id)->island;
    id_span members = id_lists_get(&r->state->islands, name);
    for (size_t i = 0; i < members.count; i++)
        if (!enlist(r, members.ids[i], true) ||
            !key_map_put(r->heap, &r->places, members.ids[i], r->movers.count))
            return false;
    return wake_island(r, name);
}

static bool reaches_sleeper(const rigid *r, const collider *own, const collider *sleeper) {
    const collider *a = owns_pair(own, sleeper) ? own : sleeper, *b = a == own ? sleeper : own;
    return hull_gap(collider_hull(a), cpvzero, collider_hull(b)).distance <= r->rules.margin;
}

static bool consider(rigid *r, uint32_t place, const collider *own, const collider *other) {
    candidate found = {own, other, place, NO_MOVER};
    if (other->kind == WEFT_RIGID) {
        if (r->movers.items[place].swing <= 0 && other->id < own->id && (other->flags & COLLIDER_MOVING))
            return true;
        if ((found.other_mover = place_near(r, place, other->id)) == NO_MOVER) {
            if (!colliders_collide(r->state, own, other) || !reaches_sleeper(r, own, other))
                return true;
            if (!enlist_island_of(r, other->id))
                return false;
            found.other_mover = place_of(r, other->id);
        }
        const mover *m = &r->movers.items[place], *partner = &r->movers.items[found.other_mover];
        if (m->swing != partner->swing ? m->swing < partner->swing : m->id > partner->id)
            return true;
        found.other = partner->record->colliders[other->shape_index];
        if (m->id > partner->id)
            found = (candidate){found.other, own, found.other_mover, place};
    }
    return !colliders_collide(r->state, own, other) || list_push(r->heap, &r->candidates, found);
}

static bool look_around(rigid *r, uint32_t place) {
    const mover *m = &r->movers.items[place];
    const body *b = m->record;
    cpFloat pad = cpfmax(m->swing, 0) + 2 * r->rules.slop;
    cpVect ahead = cpvmult(m->expected, r->rules.dt);
    bool secluded = true;
    for (uint32_t i = 0; i < b->shape_count; i++) {
        const collider *own = b->colliders[i];
        if (own->flags & COLLIDER_SENSOR) {
            secluded = false;
            continue;
        }
        cpBB box = box_grown(hull_bounds(collider_hull(own)), pad);
        if (!collect_neighbours(r, r->shapes, cpBBMerge(box, cpBBOffset(box, ahead))))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const collider *other = r->neighbours.items[k];
            secluded &= other->kind != WEFT_LAZY && !(other->flags & COLLIDER_SENSOR);
            if (other->id != b->id && !consider(r, place, own, other))
                return false;
        }
    }
    r->movers.items[place].secluded = secluded;
    id_span joints = id_lists_get(&r->state->joined, b->id);
    for (size_t i = 0; i < joints.count; i++) {
        const rigid_joint *j = rigid_joint_find(r->state, joints.ids[i]);
        uint64_t partner = j->a == b->id ? j->b : j->a;
        if (rigid_body_find(r->state, partner) && place_of(r, partner) == NO_MOVER &&
            !enlist_island_of(r, partner))
            return false;
    }
    return true;
}

static bool mover_before(const void *x, const void *y) {
    return ((const mover *)x)->id < ((const mover *)y)->id;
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
        r->movers.items[found[i].mover].touches.first++;
    uint32_t end = 0;
    for (size_t i = 0; i < r->movers.count; i++)
        end = r->movers.items[i].touches.first += end;
    for (size_t i = 0; i < count; i++) {
        stretch *group = &r->movers.items[found[i].mover].touches;
        sorted[--group->first] = found[i];
        group->count++;
    }
    for (uint32_t place = 0; place < r->movers.count; place++) {
        stretch group = r->movers.items[place].touches;
        sort_items(sorted + group.first, group.count, sizeof *sorted, candidate_before);
        EACH_IN (group, i)
            r->touches.items[i].shapes = sorted[i];
    }
    return true;
}

static bool tie_before(const void *x, const void *y) {
    return ((const tie *)x)->id < ((const tie *)y)->id;
}

static bool gather_ties(rigid *r) {
    for (size_t place = 0; r->state->joined.count && place < r->movers.count; place++) {
        id_span joints = id_lists_get(&r->state->joined, r->movers.items[place].id);
        for (size_t i = 0; i < joints.count; i++) {
            rigid_joint *j = rigid_joint_edit(r->heap, r->state, joints.ids[i]);
            if (!j)
                return false;
            tie t = {joints.ids[i], j, place_of(r, j->a), place_of(r, j->b)};
            if ((t.a == place || t.a == NO_MOVER) && !list_push(r->heap, &r->ties, t))
                return false;
        }
    }
    list_sort(&r->ties, tie_before);
    return true;
}

/* The solver has pushed its records out of the cache, or a worker has them in its own. */
static void fetch_body(const rigid *r, uint64_t id) {
    const char *record = (const char *)table_item(&r->shapes->current.bodies, id);
    const char *state = (const char *)table_item(&r->state->bodies, id);
    for (size_t at = 0; at < sizeof(rigid_body); at += CACHE_LINE) {
        __builtin_prefetch(record + at);
        __builtin_prefetch(state + at, 1);
    }
}

/* Makes places map ids. It maps the last tick's movers, which are mostly the same. */
static bool map_places(rigid *r) {
    size_t same = 0;
    while (same < r->movers.count && same < r->ids.count && r->movers.items[same].id == r->ids.items[same])
        same++;
    if (r->places.count != r->movers.count) { /* Memory ran out in that tick. */
        key_map_free(r->heap, &r->places);
        r->places = (key_map){0};
        same = 0;
    }
    for (size_t i = same; i < r->movers.count; i++)
        key_map_remove(&r->places, r->movers.items[i].id);
    r->movers.count = 0;
    for (size_t i = same; i < r->ids.count; i++)
        if (!key_map_put(r->heap, &r->places, r->ids.items[i], i + 1))
            return false;
    return true;
}

/* Those woken late are out of order. */
static void sort_movers(rigid *r) {
    list_sort(&r->movers, mover_before);
    for (size_t place = 0; place < r->movers.count; place++)
        key_map_probe(&r->places, r->movers.items[place].id)->value = place + 1;
    for (size_t i = 0; i < r->candidates.count; i++) {
        candidate *found = &r->candidates.items[i];
        found->mover = place_of(r, found->own->id);
        found->other_mover = place_of(r, found->other->id);
    }
}

bool gather_movers(rigid *r) {
    r->candidates.count = r->ties.count = r->ids.count = 0;
    if (!table_collect(r->heap, &r->state->awake, &r->ids) || !map_places(r))
        return false;
    for (size_t i = 0; i < r->ids.count; i++) {
        if (i + 2 < r->ids.count)
            fetch_body(r, r->ids.items[i + 2]);
        if (!enlist(r, r->ids.items[i], false))
            return false;
    }
    for (uint32_t place = 0; place < r->movers.count; place++)
        if (!look_around(r, place))
            return false;
    if (r->movers.count > r->ids.count)
        sort_movers(r);
    return sort_candidates(r) && gather_ties(r);
}
