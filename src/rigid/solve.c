/* Chipmunk's solver, in the order of cpSpaceStep. Its bodies, arbiters and constraints are made anew from the
 * state in each tick.
 *
 * Small islands are shared out whole. In a large one each round is: the stripes, at once; then the seam
 * between them and the joints, on the logic thread. */
#include "rigid/work.h"

#include <chipmunk/chipmunk_private.h>

enum { ISLAND_GRAIN_COST = 128 }; /* The movers and contacts that are worth handing to a worker. */

/* With nothing to hold it, a body is at rest only far below the speed that contacts leave as noise. */
#define FREE_REST_SHARE 0.01

static cpTransform transform_of(cpVect origin, cpFloat angle) {
    cpVect rotation = cpvforangle(angle);
    return cpTransformNew(rotation.x, rotation.y, -rotation.y, rotation.x, origin.x, origin.y);
}

static void load_body(const rigid *r, uint32_t place, bool jointed) {
    const awake_body *m = &r->awake_bodies.items[place];
    const rigid_body *b = m->state;
    cpBody *out = solver_body(r, place);
    out->m_inv = 1 / m->record->body->settings.mass;
    out->i_inv = b->inverse_moment;
    out->cog = b->local_centre;
    out->p = b->centre;
    out->v = b->velocity;
    out->a = m->record->trajectory.angle;
    out->w = b->spin;
    out->v_bias = cpvzero;
    out->w_bias = 0;
    if (jointed)
        out->transform = transform_of(m->record->trajectory.origin, out->a);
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

static solver_joint *joint_at(const rigid *r, uint32_t at) {
    return &r->solver_joints.items[at - r->solver_contacts.count];
}

static cpBody *load_end(const rigid *r, uint32_t place, uint64_t id, cpBody *fixed) {
    if (place != NOT_AWAKE)
        return solver_body(r, place);
    const body_state *b = store_state(r->shapes, id);
    *fixed = (cpBody){.transform = cpTransformIdentity};
    if (b) {
        fixed->p = trajectory_position(&b->trajectory, r->now, r->rules.dt);
        fixed->v = b->trajectory.velocity;
        fixed->a = b->trajectory.angle;
        fixed->transform = transform_of(fixed->p, fixed->a);
    }
    return fixed;
}

/* A spring gives its whole impulse in the pre-step, so one that diverges is caught before it infects others.
 */
static void load_joint(const rigid *r, uint32_t at) {
    awake_joint *t = &r->awake_joints.items[r->order.items[at]];
    solver_joint *j = joint_at(r, at);
    cpBody *a = load_end(r, t->a, t->state->a, &j->fixed_end),
           *b = load_end(r, t->b, t->state->b, &j->fixed_end);
    j->active = joint_is_solvable(t->state, a, b);
    if (!j->active)
        return;
    joint_load(&j->constraint, t->state, a, b);
    j->constraint.any.klass->preStep(&j->constraint.any, r->rules.dt);
    t->diverged = !is_sound(r, a) || !is_sound(r, b);
    if (t->diverged) {
        halt(a);
        halt(b);
        j->active = false;
    }
}

/* Returns whether it has diverged. */
static bool store_joint(const rigid *r, uint32_t at) {
    awake_joint *t = &r->awake_joints.items[r->order.items[at]];
    rigid_joint *j = t->state;
    j->impulse = cpvzero;
    j->support = 0;
    if (joint_at(r, at)->active)
        joint_store(j, &joint_at(r, at)->constraint);
    t->diverged |= !(fabs(j->impulse.x) + fabs(j->impulse.y) < MAX_IMPULSE);
    return t->diverged;
}

static cpFloat decay(cpFloat rate, cpFloat dt) {
    return rate > 0 ? exp(-rate * dt) : 1;
}

static void accelerate(const rigid *r, uint32_t place) {
    awake_body *m = &r->awake_bodies.items[place];
    const rigid_body *b = m->state;
    cpBody *out = solver_body(r, place);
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

static bool end_was_flung(const rigid *r, uint32_t place) {
    return place != NOT_AWAKE && !is_sound(r, solver_body(r, place));
}

/* Of the joints of bodies that the solve has flung, the one that pulled hardest. NULL if they have none. */
static awake_joint *find_culprit(const rigid *r, const island *home) {
    awake_joint *culprit = NULL;
    EACH_IN (home->awake_joints, at) {
        awake_joint *t = &r->awake_joints.items[r->order.items[at]];
        if (t->diverged)
            return t;
        if ((end_was_flung(r, t->a) || end_was_flung(r, t->b)) &&
            cpvlengthsq(t->state->impulse) > (culprit ? cpvlengthsq(culprit->state->impulse) : 0))
            culprit = t;
    }
    return culprit;
}

static void stop_body(rigid_body *b) {
    b->velocity = b->bias_velocity = cpvzero;
    b->spin = b->bias_spin = 0;
}

/* The rest of the island is nearly as wild, and its impulses would start it again. So all of it stops. */
static void quell(const rigid *r, const island *home) {
    awake_joint *culprit = find_culprit(r, home);
    if (culprit)
        culprit->diverged = true;
    EACH_IN (home->awake_joints, at)
        r->awake_joints.items[r->order.items[at]].state->impulse = cpvzero;
    EACH_IN (home->awake_bodies, at) {
        awake_body *m = &r->awake_bodies.items[r->order.items[at]];
        m->diverged |= !culprit && end_was_flung(r, r->order.items[at]);
        stop_body(m->state);
        EACH_IN (m->touches, i) {
            contact *t = &r->touches.items[i];
            t->normal_impulses[0] = t->normal_impulses[1] = t->tangent_impulses[0] = t->tangent_impulses[1] =
                0;
        }
    }
}

/* Returns whether it has been still for long enough to sleep. */
static bool store_body(const rigid *r, uint32_t place, cpFloat rest_speed) {
    awake_body *m = &r->awake_bodies.items[place];
    cpBody *solved = solver_body(r, place);
    if (leaves_the_world(r, solved) && is_sound(r, solved)) {
        m->diverged = true;
        halt(solved);
    }
    rigid_body *b = m->state;
    bool pushed = !cpveql(b->force, cpvzero) || b->torque != 0;
    b->velocity = solved->v;
    b->spin = solved->w;
    b->bias_velocity = solved->v_bias;
    b->bias_spin = solved->w_bias;
    b->force = cpvzero;
    b->torque = 0;
    cpVect travel = rigid_body_travel(b);
    cpFloat speed = cpfmax(cpvlength(b->velocity) + fabs(b->spin) * b->reach,
                           cpvlength(travel) + fabs(b->spin + b->bias_spin) * b->reach);
    b->idle_ticks = pushed || speed > rest_speed ? 0 : b->idle_ticks + 1;
    return b->idle_ticks >= r->rules.rest_ticks;
}

static const island *island_of(const rigid *r, uint32_t part) {
    return &r->islands.items[r->stripes.items[part].island];
}

static void load_stripe(const rigid *r, uint32_t index) {
    const stripe *part = &r->stripes.items[index];
    cpBody *ground = &r->solver_bodies.items[part->ground];
    *ground = (cpBody){0};
    EACH_IN (part->awake_bodies, at)
        load_body(r, r->order.items[at], island_of(r, index)->awake_joints.count > 0);
    EACH_IN (part->touches, at)
        arbiter_load(r, at, ground);
}

static void warm_up(const rigid *r, range touches) {
    EACH_IN (touches, at)
        cpArbiterApplyCachedImpulse(&r->solver_contacts.items[at].arbiter, 1);
}

static void start_stripe(const rigid *r, uint32_t index) {
    EACH_IN (r->stripes.items[index].awake_bodies, at)
        accelerate(r, r->order.items[at]);
    warm_up(r, r->stripes.items[index].touches);
}

static void relax(const rigid *r, range touches) {
    EACH_IN (touches, at)
        cpArbiterApplyImpulse(&r->solver_contacts.items[at].arbiter);
}

/* Neighbours in the order share a body, so each would wait for the last. A long stripe's halves take turns.
 */
static void relax_stripe(const rigid *r, uint32_t index) {
    range all = r->stripes.items[index].touches;
    uint32_t half = island_of(r, index)->stripes.count > 1 ? all.count / 2 : 0;
    solver_contact *contacts = r->solver_contacts.items;
    for (uint32_t at = all.first; at < all.first + half; at++) {
        cpArbiterApplyImpulse(&contacts[at].arbiter);
        cpArbiterApplyImpulse(&contacts[at + half].arbiter);
    }
    relax(r, (range){all.first + 2 * half, all.count - 2 * half});
}

static void store_stripe(const rigid *r, uint32_t index) {
    stripe *part = &r->stripes.items[index];
    const island *home = island_of(r, index);
    bool held = part->touches.count || home->awake_bodies.count > 1 || home->awake_joints.count, still = true,
         flung = false;
    EACH_IN (part->touches, at)
        arbiter_store(r, at);
    EACH_IN (part->awake_bodies, at) {
        flung |= end_was_flung(r, r->order.items[at]);
        still &= store_body(r, r->order.items[at], r->rules.rest_speed * (held ? 1 : FREE_REST_SHARE));
    }
    part->still = still;
    part->flung = flung;
}

static void send_off_stripe(const rigid *r, uint32_t index) {
    EACH_IN (r->stripes.items[index].awake_bodies, at) {
        const awake_body *m = &r->awake_bodies.items[r->order.items[at]];
        if (island_of(r, index)->falls_asleep)
            stop_body(m->state);
        m->record->trajectory.velocity = rigid_body_travel(m->state);
    }
}

static void apply_joints(const rigid *r, range awake_joints, bool cached) {
    EACH_IN (awake_joints, at) {
        cpConstraint *c = &joint_at(r, at)->constraint.any;
        if (joint_at(r, at)->active && cached)
            c->klass->applyCachedImpulse(c, 1);
        else if (joint_at(r, at)->active)
            c->klass->applyImpulse(c, r->rules.dt);
    }
}

static void solve_island(const rigid *r, island *home, pool *workers) {
    share_work(workers, home->stripes, 1, load_stripe, r);
    EACH_IN (home->seam, at)
        arbiter_load(r, at, NULL);
    EACH_IN (home->awake_joints, at)
        load_joint(r, at);
    share_work(workers, home->stripes, 1, start_stripe, r);
    warm_up(r, home->seam);
    apply_joints(r, home->awake_joints, true);
    for (int round = 0; round < r->rules.iterations; round++) {
        share_work(workers, home->stripes, 1, relax_stripe, r);
        relax(r, home->seam);
        apply_joints(r, home->awake_joints, false);
    }
    EACH_IN (home->seam, at)
        arbiter_store(r, at);
    bool wild = false, still = true;
    EACH_IN (home->awake_joints, at)
        wild |= store_joint(r, at);
    share_work(workers, home->stripes, 1, store_stripe, r);
    EACH_IN (home->stripes, index) {
        wild |= r->stripes.items[index].flung;
        still &= r->stripes.items[index].still;
    }
    if (wild)
        quell(r, home);
    home->falls_asleep = still && !wild && !home->restless;
    share_work(workers, home->stripes, 1, send_off_stripe, r);
}

static void solve_if_small(const rigid *r, uint32_t index) {
    if (r->islands.items[index].stripes.count == 1)
        solve_island(r, &r->islands.items[index], NULL);
}

bool solve_islands(rigid *r, pool *workers) {
    size_t contacts = r->solver_contacts.count, islands = r->islands.count;
    if (!list_reserve(r->heap, &r->solver_bodies, r->awake_bodies.count + r->stripes.count) ||
        !list_reserve(r->heap, &r->solver_contacts, contacts) ||
        !list_reserve(r->heap, &r->solver_joints, r->awake_joints.count))
        return false;
    size_t grain =
        1 + ISLAND_GRAIN_COST * islands / (r->awake_bodies.count + contacts + r->awake_joints.count);
    share_work(workers, (range){0, (uint32_t)islands}, (uint32_t)grain, solve_if_small, r);
    for (size_t i = 0; i < islands; i++)
        if (r->islands.items[i].stripes.count > 1)
            solve_island(r, &r->islands.items[i], workers);
    return true;
}
