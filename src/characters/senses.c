#include "characters/senses.h"

#include "characters/walk.h"

/* In metres. A heavy load sinks less than this into a rigid character. */
#define CRUSH_DEPTH 0.01
/* In seconds. A falling crate, or a jump against a plank, presses into a rigid character for less than this.
 */
#define LASTING_SQUEEZE 0.25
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

static bool cannot_yield(const proxy *shape) {
    return shape->response == RESPONSE_FIXED || shape->response == RESPONSE_PUSH;
}

/* Whether the character overlaps the shape, and another shape blocks its shortest way out. A lazy body that
 * gives way can be inside the character only if it was put there, as a bullet may be. That overlap squeezes
 * nothing. */
static bool squeezes(const probe *p, cpVect at, const moving_shape *other, const void *context) {
    bool firm_only = *(const squeeze *)context == SQUEEZE_FIRM;
    separation between = probe_distance(p, at, other);
    if ((other->proxy->flags & PROXY_ONE_WAY) || proxy_gives_way(other->proxy) ||
        between.distance >= -p->tolerance || (firm_only && !cannot_yield(other->proxy)))
        return false;
    surfaces met = probe_cast(p, at, between.normal, -between.distance);
    for (unsigned i = 0; i < met.count; i++) {
        const surface *s = &met.items[i];
        if (cpvdot(s->normal, between.normal) < -OPPOSED && (!firm_only || cannot_yield(s->proxy)) &&
            !(proxy_gives_way(s->proxy) && s->depth > p->slop) &&
            s->depth - between.distance - s->distance >= CRUSH_DEPTH * p->meter)
            return true;
    }
    return false;
}

static squeeze squeeze_at(const probe *p, cpVect at) {
    if (!probe_any(p, at, 0, squeezes, &(squeeze){SQUEEZE_SOFT}))
        return SQUEEZE_NONE;
    return probe_any(p, at, 0, squeezes, &(squeeze){SQUEEZE_FIRM}) ? SQUEEZE_FIRM : SQUEEZE_SOFT;
}

uint16_t senses_squeezed_ticks(const senses *found, const character *record) {
    if (found->squeeze == SQUEEZE_NONE)
        return 0;
    if (!record)
        return 1;
    return (uint16_t)(record->squeezed_ticks + (!record->wished && record->squeezed_ticks < UINT16_MAX));
}

senses senses_at(const probe *p, cpVect at) {
    ground g = ground_underfoot(p, at);
    return (senses){g, meets_wall(p, at, &g, -1) || meets_wall(p, at, &g, 1), meets_ceiling(p, at),
                    squeeze_at(p, at)};
}

weft_character_state senses_report(const probe *p, const senses *found, const body_tables *bodies,
                                   const character *record, cpVect velocity) {
    bool crushed = found->squeeze == SQUEEZE_FIRM || (cpFloat)senses_squeezed_ticks(found, record) >
                                                         cpfmin(LASTING_SQUEEZE / p->dt, UINT16_MAX - 1);
    weft_character_state state = {
        .at_wall = found->at_wall, .at_ceiling = found->at_ceiling, .crushed = crushed};
    const ground *g = &found->ground;
    if (!g->proxy || (!(record && record->ground) && ground_is_passed(p, bodies, g, velocity)))
        return state;
    state.grounded = true;
    state.ground = shape_ref_of(g->proxy).object;
    state.normal = g->normal;
    state.ground_velocity = ground_velocity(p, bodies, g);
    return state;
}
