/* What a body rests on or overlaps, measured when asked. */
#include "lazy/pairs.h"

/* A body stops up to two tolerances short of a shape that has no thickness. */
#define TOUCH_TOLERANCES 3.0

static weft_event_kind touch_between(const motion *m, const proxy *own, const proxy *other, instant now,
                                     contact_geometry *where) {
    relation between = relation_between(own, other);
    if (between == RELATION_NONE)
        return WEFT_NO_EVENT;
    cpFloat distance = pair_measure(&m->scale, own, other, now, where), tolerance = m->scale.tolerance;
    bool inside = distance < -tolerance;
    if (between == RELATION_SENSING)
        return inside ? WEFT_ENTER : WEFT_NO_EVENT;
    return distance <= TOUCH_TOLERANCES * tolerance && proxy_blocks(other, where->normal, inside) &&
                   proxy_blocks(own, cpvneg(where->normal), inside)
               ? WEFT_BUMP
               : WEFT_NO_EVENT;
}

bool lazy_touching(motion *m, const lazy_state *s, const body *b) {
    instant now = {s->broadphase.tick, 0};
    m->touches.count = 0;
    for (uint32_t i = 0; i < b->shape_count; i++) {
        const proxy *own = b->proxies[i];
        cpBB box = horizon_bounds(&m->scale, own, now);
        m->neighbours.count = 0;
        if (!tree_collect(m->heap, &s->broadphase.moving, box, &m->neighbours) ||
            !tree_collect(m->heap, &s->broadphase.still, box, &m->neighbours))
            return false;
        for (size_t k = 0; k < m->neighbours.count; k++) {
            const proxy *other = m->neighbours.items[k];
            contact_geometry where;
            weft_event_kind kind = touch_between(m, own, other, now, &where);
            if (kind && !list_push(m->heap, &m->touches,
                                   (contact_event){kind,
                                                   {shape_ref_of(own), shape_ref_of(other)},
                                                   where.point,
                                                   where.normal,
                                                   where.speed,
                                                   (cpFloat)now.tick * m->scale.dt}))
                return false;
        }
    }
    return true;
}
