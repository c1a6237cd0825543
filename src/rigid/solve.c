/* Chipmunk's solver on one island, in the order of cpSpaceStep. Its bodies, arbiters and constraints are made
 * anew from the state in each tick. It writes even to what cannot move, so each island has a ground of its
 * own. */
#include "rigid/work.h"

#include <chipmunk/chipmunk_private.h>

enum { ISLAND_GRAIN_COST = 128 }; /* The movers and contacts that are worth handing to a worker. */

/* With nothing to hold it, a body is at rest only far below the speed that contacts leave as noise. */
#define FREE_REST_SHARE 0.01
/* An impulse above this is no use to the next tick. */
#define MAX_IMPULSE 1e50

static cpTransform transform_of(cpVect origin, cpFloat angle) {
    cpVect rotation = cpvforangle(angle);
    return cpTransformNew(rotation.x, rotation.y, -rotation.y, rotation.x, origin.x, origin.y);
}

static void load_body(const rigid *r, uint32_t place, bool jointed) {
    const mover *m = &r->movers.items[place];
    const rigid_body *b = m->state;
    cpBody *out = &r->solver_bodies.items[place];
    out->m_inv = 1 / m->record->mass;
    out->i_inv = b->inverse_moment;
    out->cog = b->local_centre;
    out->p = b->centre;
    out->v = b->velocity;
    out->a = m->record->angle;
    out->w = b->spin;
    out->v_bias = cpvzero;
    out->w_bias = 0;
    if (jointed)
        out->transform = transform_of(m->record->plan.origin, out->a);
}

static bool is_sound(const rigid *r, const cpBody *b) {
    cpFloat most = r->rules.max_speed * r->rules.max_speed;
    return cpvlengthsq(b->v) <= most && cpvlengthsq(b->v_bias) <= most &&
           fabs(b->w) <= WEFT_MAX_RIGID_SPEED && fabs(b->w_bias) <= WEFT_MAX_RIGID_SPEED;
}

static void halt(cpBody *b) {
    b->v = b->v_bias = cpvzero;
    b->w = b->w_bias = 0;
}

static void load_contact(const rigid *r, uint32_t at, cpBody *ground) {
    const touch *t = &r->touches.items[r->order.items[at]];
    const patch *p = &t->patch;
    solver_contact *c = &r->solver_contacts.items[at];
    cpArbiter *arbiter = &c->arbiter;
    cpBody *a = t->other_mover == NO_MOVER ? ground : &r->solver_bodies.items[t->other_mover];
    cpBody *b = &r->solver_bodies.items[t->mover];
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
    cpArbiterPreStep(arbiter, dt, cpfmin(r->rules.slop, r->movers.items[t->mover].state->skin),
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

static void store_contact(const rigid *r, uint32_t at) {
    touch *t = &r->touches.items[r->order.items[at]];
    const struct cpContact *point = r->solver_contacts.items[at].points;
    for (int i = 0; i < 2; i++) {
        bool kept = t->patch.used[i] && point->jnAcc + fabs(point->jtAcc) < MAX_IMPULSE;
        t->normal_impulses[i] = kept ? point->jnAcc : 0;
        t->tangent_impulses[i] = kept ? point->jtAcc : 0;
        point += t->patch.used[i];
    }
}

static solver_joint *joint_at(const rigid *r, uint32_t at) {
    return &r->solver_joints.items[at - r->solver_contacts.count];
}

static cpBody *load_end(const rigid *r, uint32_t place, uint64_t id, cpBody *fixed) {
    if (place != NO_MOVER)
        return &r->solver_bodies.items[place];
    const body *b = body_find(&r->shapes->current.bodies, id);
    *fixed = (cpBody){.transform = cpTransformIdentity};
    if (b) {
        fixed->p = plan_position(&b->plan, r->now, r->rules.dt);
        fixed->v = b->plan.velocity;
        fixed->a = b->angle;
        fixed->transform = transform_of(fixed->p, fixed->a);
    }
    return fixed;
}

static void halt_ends(const rigid *r, tie *t) {
    t->diverged = true;
    if (t->a != NO_MOVER)
        halt(&r->solver_bodies.items[t->a]);
    if (t->b != NO_MOVER)
        halt(&r->solver_bodies.items[t->b]);
}

/* A spring gives its whole impulse in the pre-step, so one that diverges is caught before it infects others.
 */
static void load_joint(const rigid *r, uint32_t at) {
    tie *t = &r->ties.items[r->order.items[at]];
    solver_joint *j = joint_at(r, at);
    cpBody *a = load_end(r, t->a, t->state->a, &j->fixed_end),
           *b = load_end(r, t->b, t->state->b, &j->fixed_end);
    j->active = joint_is_solvable(t->state, a, b);
    if (!j->active)
        return;
    joint_load(&j->constraint, t->state, a, b);
    j->constraint.any.klass->preStep(&j->constraint.any, r->rules.dt);
    if ((t->a != NO_MOVER && !is_sound(r, a)) || (t->b != NO_MOVER && !is_sound(r, b))) {
        halt_ends(r, t);
        j->active = false;
    }
}

static void store_joint(const rigid *r, uint32_t at) {
    tie *t = &r->ties.items[r->order.items[at]];
    rigid_joint *j = t->state;
    j->impulse = cpvzero;
    j->support = 0;
    if (joint_at(r, at)->active)
        joint_store(j, &joint_at(r, at)->constraint);
    if (!(fabs(j->impulse.x) + fabs(j->impulse.y) < MAX_IMPULSE)) {
        j->impulse = cpvzero;
        halt_ends(r, t);
    }
}

static cpFloat decay(cpFloat rate, cpFloat dt) {
    return rate > 0 ? exp(-rate * dt) : 1;
}

static void accelerate(const rigid *r, uint32_t place) {
    mover *m = &r->movers.items[place];
    const rigid_body *b = m->state;
    cpBody *out = &r->solver_bodies.items[place];
    cpFloat dt = r->rules.dt;
    cpVect acceleration = cpvadd(b->weightless ? cpvzero : r->rules.gravity, cpvmult(b->force, out->m_inv));
    out->v = cpvadd(cpvmult(out->v, decay(b->linear_damping, dt)), cpvmult(acceleration, dt));
    out->w = out->w * decay(b->angular_damping, dt) + b->torque * out->i_inv * dt;
    m->diverged = !is_sound(r, out);
    if (m->diverged)
        halt(out);
}

static bool leaves_the_world(const rigid *r, const cpBody *b) {
    cpVect next = cpvadd(b->p, cpvmult(b->v, r->rules.dt));
    return (fabs(next.x) > WEFT_MAX_COORDINATE && next.x * b->v.x > 0) ||
           (fabs(next.y) > WEFT_MAX_COORDINATE && next.y * b->v.y > 0);
}

/* If the solve has flung a body, the joint of it that pulled hardest takes the blame. */
static void catch_divergence(const rigid *r, const island *home, uint32_t place) {
    cpBody *b = &r->solver_bodies.items[place];
    bool flung = !is_sound(r, b);
    if (!flung && !leaves_the_world(r, b))
        return;
    tie *culprit = NULL;
    for (uint32_t i = 0; flung && i < home->ties.count; i++) {
        tie *t = &r->ties.items[r->order.items[home->ties.first + i]];
        if ((t->a == place || t->b == place) &&
            cpvlengthsq(t->state->impulse) > (culprit ? cpvlengthsq(culprit->state->impulse) : 0))
            culprit = t;
    }
    if (culprit)
        culprit->diverged = true;
    else
        r->movers.items[place].diverged = true;
    halt(b);
}

/* Returns whether it has been still for long enough to sleep. */
static bool store_body(const rigid *r, uint32_t place, cpFloat rest_speed) {
    const mover *m = &r->movers.items[place];
    const cpBody *solved = &r->solver_bodies.items[place];
    rigid_body *b = m->state;
    bool pushed = !cpveql(b->force, cpvzero) || b->torque != 0;
    b->velocity = solved->v;
    b->spin = solved->w;
    b->drift = solved->v_bias;
    b->spin_drift = solved->w_bias;
    b->force = cpvzero;
    b->torque = 0;
    cpVect travel = rigid_body_travel(b);
    cpFloat speed = cpfmax(cpvlength(b->velocity) + fabs(b->spin) * b->reach,
                           cpvlength(travel) + fabs(b->spin + b->spin_drift) * b->reach);
    b->idle_ticks = pushed || speed > rest_speed ? 0 : b->idle_ticks + 1;
    return b->idle_ticks >= r->rules.rest_ticks;
}

static void finish_island(const rigid *r, island *home) {
    const uint32_t *places = r->order.items + home->movers.first;
    bool held = home->touches.count || home->ties.count;
    home->falls_asleep = !home->restless;
    for (uint32_t i = 0; i < home->movers.count; i++) {
        catch_divergence(r, home, places[i]);
        home->falls_asleep &= store_body(r, places[i], r->rules.rest_speed * (held ? 1 : FREE_REST_SHARE));
    }
    for (uint32_t i = 0; i < home->movers.count; i++) {
        const mover *m = &r->movers.items[places[i]];
        if (home->falls_asleep) {
            m->state->velocity = m->state->drift = cpvzero;
            m->state->spin = m->state->spin_drift = 0;
        }
        body_set_travel(m->record, rigid_body_travel(m->state));
    }
}

#define EACH_IN(part, at) for (uint32_t at = (part).first; (at) < (part).first + (part).count; (at)++)

static void solve_island(const rigid *r, island *home) {
    cpBody ground = {0};
    EACH_IN (home->movers, at)
        load_body(r, r->order.items[at], home->ties.count > 0);
    EACH_IN (home->touches, at)
        load_contact(r, at, &ground);
    EACH_IN (home->ties, at)
        load_joint(r, at);
    EACH_IN (home->movers, at)
        accelerate(r, r->order.items[at]);
    EACH_IN (home->touches, at)
        cpArbiterApplyCachedImpulse(&r->solver_contacts.items[at].arbiter, 1);
    EACH_IN (home->ties, at) {
        cpConstraint *c = &joint_at(r, at)->constraint.any;
        if (joint_at(r, at)->active)
            c->klass->applyCachedImpulse(c, 1);
    }
    for (int turn = 0; turn < r->rules.iterations; turn++) {
        EACH_IN (home->touches, at)
            cpArbiterApplyImpulse(&r->solver_contacts.items[at].arbiter);
        EACH_IN (home->ties, at) {
            cpConstraint *c = &joint_at(r, at)->constraint.any;
            if (joint_at(r, at)->active)
                c->klass->applyImpulse(c, r->rules.dt);
        }
    }
    EACH_IN (home->touches, at)
        store_contact(r, at);
    EACH_IN (home->ties, at)
        store_joint(r, at);
    finish_island(r, home);
}

static void solve_some(const rigid *r, stretch part) {
    EACH_IN (part, i)
        solve_island(r, &r->islands.items[i]);
}

bool solve_islands(rigid *r, pool *workers) {
    size_t contacts = r->solver_contacts.count;
    if (!list_reserve(r->heap, &r->solver_bodies, r->movers.count) ||
        !list_reserve(r->heap, &r->solver_contacts, contacts) ||
        !list_reserve(r->heap, &r->solver_joints, r->ties.count))
        return false;
    size_t grain = 1 + ISLAND_GRAIN_COST * r->islands.count / (r->movers.count + contacts + r->ties.count);
    share_work(workers, r->islands.count, grain, solve_some, r);
    return true;
}
