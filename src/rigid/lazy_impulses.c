/* What a lazy body does to a rigid one that it bumps. */
#include "rigid/work.h"

static bool apply_lazy_impulse(rigid *r, const contact_event *c, const body *lazy, const body *struck) {
    const rigid_body *was = rigid_body_find(r->state, struck->id);
    if (was->island && !wake_island(r, was->island))
        return false;
    rigid_body *b = rigid_body_edit(r->heap, r->state, struck->id);
    if (!b)
        return false;
    cpVect travel = state_at(current_states(r), struck->id)->trajectory.velocity;
    cpFloat dt = r->rules.dt, elapsed = cpfclamp(c->time - (cpFloat)(r->now.tick - 1) * dt, 0, dt);
    cpVect normal = c->pair.a.id == struck->id ? c->normal : cpvneg(c->normal);
    cpVect point = cpvsub(c->point, cpvmult(travel, elapsed));
    /* Motion saw neither its spin nor the tick's earlier strikes. */
    cpFloat approach = c->speed - cpvdot(cpvsub(point_velocity(b, point), travel), normal);
    cpFloat arm = cpvcross(cpvsub(point, b->centre), normal);
    bool pushes = lazy->settings.on_bump == WEFT_PUSH;
    cpFloat give =
        1 / struck->settings.mass + arm * arm * b->inverse_moment + (pushes ? 0 : 1 / lazy->settings.mass);
    cpFloat impulse = cpfmax(approach, 0) * (lazy->settings.on_bump == WEFT_BOUNCE ? 2 : 1) / give;
    cpVect change = cpvmult(normal, impulse / struck->settings.mass);
    cpFloat spin_change = arm * impulse * b->inverse_moment;
    /* The tick's travel was at the old velocity. Only a PUSH, which goes on, needs it out of the way now. */
    cpFloat missed = pushes ? elapsed / dt : 1;
    b->velocity = cpvadd(b->velocity, change);
    b->spin += spin_change;
    b->bias_velocity = cpvsub(b->bias_velocity, cpvmult(change, missed));
    b->bias_spin -= spin_change * missed;
    b->idle_ticks = 0;
    return true;
}

/* The solver has it already, and its BUMP has been told. */
static bool is_carrying(const rigid *r, const pair *p, const body *lazy) {
    const proxy *a = proxy_find(&r->shapes->current, p->a.id, p->a.shape_index);
    const proxy *b = proxy_find(&r->shapes->current, p->b.id, p->b.shape_index);
    const contact_cache *m =
        lazy->settings.on_bump == WEFT_PUSH ? contact_cache_between(r->state, a, b) : NULL;
    return m && m->solid;
}

bool take_lazy_impulses(rigid *r) {
    const body_tables *bodies = &r->shapes->current;
    size_t kept = 0;
    for (size_t i = 0; i < r->motion->contacts.count; i++) {
        const contact_event *c = &r->motion->contacts.items[i];
        const body *a = body_find(bodies, c->pair.a.id), *b = body_find(bodies, c->pair.b.id);
        if (c->kind == WEFT_BUMP && b && (a->kind == WEFT_RIGID || b->kind == WEFT_RIGID)) {
            const body *lazy = a->kind == WEFT_RIGID ? b : a;
            if (is_carrying(r, &c->pair, lazy))
                continue;
            if (!apply_lazy_impulse(r, c, lazy, lazy == a ? b : a))
                return false;
        }
        r->motion->contacts.items[kept++] = *c;
    }
    r->motion->contacts.count = kept;
    return true;
}
