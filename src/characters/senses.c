#include "characters/senses.h"

#include "characters/walk.h"

/* In metres. A heavy load sinks less than this into a rigid character. */
#define CRUSH_DEPTH 0.01
/* The cosine beyond which two surfaces face each other. */
#define OPPOSED 0.9

static bool is_wall(const probe *p, const surface *s) {
    return s->proxy && !is_walkable(p, s->normal);
}

static bool meets_wall(const probe *p, cpVect at, const ground *g, cpFloat side) {
    surface s = g->proxy ? walk_along(p, g, side * p->slack).wall
                         : probe_cast(p, at, cpvmult(p->right, side), p->slack).items[0];
    return is_wall(p, &s) && (g->proxy || probe_height(p, s.normal) >= -OVERHEAD);
}

static bool meets_ceiling(const probe *p, cpVect at) {
    surfaces met = probe_cast(p, at, p->up, p->slack);
    for (unsigned i = 0; i < met.count; i++)
        if (probe_height(p, met.items[i].normal) < -OVERHEAD)
            return true;
    return false;
}

/* Whether the character overlaps the shape, and another shape blocks its shortest way out. */
static bool crushes(const probe *p, cpVect at, const moving_shape *other, const void *unused) {
    (void)unused;
    separation between = probe_distance(p, at, other);
    if ((other->proxy->flags & PROXY_ONE_WAY) || between.distance >= -p->tolerance)
        return false;
    surfaces met = probe_cast(p, at, between.normal, -between.distance);
    for (unsigned i = 0; i < met.count; i++) {
        const surface *s = &met.items[i];
        if (cpvdot(s->normal, between.normal) < -OPPOSED &&
            s->depth - between.distance - s->distance >= CRUSH_DEPTH * p->meter)
            return true;
    }
    return false;
}

senses senses_at(const probe *p, cpVect at) {
    ground g = ground_underfoot(p, at);
    return (senses){g, meets_wall(p, at, &g, -1) || meets_wall(p, at, &g, 1), meets_ceiling(p, at),
                    probe_any(p, at, 0, crushes, NULL)};
}

weft_character_state senses_report(const probe *p, const senses *found, const body_tables *bodies,
                                   const character *record, cpVect velocity) {
    weft_character_state state = {
        .at_wall = found->at_wall, .at_ceiling = found->at_ceiling, .crushed = found->crushed};
    const ground *g = &found->ground;
    if (!g->proxy || (!(record && record->ground) && ground_is_passed(p, bodies, g, velocity)))
        return state;
    state.grounded = true;
    state.ground = shape_ref_of(g->proxy).object;
    state.normal = g->normal;
    state.ground_velocity = ground_velocity(p, bodies, g);
    return state;
}
