/* What a body rests on or overlaps, measured when asked. */
#include "lazy/pairs.h"

/* A body stops up to two tolerances short of a shape that has no thickness. */
#define TOUCH_TOLERANCES 3.0

static weft_event_kind touch_between(const world_scale *scale, const moving_shape *own,
                                     const moving_shape *other, instant now, contact_geometry *where) {
    relation between = relation_between(own->proxy, other->proxy);
    if (between == RELATION_NONE)
        return WEFT_NO_EVENT;
    cpFloat distance = pair_measure(scale, own, other, now, where);
    bool inside = distance < -scale->tolerance;
    if (between == RELATION_SENSING)
        return inside ? WEFT_ENTER : WEFT_NO_EVENT;
    return distance <= TOUCH_TOLERANCES * scale->tolerance && shape_blocks(other, where->normal, inside) &&
                   shape_blocks(own, cpvneg(where->normal), inside)
               ? WEFT_BUMP
               : WEFT_NO_EVENT;
}

/* What a spin adds to the speed of the touching point, along the normal. */
static cpFloat speed_of_turn(const moving_shape *s, cpFloat spin, contact_geometry where, instant now,
                             cpFloat dt) {
    return spin * cpvcross(cpvsub(where.point, shape_position(s, now, dt)), where.normal);
}

/* Within a step b may be newer than the trees, which then know nothing of it. */
bool lazy_touching(lazy_motion *m, const body_store *store, const body_state *b) {
    instant now = store_now(store);
    hull_room rooms[2];
    cpFloat dt = m->scale->dt, own_spin = b->turns ? b->turning.spin : 0;
    m->touches.count = 0;
    EACH_PROXY (b->body, p) {
        moving_shape own = moving_shape_of(p, proxy_trajectory_in(b, p), &rooms[0]);
        if (!broadphase_collect(m->heap, &store->broadphase, leaf_bounds(m->scale, p, own.trajectory, now),
                                &m->neighbours))
            return false;
        for (size_t k = 0; k < m->neighbours.count; k++) {
            moving_shape other =
                moving_shape_in(&store->broadphase.states, m->neighbours.items[k], &rooms[1]);
            contact_geometry where;
            weft_event_kind kind = touch_between(m->scale, &own, &other, now, &where);
            if (kind)
                where.speed += speed_of_turn(&other, proxy_spin(&store->broadphase.states, other.proxy),
                                             where, now, dt) -
                               speed_of_turn(&own, own_spin, where, now, dt);
            pair sides = {shape_ref_of(p), shape_ref_of(other.proxy)};
            if (kind && !list_push(m->heap, &m->touches,
                                   (contact_event){kind, sides, where.point, where.normal, where.speed,
                                                   (cpFloat)now.tick * dt}))
                return false;
        }
    }
    return true;
}
