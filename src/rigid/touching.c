/* What a body rests on, where a rigid body is concerned. The solver leaves small gaps and overlaps, and only
 * its contacts know which side of a one-way shape a body came from, and which sides of tiles are hidden. */
#include "base/binary_search.h"
#include "rigid/breaking.h"

static int compare_pairs(const void *x, const void *y) {
    return pair_compare(x, y);
}

static bool pair_before(const void *x, const void *y) {
    return pair_compare(x, y) < 0;
}

/* Notes in r->told that the contacts decide about this pair, and appends the pair's touch if there is one. */
static bool judge_pair(rigid *r, const rigid_state *s, const lazy_state *pairs, const body_store *store,
                       const moving_shape *own, const proxy *other) {
    if ((!proxy_is_rigid(own->proxy) && !proxy_is_rigid(other)) ||
        relation_between(own->proxy, other) != RELATION_SOLID)
        return true;
    bool parted = joints_part(s, own->proxy->id, other->id) || find_broken(pairs, own->proxy, other);
    const contact *known = parted ? NULL : contact_between(s, &store->current.states, own->proxy, other);
    /* A contact that is still apart says nothing against a touch that a call has brought about. */
    if (!parted && (!known || (known->manifold.point_count && !known->touching)))
        return true;
    pair p = {shape_ref_of(own->proxy), shape_ref_of(other)};
    if (!list_push(r->heap, &r->told, p))
        return false;
    hull_room room;
    instant now = store_now(store);
    moving_shape theirs = moving_shape_in(&store->broadphase.states, other, &room);
    contact_geometry where;
    if (parted || !known->touching || pair_measure(r->lazy->scale, own, &theirs, now, &where) > r->rules.slop)
        return true;
    return list_push(r->heap, &r->lazy->touches,
                     (contact_event){WEFT_BUMP, p, where.point, where.normal, where.speed,
                                     (cpFloat)now.tick * r->rules.dt,
                                     known->manifold.total_impulse * r->rules.units_per_meter});
}

bool rigid_touching(rigid *r, const rigid_state *s, const lazy_state *pairs, const body_store *store,
                    const body_state *b) {
    if (!rigid_state_has_bodies(s))
        return true;
    lazy_motion *lazy = r->lazy;
    size_t measured = lazy->touches.count;
    hull_room room;
    r->told.count = 0;
    EACH_PROXY (b->body, p) {
        moving_shape own = moving_shape_of(p, proxy_trajectory_in(b, p), &room);
        cpBB box = box_grown(leaf_bounds(lazy->scale, p, own.trajectory, store_now(store)), r->rules.slop);
        if (!broadphase_collect(r->heap, &store->broadphase, box, &r->neighbours))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++)
            if (!judge_pair(r, s, pairs, store, &own, r->neighbours.items[k]))
                return false;
    }
    list_sort(&r->told, pair_before);
    size_t kept = 0;
    for (size_t i = 0; i < lazy->touches.count; i++) {
        const contact_event *touch = &lazy->touches.items[i];
        if (i >= measured ||
            !binary_search(r->told.items, r->told.count, sizeof(pair), &touch->pair, compare_pairs))
            lazy->touches.items[kept++] = *touch;
    }
    lazy->touches.count = kept;
    return true;
}
