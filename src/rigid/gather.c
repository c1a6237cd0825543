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
    mover m = {
        .id = id,
        .state = b,
        .manifolds = (blob *)table_item(&r->state->manifolds, id),
        .swing =
            late ? WOKEN_LATE : b->reach * cpfmin(fabs(turn), 2) + (fabs(struck.x) + fabs(struck.y)) * dt,
        .record = body_remake(&r->motion->maker, &draft, old),
    };
    if (!m.record)
        return false;
    table_put(r->heap, &r->shapes->current.bodies, id, &m.record->count);
    return list_push(r->heap, &r->movers, m) && key_map_put(r->heap, &r->places, id, r->movers.count);
}

static bool enlist_island_of(rigid *r, uint64_t id) {
    uint64_t name = rigid_body_find(r->state, id)->island;
    id_span members = id_lists_get(&r->state->islands, name);
    for (size_t i = 0; i < members.count; i++)
        if (!enlist(r, members.ids[i], true))
            return false;
    return wake_island(r, name);
}

static bool reaches_sleeper(const rigid *r, const collider *own, const collider *sleeper) {
    const collider *a = owns_pair(own, sleeper) ? own : sleeper, *b = a == own ? sleeper : own;
    return hull_gap(collider_hull(a), cpvzero, collider_hull(b)).distance <= r->rules.margin;
}

static bool consider(rigid *r, uint32_t place, const collider *own, const collider *other) {
    if (other->kind == WEFT_RIGID) {
        uint32_t other_place = place_of(r, other->id);
        if (other_place == NO_MOVER) {
            if (!colliders_collide(r->state, own, other) || !reaches_sleeper(r, own, other))
                return true;
            if (!enlist_island_of(r, other->id))
                return false;
            other_place = place_of(r, other->id);
        }
        const mover *m = &r->movers.items[place], *partner = &r->movers.items[other_place];
        if (m->swing != partner->swing ? m->swing < partner->swing : m->id >= partner->id)
            return true;
        other = partner->record->colliders[other->shape_index];
    }
    return !colliders_collide(r->state, own, other) ||
           list_push(r->heap, &r->candidates,
                     owns_pair(own, other) ? (candidate){own, other} : (candidate){other, own});
}

static bool look_around(rigid *r, uint32_t place) {
    const body *b = r->movers.items[place].record;
    cpFloat pad = cpfmax(r->movers.items[place].swing, 0) + 2 * r->rules.slop;
    for (uint32_t i = 0; i < b->shape_count; i++) {
        const collider *own = b->colliders[i];
        if (own->flags & COLLIDER_SENSOR)
            continue;
        if (!collect_neighbours(r, r->shapes, box_grown(hull_bounds(collider_hull(own)), pad)))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++)
            if (r->neighbours.items[k]->id != b->id && !consider(r, place, own, r->neighbours.items[k]))
                return false;
    }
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
        r->movers.items[place_of(r, found[i].own->id)].touches.first++;
    uint32_t end = 0;
    for (size_t i = 0; i < r->movers.count; i++)
        end = r->movers.items[i].touches.first += end;
    for (size_t i = 0; i < count; i++) {
        stretch *group = &r->movers.items[place_of(r, found[i].own->id)].touches;
        sorted[--group->first] = found[i];
        group->count++;
    }
    for (uint32_t place = 0; place < r->movers.count; place++) {
        stretch group = r->movers.items[place].touches;
        sort_items(sorted + group.first, group.count, sizeof *sorted, candidate_before);
        for (uint32_t i = group.first; i < group.first + group.count; i++) {
            touch *t = &r->touches.items[i];
            t->shapes = sorted[i];
            t->mover = place;
            t->other_mover =
                sorted[i].other->kind == WEFT_RIGID ? place_of(r, sorted[i].other->id) : NO_MOVER;
        }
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

bool gather_movers(rigid *r) {
    for (size_t i = 0; i < r->movers.count; i++)
        key_map_remove(&r->places, r->movers.items[i].id);
    r->movers.count = r->candidates.count = r->ties.count = r->ids.count = 0;
    if (!table_collect(r->heap, &r->state->awake, &r->ids))
        return false;
    for (size_t i = 0; i < r->ids.count; i++)
        if (!enlist(r, r->ids.items[i], false))
            return false;
    for (uint32_t place = 0; place < r->movers.count; place++)
        if (!look_around(r, place))
            return false;
    if (r->movers.count > r->ids.count) {
        list_sort(&r->movers, mover_before);
        for (size_t place = 0; place < r->movers.count; place++)
            key_map_probe(&r->places, r->movers.items[place].id)->value = place + 1;
    }
    return sort_candidates(r) && gather_ties(r);
}
