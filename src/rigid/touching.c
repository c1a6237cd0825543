/* What a body rests on, where a rigid body is concerned: the solver leaves small gaps and overlaps, and only
 * its manifolds know which side of a one-way shape a body came from. */
#include "rigid/work.h"

static bool correct_touch(rigid *r, const moving_shape *own, const moving_shape *other,
                          const contact_cache *known, instant now) {
    lazy_motion *m = r->motion;
    pair p = {shape_ref_of(own->proxy), shape_ref_of(other->proxy)};
    for (size_t i = m->touches.count; i-- > 0;)
        if (pair_compare(&m->touches.items[i].pair, &p) == 0)
            m->touches.items[i] = m->touches.items[--m->touches.count];
    contact_geometry where;
    return !known || !known->solid || pair_measure(m->scale, own, other, now, &where) > r->rules.slop ||
           list_push(r->heap, &m->touches,
                     (contact_event){WEFT_BUMP, p, where.point, where.normal, where.speed,
                                     (cpFloat)now.tick * r->rules.dt});
}

bool rigid_touching(rigid *r, const rigid_state *s, const body_store *shapes, const body_state *b) {
    instant now = {shapes->broadphase.tick, 0};
    if (!s->bodies.count)
        return true;
    hull_room rooms[2];
    EACH_PROXY (b->body, own) {
        moving_shape mine = moving_shape_of(own, proxy_trajectory_in(b, own), &rooms[0]);
        if (!collect_neighbours(
                r, shapes,
                box_grown(leaf_bounds(r->motion->scale, own, mine.trajectory, now), r->rules.slop)))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const proxy *other = r->neighbours.items[k];
            if ((!is_rigid(own) && !is_rigid(other)) || relation_between(own, other) != RELATION_SOLID)
                continue;
            bool parted = joints_part(s, own->id, other->id);
            const contact_cache *known = parted ? NULL : contact_cache_between(s, own, other);
            moving_shape theirs = moving_shape_in(&shapes->broadphase.states, other, &rooms[1]);
            if ((parted || known) && !correct_touch(r, &mine, &theirs, known, now))
                return false;
        }
    }
    return true;
}
