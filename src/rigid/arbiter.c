/* A touch as Chipmunk's solver takes it. */
#include "rigid/work.h"

#include <chipmunk/chipmunk_private.h>

void arbiter_load(const rigid *r, uint32_t at, cpBody *ground) {
    const contact *t = &r->touches.items[r->order.items[at]];
    const manifold *p = &t->manifold;
    solver_contact *c = &r->solver_contacts.items[at];
    cpArbiter *arbiter = &c->arbiter;
    cpBody *a = t->shapes.other_awake_body == NOT_AWAKE ? ground : solver_body(r, t->shapes.other_awake_body);
    cpBody *b = solver_body(r, t->shapes.awake_body);
    arbiter->body_a = a;
    arbiter->body_b = b;
    arbiter->n = p->normal;
    arbiter->e = 1; /* So that the pre-step leaves the plain relative speed in bounce. */
    arbiter->u = t->shapes.own->friction * t->shapes.other->friction;
    arbiter->surface_vr = cpvneg(t->surface_velocity);
    arbiter->state = CP_ARBITER_STATE_NORMAL;
    arbiter->contacts = c->points;
    arbiter->count = 0;
    for (int i = 0; i < 2; i++) {
        if (!p->used[i])
            continue;
        struct cpContact *point = &c->points[arbiter->count++];
        point->r1 = cpvsub(p->points[i], a->p);
        point->r2 = cpvadd(cpvsub(p->points[i], b->p), cpvmult(p->normal, p->distances[i]));
        point->jnAcc = t->normal_impulses[i];
        point->jtAcc = t->tangent_impulses[i];
    }
    cpFloat dt = r->rules.dt, elasticity = t->shapes.own->elasticity * t->shapes.other->elasticity;
    cpArbiterPreStep(arbiter, dt,
                     cpfmin(r->rules.slop, r->awake_bodies.items[t->shapes.awake_body].state->skin),
                     r->rules.bias);
    struct cpContact *point = c->points;
    for (int i = 0; i < 2; i++) {
        if (!p->used[i])
            continue;
        /* A point that has not touched yet may close its gap. */
        cpFloat approach = cpvdot(t->surface_velocity, p->normal) - point->bounce;
        cpFloat closing = cpfmax(p->distances[i], 0) / dt;
        bool bounces = elasticity > 0 && approach > r->rules.bounce_speed && approach > closing;
        (point++)->bounce = bounces ? -elasticity * approach : closing;
    }
}

void arbiter_store(const rigid *r, uint32_t at) {
    contact *t = &r->touches.items[r->order.items[at]];
    const struct cpContact *point = r->solver_contacts.items[at].points;
    for (int i = 0; i < 2; i++) {
        bool kept = t->manifold.used[i] && point->jnAcc + fabs(point->jtAcc) < MAX_IMPULSE;
        t->normal_impulses[i] = kept ? point->jnAcc : 0;
        t->tangent_impulses[i] = kept ? point->jtAcc : 0;
        point += t->manifold.used[i];
    }
}
