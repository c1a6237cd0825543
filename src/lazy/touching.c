/* What a body rests on or overlaps, measured when asked. */
#include "lazy/pairs.h"

/* A body stops up to two tolerances short of a shape that has no thickness. */
#define TOUCH_TOLERANCES 3.0

static weft_event_kind touch_between(const motion *m, const collider *own, const collider *other, moment now,
                                     meeting *where) {
    relation between = relation_between(own, other);
    if (between == RELATION_NONE)
        return WEFT_NO_EVENT;
    cpFloat distance = pair_measure(&m->scale, own, other, now, where), tolerance = m->scale.tolerance;
    bool inside = distance < -tolerance;
    if (between == RELATION_SENSING)
        return inside ? WEFT_ENTER : WEFT_NO_EVENT;
    return distance <= TOUCH_TOLERANCES * tolerance && collider_blocks(other, where->normal, inside) &&
                   collider_blocks(own, cpvneg(where->normal), inside)
               ? WEFT_BUMP
               : WEFT_NO_EVENT;
}

bool motion_touching(motion *m, const motion_state *s, const body *b) {
    moment now = {s->scenery.tick, 0};
    m->touches.count = 0;
    for (uint32_t i = 0; i < b->shape_count; i++) {
        const collider *own = b->colliders[i];
        cpBB box = horizon_bounds(&m->scale, own, now);
        m->neighbours.count = 0;
        if (!tree_collect(m->heap, &s->scenery.moving, box, &m->neighbours) ||
            !tree_collect(m->heap, &s->scenery.still, box, &m->neighbours))
            return false;
        for (size_t k = 0; k < m->neighbours.count; k++) {
            const collider *other = m->neighbours.items[k];
            meeting where;
            weft_event_kind kind = touch_between(m, own, other, now, &where);
            if (kind && !list_push(m->heap, &m->touches,
                                   (contact){kind,
                                             {side_of(own), side_of(other)},
                                             where.point,
                                             where.normal,
                                             where.speed,
                                             (cpFloat)now.tick * m->scale.dt}))
                return false;
        }
    }
    return true;
}
