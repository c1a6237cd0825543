#include "characters/forces.h"

#include "rigid/edits.h"

/* Ground that is slower than the character by more than so many ticks of gravity is *held*: by a floor under
 * a crate, say, or by a weight on a see-saw. */
#define HELD_TICKS 2.0
/* Held ground gets at most so many times the impulse that it could take if it were free. More would squeeze a
 * light crate out of a stack. */
#define MOST_HELD_IMPULSES 4.0

/* The solver cannot hold up a stack of loose bodies under more than about this multiple of their mass. */
#define MOST_MASS_RATIO 50.0

/* A grip on a body as it is now. */
typedef struct lever {
    uint64_t id;
    cpVect direction;
    cpFloat arm;   /* The torque of a force of 1. */
    cpFloat mass;  /* The effective mass at the point, if nothing holds the body. */
    cpFloat speed; /* The speed of the point, along the direction. */
} lever;

static cpVect origin_of(const force_context *c, const body_state *s) {
    return trajectory_position(&s->trajectory, store_now(c->store), c->dt);
}

static grip grip_on_body(const force_context *c, grip g) {
    const body_state *s = store_state(c->store, g.id);
    g.point = cpvunrotate(cpvsub(g.point, origin_of(c, s)), s->trajectory.rotation);
    return g;
}

static lever lever_of(const force_context *c, const grip *g) {
    const body_state *s = store_state(c->store, g->id);
    const body_inertia *inertia = body_inertia_of(s->body);
    cpFloat arm =
        cpvcross(cpvrotate(cpvsub(g->point, inertia->center), s->trajectory.rotation), g->direction);
    return (lever){g->id, g->direction, arm, 1 / (1 / s->body->mass + arm * arm * inertia->inverse_moment),
                   cpvdot(s->rigid.velocity, g->direction) + s->rigid.spin * arm};
}

static bool add_force(const force_context *c, const lever *l, cpFloat force) {
    if (force == 0)
        return true;
    applied_force *sum = applied_force_edit(c->heap, c->rigid, l->id);
    if (!sum)
        return false;
    sum->force = cpvadd(sum->force, cpvmult(l->direction, force));
    sum->torque += l->arm * force;
    rigid_rouse(c->heap, c->rigid, store_state(c->store, l->id));
    return true;
}

static bool add_impulse(const force_context *c, const lever *l, cpFloat impulse) {
    if (impulse == 0)
        return true;
    if (!heap_ready(c->heap))
        return false;
    const body *b = store_state(c->store, l->id)->body;
    rigid_motion *m = rigid_motion_edit(c->heap, c->rigid, c->store, l->id);
    m->velocity = cpvadd(m->velocity, cpvmult(l->direction, impulse / b->mass));
    m->spin += l->arm * impulse * body_inertia_of(b)->inverse_moment;
    return true;
}

/* The mass with which the character presses on its ground. */
static cpFloat mass_of(const force_context *c, const move *m) {
    cpFloat own = store_state(c->store, m->id)->body->mass;
    uint64_t ground_id = m->weight.id;
    if (!ground_id || table_item(&c->rigid->joined, ground_id))
        return own;
    return cpfmin(own, MOST_MASS_RATIO * store_state(c->store, ground_id)->body->mass);
}

/* The load exceeds the character's weight only while the character falls faster than the ground moves. A tick
 * then takes at most half of that difference, since the ground may gain speed too. */
static cpFloat most_load(const force_context *c, cpFloat mass, cpFloat closing_speed) {
    return cpfmin(mass * (cpvlength(c->gravity) + cpfmax(closing_speed, 0) / (2 * c->dt)), MAX_LOAD);
}

static bool apply_weight(const force_context *c, const move *m, character *record, applied_grips *out) {
    cpFloat gravity = cpvlength(c->gravity);
    bool continues = record->loaded == m->weight.id;
    record->loaded = gravity > 0 ? m->weight.id : 0;
    if (!record->loaded) {
        record->load = record->load_speed = 0;
        return true;
    }
    out->weight = grip_on_body(c, (grip){m->weight.id, m->weight.point, cpvmult(c->gravity, 1 / gravity)});
    lever l = lever_of(c, &out->weight);
    cpFloat mass = mass_of(c, m);
    record->load =
        continues ? cpfmin(record->load, most_load(c, mass, record->load_speed - l.speed)) : mass * gravity;
    record->load_speed = continues ? record->load_speed : cpfclamp(l.speed, -MAX_LOAD, MAX_LOAD);
    return add_force(c, &l, record->load);
}

static bool follow_weight(const force_context *c, const move *m, character *record, const grip *weight) {
    lever l = lever_of(c, weight);
    cpFloat mass = mass_of(c, m), gravity = cpvlength(c->gravity);
    cpFloat falling = record->load_speed + (gravity - record->load / mass) * c->dt;
    cpFloat impulse = (falling - l.speed) / (1 / mass + 1 / l.mass), least = -record->load * c->dt;
    /* Held ground gets the rest of the character's momentum from a growing load, which the solver
     * passes on to whatever holds the ground. After an impulse, the ground would seem to fall. */
    if (falling - l.speed > (record->load > mass * gravity ? 0 : HELD_TICKS * gravity * c->dt)) {
        record->load_speed = cpfclamp(falling, -MAX_LOAD, MAX_LOAD);
        cpFloat step = impulse / c->dt;
        cpFloat extra = cpfclamp(record->load - mass * gravity + step, step, MOST_HELD_IMPULSES * step);
        record->load = cpfmin(mass * gravity + extra, most_load(c, mass, falling - l.speed));
        return true;
    }
    /* The character cannot pull the ground back, so it only keeps up with ground that falls faster than it
     * would. */
    record->load_speed = cpfclamp(impulse < least ? l.speed : falling - impulse / mass, -MAX_LOAD, MAX_LOAD);
    impulse = cpfmax(impulse, least);
    record->load = cpfclamp(record->load + impulse / c->dt, 0, mass * gravity);
    return add_impulse(c, &l, impulse);
}

/* A foot also keeps loose debris from rolling, so friction with the floor soon stops the debris. */
static bool hold_debris(const force_context *c, uint64_t id, cpVect change) {
    if (!id || (store_state(c->store, id)->rigid.spin == 0 && cpveql(change, cpvzero)))
        return true;
    if (!heap_ready(c->heap))
        return false;
    rigid_motion *m = rigid_motion_edit(c->heap, c->rigid, c->store, id);
    m->velocity = cpvadd(m->velocity, change);
    m->spin = 0;
    return true;
}

static bool apply_push(const force_context *c, const move *m, character *record, applied_grips *out) {
    if (record->pushed != m->push.id)
        record->resistance = 0;
    record->pushed = m->push.id;
    if (!record->pushed)
        return true;
    out->push = grip_on_body(c, m->push);
    lever l = lever_of(c, &out->push);
    out->speed_before = l.speed;
    cpFloat needed = record->resistance + (l.mass + m->mass_beyond) * (m->push_speed - l.speed) / c->dt;
    out->push_force = cpfclamp(needed, 0, record->wish.push_force);
    return add_force(c, &l, out->push_force);
}

/* Whatever resisted the push may have given way. The push must not then throw the body ahead. */
static bool follow_push(const force_context *c, const move *m, character *record, const applied_grips *a) {
    lever l = lever_of(c, &a->push);
    cpFloat taken = (l.mass + m->mass_beyond) * (l.speed - a->speed_before) / c->dt;
    record->resistance = cpfclamp(a->push_force - taken, 0, record->wish.push_force);
    cpFloat excess = l.speed - cpfmax(m->wished_speed, a->speed_before);
    return add_impulse(c, &l, -cpfclamp(l.mass * excess, 0, a->push_force * c->dt));
}

bool forces_apply(const force_context *c, const move *m, character *record, applied_grips *out) {
    *out = (applied_grips){0};
    return hold_debris(c, m->caught.id, m->caught.change) && apply_weight(c, m, record, out) &&
           apply_push(c, m, record, out);
}

bool forces_follow(const force_context *c, const move *m, character *record, const applied_grips *applied) {
    return hold_debris(c, m->caught.id, cpvzero) &&
           (!applied->weight.id || follow_weight(c, m, record, &applied->weight)) &&
           (!applied->push.id || follow_push(c, m, record, applied));
}
