/* What a lazy body that gives way does to a rigid one that it bumps. The solver deals with a PUSH. */
#include "rigid/edits.h"
#include "rigid/work.h"

static bool apply_impulse(rigid *r, contact_event *c, const body *lazy, const body *struck) {
    if (!heap_ready(r->heap))
        return false;
    rigid_motion *m = rigid_motion_edit(r->heap, r->state, r->store, struck->id);
    uint32_t place = r->solved ? place_of(r, struck->id) : NOT_AWAKE;
    if (place != NOT_AWAKE)
        r->awake.bodies.items[place].restless = true;

    const body_state *s = store_state(r->store, struck->id);
    const trajectory *t = &s->trajectory;
    const body_inertia *inertia = body_inertia_of(struck);
    cpFloat dt = r->rules.dt;
    instant when = {r->now.tick, cpfclamp(c->time - (cpFloat)r->now.tick * dt, 0, dt)};
    cpVect normal = c->pair.a.id == struck->id ? c->normal : cpvneg(c->normal);
    cpFloat lever = state_lever(s, c->point, normal, when, dt);
    /* Lazy motion saw only the rigid body's straight line: neither its spin, nor the tick's earlier
     * impulses. */
    cpFloat approach = c->speed - cpvdot(cpvsub(m->velocity, t->velocity), normal) - m->spin * lever;
    /* The impulse that carries the lazy body along comes from the PUSH behind. */
    if (carry_of(&r->store->current, store_state(r->store, lazy->id)).pusher == struck->id)
        approach -= cpfmax(-cpvdot(t->velocity, normal), 0);
    shape_ref pane = c->pair.a.id == lazy->id ? c->pair.a : c->pair.b;
    cpFloat strength = body_shape(lazy, (uint32_t)pane.shape_index)->strength;
    if (!c->broke)
        c->impulse = cpfmin(blow_of_lazy_body(lazy, struck, lever, approach),
                            strength > 0 ? strength : (cpFloat)INFINITY);
    m->velocity = cpvadd(m->velocity, cpvmult(normal, c->impulse / struck->mass));
    m->spin += lever * c->impulse * inertia->inverse_moment;
    return true;
}

bool take_lazy_impulses(rigid *r) {
    const body_tables *bodies = &r->store->current;
    for (size_t i = 0; i < r->lazy->contacts.count; i++) {
        contact_event *c = &r->lazy->contacts.items[i];
        if (c->kind != WEFT_BUMP)
            continue;
        const body *a = body_find(bodies, c->pair.a.id), *b = body_find(bodies, c->pair.b.id);
        if (b && (a->kind == WEFT_RIGID || b->kind == WEFT_RIGID) &&
            !apply_impulse(r, c, a->kind == WEFT_RIGID ? b : a, a->kind == WEFT_RIGID ? a : b))
            return false;
    }
    return true;
}
