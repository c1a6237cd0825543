/* *Debris* is a rigid body that is smaller and lighter than the character, as a stone or a limb is. A
 * character follows its ground without resistance, so debris that it spun, or that flew by under its foot,
 * would carry it off. So its weight acts through the debris' centre of mass, and its foot stops debris that
 * has no joint. */
#ifndef WEFT_CHARACTERS_DEBRIS_H
#define WEFT_CHARACTERS_DEBRIS_H

#include "characters/probe.h"

static inline bool is_debris(const probe *p, const body_tables *bodies, const proxy *ground) {
    if (!proxy_is_rigid(ground))
        return false;
    const body *b = body_find(bodies, ground->id);
    return b->mass < body_find(bodies, p->id)->mass && body_inertia_of(b)->reach < probe_width(p);
}

/* No script may run meanwhile. */
static inline bool is_loose_debris(const probe *p, const body_tables *bodies, const proxy *ground) {
    return is_debris(p, bodies, ground) && !table_item(p->joined, ground->id);
}

/* The change of velocity with which a foot catches loose debris. The part of the debris' sideways speed that
 * the character does not have is shared between the two by mass. */
static inline cpVect catch_of_debris(const probe *p, const body_tables *bodies, const proxy *debris,
                                     cpVect own_velocity) {
    const body_state *s = state_at(&bodies->states, debris->id);
    cpFloat own = probe_sideways(p, own_velocity), speed = probe_sideways(p, s->rigid.velocity);
    cpFloat excess = speed - cpfclamp(speed, cpfmin(own, 0), cpfmax(own, 0)),
            mass = body_find(bodies, p->id)->mass;
    return cpvmult(p->right, -excess * mass / (mass + s->body->mass));
}

#endif
